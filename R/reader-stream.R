# McCalpin's stream.c, stream.f and stream_mpi.c, and ports with the same table.
reader_stream <- function() {
  banner <- "^ ?STREAM (?:[Vv]ersion \\$Revision|Benchmark implementation)"
  outside_hpcc(log_reader(
    "stream",
    "STREAM",
    paste0(banner, "|", stream_heading),
    read_stream,
    first_start(banner),
    clue = c("STREAM", "Function ")
  ))
}

stream_heading <- "^ ?Function +(?:Best )?Rate \\(?([KMG]i?B/s)"

read_stream <- function(log, options) {
  log_refuses(log, "Failed Validation|\\d+ errors were found")
  unit <- log_needs(log, stream_heading, "its table")
  table <- log[cumsum(grepl(stream_heading, log, perl = TRUE)) > 0]
  rows <- log_grep(table, "^ ?(Copy|Scale|Add|Triad|Read|Write): ")
  log_needs(c(log[1], rows), "^ ?(Triad):", "its results")
  version <- log_value(log, "\\$Revision: ([\\d.]+)")
  if (log_has(version, "^5\\.")) {
    log_needs(log, "(Solution Validates)", "its validation")
  }
  words <- log_words(rows)
  check_widths(rows, words, max(5, lengths(words)))

  number <- function(pattern) log_number(log, pattern)
  new_runs(
    "STREAM",
    paste(log_values(rows, "(\\w+):"), "Bandwidth"),
    positive_or_na(log_numbers(vapply(words, `[`, "", 2), names(rows))),
    unit,
    config = describe(
      describe_total_ranks(number("distributed across (\\d+) MPI"), options),
      describe_threads(number(
        "Number of [Tt]hreads(?: \\w+ =| =| is) +(\\d+)"
      )),
      phrase("%s elements", number("Array size = +(\\d+)(?: \\(|,|$)")),
      phrase(
        "arrays of %s",
        log_value(log, "Array size \\(\\w+ \\w+\\) *= *(.+)")
      ),
      phrase(
        "arrays of %s",
        log_value(log, "^Read and write vector size is (.+)")
      ),
      phrase(
        "%s-byte numbers",
        unless_usual(number("(?:uses|Assuming) (\\d+) bytes per"), 8)
      ),
      log_value(log, "Array size \\((single precision)"),
      log_value(log, "implementation in (\\w+)")
    ),
    version = version
  )
}
