# The sentences that a comparison leads with.

comparison_answer <- function(x) {
  labels <- row_labels(key_of(x), x$phase)
  change <- format_percent(shown_change(x))
  rank <- urgency_rank(x)
  top <- which.min(rank)
  worse <- sum(x$verdict == "worse")
  answer <- if (worse > 0 && nrow(x) == 1) {
    paste0("It got worse", if (nzchar(change)) paste(":", change), ".")
  } else if (worse > 0) {
    sprintf(
      "%s of %s %s got worse%s %s%s.",
      format_count(worse),
      format_count(nrow(x)),
      if (length(unique(x$phase)) > 1) "comparisons" else "series",
      if (worse > 1) ", most of all" else ":",
      labels[top],
      if (nzchar(change[top])) paste0(" (", change[top], ")") else ""
    )
  } else if (all(is_untested(x))) {
    cost <- cost_sign(x$better) * ln_change(x)
    top <- if (nrow(x) > 1 && any(is_true(cost > 0))) which.max(cost)
    c(
      "Nothing could be tested.",
      sprintf("The largest loss seen is %s, in %s.", change[top], labels[top])
    )
  } else {
    "Nothing is shown to be worse."
  }

  # Without these, "nothing is worse" would be read as "all is well".
  failing <- sum(x$more_failed)
  held <- which(x$gate_status %in% 3L & !is_untested(x))
  held <- held[which.min(rank[held])]
  caution <- if (failing > 0) {
    paste(
      "In",
      format_count(failing),
      "series, many more runs failed than before."
    )
  } else if (worse == 0 && length(held) > 0) {
    paste0("But look at ", labels[held], ": ", x$gate_reason[held], ".")
  }
  paste(c(answer, caution), collapse = " ")
}

# "13 comparisons by Welch's test: 11 worse, 2 inconclusive"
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
    paste(
      "Weighted by the baseline's node-hours,",
      "the change for the whole machine%s is %s."
    ),
    if (nrow(whole) > 1) paste0(" in \"", whole$phase, "\"") else "",
    cost
  )[nzchar(cost)]
}

# Beyond this many rows, nobody takes the table in at a glance.
most_rows_alone <- 20

# "Worse by app: IOR 12 of 14, OSU 3 of 60."
worse_apps_sentence <- function(x) {
  apps <- vctrs::vec_unique_count(column_or(x, "app", NA))
  if (nrow(x) <= most_rows_alone || apps %in% c(1, nrow(x))) {
    return(NULL)
  }
  apps <- vctrs::vec_split(x$verdict == "worse", as.character(x$app))
  worse <- vapply(apps$val, sum, 0L)
  hit <- order(-worse)[seq_len(sum(worse > 0))]
  counts <- paste(apps$key, worse, "of", lengths(apps$val))[hit]
  if (length(hit) > 0) {
    paste0("Worse by app: ", toString(first_few(counts)), ".")
  }
}
