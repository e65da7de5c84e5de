# What the first screen adds to the answer from runs over time. All of it comes
# from the `status`, so it tells how things stand now, and not what once
# happened.

status_findings <- function(results) {
  status <- results$status[!results$status$whole_machine, ]
  c(
    if (all(status$status == "too young")) {
      sprintf(
        "It takes %d runs to follow a series over time. For an answer sooner,
         label the runs from before and after a change.",
        2 * usual_min_runs
      )
    },
    common_start(status),
    sum_up_status(status, "recovered")
  )
}

# What the history adds to a comparison: when the losses came, those that the
# phases do not show, and which series have since stopped or recovered.
history_findings <- function(results) {
  x <- results$comparison
  status <- results$status
  in_series <- function(rows) {
    find_series(results$catalogue, status) %in%
      find_series(results$catalogue, x[rows, ])
  }
  is_worse <- in_series(x$verdict == "worse")
  worse_now <- \(among) sum_up_status(status, "worse", among)
  c(
    sprintf("Going by the history too, %s", worse_now(is_worse)),
    sprintf("Going by the history alone, %s", worse_now(!is_worse)),
    common_start(status),
    sum_up_status(status, "silent", in_series(x$n_after > 0)),
    sum_up_status(status, "recovered", is_worse)
  )
}

# A series that runs every other day shows a shift up to two days late.
common_days <- 3

# Many applications that get worse on one day point to one cause. The day is
# named if a quarter of the losses share it, and at least three.
common_start <- function(status) {
  is_worse <- status$status == "worse"
  apps <- app_names(status)[is_worse]
  days <- sort(as.Date(format_day(status$time_start[is_worse])))
  # Otherwise the sentence that sums the losses up has given each date.
  if (length(days) <= most_named || isTRUE(all(apps == apps[1]))) {
    return(NULL)
  }
  count_in <- \(width) {
    findInterval(days + width - 1, days) - seq_along(days) + 1
  }
  n <- count_in(if (max(count_in(1)) > length(days) / 2) 1 else common_days)
  if (max(n) >= max(3, length(days) / 4)) {
    ends <- unique(days[which.max(n) + c(0, max(n) - 1)])
    sprintf(
      "Of the %s series that are worse now, %s got worse %s %s (%s).",
      format_count(sum(is_worse)),
      format_count(max(n)),
      if (length(ends) == 1) "on" else "between",
      paste(ends, collapse = " and "),
      zone_of(status$time_start)
    )
  }
}

# The series that `perfshift status --fail-on-worse` would not pass.
html_attention <- function(results) {
  status <- results$status
  rows <- status[status$gate_status > 0 & status$status != "too young", ]
  if (nrow(rows) == 0) {
    return(NULL)
  }
  shown <- c("Status", "Change", "Interval", "Since", "Last event", "Doubt")
  columns <- status_columns(rows)
  series <- result_column(series_row_labels(results$catalogue, rows))
  html_short_table(
    c(list(Series = series), columns[intersect(shown, names(columns))]),
    rows$status == "worse",
    tags$p(class = "small", status_key)
  )
}
