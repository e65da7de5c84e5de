# Positive runs of many sizes and kinds of noise, of which half have times.
assorted_runs <- function(count) {
  sizes <- c(2:10, 20, 50)
  runs <- many_series(replicate(count, simplify = FALSE, {
    draw <- function(n, shift) {
      noise <- if (runif(1) < 0.5) rnorm(n) else pmin(pmax(rt(n, 2), -9), 9)
      100 * exp(shift + sample(c(0.01, 0.05, 0.5), 1) * noise)
    }
    list(
      before = draw(sample(sizes, 1), 0),
      after = draw(sample(c(1, sizes), 1), rnorm(1, 0, 0.2))
    )
  }))
  runs$time <- .POSIXct(ifelse(runs$app %% 2 == 0, seq_len(nrow(runs)), NA))
  runs
}

interval_columns <- c("estimate", "conf.low", "conf.high")

test_that("the test is chosen by the series' own counts", {
  withr::local_seed(1)
  method <- function(n, m, series = 1) {
    unique(compare_runs(simulate_runs(series, n, n_after = m))$method)
  }
  expect_equal(method(6, 6), "log-t")
  expect_equal(method(7, 7), "wilcoxon")
  expect_equal(method(7, 7, series = 300), "wilcoxon")
  expect_equal(method(50, 3), "log-t")
  expect_equal(method(12, 4), "log-t")
  expect_in(method(13, 4), c("wilcoxon", "brunner-munzel"))
  expect_equal(method(5, 1), "prediction")
})

test_that("few runs get t.test() on logs", {
  before <- c(100, 103, 98, 101, 99)
  for (after in list(c(99, 104, 108), c(101, 102, 100, 103, 104))) {
    result <- compare_runs(two_phases(before, after))
    base <- t.test(log(after), log(before))
    expect_equal(result$p.value, base$p.value)
    expect_equal(
      c(result$conf.low, result$conf.high),
      100 * expm1(c(base$conf.int))
    )
  }
})

test_that("3 + 3 runs get Student's test only where they lie far apart", {
  before <- c(100, 101, 102)
  p_values <- function(after, ...) {
    c(
      compare_runs(two_phases(before, after))$p.value,
      t.test(log(after), log(before), ...)$p.value
    )
  }
  far <- p_values(c(111, 111.1, 111.2), var.equal = TRUE)
  expect_equal(far[1], far[2])
  lower <- p_values(c(91, 91.1, 91.2), var.equal = TRUE)
  expect_equal(lower[1], lower[2])
  near <- p_values(c(105, 105.1, 105.2))
  expect_equal(near[1], near[2])

  named <- compare_runs(two_phases(before, 111:113 / 3 + 74), test = "welch")
  expect_equal(named$p.value, t.test(111:113 / 3 + 74, before)$p.value)
})

test_that("a plain loss in 3 + 3 runs is found in a suite", {
  withr::local_seed(10)
  # One simulated series in 35 loses 10%.
  slowed <- seq_len(35 * 400) %% 35 == 0
  runs <- simulate_runs(length(slowed), 3, ifelse(slowed, 1.1, 1), cv = 0.01)
  value <- matrix(runs$value, 6)
  width <- \(rows) apply(value[rows, ], 2, \(x) diff(range(x)))
  gap <- apply(value[4:6, ], 2, min) - apply(value[1:3, ], 2, max)
  plain <- slowed & gap > 2 * pmax(width(1:3), width(4:6))

  # Bonferroni's limit for 35 tests is the strictest that a suite can set.
  p_value <- compare_runs(runs)$p.value
  expect_lt(mean(p_value[plain] > 0.05 / 35), 0.05)
  expect_lt(mean(p_value[!slowed] <= 0.05), 0.05)
})

test_that("three runs are planned where three have the power", {
  withr::local_seed(11)
  for (alpha in c(0.05, 0.005, 0.002, 0.001)) {
    plan <- runs_needed(change = 1:40, noise = 2, alpha = alpha)
    least <- min(plan$change[plan$n_needed == 3])
    power <- function(change) {
      runs <- simulate_runs(2000, 3, 1 + change / 100)
      mean(compare_runs(runs, adjust = "none", alpha = alpha)$significant)
    }
    expect_gt(power(least), 0.77)
    expect_lt(power(0.8 * least), 0.8)
  }
})

test_that("two close runs do not show that the noise has gone", {
  long <- c(100, 110, 90, 105, 95, 98)
  short <- c(108, 108.1)
  t <- mean(log(short)) - mean(log(long))
  t <- t / (sd(log(long)) * sqrt(1 / 6 + 1 / 2))
  expect_equal(compare_runs(two_phases(long, short))$p.value, 2 * pt(-t, 5))
  expect_gt(compare_runs(two_phases(short, long))$p.value, 0.2)
})

