# The change that does not matter: one figure, or several named by app or
# metric.

check_tolerance <- function(tolerance, call = caller_env()) {
  is_several <- is.numeric(tolerance) && length(tolerance) > 1
  for (value in if (is_several) tolerance else list(tolerance)) {
    check_number(value, arg = "tolerance", call = call)
  }
  if (anyDuplicated(rlang::names2(tolerance))) {
    problem <- "{.arg tolerance} has two values for the same series."
    hint <- "Name all but one by app or metric, as in
      {setting('tolerance', c(1, IOR = 5))}."
    abort(c(problem, i = hint), "argument", call = call)
  }
}

# For the series that a named tolerance does not cover.
usual_tolerance <- 1

# The same for statuses, alarms and hosts. On real machines, nearly every suite
# has a series that drifts by a few percent within months.
monitor_tolerance <- 5

# Each row of `key`'s tolerance. Of an app's and a metric's, the smaller holds.
tolerance_of <- function(key, tolerance, default = usual_tolerance) {
  named <- nzchar(rlang::names2(tolerance))
  rest <- c(tolerance[!named], default)[[1]]
  own <- lapply(tolerance_labels(key), \(label) unname(tolerance[named][label]))
  smallest <- rlang::exec(pmin, rep(NA_real_, nrow(key)), !!!own, na.rm = TRUE)
  smallest %|% as.double(rest)
}

tolerance_labels <- function(key) {
  unname(lapply(key[intersect(c("app", "metric"), names(key))], as.character))
}

# A misspelt name would quietly leave its series with another tolerance.
check_tolerance_names <- function(key, tolerance, call = caller_env()) {
  names <- setdiff(names(tolerance), "")
  known <- if (length(names) > 0) unique(unlist(tolerance_labels(key)))
  unknown <- setdiff(names, known)
  if (length(unknown) > 0 && isTRUE(attr(tolerance, "is_shared"))) {
    text <- "These runs have no {.val {unknown}} for {.arg tolerance}."
    inform(text, "columns")
  } else if (length(unknown) > 0) {
    problem <- "{.arg tolerance} names {.val {unknown}}, which
      {?is no/are not an} app or metric."
    hint <- if (length(known) > 0) "Found {.val {first_few(known, 10)}}."
    abort(c(problem, i = hint), "argument", call = call)
  }
}
