#' Plot alarms
#'
#' Use this to see what lies behind an alarm. Given `runs`, it draws a panel for
#' each series that has one, with the runs and the size of each alarm. A line
#' goes from where a shift began to the run that raised it. Without `runs`, it
#' draws a timeline, in which the alarms of one incident line up. The series
#' with the latest alarms come first.
#'
#' @inheritParams plot_runs
#' @param alarms,object A data frame from [watch_runs()].
#' @param runs A data frame of the [runs] that were watched, or `NULL`.
#' @param events A data frame as for [watch_runs()], or `NULL` for the events
#'   that `alarms` names. Each is marked by a labelled line.
#' @param max_series Number, or `NULL` for 8 panels or 40 lines of the timeline.
#' @param ... Must be empty. `autoplot()` passes them on.
#' @returns A ggplot.
#' @family plots
#' @export
#' @examples
#' runs <- subset(study_runs("all"), app == "NAMD")
#' alarms <- watch_runs(runs)
#' plot_alarms(alarms, runs)
#' autoplot(alarms)
plot_alarms <- function(
  alarms,
  runs = NULL,
  ...,
  events = NULL,
  ncol = 1,
  max_series = NULL
) {
  check_dots()
  alarms <- as_result(alarms, "alarms")
  if (nrow(alarms) == 0) {
    abort("There is no alarm to draw.", "empty")
  }
  max_series <- max_series %||% if (is.null(runs)) 40 else 8
  events <- events_to_draw(events, alarms)
  alarms <- alarms[
    order(alarms$whole_machine, alarms$time, alarms$index, decreasing = TRUE),
  ]
  if (is.null(runs)) {
    return(draw_timeline(alarms, events, max_series))
  }
  check_runs_table(runs, result_key(alarms))
  index <- index_runs(dplyr::ungroup(runs), result_key(alarms))
  n_own <- nrow(index$key)
  if (any(alarms$whole_machine)) {
    index <- with_machine_series(index, zone_of(alarms$time))
  }
  series <- vctrs::vec_match(key_of(alarms), index$key)
  if (anyNA(series)) {
    abort("{.arg runs} lacks a series that has an alarm.", "argument")
  }
  limit <- limit_series(series, max_series, "latest")
  shown <- limit$shown
  key <- vctrs::vec_slice(index$key, shown)
  named <- shown_key(list(whole_machine = shown > n_own), key)
  panels <- name_panels(named, index$unit[shown])
  panel <- factor(panels$panel, as.character(panels$panel))
  marks <- alarm_marks(alarms, panel[match(series, shown)])

  runs <- history_so_far(index, rlang::current_env())$runs
  runs <- runs[runs$series %in% shown, ]
  runs$panel <- panel[match(runs$series, shown)]
  runs$.x <- if (anyNA(alarms$time)) {
    runs$position
  } else {
    .POSIXct(runs$time, zone_of(alarms$time))
  }
  # A silence has no value, so it is drawn level with the series' last run.
  last <- runs[!duplicated(runs$panel, fromLast = TRUE), ]
  marks$.y <- marks$level_after %|% last$value[match(marks$panel, last$panel)]
  values <- aes_of(y = "value")

  ggplot2::ggplot(marks, aes_of(x = ".x", y = ".y")) +
    event_layers(events, runs$.x, key, panel) +
    ggplot2::geom_point(values, runs, colour = "grey75", size = 0.8) +
    alarm_layers(alarms, panels$axis, limit$caption) +
    facet_panels("free_y", ncol) +
    scale_values(c(if (is.null(events)) 0.1 else 0.25, 0.25))
}

#' @rdname plot_alarms
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_alarms <- function(object, ...) {
  plot_alarms(object, ...)
}

draw_timeline <- function(alarms, events, max_series, call = caller_env()) {
  labels <- series_labels(shown_key(alarms))
  limit <- limit_series(labels, max_series, "latest", call)
  marks <- alarm_marks(alarms, factor(labels, rev(limit$shown)))
  ggplot2::ggplot(marks, aes_of(x = ".x", y = "panel")) +
    alarm_layers(alarms, NULL, limit$caption) +
    event_layers(events, c(marks$.x, marks$.start), key_of(alarms)) +
    ggplot2::scale_y_discrete(
      labels = function(x) wrap_text(x, 40),
      expand = ggplot2::expansion(add = c(0.8, 0.8))
    )
}

# The alarms that have a `panel`, with their places on the axis.
alarm_marks <- function(alarms, panel) {
  marks <- plain_tibble(alarms)
  axis <- if (anyNA(marks$time)) "index" else "time"
  marks[c(".x", ".start")] <- marks[paste0(axis, c("", "_start"))]
  marks$panel <- panel
  marks <- marks[!is.na(panel), ]
  # Of labels that would overlap, the first is drawn.
  marks[order(match(marks$verdict, verdicts)), ]
}

# What both plots of alarms have. `y` is the name of the upright axis.
alarm_layers <- function(alarms, y, caption) {
  shapes <- c(shift = 16, spike = 17, silent = 4)
  colours <- verdict_colours
  legend <- c("worse", "better", "changed")
  counts <- alarm_counts(alarms)
  list(
    ggplot2::geom_linerange(
      aes_of(xmin = ".start", xmax = ".x", colour = "verdict"),
      orientation = "y",
      linewidth = 0.8,
      show.legend = FALSE
    ),
    ggplot2::geom_point(aes_of(colour = "verdict", shape = "kind"), size = 2.6),
    ggplot2::geom_text(
      ggplot2::aes(label = format_percent(.data$estimate)),
      hjust = 0,
      vjust = -0.7,
      size = 3,
      check_overlap = TRUE
    ),
    ggplot2::scale_colour_manual(NULL, values = colours, breaks = legend),
    ggplot2::scale_shape_manual(NULL, values = shapes),
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)),
    ggplot2::guides(colour = ggplot2::guide_legend(order = 1)),
    ggplot2::coord_cartesian(clip = "off"),
    ggplot2::labs(
      x = time_axis(alarms$time),
      y = y,
      subtitle = shared_label(shown_key(alarms)),
      caption = caption_text(
        "A mark is the run that raised an alarm, and its line goes back to where
         that began.",
        caption
      ),
      alt = paste0("When each series raised an alarm. ", counts, ".")
    ),
    # The last alarm's label needs room on the right.
    theme_perfshift(plot.margin = ggplot2::margin(6, 30, 6, 6))
  )
}

time_axis <- function(time) {
  if (anyNA(time)) "Run" else sprintf("Date (%s)", zone_of(time))
}
