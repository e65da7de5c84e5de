# What every analysis over time says of the same runs.
all_verdicts <- function(runs) {
  quietly(suppressWarnings(list(
    shifts = find_shifts(runs)$verdict,
    alarms = watch_runs(runs)$verdict,
    status = current_status(runs)$status,
    chart = control_chart(runs)$status
  )))
}

gates <- function(runs, ...) {
  path <- runs_file(runs)
  vapply(
    list(c("status", "--until=0 days"), c("watch", "--since=1 day")),
    \(command) shell(command, path, "--fail-on-worse", ...)$status,
    0
  )
}

test_that("times of zero are failures, with or without a unit", {
  runs <- nightly(c(rep(100:101, 25), rep(0, 10)), metric = "wall time")
  for (runs in list(runs, runs[names(runs) != "unit"])) {
    expect_false("better" %in% unlist(all_verdicts(runs)))
    status <- quietly(current_status(runs))
    expect_equal(c(status$n_runs, status$n_failed), c(50, 10))
    expect_equal(gates(runs), c(3, 3))
  }
})

test_that("once more runs fail, nothing is better and no gate passes", {
  withr::local_seed(1)
  for (crashes in c(6, 12, 20, 27)) {
    for (level in c(80, 100)) {
      runs <- nightly(rep(c(100, level), c(40, 30)) + rnorm(70))
      crashed <- 40 + round(seq(1, 29, length.out = crashes))
      runs$exit_code <- replace(rep(0, 70), crashed, 139)
      expect_false("better" %in% unlist(all_verdicts(runs)))
      expect_equal(gates(runs), c(3, 3))
    }
  }
  untimed <- runs[names(runs) != "time"]
  expect_match(
    quietly(current_status(untimed))$doubt,
    "\\d+% before, \\d+% after"
  )
})

test_that("failures leave a loss standing, and an old outage is forgotten", {
  runs <- nightly(rep(c(100, 120), c(40, 30)) + 0:1)
  runs$exit_code <- replace(rep(0, 70), seq(42, 68, 2), 1)
  expect_equal(
    all_verdicts(runs)[c("shifts", "status")],
    list(shifts = "worse", status = "worse")
  )

  runs <- nightly(rep(c(100, 80), c(40, 30)) + 0:1)
  runs$exit_code <- replace(rep(0, 70), 11:20, 1)
  expect_equal(
    all_verdicts(runs)[c("shifts", "status")],
    list(shifts = "better", status = "steady")
  )
  expect_equal(gates(runs), c(0, 0))
})

test_that("the share of failures is that of a plain count", {
  withr::local_seed(1)
  runs <- nightly(matrix(100, 40, 5))
  runs$exit_code <- as.integer(runif(200) < 0.3)
  history <- history_of(quietly(index_runs(runs[sample(200), ], NULL)))
  plain <- tapply(runs$exit_code, runs$app, function(failed) {
    100 * mean(failed[-seq_len(which(failed == 0)[10])])
  })
  shares <- shares_around(history, 1:5, 0, 10, history$n)
  expect_equal(shares$after, as.vector(plain))
})

test_that("a series in which every run failed is unclear", {
  runs <- nightly(matrix(100:101, 40, 2), exit_code = rep(0:1, each = 40))
  status <- quietly(current_status(runs))
  expect_equal(status$status, c("steady", "unclear"))
  expect_equal(status$gate_reason[2], "Unclear. All its runs failed.")
})

test_that("a pooled series is shown, and a changing mix has no verdict", {
  withr::local_seed(1)
  mixed <- function(cpu) {
    nightly(ifelse(cpu == "old", 130, 100) + rnorm(length(cpu)), cpu = cpu)
  }
  even <- mixed(rep(c("old", "new"), 30))
  expect_equal(gates(even), c(3, 3))
  expect_equal(gates(even, "--by=cpu"), c(0, 0))
  told <- shell("watch", runs_file(even), "--since=1 day")$errors
  expect_match(told, "differ in cpu are pooled.*--by")

  rare <- \(usual, other) rep(c(rep(usual, 9), other), 4)
  verdicts <- all_verdicts(mixed(c(rare("new", "old"), rare("old", "new"))))
  expect_setequal(c(verdicts$shifts, verdicts$alarms), "inconclusive")
  expect_equal(verdicts$status, "unclear")
})

test_that("a job's runs count once in every analysis", {
  withr::local_seed(1)
  level <- rep(c(rnorm(20, 100, 2), 104), each = 20)
  runs <- data.frame(job = rep(1:21, each = 20), value = rnorm(420, level, 0.1))
  expect_equal(nrow(quietly(find_shifts(runs))), 0)
  expect_equal(quietly(current_status(runs))$n_runs, 21)
})
