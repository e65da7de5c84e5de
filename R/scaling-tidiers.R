#' Terms, lack of fit and predictions of scaling fits
#'
#' These turn a fit into tables. `predict()` gives the time at a node count that
#' you have not measured, and the range in which one such run should fall.
#'
#' # Intervals of predictions
#'
#' A `"confidence"` interval is for the curve, from the errors of its terms. A
#' `"prediction"` interval is for one new run at a node count that was not
#' measured. It borrows from other real curves, so even a tidy one gets a factor
#' of about 1.3 either way.
#'
#' The interval lies about a curve of its own, which is fitted to the misses in
#' percent and then bent through the measured means. That curve adds up parts
#' that are never negative: a fixed time, one that the nodes share, and one that
#' grows with them. Where a power of the node count is closer to four means or
#' more, it is that power. The interval widens with the distance from the
#' measured node counts, is never narrower than the runs' noise, and is
#' stretched to hold `.fitted`. `vignette("methods")` has the formula.
#'
#' No interval can foresee what starts only beyond the measured range, such as a
#' saturated network. A prediction at over twice the largest node count, or
#' under half the smallest, gets a note.
#'
#' @param x,object An object from [fit_scaling()].
#' @param newdata A data frame with a `nodes` column, or `NULL` for the measured
#'   node counts. Each row is predicted by every fit that agrees with it in the
#'   series and `phase` columns that it has.
#' @param data A data frame, or `NULL`: the runs or summaries that were fitted,
#'   to get their own rows back. It is broom's name, and works as `newdata`.
#' @param conf.level,level Number. The confidence of the intervals. The two are
#'   names for the same thing.
#' @param conf.int Logical. Whether to give `conf.low` and `conf.high`.
#' @param interval String: `"confidence"`, `"prediction"` or `"none"`.
#' @param ... Must be empty.
#' @returns A tibble that starts with the series columns.
#'
#'   * `tidy()`: one row per fit and term, with `phase`, `model`, `term` and
#'     `unit` (character), `estimate`, `std.error`, `conf.low`, `conf.high`,
#'     `statistic` and `p.value` (double), and `note`.
#'   * `glance()`: one row per fit, with `phase`, `model`, `n_points` (node
#'     counts), the lack of fit as chi-squared (`statistic`, `df.residual`,
#'     `p.value`), `dispersion` (chi-squared over `df.residual`, at least 1),
#'     `df` (of the t intervals) and `note`. A small `p.value` means that the
#'     model misses by more than the runs' noise. Then come two standard
#'     deviations in percent of the time: `offset_pct`, of the node counts'
#'     offsets, and `noise_pct`, of single runs, on `df.noise` degrees of
#'     freedom.
#'   * `predict()`: `nodes`, `phase`, `unit`, `.fitted`, the interval as
#'     `.lower` and `.upper`, and `note`, which repeats the fit's gravest
#'     problem. A time that is not positive is `NA`.
#'   * `augment()`: one row per measured mean, with `nodes`, `phase`, `unit`,
#'     `n`, `mean`, `sd`, `.fitted` and `.resid`. With `newdata`, its rows and
#'     columns take the place of the measured ones, and there is a `.resid` if
#'     it has a `value` or a `mean`. With an `interval`, `.lower` and `.upper`
#'     follow, and with `newdata` a `.note`.
#'
#'   Fitted values are in the measured unit, also for rates.
#' @name scaling-methods
#' @examples
#' fit <- fit_scaling(study_summaries(cluster = "production"))
#' tidy(fit)
#' glance(fit)
#' augment(fit)
#' predict(fit, data.frame(app = "NAMD", nodes = 6), interval = "prediction")
NULL

#' @rdname scaling-methods
#' @export
tidy.perfshift_scaling <- function(
  x,
  ...,
  conf.level = 0.95,
  conf.int = TRUE # nolint: object_name_linter. It is broom's name.
) {
  check_dots()
  check_probability(conf.level)
  check_flag(conf.int)
  terms <- scaling_models[[x$model]]$terms
  fit <- rep(seq_len(nrow(x$fits)), each = length(terms))
  term <- rep_len(terms, length(fit))
  fits <- x$fits[fit, ]
  rate <- fits$better %in% "higher" & !is.na(fits$unit)
  unit <- ifelse(rate, paste0("1/(", fits$unit, ")"), fits$unit)
  unit[term == "exponent"] <- NA
  df <- x$quality$df[fit]
  test <- t_inference(by_term(x$coef), term_errors(x$cov), df, conf.level)
  own <- tibble(phase = fits$phase, model = x$model, term, unit, test)
  table <- with_key(fits[fit_key(x)], tibble(own, note = x$note[fit]))
  if (conf.int) table else table[!names(table) %in% c("conf.low", "conf.high")]
}

#' @rdname scaling-methods
#' @export
glance.perfshift_scaling <- function(x, ...) {
  check_dots()
  own <- tibble(phase = x$fits$phase, model = x$model, x$quality)
  own <- tibble::add_column(own, note = x$note, .after = "df")
  with_key(x$fits[fit_key(x)], own)
}

#' @rdname scaling-methods
#' @export
augment.perfshift_scaling <- function(
  x,
  data = NULL,
  ...,
  newdata = NULL,
  interval = c("none", "confidence", "prediction"),
  conf.level = 0.95
) {
  check_dots()
  interval <- check_choice(interval, c("none", "confidence", "prediction"))
  check_confidence_is_used(!missing(conf.level), interval)
  check_probability(conf.level)
  # As in broom, `newdata` wins where both are given.
  newdata <- newdata %||% data
  at <- points_to_predict(x, newdata)
  curve <- predict_points(x, at, interval, conf.level)
  labels <- curve[c(fit_key(x), "nodes", "phase", "unit")]
  if (is.null(newdata)) {
    rows <- tibble(labels, x$points[c("n", "mean", "sd")])
    measured <- rows$mean
  } else {
    rows <- plain_tibble(newdata)[at$row, ]
    rows <- tibble(labels[setdiff(names(labels), names(rows))], rows)
    # A time in ms less a fitted time in s would be no residual.
    other <- which(rows$unit != curve$unit)
    if (length(other) > 0) {
      abort(
        "{.arg newdata} is in {.val {rows$unit[other[1]]}}, but its fit is in
         {.val {curve$unit[other[1]]}}.",
        "units"
      )
    }
    measured <- rows[["value"]] %||% rows[["mean"]]
  }
  rows$.fitted <- curve$.fitted
  if (is.numeric(measured)) {
    rows$.resid <- measured - curve$.fitted
  }
  if (interval != "none") {
    rows[c(".lower", ".upper")] <- curve[c(".lower", ".upper")]
  }
  if (!is.null(newdata)) {
    rows$.note <- curve$note
  }
  rows
}
