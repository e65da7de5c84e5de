test_that("a copy counts once, unless its labels differ or it failed", {
  folder <- withr::local_tempdir()
  lines <- c("value,exit_code", "10,0", "11,0", "1,9")
  local_file(lines, "n1/r.csv", folder)
  local_file(lines, "n1/r.csv.bak", folder)
  local_file(lines, "n2/r.csv", folder)
  for (name in c("n2/a.out", "n2/b.out")) {
    local_file("srun: error: cn1: task 0: Bus error", name, folder)
  }
  read <- function(...) {
    suppressWarnings(quietly(read_runs(folder, on_error = "skip", ...)))
  }
  expect_equal(read()$value, c(10, 11, NA, NA, NA))
  by_nodes <- read(from_path = "n{nodes}/")
  expect_equal(by_nodes$value, c(10, 11, NA, NA, NA, 10, 11, NA))
  expect_equal(c(table(skipped_files(by_nodes)$cause)), c(copy = 1, failed = 4))
  both <- file.path(folder, c("n1/r.csv", "n2/r.csv"))
  expect_equal(
    quietly(read_runs(c(before = both[1], after = both[2])))$value,
    c(10, 11, NA, 10, 11, NA)
  )
})

test_that("the same single value twice may be two runs", {
  folder <- withr::local_tempdir()
  local_file(c("value", "12"), "a.csv", folder)
  local_file(c("value", "12"), "b.csv", folder)
  expect_warning(runs <- read_runs(folder), class = "perfshift_warning_copies")
  expect_equal(runs$value, c(12, 12))
})

test_that("identical logs all count, unless they hold a time or a job's id", {
  folder <- withr::local_tempdir()
  lines <- c("job 71 began 2026-03-01 02:00:07", "solve 60 s", "io 3 s")
  for (name in c("r1.log", "r2.log", "r3.log")) {
    local_file(lines, name, folder)
  }
  read <- function(...) {
    patterns <- c("solve {value} {unit}", "io {value} {unit}", ...)
    evaluate_promise(read_runs(folder, patterns = patterns))
  }
  plain <- read()
  expect_equal(plain$result$value, rep(c(60, 3), 3))
  expect_length(plain$warnings, 1)
  expect_match(squish(plain$warnings), "^2 files are the same.*exclude")

  for (pattern in c("began {time}", "job {job} began")) {
    marked <- read(pattern)
    expect_equal(marked$result$value, c(60, 3))
    expect_length(marked$warnings, 0)
    expect_equal(skipped_files(marked$result)$cause, c("copy", "copy"))
  }
})

test_that("a known program's identical output is a copy, even without a time", {
  folder <- withr::local_tempdir()
  file.copy(fixture("osu"), file.path(folder, c("a.out", "b.out")))
  runs <- quietly(read_runs(folder))
  expect_equal(skipped_files(runs)$cause, "copy")
  expect_equal(runs$value, read_fixture("osu")$value)
})

test_that("our own output among the runs changes nothing", {
  withr::local_seed(1)
  path <- runs_file(simulate_runs(2, 8, cv = 0.001))
  folder <- dirname(path)
  expected <- shell("compare", folder, "--format", "csv")$output
  formats <- c("table", "csv", "json", "markdown", "junit", "prometheus")
  for (format in c(formats, "csv")) {
    output <- file.path(folder, paste0("result.", format))
    written <- shell("compare", folder, "--format", format, "--output", output)
    expect_equal(written$status, 0)
  }
  shell("report", path, "--output", file.path(folder, "report.html"))
  shell("read", path, "--format", "csv", "--output", file.path(folder, "all"))
  local_file(raw(), "job.err", folder)

  result <- shell("compare", folder, "--format", "csv", "--fail-on-worse")
  expect_equal(result$status, 0)
  expect_equal(result$output, expected)
  expect_equal(nrow(skipped_files(quietly(read_runs(folder)))), 9)
  expect_equal(shell("compare", folder, "--output", path)$status, 2)
})
