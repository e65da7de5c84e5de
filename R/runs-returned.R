# The table of runs as users get it. A failed run is one of its rows. A file
# that held no runs, such as a copy or a README, is not: the attribute `unread`
# lists such files for skipped_files() and the report, and no verdict uses it.

#' @rdname read_runs
#' @export
skipped_files <- function(runs) {
  check_table(runs)
  own <- with_failure_columns(with_saved_failures(runs))
  rows <- bind_runs(list(attr(runs, "unread"), own[!is.na(own$failure), ]))
  tibble(
    source = as.character(column_or(rows, "source", NA)),
    reason = rows$failure_reason,
    cause = rows$failure,
    phase = as.character(column_or(rows, "phase", NA)),
    time = utc(times_or_na(rows))
  )
}

# What a function that reads runs returns for all the `rows` that it found.
returned_runs <- function(rows, keep_failed = TRUE) {
  if (keep_failed) {
    rows <- with_failure_columns(rows)
  }
  cause <- failure_of(rows)
  is_file <- !is.na(cause) & !cause %in% c(failure_causes, pending_causes)
  leaves <- if (keep_failed) is_file else !is.na(cause)
  runs <- if (any(leaves)) vctrs::vec_slice(rows, !leaves) else rows
  if (!keep_failed && has_failure_column(rows)) {
    hint <- "No analysis will know of them, so crashes may pass for a gain."
    announce_failures(rows, hint)
    runs <- runs[setdiff(names(runs), failure_columns)]
  }
  structure(runs, unread = if (any(is_file)) vctrs::vec_slice(rows, is_file))
}

# Gives `runs`, which one of our verbs made of the rows of `from`, the groups,
# the baseline and the unread files of `from`.
carry_over <- function(runs, from) {
  unread <- attr(runs, "unread") %||% attr(from, "unread")
  baseline <- attr(from, "baseline")
  structure(keep_groups(runs, from), unread = unread, baseline = baseline)
}
