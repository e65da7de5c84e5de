# The sections of a report that follow runs over time.

history_key <- "Dots are runs, coloured by phase. A solid line is a shift,
  shaded where it may have begun; a triangle is an alarm; a dashed line is an
  event or a new version."

history_sections <- function(found) {
  list(
    History = if (nrow(found$shifts) > 0) {
      html_timed(found$shifts, "Shifts", found, "largest loss")
    } else {
      tags$p("No lasting shift was found.")
    },
    Alarms = if (nrow(found$alarms) > 0) {
      tagList(
        tags$p(
          "What a nightly watch would have said, from the runs known at the
           time. Its figures rest on fewer runs than those of the shifts."
        ),
        html_timed(found$alarms, "Alarms", found, "newest")
      )
    }
  )
}

html_timed <- function(rows, title, found, first) {
  tagList(
    html_chart("history", title, history_key),
    tags$p(
      class = "small",
      paste0(describe_result(rows)$title, "; the ", first, " first."),
      html_open_hint()
    ),
    html_series_table(rows, title, found$catalogue)
  )
}

# What a series' history is marked with. `x` is on the axis of `runs_data()`.
marks_data <- function(found) {
  vctrs::vec_rbind(
    shift_data(found),
    alarm_data(found),
    event_data(found),
    version_data(found)
  )
}

alarm_data <- function(found) {
  alarms <- found$alarms
  tibble(
    series = find_series(found$catalogue, alarms) - 1L,
    kind = "alarm",
    x = dplyr::coalesce(clock_seconds(alarms$time, found$zone), alarms$index),
    value = replace(alarms$level_after, alarms$kind != "spike", NA),
    verdict = alarms$verdict,
    text = trimws(paste(
      "Alarm:",
      alarms$kind,
      format_percent(alarms$estimate),
      recycle0 = TRUE
    ))
  )
}

# An event has no series: it marks all those of its `system`, or else all.
event_data <- function(found) {
  events <- found$events
  if (!is.null(events)) {
    tibble(
      kind = "event",
      x = clock_seconds(events$time, found$zone),
      system = events$system,
      text = printable(events$label)
    )
  }
}

shift_data <- function(found) {
  shifts <- found$shifts
  place <- function(suffix) {
    time <- clock_seconds(shifts[[paste0("time", suffix)]], found$zone)
    dplyr::coalesce(time, shifts[[paste0("index", suffix)]])
  }
  tibble(
    series = find_series(found$catalogue, shifts) - 1L,
    kind = "shift",
    x = place(""),
    from = place("_low"),
    to = place("_high"),
    verdict = shifts$verdict,
    text = trimws(paste(format_percent(shifts$estimate), shifts$shape))
  )
}

version_data <- function(found) {
  index <- found$index
  version <- index$runs[["version"]]
  if (is.null(version)) {
    return(NULL)
  }
  time <- run_times(index$runs)
  rows <- order_runs(index)
  rows <- rows[!is.na(version[rows]) & !is.na(time[rows])]
  series <- series_of(index)[rows]
  new <- duplicated(series) &
    is_true(version[rows] != dplyr::lag(version[rows]))
  tibble(
    series = series[new] - 1L,
    kind = "event",
    x = clock_seconds(time[rows[new]], found$zone),
    text = printable(as.character(version[rows[new]]))
  )
}
