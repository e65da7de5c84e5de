#' @rdname compare_spread
#' @param max_series Number. The most series to draw.
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_spread <- function(object, ..., max_series = 40) {
  check_dots()
  rows <- result_to_draw(object, "spread")
  axis <- "Change in the spread between runs"
  alt <- "Percent change of each series' spread, with its confidence interval."
  plot_intervals(widest_first(rows), max_series) +
    scale_verdict() +
    ggplot2::labs(x = axis, alt = sprintf("%s %s.", alt, spread_title(rows)))
}
