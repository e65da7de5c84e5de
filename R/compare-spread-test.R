# A robust spread and its error. The spread is an M-estimate from the distances
# between all pairs of values. It needs no centre, and estimating a centre is
# what makes the usual tests of spread, such as Fligner and Killeen's, find too
# much in skewed noise. Up to 29% of the values may be outliers.

# Beyond this many values, as many evenly spaced quantiles stand in for them.
most_paired_values <- 300

# The variance of the spread's logarithm, times n - 1, for normal noise. It was
# found by simulation. A few runs can look steadier than that only by luck.
least_spread_variance <- 0.55

# A value this many spreads from the median is an outlier, such as a stalled
# job.
outlier_spreads <- 12

# Outliers cannot carry the spread away, but each still adds a little to it. So
# the spread is taken again without them.
robust_spread <- function(x, step) {
  first <- pairwise_spread(x, step)
  near <- abs(x - stats::median(x)) <= outlier_spreads * first[["spread"]]
  if (all(near) || sum(near) < fewest_for_spread) {
    return(first)
  }
  second <- pairwise_spread(x[near], step)
  # What was cut may have been the end of a long tail, so it makes nothing
  # surer.
  second[["variance"]] <- max(first[["variance"]], second[["variance"]])
  second
}

# `x` holds logarithms, and `step` is the step to which they were rounded.
# Returns the `spread`, which for normal noise is the standard deviation, and
# the `variance` of its logarithm.
pairwise_spread <- function(x, step) {
  n <- length(x)
  if (n > most_paired_values) {
    x <- stats::quantile(x, stats::ppoints(most_paired_values), names = FALSE)
  }
  # Rounding hides a variance of step^2 / 12, so ties are not quite equal.
  squares <- outer(x, x, "-")^2 / 2 + step^2 / 12
  squares <- matrix(squares[row(squares) != col(squares)], ncol = length(x))

  # The scale is that at which the pairs' mean closeness is one half.
  closeness <- function(ln_scale) exp(-squares / exp(2 * ln_scale))
  excess <- \(ln_scale) mean(closeness(ln_scale)) - 0.5
  bounds <- log(range(squares)) / 2 + c(-1, 1)
  ln_scale <- stats::uniroot(excess, bounds, tol = 1e-7)$root
  close <- closeness(ln_scale)
  slope <- mean(2 * squares * close) / exp(2 * ln_scale)
  # The jackknife's variance of a mean over pairs.
  variance <- 4 * stats::var(colMeans(close)) * ((n - 1) / (n - 2))^2 / n
  c(
    spread = exp(ln_scale) * sqrt(3 / 2),
    variance = max(variance / slope^2, least_spread_variance / (n - 1))
  )
}

fewest_for_spread <- 5

# Above this share of equal pairs, rounding decides a phase's spread.
most_tied_pairs <- 0.3

# The differences between neighbours overlap, which makes the variance of their
# spread about this many times larger. Two of them have a correlation of -1/2,
# so their squares have one of 1/4, on either side.
overlap_factor <- 1.5

# One row for each of the `pairs` of samples, with both spreads and their test.
test_spreads <- function(index, pairs, alpha) {
  size <- sample_count(index)
  replicates <- replicates_in_order(index)
  not_positive <- tabulate(replicates$sample[replicates$value <= 0], size)
  replicates <- replicates[replicates$value > 0, ]
  n <- tabulate(replicates$sample, size)
  values <- split(replicates$value, factor(replicates$sample, seq_len(size)))
  sides <- cbind(pairs$before, pairs$after)
  by_side <- \(x) matrix(x[sides], ncol = 2)

  rho <- lag_one(replicates, size)
  level_moves <- is_true(rho > stats::qnorm(0.99) / sqrt(n))
  neighbours <- rowSums(by_side(level_moves)) > 0 &
    !is.na(rowSums(by_side(rho)))
  enough <- rowSums(by_side(n >= fewest_for_spread)) == 2
  measured <- matrix(NA_real_, 6, nrow(pairs))
  for (i in which(enough)) {
    measured[, i] <- both_spreads(values[sides[i, ]], neighbours[i])
  }
  part <- \(i) t(measured[c(i, 3 + i), , drop = FALSE])
  spread <- part(1)
  coarse <- part(3) > most_tied_pairs

  # A spread's variance grows where noisy runs come together, as in a week when
  # the machine is full.
  median <- group_median(replicates$value, replicates$sample, size)
  replicates$value <- abs(log(replicates$value / median[replicates$sample]))
  variance <- part(2) * by_side(serial_factor(replicates, size))

  # Rounding can only overstate a spread, so the narrower phase may be coarse.
  ln_ratio <- log(spread[, 2] / spread[, 1])
  too_coarse <- enough &
    (is.na(ln_ratio) | ifelse(ln_ratio > 0, coarse[, 2], coarse[, 1]))
  ln_ratio[too_coarse] <- NA
  df <- welch_df(variance, by_side(n - 1))
  test <- ratio_t_test(ln_ratio, sqrt(rowSums(variance)), df, alpha)
  tested <- !is.na(ln_ratio)
  left_out <- rowSums(by_side(not_positive))
  few <- "A spread needs %d runs or jobs in each phase."
  rounded <- "The values are rounded too coarsely to show a spread."
  rough <- "One phase varies less than its rounding, so the change is rough."
  moves <-
    "The level moves within a phase, so neighbouring runs give the spread."
  dropped <- "Values that are not positive, and left out: %d."
  tibble(
    replicates_before = n[pairs$before],
    replicates_after = n[pairs$after],
    spread_before = 100 * spread[, 1],
    spread_after = 100 * spread[, 2],
    test[c("estimate", "conf.low", "conf.high")],
    method = replace(c("all pairs", "neighbours")[1 + neighbours], !tested, NA),
    statistic = test$statistic,
    df = replace(df, !tested, NA),
    p.value = test$p.value,
    note = join_notes(
      note_if(!enough, few, fewest_for_spread),
      note_if(too_coarse, rounded),
      note_if(tested & rowSums(coarse) > 0, rough),
      note_if(tested & neighbours, moves),
      note_if(left_out > 0, dropped, left_out)
    )
  )
}

# A column for each of two `samples`, with its spread, that spread's variance
# and its share of tied pairs.
both_spreads <- function(samples, neighbours) {
  gaps <- unlist(lapply(samples, \(x) diff(sort(unique(x)))))
  if (length(gaps) == 0) {
    return(matrix(NA_real_, 3, 2))
  }
  measure <- function(x) {
    step <- min(gaps) / stats::median(x)
    own <- if (neighbours) {
      robust_spread(diff(log(x)) / sqrt(2), step) * c(1, overlap_factor)
    } else {
      robust_spread(log(x), step)
    }
    equal <- tabulate(match(x, x))
    unname(c(own, sum(choose(equal, 2)) / choose(length(x), 2)))
  }
  vapply(unname(samples), measure, numeric(3))
}
