reader_imb <- function() {
  banner <- "^#\\h+Intel ?\\(R\\) MPI Benchmark"
  log_reader("imb", "IMB", banner, read_imb, job = "output")
}

read_imb <- function(log, options) {
  log_refuses(log, "Benchmark unsuccessful|ERROR.*Got invalid buffer")
  end <- "^# All processes entering (MPI_Finalize)"
  log <- log_above(log, log_needs(log, end, "its last line"))
  version <- log_value(log[1], "Benchmarks? (?:Suite )?V?(\\d[^,]*)")
  time <- log_time(log_value(log, "^# Date *: (.*)"), options)
  settings <- imb_settings(log)
  reduced <- log_value(log, "^# MPI_Datatype for reductions *: *(\\w+)")
  tables <- lapply(log_sections(log, "^# Benchmarking "), function(benchmark) {
    groups <- log_value(benchmark, "\\( *(\\d+) groups of")
    count <- "^# (?|#processes = (\\d+)|\\( *\\d+ groups of +(\\d+))"
    each <- log_needs(benchmark, count, "its process count")
    about <- list(time = time, version = version)
    about$name <- log_value(benchmark[1], "^# Benchmarking (\\S+)")
    # Only a test that all ranks take part in is spread over all the nodes.
    everyone <- is.na(groups) && !log_has(benchmark, "additional process")
    about$config <- join_config(
      total_ranks_config(as.double(each), if (everyone) options),
      phrase("%s groups", groups),
      settings,
      if (log_has(about$name, "(?i)reduce|accumulate")) {
        phrase("reducing %s", unless_usual(reduced, "MPI_FLOAT"))
      }
    )
    modes <- log_values(benchmark, "^#\\h+MODE: (.*)")
    heading <- "^\\h+(Group\\h+)?#(bytes|repetitions)\\h"
    lapply(log_sections(benchmark, heading), imb_table, modes, about)
  })
  join_runs(unlist(tables, recursive = FALSE))
}

# The options that change what is timed. The others choose the benchmarks, sizes
# and ranks, which each table states, or how long to measure.
imb_flags <- paste0(
  "^-(off_cache|map|root_shift|sync|imb_barrier|barrier|mem_alloc_type|",
  "contig_type|window_size|thread_level|msg_pause|pause|stride|malloc_algo)\\b"
)

imb_settings <- function(log) {
  top <- log[cumsum(startsWith(log, "# Benchmarking ")) == 0]
  call <- top[cumsum(startsWith(top, "# Calling sequence")) > 0]
  flags <- split_flags(paste(sub("^#", "", call), collapse = " "))
  # These suites reuse names such as PingPong for other work.
  suite <- log_value(log[1], "\\b(GPU|P2P|MT|MPI-4)\\b")
  join_config(
    suite,
    unless_usual(log_value(top, "^# MPI_Datatype *: *(\\w+)"), "MPI_BYTE"),
    # The benchmarks' names may follow a flag's one value.
    flags_config(log_values(log_grep(flags, imb_flags), "^(\\S+(?: \\S+)?)"))
  )
}

imb_table <- function(table, modes, about) {
  header <- log_words(table[1])[[1]]
  # Comments, and the percentiles that some builds add in brackets.
  rows <- log_table(log_grep(table[-1], "^(?!#|\\[ )"), header)
  column <- function(...) {
    at <- stats::na.omit(match(c(...), header))
    if (length(at) > 0) rows[, at[1]] else rep(NA_real_, nrow(rows))
  }
  if (any(column("defects") > 0, na.rm = TRUE)) {
    abort_file(
      "The run failed: the table on line {names(table)[1]} has defects.",
      "failed"
    )
  }
  if (nrow(rows) == 0) {
    return(NULL)
  }
  latency <- column("t[usec]", "t_avg[usec]", "t_pure[usec]")
  each <- function(...) rep(c(...), each = nrow(rows))
  # IMB prints a bandwidth of 0 for a message of 0 bytes.
  bandwidth <- unless_usual(column("Mbytes/sec"), 0)
  config <- join_config(
    about$config,
    lower_ascii(values_above(modes, table[1])),
    phrase("group %s", column("Group")),
    phrase("%s bytes", column("#bytes"))
  )
  # Before the 2017 release, its megabyte was 2^20 bytes.
  megabyte <- if (grepl("^20\\d\\d", about$version)) "MB/s" else "MiB/s"
  new_runs(
    "IMB",
    paste(about$name, each("Latency", "Bandwidth", "Message Rate")),
    c(latency, bandwidth, column("Msg/sec")),
    each("us", megabyte, "messages/s"),
    config = config,
    time = about$time,
    version = about$version,
    size = column("#bytes")
  )
}
