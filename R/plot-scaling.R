#' Plot against node count
#'
#' @description Use this to see how a result changes with node count, as in
#' `plot_scaling(study_runs())`. It draws one panel per series, with the node
#' count across. What a panel shows depends on `x`:
#'
#' * runs, or summaries with quartiles: a box for each phase and node count;
#' * a fit: the measured means with their 95% intervals, and the fitted curves;
#' * a comparison: each change, with its interval. For message sizes, see
#'   [plot_sweep()].
#'
#' @inheritParams plot_runs
#' @param x A data frame as for [plot_runs()], an object from [fit_scaling()],
#'   or a comparison. It must have `nodes`.
#' @param by Character, or `NULL`. For boxes, the columns that identify a
#'   series. Fits and comparisons bring their own key.
#' @param labels A comparison of the same series, or `NULL`. The change that it
#'   prints is written above each group of boxes.
#' @param object An object from [fit_scaling()].
#' @param ... Must be empty. `autoplot()` passes them on.
#' @returns A ggplot.
#' @family plots
#' @export
#' @examples
#' production <- study_summaries(cluster = "production")
#' comparison <- compare_summaries(production)
#'
#' plot_scaling(study_boxes(), labels = comparison)
#' plot_scaling(fit_scaling(production))
#' plot_scaling(comparison)
plot_scaling <- function(
  x,
  ...,
  by = NULL,
  labels = NULL,
  ncol = NULL,
  max_series = 30,
  block = NULL,
  baseline = "before"
) {
  check_dots()
  is_fit <- inherits(x, "perfshift_scaling")
  if (!is_fit) {
    by <- select_columns({{ by }}, x)
    block <- select_columns({{ block }}, x)
    check_positive_column(x, "nodes")
  }
  is_result <- is_fit || "change_pct" %in% names(x)
  if (is_result && !(is.null(by) && is.null(labels) && is.null(block))) {
    abort(
      "{.arg by}, {.arg labels} and {.arg block} apply only to runs and boxes.",
      "argument"
    )
  }
  plot <- if (is_fit) {
    plot_curves(x, max_series)
  } else if (is_result) {
    plot_growth(x, max_series)
  } else if (is.null(block)) {
    plot_node_boxes(x, by, labels, max_series)
  } else {
    changes <- block_changes(x, by, block, baseline)
    check_table(changes, "nodes", hint = "It cannot be a {.arg block} here.")
    plot_node_boxes(changes, attr(changes, "key"), labels, max_series) +
      zero_line(ggplot2::geom_hline, yintercept = 0) +
      ggplot2::labs(y = block_axis(block))
  }
  plot +
    facet_panels("free", ncol) +
    ggplot2::labs(x = "Nodes") +
    theme_sizes()
}

# Every size has a tick, also where its label would overlap another.
theme_sizes <- function() {
  list(
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)),
    theme_perfshift(axis.ticks.x = ggplot2::element_line(colour = "grey50"))
  )
}

#' @rdname plot_scaling
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_scaling <- function(object, ...) {
  plot_scaling(object, ...)
}

scale_nodes <- function(nodes) {
  ggplot2::scale_x_continuous(
    transform = "log2",
    breaks = sort(unique(nodes)),
    labels = function(x) sprintf("%.15g", x)
  )
}

# The rows that have a panel and a node count.
on_panels <- function(rows, panel, call) {
  rows$panel <- panel
  rows <- rows[!is.na(panel) & !is.na(rows$nodes), ]
  if (nrow(rows) == 0) {
    abort("There is no value with a node count to draw.", "empty", call = call)
  }
  rows
}

plot_curves <- function(fit, max_series, call = caller_env()) {
  key <- fit_key(fit)
  panels <- name_panels(fit$fits[key], fit$fits$unit, max_series, call)
  phases <- phase_levels(fit$fits$phase)
  points <- on_panels(augment(fit), panels$panel[fit$points$fit], call)
  grid <- dplyr::reframe(
    points,
    nodes = 2^seq(log2(min(.data$nodes)), log2(max(.data$nodes)), length = 40),
    .by = dplyr::all_of(c(key, "phase", "panel"))
  )
  curves <- predict(fit, grid)
  curves$panel <- grid$panel
  # On logarithms, an interval of a noisy mean stays above zero.
  points[c(".lower", ".upper")] <- ln_interval(
    points$mean,
    sqrt(variance_of_ln_mean(points$n, points$mean, points$sd)),
    replace(points$n - 1, points$n < 2, NA),
    0.05
  )
  curves <- curves[!is.na(curves$.fitted), ]

  ggplot2::ggplot(points, aes_of(x = "nodes")) +
    ggplot2::geom_errorbar(
      aes_of(ymin = ".lower", ymax = ".upper", colour = "phase"),
      data = points[!is.na(points$.lower), ],
      width = 0.12,
      show.legend = FALSE
    ) +
    ggplot2::geom_line(aes_of(y = ".fitted", colour = "phase"), curves) +
    ggplot2::geom_point(aes_of(y = "mean", colour = "phase")) +
    scale_nodes(points$nodes) +
    scale_phase(phases, "colour") +
    ggplot2::labs(
      y = panels$axis,
      caption = caption_text(
        "Points are means, with their 95% intervals. The curves are",
        paste0(scaling_models[[fit$model]]$formula, "."),
        panels$caption
      ),
      alt = sprintf("Means and fitted curves by node count for %s.", panels$alt)
    )
}

