# Reads the shapes and words of one PDF page, in points from its top left.

numbers_in <- function(text) {
  as.numeric(regmatches(text, gregexpr("-?[0-9.]+(e-?[0-9]+)?", text))[[1]])
}

# `points` has x in its first row and y in its second.
transform_points <- function(points, transform) {
  if (is.na(transform)) {
    return(points)
  }
  m <- numbers_in(transform)
  if (startsWith(transform, "translate")) {
    return(points + m)
  }
  matrix(m[1:4], 2) %*% points + m[5:6]
}

# Cairo writes properties in `style` or, from version 1.18, as attributes.
svg_property <- function(nodes, name) {
  style <- paste0(";", trimws(xml2::xml_attr(nodes, "style")))
  pattern <- paste0(".*;", name, ":([^;]+).*")
  ifelse(
    grepl(pattern, style),
    sub(pattern, "\\1", style),
    xml2::xml_attr(nodes, name)
  )
}

# The red channel in percent, which is enough to tell the figures' inks apart.
ink <- function(colour) {
  red <- sub("^rgb\\(([0-9.]+)%.*|.*", "\\1", colour)
  round(as.numeric(red))
}

# One data frame per embedded figure, with each path's extent in drawing order.
page_figures <- function(pdf, page) {
  svg <- poppler("pdftocairo", c("-svg", "-f", page, "-l", page), pdf) |>
    xml2::read_xml() |>
    xml2::xml_ns_strip()
  uses <- xml2::xml_find_all(svg, "//use[@transform]")
  lapply(uses, function(use) {
    id <- sub("#", "", xml2::xml_attr(use, "href"), fixed = TRUE)
    paths <- xml2::xml_find_all(svg, sprintf("//g[@id='%s']//path", id))
    extents <- vapply(
      paths,
      function(path) {
        points <- matrix(numbers_in(xml2::xml_attr(path, "d")), nrow = 2) |>
          transform_points(xml2::xml_attr(path, "transform")) |>
          transform_points(xml2::xml_attr(use, "transform"))
        c(range(points[1, ]), range(points[2, ]))
      },
      numeric(4)
    )
    with_centres(data.frame(
      left = extents[1, ],
      right = extents[2, ],
      top = extents[3, ],
      bottom = extents[4, ],
      fill = ink(svg_property(paths, "fill")),
      stroke = ink(svg_property(paths, "stroke")),
      width = as.numeric(svg_property(paths, "stroke-width")),
      curved = grepl("C", xml2::xml_attr(paths, "d"), fixed = TRUE)
    ))
  })
}

page_words <- function(pdf, page) {
  words <- poppler("pdftotext", c("-bbox", "-f", page, "-l", page), pdf) |>
    xml2::read_html() |>
    xml2::xml_find_all("//word")
  edge <- function(name) as.numeric(xml2::xml_attr(words, name))
  with_centres(data.frame(
    text = xml2::xml_text(words),
    left = edge("xmin"),
    right = edge("xmax"),
    top = edge("ymin"),
    bottom = edge("ymax")
  ))
}

with_centres <- function(shapes) {
  shapes$x <- (shapes$left + shapes$right) / 2
  shapes$y <- (shapes$top + shapes$bottom) / 2
  shapes
}

# The shapes whose centres lie in `box`.
inside <- function(shapes, box) {
  across <- shapes$x >= box$left & shapes$x <= box$right
  shapes[across & shapes$y >= box$top & shapes$y <= box$bottom, ]
}

# The number printed closest to each point.
nearest_number <- function(words, x, y) {
  words <- words[grepl("^[0-9.]*[0-9]$", words$text), ]
  closest <- mapply(
    function(x, y) which.min((words$x - x)^2 + (words$y - y)^2),
    x,
    y
  )
  as.numeric(words$text[closest])
}

# The straight line through an axis's ticks, as a function of position.
axis_scale <- function(position, label) {
  fit <- stats::lm(label ~ position)
  stopifnot(max(abs(fit$residuals)) < 1e-3 * diff(range(label)))
  function(at) fit$coefficients[[1]] + fit$coefficients[[2]] * at
}
