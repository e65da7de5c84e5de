# Accounts for every run that a report was given: used, failed or set aside.

html_account_tiles <- function(index) {
  n <- unlist(account_for_runs(index))
  nouns <- paste0(c("run", "run", "run", "file"), ifelse(n == 1, "", "s"))
  meanings <- paste(nouns, c("used", "failed", "set aside", "not used"))
  numbers <- stats::setNames(format_count(n), meanings)
  shown <- names(n) != "files" | n > 0
  html_tiles(numbers[shown], alert = (names(n) != "used" & n > 0)[shown])
}

count_given <- function(index) {
  sum(unlist(account_for_runs(index)[c("used", "failed", "set_aside")]))
}

# The lead ends with this, since failures may undo what it has said.
failures_sentence <- function(index) {
  failed <- account_for_runs(index)$failed
  if (failed > 0) {
    given <- count_of(count_given(index), "run")
    paste(format_count(failed), "of", given, "failed or gave no usable value.")
  }
}

# Runs of one series that one file lost for one reason share a row.
html_left_out <- function(index) {
  rows <- unused_runs(index)
  if (nrow(rows) == 0) {
    return(NULL)
  }
  rows <- tibble(
    series = full_labels(rows[names(index$key)], empty = NA),
    phase = as.character(column_or(rows, "phase", NA)),
    cause = rows$failure,
    reason = rows$failure_reason,
    source = as.character(column_or(rows, "source", NA))
  )
  counted <- vctrs::vec_count(rows, sort = "location")
  rows <- counted$key
  columns <- list(
    Series = rows$series,
    Phase = rows$phase,
    File = rows$source,
    Count = counted$count,
    Cause = rows$cause,
    Reason = note_column(rows$reason)
  )
  html_table(columns, "Left out")
}
