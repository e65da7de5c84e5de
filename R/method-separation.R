# Later runs that all lie far from the baseline are a change, however much they
# differ among themselves. After runs near 100 s, two runs of 200 s and 230 s
# are slower, though a t-test on one degree of freedom cannot say so.

# Sets each later run against the range that the baseline predicts for one run.
# The change lies between those of the lowest and the highest later run, and is
# at least as sure as that of the run nearest to the baseline.
use_separation <- function(tests, pairs, value, alpha) {
  has_spread <- spread_is_real(pairs$before, pairs)
  at <- which(pairs$replicated & pairs$positive & has_spread)
  test <- vctrs::vec_slice(tests[c("estimate", "conf.low", "conf.high")], at)
  before <- vctrs::vec_slice(pairs$before, at)
  after <- vctrs::vec_slice(pairs$after, at)

  baseline <- ln_moments(value, before)
  std_error <- baseline$sd * sqrt(1 + 1 / before$n)
  reach <- critical_t(alpha, before$n - 1) * std_error
  lowest <- log(value[after$start + 1]) - baseline$mean
  highest <- log(value[after$start + after$n]) - baseline$mean
  nearest <- pmax(lowest, -highest, 0)
  p_value <- 2 * stats::pt(-nearest / std_error, before$n - 1)

  low <- pmax(test$conf.low, percent_from_ln(lowest - reach), na.rm = TRUE)
  high <- pmin(test$conf.high, percent_from_ln(highest + reach), na.rm = TRUE)
  tests$conf.low[at] <- pmin(low, test$estimate)
  tests$conf.high[at] <- pmax(high, test$estimate)
  tests$p.value[at] <- pmin(tests$p.value[at], p_value, na.rm = TRUE)
  tests$smallest_p[at] <- 0

  # Fieller's interval can reach below a ratio of zero.
  tests$conf.low <- pmax(tests$conf.low, -100)
  tests
}

# Whether a side's standard deviation is more than the values' rounding. Runs of
# 15, 15, 15, 15 and 16 whole seconds say little about their true spread.
spread_is_real <- function(side, pairs) {
  is_true(side$sd >= pairs$ranks$step / 2)
}
