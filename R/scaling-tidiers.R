#' Terms, lack of fit and predictions of scaling fits
#'
#' @param x,object An object from [fit_scaling()].
#' @param newdata A data frame with a `nodes` column, or `NULL` for the measured
#'   node counts. Each row is predicted by every fit that agrees with it in the
#'   series and `phase` columns that it has.
#' @param conf.level Number. The level of the intervals.
#' @param ... Ignored, as in other tidiers.
#' @returns A tibble that starts with the series columns.
#'
#'   * `tidy()`: one row per fit and term, with `phase`, `model`, `term` and
#'     `unit` (character), `estimate`, `std.error`, `conf.low`, `conf.high`,
#'     `statistic` and `p.value` (double), and `note`.
#'   * `glance()`: one row per fit, with `phase`, `model`, `n_points` (node
#'     counts), the lack of fit as chi-squared (`statistic`, `df.residual`,
#'     `p.value`), `dispersion` (the factor applied to the covariance), `df` (of
#'     the t intervals) and `note`. A small `p.value` means that the model
#'     misses by more than the runs' noise.
#'   * `augment()`: one row per measured mean, with `nodes`, `phase`, `unit`,
#'     `n`, `mean`, `sd`, `.fitted` and `.resid`.
#'   * `predict()`: `nodes`, `phase`, `unit`, `.fitted`, and the interval of the
#'     mean as `.lower` and `.upper`. A time that is not positive is `NA`.
#'
#'   Fitted values are in the measured unit, also for rates.
#' @name scaling-methods
#' @examples
#' fit <- fit_scaling(study_summaries(cluster = "production"))
#' tidy(fit)
#' glance(fit)
#' augment(fit)
#' predict(fit, data.frame(app = "NAMD", nodes = c(3, 6)))
NULL

#' @rdname scaling-methods
#' @export
tidy.perfshift_scaling <- function(x, ..., conf.level = 0.95) {
  check_probability(conf.level)
  terms <- scaling_models[[x$model]]$terms
  at <- vctrs::vec_expand_grid(
    fit = seq_len(nrow(x$fits)),
    term = seq_along(terms)
  )
  fits <- x$fits[at$fit, ]
  rate <- fits$better %in% "higher" & !is.na(fits$unit)
  unit <- ifelse(rate, paste0("1/(", fits$unit, ")"), fits$unit)
  with_key(
    fits[fit_key(x)],
    tibble(
      phase = fits$phase,
      model = x$model,
      term = terms[at$term],
      unit = replace(unit, terms[at$term] == "exponent", NA),
      t_inference(
        finite_or_na(x$coef[cbind(at$fit, at$term)]),
        finite_or_na(sqrt(x$cov[cbind(at$fit, at$term, at$term)])),
        x$quality$df[at$fit],
        conf.level
      ),
      note = x$note[at$fit]
    )
  )
}

#' @rdname scaling-methods
#' @export
glance.perfshift_scaling <- function(x, ...) {
  with_key(
    x$fits[fit_key(x)],
    tibble(phase = x$fits$phase, model = x$model, x$quality, note = x$note)
  )
}

#' @rdname scaling-methods
#' @export
augment.perfshift_scaling <- function(x, ...) {
  curve <- predict.perfshift_scaling(x)
  tibble(
    curve[c(fit_key(x), "nodes", "phase", "unit")],
    x$points[c("n", "mean", "sd")],
    .fitted = curve$.fitted,
    .resid = x$points$mean - curve$.fitted
  )
}

#' @rdname scaling-methods
#' @importFrom stats predict
#' @export
predict.perfshift_scaling <- function(
  object,
  newdata = NULL,
  ...,
  conf.level = 0.95
) {
  check_probability(conf.level)
  at <- object$points
  if (!is.null(newdata)) {
    check_positive_column(newdata, "nodes")
    at <- match_fits(plain_tibble(newdata), object)
  }
  model <- scaling_models[[object$model]]
  coef <- object$coef[at$fit, , drop = FALSE]
  gradient <- model$gradient(at$nodes, coef)
  spread <- multiply_each(object$cov[at$fit, , , drop = FALSE], gradient)
  time <- t_inference(
    model$time(at$nodes, coef),
    sqrt(pmax(0, rowSums(gradient * spread))),
    object$quality$df[at$fit],
    conf.level
  )

  fits <- object$fits[at$fit, ]
  measured <- function(time) {
    finite_or_na(invert_rates(replace(time, which(time <= 0), NA), fits$better))
  }
  rate <- fits$better %in% "higher"
  with_key(
    fits[fit_key(object)],
    tibble(
      nodes = at$nodes,
      phase = fits$phase,
      unit = fits$unit,
      .fitted = measured(time$estimate),
      .lower = measured(ifelse(rate, time$conf.high, time$conf.low)),
      .upper = measured(ifelse(rate, time$conf.low, time$conf.high))
    )
  )
}

match_fits <- function(newdata, fit, call = caller_env()) {
  fits <- fit$fits
  shared <- intersect(c(fit_key(fit), "phase"), names(newdata))
  matches <- as_argument_error(vctrs::vec_locate_matches(
    tibble(newdata[shared], .any = TRUE),
    tibble(fits[shared], .any = TRUE),
    needles_arg = "newdata",
    error_call = call
  ))
  unmatched <- matches$needles[is.na(matches$haystack)]
  if (length(unmatched) > 0) {
    abort(
      c(
        "No fit matches row {first_few(unmatched)} of {.arg newdata}.",
        i = "Check its {.field {shared}} against {.code glance()}."
      ),
      "argument",
      call = call
    )
  }
  tibble(fit = matches$haystack, nodes = newdata$nodes[matches$needles])
}
