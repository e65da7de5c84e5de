# What alarms and shifts have to do with each other, and with what was done to
# the machine. An event is an entry in the user's log; an incident is a group of
# alarms.

# One cause reaches different series over a few nights, as their noise differs.
# The limit on length keeps a busy system from having one endless incident.
incident_gap_days <- 3
incident_days <- 7

# For each alarm, the time of the first alarm of its incident. Only earlier
# alarms decide that. Silences may be withdrawn, so they are kept apart.
find_incidents <- function(time, key, is_silent) {
  group <- vctrs::vec_group_id(tibble(system = system_of(key), is_silent))
  time <- as.double(time)
  first <- time
  sorted <- order(group, time, na.last = NA)
  for (i in seq_along(sorted)[-1]) {
    this <- sorted[i]
    last <- sorted[i - 1]
    joins <- group[this] == group[last] &&
      time[this] - time[last] <= incident_gap_days * day_seconds &&
      time[this] - first[last] <= incident_days * day_seconds
    if (joins) {
      first[this] <- first[last]
    }
  }
  utc(first)
}

system_of <- function(data) {
  as.character(column_or(data, "system", NA))
}

# `NULL`, or a tibble of `time`, `label` and `system`, in order of time.
check_events <- function(events, tz = "UTC", call = caller_env()) {
  if (is.null(events)) {
    return(NULL)
  }
  check_table(events, c("time", "label"), call = call)
  time <- argument_times(events$time, tz, "events$time", call)
  incomplete <- which(is.na(time) | is.na(events$label))
  if (length(incomplete) > 0) {
    rule <- "Each of {.arg events} needs a {.field time} and a {.field label}."
    missing <- "One is missing in {where_text('row', incomplete)}."
    abort(c(rule, x = missing), "column", call = call)
  }
  events <- tibble(
    time = time,
    label = as.character(events$label),
    system = dplyr::na_if(system_of(events), "")
  )
  events[order(events$time), ]
}

# A misspelt system would lose its events in silence.
announce_foreign_events <- function(events, key) {
  systems <- system_of(key)
  foreign <- setdiff(events$system, c(systems, NA))
  if (length(foreign) > 0 && !anyNA(systems)) {
    inform(
      "The {.arg events} on {.val {first_few(foreign)}} are not used: the runs
       are on {.val {first_few(systems)}}.",
      "events"
    )
  }
}

# Series that name no system may be on any.
events_on <- function(events, system) {
  events[is.na(system) | events$system %in% c(system, NA), ]
}

# Gives the `rows` the `event` and `event_time` of the last event at or before
# each `time`. Events at one time share their labels.
with_events <- function(rows, time, events) {
  rows$event <- rep(NA_character_, nrow(rows))
  rows$event_time <- utc(rep(NA, nrow(rows)))
  if (is.null(events)) {
    return(rows)
  }
  # A machine's time is the start of a day, and the day's events came before it.
  time <- time + (rows$unit %in% machine_unit) * (day_seconds - 1)
  system <- system_of(rows$key)
  for (one in unique(system)) {
    own <- events_on(events, one)
    own <- vctrs::vec_split(own$label, own$time)
    labels <- vapply(own$val, \(x) paste(unique(x), collapse = "; "), "")
    at <- system %in% one
    last <- findInterval(as.double(time[at]), as.double(own$key))
    last[last == 0] <- NA
    rows$event[at] <- labels[last]
    rows$event_time[at] <- own$key[last]
  }
  rows
}

# "new kernel, 2026-03-10" for each row that has an event, else `NA`.
event_text <- function(x) {
  note_if(!is.na(x$event), "%s, %s", x$event, format_day(x$event_time))
}

# The column of a description that names each row's event.
event_column <- function(x) {
  text <- event_text(x)
  if (!all(is.na(text))) {
    list(`Last event` = result_column(text, from = "event"))
  }
}

# The console has no room for that column, and many rows share one event. So
# there it is a note.
with_event_notes <- function(description, x) {
  text <- event_text(x)
  event <- note_if(!is.na(text), "Last event before it began: %s.", text)
  description$notes <- join_notes(description$notes, event)
  description
}
