#' @rdname project_impact
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_impact <- function(object, ...) {
  check_dots()
  object <- result_to_draw(object, "impact")
  totals <- glance(object)
  rows <- plain_tibble(object)
  rows$panel <- factor(
    match(rows$workload, totals$workload),
    labels = paste0(totals$workload, ": ", format_percent(totals$impact_pct))
  )
  rows$activity <- factor(rows$activity, rev(unique(rows$activity)))

  ggplot2::ggplot(
    rows,
    ggplot2::aes(x = .data$impact_pct, y = .data$activity)
  ) +
    ggplot2::geom_col(fill = verdict_colours[["worse"]], width = 0.7) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_text(
      ggplot2::aes(
        x = pmax(.data$impact_pct, 0),
        label = format_percent(.data$impact_pct)
      ),
      hjust = -0.15,
      size = 3.3
    ) +
    ggplot2::scale_x_continuous(
      labels = percent_labels,
      expand = ggplot2::expansion(c(0.03, 0.4))
    ) +
    facet_panels("fixed", NULL) +
    ggplot2::labs(
      x = "Added wall time",
      y = NULL,
      alt = paste0(
        "Wall time added by each activity. ",
        toString(levels(rows$panel)),
        "."
      )
    ) +
    theme_perfshift()
}
