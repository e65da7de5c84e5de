#' Label phases by when the runs were made
#'
#' Runs before the first time in `at` are `"before"`. Each time starts a new
#' phase. A message counts the runs that are left out.
#'
#' @inheritParams summarise_runs
#' @param at Dates, times, or text such as `"2018-01-04 14:00"`: when each
#'   change was made. Names become the phases, which are otherwise `"after"`, or
#'   `"after 1"`, `"after 2"` and so on. Numbers are compared with the column
#'   `run`, not `time`.
#' @param settle A [difftime], or text such as `"2 days"` or `"90 min"`. Runs
#'   made within this long after a change are left out. Where `at` holds run
#'   numbers, it is a number of runs.
#' @param tz String. The time zone of dates and text in `at`.
#' @returns A tibble: `runs` with a character column `phase`, which is `NA` for
#'   a run with no time.
#' @export
#' @examples
#' # Simulated daily runs
#' days <- as.Date("2018-01-01") + 0:29
#' runs <- data.frame(time = days, value = rnorm(30, 100))
#' labelled <- label_phases(
#'   runs,
#'   at = c(patched = "2018-01-10", disabled = "2018-01-20"),
#'   settle = "2 days"
#' )
#' table(labelled$phase)
label_phases <- function(runs, at, ..., settle = 0, tz = "UTC") {
  check_dots()
  check_runs_table(runs)
  as_argument_error(rlang::check_required(at))
  given <- runs
  runs <- with_saved_failures(runs)
  by_run <- is.numeric(at) && !all(is_true(is_epoch(at)))
  if (by_run) {
    check_table(runs, numeric = "run", hint = "Or give {.arg at} as a date.")
    check_number(settle)
    position <- runs$run
    starts <- at
  } else {
    check_table(runs, "time", hint = "Or give {.arg at} as a run number.")
    position <- as.double(run_times(runs))
    starts <- as.double(argument_times(at, tz))
    settle <- settle_seconds(settle)
  }
  if (length(at) == 0 || anyNA(starts) || anyDuplicated(starts)) {
    abort("{.arg at} must hold different times, none missing.", "argument")
  }
  names <- rlang::names2(at)[order(starts)]
  starts <- sort(starts)
  unnamed <- if (length(at) == 1) "after" else paste("after", seq_along(at))
  labels <- c("before", ifelse(nzchar(names), names, unnamed))

  if (!all(is.na(runs[["phase"]]))) {
    inform("Replaced the column {.field phase}.", "columns")
  }
  stretch <- findInterval(position, starts) + 1
  runs$phase <- labels[stretch]
  settling <- is_true(position < c(-Inf, starts + settle)[stretch])
  if (any(settling)) {
    inform("Left out {sum(settling)} run{?s} made while settling.", "dropped")
  }
  runs <- runs[!settling, ]
  empty <- setdiff(labels, runs$phase)
  if (length(empty) > 0) {
    warn("No run falls in phase {.val {empty}}. Check {.arg at}.", "phase")
  }
  carry_over(runs, given)
}

# A bare number could be seconds or days, so only 0 is taken.
settle_seconds <- function(settle, call = caller_env()) {
  seconds <- if (inherits(settle, "difftime")) {
    as.double(settle, units = "secs")
  } else if (is_number(settle) && settle == 0) {
    0
  } else if (rlang::is_string(settle)) {
    span_seconds(settle)
  }
  if (!is_number(seconds) || seconds < 0) {
    expected <- "a length of time with its unit, such as \"2 days\""
    abort_argument(settle, expected, "settle", call)
  }
  seconds
}

# "2 days" or "90 min" in seconds, or `NA`.
span_seconds <- function(text) {
  parts <- capture(trim(text), "^(?<n>\\d+(?:\\.\\d+)?) *(?<unit>[a-z]+)$")
  weeks <- grepl("^w(eeks?)?$", parts$unit)
  as.double(parts$n) * if (weeks) 7 * 86400 else parse_units(parts$unit)$top
}
