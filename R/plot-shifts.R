#' @rdname plot_history
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_shifts <- function(object, ..., max_series = 40) {
  check_dots()
  rows <- result_to_draw(object, "shifts")
  shown <- describe_result(rows)
  labels <- paste0(shown$labels, ", ", rows$shape, " ", shown$columns$When$text)
  axis <- paste0("Change in the measured value", zone_remark(rows$time))
  alt <- sprintf("The size of each shift: %s.", verdict_counts(rows$verdict))
  plot_intervals(rows, max_series, labels = labels) +
    scale_verdict() +
    ggplot2::labs(x = axis, alt = alt)
}

shift_layers <- function(shifts, chart, key, call = caller_env()) {
  if (!setequal(key, result_key(shifts))) {
    abort(
      "{.arg shifts} must have the same key as {.arg x}.",
      "argument",
      call = call
    )
  }
  shifts <- plain_tibble(shifts)
  shifts$panel <- chart$panel[vctrs::vec_match(shifts[key], chart[key])]
  axis <- if (inherits(chart$.x, "POSIXct")) "time" else "index"
  places <- paste0(axis, c("", "_low", "_high"))
  shifts[c(".x", ".low", ".high")] <- shifts[places]
  is_drift <- shifts$shape == "drift"
  size <- format_percent(shifts$estimate)
  shifts$.label <- paste0(size, ifelse(is_drift, " drift", ""))
  shifts$.text <- shifts$.x + is_drift * (shifts$.high - shifts$.x) / 2
  shifts <- shifts[!is.na(shifts$panel), ]
  list(
    ggplot2::geom_rect(
      aes_of(xmin = ".low", xmax = ".high"),
      data = shifts,
      ymin = -Inf,
      ymax = Inf,
      alpha = 0.1,
      fill = "black"
    ),
    ggplot2::geom_vline(
      aes_of(xintercept = ".x"),
      data = shifts,
      linewidth = 0.4,
      colour = "grey30"
    ),
    ggplot2::geom_text(
      ggplot2::aes(x = .data$.text, y = Inf, label = .data$.label),
      data = shifts,
      hjust = -0.1,
      vjust = 1.3,
      size = 3,
      check_overlap = TRUE
    )
  )
}
