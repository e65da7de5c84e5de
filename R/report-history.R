# The sections of a report that follow runs over time.

history_key <- "Each dot is a run. A solid line marks a shift, with a shade
  where it may have begun. A triangle is an alarm, and a dashed line is an event
  or a new version. The dotted level is the reference."

status_key <- "The change is that of the measured value, now against the series'
  reference level, so that several steps add up."

status_columns <- function(status) {
  columns <- report_columns(status)
  columns$Note <- note_column(status$note)
  doubt <- list(Doubt = doubt_column(status$doubt))
  append(columns, doubt, after = match("Since", names(columns)))
}

# For the series of each of the `rows`, when it moved, in words.
course_column <- function(results, rows) {
  if (is.null(results$status)) {
    return(NULL)
  }
  series <- find_series(results$catalogue, rows)
  own <- \(x, text) text[match(series, find_series(results$catalogue, x))]
  status <- results$status
  status <- status[!status$status %in% c("steady", unknown_verdicts), ]
  shifts <- results$shifts[order(-results$shifts$index), ]
  shifted <- sprintf(
    "It last shifted around %s%s.",
    day_or_run(shifts$time, shifts$index),
    blank_missing(
      paste(", by", format_percent(shifts$estimate)),
      shifts$estimate
    )
  )
  note_column(own(status, status_sentence(status)) %|% own(shifts, shifted))
}

history_sections <- function(results) {
  status <- results$status
  catalogue <- results$catalogue
  columns <- status_columns(status)
  columns$`Over time` <- course_column(results, status)
  list(
    Now = tagList(
      html_chart("history", "Now", history_key),
      html_table_hint(
        "The whole machine comes first if it has a row, then the worst series.",
        status_key
      ),
      html_series_table(status, "Now", catalogue, columns, status$status)
    ),
    History = html_past(
      results$shifts,
      "Shifts",
      catalogue,
      "Each lasting change of level, whether or not it was undone later. The
       largest losses come first."
    ),
    Alarms = html_past(
      results$alarms,
      "Alarms",
      catalogue,
      "What a nightly watch would have said, the newest first. It knew only the
       runs up to that night, so an alarm may be raised days after a change
       began, and its size is rough."
    )
  )
}

# Beside a comparison, a shift is news only if it came within a phase.
html_inner_shifts <- function(results) {
  html_past(
    results$inner_shifts,
    "Shifts",
    results$catalogue,
    "These series changed level in the middle of a phase, and not where one
     phase gave way to the next.",
    html_chart("history", "Shifts", history_key)
  )
}

# The filter goes by how each row's series stands now, not by what it once did.
html_past <- function(rows, title, catalogue, hint, chart = NULL) {
  if (NROW(rows) > 0) {
    table <- html_series_table(rows, title, catalogue, verdict = NULL)
    tagList(chart, html_table_hint(hint), table)
  }
}
