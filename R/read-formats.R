# The registry of formats. The first whose `signature` matches the start of a
# file reads it; a file that matches none is tried as a table.
#
# A format is a list of `signature` (a regular expression) and `read`, which is
# given the file and the options of read_runs(), and returns a tibble of runs.
formats <- function() {
  list(
    table = list(signature = "", read = read_table)
  )
}

# How much of a file's start is searched for a signature.
signature_bytes <- 2^16

open_file <- function(path) {
  start <- read_bytes(path, signature_bytes)
  if (length(start) == 0) {
    abort_file("It is empty.", "empty")
  }
  list(path = path, start = start)
}

file_lines <- function(file) {
  whole <- length(file$start) < signature_bytes
  lines <- split_lines(if (whole) file$start else read_bytes(file$path))
  if (!any(grepl("\\S", lines))) {
    abort_file("It is empty.", "empty")
  }
  lines
}

detect_format <- function(file, known) {
  if (is_zip(file$start)) {
    return("table")
  }
  text <- decode_text(file$start)
  for (name in names(known)) {
    if (grepl(known[[name]]$signature, text, perl = TRUE, useBytes = TRUE)) {
      return(name)
    }
  }
}

abort_unknown_format <- function() {
  abort_file(
    c(
      "It is neither a table nor the output of a known benchmark.",
      i = "A table needs a header such as {.code app,phase,value}."
    ),
    "format"
  )
}
