# What all plots share. The colours are Okabe and Ito's, for colour-blind eyes.

# As `as_result()`, for a plot, which needs a row.
result_to_draw <- function(x, type, arg = caller_arg(x), call = caller_env()) {
  result <- as_result(x, type, arg, call)
  check_rows(result, arg, call)
  result
}

# Maps aesthetics to columns by name, as in `aes_of(x = "nodes", y = "value")`.
aes_of <- function(...) {
  ggplot2::aes(!!!rlang::data_syms(c(...)))
}

# `...` has a plot's own additions, as for `ggplot2::theme()`.
theme_perfshift <- function(...) {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      legend.position = "top",
      legend.justification = "left",
      legend.margin = ggplot2::margin(),
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing.x = ggplot2::unit(1.4, "lines"),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.caption = ggplot2::element_text(colour = "grey35", hjust = 0),
      plot.caption.position = "plot",
      plot.title.position = "plot",
      plot.margin = ggplot2::margin(6, 14, 6, 6),
      strip.text = ggplot2::element_text(face = "bold", hjust = 0)
    ) +
    ggplot2::theme(...)
}

# "before" and "after" keep their colours whichever other phases there are.
phase_colours <- function(phases) {
  phases <- phases[!is.na(phases)]
  fixed <- c(before = "#0072B2", after = "#E69F00")
  others <- setdiff(phases, names(fixed))
  unfixed <- c("#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
  spare <- c(fixed[!names(fixed) %in% phases], unfixed)
  c(fixed, stats::setNames(rep_len(spare, length(others)), others))[phases]
}

scale_phase <- function(phases, aesthetics = c("colour", "fill"), ...) {
  colours <- phase_colours(phases)
  ggplot2::scale_colour_manual(
    name = NULL,
    values = colours,
    breaks = names(colours),
    aesthetics = aesthetics,
    ...
  )
}

verdict_colours <- c(
  worse = "#D55E00",
  better = "#009E73",
  changed = "#CC79A7",
  equivalent = "#000000",
  inconclusive = "#808080"
)

# `colours` and `shapes` are named by what they mark, in the legend's order.
# Shapes repeat what the colours say, for prints in grey.
scale_marks <- function(colours, shapes, breaks = names(colours), ...) {
  shapes <- stats::setNames(shapes, names(colours))
  list(
    ggplot2::scale_colour_manual(NULL, values = colours, breaks = breaks, ...),
    ggplot2::scale_shape_manual(NULL, values = shapes, breaks = breaks, ...)
  )
}

# A series that was not tested gets a cross.
scale_verdict <- function() {
  colours <- c(verdict_colours, untested = verdict_colours[["inconclusive"]])
  scale_marks(colours, c(17, 15, 18, 16, 1, 4))
}

percent_labels <- function(x) {
  sub("^\\+0%", "0%", sprintf("%+g%%", round(x, 10)))
}

# The upright axis of runs' values, with `room` below and above them.
scale_values <- function(room) {
  expand <- ggplot2::expansion(room)
  ggplot2::scale_y_continuous(labels = value_labels, expand = expand)
}

# If one label needs an exponent, all get one.
value_labels <- function(x) {
  scientific <- any(grepl("e", sprintf("%.7g", x)))
  text <- prettyNum(x, digits = 7, scientific = scientific, decimal.mark = ".")
  replace(text, x %in% 0, "0")
}

# Ends an interval that is cut at the plot's edge.
arrow_head <- function(mm = 2) {
  ggplot2::arrow(length = ggplot2::unit(mm, "mm"))
}

zero_line <- function(geom, ...) {
  geom(..., colour = "grey30", linewidth = 0.4)
}

# The first `max_series` distinct values of `series` are `shown`. If others are
# left out, the `caption` says so, and calls those shown the `which` ones.
limit_series <- function(series, max_series, which, call = caller_env()) {
  check_number(max_series, 1, whole = TRUE, infinite = TRUE, call = call)
  all <- unique(series)
  shown <- utils::head(all, max_series)
  caption <- left_out_caption(length(shown), length(all), which)
  list(shown = shown, caption = caption)
}

# Names the panels, one per distinct row of `key`, and their value axis. Units
# go on the axis if all panels share one, and into the panels' names otherwise.
name_panels <- function(key, unit = NA, max_series = Inf, call = caller_env()) {
  with_unit <- function(text, unit) {
    ifelse(is.na(unit), text, paste0(text, " (", unit, ")"))
  }
  labels <- series_labels(key)
  metric <- unique(as.character(key[["metric"]]))
  axis <- if (length(metric) == 1 && !is.na(metric)) metric else "Value"
  if (length(unique(unit)) == 1) {
    axis <- with_unit(axis, unit[1])
  } else {
    labels <- with_unit(labels, unit)
  }
  ranked <- labels[order(rank_rows(key))]
  limit <- limit_series(ranked, max_series, "first", call)
  list(
    panel = factor(labels, limit$shown),
    axis = axis,
    caption = limit$caption,
    alt = cli::format_inline("{first_few(limit$shown)}")
  )
}

facet_panels <- function(scales, ncol, call = caller_env()) {
  if (!is.null(ncol)) {
    check_number(ncol, 1, whole = TRUE, call = call)
  }
  wrap <- ggplot2::label_wrap_gen(if (isTRUE(ncol <= 2)) 44 else 28)
  ggplot2::facet_wrap("panel", scales = scales, ncol = ncol, labeller = wrap)
}

caption_text <- function(...) {
  wrap_text(paste(c(...), collapse = " "), 100)
}

# Most urgent first.
status_colours <- c(
  worse = "#D55E00",
  changed = "#CC79A7",
  better = "#009E73",
  `in control` = "#A6A6A6",
  training = "#56B4E9"
)

# Adds the key's columns to the rows that a layer draws, so that users can facet
# by them.
carry_key <- function(rows, key) {
  vctrs::vec_cbind(rows, key[setdiff(names(key), names(rows))])
}
