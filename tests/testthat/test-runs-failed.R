kept <- function(...) {
  which(is.na(failure_of(mark_failures(tibble(value = 1:4, ...)))))
}

test_that("exit codes and states are known by their names and values", {
  expect_equal(kept(exit_code = c(0, 1, NA, -9)), c(1, 3))
  expect_equal(kept(ExitCode = c("0:0", "0:9", "1:0", "0:0")), c(1, 4))
  expect_equal(kept(returncode = c(1, 1, 1, 1)), integer())
  expect_equal(kept(status = c(0, 137, 0, 1)), c(1, 3))
  expect_equal(kept(success = c(TRUE, FALSE, NA, TRUE)), c(1, 3, 4))
  expect_equal(kept(status = factor(c("ok", "FAIL", "ok", "slow"))), c(1, 3, 4))
  expect_equal(kept(State = c("CD", "CA", "TO", "CD")), c(1, 4))
  states <- c("COMPLETED", "CANCELLED by 7", "OUT_OF_ME+", "CANCELLED+")
  expect_equal(kept(State = states), 1)
  expect_equal(kept(job_exit_code = c(0, 0, 0, 1)), 1:3)
  expect_equal(kept(success = c(1, 0, 1, 1)), c(1, 3, 4))
})

test_that("columns that only share such a name remove nothing", {
  expect_equal(kept(state = c("CA", "PR", "NY", "CA")), 1:4)
  expect_equal(kept(state = c("before", "before", "after", "after")), 1:4)
  expect_equal(kept(state = c("running", "idle", "running", "idle")), 1:4)
  expect_equal(kept(status = c(1, 1, 0, 1)), 1:4)
  expect_equal(kept(status = c(200, 200, 404, 200)), 1:4)
  expect_equal(kept(result = c(0, 137, 12, 14)), 1:4)
  expect_equal(kept(rc = c(1, 2, 3, 4)), 1:4)
  expect_equal(kept(failed = c(0, 3, 0, 1)), 1:4)
  expect_equal(kept(logging = c("error", "error", "debug", "debug")), 1:4)
  expect_equal(kept(ended = c("SUCCESS", "FAILED", "ok", "timeout")), 1:4)
  expect_equal(kept(grade = c("ok", "F", "ok", "F")), 1:4)
  expect_equal(kept(failure = c("disk", "none", "disk", "none")), 1:4)
})

test_that("a run that failed is a row, unless it is dropped for good", {
  runs <- tibble(
    app = c("a", "a", "b", "b"),
    phase = c("before", "after", "after", "after"),
    time = as.Date("2026-03-01") + 0:3,
    value = 1:4,
    state = c("COMPLETED", "TIMEOUT", "RUNNING", "COMPLETED"),
    exit_code = c(0, 0, 1, 2)
  )
  rows <- expect_silent(as_runs(runs))
  expect_equal(rows$value, c(1, NA, NA, NA))
  expect_equal(rows$value_so_far, c(NA, NA, 3, NA))
  expect_setequal(names(attributes(rows)), c("names", "row.names", "class"))
  expect_identical(expect_silent(as_runs(rows)), rows)
  listed <- skipped_files(rows)
  expect_equal(listed$cause, c("failed", "unfinished", "failed"))
  expect_equal(listed$reason[-2], c("state is TIMEOUT.", "exit_code is 2."))
  expect_equal(listed$phase, rep("after", 3))
  expect_equal(listed$time, at_utc("2026-03-01") + 1:3 * 86400)

  expect_message(
    good <- as_runs(runs, keep_failed = FALSE),
    "2 measurements whose run failed, and 1 run that had not finished"
  )
  expect_equal(good, rows[1, setdiff(names(rows), failure_columns)])
  expect_equal(nrow(skipped_files(good)), 0)
})

