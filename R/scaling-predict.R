#' @rdname scaling-methods
#' @importFrom stats predict
#' @export
predict.perfshift_scaling <- function(
  object,
  newdata = NULL,
  ...,
  conf.level = 0.95,
  interval = c("confidence", "prediction", "none"),
  level = NULL
) {
  check_dots()
  interval <- check_choice(interval, c("confidence", "prediction", "none"))
  check_confidence_is_used(!missing(conf.level) || !is.null(level), interval)
  confidence <- one_confidence(level, if (!missing(conf.level)) conf.level)
  at <- points_to_predict(object, newdata)
  predict_points(object, at, interval, confidence)
}

# Base R calls it `level` and broom `conf.level`. Each is `NULL` if not given.
one_confidence <- function(level, conf.level, call = caller_env()) {
  if (!is.null(level)) {
    check_probability(level, call = call)
  }
  if (!is.null(conf.level)) {
    check_probability(conf.level, call = call)
  }
  if (isTRUE(level != conf.level)) {
    abort(
      "{.arg level} and {.arg conf.level} mean the same, so give only one.",
      "argument",
      call = call
    )
  }
  level %||% conf.level %||% 0.95
}

check_confidence_is_used <- function(given, interval, call = caller_env()) {
  if (given && interval == "none") {
    abort(
      c(
        "A confidence was given, but no interval was asked for.",
        i = "Add {setting('interval', 'confidence')} or
             {setting('interval', 'prediction')}."
      ),
      "argument",
      call = call
    )
  }
}

# The `fit` and `nodes` of each prediction, and its `row` of any `newdata`.
points_to_predict <- function(fit, newdata, call = caller_env()) {
  if (is.null(newdata)) {
    return(fit$points)
  }
  check_positive_column(newdata, "nodes", call = call)
  newdata <- plain_tibble(newdata)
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
  tibble(
    fit = matches$haystack,
    nodes = newdata$nodes[matches$needles],
    row = matches$needles
  )
}

predict_points <- function(fit, at, interval, confidence) {
  model <- scaling_models[[fit$model]]
  quality <- fit$quality[at$fit, ]
  coef <- fit$coef[at$fit, , drop = FALSE]
  gradient <- model$gradient(at$nodes, coef)
  spread <- multiply_each(fit$cov[at$fit, , , drop = FALSE], gradient)
  time <- t_inference(
    model$time(at$nodes, coef),
    sqrt(pmax(0, rowSums(gradient * spread))),
    quality$df,
    confidence
  )
  largest <- \(x) group_max(x, fit$points$fit, nrow(fit$fits))[at$fit]
  least <- -largest(-fit$points$nodes)
  most <- largest(fit$points$nodes)
  beyond <- log2(pmax(1, at$nodes / most, least / at$nodes))
  if (interval == "prediction") {
    curve <- (time$std.error / time$estimate)^2
    margin <- prediction_margin(quality, curve, beyond, confidence)
    time$conf.low <- time$estimate * exp(-margin)
    time$conf.high <- time$estimate * exp(margin)
  }

  fits <- fit$fits[at$fit, ]
  measured <- function(time) {
    finite_or_na(invert_rates(replace(time, which(time <= 0), NA), fits$better))
  }
  rate <- fits$better %in% "higher"
  own <- tibble(
    nodes = at$nodes,
    phase = fits$phase,
    unit = fits$unit,
    .fitted = measured(time$estimate),
    .lower = measured(ifelse(rate, time$conf.high, time$conf.low)),
    .upper = measured(ifelse(rate, time$conf.low, time$conf.high)),
    note = join_notes(
      note_if(
        beyond > 1 + slack,
        "Far outside the measured range of %.15g to %.15g nodes.",
        least,
        most
      ),
      note_if(time$estimate <= 0, "The model gives no positive time here."),
      note_if(
        interval == "prediction" & quality$df.residual == 0,
        "A prediction interval needs one more measured node count."
      ),
      replace(fit$note[at$fit], !is.na(coef[, 1]), NA)
    )
  )
  if (interval == "none") {
    own[c(".lower", ".upper")] <- NULL
  }
  with_key(fits[fit_key(fit)], own)
}
