# The one step in which a series' test depends on how many others were tested.

# The evidence's tests, with `p.adjusted`, `significant`, and `too_few`: whether
# even the most extreme ranks could not stay significant as a lone change.
adjust_tests <- function(evidence, rules) {
  tests <- evidence$tests
  n_tests <- sum(!is.na(tests$method))
  paired <- tests$method %in% "paired"
  if (rules$in_rounds) {
    # These are the intervals on which `measure_runs()` stopped. They allow for
    # its looks, and for all the comparisons that it made.
    rounds <- evidence$blocks[paired, ]
    made <- tibble(
      rounds_interval(rounds$n, rounds$mean, rounds$sd, rules$alpha, n_tests),
      direction = sign(rounds$mean),
      smallest_p = 0,
      step = NA_real_,
      note = "Paired by round; the interval allows for stopping early."
    )
    columns <- intersect(names(made), names(tests))
    tests[paired, columns] <- made[columns]
  }
  tests$too_few <- tests$smallest_p > lone_alpha(rules, n_tests)

  # Six hosts that all got slower cannot give signed ranks a p-value below 0.03.
  # Among many series, the t-test of their ratios says how sure the change is.
  helped <- which(paired & tests$too_few & evidence$blocks$sd > slack)
  by_t <- mean_ratio_test(evidence$blocks[helped, ], rules$alpha)$p.value
  p <- tests$p.value[helped]
  tests$p.value[helped] <- ifelse(p <= rules$alpha, pmin(p, by_t), p)
  tests$too_few[helped] <- FALSE

  adjust <- if (rules$in_rounds) "bonferroni" else rules$adjust
  tests$p.adjusted <- stats::p.adjust(tests$p.value, adjust)
  tests$significant <- tests$p.adjusted <= rules$alpha
  tests
}

# The p-value that one change among `n` tests needs to stay significant.
lone_alpha <- function(rules, n) {
  # Hommel's method takes quadratic time, and treats a lone change as Holm's.
  adjust <- if (rules$adjust == "hommel") "holm" else rules$adjust
  # Each method multiplies a lone p-value by some factor, but stops at 1. A very
  # small p-value shows that factor.
  very_small <- 2^-100
  factor <- stats::p.adjust(very_small, adjust, n = max(n, 1)) / very_small
  rules$alpha / factor
}
