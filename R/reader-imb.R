reader_imb <- function() {
  log_reader(
    "imb",
    "^#\\h+Intel ?\\(R\\) MPI Benchmark",
    read_imb
  )
}

read_imb <- function(log, options) {
  end <- log_needs(
    log,
    "^# All processes entering (MPI_Finalize)",
    "its last line"
  )
  log <- log_above(log, end)
  version <- log_value(log[1], "Benchmarks? (?:Suite )?V?(\\d[^,]*)")
  common <- list(
    time = log_time(log_value(log, "^# Date *: (.*)"), options),
    version = version,
    job = log_job(log, options),
    # Before the 2017 release, its megabyte was 2^20 bytes.
    megabyte = if (grepl("^20\\d\\d", version)) "MB/s" else "MiB/s"
  )
  tables <- lapply(log_sections(log, "^# Benchmarking "), function(benchmark) {
    groups <- log_value(benchmark, "\\( *(\\d+) groups of")
    each <- log_needs(
      benchmark,
      "^# (?|#processes = (\\d+)|\\( *\\d+ groups of +(\\d+))",
      "its process count"
    )
    about <- common
    about$name <- log_value(benchmark[1], "^# Benchmarking (\\S+)")
    about$ranks <- describe(
      describe_ranks(as.double(each)),
      phrase("%s groups", groups)
    )
    modes <- log_values(benchmark, "^#\\h+MODE: (.*)")
    lapply(
      log_sections(benchmark, "^\\h+(Group\\h+)?#(bytes|repetitions)\\h"),
      function(table) {
        earlier <- log_above(modes, table)
        imb_table(table, tolower(utils::tail(c(NA, earlier), 1)), about)
      }
    )
  })
  vctrs::list_unchop(unlist(tables, recursive = FALSE))
}

imb_table <- function(table, mode, about) {
  header <- log_words(table[1])[[1]]
  # Comments, and the percentiles that some builds add in brackets.
  rows <- log_table(log_grep(table[-1], "^(?!#|\\[ )"), header)
  column <- function(...) {
    at <- stats::na.omit(match(c(...), header))
    if (length(at) > 0) rows[, at[1]] else rep(NA_real_, nrow(rows))
  }
  value <- c(
    column("t[usec]", "t_avg[usec]", "t_pure[usec]"),
    column("Mbytes/sec"),
    column("Msg/sec")
  )
  each <- function(...) rep(c(...), each = nrow(rows))
  # No bytes have no bandwidth.
  value[each(FALSE, TRUE, FALSE) & is_true(value == 0)] <- NA
  config <- describe(
    about$ranks,
    mode,
    phrase("group %s", column("Group")),
    phrase("%s bytes", column("#bytes"))
  )
  new_runs(
    "IMB",
    paste(about$name, each("Latency", "Bandwidth", "Message Rate")),
    value,
    each("us", about$megabyte, "messages/s"),
    config = rep(config, 3),
    time = about$time,
    job = about$job,
    version = about$version,
    size = rep(column("#bytes"), 3)
  )
}
