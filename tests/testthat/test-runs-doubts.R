doubts_of <- function(runs, across = "phases") {
  hushed(find_doubts(index_runs(runs, NULL), across))
}

# Simulated runs in which those that are `long` take three times as long.
mixed <- function(long, ...) {
  n <- length(long)
  value <- rnorm(n, 100) * ifelse(long, 3, 1)
  two_phases(value[1:(n / 2)], value[-(1:(n / 2))], ...)
}

test_that("a split blocks a verdict only if its mix differs", {
  withr::local_seed(1)
  even <- rep(c(TRUE, FALSE), 20)
  doubts <- doubts_of(mixed(even, case = even))
  expect_false(overrules_any(doubts))
  expect_equal(doubts$reason, "pools runs that differ in case")
  uneven <- c(1:20 %% 4 == 0, 1:20 %% 4 != 0)
  runs <- mixed(uneven, case = uneven)
  doubts <- doubts_of(runs)
  expect_equal(doubts$pooled, "case")
  expect_true(overrules_any(doubts))

  labelled <- labelled_runs(index_runs(runs, NULL), uneven, "phases")
  labelled$kind <- 1L + uneven
  residual <- residuals(lm(log(value) ~ phase, runs))
  expect_equal(
    variance_explained(labelled, 1, singles = FALSE)$share,
    summary(lm(residual ~ uneven))$r.squared
  )

  expect_false(overrules_any(doubts_of(mixed(even, case = even), "time")))
  expect_true(overrules_any(doubts_of(runs, "time")))
})

test_that("the change itself gets a note, and measurements and ids nothing", {
  withr::local_seed(1)
  later <- rep(c(FALSE, TRUE), each = 20)
  runs <- mixed(later, kernel = ifelse(later, "6.1", "5.14"))
  expect_equal(
    doubts_of(runs),
    new_doubt("kernel changed too, from 5.14 to 6.1.")
  )
  expect_equal(doubts_of(runs, "time"), no_doubts(1))
  long <- rep(c(TRUE, FALSE), 20)
  runs <- mixed(
    long,
    ConsumedEnergyRaw = 1 + long,
    RunID = 1 + long,
    w = runif(40)
  )
  expect_equal(doubts_of(runs), no_doubts(1))
})

test_that("a setting that varies raises a doubt, however few the runs", {
  withr::local_seed(1)
  few <- two_phases(100, c(101, 200), ranks = c(64, 64, 32))
  expect_true(overrules_any(doubts_of(few)))
  harmless <- doubts_of(mixed(logical(40), cpu_model = rep(c("a", "b"), 20)))
  expect_match(harmless$remark, "cpu_model, which does not seem to matter")
  expect_equal(harmless$reason, NA_character_)
})

test_that("running totals and hung jobs block a verdict", {
  totals <- two_phases(rep(1:6, 3), rep(1:6, 3), job = rep(1:6, each = 6))
  expect_match(doubts_of(totals)$reason, "running totals")
  expect_true(overrules_any(doubts_of(totals)))
  expect_equal(doubts_of(transform(totals, value = value + 10)), no_doubts(1))
  expect_equal(doubts_of(transform(totals, value = 7 - value)), no_doubts(1))

  state <- rep(c("COMPLETED", "RUNNING"), c(5, 1))
  hung <- doubts_of(two_phases(c(9, 10, 9), c(10, 9, 50), state = state))
  expect_match(hung$note, "1 job is still running after up to 5 times")
  expect_true(overrules_any(hung))
  expect_equal(
    doubts_of(two_phases(9:11, c(9, 10, 30), state = state)),
    no_doubts(1)
  )
})

test_that("a time of zero fails, unless the baseline shows it to be ordinary", {
  lost <- function(...) {
    sum(hushed(index_runs(two_phases(...), NULL))$left_out$failure == "zero")
  }
  expect_equal(lost(c(100, 101), c(0, -1, 99)), 2)
  expect_equal(lost(c(100, 0), c(0, 99)), 2)
  expect_equal(lost(c(1, 1), c(0, 0)), 2)
  expect_equal(lost(c(100, 101), c(0, 99), unit = NA, metric = "wall time"), 1)
  expect_equal(lost(c(0, 0.01, 0.02), c(0, 0.01)), 0)
  expect_equal(lost(c(0, 0), c(0, 5)), 0)
  expect_equal(lost(c(-2.5, 3.5), c(0, -1.5)), 0)
  expect_equal(lost(c(100, 101), c(0, 99), unit = "MB/s"), 0)
})

test_that("a job, or the iterations of a run, are one replicate", {
  runs <- two_phases(c(1, 2, 9, 4, 5, 9), 7:9, run = rep(1:3, each = 3))
  medians <- \(runs) phase_replicates(index_runs(runs, NULL))$value
  expect_equal(medians(runs), runs$value)
  expect_equal(medians(transform(runs, iteration = 1:3)), c(2, 5, 8))
  expect_equal(medians(transform(runs, job = run)), c(2, 5, 8))

  # Over time, a job's name may be used again.
  nightly <- tibble(value = c(1, 3, 5, 7, 9, 11), job = c(1, 1, 2, 2, 1, 1))
  expect_equal(history_replicates(index_runs(nightly, NULL))$value, c(2, 6, 10))
})

test_that("columns may be named as in dplyr, or by a variable", {
  runs <- study_runs()
  expected <- summarise_runs(runs, by = c("app", "nodes"))
  expect_equal(summarise_runs(runs, by = c(app, nodes)), expected)
  app <- c("app", "nodes")
  expect_equal(summarise_runs(runs, by = app), expected)
  expect_refused(summarise_runs(runs, by = c(nodes, ap)), "ap", "column")
})

test_that("a status of 0 and 1 cannot make crashes pass for a gain", {
  crashed <- 1:20 > 12
  runs <- tibble(
    phase = rep(c("before", "after"), each = 10),
    value = ifelse(crashed, 60, 100) + sin(1:20),
    unit = "s"
  )
  for (role in c("failed", "success")) {
    runs$status <- as.integer(crashed == (role == "failed"))
    expect_warning(x <- compare_runs(runs), paste0("8 runs.*`", role, "`"))
    expect_equal(list(x$verdict, x$gate_status), list("inconclusive", 3L))
    named <- as_runs(runs, columns = rlang::set_names("status", role))
    expect_equal(!is.na(named$failure), crashed)
  }
  runs$status <- !crashed
  expect_warning(compare_runs(runs), "true means failure.*false does")
  runs$status <- 1
  expect_no_warning(compare_runs(runs))
})

test_that("blocks are not advised to a test that takes none", {
  runs <- expand.grid(run = 1:4, host = letters[1:6], phase = c("before", "b"))
  runs$value <- 100 + 10 * as.integer(runs$host) + sin(1:48)
  expect_warning(compare_runs(runs), "block = ")
  expect_warning(compare_runs(runs, test = "welch"), "by = ")
})
