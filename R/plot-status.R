#' @rdname plot_history
#' @export
plot_status <- function(x, ..., by = NULL, max_series = 60) {
  check_dots()
  by <- select_columns({{ by }}, x)
  chart <- chart_to_draw(x, by)
  key <- key_of(chart)
  labels <- series_labels(key)
  limit <- limit_series(labels, max_series, "first")
  timed <- inherits(chart$.x, "POSIXct")
  tiles <- tibble(
    series = factor(labels, rev(limit$shown)),
    day = if (timed) as.Date(chart$.x) else chart$.x,
    status = chart$status
  )
  tiles <- carry_key(tiles, key)
  tiles <- tiles[order(match(tiles$status, names(status_colours))), ]
  tiles <- tiles[vctrs::vec_unique_loc(tiles[c("series", "day")]), ]
  tiles <- tiles[!is.na(tiles$series), ]
  legend <- names(status_colours)
  alt <- "The status of each series over time: %d of %d runs are worse."

  ggplot2::ggplot(tiles, aes_of(x = "day", y = "series", fill = "status")) +
    ggplot2::geom_tile(width = 1, height = 0.85) +
    ggplot2::scale_fill_manual(NULL, values = status_colours, breaks = legend) +
    ggplot2::scale_y_discrete(labels = function(x) wrap_text(x, 40)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = if (!timed) "Run",
      y = NULL,
      subtitle = shared_label(key),
      caption = limit$caption,
      alt = sprintf(alt, sum(chart$status == "worse"), nrow(chart))
    ) +
    theme_perfshift(panel.grid.major.y = ggplot2::element_blank())
}

#' @rdname current_status
#' @param object A data frame from `current_status()`. `autoplot()` draws each
#'   series' change and its interval, worst first.
#' @param max_series Number. The most series to draw.
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_status <- function(object, ..., max_series = 40) {
  check_dots()
  rows <- rank_status(result_to_draw(object, "status"))
  since <- status_since(rows)
  marks <- tibble::tribble(
    ~status, ~colour, ~shape,
    "worse", "#D55E00", 17,
    "changed", "#CC79A7", 18,
    "unclear", "#808080", 1,
    "silent", "#808080", 4,
    "recovered", "#0072B2", 16,
    "better", "#009E73", 15,
    "steady", "#000000", 20,
    "too young", "#56B4E9", 3
  )
  colours <- stats::setNames(marks$colour, marks$status)
  since <- blank_missing(paste(" since", since), since)
  labels <- paste0(series_labels(shown_key(rows)), ": ", rows$status, since)
  answer <- paste(status_answer_lines(rows), collapse = " ")
  alt <- paste("The change of each series.", answer)
  plot_intervals(rows, max_series, mark = "status", labels = labels) +
    scale_marks(colours, marks$shape, breaks = statuses) +
    ggplot2::labs(x = "Change in the measured value", alt = alt)
}
