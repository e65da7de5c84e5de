# Recovers figure2_runs.csv and figure3_boxes.csv from the workshop paper, whose
# page 4 holds both figures as vector drawings. From the top of the repository:
#
#   Rscript data-raw/figures.R WORKSHOP.pdf FOLDER
#
# The run counts come from the bundled published_tables.csv.

source("data-raw/sources.R")
source("data-raw/drawing.R")

# Figure 2 draws one circle per run, "before" first, jittered only vertically.
panel_runs <- function(panel, shapes, words, tables) {
  strip <- transform(panel, top = panel$top - 8, bottom = panel$top)
  title <- inside(words, strip)
  title <- title$text[order(title$x)]
  app <- sub(",", "", title[1], fixed = TRUE)
  nodes <- numbers_in(title[2])

  shapes <- inside(shapes, panel)
  major <- shapes$stroke %in% 100 & shapes$width > 1
  grid <- shapes[major & shapes$right - shapes$left < 0.01, ]
  to_seconds <- axis_scale(
    grid$x,
    nearest_number(words, grid$x, panel$bottom + 6)
  )
  drawn <- to_seconds(shapes$x[shapes$curved])

  # NAMD reports finer than the drawing resolves. The others report in steps,
  # and every centre must lie on one.
  digits <- switch(app, NAMD = 2, NWChem = 1, 0)
  seconds <- round(drawn, digits)
  stopifnot(all(abs(drawn - seconds) <= 0.005))

  printed <- tables[tables$app == app & tables$nodes == nodes, ]
  n_before <- unique(printed$before_n)
  stopifnot(length(n_before) == 1)
  phase <- rep(c("before", "after"), c(n_before, length(seconds) - n_before))
  run <- sequence(rle(phase)$lengths)
  used_in <- function(source) {
    phase == "before" | run <= printed$after_n[printed$source == source]
  }
  data.frame(
    app,
    nodes,
    phase,
    run,
    seconds = formatC(seconds, digits, format = "f"),
    in_preprint = used_in("preprint"),
    in_workshop = used_in("workshop")
  )
}

# Figure 3 draws each box's median as a thick line and its whiskers as two
# upright lines that start at the quartiles. "Before" is left of the tick.
panel_boxes <- function(strip, shapes, words) {
  app <- inside(words, strip)$text
  axes <- shapes[shapes$stroke %in% 0, ]
  upright <- axes[axes$bottom - axes$top > 20, ]
  axis <- upright[
    which.min(
      abs(upright$x - strip$left) +
        abs(upright$top - strip$bottom)
    ),
  ]
  ticks <- inside(axes, transform(axis, left = axis$x - 5, right = axis$x - 1))
  to_seconds <- axis_scale(ticks$y, nearest_number(words, axis$x - 8, ticks$y))

  panel <- transform(axis, right = strip$right)
  lines <- inside(shapes[shapes$stroke %in% 20, ], panel)
  medians <- lines[lines$width > 2, ]
  medians <- medians[order(medians$x), ]
  whiskers <- lines[lines$right - lines$left < 0.01, ]
  heights <- vapply(
    seq_len(nrow(medians)),
    function(i) {
      own <- whiskers[abs(whiskers$x - medians$x[i]) < 0.1, ]
      stopifnot(nrow(own) == 2)
      sort(to_seconds(c(own$top, own$bottom, medians$y[i])))
    },
    c(whisker_low = 0, q1 = 0, median = 0, q3 = 0, whisker_high = 0)
  )

  data.frame(
    app,
    nodes = nearest_number(words, medians$x, max(upright$bottom) + 7),
    phase = c("before", "after"),
    formatC(t(heights), digits = if (app == "ENZO") 0 else 1, format = "f")
  )
}

# Applies `read` to each shape filled with `ink`, in reading order.
each_panel <- function(shapes, ink, read, ...) {
  panels <- shapes[shapes$fill %in% ink, ]
  panels <- panels[order(round(panels$top), panels$left), ]
  rows <- split(panels, seq_len(nrow(panels)))
  do.call(rbind, lapply(rows, read, shapes = shapes, ...))
}

arguments <- script_arguments("workshop")
verify_pdf(arguments$workshop, "workshop")
figures <- page_figures(arguments$workshop, 4)
words <- page_words(arguments$workshop, 4)
tables <- utils::read.csv("inst/extdata/published_tables.csv")
tables <- tables[tables$table == "I" & tables$cluster == "test", ]

runs <- each_panel(figures[[1]], 92, panel_runs, words = words, tables = tables)
runs[order(match(runs$app, tables$app), runs$nodes), ] |>
  write_data(arguments$folder, "figure2_runs.csv")
each_panel(figures[[2]], 80, panel_boxes, words = words) |>
  write_data(arguments$folder, "figure3_boxes.csv")
