# The figures and small tables of the study's report. Each has a caption in the
# page's text, where it can be searched, read aloud and read on a phone.

# A plot that is 5.5 inches wide can still be read on a phone. On a wide screen
# it is shown a little larger than life. `height` and `width` are in inches.
html_figure <- function(plot, caption, height, width = 5.5) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  bare <- plot + ggplot2::labs(caption = NULL)
  ggplot2::ggsave(file, bare, width = width, height = height, dpi = 168)
  alt <- ggplot2::get_alt_text(plot)
  pixels <- round(width * 120)
  image <- tags$img(src = knitr::image_uri(file), alt = alt, width = pixels)
  tags$figure(image, tags$figcaption(caption))
}

# `columns` and `title` are as for `html_table()`.
html_captioned_table <- function(columns, caption, title = NULL) {
  tags$figure(tags$figcaption(caption), html_table(as.list(columns), title))
}

# A per-metric table as a plot, with its rows a click away.
html_metrics <- function(table, source) {
  rows <- study_table(table, source = source)
  points <- table_points(rows)
  # A line of the plot is taller the more points share it.
  line_inches <- 0.1 + 0.055 * max(table(points$name))
  height <- 1.5 + line_inches * nlevels(points$name)
  caption <- paste("The printed changes in", table_caption(rows))
  tagList(
    html_figure(ggplot2::autoplot(rows), caption, height, width = 5),
    tags$details(
      tags$summary(paste("Show", table_name(source, table))),
      HTML(layout_html(paper_layout(paper_parts(rows))))
    )
  )
}
