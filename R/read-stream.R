# Standard input, pipes and text in memory. A reader may go through its file
# several times, so each is first copied to a temporary file.

# A pipe has no size.
is_read_once <- function(path) {
  path == "-" | grepl("^/dev/(stdin|fd/)", path) | file.size(path) %in% 0
}

stream_chunk <- 2^20

copy_stream <- function(path, to) {
  input <- access_file(file(
    if (path == "-") "stdin" else path,
    "rb",
    raw = TRUE
  ))
  on.exit(close(input))
  output <- file(to, "wb")
  on.exit(close(output), add = TRUE)
  total <- 0
  repeat {
    chunk <- access_file(readBin(input, "raw", stream_chunk))
    if (length(chunk) == 0) {
      return(to)
    }
    total <- total + length(chunk)
    check_size(total)
    writeBin(chunk, output)
  }
}

# The runs in a program's output, by whichever reader knows it, or else by
# `patterns`, which is from compile_patterns(). `name` stands in for a path.
read_lines <- function(
  lines,
  patterns = NULL,
  name = "output",
  options = table_options()
) {
  path <- tempfile()
  on.exit(unlink(path))
  writeLines(lines, path, useBytes = TRUE)
  file <- open_file(name, copy = path)
  choice <- choose_readers(NULL, patterns)
  part <- file_runs(file, NA, list(), choice, options)
  runs <- combine_runs(list(part), !attr(part, "verbatim"))
  runs[names(runs) != "source"]
}
