# The sections of a report that follow runs over time.

history_key <- "Dots are runs, coloured by phase. A solid line is a shift,
  shaded where it may have begun; a triangle is an alarm; a dashed line is an
  event or a new version."

history_sections <- function(found) {
  list(History = html_shifts(found))
}

html_shifts <- function(found) {
  shifts <- found$shifts
  if (nrow(shifts) == 0) {
    return(tags$p("No lasting shift was found."))
  }
  tagList(
    html_chart("history", "Shifts", history_key),
    html_series_table(shifts, "Shifts", found$catalogue)
  )
}

# What a series' history is marked with. `x` is on the axis of `runs_data()`.
marks_data <- function(found) {
  vctrs::vec_rbind(shift_marks(found), version_marks(found))
}

shift_marks <- function(found) {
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

version_marks <- function(found) {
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
