# The sections of a report that compare phases.

findings_sections <- function(found) {
  changes <- list(Changes = html_comparison(found))
  curves <- list(Scaling = if (!is.null(found$trend)) html_scaling(found))
  if (mean(found$swept) > 0.5) c(curves, changes) else c(changes, curves)
}

# The comparison's columns, with one Change for its table and its charts. Where
# there is no estimate, that is the change of the means, in brackets.
change_columns <- function(comparison) {
  columns <- report_columns(comparison)
  change <- dplyr::coalesce(comparison$estimate, comparison$change_pct)
  text <- format_percent(change)
  bare <- is.na(comparison$estimate) & !is.na(change)
  columns$Change <- result_column(
    ifelse(bare, paste0("(", text, ")"), text),
    change
  )
  columns
}

# What the filter offers as a row's verdicts.
filter_verdicts <- function(comparison) {
  paste0(comparison$verdict, ifelse(comparison$testable, "", " untested"))
}

html_change_table <- function(comparison, catalogue) {
  html_series_table(
    comparison,
    "Changes",
    catalogue,
    change_columns(comparison),
    filter_verdicts(comparison)
  )
}

html_comparison <- function(found) {
  comparison <- found$comparison
  bare <- is.na(comparison$estimate) & !is.na(comparison$change_pct)
  tagList(
    html_chart(
      "changes",
      "Changes",
      sprintf(
        "Marks are the table's Change, and lines its %g%% interval. An arrow
         marks what runs off the scale.",
        100 * (1 - found$rules$alpha)
      ),
      if (any(found$swept)) "The points of sweeps are drawn as curves instead."
    ),
    tags$p(
      class = "small",
      "Worst first.",
      if (any(found$swept)) "The points of a sweep stay together, in order.",
      if (any(bare)) "A change in brackets is that of the means, with no test.",
      html_open_hint()
    ),
    html_change_table(comparison, found$catalogue)
  )
}

html_open_hint <- function() {
  tags$span(
    class = "on-screen",
    "Click a row, or press Enter on it, to open its series."
  )
}

html_scaling <- function(found) {
  trend <- found$trend
  curves <- found$curves$nodes
  curve <- vctrs::vec_match(
    tibble(key_of(trend), phase = trend$phase),
    tibble(curves$key, phase = curves$phase)
  )
  tagList(
    tags$p(
      "Does the change grow with the node count? The table gives the growth of
       the after/before ratio for each doubling, within the range measured."
    ),
    html_chart(
      "curves",
      "Scaling",
      "Each point is a series' Change, with its interval. The growth is fitted
       to the changes of the means instead, as their variances give the weights,
       so the two can differ where there are outliers."
    ),
    html_curve_table(
      found,
      "nodes",
      curve,
      "Scaling",
      report_columns(trend),
      trend
    )
  )
}
