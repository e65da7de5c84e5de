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
  check_probability(level %||% 0.95, "level", call)
  check_probability(conf.level %||% 0.95, "conf.level", call)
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
  fits <- plain_tibble(fit$fits)[c(fit_key(fit), "phase")]
  at <- match_newdata(newdata, fits, "nodes", call)
  tibble(fit = at$fit, nodes = newdata$nodes[at$row], row = at$row)
}

# Pairs each `row` of `newdata` with every `fit` that agrees with it. `fits` has
# their series columns and phases, and `along` names the column of sizes.
match_newdata <- function(newdata, fits, along, call) {
  check_positive_column(newdata, along, call = call)
  newdata <- plain_tibble(newdata)
  shared <- intersect(names(fits), names(newdata))
  if ("config" %in% shared && is.numeric(newdata[["nodes"]])) {
    restated <- config_per_node(newdata$config, newdata$nodes)
    is_known <- newdata$config %in% fits$config
    newdata$config <- ifelse(is_known, as.character(newdata$config), restated)
  }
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
        i = "Check its {.field {shared}} against {.code tidy()}."
      ),
      "argument",
      call = call
    )
  }
  tibble(fit = matches$haystack, row = matches$needles)
}

far_note <- function(size, least, most, along) {
  note_if(
    pmax(size / most, least / size) > 2 + slack & least < most,
    "Far outside the measured range of %s to %s.",
    label_text(least),
    size_text(most, along)
  )
}

predict_points <- function(fit, at, interval, confidence) {
  model <- scaling_models[[fit$model]]
  coef <- fit$coef[at$fit, , drop = FALSE]
  gradient <- model$gradient(at$nodes, coef)
  spread <- multiply_each(fit$cov[at$fit, , , drop = FALSE], gradient)
  error <- sqrt(pmax(0, rowSums(gradient * spread)))
  df <- fit$quality$df[at$fit]
  time <- t_inference(model$time(at$nodes, coef), error, df, confidence)
  if (interval == "prediction") {
    range <- prediction_range(fit, at, time$estimate, confidence)
    time[c("conf.low", "conf.high")] <- range
  }
  points <- fit$points
  last <- group_first(points$fit, nrow(fit$fits), -points$nodes)
  last <- points[last[at$fit], ]
  least <- points$nodes[match(at$fit, points$fit)]

  fits <- fit$fits[at$fit, ]
  measured <- function(time) {
    finite_or_na(invert_rates(replace(time, which(time <= 0), NA), fits$better))
  }
  rate <- fits$better %in% "higher"
  odd <- first_known(
    note_if(time$estimate <= 0, "The model gives no positive time here."),
    far_note(at$nodes, least, last$nodes, "nodes"),
    note_if(
      at$nodes > last$nodes &
        time$estimate > last$time * (1 + slack) &
        time$estimate < model$time(last$nodes, coef),
      "This is slower than was measured on %s, since the curve misses there.",
      size_text(last$nodes, "nodes")
    )
  )
  # Beside that, there is room for only one thing about the fit.
  note <- fit$note[at$fit]
  note[!is.na(odd)] <- (fit$problem[at$fit] %|% note)[!is.na(odd)]
  own <- tibble(
    nodes = at$nodes,
    phase = fits$phase,
    unit = fits$unit,
    .fitted = measured(time$estimate),
    .lower = measured(ifelse(rate, time$conf.high, time$conf.low)),
    .upper = measured(ifelse(rate, time$conf.low, time$conf.high)),
    note = join_notes(odd, note)
  )
  if (interval == "none") {
    own[c(".lower", ".upper")] <- NULL
  }
  with_key(fits[fit_key(fit)], own)
}
