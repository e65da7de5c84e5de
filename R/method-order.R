# Neighbouring runs share the machine's load, so they tell less than their count
# suggests. This widens a test by what their order shows. vignette("methods")
# has the formulas.

# Fewer replicates than this show too little of their order.
fewest_in_order <- 5

# Beyond this, the estimate of the autocorrelation is mostly its own error.
most_autocorrelation <- 0.9

# The significance level at which runs are said to drift.
drift_alpha <- 0.01

# What the order of the runs shows in each sample of the index, as from
# `order_moments()`. Only the runs that `order_phases()` gives have an order.
# With the default `dependence`, a sample without times has an `n` of 0, and
# never drifts.
phase_trends <- function(index, dependence = "auto") {
  once(index, paste("trends", dependence), {
    rows <- order_phases(index, dependence)
    n <- tabulate(index$sample[rows], sample_count(index))
    order_moments(index$value[rows], n)
  })
}

# `value` has one sample after another, each in order, and `n` has their counts.
# For each sample, this gives its `n`, all that `serial_moments()` gives, and:
# * `drifts`: whether its ranks rise or fall with their order;
# * `drift_pct`: the change from its first value to its last, on a line through
#   their logarithms.
order_moments <- function(value, n) {
  moments <- serial_moments(value, n, count_waves(n))
  # Spearman's correlation that `n` runs must exceed to drift. No order is rarer
  # than one of the two that are sorted, so five runs or fewer never do.
  critical_trend <- function(n) {
    df <- pmax(n - 2, 1)
    t <- critical_t(drift_alpha, df)
    replace(t / sqrt(df + t^2), 2 / factorial(pmin(n, 20)) >= drift_alpha, Inf)
  }
  vctrs::data_frame(
    n = n,
    !!!lapply(moments, finite_or_na),
    drifts = is_true(abs(moments$trend) > on_distinct(n, critical_trend)),
    drift_pct = percent_from_ln(finite_or_na(moments$rise))
  )
}

# For each pair, the `factor` by which its variance grows, and the most `df`
# that it can claim. Both are `NA` where too few replicates have an order.
# `sides` is from `order_moments()`, for each pair's baseline and then its later
# phase.
order_inflation <- function(sides) {
  # These matrices have a row for the baseline, and one for the later phase.
  n <- matrix(sides$n, 2)
  known <- n[1, ] >= fewest_in_order & n[2, ] >= 2
  both <- \(x) matrix(x, 2)[, known, drop = FALSE]
  n <- both(n)
  rho <- unbiased_rho(both(sides$lag), n)

  order <- inflation_of_both(n, rho, both(sides$swing))

  # A few later runs show nothing of their order, so they are taken to be as
  # alike as neighbours in the baseline.
  few <- n[2, ] < fewest_in_order
  baseline_rho <- believable_rho(rho[1, few])
  factor <- 1
  for (lag in seq_len(fewest_in_order - 2)) {
    factor <- factor + 2 * pmax(0, 1 - lag / n[2, few]) * baseline_rho^lag
  }
  order[few, ] <- vctrs::data_frame(factor = factor, df = n[1, few] - 1)
  restore_rows(order, known)
}

inflation_of_both <- function(n, rho, swing) {
  # From one run to the next.
  rho <- believable_rho(colSums(n * rho) / colSums(n))
  near <- (1 + rho) / (1 - rho)
  near_df <- pmax(2, (colSums(n) - 2) / (2 * near - 1))

  # In slow swings, which one lag does not see. The shorter phase weighs more.
  weight <- 1 / n / rep(colSums(1 / n), each = 2)
  slow <- colSums(weight * swing)
  slow_df <- 1 / colSums(weight^2 / count_waves(n))

  vctrs::data_frame(factor = pmax(near, slow), df = pmin(near_df, 4 * slow_df))
}

# How many of the slowest cosine waves count as slow swings.
count_waves <- function(n) {
  pmax(2L, as.integer(0.4 * n^(2 / 3) + slack))
}

# A short series understates its own lag-1 autocorrelation by about this much.
unbiased_rho <- function(lag, n) {
  lag + (1 + 4 * lag) / n
}

believable_rho <- function(rho) {
  pmin(pmax(rho, 0), most_autocorrelation)
}

# The two slowest swings of each phase, in percent of its mean. Summed over many
# series, they show how far those moved together: see `overall_cost()`.
#
# `sides` is as for `order_inflation()`.
slow_swings <- function(sides) {
  drift <- matrix(sides$drift, 2)
  bend <- matrix(sides$bend, 2)
  vctrs::data_frame(
    drift_before = drift[1, ],
    bend_before = bend[1, ],
    drift_after = drift[2, ],
    bend_after = bend[2, ]
  )
}

# Adds `widening`: how many times wider each interval became, on logs.
allow_for_order <- function(tests, pairs, alpha) {
  tested <- !is.na(tests$p.value)
  tests$widening <- ifelse(tested, 1, NA_real_)
  at <- which(tested & pairs$replicated & !is.na(pairs$order$factor))
  test <- vctrs::vec_slice(tests, at)
  inflation <- sqrt(pairs$order$factor[at])
  df <- pmin(test$df, pairs$order$df[at], na.rm = TRUE)
  usual_df <- test$df %|% df
  usual_t <- critical_t(alpha, usual_df)

  estimate <- ln_from_percent(test$estimate)
  width <- ln_from_percent(test$conf.high) - ln_from_percent(test$conf.low)
  reach <- width / 2
  score <- abs(estimate) / (reach / usual_t)
  # Without an interval, the usual p-value stands in for the usual error.
  unsized <- !is_true(reach > 0 & is.finite(reach + estimate))
  score[unsized] <- -stats::qt(test$p.value[unsized] / 2, usual_df[unsized])

  test$widening <- inflation * critical_t(alpha, df) / usual_t
  test$conf.low <- percent_from_ln(estimate - test$widening * reach)
  test$conf.high <- percent_from_ln(estimate + test$widening * reach)
  test$p.value <- pmax(test$p.value, 2 * stats::pt(-score / inflation, df))
  note <- "Widened, since neighbouring runs tend to be alike."
  test$note <- join_notes(test$note, note_if(test$widening > 1, note))
  vctrs::vec_assign(tests, at, test)
}
