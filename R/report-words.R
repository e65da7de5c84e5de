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
