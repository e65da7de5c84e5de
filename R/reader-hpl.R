# Netlib's HPL, and the vendors' builds of it: see testing/ptest/HPL_pdtest.c.
reader_hpl <- function() {
  banner <- "^HPLinpack \\d"
  log_reader(
    "hpl",
    "HPL",
    # Intel's build may print nothing but its progress until it is done.
    paste0(banner, "|^T/V +N +NB +P +Q |^\\S+ *: Column=\\d+ Fraction="),
    read_hpl,
    first_start(banner),
    unless = hpcc_start,
    job = "output"
  )
}

read_hpl <- function(log, options) {
  failed <- "\\.{6} FAILED|^HPL ERROR|^ +[1-9]\\d* tests completed and failed"
  log_refuses(log, failed)
  # A result starts with its variant, such as WR11C2R4, or NVIDIA's WC0.
  lines <- log_grep(log, "^W[RC]\\w+\\h+\\d")
  log_needs(c(log[1], lines), "^(W[RC])", "its results")
  log_needs(log, "^(Finished +\\d+ tests|End of Tests)", "its last lines")
  # NVIDIA's build adds the speed per GPU, in brackets.
  words <- log_words(sub(" *\\(.*\\)$", "", lines))
  check_lines(lines, lengths(words) == 7)
  column <- function(at) log_numbers(vapply(words, `[`, "", at), names(lines))
  ranks <- column(4) * column(5)

  starts <- log_values(log, "^HPL_pdgesv\\(\\) start time (.*)")
  ends <- log_values(log, "^HPL_pdgesv\\(\\) end time +(.*)")
  host <- log_value(log, "^([^ :]+) *: Column=")
  config <- join_config(
    total_ranks_config(ranks, options),
    phrase("N = %s", column(2)),
    phrase("NB = %s", column(3)),
    sprintf("grid %g x %g", column(4), column(5)),
    vapply(words, `[`, "", 1)
  )
  each <- function(...) rep(c(...), each = length(lines))
  new_runs(
    "HPL",
    each("Floating-Point Performance", "Run Time"),
    positive_or_na(c(column(7), column(6))),
    each("GFLOP/s", "Second"),
    config = config,
    time = log_time(values_below(starts, lines), options),
    version = log_value(log, "^HPLinpack (\\S+)"),
    host = only_host(host, given_nodes(options), max(ranks)),
    time_end = log_end_time(values_below(ends, lines), options)
  )
}
