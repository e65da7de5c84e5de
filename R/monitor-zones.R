# The times of alarms and shifts are shown in the zone that their columns carry.

shown_in_zone <- function(data, tz) {
  times <- vapply(data, inherits, NA, "POSIXct")
  data[times] <- lapply(data[times], .POSIXct, tz)
  data
}

# Results ignore the session's zone.
zone_of <- function(time) {
  tz <- attr(time, "tzone")[1]
  if (isTRUE(nzchar(tz))) tz else "UTC"
}

format_day <- function(time) {
  format(as.POSIXct(time, tz = "UTC"), "%Y-%m-%d", tz = zone_of(time))
}

# The day, or the run's position where it has no time.
day_or_run <- function(time, index) {
  first_known(format_day(time), note_if(!is.na(index), "run %d", index))
}

# " (dates in UTC)", or nothing if there is no date.
zone_remark <- function(time) {
  if (!all(is.na(time))) sprintf(" (dates in %s)", zone_of(time))
}

# `NULL` if none of the runs' times is known.
newest_sentence <- function(time) {
  if (!all(is.na(time))) {
    day <- format_day(time[which.max(time)])
    paste0("The newest good run was on ", day, zone_remark(time), ".")
  }
}

# `x` as a time, or `NULL` if it is not exactly one.
one_time <- function(x, tz) {
  time <- if (length(x) == 1) null_if_refused(argument_times(x, tz))
  if (!anyNA(time)) time
}

# The argument `arg` cannot be used if any rows of `key` are `untimed`.
check_timed <- function(key, untimed, arg, call) {
  if (length(untimed) > 0) {
    problem <- "{.arg {arg}} needs the runs' times, and
      {.val {first_few(series_labels(key)[untimed])}} {?has/have} none."
    hint <- "Give the runs a {.field time}, or leave {.arg {arg}} out."
    abort(c(problem, i = hint), "column", call = call)
  }
}
