#' Ranked plot of changes
#'
#' Shows at a glance what got worse: each series' change and its interval, with
#' the worst on top. The axis is the change in the measured value, so a worse
#' rate lies left of zero.
#'
#' The grey band is the comparison's `tolerance`, by which [compare_runs()]
#' gives its verdicts: the changes too small to matter.
#'
#' A series with no estimate is drawn at the change of its means, without an
#' interval. An interval or a change so large that it would flatten the rest is
#' cut at the edge and ends in an arrowhead. Its number still stands on the
#' right.
#'
#' @inheritParams plot_runs
#' @param comparison,object A data frame from [compare_runs()] or
#'   [compare_summaries()]. For `autoplot()`, also one from [scaling_trend()].
#' @param ... Must be empty. `autoplot()` passes them on.
#' @returns A ggplot.
#' @family plots
#' @export
#' @examples
#' plot_changes(compare_runs(study_runs()))
plot_changes <- function(comparison, ..., max_series = 40) {
  check_dots()
  rows <- worst_first(result_to_draw(comparison, "comparison"))
  is_bare <- is.na(rows$estimate) & !is.na(shown_change(rows))
  band <- tibble(
    low = in_formula(rows, -rows$tolerance_pct),
    high = in_formula(rows, rows$tolerance_pct)
  )
  tolerance <- unique(rows$tolerance_pct[is_true(rows$tolerance_pct > 0)])
  caption <- c(
    if (length(tolerance) > 0) {
      paste0(
        "The grey band is the tolerance",
        if (length(tolerance) == 1) sprintf(" of %.15g%%", tolerance),
        ": a change inside it is not called worse or better."
      )
    },
    if (any(is_bare)) "A point with no line may be a bare change of means."
  )
  axis <- "Change in the measured value"
  if (any(rows$change_formula == "symmetric")) {
    axis <- paste(axis, "(symmetric)")
  }
  alt <- "Percent change of each series, with its confidence interval: %s."
  plot_intervals(shown_rows(rows), max_series, caption = caption, band = band) +
    scale_verdict() +
    ggplot2::labs(x = axis, alt = sprintf(alt, shown_counts(rows)))
}

# A comparison with the changes, intervals and verdicts that people are shown.
shown_rows <- function(x) {
  x[c("conf.low", "conf.high")] <- shown_interval(x)
  x$estimate <- shown_change(x)
  x$verdict <- shown_verdict(x)
  x
}

#' @rdname plot_changes
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_comparison <- function(object, ...) {
  plot_changes(object, ...)
}

#' @rdname plot_changes
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_trend <- function(object, ..., max_series = 40) {
  check_dots()
  rows <- result_to_draw(object, "trend")
  axis <- describe_result(rows)$title
  plot_intervals(rows[order(-abs(rows$estimate)), ], max_series, NULL) +
    ggplot2::labs(x = axis, alt = paste0(axis, ", with confidence intervals."))
}

