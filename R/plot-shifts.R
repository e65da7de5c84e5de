#' @rdname plot_history
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_shifts <- function(object, ..., max_series = 40) {
  check_dots()
  rows <- result_to_draw(object, "shifts")
  shown <- describe_result(rows)
  labels <- paste0(shown$labels, ", ", rows$shape, " ", shown$columns$When$text)
  plot_intervals(rows, max_series, labels = labels) +
    scale_verdict() +
    ggplot2::labs(
      x = paste0("Change in the measured value", zone_remark(rows$time)),
      alt = paste0(
        "The size of each shift: ",
        verdict_counts(rows$verdict),
        "."
      )
    )
}

shift_layers <- function(shifts, chart, key, call = caller_env()) {
  if (is.null(shifts)) {
    return(NULL)
  }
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
  shifts[c(".x", ".low", ".high")] <- shifts[paste0(
    axis,
    c("", "_low", "_high")
  )]
  shifts$.label <- paste0(
    format_percent(shifts$estimate),
    ifelse(shifts$shape == "drift", " drift", "")
  )
  shifts$.text <- shifts$.x +
    (shifts$shape == "drift") * (shifts$.high - shifts$.x) / 2
  shifts <- shifts[!is.na(shifts$panel), ]
  list(
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$.low, xmax = .data$.high),
      data = shifts,
      ymin = -Inf,
      ymax = Inf,
      alpha = 0.1,
      fill = "black"
    ),
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$.x),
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