test_that("a failed row's cells need not make sense", {
  lines <- c(
    "app,nodes,State,seconds,threads",
    "a,2,COMPLETED,1.5,8",
    "a,2,FAILED,Segmentation fault,8",
    "a,0,CANCELLED,,8"
  )
  columns <- c(value = "seconds")
  path <- local_file(lines)
  runs <- quietly(read_runs(c(after = path), columns = columns))
  expect_equal(runs$value, c(1.5, NA, NA))
  record <- skipped_files(runs)
  expect_equal(record$phase, c("after", "after"))
  expect_equal(record$source, c(path, path))
  rows <- read_text(lines, columns = columns, keep_failed = TRUE)
  expect_equal(rows$nodes, c(2, 2, NA))
  expect_identical(rows$threads, c(8, 8, 8))

  runs <- quietly(as_runs(read.csv(path)[1:4]))
  expect_equal(runs$value, c(1.5, NA, NA))
  expect_null(runs[["phase"]])
  expect_equal(skipped_files(runs)$cause, c("failed", "cancelled"))
  expect_refused(read_text(lines[-2], columns = columns), "None of the 2 runs")
})

test_that("a failed log is recorded with what its path says", {
  folder <- withr::local_tempdir()
  local_file(c("value", "1"), "n2/a.csv", folder)
  local_file(raw(), "n4/b.log", folder)
  local_file(raw(), "n4/b.err", folder)
  runs <- suppressWarnings(quietly(read_runs(
    c(after = folder),
    from_path = "n{nodes}/",
    set = list(app = "x", time = "2026-01-02"),
    on_error = "skip",
    keep_failed = TRUE
  )))
  record <- skipped_files(runs)
  expect_equal(record$cause %in% failure_causes, c(FALSE, TRUE))
  expect_equal(record$phase, c("after", "after"))
  expect_equal(record$time[2], at_utc("2026-01-02"))
  expect_equal(c(runs$app[2], runs$nodes[2]), c("x", "4"))
})

test_that("skipping bad files does not skip an interrupt", {
  interrupt <- structure(list(), class = c("interrupt", "condition"))
  local_mocked_bindings(
    readBin = function(...) signalCondition(interrupt),
    .package = "base"
  )
  path <- local_file(c("value", "1"))
  expect_identical(
    tryCatch(read_runs(path, on_error = "skip"), interrupt = identity),
    interrupt
  )
})

# Each file has what that version read from a table of two simulated series, in
# one of which 14 of 20 later runs crashed, and from a note that holds no runs.
for (version in c("0.2.0", "0.3.0")) {
  test_that(paste("runs saved by version", version, "keep their failures"), {
    runs <- readRDS(test_path("fixtures", paste0("saved-", version, ".rds")))
    expect_equal(nrow(runs), 46)
    opened <- list(runs, as_runs(runs), dplyr::mutate(runs, site = "x"))
    for (runs in opened) {
      result <- quietly(compare_runs(runs))
      expect_equal(result$failed_after, c(0, 14))
      expect_equal(result$verdict, c("equivalent", "inconclusive"))
      expect_equal(result$gate_status, c(0, 3))
      causes <- table(skipped_files(runs)$cause)
      expect_equal(c(causes), c(failed = 14, format = 1))
    }
    expect_equal(nrow(opened[[2]]), 60)
    expect_null(attr(opened[[2]], "skipped"))
  })
}

test_that("saved failures follow a filter, and outlive a new name", {
  runs <- readRDS(test_path("fixtures", "saved-0.3.0.rds"))
  failed <- \(runs) quietly(compare_runs(runs))$failed_after
  expect_equal(failed(runs[runs$app == "mesher", ]), 0)
  solver <- runs[runs$app == "solver", ]
  expect_equal(failed(dplyr::mutate(solver, app = "renamed")), 14)
  expect_warning(failed(dplyr::bind_rows(runs, runs)), "as_runs")
})

test_that("a user's own column `failure` marks nothing", {
  runs <- tibble(value = 1:2, failure = FALSE, failure_reason = "none")
  expect_equal(summarise_runs(runs)$n, 2)
})

test_that("a user's own column `failure` may stand beside a missing value", {
  for (failure in list(FALSE, 0, factor("disk"))) {
    runs <- tibble(
      phase = rep(c("before", "after"), each = 4),
      value = c(100, 101, 102, 101, 120, 121, 122, NA),
      failure = failure
    )
    comparison <- suppressMessages(compare_runs(runs))
    expect_equal(comparison$n_after, 3)
    expect_equal(comparison$failed_after, 1)
    expect_equal(comparison$mean_after, 121)
  }
})
