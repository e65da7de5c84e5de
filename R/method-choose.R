# Chooses each pair of samples' test, and runs it.

# `pairs` has one row for each pair with a replicate on both sides:
# * `before` and `after`, whose `start` and `n` point into the sorted `value`;
# * `blocks`, likewise for the log ratios of its blocks, if it is `blocked`;
# * `noise`, the user's figure or `NA`, and `in_rounds`, whether its blocks are
#   the rounds of `measure_runs()`.
#
# This adds:
# * `ranks`, from `rank_statistics()`, and `step`, the rounding in percent;
# * `replicated`: it has no blocks, and two replicates or more on each side;
# * `positive` and `constant`, which describe the values on both sides.
pair_facts <- function(pairs, value) {
  ranks <- rank_statistics(value, pairs$before, pairs$after)
  pairs$ranks <- ranks
  pairs$step <- step_percent(ranks$ties > 0, ranks$step, ranks$centre)
  pairs$replicated <- !pairs$blocked &
    can_test(pairs$before) &
    can_test(pairs$after)
  pairs$positive <- value[pairs$before$start + 1] > 0 &
    value[pairs$after$start + 1] > 0
  pairs$constant <- is_true(pairs$before$sd == 0 & pairs$after$sd == 0)
  pairs$smallest_p <- replace(wilcoxon_p(ranks, w = 0), is.na(ranks$step), 0)
  pairs
}

can_test <- function(samples) {
  is_true(samples$n >= 2 & is.finite(samples$mean) & is.finite(samples$sd))
}

# Adds `n_tests`, the `level` that a lone change among them must reach, and
# `too_few`: whether even the most extreme ranks would not reach it.
among_tests <- function(pairs, rules, n_tests) {
  pairs$n_tests <- rep(n_tests, nrow(pairs))
  pairs$level <- rep(lone_alpha(rules, n_tests), nrow(pairs))
  pairs$too_few <- pairs$smallest_p > pairs$level
  pairs
}

# Each pair's method, or `NA`.
choose_methods <- function(pairs, test) {
  chosen <- rep(NA_character_, nrow(pairs))
  if (test != "auto") {
    return(replace(chosen, pairs$replicated, test))
  }
  for (method in test_methods()) {
    chosen[is.na(chosen) & is_true(method$applies(pairs))] <- method$name
  }
  chosen
}

# One row for each pair, all `NA` where no test can be made.
test_samples <- function(pairs, value, rules) {
  pairs <- pair_facts(pairs, value)
  n_tests <- rules$n_tests %||%
    sum(!is.na(choose_methods(among_tests(pairs, rules, 1), rules$test)))
  pairs <- among_tests(pairs, rules, n_tests)
  chosen <- choose_methods(pairs, rules$test)
  tests <- vctrs::vec_init(no_tests(), nrow(pairs))
  for (method in test_methods()[unique(chosen[!is.na(chosen)])]) {
    rows <- which(chosen == method$name)
    own <- method$run(vctrs::vec_slice(pairs, rows), value, rules$alpha)
    own$method <- method$name
    tests <- vctrs::vec_assign(tests, rows, own[names(tests)])
  }
  tests$smallest_p <- pairs$smallest_p
  tests
}

no_tests <- function() {
  vctrs::data_frame(
    estimate = double(),
    conf.low = double(),
    conf.high = double(),
    statistic = double(),
    p.value = double(),
    direction = double(),
    note = character(),
    too_few = logical(),
    step = double(),
    method = character()
  )
}

# The p-value that one change among `n` tests needs to stay significant.
lone_alpha <- function(rules, n) {
  tiny <- 2^-100
  # Hommel's method takes quadratic time, and treats a lone change as Holm's.
  adjust <- if (rules$adjust == "hommel") "holm" else rules$adjust
  rules$alpha * tiny / stats::p.adjust(tiny, adjust, n = max(n, 1))
}
