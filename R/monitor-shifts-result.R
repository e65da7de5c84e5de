# The result of find_shifts().

shift_columns <- c(
  "index",
  "time",
  "index_low",
  "index_high",
  "time_low",
  "time_high",
  "shape",
  "unit",
  "level_before",
  "level_after",
  "estimate",
  "conf.low",
  "conf.high",
  "verdict",
  "note",
  "event",
  "event_time"
)

shifts_shape <- list(
  columns = shift_columns,
  row = "index",
  added = c("event", "event_time"),
  may_be_empty = TRUE,
  noun = "a table of shifts",
  made_by = "find_shifts"
)

#' @export
describe_result.perfshift_shifts <- function(x) {
  when <- function(suffix) {
    day_or_run(x[[paste0("time", suffix)]], x[[paste0("index", suffix)]])
  }
  within <- ifelse(
    when("_low") == when("_high"),
    when("_low"),
    paste(when("_low"), "to", sub("run ", "", when("_high")))
  )
  new_description(
    if (nrow(x) == 0) {
      "No lasting shift was found"
    } else {
      paste0(
        cli::pluralize("{nrow(x)} shift{?s}: "),
        verdict_counts(x$verdict),
        zone_remark(x$time)
      )
    },
    key_of(x),
    c(
      list(
        When = result_column(
          when(""),
          from = if (anyNA(x$time)) "index" else "time",
          short = "when"
        ),
        Within = result_column(within),
        Shape = result_column(x$shape, short = "shape"),
        Change = estimate_column(x),
        Interval = interval_column(x),
        Verdict = verdict_column(x)
      ),
      event_column(x)
    ),
    x$note
  )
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
