# The sections of a report that compare phases.

findings_sections <- function(found) {
  changes <- list(Changes = html_comparison(found))
  curves <- list(
    Sweeps = if (any(on_curve(found$curves$size))) html_sweeps(found),
    Scaling = if (!is.null(found$trend)) html_scaling(found)
  )
  if (mean(found$swept) > 0.5) c(curves, changes) else c(changes, curves)
}

# No test was made, or none that a change could have passed.
is_untested <- function(comparison) {
  !comparison$testable & comparison$verdict == "inconclusive"
}

is_paired <- function(comparison) {
  is_true(comparison$n_before > 0 & comparison$n_after > 0)
}

# The verdict that the table shows and the filter offers.
filter_verdicts <- function(comparison) {
  replace(comparison$verdict, is_untested(comparison), "untested")
}

# One Change serves the table and the charts. Where no test gave an estimate,
# it is the change of the means, in brackets.
change_column <- function(change, is_bare) {
  text <- format_percent(change)
  is_bare <- is_bare & nzchar(text)
  result_column(replace(text, is_bare, paste0("(", text[is_bare], ")")), change)
}

change_columns <- function(comparison) {
  columns <- report_columns(comparison)
  columns$Verdict$text <- filter_verdicts(comparison)
  columns$Change <- change_column(
    shown_change(comparison),
    is.na(comparison$estimate)
  )
  columns
}

html_change_table <- function(comparison, catalogue, headings = TRUE) {
  html_series_table(
    comparison,
    "Changes",
    catalogue,
    change_columns(comparison)[headings],
    filter_verdicts(comparison)
  )
}

html_comparison <- function(found) {
  comparison <- found$comparison
  bare <- is.na(comparison$estimate) & !is.na(shown_change(comparison))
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

html_sweeps <- function(found) {
  x <- found$comparison
  curves <- found$curves$size
  groups <- unname(split(seq_len(nrow(x)), curves$curve))
  change <- shown_change(x)
  logs <- finite_or_na(log_from_percent(change))
  each <- \(f, type) vapply(groups, f, type)
  sweeps <- tibble(
    curves$key,
    phase = curves$phase,
    n_sizes = lengths(groups),
    estimate = percent_from_log(each(
      \(rows) mean(logs[rows], na.rm = TRUE),
      0
    )),
    curve = each(\(rows) sweep_text(x$size[rows], change[rows]), "")
  )
  columns <- list(
    `Typical change` = change_column(
      sweeps$estimate,
      each(\(rows) anyNA(x$estimate[rows]), NA)
    ),
    `By size` = prose_column(sweeps$curve),
    Sizes = evidence_text(x, groups)
  )
  tagList(
    html_chart(
      "curves",
      "Sweeps",
      "Each point is the Change at one size, with its interval if it has one.
       The typical change is their geometric mean."
    ),
    html_curve_table(
      found,
      "size",
      seq_along(groups),
      "Sweeps",
      columns,
      sweeps
    )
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
