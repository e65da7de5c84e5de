# The sections of a report that compare phases.

comparison_sections <- function(results) {
  changes <- list(Changes = html_comparison(results))
  swept <- !is.na(results$curves$size$curve)
  sweeps <- list(Sweeps = if (any(swept)) html_sweeps(results))
  if (mean(swept) > 0.5) c(sweeps, changes) else c(changes, sweeps)
}

# The answer comes first in a row, and a doubt stands right beside it.
html_change_table <- function(results, headings = TRUE) {
  comparison <- results$comparison
  doubts <- change_doubts(comparison)
  columns <- report_columns(comparison)
  columns$Note$text[is_true(comparison$note == doubts)] <- ""
  first <- c("Verdict", "Change", "Interval")
  values <- c("Before", "After", "Unit")
  counts <- paste(comparison$n_before, "+", comparison$n_after)
  columns <- c(
    columns[first],
    list(Doubt = doubt_column(doubts)),
    list(`Over time` = course_column(results, comparison)),
    columns[values],
    list(Runs = result_column(counts, comparison$n_after)),
    columns[setdiff(names(columns), c(first, values))]
  )
  # Phases that have names of their own, such as "old", head their columns.
  for (side in c("Before", "After")) {
    phase <- columns[[side]]$short
    if (phase != lower_ascii(side)) {
      names(columns)[names(columns) == side] <- quoted(phase)
    }
  }
  verdict <- shown_verdict(comparison)
  shown <- columns[headings]
  html_series_table(comparison, "Changes", results$catalogue, shown, verdict)
}

# Each row of a comparison, for the script to draw.
changes_data <- function(comparison, catalogue, swept = FALSE) {
  columns <- describe_result(comparison)$columns
  interval <- shown_interval(comparison)
  tibble(
    series = find_series(catalogue, comparison) - 1L,
    phase = comparison$phase,
    estimate = embedded_number(shown_change(comparison)),
    low = embedded_number(interval$low),
    high = embedded_number(interval$high),
    verdict = comparison$verdict,
    text = columns$Change$text,
    interval = columns$Interval$text,
    swept = swept
  )
}

html_comparison <- function(results) {
  comparison <- results$comparison
  swept <- any(!is.na(results$curves$size$curve))
  is_bare <- is.na(comparison$estimate) & !is.na(shown_change(comparison))
  tagList(
    html_chart(
      "changes",
      "Changes",
      sprintf(
        "Each mark is a series' change, and its line is the %g%% interval. An
         arrow means that it runs off the scale.",
        100 * (1 - results$rules$alpha)
      ),
      if (swept) "Message sizes are drawn under Sweeps instead."
    ),
    html_table_hint(
      if (swept) {
        "The sizes of a sweep stay together, in order."
      } else if (comparison$verdict[1] == "worse") {
        "The worst series come first."
      } else {
        "The series are in order of verdict."
      },
      if (any(is_bare)) {
        "A change in brackets compares only the means, without a test."
      },
      if (results$rules$difference == "symmetric") {
        "Changes are in percent of the mean of the two values."
      }
    ),
    html_change_table(results)
  )
}

html_sweeps <- function(results) {
  comparison <- results$comparison
  sweeps <- sweep_changes(comparison)
  worst <- comparison[sweeps$worst, ]
  columns <- list(
    Verdicts = sweeps$counts,
    `Worst change` = describe_result(worst)$columns$Change,
    `At size` = result_column(format_bytes(worst$size), worst$size),
    `By size` = prose_column(sweeps$text)
  )
  columns <- sort_by_cost(columns, worst$better)
  curves <- seq_len(nrow(sweeps))
  tagList(
    html_chart(
      "curves",
      "Sweeps",
      "A sweep is one benchmark run at several message sizes. Each point is the
       change at one size, with its interval if it has one."
    ),
    html_curve_table(results, "size", curves, "Sweeps", columns)
  )
}
