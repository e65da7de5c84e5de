test_that("the study's drift and whole seconds are flagged", {
  checks <- check_runs(study_runs("all"))
  expect_equal(checks$drift[checks$app == "MDTest.local"], c(FALSE, TRUE))
  expect_equal(checks$coarse[checks$app == "IMB"], c(TRUE, TRUE))
  expect_output(print(checks), "MDTest.local, 1 node: after: Drifts")
  expect_draws(autoplot(checks))
})

test_that("under 10% of clean series are flagged", {
  withr::local_seed(1)
  for (n in c(5, 8, 20, 100)) {
    checks <- check_runs(simulate_runs(1000, n))
    expect_lt(mean(tapply(checks$flagged, checks$app, any)), 0.1)
  }
})

test_that("each fault raises its own flag", {
  withr::local_seed(2)
  noise <- rnorm(60, 100)
  flags <- function(value, ...) {
    checks <- quietly(check_runs(tibble::tibble(value, ...)))
    run_flags[unlist(checks[run_flags])]
  }
  expect_equal(flags(noise), character())
  expect_equal(flags(noise[1:4]), "too_few")
  expect_equal(flags(replace(noise, 9, 130)), "outliers")
  expect_equal(flags(noise + 1:60 / 10), "drift")
  expect_equal(flags(noise + 3 * cos(1:60 * pi / 10)), "autocorrelated")
  expect_equal(flags(round(noise - 85)), "coarse")
  expect_equal(flags(rep(1, 20)), "coarse")
  expect_equal(flags(NA), "too_few")

  order <- order(noise)
  expect_equal(flags(noise[order], run = order), character())
  expect_equal(flags(noise[order], time = utc(order), run = 1:60), character())
  expect_message(check_runs(data.frame(value = noise, run = 1:2)), "repeat")
})

test_that("the drift's size is that of a fitted line", {
  withr::local_seed(1)
  value <- rnorm(30, 100 + 1:30)
  slope <- coef(lm(log(value) ~ seq_along(value)))[[2]]
  expect_close(
    check_runs(data.frame(value))$drift_pct,
    100 * expm1(29 * slope)
  )
})

test_that("the runs needed give the power asked for", {
  withr::local_seed(1)
  pilot <- simulate_runs(1, 5000)
  for (test in c("auto", "welch", "wilcoxon")) {
    for (change in c(1.2, -3)) {
      n <- runs_needed(pilot, change, test = test)$n_needed
      power <- function(n) {
        runs <- simulate_runs(2000, n, 1 + change / 100)
        mean(compare_runs(runs, test = test, adjust = "none")$significant)
      }
      expect_gt(power(n), 0.77)
      expect_lt(power(floor(0.85 * n)), 0.8)
    }
  }
})

test_that("the runs needed among many series agree with power.t.test()", {
  withr::local_seed(1)
  needs <- runs_needed(simulate_runs(10, 30), 1, test = "welch")
  expected <- vapply(
    needs$noise_pct,
    function(sd) {
      power.t.test(delta = 1, sd = sd * 1.005, sig.level = 0.005, power = 0.8)$n
    },
    0
  )
  expect_equal(needs$n_needed, ceiling(expected), tolerance = 0.005)
  expect_draws(autoplot(needs))
})

test_that("without noise there is no answer, and a note", {
  needs <- runs_needed(data.frame(app = c(1, 2, 2), value = 5), 2)
  expect_equal(needs$n_needed, c(NA_integer_, NA))
  expect_match(needs$note, "noise is unknown")
  expect_refused(runs_needed(study_runs(), 0), "change", "argument")
})

test_that("a comparison's trends are those of the checks and of plain R", {
  withr::local_seed(3)
  runs <- simulate_serial(200, 12, 0.7, m = 7)
  runs$value <- round(runs$value)
  runs <- runs[sample(nrow(runs)), ]
  trends <- phase_trends(index_runs(runs, NULL))
  checks <- check_runs(runs)
  checks <- checks[order(checks$app, checks$phase != "before"), ]
  expect_equal(trends$drifts, checks$drift)
  expect_equal(trends$drift_pct, checks$drift_pct)

  samples <- split(runs, list(runs$phase != "before", runs$app))
  spearman <- lapply(unname(samples), function(x) {
    cor.test(x$value, as.double(x$time), method = "spearman", exact = FALSE)
  })
  expect_equal(trends$trend, vapply(spearman, `[[`, 0, "estimate"))
  expect_equal(trends$drifts, vapply(spearman, `[[`, 0, "p.value") < 0.01)

  untimed <- index_runs(runs[names(runs) != "time"], NULL)
  expect_false(any(phase_trends(untimed)$drifts))
})
