# What the first screen says of a comparison, in sentences.

# The console's own answer, and then the most urgent row of each status.
changes_answer <- function(results) {
  x <- results$comparison
  rows <- order(urgency_rank(x))
  rows <- rows[(x$gate_status > 0 | x$verdict == "better")[rows]]
  rows <- rows[!duplicated(x$gate_status[rows])]
  told <- paste(vapply(rows, row_phrase, "", results), collapse = " ")
  c(
    comparison_answer(x),
    paste0(comparison_title(x), "."),
    if (nzchar(told)) {
      paste0("Against ", quoted(x$baseline_phase[1]), ": ", told)
    }
  )
}

# The table below the lead gives costs, so a fall in a rate is also told as one.
row_phrase <- function(row, results) {
  one <- results$comparison[row, ]
  if (is.na(shown_change(one))) {
    return(paste0(row_name(results, row), ": ", one$gate_reason, "."))
  }
  interval <- shown_interval(one)
  interval <- format_interval(interval$low, interval$high)
  cost <- percent_from_ln(change_cost(one))
  details <- c(
    shown_verdict(one),
    if (one$gate_status == 3 && !is_untested(one)) one$gate_reason,
    if (nzchar(interval)) {
      sprintf("%g%% interval %s", 100 * (1 - results$rules$alpha), interval)
    },
    if (one$better %in% "higher" && is_true(cost > 0)) {
      sprintf("the same work takes %.1f%% longer", cost)
    }
  )
  sprintf(
    "%s is at %s (%s).",
    row_name(results, row),
    format_percent(shown_change(one)),
    paste(details, collapse = "; ")
  )
}

row_name <- function(results, rows) {
  x <- results$comparison
  paste0(
    series_names(results, x[rows, ]),
    if (length(unique(x$phase)) > 1) paste(" in", quoted(x$phase[rows]))
  )
}

# A series that ran in the baseline, and then never succeeded again.
vanished_sentence <- function(results) {
  x <- results$comparison
  rows <- which(x$n_before > 0 & x$n_after == 0)
  if (length(rows) > 0) {
    sprintf(
      "%s no usable run after %s: %s.",
      count_of(length(rows), "series has", "series have"),
      quoted(x$baseline_phase[1]),
      some_names(row_name(results, rows))
    )
  }
}
