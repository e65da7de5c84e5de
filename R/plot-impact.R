#' @rdname project_impact
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_impact <- function(object, ...) {
  check_dots()
  object <- result_to_draw(object, "impact")
  totals <- glance(object)
  rows <- plain_tibble(object)
  labels <- paste0(totals$workload, ": ", format_percent(totals$impact_pct))
  rows$panel <- factor(match(rows$workload, totals$workload), labels = labels)
  rows$activity <- factor(rows$activity, rev(unique(rows$activity)))
  rows$.x <- pmax(rows$impact_pct, 0)
  rows$.text <- format_percent(rows$impact_pct)
  numbers <- aes_of(x = ".x", label = ".text")
  room <- ggplot2::expansion(c(0.03, 0.6))
  alt <- paste0("Wall time added by each activity. ", toString(labels), ".")

  ggplot2::ggplot(rows, aes_of(x = "impact_pct", y = "activity")) +
    ggplot2::geom_col(fill = verdict_colours[["worse"]], width = 0.7) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_text(numbers, hjust = -0.15, size = 3.3) +
    ggplot2::scale_x_continuous(labels = percent_labels, expand = room) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    facet_panels("fixed", NULL) +
    ggplot2::labs(x = "Added wall time", y = NULL, alt = alt) +
    theme_perfshift()
}
