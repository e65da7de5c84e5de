# Plots of the study's tables. The papers have none of their per-metric tables.

#' @rdname study_table
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_study_table <- function(object, ...) {
  check_dots()
  if (!is_laid_out(object)) {
    abort(
      "{.arg object} must have all the columns of {.fn study_table}, and at
       least one row.",
      "argument"
    )
  }
  rows <- table_points(object)
  name <- table_name(attr(object, "source"), attr(object, "table"))
  axis <- "Change of the mean, %"
  ends <- rows[c(which.min(rows$change_pct), which.max(rows$change_pct)), ]
  alt <- sprintf(
    "%s as points with intervals. The changes run from %s.",
    name,
    paste0(
      format_percent(ends$change_pct),
      sprintf(" (%s, %s)", ends$name, ends$ran_on),
      collapse = " to "
    )
  )
  # Several points share a metric's line, so each is moved a little up or down.
  dodge <- ggplot2::position_dodge(0.75, reverse = TRUE, orientation = "y")
  # A faint band behind every other line shows which points belong together.
  lines <- factor(levels(rows$name), levels(rows$name))
  stripes <- rep_len(c("#0000000D", NA), length(lines))
  # The axis covers the points. An interval that passes its ends gets an arrow.
  limits <- range(0, 1.1 * rows$change_pct)
  edges <- limits + c(-0.05, 0.05) * diff(limits)
  arrows <- function(edge, is_cut) {
    ggplot2::geom_segment(
      ggplot2::aes(xend = !!ifelse(is_cut, edge, NA_real_)),
      position = dodge,
      arrow = arrow_head(1.2),
      linewidth = 0.4,
      na.rm = TRUE,
      show.legend = FALSE
    )
  }
  ran_on <- c(colour = "ran_on", group = "ran_on")

  ggplot2::ggplot(rows, aes_of(x = "change_pct", y = "name", ran_on)) +
    ggplot2::geom_tile(
      ggplot2::aes(x = 0, y = .data$name, width = Inf, fill = .data$stripe),
      data = tibble(name = lines, stripe = stripes),
      inherit.aes = FALSE
    ) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_linerange(
      aes_of(xmin = "conf.low", xmax = "conf.high"),
      position = dodge,
      linewidth = 0.4,
      na.rm = TRUE
    ) +
    arrows(edges[1], rows$conf.low < edges[1]) +
    arrows(edges[2], rows$conf.high > edges[2]) +
    ggplot2::geom_point(
      aes_of(shape = "different"),
      position = dodge,
      fill = "white",
      size = 1.6
    ) +
    ggplot2::scale_x_continuous(labels = signed_labels, n.breaks = 7) +
    ggplot2::scale_fill_identity() +
    ggplot2::scale_colour_manual(NULL, values = ran_on_colours) +
    scale_printed_verdict() +
    ggplot2::guides(colour = ggplot2::guide_legend(order = 1)) +
    ggplot2::coord_cartesian(xlim = limits) +
    ggplot2::labs(title = name, x = axis, y = NULL, alt = alt) +
    theme_perfshift(
      axis.text.y = ggplot2::element_text(colour = "grey10"),
      legend.box = "vertical",
      legend.box.just = "left",
      legend.key.height = ggplot2::unit(0.8, "lines"),
      legend.location = "plot",
      legend.spacing.y = ggplot2::unit(0, "lines"),
      panel.grid.major.y = ggplot2::element_blank()
    )
}

# Without a percent sign, the labels leave room for more ticks.
signed_labels <- function(x) {
  sub("%", "", percent_labels(x), fixed = TRUE)
}

ran_on_colours <- c(
  `1 node` = "#000000",
  `2 nodes` = "#009E73",
  `4 nodes` = "#CC79A7",
  `8 nodes` = "#D55E00",
  `1 node, local disk` = "#56B4E9"
)

scale_printed_verdict <- function() {
  ggplot2::scale_shape_manual(
    NULL,
    values = c(Y = 19, N = 21),
    breaks = c("Y", "N"),
    labels = c("printed as different (Y)", "not different (N)")
  )
}

