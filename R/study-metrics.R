# Plots of the study's per-metric tables, for its report and vignettes. The
# papers have none.

# Every metric of one table, in the table's order, with a panel for each
# application and node count.
plot_study_metrics <- function(source, table) {
  summaries <- study_summaries(source, table = table)
  rows <- tidy(compare_summaries(summaries))
  names <- short_metrics(summaries$metric)
  rows$name <- factor(short_metrics(rows$metric), rev(unique(names)))
  rows$app <- factor(rows$app, unique(summaries$app))
  # Applications that share their metrics stand side by side, others in rows.
  shared <- all(startsWith(summaries$app, summaries$app[1]))
  rows$panel <- full_labels(rows[c(if (shared) "app", "nodes")])
  rows$panel <- sub(", ", "\n", rows$panel, fixed = TRUE)
  rows$panel <- factor(rows$panel, unique(rows$panel[order(rows$app)]))

  ggplot2::ggplot(
    rows,
    ggplot2::aes(.data$estimate, .data$name, colour = .data$verdict)
  ) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      na.rm = TRUE,
      show.legend = FALSE
    ) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$verdict), size = 1.8) +
    ggplot2::facet_grid(
      rows = if (!shared) ggplot2::vars(.data$app),
      cols = ggplot2::vars(.data$panel),
      scales = "free_y",
      space = "free_y"
    ) +
    ggplot2::scale_x_continuous(labels = percent_labels, n.breaks = 4) +
    scale_verdict() +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      title = paste0(table_name(source, table), ", drawn"),
      x = "Change of the mean",
      y = NULL,
      caption = caption_text(
        "A fall is worse for a rate, and a rise for a time. The 95% intervals
         and verdicts are ours, by Welch's test on the rounded summaries,
         adjusted for the number of rows."
      ),
      alt = paste0(
        "Percent change of each metric, with its interval: ",
        verdict_counts(rows$verdict),
        "."
      )
    ) +
    theme_perfshift() +
    ggplot2::theme(
      legend.location = "plot",
      panel.spacing.x = ggplot2::unit(0.9, "lines"),
      strip.text.y = ggplot2::element_text(angle = 0)
    )
}

# The inches that `plot_study_metrics()` needs.
study_metrics_height <- function(source, table) {
  rows <- study_summaries(source, table = table)
  rows$app <- sub(".local", "", rows$app, fixed = TRUE)
  2.1 + 0.16 * dplyr::n_distinct(rows$app, short_metrics(rows$metric))
}

# Drops the words that a table repeats in row after row.
short_metrics <- function(metric) {
  filler <- c(
    " Floating-Point Performance",
    " Aggregate",
    "Average ",
    "Molecular Dynamics ",
    "Time Spent in (?=MP2|Res)",
    " \\(DGEMM\\)"
  )
  gsub(paste(filler, collapse = "|"), "", metric, perl = TRUE)
}

# The supplement's comparisons, with each printed difference as `extra_time`:
# the percentage by which the same work takes longer.
study_costs <- function() {
  rows <- perfshift::published_tables
  rows <- rows[rows$source == "supplement", ]
  ratio <- 1 + as.numeric(rows$diff_pct) / 100
  sign <- cost_sign(infer_better(rows$unit, rows$metric))
  tibble(
    system = rows$cluster,
    rows[c("app", "nodes", "metric", "different")],
    change_pct = as.numeric(rows$diff_pct),
    extra_time = ratio_percent(ratio^sign)
  )
}

plot_study_costs <- function() {
  rows <- study_costs()
  rows$app <- factor(rows$app, rev(unique(rows$app)))
  rows$system <- factor(
    paste(rows$system, "cluster"),
    c("test cluster", "production cluster")
  )
  ggplot2::ggplot(rows, ggplot2::aes(.data$extra_time, .data$app)) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$different),
      position = ggplot2::position_jitter(width = 0, height = 0.25, seed = 1),
      alpha = 0.6
    ) +
    ggplot2::facet_wrap(
      "system",
      ncol = 1,
      scales = "free_y",
      space = "free_y"
    ) +
    ggplot2::scale_x_continuous(labels = percent_labels) +
    ggplot2::scale_shape_manual(
      "Printed as",
      values = c(Y = 16, N = 1),
      breaks = c("Y", "N"),
      labels = c("different", "not different")
    ) +
    ggplot2::labs(
      title = "Every metric of the supplement",
      x = "Extra time for the same work",
      y = NULL,
      caption = caption_text(
        "A dot is one printed difference. A rate that halves counts as 100%
         extra time."
      ),
      alt = "Most metrics lose under 30%. ENZO and HPCC have the worst losses."
    ) +
    theme_perfshift()
}

enzo_steps <- c(
  `Hydro Equations Solving Time` = "Hydro solver",
  `Wall Clock Time` = "Whole run",
  `Gravitational Potential Field Computing Time` = "Gravity",
  `Communication Transpose Time` = "Communication"
)

plot_enzo_steps <- function(ncol = length(enzo_steps)) {
  summaries <- study_summaries("supplement", table = 6)
  summaries$metric <- factor(enzo_steps[summaries$metric], enzo_steps)
  compare_summaries(summaries[!is.na(summaries$metric), ]) |>
    plot_scaling(ncol = ncol) +
    facet_panels("fixed", ncol) +
    ggplot2::labs(
      title = "The patches' cost in ENZO's steps",
      x = "Number of nodes",
      y = "Change in time",
      caption = "From the supplement's Table 6, with 95% intervals."
    )
}
