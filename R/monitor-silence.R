# Series that have stopped. Times are in seconds.

day_seconds <- 86400

# A series has a schedule once it has run at this many times, on this many days.
# A single afternoon's tests have none.
schedule_times <- 5
schedule_days <- 3
# The schedule is read from the last five weeks, which hold several weekends, or
# from this many runs if that is more.
schedule_seconds <- 35 * day_seconds
schedule_runs <- 10
# A pause is too long beyond this many usual pauses, so a nightly series may
# miss two nights. It must also be this many times the second longest, which
# allows for weekends but not for one outage.
usual_pauses <- 3.5
long_pauses <- 2

# For each series: when its first and last run were seen (`first` and `last`),
# the `time_last` and `index_last` of the last, and the time after which it is
# `overdue`, which is `NA` if it has no schedule.
series_schedules <- function(history) {
  n <- history$n
  seen <- history$runs$seen
  times_of <- \(series) seen[history$start[series] + seq_len(n[series])]
  pause <- vapply(seq_along(n), \(series) longest_pause(times_of(series)), 0)
  run <- runs_after(history, seq_along(n), replace(n - 1, n == 0, NA))
  tibble(
    first = utc(seen[match(seq_along(n), history$runs$series)]),
    last = utc(run$seen),
    time_last = utc(run$time),
    index_last = run$position,
    overdue = utc(run$seen + pause)
  )
}

# The longest pause that fits a schedule of sorted times, or `NA`.
longest_pause <- function(time) {
  if (length(time) < schedule_times || anyNA(time)) {
    return(NA_real_)
  }
  time <- time[c(time[-1] > time[-length(time)], TRUE)]
  n <- length(time)
  is_recent <- time >= time[n] - schedule_seconds
  time <- time[is_recent | seq_len(n) > n - schedule_runs]
  days <- length(unique(time %/% day_seconds))
  if (length(time) < schedule_times || days < schedule_days) {
    return(NA_real_)
  }
  pauses <- sort.int(time[-1] - time[-length(time)], method = "quick")
  usual <- pauses[ceiling(length(pauses) / 2)]
  second_longest <- pauses[length(pauses) - 1]
  max(day_seconds, usual_pauses * usual, long_pauses * second_longest)
}

# A silence is raised by the first of `times` after the series was overdue, so
# it is new on one night only.
silent_alarms <- function(series, times) {
  times <- sort(times)
  raised <- times[findInterval(as.double(series$overdue), times) + 1]
  series <- series[!is.na(raised), ]
  tibble(
    series[c("key", "unit")],
    time = utc(raised[!is.na(raised)]),
    kind = "silent",
    time_start = series$time_last,
    verdict = "inconclusive",
    index = series$index_last,
    index_start = series$index_last,
    time_end = utc(raised[!is.na(raised)]),
    whole_machine = FALSE,
    judge("silent")[c("gate_status", "gate_reason")]
  )
}
