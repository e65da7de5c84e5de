# The marks on the chart of a series' history, for the script to draw. `x` is on
# the axis of `runs_data()`.

marks_data <- function(results) {
  number <- function(rows) find_series(results$catalogue, rows) - 1L
  place <- function(rows, end = "") {
    time <- clock_seconds(rows[[paste0("time", end)]], results$zone)
    first_known(time, rows[[paste0("index", end)]])
  }
  words <- function(...) trimws(paste(..., recycle0 = TRUE))
  shifts <- results$shifts
  alarms <- results$alarms
  events <- results$events
  moved <- results$status[!is.na(results$status$index_start), ]
  vctrs::vec_rbind(
    tibble(
      series = number(shifts),
      type = "shift",
      x = place(shifts),
      from = place(shifts, "_low"),
      to = place(shifts, "_high"),
      verdict = shifts$verdict,
      text = words(format_percent(shifts$estimate), shifts$shape)
    ),
    if (!is.null(alarms)) {
      tibble(
        series = number(alarms),
        type = "alarm",
        x = place(alarms),
        value = replace(alarms$level_after, alarms$kind != "spike", NA),
        verdict = alarms$verdict,
        text = words("Alarm:", alarms$kind, format_percent(alarms$estimate))
      )
    },
    tibble(
      series = number(moved),
      type = "reference",
      value = moved$level_reference,
      text = words("Reference:", format_number(moved$level_reference))
    ),
    # An event has no series: it marks all those of its `system`, or else all.
    if (!is.null(events)) {
      tibble(
        type = "event",
        x = clock_seconds(events$time, results$zone),
        system = events$system,
        text = printable(events$label)
      )
    },
    if (!is.null(results$index$runs[["version"]])) version_data(results)
  )
}

version_data <- function(results) {
  index <- results$index
  version <- index$runs[["version"]]
  time <- run_times(index$runs)
  rows <- order_runs(index)
  rows <- rows[!is.na(version[rows]) & !is.na(time[rows])]
  series <- series_of(index)[rows]
  differs <- is_true(version[rows] != dplyr::lag(version[rows]))
  new <- duplicated(series) & differs
  tibble(
    series = series[new] - 1L,
    type = "event",
    x = clock_seconds(time[rows[new]], results$zone),
    text = printable(as.character(version[rows[new]]))
  )
}
