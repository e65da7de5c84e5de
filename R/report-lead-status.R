# What the first screen says of runs over time. All of it comes from the
# `status`, so it tells how things stand now, and not what once happened.

status_answer <- function(results) {
  status <- results$status
  if (all(status$status == "too young")) {
    return(sprintf(
      "Nothing could be tested: there is one phase, and no series has the %d
       runs that are needed to follow it over time. Label the runs from before
       and after a change, or keep running.",
      2 * usual_min_runs
    ))
  }
  worse <- status[status$status == "worse" & !status$whole_machine, ]
  c(
    status_answer_lines(status),
    if (nrow(worse) > 0) {
      paste0(
        if (nrow(worse) > 1) "The worst is " else "It is ",
        level_phrases(results, worse[1, ]),
        "."
      )
    },
    newest_sentence(status$time_last)
  )
}

# "ior, at -50.0% since 2026-02-15"
level_phrases <- function(results, rows) {
  change <- format_percent(rows$estimate)
  paste0(
    series_names(results, rows),
    ifelse(nzchar(change), paste(", at", change), ","),
    " since ",
    status_since(rows)
  )
}

# A sentence that names the series with this `status`, or `NULL`. `phrase` words
# each of them.
named_status <- function(rows, status, heading, phrase) {
  rows <- rows[rows$status == status, ]
  if (nrow(rows) > 0) paste0(heading, ": ", some_names(phrase(rows)), ".")
}

stopped_sentence <- function(results, rows) {
  named_status(rows, "silent", "Stopped running", function(rows) {
    sprintf(
      "%s (last run on %s)",
      series_names(results, rows),
      status_since(rows)
    )
  })
}

recovered_sentence <- function(results, rows) {
  named_status(rows, "recovered", "Back to normal", function(rows) {
    sprintf(
      "%s (%s from %s until %s)",
      series_names(results, rows),
      format_percent(rows$peak),
      day_or_run(rows$time_start, rows$index_start),
      status_since(rows)
    )
  })
}

status_findings <- function(results) {
  status <- results$status[!results$status$whole_machine, ]
  c(
    date_sentence(
      status$time_start[status$status == "worse"],
      "losses",
      results$zone
    ),
    stopped_sentence(results, status),
    named_status(status, "better", "Better now", \(rows) {
      level_phrases(results, rows)
    }),
    recovered_sentence(results, status)
  )
}

# What the history adds to a comparison: when the change came, which series have
# since stopped or recovered, and the losses that the phases do not show.
history_findings <- function(results) {
  x <- results$comparison
  status <- results$status
  in_series <- function(rows) {
    find_series(results$catalogue, status) %in%
      find_series(results$catalogue, x[rows, ])
  }
  is_worse <- in_series(x$verdict == "worse")
  c(
    date_sentence(results$shifts$time, "lasting shifts", results$zone),
    named_status(
      status[!is_worse, ],
      "worse",
      "Worse now than at first, going by the history",
      \(rows) level_phrases(results, rows)
    ),
    stopped_sentence(results, status[in_series(x$n_after > 0), ]),
    recovered_sentence(results, status[is_worse, ])
  )
}

# A series that runs every other day shows a shift up to two days late.
common_days <- 3

# The first and last of the `days` in the busiest stretch of `width` days, and
# how many fall in it (`n`).
busiest_days <- function(days, width) {
  days <- sort(days)
  last <- findInterval(days + width - 1, days)
  n <- last - seq_along(days) + 1
  first <- which.max(n)
  list(ends = unique(days[c(first, last[first])]), n = n[first])
}

# Many series that move on one day point to one cause. The day is named if all
# the `times` share it, or a quarter of them and at least three.
date_sentence <- function(times, what, zone) {
  days <- as.Date(day_of(times[!is.na(times)], zone))
  if (length(days) < 2) {
    return(NULL)
  }
  date <- busiest_days(days, 1)
  if (date$n <= length(days) / 2) {
    date <- busiest_days(days, common_days)
  }
  if (date$n == length(days) || date$n >= max(3, length(days) / 4)) {
    sprintf(
      "%s of the %s %s began %s %s (%s).",
      format_count(date$n),
      format_count(length(days)),
      what,
      if (length(date$ends) == 1) "on" else "from",
      paste(date$ends, collapse = " to "),
      zone
    )
  }
}

# The series that `perfshift status --fail-on-worse` would not pass.
html_attention <- function(results) {
  status <- results$status
  rows <- status[
    status$gate_status > 0 & status$status != "too young",
  ]
  if (nrow(rows) == 0) {
    return(NULL)
  }
  columns <- status_columns(rows)
  html_short_table(
    c(
      list(Series = result_column(series_row_labels(results$catalogue, rows))),
      columns[intersect(
        c(
          "Status",
          "Change",
          "Interval",
          "Since",
          "Last event",
          "Doubt"
        ),
        names(columns)
      )]
    ),
    rows$status == "worse",
    tags$p(class = "small", status_key)
  )
}
