# Small pieces of the report's sentences.

sentences <- function(...) {
  paste(c(...), collapse = " ")
}

quoted <- function(text) {
  paste0("\u201c", text, "\u201d", recycle0 = TRUE)
}

# "1 run", "2,000 runs"
count_of <- function(n, one, many = paste0(one, "s")) {
  paste(format_count(n), ifelse(n == 1, one, many))
}

# "a, 1 node; b, 1 node; and 5 more". A series' name has commas of its own.
some_names <- function(names, most = 3) {
  more <- length(names) - most
  paste(
    c(
      utils::head(names, most),
      if (more > 0) paste("and", format_count(more), "more")
    ),
    collapse = "; "
  )
}

day_of <- function(time, zone) {
  format(time, "%Y-%m-%d", tz = zone)
}
