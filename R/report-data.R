# The data that a report embeds, from which its script draws any series. Rows
# refer to each other by position, counted from 0 as in JavaScript.

# A run takes about 17 bytes, so these add at most some 4 MB to the file. A
# chart cannot show more dots than that of one series.
most_runs_embedded <- 250000
most_runs_drawn <- 2000

# Far more than a chart can show, and enough for the values that programs print.
embedded_digits <- 7

embedded_number <- function(x) {
  signif(finite_or_na(x), embedded_digits)
}

filter_columns <- c("system", "app", "nodes", "metric")

# `parts` has the other tables that data.js lists, and `drawn` is from
# `runs_data()`.
html_data <- function(catalogue, parts, drawn = list()) {
  key <- catalogue$key
  facets <- key[intersect(filter_columns, names(key))]
  facets <- facets[vapply(facets, vctrs::vec_unique_count, 0L) > 1]
  facets[] <- lapply(facets, \(x) printable(label_text(x)))
  series <- tibble(name = catalogue$name, label = catalogue$label, drawn$series)
  if (ncol(facets) > 0) {
    series$facets <- facets
  }
  data <- list(series = series, facets = I(names(facets)))
  data$wildChange <- wild_change
  data <- Filter(Negate(is.null), c(data, parts, drawn[c("phases", "boxes")]))
  tagList(
    html_json("report-data", data, dataframe = "columns", auto_unbox = TRUE),
    html_json("report-runs", as.list(drawn$runs))
  )
}

# Without "<", no name can end the script element or open a comment within it.
html_json <- function(id, data, ...) {
  json <- jsonlite::toJSON(data, na = "null", digits = I(12), ...)
  json <- gsub("<", "\\u003c", json, fixed = TRUE)
  tags$script(type = "application/json", id = id, HTML(json))
}

# The `runs` in order, series by series, with their `phases`, the `boxes` of
# each sample, and what there is to know of each of the `series`.
runs_data <- function(index, zone) {
  size <- nrow(index$key)
  series <- series_of(index)
  ordered <- order_runs(index)
  time <- clock_seconds(run_times(index$runs), zone)
  timed <- tabulate(series[!is.na(time)], size) > 0
  x <- time
  counted <- !timed[series[ordered]]
  x[ordered[counted]] <- sequence(tabulate(series[ordered], size))[counted]

  # A run that cannot be put in order still belongs to its box.
  rows <- c(ordered, which(is.na(x)))
  rows <- rows[is.finite(index$value[rows])]
  rows <- rows[order(series[rows], method = "radix")]
  n <- tabulate(series[rows], size)
  rows <- thin_runs(rows, index, n)
  kept <- tabulate(series[rows], size)

  metric <- as.character(column_or(index$key, "metric", NA)) %|% "Value"
  unit <- index$unit
  colours <- phase_colours(index$phases)[index$phases]
  list(
    series = tibble(
      system = system_of(index$key),
      unit = unit,
      axis = ifelse(is.na(unit), metric, paste0(metric, " (", unit, ")")),
      timed = timed,
      start = cumsum(kept) - kept,
      kept = kept,
      n = n
    ),
    phases = tibble(
      name = index$phases %|%
        if (length(index$phases) > 1) "no phase" else "all runs",
      colour = unname(colours) %|% "#57606a"
    ),
    boxes = boxes_data(index),
    runs = list(
      value = signif(index$value[rows], embedded_digits),
      step = differences(x[rows]),
      phase = phase_of(index)[rows] - 1L
    )
  )
}

# Each time is stored as its distance from the one before, which halves its
# digits: 86400 in place of 1767312000.
differences <- function(x) {
  replace(x, !is.na(x), diff(c(0, x[!is.na(x)])))
}

# Seconds since 1970 on the clocks of `zone`, so that the script needs no zones.
clock_seconds <- function(time, zone) {
  seconds <- round(as.double(time))
  seconds + clock_offset(seconds, zone)
}

# Keeps runs at even steps through each long series, and the lowest and highest
# of each phase. `n` counts the `rows` of each series.
thin_runs <- function(rows, index, n) {
  counts <- tabulate(pmin(n, most_runs_drawn), most_runs_drawn)
  # How many runs are left if no series keeps more than each limit.
  left <- cumsum(rev(cumsum(rev(counts))))
  limit <- max(2, which(left <= most_runs_embedded))
  if (all(n <= limit)) {
    return(rows)
  }
  step <- rep((pmin(n, limit) - 1) / pmax(n - 1, 1), n)
  place <- floor((sequence(n) - 1) * step + slack)
  keep <- sequence(n) == 1 | place != c(0, place[-length(place)])
  sample <- index$sample[rows]
  for (value in list(index$value[rows], -index$value[rows])) {
    keep[stats::na.omit(group_first(sample, max(sample), value))] <- TRUE
  }
  rows[keep]
}

html_thinned <- function(drawn) {
  n <- drawn$series$n
  kept <- drawn$series$kept
  if (any(kept < n)) {
    tags$p(
      class = "small",
      sprintf(
        "Above %s runs, or %s in one series, a report draws only some of them.
         This one draws %s of %s runs: evenly spaced ones, and each phase's
         lowest and highest. Every number, box and verdict rests on all of
         them.",
        format_count(most_runs_embedded),
        format_count(most_runs_drawn),
        format_count(sum(kept)),
        format_count(sum(n))
      )
    )
  }
}

boxes_data <- function(index) {
  samples <- sort_samples(index)
  boxes <- sample_boxes(samples)
  median <- format_number(boxes$median)
  text <- paste0(count_of(samples$n, "run"), ", median ", median)
  boxes[] <- lapply(boxes, signif, embedded_digits)
  tibble(sample_grid(index) - 1L, boxes, text)[samples$n > 0, ]
}
