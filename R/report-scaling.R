# The section of a report that follows the runs over their node counts.

html_scaling <- function(results) {
  if (!is.null(results$trend)) {
    html_growth(results)
  } else if (!is.null(results$speedup)) {
    columns <- report_columns(results$speedup)
    columns$Finding <- note_column(columns$Finding$text)
    # This interval is that of the efficiency, not of a change.
    names(columns)[names(columns) == "Interval"] <- "Its interval"
    tagList(
      html_speedup_chart(results$speedup),
      html_table_hint(describe_result(results$speedup)$footnotes),
      html_series_table(results$speedup, "Scaling", results$catalogue, columns)
    )
  }
}

# The first screen has room for the findings of this many curves.
most_curves_told <- 4

# The result's own answer, and then what it finds for each curve.
scaling_answers <- function(speedup) {
  curves <- summarise_curves(speedup)
  labels <- series_labels(curves[names(curve_key(speedup))])
  findings <- paste0(labels, ": ", curves$finding)
  c(title_sentence(speedup), findings[nrow(curves) %in% 2:most_curves_told])
}

html_speedup_chart <- function(speedup) {
  html_chart(
    "scaling",
    "Scaling",
    "Speedup is measured against the smallest node count. The dashed line is",
    if (speedup$scaling[1] == "strong") {
      "ideal strong scaling, where twice the nodes do the same work in half the
       time."
    } else {
      "ideal weak scaling, where twice the nodes do twice the work in the same
       time."
    },
    "Efficiency is the speedup in percent of the ideal."
  )
}

html_growth <- function(results) {
  trend <- results$trend
  curves <- results$curves$nodes
  columns <- sort_by_cost(report_columns(trend), trend$better)
  curve <- vctrs::vec_match(
    tibble(key_of(trend), phase = trend$phase),
    tibble(curves$key, phase = curves$phase)
  )
  tagList(
    html_chart(
      "curves",
      "Scaling",
      "Each point is the change at one node count, with its interval."
    ),
    if (!is.null(results$speedup)) html_speedup_chart(results$speedup),
    html_table_hint(
      "Does the change grow with the node count? The table says how much the
       ratio of after to before grows each time the nodes double."
    ),
    html_curve_table(results, "nodes", curve, "Scaling", columns)
  )
}

# A chart shows the phases of one benchmark over all its node counts.
speedups_data <- function(results) {
  rows <- results$speedup[is_true(results$speedup$speedup > 0), ]
  key <- key_of(rows)
  charts <- vctrs::vec_group_id(curve_key(rows))
  names <- full_labels(curve_key(rows)[!duplicated(charts), ])
  list(
    scalings = tibble(name = printable(names)),
    speedups = tibble(
      scaling = as.vector(charts) - 1L,
      series = find_series(results$catalogue, rows) - 1L,
      phase = match(rows$phase, results$index$phases) - 1L,
      x = embedded_number(log2(key$nodes)),
      tick = label_text(key$nodes),
      speedup = embedded_number(rows$speedup),
      low = embedded_number(rows$speedup_low),
      high = embedded_number(rows$speedup_high),
      ideal = embedded_number(rows$ideal),
      text = sprintf(
        "%s: speedup %s, efficiency %.0f%%",
        full_labels(key["nodes"]),
        format_number(rows$speedup, 3),
        rows$efficiency
      )
    )
  )
}
