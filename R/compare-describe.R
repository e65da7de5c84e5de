#' Format a comparison for people
#'
#' Turns a comparison's numbers into rounded text, ready for [knitr::kable()] or
#' any other table package.
#'
#' @inheritParams scaling_trend
#' @returns A tibble with the series columns unchanged, and the character
#'   columns `phase`, `unit`, `before` and `after` (mean, standard deviation and
#'   count), `change_pct`, `estimate`, `interval`, `method`, `p.adjusted`,
#'   `verdict` and `note`. What is missing is an empty string.
#' @export
#' @examples
#' format_comparison(compare_runs(study_runs()))
format_comparison <- function(comparison) {
  x <- as_result(comparison, "comparison")
  text <- function(column) blank_missing(column, column)
  with_key(
    key_of(x),
    tibble(
      phase = x$phase,
      unit = text(x$unit),
      before = format_sample(x$n_before, x$mean_before, x$sd_before),
      after = format_sample(x$n_after, x$mean_after, x$sd_after),
      change_pct = format_percent(x$change_pct),
      estimate = format_percent(x$estimate),
      interval = format_interval(x$conf.low, x$conf.high),
      method = text(describe_methods(x$method, "label")),
      p.adjusted = format_p(x$p.adjusted),
      verdict = x$verdict,
      note = text(x$note)
    )
  )
}

# What stands in for the columns that an earlier release did not write.
added_columns <- function(x) {
  list(
    testable = !is.na(x$p.value),
    replicates_before = x$n_before,
    replicates_after = x$n_after,
    failed_before = 0L,
    failed_after = 0L,
    lost_pct = 0,
    widening = 1,
    pooled = NA_character_,
    n_needed = NA_integer_,
    size = NA_real_,
    node_hours = NA_real_
  )
}

# `as_result()`, with every column.
as_comparison <- function(x, arg = caller_arg(x), call = caller_env()) {
  result <- as_result(x, "comparison", arg, call)
  added <- added_columns(result)
  absent <- setdiff(names(added), names(result))
  result[absent] <- lapply(added[absent], vctrs::vec_recycle, nrow(result))
  result
}

comparison_shape <- list(
  columns = c(
    "phase",
    "unit",
    "better",
    "n_before",
    "mean_before",
    "sd_before",
    "median_before",
    "n_after",
    "mean_after",
    "sd_after",
    "median_after",
    "change_pct",
    "estimate",
    "conf.low",
    "conf.high",
    "method",
    "statistic",
    "p.value",
    "p.adjusted",
    "significant",
    "verdict",
    "note",
    names(added_columns(NULL))
  ),
  row = "phase",
  added = names(added_columns(NULL)),
  noun = "a comparison",
  made_by = c("compare_runs", "compare_summaries")
)

#' @export
describe_result.perfshift_comparison <- function(x) {
  x <- as_comparison(x)
  text <- format_comparison(x)
  # A series that cannot be tested still shows the difference of its means.
  rough <- is.na(x$estimate) & !is.na(x$change_pct)
  tests <- unique(x$method[!is.na(x$method)])
  description <- new_description(
    title = comparison_title(x, tests),
    key = key_of(x),
    phase = x$phase,
    columns = list(
      Verdict = result_column(
        x$verdict,
        short = "verdict",
        brief = told_verdict(x),
        class = x$verdict
      ),
      Change = estimate_column(
        x,
        brief = ifelse(rough, paste0("(", text$change_pct, ")"), text$estimate)
      ),
      Interval = interval_column(x),
      `Adjusted p` = result_column(
        text$p.adjusted,
        x$p.adjusted,
        from = "p.adjusted",
        short = "p.adj"
      ),
      Before = result_column(
        text$before,
        x$mean_before,
        from = "mean_before",
        short = "before",
        brief = format_number(x$mean_before),
        report_only = TRUE
      ),
      After = result_column(
        text$after,
        x$mean_after,
        from = "mean_after",
        short = "after",
        brief = format_number(x$mean_after),
        report_only = TRUE
      ),
      Unit = result_column(
        text$unit,
        short = if (length(unique(x$unit)) > 1) "units",
        report_only = TRUE
      ),
      `Change of means` = result_column(
        text$change_pct,
        x$change_pct,
        from = "change_pct"
      ),
      Test = result_column(
        text$method,
        from = "method",
        short = if (length(tests) > 1) "test"
      )
    ),
    notes = x$note,
    footnotes = if (any(rough)) "(...) is the bare difference of means."
  )
  description$shared <- shared_with_unit(key_of(x), x$unit)
  if (any(x$failed_before + x$failed_after > 0)) {
    description$columns$Failed <- result_column(
      sprintf("%d, %d", x$failed_before, x$failed_after),
      x$failed_after,
      from = "failed_before, failed_after",
      short = "failed"
    )
  }
  description$digest <- function(all) digest_comparison(x, description, all)
  description
}

shared_with_unit <- function(key, unit) {
  unit <- unique(unit)
  shared <- c(
    shared_label(key),
    if (length(unit) == 1 && !is.na(unit)) paste("unit:", unit)
  )
  if (length(shared) > 0) paste(shared, collapse = "; ")
}

# An inconclusive series that had no test is called what it is.
told_verdict <- function(x) {
  replace(x$verdict, is.na(x$p.value), "untested")
}

comparison_title <- function(x, tests) {
  untested <- sum(is.na(x$p.value))
  paste0(
    cli::pluralize("{nrow(x)} comparison{?s}"),
    if (length(tests) == 1 && tests %in% named_tests()) {
      sprintf(" by %s's test", describe_methods(tests, "label"))
    } else if (length(tests) == 1) {
      paste(" by", describe_methods(tests, "title"))
    },
    ": ",
    verdict_counts(x$verdict),
    if (untested > 0) sprintf(" (%s not tested)", format_count(untested))
  )
}

# How bad each row's change is, as a log ratio. Unknown directions count as bad.
change_cost <- function(comparison) {
  change <- first_known(comparison$estimate, comparison$change_pct)
  size <- log_from_percent(change)
  first_known(size * cost_sign(comparison$better), abs(size))
}

# Findings first, and the costliest first among those of one verdict.
worst_first <- function(comparison) {
  urgency <- c("worse", "changed", "better", "inconclusive", "equivalent")
  cost <- change_cost(comparison)
  cost <- ifelse(comparison$verdict == "better", -cost, cost)
  rank <- order(order(match(comparison$verdict, urgency), -cost))
  # A sweep stays together, in order of size, where its worst size would stand.
  sweep <- find_sweeps(as_comparison(comparison))$sweep
  at <- which(!is.na(sweep))
  worst <- group_first(sweep[at], max(0, sweep[at]), rank[at])
  rank[at] <- rank[at][worst][sweep[at]]
  comparison[order(rank, column_or(comparison, "size", NA)), ]
}
