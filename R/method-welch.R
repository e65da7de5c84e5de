# Welch's test and Fieller's interval, for all rows at once. `before` and
# `after` have the columns `n`, `mean` and `sd`.

method_welch <- function() {
  new_method(
    "welch",
    label = "Welch",
    title = "Welch's t-test",
    estimate = "the ratio of the means",
    applies = function(pairs) pairs$replicated,
    run = function(pairs, value, alpha) {
      # Where runs vary by half a step or more, their rounding errors average
      # out.
      averages_out <- spread_is_real(pairs$before, pairs) &
        spread_is_real(pairs$after, pairs)
      test <- welch_test(pairs$before, pairs$after, alpha)
      test$step <- replace(pairs$step, averages_out, NA)
      test
    },
    priority = 0,
    textbook = TRUE
  )
}

welch_test <- function(before, after, alpha) {
  var_before <- before$sd^2 / before$n
  var_after <- after$sd^2 / after$n
  std_error <- sqrt(var_before + var_after)
  df <- welch_df(cbind(var_before, var_after), cbind(before$n, after$n) - 1)
  statistic <- finite_or_na((after$mean - before$mean) / std_error)
  p_value <- 2 * stats::pt(-abs(statistic), df)

  same <- which(std_error == 0 & before$mean == after$mean)
  statistic[same] <- 0
  p_value[same] <- 1

  has_ratio <- before$mean > 0 & after$mean >= 0
  ratio <- replace(after$mean / before$mean, !has_ratio, NA)
  critical <- replace(stats::qt(1 - alpha / 2, df), same, 0)
  g <- critical^2 * var_before / before$mean^2
  unbounded <- is_true(has_ratio & g >= 1)
  g[!is_true(g < 1)] <- NA
  spread <- sqrt(var_after * (1 - g) + ratio^2 * var_before)
  margin <- critical / before$mean * spread

  untested <- is.na(p_value)
  vctrs::data_frame(
    estimate = ratio_percent(replace(ratio, untested, NA)),
    conf.low = ratio_percent((ratio - margin) / (1 - g)),
    conf.high = ratio_percent((ratio + margin) / (1 - g)),
    statistic = statistic,
    p.value = finite_or_na(p_value),
    value_before = before$mean,
    value_after = after$mean,
    df = df,
    direction = sign(statistic),
    smallest_p = 0,
    step = NA_real_,
    note = join_notes(
      note_if(untested, "Welch's test needs spread; neither phase has any."),
      note_if(!has_ratio, no_ratio_note),
      note_if(unbounded, "The baseline is too noisy to bound the ratio.")
    )
  )
}

# Satterthwaite's degrees of freedom for the sum of each row of `variances`.
welch_df <- function(variances, df) {
  total <- rowSums(variances)
  ifelse(total > 0, 1 / rowSums((variances / total)^2 / df), rowSums(df))
}

no_ratio_note <- "Zero or negative values allow no ratio."

# How many independent runs a side of a comparison is worth. Runs within a job
# count for nothing, and the spread of few jobs looks smaller than it is.
effective_runs <- function(x, side) {
  n <- x[[paste0("n_", side)]]
  replicates <- x[[paste0("replicates_", side)]]
  n <- ifelse(replicates < n, pmax(1, replicates - 1), n)
  n / (as.double(x$widening) %|% 1)^2
}
