# Opens the runs that versions 0.2.0 and 0.3.0 read, and that were saved with
# saveRDS(). Those have only their good runs as rows, and the others in the
# attribute `skipped`. tests/testthat/fixtures has a file from each version.

# A plain tibble of `runs`, with what that attribute holds as further rows.
with_saved_failures <- function(runs) {
  saved <- attr(runs, "skipped", exact = TRUE)
  runs <- plain_tibble(runs)
  if (is.null(saved)) {
    return(runs)
  }
  if (is.data.frame(saved)) {
    # Version 0.2.0 has a table, with the series' columns packed in `labels`.
    known <- c(saved[c("source", "phase", "time")], saved[["labels"]])
    rows <- failed_runs(saved$cause, saved$reason, !!!known)
  } else {
    # Version 0.3.0 has the `rows`, and in `counts` the labels of the good runs.
    # The user may since have renamed a label, which makes it unknown, or have
    # filtered it out, which takes its failed runs along.
    rows <- saved$rows
    for (name in intersect(names(saved$counts), names(rows))) {
      labels <- label_text(runs[[name]])
      gone <- label_text(rows[[name]]) %in%
        setdiff(saved$counts[[name]], labels)
      if (is.null(runs[[name]]) || !all(labels %in% saved$counts[[name]])) {
        rows[[name]][gone] <- NA
      } else {
        rows <- rows[!gone, ]
      }
    }
    if (nrow(runs) > sum(saved$counts$.runs)) {
      problem <- "These runs were joined from tables that version 0.3.0 read,
        and only the first table's failed runs are known."
      hint <- "Pass each table through {.fn as_runs} before you join them."
      warn(c(problem, i = hint), "failures")
    }
  }
  plain_tibble(bind_with_failures(list(runs, like_columns(rows, runs))))
}
