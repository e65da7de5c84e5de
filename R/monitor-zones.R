# The times of alarms and shifts are shown in the zone that their columns carry.

in_zone <- function(data, tz) {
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
  day <- format_day(time)
  as.character(ifelse(is.na(day), paste("run", index), day))
}

# " (dates in UTC)", or nothing if there is no date.
zone_remark <- function(time) {
  if (!all(is.na(time))) sprintf(" (dates in %s)", zone_of(time))
}

# In the zone of the times `like`, which it names.
format_time <- function(time, like = time) {
  format(time, "%Y-%m-%d %H:%M %Z", tz = zone_of(like))
}
