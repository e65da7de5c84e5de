
test_that("a log in place of the targets is called no table of targets", {
  runs <- runs_file(two_phases(1:3, 1:3))
  log <- withr::local_tempfile(lines = c("Starting", "Total time = 3 s"))
  result <- shell("compare", runs, "--targets", log)
  expect_equal(result$status, 2)
  expect_match(result$errors, "not a table of targets")
})
