# How coarse each sample's values are, and how many stray far.

# Without ties, the smallest gap says nothing of how values were rounded.
step_percent <- function(tied, gap, centre) {
  replace(100 * gap / abs(centre), !tied, NA)
}

is_coarse <- function(step) {
  is_true(step > 1 + slack)
}

# This factor makes a median absolute deviation a standard deviation. It is as
# precise as one from this share of the values (Rousseeuw and Croux 1993).
mad_to_sd <- 1.4826
mad_efficiency <- 0.37

# Each sample's `step_pct` and `n_outliers`.
sample_spread <- function(samples) {
  size <- length(samples$n)
  sample <- rep(seq_len(size), samples$n)
  median <- sample_quantile(samples, 0.5)
  gap <- c(NA, diff(samples$value))[seq_along(sample)]
  gap[(samples$start + 1)[samples$n > 0]] <- NA
  tied <- tabulate(sample[is_true(gap == 0)], size) > 0
  gap[is_true(gap == 0)] <- NA
  step <- gap[group_first(sample, size, gap)]

  distance <- abs(samples$value - median[sample])
  mad <- mad_to_sd * group_median(distance, sample, size)
  # Rounding can leave no deviation at all, and one step is then no outlier.
  scale <- pmax(mad, ifelse(tied, step / 2, 0), na.rm = TRUE)
  n <- pmax(samples$n, 5)
  limit <- stats::qt(0.005 / n, mad_efficiency * n + 1, lower.tail = FALSE)
  far <- distance > (limit * scale)[sample] & samples$n[sample] >= 5
  list(
    step_pct = step_percent(tied, step, median),
    n_outliers = tabulate(sample[far], size)
  )
}
