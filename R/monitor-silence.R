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

# For each series, the longest pause that fits its schedule, or `NA` if it has
# none. `time` is sorted within each series.
longest_pauses <- function(time, start, n) {
  vapply(seq_along(n), \(i) longest_pause(time[start[i] + seq_len(n[i])]), 0)
}

longest_pause <- function(time) {
  if (length(time) < schedule_times || anyNA(time)) {
    return(NA_real_)
  }
  time <- time[c(time[-1] > time[-length(time)], TRUE)]
  n <- length(time)
  time <- time[
    time >= time[n] - schedule_seconds | seq_len(n) > n - schedule_runs
  ]
  days <- length(unique(time %/% day_seconds))
  if (length(time) < schedule_times || days < schedule_days) {
    return(NA_real_)
  }
  pauses <- sort.int(time[-1] - time[-length(time)], method = "quick")
  max(
    day_seconds,
    usual_pauses * pauses[ceiling(length(pauses) / 2)],
    long_pauses * pauses[length(pauses) - 1]
  )
}

# A silence is raised by the first of `times` after the series was overdue, so
# it is new on one night only.
silent_alarms <- function(series, times) {
  times <- sort(times)
  raised <- times[findInterval(as.double(series$overdue), times) + 1]
  series <- series[!is.na(raised), ]
  tibble(
    key = series$key,
    time = utc(raised[!is.na(raised)]),
    kind = "silent",
    time_start = series$last,
    verdict = "inconclusive",
    index = series$last_index,
    index_start = series$last_index,
    unit = series$unit
  )
}
