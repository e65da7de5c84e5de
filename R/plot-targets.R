#' @rdname compare_targets
#' @param max_series Number. The most series to draw.
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_targets <- function(object, ..., max_series = 40) {
  check_dots()
  rows <- missed_first(result_to_draw(object, "targets"))
  like <- c("worse", "inconclusive", "inconclusive", "better")
  colours <- stats::setNames(verdict_colours[like], target_verdicts)
  drawn <- setdiff(target_verdicts, "no runs")
  labels <- row_labels(key_of(rows), target_phases(rows))
  labels <- paste0(labels, ifelse(rows$verdict == "no runs", " (no runs)", ""))
  caption <- if ("single run" %in% rows$method) {
    "A point with no line is a single run."
  }
  axis <- "Difference of the measured value from its target"
  alt <- "Percent difference of each series from its target. %s."

  plot_intervals(rows, max_series, caption = caption, labels = labels) +
    scale_marks(colours, c(17, 1, 4, 15), breaks = drawn) +
    ggplot2::labs(x = axis, alt = sprintf(alt, targets_title(rows)))
}
