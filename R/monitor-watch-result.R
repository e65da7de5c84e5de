# The result of watch_runs().

alarms_shape <- list(
  columns = c(
    "time",
    "kind",
    "time_start",
    "estimate",
    "verdict",
    "index",
    "index_start",
    "unit",
    "level_before",
    "level_after",
    "incident",
    "event",
    "event_time",
    "note"
  ),
  row = c("index", "kind"),
  may_be_empty = TRUE,
  noun = "a table of alarms",
  made_by = "watch_runs"
)

# Numbers the incidents in order of time. Without times, a system has one.
incident_numbers <- function(alarms) {
  incidents <- tibble(
    time = alarms$incident,
    system = system_of(key_of(alarms)),
    is_silent = alarms$kind == "silent"
  )
  rank_rows(incidents)
}

# "3 alarms: 2 worse, 1 silent"
alarm_counts <- function(alarms) {
  silent <- alarms$kind == "silent"
  counts <- c(
    if (!all(silent)) verdict_counts(alarms$verdict[!silent]),
    if (any(silent)) paste(format_count(sum(silent)), "silent")
  )
  paste(cli::pluralize("{nrow(alarms)} alarm{?s}:"), toString(counts))
}

#' @export
describe_result.perfshift_alarms <- function(x) {
  timed <- !anyNA(x$time)
  incident <- incident_numbers(x)
  several <- timed && max(incident, 0) > 1
  levels <- paste(
    format_number(x$level_before),
    "to",
    format_number(x$level_after),
    blank_missing(x$unit, x$unit),
    recycle0 = TRUE
  )
  columns <- list(
    Incident = if (several) {
      result_column(incident, incident, short = "incident")
    },
    Raised = result_column(
      day_or_run(x$time, x$index),
      from = if (timed) "time" else "index",
      short = "raised"
    ),
    Kind = result_column(x$kind, short = "kind"),
    Since = result_column(
      day_or_run(x$time_start, x$index_start),
      from = if (timed) "time_start" else "index_start",
      short = "since"
    ),
    Change = estimate_column(x),
    Level = result_column(blank_missing(trimws(levels), x$level_before)),
    Verdict = verdict_column(x)
  )
  new_description(
    if (nrow(x) == 0) {
      "No alarm"
    } else {
      paste0(
        alarm_counts(x),
        if (several) sprintf(", in %d incidents", max(incident)),
        zone_remark(x$time)
      )
    },
    key_of(x),
    c(columns[lengths(columns) > 0], event_column(x)),
    x$note
  )
}

# One description for each incident, in order of time, with the worst alarm
# first.
describe_incidents <- function(alarms) {
  alarms <- alarms[
    order(match(alarms$verdict, verdicts), -abs(alarms$estimate)),
  ]
  lapply(unname(split(alarms, incident_numbers(alarms))), function(incident) {
    shown <- describe_result(incident)
    key <- key_of(incident)
    system <- system_of(key)[1]
    key$system <- NULL
    shown[c("shared", "labels")] <- list(shared_label(key), series_labels(key))
    days <- unique(format_day(range(incident$time)))
    where <- c(
      system[!is.na(system)],
      if (!anyNA(days)) paste(days, collapse = " to ")
    )
    if (length(where) > 0) {
      shown$title <- paste0(toString(where), ", ", shown$title)
    }
    shown
  })
}

#' @rdname watch_runs
#' @export
glance.perfshift_alarms <- function(x, ...) {
  # Series with no alarm have no row, so their counts are not known by group.
  runs <- if (length(group_columns(x)) == 0) attr(x, "watched")$runs
  glance_groups(x, "alarms", function(x) {
    tibble(
      n_alarms = nrow(x),
      n_incidents = max(incident_numbers(x), 0L),
      n_worse = sum(x$verdict == "worse"),
      n_better = sum(x$verdict == "better"),
      n_changed = sum(x$verdict == "changed"),
      n_silent = sum(x$kind == "silent"),
      n_series = if (is.null(runs)) NA_integer_ else length(runs),
      n_young = if (is.null(runs)) NA_integer_ else sum(runs <= shift_history)
    )
  })
}
