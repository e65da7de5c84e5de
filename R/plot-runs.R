#' Box plots of runs
#'
#' Draws one panel per series, with a box for each phase and a dot for each run.
#' Boxes and whiskers are those of [summarise_runs()].
#'
#' Inputs or hosts may differ far more than the phases do, and a box of all
#' their runs then hides the change. With `block`, each dot is one block's own
#' change from the baseline, by its medians, as [compare_runs()] pairs them.
#'
#' @inheritParams compare_runs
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
plot_runs <- function(
  runs,
  ...,
  by = NULL,
  ncol = NULL,
  max_series = 30,
  block = NULL,
  baseline = "before"
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  block <- select_columns({{ block }}, runs)
  if (!is.null(block)) {
    runs <- block_changes(runs, by, block, baseline)
    by <- attr(runs, "key")
  }
  drawn <- boxes_and_runs(runs, by)
  index <- drawn$index
  panels <- name_panels(index$key, index$unit, max_series)
  place <- function(rows) {
    rows$panel <- panels$panel[rows$series]
    rows$phase <- factor(rows$phase, rev(index$phases), exclude = NULL)
    rows <- rows[!is.na(rows$panel), ]
    carry_key(rows, index$key[rows$series, ])
  }
  box <- c("xmin", "xlower", "xmiddle", "xupper", "xmax")

  ggplot2::ggplot(place(drawn$boxes), aes_of(y = "phase")) +
    ggplot2::geom_boxplot(
      aes_of(stats::setNames(box_columns, box), fill = "phase"),
      stat = "identity",
      orientation = "y",
      alpha = 0.35,
      width = 0.7,
      linewidth = 0.35
    ) +
    ggplot2::geom_point(
      aes_of(x = "value", colour = "phase"),
      data = place(drawn$runs),
      position = ggplot2::position_jitter(width = 0, height = 0.25, seed = 1),
      size = 0.9,
      alpha = 0.7,
      stroke = 0.2
    ) +
    (if (!is.null(block)) zero_line(ggplot2::geom_vline, xintercept = 0)) +
    facet_panels("free_x", ncol) +
    scale_phase(drawn$phases, guide = "none") +
    ggplot2::scale_y_discrete(labels = function(x) blank_missing(x, x)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = if (is.null(block)) panels$axis else block_axis(block),
      y = NULL,
      caption = panels$caption,
      alt = paste0("Box plots by phase for ", panels$alt, ".")
    ) +
    theme_perfshift(panel.grid.major.y = ggplot2::element_blank())
}

block_axis <- function(block) {
  sprintf("Change within each block (%s), %%", toString(block))
}

# An `index`, with the `boxes` and single `runs` to draw, each with its
# `series`, and the `phases` that get a colour.
boxes_and_runs <- function(x, by, arg = caller_arg(x), call = caller_env()) {
  if (is.data.frame(x) && "q1" %in% names(x) && !"value" %in% names(x)) {
    check_table(x, numeric = box_columns[2:4], arg = arg, call = call)
    check_rows(x, arg, call)
    index <- index_runs(x, by, call)
    check_one_row_each(index, call = call)
    given <- index$runs
    given$whisker_low <- given[["whisker_low"]] %||% given$q1
    given$whisker_high <- given[["whisker_high"]] %||% given$q3
    boxes <- lapply(given[box_columns], convert_values, index$factor)
    boxed <- index$sample
  } else {
    check_runs_table(x, arg = arg, call = call)
    index <- index_runs(x, by, call)
    announce_dropped(index, sort_samples(index))
    boxes <- sample_boxes(sort_samples(index))
    boxed <- seq_len(sample_count(index))
  }
  locate <- function(sample, ...) {
    where <- sample_grid(index)[sample, ]
    tibble(series = where$series, phase = index$phases[where$phase], ...)
  }
  boxes <- locate(boxed, !!!boxes)[!is.na(boxes$median), ]
  if (nrow(boxes) == 0) {
    abort("{.arg {arg}} has no finite value to draw.", "empty", call = call)
  }
  runs <- locate(index$sample, value = index$value %||% NA_real_)
  list(
    index = index,
    boxes = boxes,
    runs = runs[is.finite(runs$value), ],
    phases = phase_levels(union(levels(x[["phase"]]), index$phases))
  )
}