# One line per row of a result, from the top, with its estimate on the right.
# The column `mark`, if any, sets the colours and shapes. `band` has each row's
# `low` and `high` end of a stretch to shade.
plot_intervals <- function(
  rows,
  max_series,
  mark = "verdict",
  caption = NULL,
  labels = row_labels(shown_key(rows), rows$phase),
  band = NULL,
  call = caller_env()
) {
  top <- limit_series(seq_len(nrow(rows)), max_series, "top", call)
  subtitle <- shared_label(shown_key(rows))
  labels <- fit_labels(labels[top$shown], 48)
  rows <- plain_tibble(rows)[top$shown, ]
  rows$.line <- -seq_len(nrow(rows))
  limits <- interval_limits(rows)
  clip <- function(x) pmin(pmax(x, limits[1]), limits[2])
  rows$.x <- replace(rows$estimate, clip(rows$estimate) != rows$estimate, NA)
  # A row that passes a limit gets a short arrow, from `.x` to that limit.
  low <- which(rows$conf.low < limits[1] | rows$estimate < limits[1])
  high <- which(rows$conf.high > limits[2] | rows$estimate > limits[2])
  side <- rep(1:2, c(length(low), length(high)))
  arrows <- rows[c(low, high), ]
  arrows$.end <- limits[side]
  arrows$.x <- arrows$.end + c(1, -1)[side] * diff(limits) / 50

  ggplot2::ggplot(rows, aes_of(x = ".x", y = ".line", colour = mark)) +
    (if (!is.null(band)) band_layer(band[top$shown, ], rows$.line, limits)) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = clip(.data$conf.low), xmax = clip(.data$conf.high)),
      orientation = "y",
      linewidth = 0.7,
      na.rm = TRUE,
      show.legend = FALSE
    ) +
    ggplot2::geom_point(aes_of(shape = mark), size = 2.2, na.rm = TRUE) +
    ggplot2::geom_segment(
      aes_of(xend = ".end"),
      data = arrows,
      arrow = arrow_head(),
      linewidth = 0.7,
      show.legend = FALSE
    ) +
    ggplot2::scale_x_continuous(labels = percent_labels, n.breaks = 6) +
    ggplot2::scale_y_continuous(
      breaks = rows$.line,
      labels = function(line) labels[-line],
      expand = ggplot2::expansion(add = 0.6),
      sec.axis = ggplot2::dup_axis(
        name = NULL,
        labels = function(line) format_percent(rows$estimate[-line])
      )
    ) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      y = NULL,
      subtitle = subtitle,
      caption = caption_text(
        "Lines are confidence intervals.",
        if (nrow(arrows) > 0) "An arrow marks what runs off the scale.",
        caption,
        top$caption
      )
    ) +
    theme_perfshift(
      legend.location = "plot",
      axis.text.y = ggplot2::element_text(
        colour = "grey10",
        lineheight = 0.8,
        size = if (length(labels) > most_wrapped_rows) ggplot2::rel(0.9)
      ),
      axis.text.y.right = ggplot2::element_text(hjust = 1)
    )
}

# With more rows than this, labels of two lines would run into each other.
most_wrapped_rows <- 12

# Labels that must stay on one line lose a last word that most of them share,
# such as "Throughput", for as long as some are too long and all still differ.
fit_labels <- function(labels, width) {
  if (length(labels) <= most_wrapped_rows) {
    return(wrap_text(labels, width))
  }
  short <- labels
  while (any(nchar(short) > width)) {
    last <- sub(".* ", "", short)
    common <- vctrs::vec_count(last)[1, ]
    shorter <- ifelse(last == common$key, sub(",? [^ ]*$", "", short), short)
    stuck <- anyDuplicated(shorter) > 0 || identical(shorter, short)
    # "Read" and "Write" tell labels apart, however many say "Write".
    is_shared <- common$count > length(labels) / 2 &&
      all(last[short != labels] == common$key)
    if (stuck || !is_shared) {
      break
    }
    short <- shorter
  }
  ifelse(short == labels, labels, paste0(short, "..."))
}

# A band far wider than every interval is cut, or it would flatten them.
band_layer <- function(band, line, limits) {
  room <- diff(limits) / 4
  band$low <- pmax(band$low, limits[1] - room)
  band$high <- pmin(band$high, limits[2] + room)
  if (any(is_true(band$high > band$low))) {
    ggplot2::geom_rect(
      aes_of(xmin = "low", xmax = "high", ymin = "bottom", ymax = "top"),
      data = tibble(band, bottom = line - 0.5, top = line + 0.5),
      fill = "grey50",
      alpha = 0.2,
      na.rm = TRUE,
      inherit.aes = FALSE
    )
  }
}

# A fourfold change is still drawn to scale, however small the others are.
wild_change <- 300

# The part of the axis worth showing: zero and the estimates that are not wild,
# and as much again or two typical intervals on either side. The report's
# chart-changes.js follows the same rule.
interval_limits <- function(rows) {
  middle <- function(x) {
    stats::quantile(x[is.finite(x)], 0.5, type = 1, names = FALSE) %|% 0
  }
  size <- abs(rows$estimate)
  is_tame <- size <= max(wild_change, 4 * middle(size))
  core <- range(0, rows$estimate[which(is_tame)])
  room <- max(1, diff(core), 2 * middle(rows$conf.high - rows$conf.low))
  all <- range(0, rows$estimate, rows$conf.low, rows$conf.high, finite = TRUE)
  c(max(all[1], core[1] - room), min(all[2], core[2] + room))
}
