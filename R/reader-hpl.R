# Netlib's HPL, and the vendors' builds of it: see testing/ptest/HPL_pdtest.c.
reader_hpl <- function() {
  banner <- "^HPLinpack \\d"
  outside_hpcc(log_reader(
    "hpl",
    "HPL",
    # Intel's build may print nothing but its progress until it is done.
    paste0(banner, "|^T/V +N +NB +P +Q |^\\S+ *: Column=\\d+ Fraction="),
    read_hpl,
    first_start(banner),
    clue = c("HPLinpack", "T/V ", "Column=")
  ))
}

read_hpl <- function(log, options) {
  log_refuses(
    log,
    "\\.{6} FAILED|^HPL ERROR|^ +[1-9]\\d* tests completed and failed"
  )
  lines <- log_grep(log, "^W[RC]\\w{6,}\\h+\\d")
  log_needs(c(log[1], lines), "^(W[RC])", "its results")
  log_needs(log, "^(Finished +\\d+ tests|End of Tests)", "its last lines")
  # NVIDIA's build adds the speed per GPU, in brackets.
  words <- log_words(sub(" *\\(.*\\)$", "", lines))
  check_widths(lines, words, 7)
  column <- function(at) log_numbers(vapply(words, `[`, "", at), names(lines))
  ranks <- column(4) * column(5)

  starts <- log_values(log, "^HPL_pdgesv\\(\\) start time (.*)")
  config <- describe(
    describe_total_ranks(ranks, options),
    phrase("N = %s", column(2)),
    phrase("NB = %s", column(3)),
    sprintf("grid %g x %g", column(4), column(5)),
    # The variant of the algorithm.
    vapply(words, `[`, "", 1)
  )
  each <- function(...) rep(c(...), each = length(lines))
  new_runs(
    "HPL",
    each("Floating-Point Performance", "Run Time"),
    positive_or_na(c(column(7), column(6))),
    each("GFLOP/s", "Second"),
    config = rep(config, 2),
    time = rep(log_time(values_below(starts, lines), options), 2),
    job = log_job(log, options),
    version = log_value(log, "^HPLinpack (\\S+)"),
    host = only_host(
      log_value(log, "^([^ :]+) *: Column="),
      options$nodes,
      max(ranks)
    )
  )
}
