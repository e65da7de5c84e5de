#' Format a comparison for people
#'
#' To put a comparison in a document of your own, turn its numbers into rounded
#' text. The result is ready for [knitr::kable()] or any other table package.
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
  own <- tibble(
    phase = x$phase,
    unit = text(x$unit),
    before = format_sample(x$n_before, x$mean_before, x$sd_before),
    after = format_sample(x$n_after, x$mean_after, x$sd_after),
    change_pct = format_percent(x$change_pct),
    estimate = format_percent(x$estimate),
    interval = format_interval(x$conf.low, x$conf.high),
    method = text(test_field(x$method, "label")),
    p.adjusted = format_p(x$p.adjusted),
    verdict = x$verdict,
    note = text(x$note)
  )
  with_key(key_of(x), own)
}

#' @export
describe_result.perfshift_comparison <- function(x) {
  describe_rows(x)
}

describe_rows <- function(x, key = key_of(x)) {
  is_bare <- is.na(x$estimate) & !is.na(shown_change(x))
  description <- new_description(
    title = comparison_title(x),
    key = key,
    phase = x$phase,
    columns = comparison_text(x, is_bare),
    notes = x$note,
    footnotes = c(
      if (any(is_bare)) "(...) is the bare change of the means.",
      if (any(x$change_formula == "symmetric")) {
        "Changes are in percent of the mean of the two values."
      }
    )
  )
  unit <- unique(x$unit)
  if (length(unit) == 1 && !is.na(unit)) {
    shared <- c(description$shared, paste("unit:", unit))
    description$shared <- paste(shared, collapse = "; ")
  }
  description
}

comparison_text <- function(x, is_bare) {
  change <- format_percent(shown_change(x))
  interval <- stats::setNames(shown_interval(x), c("conf.low", "conf.high"))
  means <- format_percent(x$change_pct)
  verdict <- shown_verdict(x)
  columns <- list(
    Verdict = result_column(verdict, short = "verdict", class = x$verdict),
    Before = value_column(x, "before", x$baseline_phase),
    After = value_column(x, "after", x$phase),
    Unit = result_column(
      x$unit,
      short = if (length(unique(x$unit)) > 1) "unit",
      report_only = TRUE,
      drop_order = 2
    ),
    Change = result_column(
      ifelse(is_bare, paste0("(", change, ")"), change),
      shown_change(x),
      from = "estimate",
      short = "change"
    ),
    Interval = interval_column(interval),
    `Adjusted p` = adjusted_p_column(x),
    `Change of means` = result_column(means, x$change_pct, from = "change_pct"),
    Test = result_column(test_field(x$method, "label"), from = "method")
  )
  if (any(x$failed_before + x$failed_after > 0)) {
    columns$Failed <- result_column(
      sprintf("%d, %d", x$failed_before, x$failed_after),
      x$failed_after,
      from = "failed_before, failed_after",
      short = "failed"
    )
  }
  columns
}

# The typical value of one side, under its phase's own name.
value_column <- function(x, side, phase) {
  from <- paste0("value_", side)
  number_column(
    x[[from]],
    from = from,
    short = if (length(unique(phase)) == 1) phase[1] else side,
    report_only = TRUE,
    drop_order = 3
  )
}
