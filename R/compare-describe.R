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
    "testable"
  ),
  row = "phase",
  added = "testable",
  noun = "a comparison",
  made_by = c("compare_runs", "compare_summaries")
)

#' @export
describe_result.perfshift_comparison <- function(x) {
  text <- format_comparison(x)
  # A series that cannot be tested still shows the difference of its means.
  rough <- is.na(x$estimate) & !is.na(x$change_pct)
  tests <- unique(x$method[!is.na(x$method)])
  new_description(
    title = paste0(
      cli::pluralize("{nrow(x)} comparison{?s}"),
      if (length(tests) == 1) {
        sprintf(" by %s's test", describe_methods(tests, "label"))
      },
      ": ",
      verdict_counts(x$verdict)
    ),
    key = key_of(x),
    phase = x$phase,
    columns = list(
      Verdict = verdict_column(x),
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
      Before = result_column(text$before, x$mean_before, report_only = TRUE),
      After = result_column(text$after, x$mean_after, report_only = TRUE),
      Unit = result_column(text$unit, report_only = TRUE),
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
}

# How bad each row's change is, as a log ratio. Unknown directions count as bad.
change_cost <- function(comparison) {
  change <- dplyr::coalesce(comparison$estimate, comparison$change_pct)
  size <- log1p(pmax(change, -100) / 100)
  dplyr::coalesce(size * cost_sign(comparison$better), abs(size))
}

# Findings first, and the costliest first among those of one verdict.
worst_first <- function(comparison) {
  urgency <- c("worse", "changed", "better", "inconclusive", "equivalent")
  cost <- change_cost(comparison)
  cost <- ifelse(comparison$verdict == "better", -cost, cost)
  comparison[order(match(comparison$verdict, urgency), -cost), ]
}
