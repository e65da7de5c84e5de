test_that("the study's runs give SciPy's results", {
  reference <- read.csv(test_path("fixtures", "reference_tests.csv"))
  for (version in c("preprint", "workshop", "all")) {
    expected <- reference[reference$selection == version, ]
    compare <- function(...) {
      result <- compare_runs(study_runs(version), ...)
      dplyr::left_join(expected[c("app", "nodes")], result, c("app", "nodes"))
    }
    welch <- compare(test = "welch")
    ranks <- compare(test = "wilcoxon", difference = "symmetric")

    expect_identical(welch$n_before, expected$n_before)
    expect_identical(welch$n_after, expected$n_after)
    expect_close(welch$change_pct, expected$baseline_pct)
    expect_close(ranks$change_pct, expected$symmetric_pct)
    expect_close(welch$statistic, expected$welch_t)
    expect_close(welch$p.value, expected$welch_p)
    expect_close(ranks$statistic, expected$wilcoxon_w)
    expect_close(ranks$p.value, expected$wilcoxon_p)
    expect_close(ranks$estimate, expected$hodges_lehmann_pct, floor = 1)
  }
})

test_that("Welch's test agrees with t.test()", {
  withr::local_seed(1)
  samples <- random_samples(400)
  samples <- Filter(\(x) sd(x$before) + sd(x$after) > 0, samples)
  ours <- compare_runs(many_series(samples), test = "welch")
  base <- dplyr::bind_rows(
    lapply(samples, \(x) broom::tidy(t.test(x$after, x$before)))
  )
  expect_close(ours$statistic, unname(base$statistic), floor = 1)
  expect_close(ours$p.value, base$p.value)
  expect_close(ours$mean_after, base$estimate1)
  expect_close(ours$sd_before, vapply(samples, \(x) sd(x$before), 0))
  expect_close(ours$median_after, vapply(samples, \(x) median(x$after), 0))
  expect_close(ours$p.adjusted, p.adjust(base$p.value, "BH"))

  # At Fieller's bounds, after - ratio * before is just significant.
  critical <- unname(qt(0.975, base$parameter))
  bounded <- !is.na(ours$conf.low)
  t_at <- function(percent) {
    ratio <- 1 + percent / 100
    with(
      ours,
      (mean_after - ratio * mean_before) /
        sqrt(sd_after^2 / n_after + ratio^2 * sd_before^2 / n_before)
    )
  }
  expect_gt(mean(bounded), 0.9)
  expect_close(t_at(ours$conf.low)[bounded], critical[bounded])
  expect_close(t_at(ours$conf.high)[bounded], -critical[bounded])
  expect_match(ours$note[!bounded], "too noisy")
})

test_that("Wilcoxon's test agrees with wilcox.test()", {
  withr::local_seed(2)
  samples <- random_samples(400)
  ours <- compare_runs(many_series(samples), test = "wilcoxon")
  base <- dplyr::bind_rows(lapply(samples, function(x) {
    exact <- max(lengths(x)) < 50 && !anyDuplicated(unlist(x))
    test <- wilcox.test(x$after, x$before, exact = exact, correct = TRUE)
    ratios <- outer(log(x$after), log(x$before), "-")
    c(w = test$statistic[[1]], p = test$p.value, shift = median(ratios))
  }))
  expect_close(ours$statistic, base$w)
  expect_close(ours$p.value, base$p)
  expect_close(ours$estimate, 100 * expm1(base$shift), floor = 1)
})

test_that("rank intervals agree with wilcox.test() on logs", {
  withr::local_seed(3)
  samples <- Filter(\(x) min(lengths(x)) >= 5, random_samples(200))
  ours <- compare_runs(many_series(samples), test = "wilcoxon", alpha = 0.1)
  base <- vapply(
    samples,
    function(x) {
      wilcox.test(
        log(x$after),
        log(x$before),
        exact = max(lengths(x)) < 50 && !anyDuplicated(unlist(x)),
        conf.int = TRUE,
        conf.level = 0.9,
        tol.root = 1e-10
      )$conf.int
    },
    numeric(2)
  )
  expect_close(ours$conf.low, 100 * expm1(base[1, ]), 1e-6, floor = 1)
  expect_close(ours$conf.high, 100 * expm1(base[2, ]), 1e-6, floor = 1)
})

test_that("every position among the ratios is selected as sorting would", {
  withr::local_seed(4)
  awkward <- list(
    outlier = list(before = c(rnorm(30, 100), 1e200), after = rnorm(40, 100)),
    equal_ratios = list(before = 2^(0:19), after = 2^(0:30)),
    last_digit = list(before = 1 + 0:20 * 2^-52, after = 1 + 0:30 * 2^-52),
    constant = list(before = rep(3, 9), after = rep(5, 12))
  )
  for (sample in c(random_samples(30), awkward)) {
    x <- lapply(sample, sort)
    sorted <- sort(outer(log(x$after), log(x$before), "-"))
    selected <- select_ln_ratios(
      c(x$after, x$before),
      list(start = 0L, n = length(x$after)),
      list(start = length(x$after), n = length(x$before)),
      t(as.double(0:(length(sorted) + 1)))
    )
    expect_identical(c(selected), c(NA, sorted, NA))
  }
})

test_that("samples with more pairs than an integer holds are compared", {
  before <- exp(seq(0, 1, length.out = 60000))
  result <- compare_runs(two_phases(before, 3 * before))
  expect_equal(result$statistic, 60000^2)
  expect_equal(result$estimate, 200)
})

test_that("95% intervals cover 93 to 97% of the time", {
  withr::local_seed(5)
  for (n in c(20, 50)) {
    runs <- simulate_runs(4000, n, ratio = 1.1, cv = 0.05)
    for (test in c("auto", "welch", "wilcoxon")) {
      coverage <- covered(compare_runs(runs, test = test), 10)
      expect_gte(coverage, 0.93)
      expect_lte(coverage, 0.97)
    }
  }
})

test_that("swapping the phases inverts the ratio and keeps p", {
  withr::local_seed(6)
  runs <- many_series(random_samples(100))
  for (test in c("welch", "wilcoxon")) {
    forth <- compare_runs(runs, test = test)
    back <- compare_runs(runs, test = test, baseline = "after")
    expect_close(back$p.value, forth$p.value)
    expect_close(1 + back$estimate / 100, 1 / (1 + forth$estimate / 100))
  }
})

test_that("1:10 against seq(2, 24, 2) has one p in either order", {
  expected <- wilcox.test(1:10, seq(2, 24, 2), exact = FALSE)$p.value
  p <- function(...) compare_runs(two_phases(...), test = "wilcoxon")$p.value
  expect_equal(p(1:10, seq(2, 24, 2)), expected)
  expect_equal(p(seq(2, 24, 2), 1:10), expected)
})

test_that("p never exceeds 1", {
  for (test in c("welch", "wilcoxon")) {
    p <- function(...) compare_runs(two_phases(...), test = test)$p.value
    expect_identical(p(c(1, 4), c(2, 3)), 1)
    expect_identical(p(c(1, 2, 3), c(1, 2, 3)), 1)
    expect_identical(p(rep(0.1, 3), rep(0.1, 7)), 1)
  }
})

test_that("row order and the state of the generator do not matter", {
  withr::local_seed(7)
  runs <- many_series(random_samples(50))
  shuffled <- runs[sample(nrow(runs)), ]
  seed <- .Random.seed
  expect_identical(compare_runs(shuffled), compare_runs(runs))
  expect_identical(.Random.seed, seed)
})