# The rows of a table, with the `name` of the line that each is drawn on, what
# it `ran_on`, and an interval in the table's own formula for the difference.
table_points <- function(table) {
  rows <- tidy(table)
  phase <- function(name) {
    columns <- c("n", "mean", "sd")
    stats::setNames(as.list(rows[paste0(columns, "_", name)]), columns)
  }
  welch <- welch_test(phase("before"), phase("after"), study_alpha)
  formula <- attr(table, "formula")
  for (end in c("conf.low", "conf.high")) {
    rows[[end]] <- percent_change(100, 100 + welch[[end]], difference = formula)
  }
  disk <- ifelse(endsWith(rows$app, ".local"), ", local disk", "")
  ran_on <- paste0(full_labels(rows["nodes"]), disk)
  rows$ran_on <- factor(ran_on, names(ran_on_colours))
  names <- line_names(rows)
  rows$name <- factor(names, rev(unique(names)))
  rows
}

# Such as "NAMD, production" in a Table I, and "HPCC: STREAM Add" in the others.
line_names <- function(rows) {
  program <- sub(".local", "", rows$app, fixed = TRUE)
  if (!is.null(rows[["system"]])) {
    return(paste0(program, ", ", rows$system))
  }
  if (is.null(rows[["metric"]])) {
    return(program)
  }
  metric <- in_one_spelling(rows$metric)
  for (regex in names(metric_abbreviations)) {
    metric <- gsub(regex, metric_abbreviations[[regex]], metric)
  }
  if (dplyr::n_distinct(program) > 1) paste0(program, ": ", metric) else metric
}

# What replaces each regex, in this order, so that a metric's name fits on one
# line beside a narrow plot.
metric_abbreviations <- c(
  "Wall Clock Time" = "Wall time",
  "Molecular Dynamics Simulation Performance" = "Simulation speed",
  "High Performance " = "",
  ".*\\((DGEMM|FFTW|PTRANS)\\).*" = "\\1",
  " Floating-Point Performance" = " rate",
  "Average STREAM '(.*)' .*" = "STREAM \\1",
  "Time Spent in (MP2|Restricted Hartree-Fock).*" = "\\1 time",
  "Restricted |^All | Calculation| Computing| Setting| Equations?" = "",
  "Gravitational Potential Field" = "Gravity",
  "^(Max|Min) (MPI-2 )?|'" = "",
  "directional" = "dir.",
  "Bandwidth \\((non-)?aggregate\\)" = "Bandwidth, \\1agg.",
  "Latency \\((non-)?aggregate\\)" = "Latency, \\1agg.",
  " Aggregate Throughput" = " rate",
  "Parallel NetCDF" = "PnetCDF",
  "Collective" = "coll.",
  "Independent" = "indep.",
  "File Open Time \\((.*)\\)" = "\\1 open time",
  " \\(single tree directory per process\\)" = ", own tree",
  " \\(single tree directory\\)" = ", one tree",
  " \\(single directory per process\\)" = ", own dir.",
  " \\(single directory\\)" = ", one dir."
)

# The supplement's comparisons, with each printed difference as `extra_time`:
# the percentage by which the same work takes longer.
study_costs <- function() {
  rows <- perfshift::published_tables
  rows <- rows[rows$source == "supplement", ]
  better <- infer_better(rows$unit, rows$metric)
  tibble(
    system = rows$cluster,
    rows[c("app", "nodes", "metric", "different")],
    change_pct = rows$diff_pct,
    extra_time = cost_percent(ln_from_percent(rows$diff_pct), better)
  )
}

plot_study_costs <- function() {
  rows <- study_costs()
  rows$app <- factor(rows$app, rev(unique(rows$app)))
  systems <- c("test", "production")
  rows$system <- factor(rows$system, systems, paste(systems, "cluster"))
  ggplot2::ggplot(rows, aes_of(x = "extra_time", y = "app")) +
    zero_line(ggplot2::geom_vline, xintercept = 0) +
    ggplot2::geom_point(
      aes_of(shape = "different"),
      position = ggplot2::position_jitter(width = 0, height = 0.25, seed = 1),
      alpha = 0.6
    ) +
    ggplot2::facet_wrap("system", scales = "free_y", space = "free_y") +
    ggplot2::scale_x_continuous(labels = signed_labels, n.breaks = 8) +
    scale_printed_verdict() +
    ggplot2::labs(
      x = "Extra time for the same work, %",
      y = NULL,
      alt = "Most metrics lose under 30%. ENZO and HPCC have the worst losses."
    ) +
    theme_perfshift()
}
