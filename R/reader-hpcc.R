reader_hpcc <- function() {
  log_reader("hpcc", "HPCC", hpcc_start, read_hpcc)
}

# HPCC runs HPL and STREAM, so their readers leave a file with this line alone.
hpcc_start <- "^This is the DARPA/DOE HPC Challenge Benchmark"

# The key in HPCC's summary, the factor to the study's unit, and its name.
hpcc_metrics <- function() {
  stream <- c("Copy", "Scale", "Add", "Triad")
  flops <- c(
    HPL_Tflops = "High Performance LINPACK",
    StarDGEMM_Gflops = "Matrix Multiplication (DGEMM)",
    MPIFFT_Gflops = "Fast Fourier Transform (FFTW)"
  )
  others <- c(
    HPL_time = "High Performance LINPACK Run Time",
    MPIRandomAccess_GUPs = "MPI Random Access",
    PTRANS_GBs = "Parallel Matrix Transpose (PTRANS)"
  )
  list(
    key = c(names(flops), names(others), paste0("StarSTREAM_", stream)),
    factor = c(1e6, 1e3, 1e3, 1, rep(1e3, 6)),
    metric = c(
      paste(flops, "Floating-Point Performance"),
      others,
      sprintf("Average STREAM '%s' Memory Bandwidth", stream)
    ),
    unit = rep(
      c("MFLOP per Second", "Second", "MUpdate per Second", "MByte per Second"),
      c(3, 1, 1, 5)
    )
  )
}

hpcc_network <- function() {
  tests <- c(
    MinPingPong = "Min Ping-Pong",
    AvgPingPong = "Average Ping-Pong",
    MaxPingPong = "Max Ping-Pong",
    NaturallyOrderedRing = "Naturally Ordered Ring",
    RandomlyOrderedRing = "Randomly Ordered Ring"
  )
  each <- function(...) rep(c(...), each = length(tests))
  list(
    key = paste0(names(tests), each("Latency_usec", "Bandwidth_GBytes")),
    factor = each(1, 1e3),
    metric = paste(tests, each("Latency", "Bandwidth")),
    unit = each("us", "MByte per Second")
  )
}

read_hpcc <- function(log, options) {
  log_needs(log, "^(End) of Summary section", "its summary")
  log_refuses(log, "^Success=0")
  summary <- c(log[1], log_grep(log, "^\\w+="))
  needed <- \(key) needed_number(summary, paste0("^", key, "=(.*)"), key)
  number <- function(key) log_number(summary, paste0("^", key, "=(.*)"))
  main <- hpcc_metrics()
  network <- hpcc_network()
  value <- c(vapply(main$key, needed, 0), vapply(network$key, number, 0))
  metrics <- Map(c, main, network)
  ranks <- needed("CommWorldProcs")
  # HPCC prints the time when it starts, and after each of its tests.
  clock <- log_values(log, "^Current time \\((\\S+)\\)")
  host <- log_value(log, "^Hostname: '(.+)'")
  new_runs(
    "HPCC",
    metrics$metric,
    # A test that did not run reports -1 or 0.
    signif(positive_or_na(value * metrics$factor), 15),
    metrics$unit,
    config = join_config(
      total_ranks_config(ranks, options),
      hpcc_problem(log, needed("HPL_N")),
      threads_config(number("omp_get_num_threads"))
    ),
    time = utc(log_numbers(clock[1])),
    version = log_value(log[1], "version (\\S+)"),
    host = only_host(host, given_nodes(options), ranks),
    time_end = utc(log_numbers(rev(clock[-1])[1]))
  )
}

# The summary has the sizes that happened to be fastest. Those that were asked
# for are listed at the top, and go on in further lines if there are many.
hpcc_problem <- function(log, best_size) {
  top <- paste(utils::head(log, 100), collapse = "\n")
  asked <- function(name) {
    list <- log_value(top, paste0("\n", name, " +:((?:\\s+\\d+)+)\n"))
    strsplit(trim(list), "\\s+")[[1]]
  }
  either <- function(x) if (anyNA(x)) NA else paste(x, collapse = " or ")
  rows <- asked("P")
  join_config(
    phrase("N = %s", either(asked("N"))) %|% phrase("N = %s", best_size),
    phrase("NB = %s", either(asked("NB"))),
    if (!anyNA(rows)) paste("grid", either(paste(rows, "x", asked("Q"))))
  )
}
