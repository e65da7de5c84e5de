# The range in which one run at a new node count should fall. Four node counts
# say too little of how far a model misses, so this borrows from other curves.

# Real curves miss a simple model by about 11%, on logarithms. That knowledge
# counts as much as eight node counts of the user's own. bench/scaling.R has
# the real curves on which these figures hold.
usual_curve <- list(miss = 0.11, df = 8)

# The parts of a time on `p` nodes: one that stays, one that the nodes share,
# and one that grows with them.
time_parts <- function(p) {
  cbind(p^0, 1 / p, p)
}

# For each of `n` fits, the `time_parts()` that follow its `time`s best in
# percent. No part is negative, so the curve never reaches zero. All three parts
# could follow any few points, so they need five.
fit_time_parts <- function(nodes, time, fit, n) {
  x <- time_parts(nodes) / time
  coef <- matrix(NA_real_, n, 3)
  least <- rep(Inf, n)
  for (parts in list(1, 2, 3, 1:2, 2:3, c(1, 3), 1:3)) {
    solvable <- tabulate(fit, n) >= if (length(parts) < 3) 2 else 5
    tried <- fit_groups(x[, parts, drop = FALSE], 1, 1, fit, solvable)
    wins <- which(rowSums(tried$coef < 0) == 0 & tried$chisq < least - slack)
    coef[wins, ] <- 0
    coef[wins, parts] <- tried$coef[wins, ]
    least[wins] <- tried$chisq[wins]
  }
  coef
}

# A function that gives the logarithm of the time for each `fit` and `nodes` of
# its argument. It follows the parts, or a power of the node count where that is
# closer to four points or more.
closest_curve <- function(points, n) {
  parts <- fit_time_parts(points$nodes, points$time, points$fit, n)
  by_parts <- \(at) {
    log(rowSums(time_parts(at$nodes) * parts[at$fit, , drop = FALSE]))
  }
  x <- cbind(points$nodes^0, log(points$nodes))
  enough <- tabulate(points$fit, n) >= 4
  power <- fit_groups(x, log(points$time), 1, points$fit, enough)
  misses <- group_sum((log(points$time) - by_parts(points))^2, points$fit, n)
  is_power <- is_true(power$chisq < misses)
  function(at) {
    by_power <- power$coef[at$fit, 1] + power$coef[at$fit, 2] * log(at$nodes)
    ifelse(is_power[at$fit], by_power, by_parts(at))
  }
}

# The lowest and highest time for each `fit` and `nodes` of `at`. The range also
# holds the time of the user's own model, `modelled`, with the usual miss.
prediction_range <- function(fit, at, modelled, confidence) {
  points <- fit$points
  n <- nrow(fit$fits)
  curve <- closest_curve(points, n)
  x <- log(points$nodes)
  miss <- log(points$time) - curve(points)
  # A curve that misses the largest node count will miss the next one too.
  centre <- curve(at)
  own <- split(seq_along(x), factor(points$fit, seq_len(n)))
  for (rows in split(seq_along(centre), replace(at$fit, is.na(centre), NA))) {
    i <- own[[at$fit[rows[1]]]]
    nearby <- stats::approx(x[i], miss[i], log(at$nodes[rows]), rule = 2)
    centre[rows] <- centre[rows] + nearby$y
  }

  line <- line_scatter(x, miss, points$fit, n, usual_curve)[at$fit, ]
  margin <- critical_t(1 - confidence, line$df) *
    line$sd *
    sqrt(1 + 1 / line$n + (log(at$nodes) - line$centre)^2 / line$spread)

  # Single runs may vary more than that. The median is taken, so that a stalled
  # job at one node count does not widen the range at every other.
  cv <- points$sd / points$mean * sqrt(1 + 1 / points$n)
  cv <- sort_groups(cv, points$fit, n)
  noise <- sqrt(log1p(sample_quantile(cv, 0.5)^2))[at$fit]
  noise_df <- pmax(fit$quality$df.noise[at$fit], line$df)
  margin <- pmax(margin, (critical_t(1 - confidence, noise_df) * noise) %|% 0)
  centre[is.na(modelled)] <- NA
  modelled <- log(replace(modelled, which(modelled <= 0), NA)) %|% centre
  room <- pmin(margin, usual_curve$miss)
  list(
    low = exp(pmin(centre - margin, modelled - room)),
    high = exp(pmax(centre + margin, modelled + room))
  )
}
