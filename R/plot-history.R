#' Plot runs over time
#'
#' @description
#' Use `plot_history()` to see how a series behaved from run to run. It draws a
#' panel for each series, with its runs, their running mean and the band of the
#' [control chart][control_chart]. Lines mark where a new region starts, and
#' where the column `version` changes.
#'
#' Use `plot_status()` to see many series at once. It has a row for each series
#' and a tile for each day, coloured by that day's worst run.
#'
#' If the runs have no times, both plots count runs instead.
#'
#' @inheritParams plot_runs
#' @param x A data frame from [control_chart()], or of [runs], which are charted
#'   with the defaults.
#' @param by Character, or `NULL`. For runs, the columns that identify a series.
#'   A chart already knows them.
#' @param shifts A data frame from [find_shifts()] for the same runs, or `NULL`.
#'   Each shift is drawn with its interval and size.
#' @param events A data frame as for [watch_runs()], or `NULL` for the events
#'   that `shifts` names. Each is marked by a labelled line.
#' @param object A data frame from [control_chart()] or [find_shifts()].
#' @param ... Must be empty. `autoplot()` passes them on.
#' @returns A ggplot.
#' @family plots
#' @export
#' @examples
#' runs <- subset(study_runs("all"), app == "NAMD")
#' plot_history(runs, shifts = find_shifts(runs))
#' plot_status(study_runs("all"))
plot_history <- function(
  x,
  ...,
  by = NULL,
  shifts = NULL,
  ncol = 1,
  max_series = 8,
  events = NULL
) {
  check_dots()
  by <- select_columns({{ by }}, x)
  chart <- chart_to_draw(x, by)
  key <- result_key(chart)
  chart <- plain_tibble(chart)
  panels <- name_panels(chart[key], column_or(chart, "unit", NA), max_series)
  chart$panel <- panels$panel
  chart <- chart[!is.na(chart$panel), ]
  chart$.band <- vctrs::vec_group_id(chart[c("panel", "region")])
  chart$version <- column_or(chart, "version", NA)
  changes <- function(column) {
    known <- chart[!is.na(chart[[column]]), ]
    differs <- is_true(known[[column]] != dplyr::lag(known[[column]]))
    known[duplicated(known$panel) & differs, ]
  }
  regions <- changes("region")
  versions <- changes("version")
  strays <- chart[chart$status == "training" & is_true(chart$outside), ]
  if (!is.null(shifts)) {
    shifts <- as_result(shifts, "shifts")
  }
  events <- events_to_draw(events, shifts)
  if (inherits(chart$.x, "POSIXct")) {
    chart$.x <- .POSIXct(chart$.x, zone_of(shifts[["time"]]))
  }
  series <- chart[!duplicated(chart$panel), ]
  joined <- chart[vctrs::vec_duplicate_detect(chart$panel), ]
  # The labels of events stand below the runs, and those of shifts above.
  room <- ifelse(c(is.null(events), is.null(shifts)), 0.05, 0.2)
  band <- aes_of(ymin = "lower", ymax = "upper", group = ".band")
  runs <- aes_of(y = "value", colour = "status", shape = "status")

  ggplot2::ggplot(chart, aes_of(x = ".x")) +
    ggplot2::geom_ribbon(band, fill = "#0072B2", alpha = 0.12) +
    ggplot2::geom_vline(
      aes_of(xintercept = ".x"),
      data = regions,
      colour = "#0072B2",
      linetype = "dashed"
    ) +
    (if (!is.null(shifts)) shift_layers(shifts, chart, key)) +
    ggplot2::geom_point(runs, size = 1.3) +
    ggplot2::geom_line(aes_of(y = "running_mean"), joined, linewidth = 0.35) +
    ggplot2::geom_point(aes_of(y = "value"), strays, shape = 4, size = 2.4) +
    labelled_lines(versions, "version", "dotted") +
    event_layers(events, chart$.x, series[key], series$panel) +
    facet_panels("free_y", ncol) +
    scale_values(room) +
    scale_marks(status_colours, c(17, 18, 15, 16, 1)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = time_axis(if (inherits(chart$.x, "POSIXct")) chart$.x else NA),
      y = panels$axis,
      caption = caption_text(
        "The line is the mean of the last five runs, and the blue band the
         control limits.",
        if (nrow(strays) > 0) "Crosses are training runs outside the limits.",
        if (nrow(regions) > 0) "Dashed lines start regions.",
        if (nrow(versions) > 0) "Dotted lines mark new versions.",
        if (NROW(shifts) > 0) "Grey shading shows when a shift took place.",
        panels$caption
      ),
      alt = paste0("Runs in order, with control limits, for ", panels$alt, ".")
    ) +
    theme_perfshift()
}

#' @rdname plot_history
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_chart <- function(object, ...) {
  plot_history(object, ...)
}

# The runs that have a value, with their place on the axis in `.x`.
chart_to_draw <- function(x, by, call = caller_env()) {
  if (!is_chart(x)) {
    check_runs_table(x, call = call)
    x <- control_chart(x, by = by)
    by <- NULL
  }
  x <- as_result(x, "chart", call = call)
  if (!is.null(by) && !setequal(by, result_key(x))) {
    abort("Give {.arg by} to {.fn control_chart}.", "argument", call = call)
  }
  chart <- x[!is.na(x$status), ]
  if (nrow(chart) == 0) {
    abort("{.arg x} has no finite value to draw.", "empty", call = call)
  }
  time <- run_times(chart, call)
  chart$.x <- if (anyNA(time)) chart$index else time
  chart
}
