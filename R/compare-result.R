# A comparison's columns, and what people are shown of each row. The console,
# the plots and the report only lay this out.

# The part `block` is that of `settling_block()`.
comparison_shape <- list(
  # fmt: skip
  columns = c(
    "phase", "unit", "better", "n_before", "mean_before", "sd_before",
    "median_before", "n_after", "mean_after", "sd_after", "median_after",
    "change_pct", "estimate", "conf.low", "conf.high", "method", "statistic",
    "p.value", "p.adjusted", "significant", "verdict", "note", "testable",
    "replicates_before", "replicates_after", "failed_before", "failed_after",
    "lost_pct", "widening", "pooled", "n_needed", "size", "node_hours",
    "baseline_phase", "tolerance_pct", "change_formula", "value_before",
    "value_after", "gate_status", "gate_reason", "drift_before", "bend_before",
    "drift_after", "bend_after", "doubt", "more_failed", "cost_pct",
    "conf_level"
  ),
  row = "phase",
  may_be_key = "size",
  parts = "block",
  noun = "a comparison",
  made_by = c("compare_runs", "compare_summaries")
)

# No test was made, or none that any change could have passed.
is_untested <- function(x) {
  !x$testable & x$verdict == "inconclusive"
}

shown_verdict <- function(x) {
  replace(x$verdict, is_untested(x), "untested")
}

# "3 worse; cannot tell for 2, because the runs are too few"
shown_counts <- function(x) {
  tally_sentence(x$verdict, verdicts, why_unknown(x))
}

# For a row that is inconclusive, what is wrong with its runs.
why_unknown <- function(x) {
  untested <- is_untested(x)
  fewest <- pmin(x$replicates_before, x$replicates_after)
  is_absent <- x$n_before == 0 | x$n_after == 0
  failed <- ifelse(x$n_after == 0, x$failed_after, x$failed_before)
  is_doubted <- !is.na(x$doubt) & (is.na(x$n_needed) | x$gate_status == 3L)
  is_few <- untested & (fewest == 1 | !is.na(x$p.value))
  half <- x$tolerance_pct / 2
  is_near <- pmax(x$conf.low, -x$conf.high) > half & abs(x$estimate) <= 2 * half
  first_known(
    note_if(is_absent & failed > 0, "failed"),
    note_if(is_absent, "of a phase are missing or unusable"),
    note_if(is_few | (!is.na(x$n_needed) & fewest < 3), "are too few"),
    note_if(untested, "allow no test"),
    note_if(is_doubted, "are in doubt"),
    note_if(is.na(x$n_needed), "do not settle it"),
    note_if(is_near, "put the change near the tolerance") %|% "vary too much"
  )
}

# The change that people are shown, in percent: the test's estimate, or the bare
# change of the means where there is none.
shown_change <- function(x) {
  in_formula(x, x$estimate) %|% as.double(x$change_pct)
}

shown_interval <- function(x) {
  list(low = in_formula(x, x$conf.low), high = in_formula(x, x$conf.high))
}

# A percent of the baseline, restated by the comparison's `difference`.
in_formula <- function(x, percent) {
  percent <- as.double(percent)
  at <- which(x[["change_formula"]] == "symmetric")
  symmetric <- percent_change(100, 100 + percent[at], difference = "symmetric")
  replace(percent, at, symmetric)
}

# The logarithm of the ratio behind `shown_change()`, where there is a ratio.
ln_change <- function(x) {
  of_means <- ifelse(x$mean_before > 0, x$mean_after / x$mean_before, NA_real_)
  ln_from_percent(as.double(x$estimate) %|% ratio_percent(as.double(of_means)))
}

# The degrees of freedom of each row's test, as far as its counts tell.
change_df <- function(x) {
  of_after <- ifelse(x$method %in% "paired", 0, x$replicates_after - 1)
  df <- x$replicates_before - 1 + of_after
  replace(pmax(df, 1), x$method %in% "assumed", Inf)
}

# The standard error of `ln_change()` that each row's interval implies, or `NA`.
ln_change_error <- function(x) {
  ln <- \(end) ln_from_percent(as.double(end))
  critical <- stats::qt((1 + x$conf_level) / 2, change_df(x))
  error <- (ln(x$conf.high) - ln(x$conf.low)) / (2 * critical)
  finite_or_na(replace(error, which(error == 0), NA))
}

# How bad each row's change is, as the logarithm of a ratio. Unknown directions
# count as bad.
change_cost <- function(comparison) {
  measured_loss(ln_change(comparison), comparison$better)
}

# 1 for the row that most needs attention. A row that holds the gate comes
# before good news, and an equivalent one last.
urgency_rank <- function(x) {
  is_finding <- x$verdict %in% c("worse", "changed")
  group <- replace(x$verdict, x$gate_status %in% 3L & !is_finding, "held")
  urgent <- c("worse", "changed", "held", "better", "inconclusive")
  group <- match(group, c(urgent, "equivalent"))
  cost <- change_cost(x)
  size <- ifelse(x$verdict == "better", -cost, cost)
  order(order(group, -size))
}
