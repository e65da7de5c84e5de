# A run that failed is no measurement: a crash is quick, and would pass for a
# gain. Such a run is a row of the table like any other. It has its labels, its
# time and no value. `failure` gives its cause in one word, and `failure_reason`
# in a sentence. Unlike an attribute, a row survives `bind_rows()`, a CSV file
# and a database.

# These causes mean that a run was made and did not succeed. "reader" and "cell"
# are for a file that a reader recognised and then could not read.
failure_causes <- c("failed", "truncated", "empty", "zero", "reader", "cell")

# These are runs too, but say nothing of the machine: a job that has not ended,
# one that someone cancelled, and one of which only a part is known, since it
# was requeued or resized.
pending_causes <- c("unfinished", "cancelled", "partial")

# A row with any other cause stands for a whole file that held no runs to use.
# With these causes, nothing is wrong with that file.
harmless_causes <- c("format", "copy")

# Rows for runs that failed. `...` gives what is known of them, such as `app`.
failed_runs <- function(cause, reason, ...) {
  known <- vctrs::df_list(..., failure = cause, failure_reason = reason)
  tibble::new_tibble(c(known, list(value = rep(NA_real_, length(known[[1]])))))
}

# Each row's cause, or `NA` for a good run.
failure_of <- function(runs) {
  cause <- if (has_failure_column(runs)) runs$failure else rep(NA, nrow(runs))
  as.character(cause)
}

# A user's own column may be called `failure` too, and hold TRUE or "disk". Ours
# has the causes above, or any cause in rows that have a reason and no value.
has_failure_column <- function(runs) {
  cause <- runs[["failure"]]
  if (is.null(cause)) {
    return(FALSE)
  }
  given <- which(!is.na(cause))
  other <- given[!cause[given] %in% c(failure_causes, pending_causes, "")]
  length(other) == 0 ||
    (!is.null(runs[["failure_reason"]]) && all(is.na(runs[["value"]][other])))
}

# Fills `failure` for the rows whose exit code or state says that the run failed
# or has not ended, and takes their values away. A table in which every run
# succeeded comes back as it is. `weight` is as for `find_faults()`.
mark_failures <- function(runs, weight = NULL) {
  faults <- find_faults(runs, weight)
  has_failures <- has_failure_column(runs) && !all(is.na(runs$failure))
  if (is.null(faults) && !has_failures) {
    return(runs)
  }
  runs <- with_failure_columns(runs)
  fresh <- is.na(runs$failure[faults$row])
  runs$failure[faults$row[fresh]] <- faults$cause[fresh]
  runs$failure_reason[faults$row[fresh]] <- faults$reason[fresh]

  if (is.null(runs[["value"]])) {
    return(runs)
  }
  cut_off <- runs$failure %in% c("unfinished", "cancelled") & !is.na(runs$value)
  if (any(cut_off)) {
    so_far <- as.double(column_or(runs, "value_so_far", NA))
    runs$value_so_far <- ifelse(cut_off, runs$value, so_far)
  }
  runs$value[!is.na(runs$failure)] <- NA
  runs
}

with_failure_columns <- function(runs) {
  if (!has_failure_column(runs) && !is.null(runs[["failure"]])) {
    names(runs)[names(runs) == "failure"] <- "failure_original"
  }
  # A CSV file or a database may hand back an empty cell as "".
  for (name in c("failure", "failure_reason")) {
    text <- as.character(column_or(runs, name, NA))
    runs[[name]] <- replace(text, which(text == ""), NA)
  }
  unexplained <- !is.na(runs$failure) & is.na(runs$failure_reason)
  runs$failure_reason[unexplained] <- "The table marks the run as failed."
  runs
}

# Joins tables of runs, some of which may have failed rows.
bind_with_failures <- function(tables) {
  if (any(vapply(tables, has_failure_column, NA))) {
    has_own <- vapply(tables, \(runs) !is.null(runs[["failure"]]), NA)
    tables[has_own] <- lapply(tables[has_own], with_failure_columns)
  }
  bind_runs(tables)
}

# Says in one line how many of the rows `left_out` are runs, and why the first
# failed. `hint` is advice to add, and `weight` is as for `find_faults()`.
announce_failures <- function(left_out, hint = NULL, weight = NULL) {
  cause <- left_out$failure
  weight <- weight %||% rep(1, length(cause))
  count <- \(causes) sum(weight[cause %in% causes])
  failed <- count(failure_causes)
  first <- match(TRUE, cause %in% failure_causes)
  counts <- c(
    "{failed} measurement{?s} whose run failed",
    "{count('unfinished')} run{?s} that had not finished",
    "{count('cancelled')} job{?s} that someone cancelled",
    "{count('partial')} job{?s} that ran in several parts"
  )[c(failed, vapply(pending_causes, count, 0)) > 0]
  if (length(counts) > 0) {
    text <- c(
      paste0("Left out ", paste(counts, collapse = ", and "), "."),
      i = if (!is.na(first)) "In the first: {left_out$failure_reason[first]}",
      i = if (failed > 0) hint
    )
    inform(text, "failed")
  }
}
