# McCalpin's stream.c, stream.f and stream_mpi.c, and ports with the same table.
reader_stream <- function() {
  log_reader(
    "stream",
    "STREAM",
    paste0(stream_banner, "|", stream_heading),
    read_stream,
    stream_outputs,
    unless = hpcc_start
  )
}

stream_banner <- "^ ?STREAM (?:[Vv]ersion \\$Revision|Benchmark implementation)"

# A build for Windows draws its table with bars, and puts the average first:
# "| Function | Avg (MB/s) | Best (MB/s) | ...".
stream_heading <- paste0(
  "^(?: ?Function +(?:Best )?Rate|\\| *Function *\\| *Avg [^|]+\\| *Best)",
  " \\(?([KMG]i?B/s)"
)

stream_row <- function(kernels) {
  sprintf("^\\|? ?(%s)(?:: | *\\|)", kernels)
}

# `srun stream` starts several copies, whose lines mix in one file. They are one
# output, which ends when there is a Triad row for each banner. A copy that
# crashed never prints its row, so it stays an output of its own.
stream_outputs <- function(log) {
  parts <- first_start(stream_banner)(log)
  surplus <- lengths(lapply(parts, log_grep, stream_row("Triad"))) - 1
  # The rows from each part on that belong to an earlier banner.
  carry <- \(own, later) max(own + later, 0)
  spare <- Reduce(carry, surplus, init = 0, right = TRUE, accumulate = TRUE)
  is_first <- logical(length(parts))
  waiting <- 0
  for (i in seq_along(parts)) {
    is_first[i] <- waiting <= 0 || spare[i] == 0
    waiting <- if (is_first[i]) -surplus[i] else waiting - surplus[i]
  }
  unname(lapply(split(parts, cumsum(is_first)), unlist))
}

read_stream <- function(log, options) {
  log_refuses(log, "Failed Validation|\\d+ errors were found")
  unit <- log_needs(log, stream_heading, "its table")
  table <- log[cumsum(grepl(stream_heading, log, perl = TRUE)) > 0]
  rows <- log_grep(table, stream_row("Copy|Scale|Add|Triad|Read|Write"))
  log_needs(c(log[1], rows), stream_row("Triad"), "its results")
  version <- log_value(log, "\\$Revision: ([\\d.]+)")
  if (log_has(version, "^5\\.")) {
    log_needs(log, "(Solution Validates)", "its validation")
  }
  # Ports to GPUs name the type, as in "Array size (double precision) = 537 MB"
  # or "Array size (float)=1000000*4*8 (30 MB)".
  sizes <- unique(log_values(log, "Array size (?:\\(.*?\\) *)?= *([\\d.]+)"))
  type <- unique(log_values(log, "Array size \\((.*?)\\) *="))
  if (length(sizes) > 1 || length(type) > 1) {
    abort_file(
      "From line {names(log)[1]}, copies with different array sizes wrote at
       once, so their results cannot be told apart.",
      "ambiguous"
    )
  }
  words <- log_words(gsub("|", " ", rows, fixed = TRUE))
  best <- if (startsWith(rows[1], "|")) 3 else 2
  check_lines(rows, lengths(words) == max(5, lengths(words)))

  number <- function(regex) log_number(log, regex)
  unusual <- function(format, regex, usual) {
    phrase(format, unless_usual(number(regex), usual))
  }
  threads <- "Number of [Tt]hreads(?: \\w+ =| =| is) +(\\d+)"
  arrays <- function(regex) phrase("arrays of %s", log_value(log, regex))
  new_runs(
    "STREAM",
    paste(log_values(rows, "(\\w+)"), "Bandwidth"),
    positive_or_na(log_numbers(vapply(words, `[`, "", best), names(rows))),
    unit,
    config = join_config(
      total_ranks_config(number("distributed across (\\d+) MPI"), options),
      threads_config(number(threads)),
      phrase("%s elements", number("Array size = +(\\d+)(?: \\(|,|$)")),
      unusual("offset %s", "Offset += +(\\d+)", 0),
      arrays("Array size \\(.*?\\) *= *(.+)"),
      arrays("^Read and write vector size is (.+)"),
      unusual("%s-byte numbers", "(?:uses|Assuming) (\\d+) bytes per", 8),
      unless_usual(type, c("double", "double precision")),
      unusual("%s threads per block", "using (\\d+) threads per block", 192),
      log_value(log, "implementation in (\\w+)")
    ),
    version = version
  )
}
