# The result of find_shifts(). Its part `searched` has every series, whether it
# `is_short`, with too few runs to show a shift, and whether it `is_unsettled`,
# with last runs that stand apart.

# fmt: skip
shift_columns <- c(
  "index", "time", "index_low", "index_high", "time_low", "time_high", "shape",
  "unit", "level_before", "level_after", "estimate", "conf.low", "conf.high",
  "verdict", "note", "event", "event_time"
)

shifts_shape <- list(
  columns = shift_columns,
  row = "index",
  parts = "searched",
  may_be_empty = TRUE,
  noun = "a table of shifts",
  made_by = "find_shifts"
)

# Losses first, and the largest first. A halved rate ranks with a doubled time.
rank_changes <- function(x) {
  x[order(match(x$verdict, verdicts), -abs(ln_from_percent(x$estimate))), ]
}

#' @export
describe_on_console.perfshift_shifts <- function(x, all) {
  with_event_notes(describe_result(x), x)
}

#' @export
describe_result.perfshift_shifts <- function(x) {
  when <- function(suffix) {
    day_or_run(x[[paste0("time", suffix)]], x[[paste0("index", suffix)]])
  }
  last <- first_known(format_day(x$time_high), as.character(x$index_high))
  first <- when("_low")
  within <- ifelse(first == when("_high"), first, paste(first, "to", last))
  searched <- result_part(x, "searched")
  title <- if (NROW(searched) > 0 && all(searched$is_short)) {
    "There are too few runs to tell whether anything shifted"
  } else if (nrow(x) == 0 && any(searched$is_unsettled)) {
    "The last runs stand apart, but are too few to tell whether that will last"
  } else if (nrow(x) == 0) {
    "No lasting shift was found"
  } else {
    counts <- tally_sentence(x$verdict, verdicts)
    paste0(cli::pluralize("{nrow(x)} shift{?s}: "), counts, zone_remark(x$time))
  }
  from <- if (anyNA(x$time)) "index" else "time"
  columns <- list(
    When = result_column(when(""), from = from, short = "when"),
    Within = result_column(within),
    Shape = result_column(x$shape, short = "shape", drop_order = 1),
    Change = estimate_column(x),
    Interval = interval_column(x),
    Verdict = verdict_column(x)
  )
  new_description(title, key_of(x), c(columns, event_column(x)), x$note)
}

#' @rdname find_shifts
#' @export
glance.perfshift_shifts <- function(x, ...) {
  glance_groups(x, "shifts", function(x) {
    tibble(
      n_shifts = nrow(x),
      n_series = vctrs::vec_unique_count(key_of(x)),
      n_worse = sum(x$verdict == "worse"),
      n_better = sum(x$verdict == "better"),
      n_changed = sum(x$verdict == "changed")
    )
  })
}
