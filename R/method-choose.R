# Chooses each pair of samples' test, and runs it. The choice depends on the
# pair's own runs only, never on the other series.

# `pairs` has one row for each pair with a replicate on both sides:
# * `before` and `after`, whose `start` and `n` point into the sorted `value`;
# * `blocks`, likewise for the log ratios of its blocks, if it is `blocked`;
# * `noise`, the user's number or `NA`;
# * `order`, from `order_inflation()`.
#
# This adds:
# * `ranks`, from `rank_samples()`, with the counts `m` after and `n` before;
# * `step`, the rounding in percent;
# * `replicated`: it has no blocks, and two replicates or more on each side;
# * `positive` and `constant`, which describe the values on both sides.
pair_facts <- function(pairs, value) {
  ranks <- vctrs::new_data_frame(rank_samples(value, pairs$after, pairs$before))
  ranks$m <- as.double(pairs$after$n)
  ranks$n <- as.double(pairs$before$n)
  ranks$exact <- ranks$m < 50 & ranks$n < 50 & ranks$ties == 0
  pairs$ranks <- ranks
  pairs$step <- step_percent(ranks$ties > 0, ranks$step, ranks$centre)
  pairs$replicated <- !pairs$blocked &
    can_test(pairs$before) &
    can_test(pairs$after)
  pairs$positive <- value[pairs$before$start + 1] > 0 &
    value[pairs$after$start + 1] > 0
  pairs$constant <- is_true(pairs$before$sd == 0 & pairs$after$sd == 0)
  pairs
}

can_test <- function(samples) {
  is_true(samples$n >= 2 & is.finite(samples$mean) & is.finite(samples$sd))
}

# One row for each pair, all `NA` where no test can be made.
test_samples <- function(pairs, value, test, alpha) {
  pairs <- pair_facts(pairs, value)
  tests <- vctrs::vec_init(no_tests(), nrow(pairs))
  open <- rep(TRUE, nrow(pairs))
  for (method in if (test == "auto") test_methods else test_methods[test]) {
    if (!any(open)) {
      break
    }
    applies <- if (test == "auto") method$applies(pairs) else pairs$replicated
    chosen <- is_true(open & applies)
    if (any(chosen)) {
      made <- method$run(keep_rows(pairs, chosen), value, alpha)
      made$method <- method$name
      tests <- vctrs::vec_assign(tests, chosen, made[names(tests)])
      open[chosen] <- FALSE
    }
  }
  tests <- allow_for_order(tests, pairs, alpha)
  if (test == "auto") use_separation(tests, pairs, value, alpha) else tests
}