plot_growth <- function(x, max_series, call = caller_env()) {
  x <- as_result(x, "comparison", call = call)
  key <- setdiff(result_key(x), "nodes")
  if (length(unique(x$phase)) > 1) {
    key <- c(key, "phase")
  }
  key <- join_node_counts(plain_tibble(x)[key], x$nodes)
  panels <- name_panels(key, max_series = max_series, call = call)
  rows <- on_panels(plain_tibble(shown_rows(x)), panels$panel, call)

  plot_along(rows, "nodes") +
    scale_nodes(rows$nodes) +
    ggplot2::labs(
      caption = caption_text("Bars are confidence intervals.", panels$caption),
      alt = paste0("Percent change by node count for ", panels$alt, ".")
    )
}

plot_node_boxes <- function(x, by, labels, max_series, call = caller_env()) {
  key <- setdiff(series_key(x, by, call), "nodes")
  drawn <- boxes_and_runs(x, c(key, "nodes"), call = call)
  index <- drawn$index
  # One panel needs one unit for all its node counts.
  curves <- find_curves(index, "nodes", key, call)
  panels <- name_panels(curves$key, curves$unit, max_series, call)

  boxes <- drawn$boxes
  to_unit <- curves$factor[boxes$series]
  boxes[box_columns] <- lapply(boxes[box_columns], convert_values, to_unit)
  boxes <- carry_key(boxes, index$key[boxes$series, ])
  boxes$phase <- factor(boxes$phase, index$phases)
  boxes <- on_panels(boxes, panels$panel[curves$curve[boxes$series]], call)
  box <- box_columns
  names(box) <- c("ymin", "lower", "middle", "upper", "ymax")

  ggplot2::ggplot(boxes, ggplot2::aes(x = factor(.data$nodes))) +
    ggplot2::geom_boxplot(
      aes_of(box, colour = "phase", fill = "phase"),
      stat = "identity",
      alpha = 0.35,
      width = 0.75,
      linewidth = 0.4,
      na.rm = TRUE
    ) +
    (if (!is.null(labels)) change_labels(labels, boxes, index, call)) +
    scale_phase(drawn$phases) +
    ggplot2::labs(
      y = panels$axis,
      caption = caption_text(
        if (!is.null(labels)) "Labels give the comparison's change.",
        panels$caption
      ),
      alt = paste0("Box plots by node count and phase for ", panels$alt, ".")
    )
}

change_labels <- function(labels, boxes, index, call) {
  labels <- as_result(labels, "comparison", call = call)
  key <- names(index$key)
  check_table(labels, key, call = call)
  series <- vctrs::vec_match(plain_tibble(labels)[key], index$key)
  found <- paste(series, labels$phase)[!is.na(series)]
  if (length(found) == 0 || anyDuplicated(found)) {
    abort(
      "{.arg labels} must have one row for each phase of the series drawn.",
      "argument",
      call = call
    )
  }
  text <- split(format_percent(shown_change(labels)), series)
  drawn <- vctrs::vec_group_id(boxes$series)
  tops <- boxes[group_first(drawn, max(drawn), -boxes$whisker_high), ]
  own <- text[as.character(tops$series)]
  tops$label <- vapply(own, paste, "", collapse = "\n")
  floor <- tapply(boxes$whisker_low, boxes$panel, min)[tops$panel]
  tops$ceiling <- tops$whisker_high +
    0.1 * max(lengths(text)) * (tops$whisker_high - as.vector(floor))
  numbers <- aes_of(y = "whisker_high", label = "label")
  list(
    ggplot2::geom_text(numbers, tops, vjust = -0.5, size = 3.3, na.rm = TRUE),
    # This makes room for the labels, and leaves the scale to the user.
    ggplot2::geom_blank(aes_of(y = "ceiling"), data = tops)
  )
}
