# The sentences that a comparison leads with.

comparison_lead <- function(x) {
  c(
    comparison_answer(x),
    if (!all(is_untested(x))) paste0(comparison_title(x), "."),
    machine_cost_sentence(x)
  )
}

comparison_answer <- function(x) {
  change <- shown_change(x)
  size <- abs(ln_change(x))
  found <- function(verdict) {
    hit <- x$verdict == verdict
    if (nrow(x) == 1 && hit) {
      amount <- if (is.finite(change)) paste(":", format_percent(change))
      return(paste0("It got ", verdict, amount, "."))
    }
    verb <- paste("got", verdict)
    sum_up(x, hit, verb, change, size = size, worst = verdict == "worse")
  }
  untested <- is_untested(x)
  answer <- c(found("worse"), found("better"))
  if (all(untested)) {
    answer <- cannot_tell_any(why_unknown(x), row_noun(x))
  } else if (!any(x$verdict == "worse") && (nrow(x) > 1 || is.null(answer))) {
    answer <- c(answer, "Nothing is shown to be worse.")
  }

  # Without these, "nothing is worse" would be read as "all is well".
  labels <- row_labels(key_of(x), x$phase)
  rows <- order(urgency_rank(x))
  first <- \(is_such) utils::head(rows[is_true(is_such)[rows]], 1)
  failing <- first(x$more_failed)
  held <- first(x$gate_status == 3L & !untested & !x$more_failed)
  seen <- first(untested & cost_sign(x$better) * change > 0)
  change <- format_percent(change)
  amount <- ifelse(nzchar(change[held]), sprintf(" (%s)", change[held]), "")
  cautions <- c(
    sprintf(
      "In %s series, many more runs failed than before%s %s.",
      format_count(sum(x$more_failed)),
      if (sum(x$more_failed) > 1) ", as in" else ":",
      labels[failing]
    ),
    sprintf("But look at %s%s: %s.", labels[held], amount, x$gate_reason[held]),
    sprintf(
      "Without a test, %s seen is %s%s.",
      if (nrow(x) > 1) "the largest loss" else "the loss",
      change[seen],
      if (nrow(x) > 1) paste(", in", labels[seen]) else ""
    )
  )
  paste(c(answer, cautions), collapse = " ")
}

# "13 comparisons by Welch's test: 11 worse, 2 equivalent"
comparison_title <- function(x) {
  tests <- unique(x$method[!is.na(x$method)])
  paste0(
    format_count(nrow(x)),
    if (nrow(x) == 1) " comparison" else " comparisons",
    if (length(tests) == 1 && tests %in% named_tests()) {
      sprintf(" by %s's test", test_field(tests, "label"))
    } else if (length(tests) == 1) {
      paste(" by", test_field(tests, "title"))
    },
    ": ",
    shown_counts(x)
  )
}

# Slurm's records give the cost to the whole machine. They hold times, so the
# cost has the same sign and size as the changes in the table.
machine_cost_sentence <- function(x) {
  if (!any(is_true(x$node_hours > 0)) || !all(x$better %in% "lower")) {
    return(NULL)
  }
  whole <- summarise_changes(x, by = NULL, weight = "node_hours")
  cost <- typical_cost_text(whole)
  sprintf(
    "Weighted by the baseline's node-hours, %s for the whole machine%s %s.",
    ifelse(whole$unclear, "the runs cannot tell the change", "the change"),
    if (nrow(whole) > 1) paste0(" in \"", whole$phase, "\"") else "",
    ifelse(whole$unclear, "from noise", paste("is", cost))
  )[nzchar(cost)]
}
