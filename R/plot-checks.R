#' @rdname check_runs
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_checks <- function(object, ..., max_series = 40) {
  check_dots()
  object <- result_to_draw(object, "checks")
  labels <- wrap_text(row_labels(key_of(object), object$phase), 48)
  top <- limit_series(order(!object$flagged), max_series, "top")
  shown <- top$shown
  tiles <- vctrs::vec_expand_grid(flag = run_flags, row = shown)
  tiles$raised <- unlist(object[shown, run_flags], use.names = FALSE)
  tiles <- carry_key(tiles, key_of(object)[tiles$row, ])

  ggplot2::ggplot(
    tiles,
    ggplot2::aes(
      x = factor(.data$flag, run_flags, sub("_", " ", run_flags)),
      y = factor(.data$row, rev(shown), rev(labels[shown])),
      fill = factor(.data$raised, c(TRUE, FALSE), c("flagged", "fine"))
    )
  ) +
    ggplot2::geom_tile(colour = "white", linewidth = 1) +
    ggplot2::scale_fill_manual(
      NULL,
      values = c(flagged = verdict_colours[["worse"]], fine = "grey90")
    ) +
    ggplot2::labs(
      x = NULL,
      y = NULL,
      caption = top$caption,
      alt = sprintf(
        "Checks: %d of %d are flagged.",
        sum(object$flagged),
        nrow(object)
      )
    ) +
    theme_perfshift() +
    ggplot2::theme(panel.grid = ggplot2::element_blank())
}

#' @rdname runs_needed
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_needs <- function(object, ..., max_series = 40) {
  check_dots()
  object <- result_to_draw(object, "needs")
  rows <- plain_tibble(object)
  labels <- wrap_text(series_labels(key_of(object)), 48)
  limit <- limit_series(labels[order(-rows$noise_pct)], max_series, "noisiest")
  rows$.label <- factor(labels, rev(limit$shown))

  ggplot2::ggplot(rows[!is.na(rows$.label), ], ggplot2::aes(y = .data$.label)) +
    ggplot2::geom_point(
      ggplot2::aes(x = pmax(.data$n_now, 1)),
      shape = 124,
      size = 4
    ) +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$n_needed, colour = factor(.data$change)),
      size = 2.2,
      na.rm = TRUE
    ) +
    ggplot2::scale_x_log10(labels = format_count) +
    ggplot2::scale_colour_viridis_d("Change, %", end = 0.8) +
    ggplot2::labs(
      x = "Runs per phase",
      y = NULL,
      caption = caption_text(
        "Dots are the runs needed, and bars the runs at hand.",
        limit$caption
      ),
      alt = "The runs that each series needs, beside those it has."
    ) +
    theme_perfshift()
}
