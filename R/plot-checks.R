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
  tiles$.x <- factor(tiles$flag, run_flags, sub("_", " ", run_flags))
  tiles$.y <- factor(tiles$row, rev(shown), rev(labels[shown]))
  tiles$.fill <- factor(tiles$raised, c(TRUE, FALSE), c("flagged", "fine"))
  fills <- c(flagged = verdict_colours[["worse"]], fine = "grey90")
  flagged <- object$flagged
  alt <- sprintf("Checks: %d of %d are flagged.", sum(flagged), length(flagged))

  ggplot2::ggplot(tiles, aes_of(x = ".x", y = ".y", fill = ".fill")) +
    ggplot2::geom_tile(colour = "white", linewidth = 1) +
    ggplot2::scale_fill_manual(NULL, values = fills) +
    ggplot2::labs(x = NULL, y = NULL, caption = top$caption, alt = alt) +
    theme_perfshift(panel.grid = ggplot2::element_blank())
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
  rows$.now <- pmax(rows$n_now, 1)
  key <- "Dots are the runs needed, and bars the runs at hand."
  needed <- ggplot2::aes(x = .data$n_needed, colour = factor(.data$change))

  ggplot2::ggplot(rows[!is.na(rows$.label), ], aes_of(y = ".label")) +
    ggplot2::geom_point(aes_of(x = ".now"), shape = 124, size = 4) +
    ggplot2::geom_point(needed, size = 2.2, na.rm = TRUE) +
    ggplot2::scale_x_log10(labels = format_count) +
    ggplot2::scale_colour_viridis_d("Change, %", end = 0.8) +
    ggplot2::labs(
      x = "Runs per phase",
      y = NULL,
      caption = caption_text(key, limit$caption),
      alt = "The runs that each series needs, beside those it has."
    ) +
    theme_perfshift()
}
