# Wilcoxon's test takes both phases to have one spread, and is too sure when the
# one with fewer runs has much more. Brunner and Munzel (2000, Biometrical
# Journal 42, 17-25) estimate the variance of the same statistic from the runs.

# From here on, Wilcoxon's 5% test would err about one time in ten.
most_inflation <- 1.4

method_brunner <- function() {
  new_method(
    "brunner-munzel",
    label = "Brunner-Munzel",
    title = "Brunner and Munzel's rank test",
    estimate = "the Hodges-Lehmann ratio",
    applies = function(pairs) {
      suits_ranks(pairs) & rank_inflation(pairs) > most_inflation
    },
    run = brunner_test,
    priority = 2
  )
}

# The variance of the rank sum for normal samples with these spreads, over what
# Wilcoxon's test assumes.
rank_inflation <- function(pairs) {
  spread <- function(side) (side$sd / ifelse(pairs$positive, side$mean, 1))^2
  before <- spread(pairs$before)
  share <- before / (before + spread(pairs$after))
  m <- pairs$ranks$m
  n <- pairs$ranks$n
  variance <- ((m - 1) * asin(share) + (n - 1) * asin(1 - share)) / (2 * pi)
  (variance + 1 / 4) / ((m + n + 1) / 12)
}

# It is never surer than Wilcoxon's: without overlap, its own variance is zero.
brunner_test <- function(pairs, value, alpha) {
  ranks <- pairs$ranks
  middle <- ranks$m * ranks$n / 2
  distance <- abs(ranks$w - middle)
  usual <- wilcoxon_test(pairs, value, alpha)
  error <- rank_sum_error(pairs, value, rep(1, nrow(pairs)))
  p_value <- 2 * stats::pt(-distance / error$sd, error$df)
  p_value <- pmax(usual$p.value, p_value, na.rm = TRUE)

  # The interval's width is that of the samples once they are aligned. It stops
  # short of "no change" if the test has rejected that.
  aligned <- rank_sum_error(pairs, value, 1 + (usual$estimate %|% 0) / 100)
  margin <- critical_t(alpha, aligned$df) * aligned$sd
  margin <- ifelse(p_value < alpha, pmin(margin, distance - 0.5), margin)
  low <- pmax(1, floor(middle - margin + 0.5))
  low <- pmin(low, interval_position(ranks, alpha))

  test <- wilcoxon_test(pairs, value, alpha, low)
  test$p.value <- p_value
  note <- "The phases differ in spread, which was allowed for."
  test$note <- join_notes(test$note, rep(note, nrow(test)))
  test
}

# The rank sum's `sd` and its `df`, once the later values are divided by
# `ratio`.
rank_sum_error <- function(pairs, value, ratio) {
  before <- sample_members(value, pairs$before)
  after <- sample_members(value, pairs$after)
  value <- c(before$value, after$value / ratio[after$sample])
  side <- c(before$sample, nrow(pairs) + after$sample)
  placement <- mid_ranks(value, c(before$sample, after$sample)) -
    mid_ranks(value, side)
  sides <- sort_groups(placement, side, 2 * nrow(pairs))
  n <- matrix(sides$n, ncol = 2)
  variance <- n * sides$sd^2
  total <- rowSums(variance)
  list(sd = sqrt(total), df = ifelse(total > 0, welch_df(variance, n - 1), 1))
}