test_that("runs that all lie far from the baseline are a change", {
  before <- c(100, 101, 99, 102, 98, 100.5)
  range <- predict(lm(log(before) ~ 1), data.frame(1), interval = "prediction")
  result <- compare_runs(two_phases(before, c(200, 230)))
  expect_equal(result$verdict, "worse")
  expect_equal(result$p.value, compare_runs(two_phases(before, 200))$p.value)
  expect_equal(
    c(result$conf.low, result$conf.high),
    100 * (c(200, 230) / exp(range[3:2]) - 1)
  )
  expect_equal(
    compare_runs(two_phases(100:102, c(150, 151, 300)))$verdict,
    "worse"
  )
})

test_that("a step in the later phase does not hide that all of it is slow", {
  withr::local_seed(2)
  for (n in c(5, 7, 10, 20)) {
    expect_in(compare_runs(simulate_partial_fix(50, n, n))$verdict, "worse")
  }
})

test_that("a lone doubling counts as tested where ranks alone fall short", {
  withr::local_seed(3)
  result <- compare_runs(simulate_runs(300, 7, ratio = c(2, rep(1, 299))))
  expect_equal(result$verdict[1], "worse")
  expect_true(all(result$testable))
})

test_that("a baseline of rounded values is not taken to have no noise", {
  result <- compare_runs(two_phases(c(rep(15, 19), 16), c(16, 17)))
  expect_equal(result$p.value, t.test(16:17, c(rep(15, 19), 16))$p.value)
})

test_that("intervals stay above -100% and agree with their p-values", {
  withr::local_seed(4)
  runs <- assorted_runs(1500)
  rounded <- transform(runs, value = ceiling(value / 10))
  expect_gte(min(compare_runs(rounded)$conf.low, na.rm = TRUE), -100)
  for (alpha in c(0.05, 0.01)) {
    x <- compare_runs(runs, alpha = alpha)
    x <- x[!is.na(x$p.value), ]
    expect_gte(min(x$conf.low), -100)
    expect_true(all(x$conf.low <= x$estimate & x$estimate <= x$conf.high))
    found <- x[x$p.value < alpha, ]
    expect_gt(nrow(found), 300)
    expect_true(all(found$conf.low > 0 | found$conf.high < 0))
  }
})

test_that("a series' estimate and interval do not depend on the others", {
  withr::local_seed(5)
  runs <- assorted_runs(300)
  all <- compare_runs(runs)
  for (apps in list(1, 2, 3:6, 7:40)) {
    some <- compare_runs(runs[runs$app %in% apps, ])
    expect_equal(
      some[c(interval_columns, "p.value")],
      all[apps, c(interval_columns, "p.value")]
    )
  }

  hosts <- simulate_hosts(50, 7, ratio = c(1.1))
  all <- compare_runs(hosts, block = "host")
  one <- compare_runs(hosts[hosts$app == 1, ], block = "host")
  expect_equal(one[interval_columns], all[1, interval_columns])
})

test_that("a few blocks can show a lone change among many series", {
  withr::local_seed(6)
  runs <- simulate_hosts(50, 6, ratio = 1)
  hit <- runs$app == 1 & runs$phase == "after"
  runs$value[hit] <- 1.1 * runs$value[hit]
  expect_equal(compare_runs(runs, block = "host")$verdict[1], "worse")
})

test_that("slower later runs never weaken a worse", {
  withr::local_seed(7)
  runs <- assorted_runs(600)
  worse <- lapply(c(1, 1.02, 1.1, 2, 50), function(factor) {
    runs$value <- runs$value * ifelse(runs$phase == "after", factor, 1)
    which(compare_runs(runs)$verdict == "worse")
  })
  expect_gt(length(worse[[1]]), 30)
  for (i in 2:5) {
    expect_in(worse[[i - 1]], worse[[i]])
  }
})

test_that("results do not depend on the unit", {
  withr::local_seed(8)
  runs <- assorted_runs(300)
  columns <- c(interval_columns, "p.value", "method", "verdict", "gate_status")
  for (size in c(1e-9, 1 / 60, 1e6)) {
    scaled <- transform(runs, value = value * size)
    expect_equal(compare_runs(scaled)[columns], compare_runs(runs)[columns])
  }
})

test_that("the runs planned have their power in the test that is used", {
  withr::local_seed(9)
  for (dependence in c("auto", "none")) {
    for (change in c(2, 5, 10)) {
      plan <- runs_needed(change = change, noise = 2, dependence = dependence)
      runs <- simulate_runs(1000, plan$n_needed, 1 + change / 100)
      runs$time <- .POSIXct(seq_len(nrow(runs)))
      x <- compare_runs(runs, adjust = "none", dependence = dependence)
      expect_gt(mean(x$significant), 0.77)
      expect_equal(names(which.max(table(x$method))), plan$method)
    }
  }
})
