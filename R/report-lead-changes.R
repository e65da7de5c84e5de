# What the first screen says of a comparison, in sentences.

changes_answer <- function(results) {
  x <- results$comparison
  if (all(is_untested(x))) {
    return(untested_answer(results))
  }
  worse <- sum(x$verdict == "worse")
  untested <- sum(is_untested(x))
  total <- count_of(
    nrow(x) - untested,
    if (untested > 0) "tested comparison" else "comparison"
  )
  baseline <- quoted(x$baseline_phase[1])
  c(
    if (worse == 0) {
      sprintf("None of %s is shown to be worse than %s.", total, baseline)
    } else {
      sprintf(
        "%s of %s worse than %s.",
        format_count(worse),
        paste(total, if (worse == 1) "is" else "are"),
        baseline
      )
    },
    if (worse > 0) {
      paste0("The worst is ", row_phrase(results, worst_row(x)), ".")
    },
    better_sentence(results),
    open_sentences(x),
    held_sentence(results)
  )
}

# Of the rows that are `among`, the one that lost most.
worst_row <- function(comparison, among = comparison$verdict == "worse") {
  rows <- which(among)
  utils::head(rows[order(-change_cost(comparison)[rows])], 1)
}

row_name <- function(results, rows) {
  x <- results$comparison
  paste0(
    results$catalogue$name[find_series(results$catalogue, x[rows, ])],
    if (length(unique(x$phase)) > 1) paste(" in", quoted(x$phase[rows]))
  )
}

# The name of a row, with its change and interval. The table below the lead
# gives costs, so a fall in a rate is also told as one.
row_phrase <- function(results, row) {
  one <- results$comparison[row, ]
  change <- format_percent(shown_change(one))
  interval <- shown_interval(one)
  interval <- format_interval(interval$low, interval$high)
  cost <- percent_from_ln(change_cost(one))
  details <- c(
    if (nzchar(interval)) {
      sprintf("%g%% interval %s", 100 * (1 - results$rules$alpha), interval)
    },
    if (one$better %in% "higher" && is_true(cost > 0)) {
      paste("the same work takes", sprintf("%.1f%%", cost), "longer")
    }
  )
  paste0(
    row_name(results, row),
    if (nzchar(change)) paste(", at", change),
    if (length(details) > 0) paste0(" (", paste(details, collapse = "; "), ")")
  )
}

better_sentence <- function(results) {
  x <- results$comparison
  better <- which(x$verdict == "better")
  best <- better[order(change_cost(x)[better])[1]]
  if (length(better) > 0) {
    change <- format_percent(shown_change(x)[best])
    sprintf(
      "%s better%s %s%s.",
      count_of(length(better), "is", "are"),
      if (length(better) > 1) ", most of all" else ":",
      row_name(results, best),
      if (nzchar(change)) paste(", at", change) else ""
    )
  }
}

# Without these, "none is worse" would be read as "nothing happened".
open_sentences <- function(comparison) {
  n <- table(factor(shown_verdict(comparison), shown_verdicts))
  c(
    paste(
      format_count(n[["changed"]]),
      "changed, but it is not known which way is better."
    ),
    paste(count_of(n[["equivalent"]], "is", "are"), "equivalent."),
    paste(count_of(n[["inconclusive"]], "is", "are"), "inconclusive."),
    paste(format_count(n[["untested"]]), "more could not be tested.")
  )[n[c("changed", "equivalent", "inconclusive", "untested")] > 0]
}

# A row that is not shown to be worse may still keep the gate from passing. It
# is named unless a row that is worse has lost more.
held_sentence <- function(results) {
  x <- results$comparison
  is_held <- x$gate_status == 3 & !x$verdict %in% c("worse", "changed")
  least <- max(
    ln_from_percent(notable_loss_pct),
    change_cost(x)[worst_row(x)],
    na.rm = TRUE
  )
  large <- worst_row(
    x,
    is_held & is_true(change_cost(x) > least) & !is.na(x$better)
  )
  other <- worst_row(x, is_held & (!is_untested(x) | x$more_failed))
  if (length(large) > 0) {
    paste0(
      "A large loss was seen, but is not established: ",
      row_phrase(results, large),
      "."
    )
  } else if (length(other) > 0 && !any(x$verdict == "worse")) {
    sprintf(
      "But look at %s: %s.",
      row_name(results, other),
      x$gate_reason[other]
    )
  }
}

untested_answer <- function(results) {
  x <- results$comparison
  if (all(x$more_failed)) {
    return(
      "Nothing could be tested: too many of the later runs failed or gave no
       usable value."
    )
  }
  if (!any(is_true(x$n_before > 0 & x$n_after > 0))) {
    return("Nothing could be tested: no series has values in both phases.")
  }
  top <- worst_row(x, is_true(change_cost(x) > 0) & !is.na(x$better))
  c(
    "Nothing could be tested: there are too few independent runs to tell a
     change from noise.",
    if (length(top) > 0) {
      sprintf(
        "The largest loss seen against %s is %s.",
        quoted(x$baseline_phase[1]),
        row_phrase(results, top)
      )
    } else {
      "The tables show what was seen."
    }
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
