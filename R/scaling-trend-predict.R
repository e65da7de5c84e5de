#' Predict what a change costs at another size
#'
#' @description
#' Use this to ask what a change would cost at a node count that you have not
#' measured. It extends the line of [scaling_trend()], with the same limits
#' beyond the measured range as [a fit's predictions][scaling-methods]. The
#' interval is for the change that a comparison at that size would find, and
#' `vignette("methods")` has its formula.
#'
#' @param object A data frame from [scaling_trend()].
#' @param newdata A data frame with the trend's column `along`, which is `nodes`
#'   by default. Each row is predicted by every trend that agrees with it in the
#'   series and `phase` columns that it has.
#' @inheritParams scaling-methods
#' @returns A tibble: the series columns, the size, `phase` and `better`
#'   (character), then the change in the measured value as `.fitted`, `.lower`
#'   and `.upper` (double, in percent). `cost_pct` (double) is `.fitted` as the
#'   extra time for the same work, so that more is worse for a rate too. `note`
#'   repeats the trend's own.
#' @export
#' @examples
#' trend <- study_summaries(cluster = "production") |>
#'   compare_summaries() |>
#'   scaling_trend()
#' predict(trend, data.frame(nodes = 16))
predict.perfshift_trend <- function(
  object,
  newdata,
  ...,
  conf.level = 0.95,
  level = NULL
) {
  check_dots()
  as_argument_error(rlang::check_required(newdata))
  confidence <- one_confidence(level, if (!missing(conf.level)) conf.level)
  trend <- as_result(object, "trend")
  check_rows(trend, "object")
  along <- unique(trend$along)
  check_string(along)
  key <- result_key(trend)
  trend <- plain_tibble(trend)
  at <- match_newdata(newdata, trend[c(key, "phase")], along, environment())
  trend <- trend[at$fit, ]
  size <- plain_tibble(newdata)[at$row, along]
  doublings <- log2(size[[1]] / trend$centre)
  ln_ratio <- ln_from_percent(trend$centre_pct) +
    doublings * ln_from_percent(trend$estimate)
  error <- sqrt(trend$centre_error^2 + (doublings * trend$slope_error)^2)
  df <- usual_trend$df + trend$n_points - 2
  change <- ratio_t_test(ln_ratio, error, df, 1 - confidence)
  far <- far_note(size[[1]], trend$smallest, trend$largest, along)
  own <- tibble(
    size,
    trend[c("phase", "better")],
    .fitted = change$estimate,
    .lower = change$conf.low,
    .upper = change$conf.high,
    cost_pct = cost_percent(ln_ratio, trend$better),
    note = join_notes(far, as.character(trend$note))
  )
  with_key(trend[key], own)
}

# The log ratio at a new size misses the trend by about this much, which counts
# as four sizes of the user's own. bench/scaling.R has the real curves.
usual_trend <- list(miss = 0.03, df = 4)

# The columns from which a trend predicts. `variance` is that of each point's
# `ln_ratio`, and `coef` has each group's intercept and slope.
prediction_columns <- function(size, ln_ratio, variance, coef, group) {
  n <- nrow(coef)
  position <- log2(size)
  residual <- ln_ratio - coef[group, 1] - coef[group, 2] * position
  line <- line_scatter(position, residual, group, n, usual_trend)
  sd <- pmax(line$sd, sqrt(group_median(as.double(variance), group, n)))
  tibble(
    smallest = -group_max(-as.double(size), group, n),
    largest = group_max(as.double(size), group, n),
    centre = finite_or_na(2^line$centre),
    centre_pct = percent_from_ln(coef[, 1] + coef[, 2] * line$centre),
    centre_error = sd * sqrt(1 + 1 / line$n),
    slope_error = sd / sqrt(line$spread)
  )
}
