# What a report says of targets, on its first screen and in their own section.

target_names <- function(targets) {
  row_labels(key_of(targets), target_phases(targets))
}

target_columns <- function(targets) {
  columns <- report_columns(targets)
  columns[union("Verdict", names(columns))]
}

# The targets that `perfshift compare --targets` would not pass.
html_open_targets <- function(targets) {
  open <- targets$gate_status > 0
  if (!any(open)) {
    return(NULL)
  }
  columns <- target_columns(targets[open, ])
  html_short_table(
    c(
      list(Series = result_column(target_names(targets)[open])),
      columns[c("Verdict", "Target", "Typical", "Unit", "Difference", "Note")]
    ),
    targets$verdict[open] == "missed"
  )
}

# A target that fits no series has nothing to open, so it has a table of its
# own.
html_targets <- function(results) {
  targets <- results$targets
  known <- !is.na(find_series(results$catalogue, targets))
  labels <- target_names(targets)
  tagList(
    if (any(known)) {
      rows <- targets[known, ]
      tagList(
        html_table_hint(
          "Missed targets come first. The difference is that of the typical run
           from the target."
        ),
        html_series_table(
          rows,
          "Targets",
          results$catalogue,
          target_columns(rows),
          labels = labels[known]
        )
      )
    },
    if (!all(known)) {
      rows <- targets[!known, ]
      columns <- c(list(Series = labels[!known]), target_columns(rows))
      html_table(columns, "Targets without runs")
    }
  )
}
