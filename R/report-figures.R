# Plots as images in a report.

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

# Sizes are in inches.
png_uri <- function(plot, width, height) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  ggplot2::ggsave(
    file,
    plot,
    width = width,
    height = height,
    dpi = 144,
    limitsize = FALSE
  )
  text <- jsonlite::base64_enc(readBin(file, "raw", file.size(file)))
  paste0("data:image/png;base64,", gsub("\n", "", text, fixed = TRUE))
}

html_image <- function(plot, height, width = 9) {
  tags$img(
    src = png_uri(plot, width, height),
    alt = ggplot2::get_alt_text(plot),
    width = width * 96
  )
}

# Draws a plot twice, for wide screens and for phones.
html_figure <- function(wide, height, narrow = wide, narrow_height = height) {
  narrow <- narrow +
    ggplot2::labs(caption = wrap_text(narrow$labels$caption %||% "", 60))
  tags$figure(tags$picture(
    tags$source(
      media = "(max-width: 40rem)",
      srcset = png_uri(narrow, 5, narrow_height)
    ),
    html_image(wide, height)
  ))
}

# For a plot that a phone cannot hold, and so scrolls sideways.
html_wide_figure <- function(plot, height) {
  tags$figure(class = "wide", tabindex = 0, html_image(plot, height))
}

# For a plot of `n` panels, each `height` inches tall. `draw` is given `ncol`.
html_panels <- function(draw, n, height, ncol = if (n == 4) 2 else 3) {
  ncol <- min(n, ncol)
  narrow <- min(n, 2)
  html_figure(
    draw(ncol),
    1 + height * ceiling(n / ncol),
    draw(narrow),
    1.2 + height * ceiling(n / narrow)
  )
}
