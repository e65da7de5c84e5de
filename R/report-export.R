# Results as text for other programs.

iso_times <- function(result) {
  result <- plain_tibble(result)
  times <- vapply(result, inherits, NA, "POSIXct")
  iso <- function(time) format(time, "%Y-%m-%dT%H:%M:%SZ", tz = "UTC")
  result[times] <- lapply(result[times], iso)
  result
}

csv_lines <- function(result) {
  result <- iso_times(result)
  text <- vapply(result, function(x) is.character(x) || is.factor(x), NA)
  result[text] <- lapply(result[text], defuse)
  names(result) <- defuse(names(result))
  sub("\n$", "", readr::format_csv(result, na = ""))
}

json_lines <- function(result) {
  jsonlite::toJSON(iso_times(result), digits = NA, na = "null", pretty = TRUE)
}

# From a `document_table()`. Empty columns are left out.
markdown_lines <- function(table) {
  # A link is broken at its closing bracket. To pandoc, an escaped opening one
  # would start a formula.
  markup <- "([\\\\`*_<>|&~$!#@^]|](?=[(\\[{:])|:(?=[/\\w])|-(?=-))"
  escape <- function(text) {
    gsub(markup, "\\\\\\1", printable(blank_missing(text, text)), perl = TRUE)
  }
  columns <- Filter(\(text) any(nzchar(text)), lapply(table$text, escape))
  rows <- do.call(paste, c(unname(columns), sep = " | "))
  head <- c(
    paste(escape(names(columns)), collapse = " | "),
    paste(rep("---", length(columns)), collapse = " | ")
  )
  c(
    escape(table$title),
    if (length(rows) > 0) c("", paste("|", c(head, rows), "|")),
    if (!is.null(table$legend)) c("", escape(table$legend))
  )
}
