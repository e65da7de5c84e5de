# Reads figure1_points.csv off the workshop paper's Figure 1, a screenshot of
# XDMoD. From the top of the repository:
#
#   Rscript data-raw/screenshot.R WORKSHOP.pdf FOLDER
#
# It does not use the runs recovered from Figure 2, so that it can check them.
# Positions are in pixels from the picture's top left corner.

source("data-raw/sources.R")

# Where the line bends, to the nearest pixel or so. These starting points are
# model-labelled: a language model read them off the enlarged picture.
bends <- c(
  382, 387, 397, 402.5, 407, 412, 417, 422.5, 427.5, 432.5, 437.5, 447, 452,
  459.5, 465.5, 472.5, 478.5, 485, NA, 495.5, 501, 506, 563, 564.5, 570.5, 577,
  582.5, 588.5, 595, NA, NA, 613, 620, 627, 633, 639, 645, 651, NA, 663, 669,
  675.5, 681.5, 687.5, 693.5, 699.5, 705.5, 712, 721.5
)
# `NA` is a straight stretch that is two or three times as long as the steps
# beside it, and so is taken to hide evenly spaced runs.
start_x <- stats::approx(bends, n = length(bends))$y

plot_rows <- 210:505
line_width <- 3
grid_seconds <- seq(200, 170, by = -5)
empty_column <- 331 # Left of the first run: only grid lines cross it.
band_column <- 481 # Crosses the control band, and no flagged run.
flag_row <- 231 # Above the line: only the shading of flagged runs crosses it.

# One row per pixel of the plot, with its centre and colour.
read_pixels <- function(pdf) {
  image <- poppler("pdfimages", c("-f", 1, "-l", 1), pdf)
  ppm <- file(paste0(image, "-000.ppm"), "rb")
  on.exit(close(ppm))
  size <- scan(text = readLines(ppm, 3)[2], quiet = TRUE)
  colour <- matrix(as.integer(readBin(ppm, "raw", 3 * prod(size))), nrow = 3)
  pixels <- expand.grid(column = seq_len(size[1]), row = seq_len(size[2]))
  pixels$x <- pixels$column - 0.5
  pixels$y <- pixels$row - 0.5
  pixels[c("red", "green", "blue")] <- t(colour)
  pixels[pixels$row %in% plot_rows, ]
}

distance_to_segment <- function(pixels, x, y) {
  dx <- x[2] - x[1]
  dy <- y[2] - y[1]
  along <- ((pixels$x - x[1]) * dx + (pixels$y - y[1]) * dy) / (dx^2 + dy^2)
  along <- pmin(pmax(along, 0), 1)
  sqrt((pixels$x - x[1] - along * dx)^2 + (pixels$y - y[1] - along * dy)^2)
}

# How far a line through `x` and `y` is from inking what the screenshot inks.
misfit <- function(pixels, x, y) {
  distances <- lapply(seq_along(x)[-1], function(i) {
    distance_to_segment(pixels, x[i - 1:0], y[i - 1:0])
  })
  drawn <- line_width / 2 + 0.5 - do.call(pmin, distances)
  sum((pmin(pmax(drawn, 0), 1) - pixels$ink)^2)
}

# Moves each point in turn to where the line best matches the picture.
trace_line <- function(pixels, sweeps = 4) {
  # The black dashes and the orange signs cover the line, and have little blue.
  pixels <- pixels[pixels$blue >= 165, ]
  pixels$ink <- pmax(pixels$blue - pixels$red, 0) / 255
  inked <- pixels[pixels$ink > 0.5, ]
  x <- start_x
  y <- vapply(x, \(at) mean(inked$y[abs(inked$x - at) < 2.5]), 0)
  y <- stats::approx(y, n = length(y))$y
  for (i in rep(seq_along(x), sweeps)) {
    near <- intersect(i + -2:2, seq_along(x))
    span <- range(start_x[intersect(i + -1:1, near)])
    own <- pixels[pixels$x > span[1] - 2 & pixels$x < span[2] + 2, ]
    own <- own[own$y > min(y[near]) - 40 & own$y < max(y[near]) + 40, ]
    # A bend may move sideways by up to a pixel. A point without one could slide
    # along the line, so it keeps its place.
    moved <- function(step) {
      c(start_x[i] + sin(step[1]) * !is.na(bends[i]), y[i] + step[2])
    }
    cost <- function(step) {
      to <- moved(step)
      misfit(own, replace(x, i, to[1])[near], replace(y, i, to[2])[near])
    }
    heights <- -30:30
    best <- heights[which.min(vapply(heights, \(dy) cost(c(0, dy)), 0))]
    fit <- stats::optim(c(0, best), cost, control = list(reltol = 1e-4))
    to <- moved(fit$par)
    x[i] <- to[1]
    y[i] <- to[2]
  }
  data.frame(x, y)
}

arguments <- script_arguments("workshop")
verify_pdf(arguments$workshop, "workshop")
pixels <- read_pixels(arguments$workshop)

empty <- pixels[pixels$column == empty_column, ]
grid <- empty$y[empty$red < 255][seq_along(grid_seconds)]
axis <- stats::coef(stats::lm(grid_seconds ~ grid))
to_seconds <- function(y) axis[[1]] + axis[[2]] * y

band <- pixels[pixels$column == band_column, ]
band_top <- min(band$y[band$green > band$red])
shading <- pixels[pixels$row == flag_row, ]
flagged <- shading$column[shading$green < 190]

points <- trace_line(pixels[pixels$x > min(start_x) - 3, ])
signs <- pixels[pixels$red > 200 & pixels$blue < 100, ]
covered <- mapply(
  function(x, y) any((signs$x - x)^2 + (signs$y - y)^2 < line_width^2),
  points$x,
  points$y
)
data.frame(
  run = seq_along(bends),
  seconds = sprintf("%.1f", to_seconds(points$y)),
  seen = ifelse(covered, "covered", ifelse(is.na(bends), "straight", "bend")),
  flagged = ceiling(points$x) %in% flagged,
  upper = sprintf("%.1f", to_seconds(band_top))
) |>
  write_data(arguments$folder, "figure1_points.csv")
