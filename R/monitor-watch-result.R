# The result of watch_runs(). A series with no alarm has no row, so the result
# has these parts:
# * `watched`: every series, as `replay_index()` gives it, with whether it
#   `is_silent`, and whether it `is_new`, having only just begun;
# * `left_out`: the new runs that could not be used;
# * `machine`: each machine's `key`, and all their `alarms`, new or not;
# * `since`: the time from which things are new, or `NULL`.

alarms_shape <- list(
  # fmt: skip
  columns = c(
    "time", "kind", "time_start", "estimate", "verdict", "index", "index_start",
    "unit", "level_before", "level_after", "incident", "event", "event_time",
    "note", "time_end", "gate_status", "gate_reason", "whole_machine"
  ),
  parts = c("watched", "left_out", "machine", "since"),
  row = c("index", "kind", "whole_machine"),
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
  word <- replace(alarms$verdict, alarms$kind == "silent", "silent")
  counts <- tally_sentence(word, c(verdicts, "silent"))
  paste(cli::pluralize("{nrow(alarms)} alarm{?s}:"), counts)
}

#' @export
describe_on_console.perfshift_alarms <- function(x, all) {
  if (!all) {
    every <- tibble(key = key_of(x), plain_tibble(x)[alarms_shape$columns])
    x <- fold_alarms(x, every)$alarms
  }
  with_event_notes(describe_result(x), x)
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
  when <- function(suffix, short) {
    from <- paste0(c("time", "index"), suffix)
    text <- day_or_run(x[[from[1]]], x[[from[2]]])
    result_column(text, from = from[2 - timed], short = short)
  }
  columns <- list(
    Incident = if (several) {
      result_column(incident, incident, short = "incident", drop_order = 1)
    },
    Raised = when("", "raised"),
    Kind = result_column(x$kind, short = "kind"),
    Since = when("_start", "since"),
    Change = estimate_column(x),
    Level = result_column(blank_missing(trimws(levels), x$level_before)),
    Verdict = verdict_column(x)
  )
  title <- if (nrow(x) == 0) {
    newest <- newest_sentence(result_part(x, "watched")$time_last)
    paste(c("No alarm.", newest), collapse = " ")
  } else {
    incidents <- if (several) sprintf(", in %d incidents", max(incident))
    paste0(alarm_counts(x), incidents, zone_remark(x$time))
  }
  columns <- c(columns[lengths(columns) > 0], event_column(x))
  new_description(title, shown_key(x), columns, x$note)
}

# One description for each incident, the latest first. In it the whole machine
# comes first, and then the worst alarm. `describe` is a function such as
# `describe_result()`.
describe_incidents <- function(alarms, describe) {
  alarms <- rank_changes(alarms)
  alarms <- alarms[order(!alarms$whole_machine), ]
  incidents <- rev(unname(split(alarms, incident_numbers(alarms))))
  lapply(incidents, function(incident) {
    shown <- describe(incident)
    key <- shown_key(incident)
    system <- system_of(key)[1]
    key$system <- NULL
    shown[c("shared", "labels")] <- list(shared_label(key), series_labels(key))
    days <- unique(format_day(range(incident$time)))
    raised <- if (!anyNA(days)) paste("raised", paste(days, collapse = " to "))
    shown$title <- toString(c(system[!is.na(system)], raised, shown$title))
    shown
  })
}

#' @rdname watch_runs
#' @export
glance.perfshift_alarms <- function(x, ...) {
  # Series with no alarm have no row, so their counts are not known by group.
  runs <- if (length(group_columns(x)) == 0) result_part(x, "watched")$runs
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

is_unwatched <- function(watched) {
  all(watched$runs <= spike_history)
}

# Sentences on why no alarm need not mean that all is well.
watch_gaps <- function(alarms) {
  watched <- result_part(alarms, "watched")
  left_out <- result_part(alarms, "left_out")
  since <- result_part(alarms, "since")
  labels <- series_labels(watched$key)
  series_with <- function(cause) {
    keys <- left_out$key[left_out$cause %in% cause, ]
    labels[vctrs::vec_in(watched$key, keys)]
  }
  failed <- !left_out$cause %in% c("missing", "future")
  # `about` are the files or series that the sentence names.
  sentence <- \(text, about) plain_sentence(text)
  doubted <- split(labels, watched$doubt)
  named <- \(labels) sentence("{.val {first_few(about)}}:", labels)
  c(
    if (is_unwatched(watched) && (any(watched$is_new) || !is.null(since))) {
      "No series has enough runs to be watched in full yet."
    },
    if (!is.null(since) && !any(is_true(watched$last - since >= 0))) {
      zone <- zone_of(alarms$time)
      format(since, "There is no run since %Y-%m-%d %H:%M %Z.", tz = zone)
    },
    if (any(failed)) {
      sentence(
        "{length(about)} new run{?s} failed or could not be read, in
         {.file {first_few(about)}}.",
        left_out$source[failed] %|% full_labels(left_out$key[failed, ])
      )
    },
    if ("missing" %in% left_out$cause) {
      sentence(
        "A new run of {.val {first_few(about)}} has no usable value.",
        series_with("missing")
      )
    },
    if ("future" %in% left_out$cause) {
      sentence(
        "A run of {.val {first_few(about)}} is not watched until its date is
         corrected.",
        series_with("future")
      )
    },
    if (length(doubted) > 0) paste(vapply(doubted, named, ""), names(doubted))
  )
}
