# All runs made here are simulated.

two_phases <- function(before, after, ..., unit = "s") {
  tibble::tibble(
    ...,
    phase = rep(c("before", "after"), c(length(before), length(after))),
    value = c(before, after),
    unit = unit
  )
}

# One series for each element of `samples`, a list of `before` and `after`.
many_series <- function(samples) {
  dplyr::bind_rows(Map(
    function(sample, app) two_phases(sample$before, sample$after, app = app),
    samples,
    seq_along(samples)
  ))
}

# `series` series of normal runs around 100, and `ratio` times that after.
simulate_runs <- function(series, n, ratio = 1, cv = 0.02, n_after = n) {
  runs <- vctrs::vec_expand_grid(
    app = seq_len(series),
    phase = rep(c("before", "after"), c(n, n_after))
  )
  level <- ifelse(runs$phase == "after", rep_len(ratio, series)[runs$app], 1)
  runs$value <- 100 * level * rnorm(nrow(runs), 1, cv)
  runs$unit <- "s"
  tibble::as_tibble(runs)
}

# Pairs of samples: small and large, tied and not, from 1e-9 to 1e9.
random_samples <- function(count) {
  replicate(count, simplify = FALSE, {
    digits <- sample(c(1, 2, 12), 1)
    magnitude <- 10^sample(-9:9, 1)
    draw <- function(shift) {
      n <- sample(c(2:12, 20, 49, 50, 70), 1)
      round(1 + rlnorm(n, shift, 0.4), digits) * magnitude
    }
    list(before = draw(0), after = draw(rnorm(1, 0, 0.3)))
  })
}

# Relative, element by element: expect_equal() would let tiny p-values differ.
expect_close <- function(actual, expected, tolerance = 1e-8, floor = 0) {
  testthat::expect_identical(unname(is.na(actual)), unname(is.na(expected)))
  error <- abs(actual - expected) / pmax(abs(expected), floor, 1e-300)
  testthat::expect_lt(max(error, 0, na.rm = TRUE), tolerance)
}

covered <- function(result, truth) {
  mean(result$conf.low <= truth & truth <= result$conf.high)
}

# The checkout that holds the tests, for what is not part of the package.
checkout_path <- function(...) {
  path <- testthat::test_path("..", "..", ...)
  testthat::skip_if_not(file.exists(path), paste(file.path(...), "is absent"))
  normalizePath(path)
}

shared_path <- function(...) {
  # CI allows a skip where the whole folder is absent, but not for one file.
  checkout_path("..", "shared")
  checkout_path("..", "shared", ...)
}

published <- function() {
  read.csv(perfshift_example("published_tables.csv"), colClasses = "character")
}

# Draws a plot, which is when ggplot2 finds most faults.
expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
  testthat::expect_match(ggplot2::get_alt_text(plot), "\\w")
}

all_study_tables <- function() {
  unique(published()[c("source", "table")])
}

# The data that a plot's first layer of one geom, such as "point", draws.
drawn <- function(plot, geom) {
  geoms <- vapply(plot$layers, \(layer) class(layer$geom)[1], "")
  layer <- match(paste0("geom", geom), tolower(geoms))
  withr::local_pdf(NULL)
  ggplot2::get_layer_data(plot, layer)
}

panel_layout <- function(plot) {
  withr::local_pdf(NULL)
  ggplot2::ggplot_build(plot)$layout$layout
}

html_rows <- function(html) {
  rows <- xml2::xml_find_all(xml2::read_html(html), "//tr")
  lapply(rows, \(row) trimws(xml2::xml_text(xml2::xml_children(row))))
}

# All that a result prints, as one line.
printed <- function(x, ...) {
  lines <- capture.output(print(x, ...))
  gsub(" +", " ", paste(sub("^# ", "", lines), collapse = " "))
}
