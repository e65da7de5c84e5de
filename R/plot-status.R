#' @rdname plot_history
#' @export
plot_status <- function(x, ..., by = NULL, max_series = 60) {
  check_dots()
  check_number(max_series, 1, whole = TRUE, infinite = TRUE)
  chart <- chart_to_draw(x, by)
  key <- key_of(chart)
  labels <- series_labels(key)
  shown <- utils::head(unique(labels), max_series)
  timed <- inherits(chart$.x, "POSIXct")
  tiles <- tibble(
    series = factor(labels, rev(shown)),
    day = if (timed) as.Date(chart$.x) else chart$.x,
    status = chart$status
  )
  tiles <- carry_key(tiles, key)
  tiles <- tiles[order(match(tiles$status, names(status_colours))), ]
  tiles <- tiles[vctrs::vec_unique_loc(tiles[c("series", "day")]), ]

  ggplot2::ggplot(
    tiles[!is.na(tiles$series), ],
    ggplot2::aes(x = .data$day, y = .data$series, fill = .data$status)
  ) +
    ggplot2::geom_tile(width = 1, height = 0.85) +
    scale_status("fill") +
    ggplot2::scale_y_discrete(labels = function(x) wrap_text(x, 40)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = if (!timed) "Run",
      y = NULL,
      subtitle = shared_label(key),
      caption = left_out_caption(
        length(shown),
        length(unique(labels)),
        "first"
      ),
      alt = sprintf(
        "The status of each series over time: %d of %d runs are worse.",
        sum(chart$status == "worse"),
        nrow(chart)
      )
    ) +
    theme_perfshift() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}
