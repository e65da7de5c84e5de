#' Box plots of runs
#'
#' Draws one panel per series, with a box for each phase and a dot for each run.
#' Boxes and whiskers are those of [summarise_runs()].
#'
#' @inheritParams summarise_runs
#' @param runs A data frame of [runs], or of summaries with `q1`, `median` and
#'   `q3`, such as [study_boxes()]. Summaries are drawn as given, without dots.
#' @param ncol Number of columns of panels, or `NULL` to let ggplot2 choose.
#' @param max_series Number. The most series to draw. The caption says how many
#'   were left out.
#' @returns A ggplot.
#' @family plots
#' @export
#' @examples
#' plot_runs(study_runs(), ncol = 3)
plot_runs <- function(runs, ..., by = NULL, ncol = NULL, max_series = 30) {
  check_dots()
  drawn <- boxes_and_runs(runs, by)
  draw_runs(drawn, ncol, max_series)
}

draw_runs <- function(drawn, ncol, max_series, call = caller_env()) {
  index <- drawn$index
  panels <- name_panels(index$key, index$unit, max_series, call)
  place <- function(rows) {
    rows$panel <- panels$panel[rows$series]
    rows$phase <- factor(rows$phase, rev(index$phases), exclude = NULL)
    rows <- rows[!is.na(rows$panel), ]
    carry_key(rows, index$key[rows$series, ])
  }

  ggplot2::ggplot(place(drawn$boxes), ggplot2::aes(y = .data$phase)) +
    ggplot2::geom_boxplot(
      ggplot2::aes(
        xmin = .data$whisker_low,
        xlower = .data$q1,
        xmiddle = .data$median,
        xupper = .data$q3,
        xmax = .data$whisker_high,
        fill = .data$phase
      ),
      stat = "identity",
      orientation = "y",
      alpha = 0.35,
      width = 0.7,
      linewidth = 0.35
    ) +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$value, colour = .data$phase),
      data = place(drawn$runs),
      position = ggplot2::position_jitter(width = 0, height = 0.25, seed = 1),
      size = 0.9,
      alpha = 0.7,
      stroke = 0.2
    ) +
    facet_panels("free_x", ncol, call) +
    scale_phase(index$phases, guide = "none") +
    ggplot2::scale_y_discrete(labels = function(x) blank_missing(x, x)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = panels$axis,
      y = NULL,
      caption = panels$caption,
      alt = paste0("Box plots by phase for ", panels$alt, ".")
    ) +
    theme_perfshift() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}

# An `index`, with the `boxes` and single `runs` to draw, each with its
# `series`.
boxes_and_runs <- function(x, by, arg = caller_arg(x), call = caller_env()) {
  if (is.data.frame(x) && "q1" %in% names(x) && !"value" %in% names(x)) {
    check_table(x, numeric = box_columns[2:4], arg = arg, call = call)
    check_rows(x, arg, call)
    drawn <- boxes_as_given(index_runs(x, by, call), call)
  } else {
    check_runs_table(x, arg = arg, call = call)
    drawn <- boxes_of_runs(index_runs(x, by, call))
  }
  if (nrow(drawn$boxes) == 0) {
    abort("{.arg {arg}} has no finite value to draw.", "empty", call = call)
  }
  drawn
}

boxes_as_given <- function(index, call) {
  check_one_row_each(index, call = call)
  x <- index$runs
  x$whisker_low <- x[["whisker_low"]] %||% x$q1
  x$whisker_high <- x[["whisker_high"]] %||% x$q3
  boxes <- lapply(x[box_columns], convert_values, index$factor)
  place_boxes(index, index$sample, boxes, NA_real_)
}

boxes_of_runs <- function(index) {
  samples <- sort_samples(index)
  announce_dropped(index, samples)
  place_boxes(index, seq_along(samples$n), sample_boxes(samples), index$value)
}

# `sample` says whose each box is.
place_boxes <- function(index, sample, boxes, value) {
  locate <- function(sample, ...) {
    where <- sample_grid(index)[sample, ]
    tibble(series = where$series, phase = index$phases[where$phase], ...)
  }
  boxes <- locate(sample, !!!boxes)
  runs <- locate(index$sample, value = value)
  list(
    index = index,
    boxes = boxes[!is.na(boxes$median), ],
    runs = runs[is.finite(runs$value), ]
  )
}
