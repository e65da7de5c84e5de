# The range in which one run at a new node count should fall. Four node counts
# say too little of how far a model misses, so this borrows from other curves.

# Real curves miss a simple model by about 11%, on logarithms. That knowledge
# counts as much as eight node counts of the user's own. bench/scaling.R has
# the real curves on which these figures hold.
usual_miss <- 0.11
usual_miss_df <- 8

# The parts of a time on `p` nodes: one that stays, one that the nodes share,
# and one that grows with them.
time_parts <- function(p) {
  cbind(p^0, 1 / p, p)
}

# For each of `n` fits, the one or two of `time_parts()` that follow its `time`s
# best in percent. No part is negative, so the curve never reaches zero.
fit_time_parts <- function(nodes, time, fit, n) {
  x <- time_parts(nodes) / time
  coef <- matrix(NA_real_, n, 3)
  least <- rep(Inf, n)
  for (parts in list(1, 2, 3, 1:2, 2:3, c(1, 3))) {
    solvable <- tabulate(fit, n) >= 2
    tried <- fit_groups(x[, parts, drop = FALSE], 1, 1, fit, solvable)
    wins <- which(rowSums(tried$coef < 0) == 0 & tried$chisq < least - slack)
    coef[wins, ] <- 0
    coef[wins, parts] <- tried$coef[wins, ]
    least[wins] <- tried$chisq[wins]
  }
  coef
}

# The `low` and `high` time for each `fit` and `nodes` of `at`.
prediction_range <- function(fit, at, confidence) {
  points <- fit$points
  n <- nrow(fit$fits)
  coef <- fit_time_parts(points$nodes, points$time, points$fit, n)
  curve <- \(rows) {
    rowSums(time_parts(rows$nodes) * coef[rows$fit, , drop = FALSE])
  }
  line <- line_scatter(
    log(points$nodes),
    log(points$time / curve(points)),
    points$fit,
    n,
    usual_miss,
    usual_miss_df
  )[at$fit, ]
  margin <- critical_t(1 - confidence, line$df) *
    line$sd *
    sqrt(1 + 1 / line$n + (log(at$nodes) - line$centre)^2 / line$spread)

  # Single runs may vary more than that. The median is taken, so that a stalled
  # job at one node count does not widen the range at every other.
  cv <- sort_groups(points$sd / points$mean, points$fit, n)
  noise <- sqrt(log1p(sample_quantile(cv, 0.5)^2))[at$fit]
  noise_df <- pmax(fit$quality$df.noise[at$fit], line$df)
  margin <- pmax(margin, (critical_t(1 - confidence, noise_df) * noise) %|% 0)
  list(low = curve(at) * exp(-margin), high = curve(at) * exp(margin))
}
