# Plots as parts of a report.

# `...` are labels for the plot.
html_changes <- function(comparison, max_series = 40, ...) {
  ranked <- worst_first(comparison)
  shown <- utils::head(row_labels(key_of(ranked), ranked$phase), max_series)
  draw <- function(width) {
    draw_changes(comparison, max_series, width) + ggplot2::labs(...)
  }
  height <- function(width) {
    lines <- max(lengths(strwrap(shown, width, simplify = FALSE)))
    1.7 + length(shown) * (0.09 + 0.13 * lines)
  }
  html_figure(draw(48), height(48), draw(26), height(26))
}

# The rows of `result` that belong to the first `n` series in the table `keys`.
rows_of_first <- function(result, keys, n) {
  if (ncol(keys) == 0) {
    return(result)
  }
  wanted <- utils::head(vctrs::vec_unique(keys), n)
  result[vctrs::vec_in(plain_tibble(result)[names(keys)], wanted), ]
}

count_series <- function(result) {
  vctrs::vec_unique_count(key_of(result))
}

html_shown <- function(shown, total, which) {
  if (shown < total) {
    tags$p(class = "small", left_out_caption(shown, total, which))
  }
}

# `keys` has the series in the order of their claim to be drawn.
html_boxes <- function(boxes, keys, which, n = 18) {
  if (is.null(boxes)) {
    return(NULL)
  }
  index <- boxes$index
  series <- unique(vctrs::vec_match(keys, index$key))
  series <- utils::head(intersect(series, boxes$boxes$series), n)
  phases <- unique(boxes$boxes$phase[boxes$boxes$series %in% series])
  tagList(
    tags$h2("The runs"),
    html_shown(length(series), nrow(index$key), which),
    html_panels(
      function(ncol) draw_runs(boxes, ncol, n, series),
      length(series),
      0.9 + 0.3 * length(phases)
    )
  )
}
