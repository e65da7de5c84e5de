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
  ranked_by <- unlist(strsplit(x$ranked_by, " and ", fixed = TRUE))
  rivals <- intersect(names(key), ranked_by)
  panel_key <- key[setdiff(names(key), rivals)]
  # One ideal line cannot serve curves that start from different sizes.
  from <- tibble(panel_key, from = x$smallest)[!is.na(x$speedup), ]
  if (vctrs::vec_duplicate_any(vctrs::vec_unique(from)[names(panel_key)])) {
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
  ideal$.least <- ideal$ideal * ideal$threshold / 100
  ideal_line <- function(y, ...) ggplot2::geom_line(aes_of(y = y), ideal, ...)
  # Shapes tell apart the curves whose colours repeat.
  colours <- phase_colours(unique(rows$.rival))
  shapes <- rep_len(c(16, 17, 15, 18), length(colours))
  legend <- ggplot2::guide_legend(ncol = min(3, length(colours)), byrow = TRUE)
  guide <- if (length(colours) > 1) legend else "none"
  facets <- facet_panels("free", ncol)
  times <- function(x) sprintf("%.3g", x)
  title <- describe_result(x)$title

  ggplot2::ggplot(rows, aes_of(x = ".size", y = "speedup")) +
    ideal_line("ideal", colour = "grey30", linetype = "dashed") +
    ideal_line(".least", colour = "grey55", linetype = "dotted") +
    ggplot2::geom_line(aes_of(colour = ".rival", group = ".curve")) +
    ggplot2::geom_linerange(
      aes_of(ymin = "speedup_low", ymax = "speedup_high", colour = ".rival"),
      na.rm = TRUE,
      show.legend = FALSE
    ) +
    ggplot2::geom_point(aes_of(colour = ".rival", shape = ".rival"), size = 2) +
    scale_nodes(rows$.size) +
    ggplot2::scale_y_continuous(transform = "log2", labels = times) +
    scale_marks(colours, shapes, guide = guide) +
    (if (!identical(levels(rows$panel), "all runs")) facets) +
    ggplot2::labs(
      x = if (x$along[1] == "nodes") "Nodes" else size_column(x),
      y = if (x$scaling[1] == "weak") "Scaled speedup" else "Speedup",
      caption = caption_text(
        "The dashed line is ideal, and the dotted line",
        sprintf("%g%% of it.", x$threshold[1]),
        "Bars are confidence intervals.",
        panels$caption
      ),
      alt = paste0("Speedup by size, against the ideal line. ", title, ".")
    ) +
    theme_sizes()
}
