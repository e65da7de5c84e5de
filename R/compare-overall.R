# The overall cost of a comparison, and its interval.

overall_cost <- function(x, confidence) {
  phases <- unique(x$phase)
  phase <- match(x$phase, phases)
  count <- function(rows) tabulate(phase[rows], length(phases))
  counts <- lapply(verdicts, function(verdict) count(x$verdict == verdict))

  matched <- which(x$mean_before > 0 & x$mean_after > 0 & !is.na(x$better))
  n_matched <- count(matched)
  x <- x[matched, ]
  costs <- cost_sign(x$better) * log(x$mean_after / x$mean_before)
  cost <- group_sum(costs, phase[matched], length(phases))

  timed <- !is.na(x$drift_before + x$drift_after)
  errors <- vctrs::vec_rbind(
    errors_from_swings(x[timed, ], phase[matched][timed]),
    errors_from_spread(x[!timed, ], phase[matched][!timed])
  )
  total <- function(v) group_sum(v, errors$phase, length(phases))
  variance <- total(errors$variance)
  df <- variance^2 / total(errors$variance^2 / errors$df)
  margin <- stats::qt((1 + confidence) / 2, df) * sqrt(variance)

  tibble(
    phase = phases,
    n_series = count(TRUE),
    !!!stats::setNames(counts, paste0("n_", verdicts)),
    n_matched = n_matched,
    estimate = percent_from_ln(cost / n_matched),
    conf.low = percent_from_ln((cost - margin) / n_matched),
    conf.high = percent_from_ln((cost + margin) / n_matched)
  )
}

# Both functions below give the `variance` and `df` of summed log costs, for
# each set of series whose errors may go together, and the set's `phase`.

# Series with times form one set. Each cosine wave of a phase, summed over the
# series, is one independent draw of the error of their summed means. So this
# keeps the correlation between series, and that between neighbouring days.
errors_from_swings <- function(x, phase) {
  set <- vctrs::vec_group_id(phase)
  total <- function(v) group_sum(v, set, attr(set, "n"))
  side <- function(name, share) {
    weight <- cost_sign(x$better) * sqrt(share) / 100
    drift <- x[[paste0("drift_", name)]]
    bend <- x[[paste0("bend_", name)]]
    # Two runs can drift, but cannot bend.
    df <- ifelse(total(!is.na(bend)) > 0, 2, 1)
    squares <- total(weight * drift)^2 + total(weight * (bend %|% 0))^2
    list(variance = squares / df, df = df)
  }
  share_before <- 1 / x$replicates_before
  share_after <- 1 / x$replicates_after
  apart <- side("before", share_before)$variance +
    side("after", share_after)$variance

  # A short phase that happens to be calm does not show that the swings have
  # gone, so each phase also stands in for the other.
  before <- side("before", (share_before + share_after) / 2)
  after <- side("after", (share_before + share_after) / 2)
  variances <- cbind(before$variance, after$variance)
  variance <- pmax(apart, rowSums(variances))
  df <- welch_df(variances, cbind(before$df, after$df))
  tibble(phase = group_rows(phase, set), variance, df)
}

# Without times, the metrics of one app may come from the same runs.
errors_from_spread <- function(x, phase) {
  variance <- function(side) {
    column <- \(name) x[[paste0(name, "_", side)]]
    n <- replace(effective_runs(x, side), column("replicates") < 2, NA)
    variance_of_ln_mean(n, column("mean"), column("sd"))
  }
  variances <- cbind(variance("before"), variance("after"))
  df <- welch_df(variances, cbind(x$replicates_before, x$replicates_after) - 1)
  std_error <- sqrt(rowSums(variances))
  df[is_true(std_error == 0)] <- Inf

  same_runs <- intersect(c("system", "app", "nodes"), result_key(x))
  set <- group_ids(phase, rank_rows(key_of(x)[same_runs]))
  n <- attr(set, "n")
  df <- df[group_first(set, n, df)]
  error <- group_sum(std_error, set, n)
  tibble(phase = group_rows(phase, set, n), variance = error^2, df)
}
