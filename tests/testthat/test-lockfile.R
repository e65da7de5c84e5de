test_that("the lockfile holds all that is needed, and names no host", {
  lockfile <- checkout_path("renv.lock")
  expect_no_match(readLines(lockfile), "://", fixed = TRUE)

  records <- jsonlite::read_json(lockfile, simplifyVector = TRUE)$Packages
  tools <- new.env()
  withr::local_dir(dirname(lockfile))
  source("tools/packages.R", tools)
  required <- unlist(lapply(records, `[[`, "Requirements"))
  expect_contains(
    c(names(records), tools$with_r(), "R"),
    unique(c(tools$needed("all"), required))
  )
  slow <- c("devtools", "IRkernel", "tidyverse")
  expect_equal(
    intersect(slow, setdiff(tools$needed("all"), tools$needed("test"))),
    slow
  )
})
