# Chooses each row's test and runs it.

# Percentages are compared with this slack, so that 101 / 100 is 1% exactly.
slack <- 1e-9

# Adds `too_few` (ranks cannot reach alpha) and `step` (in percent, where the
# values' step may hide a change) to the columns of the tests.
test_samples <- function(value, before, after, rules) {
  ranks <- rank_statistics(value, before, after)
  step <- step_percent(ranks$ties > 0, ranks$step, ranks$centre)
  constant <- before$sd == 0 & after$sd == 0
  smallest_p <- wilcoxon_p(ranks, w = 0)
  too_few <- smallest_p > lone_alpha(rules, nrow(ranks)) & !is.na(ranks$step)
  ranked <- switch(
    rules$test,
    wilcoxon = rep(TRUE, nrow(ranks)),
    welch = rep(FALSE, nrow(ranks)),
    auto = constant | !(too_few | is_coarse(step))
  )

  own <- function(x, rows) vctrs::vec_slice(x, rows)
  tests <- vctrs::list_unchop(
    list(
      wilcoxon_test(
        value,
        own(before, ranked),
        own(after, ranked),
        own(ranks, ranked),
        rules$alpha
      ),
      welch_test(own(before, !ranked), own(after, !ranked), rules$alpha)
    ),
    indices = list(which(ranked), which(!ranked))
  )
  tests$too_few <- ranked & too_few
  # Noise of half a step or more dithers the rounding out of a mean.
  dithered <- !ranked & pmin(before$sd, after$sd) >= ranks$step / 2
  tests$step <- replace(step, is_true(dithered), NA)
  tests
}

# Without ties, the smallest gap says nothing of how values were rounded.
step_percent <- function(tied, gap, centre) {
  replace(100 * gap / abs(centre), !tied, NA)
}

is_coarse <- function(step) {
  is_true(step > 1 + slack)
}

# The p-value that one change among `n` tests needs to stay significant.
lone_alpha <- function(rules, n) {
  tiny <- 2^-100
  # Hommel's method takes quadratic time, and treats a lone change as Holm's.
  adjust <- if (rules$adjust == "hommel") "holm" else rules$adjust
  rules$alpha * tiny / stats::p.adjust(tiny, adjust, n = max(n, 1))
}
