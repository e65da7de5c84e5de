#' @rdname summarise_scaling
#' @inheritParams plot_runs
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_speedup <- function(
  object,
  ...,
  ncol = NULL,
  max_series = 30
) {
  check_dots()
  x <- result_to_draw(object, "speedup")
  key <- curve_key(x)
  # The curves that were ranked against each other share a panel.
  rivals <- intersect(
    names(key),
    unlist(strsplit(x$ranked_by, " and ", fixed = TRUE))
  )
  panel_key <- key[setdiff(names(key), rivals)]
  # One ideal line cannot serve curves that start from different sizes.
  from <- tibble(panel_key, from = x$smallest)[!is.na(x$speedup), ]
  if (
    vctrs::vec_unique_count(from) >
      vctrs::vec_unique_count(from[names(panel_key)])
  ) {
    panel_key$.from <- paste("from", size_text(x$smallest, x$along))
  }
  panels <- name_panels(panel_key, max_series = max_series)
  rows <- plain_tibble(x)
  rows$panel <- panels$panel
  rows$.size <- x[[size_column(x)]]
  rows$.curve <- curve_of(x)
  rows$.rival <- if (length(rivals) > 0) {
    row_labels(key[rivals], x$phase)
  } else {
    x$phase %|% "all runs"
  }
  rows <- rows[!is.na(rows$panel) & !is.na(rows$speedup), ]
  if (nrow(rows) == 0) {
    abort(c("There is no speedup to draw.", i = "The notes say why."), "empty")
  }
  ideal <- vctrs::vec_unique(rows[c("panel", ".size", "ideal", "threshold")])
  # Shapes tell apart the curves whose colours repeat.
  colours <- phase_colours(unique(rows$.rival))
  shapes <- rep_len(c(16, 17, 15, 18), length(colours))
  legend <- ggplot2::guide_legend(ncol = min(3, length(colours)), byrow = TRUE)
  facets <- facet_panels("free", ncol)

  ggplot2::ggplot(rows, ggplot2::aes(x = .data$.size, y = .data$speedup)) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$ideal),
      ideal,
      colour = "grey30",
      linetype = "dashed"
    ) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$ideal * .data$threshold / 100),
      ideal,
      colour = "grey55",
      linetype = "dotted"
    ) +
    ggplot2::geom_line(ggplot2::aes(
      colour = .data$.rival,
      group = .data$.curve
    )) +
    ggplot2::geom_linerange(
      ggplot2::aes(
        ymin = .data$speedup_low,
        ymax = .data$speedup_high,
        colour = .data$.rival
      ),
      na.rm = TRUE,
      show.legend = FALSE
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$.rival, shape = .data$.rival),
      size = 2
    ) +
    scale_nodes(rows$.size) +
    ggplot2::scale_y_continuous(transform = "log2", labels = \(x) {
      sprintf("%.3g", x)
    }) +
    scale_marks(
      colours,
      shapes,
      guide = if (length(colours) > 1) legend else "none"
    ) +
    (if (!identical(levels(rows$panel), "all runs")) facets) +
    ggplot2::labs(
      x = if (x$along[1] == "nodes") "Nodes" else size_column(x),
      y = if (x$scaling[1] == "weak") "Scaled speedup" else "Speedup",
      caption = caption_text(
        sprintf(
          "The dashed line is ideal, and the dotted line %g%% of it.",
          x$threshold[1]
        ),
        "Bars are confidence intervals.",
        panels$caption
      ),
      alt = paste0(
        "Speedup by size, against the ideal line. ",
        describe_result(x)$title,
        "."
      )
    ) +
    theme_sizes()
}
