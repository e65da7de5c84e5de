# Base R's `plot()` draws whatever `autoplot()` does.

#' @rdname print-methods
#' @export
plot.perfshift_result <- function(x, ...) {
  # As in base R, it is drawn even inside a loop or a function.
  invisible(print(ggplot2::autoplot(x, ...)))
}

#' @export
plot.perfshift_scaling <- plot.perfshift_result

#' @export
plot.perfshift_table <- plot.perfshift_result
