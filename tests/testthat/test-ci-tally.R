skip_on_os("windows")

# Runs the tally on made-up steps. Each argument is a step's lines of outcomes,
# with "|" for a tab. `status` names the steps' exit statuses, or `NA` for a
# step that did not end.
tally <- function(..., status = NULL) {
  script <- checkout_path(".ci", "tally")
  folder <- withr::local_tempdir()
  tests <- list(...)
  status <- c(
    status,
    vapply(tests[!names(tests) %in% names(status)], \(x) 0, 0)
  )
  for (step in names(status)) {
    dir.create(file.path(folder, step))
  }
  for (step in names(tests)) {
    writeLines(
      chartr("|", "\t", tests[[step]]),
      file.path(folder, step, "tests")
    )
  }
  results <- paste(names(status), status, 1)[!is.na(status)]
  writeLines(results, file.path(folder, "results"))
  ran <- processx::run("bash", c(script, folder), error_on_status = FALSE)
  lines <- strsplit(ran$stdout, "\n")[[1]]
  paste0(lines[length(lines)], ": ", ran$status)
}

test_that("a test counts once, and has run if any step ran it", {
  expect_equal(
    tally(
      old = c(
        "passed|a.R|one|",
        "skipped|a.R|two|No DuckDB",
        "passed|b.R|one|"
      ),
      new = c("passed|a.R|one|", "passed|a.R|two|")
    ),
    "3 passed, 0 failed, 0 skipped: 0"
  )
})

test_that("a test that no step ran fails, unless its message is allowed", {
  expect_equal(
    tally(old = "skipped|a.R|one|No pandoc", new = "skipped|a.R|one|No pandoc"),
    "0 passed, 1 failed, 0 skipped: 1"
  )
  absent <- "skipped|a.R|one|../shared is absent"
  expect_equal(
    tally(old = absent, new = absent),
    "0 passed, 0 failed, 1 skipped: 0"
  )
  expect_equal(
    tally(old = "skipped|a.R|one|../shared/typo is absent"),
    "0 passed, 1 failed, 0 skipped: 1"
  )
})

test_that("a file that is skipped as a whole must run in another step", {
  skipped <- "skipped|a.R|(outside the tests)|No xml2"
  expect_equal(tally(old = skipped), "0 passed, 1 failed, 0 skipped: 1")
  expect_equal(
    tally(
      old = skipped,
      new = c("passed|a.R|one|", "whole|a.R|(outside the tests)|")
    ),
    "1 passed, 0 failed, 0 skipped: 0"
  )
})

test_that("a failed test counts once, and so does any other failed step", {
  expect_equal(
    tally(
      old = "failed|a.R|one|",
      new = "passed|a.R|one|",
      status = c(old = 2)
    ),
    "0 passed, 1 failed, 0 skipped: 1"
  )
  expect_equal(
    tally(old = "passed|a.R|one|", status = c(old = 2, lint = 1, check = NA)),
    "1 passed, 3 failed, 0 skipped: 1"
  )
  expect_equal(
    tally(status = c(system = 1)),
    "0 passed, 1 failed, 0 skipped: 1"
  )
})
