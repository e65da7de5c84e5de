reader_hpcc <- function() {
  log_reader(
    "hpcc",
    "^This is the DARPA/DOE HPC Challenge Benchmark",
    read_hpcc
  )
}

# The key in HPCC's summary, the factor to the study's unit, and its name.
hpcc_metrics <- function() {
  stream <- c("Copy", "Scale", "Add", "Triad")
  flops <- c(
    HPL_Tflops = "High Performance LINPACK",
    StarDGEMM_Gflops = "Matrix Multiplication (DGEMM)",
    MPIFFT_Gflops = "Fast Fourier Transform (FFTW)"
  )
  list(
    key = c(
      names(flops),
      "HPL_time",
      "MPIRandomAccess_GUPs",
      "PTRANS_GBs",
      paste0("StarSTREAM_", stream)
    ),
    factor = c(1e6, 1e3, 1e3, 1, rep(1e3, 6)),
    metric = c(
      paste(flops, "Floating-Point Performance"),
      "High Performance LINPACK Run Time",
      "MPI Random Access",
      "Parallel Matrix Transpose (PTRANS)",
      sprintf("Average STREAM '%s' Memory Bandwidth", stream)
    ),
    unit = rep(
      c("MFLOP per Second", "Second", "MUpdate per Second", "MByte per Second"),
      c(3, 1, 1, 5)
    )
  )
}

read_hpcc <- function(log, options) {
  log_needs(log, "^(End) of Summary section", "its summary")
  log_refuses(log, "^Success=0")
  summary <- log_grep(log, "^\\w+=")
  number <- function(key) {
    log_numbers(log_needs(c(log[1], summary), paste0("^", key, "=(.*)"), key))
  }
  metrics <- hpcc_metrics()
  value <- vapply(metrics$key, number, 0) * metrics$factor
  new_runs(
    "HPCC",
    metrics$metric,
    # A test that did not run reports -1 or 0.
    signif(replace(value, is_true(value <= 0), NA), 15),
    metrics$unit,
    config = describe(
      describe_ranks(number("CommWorldProcs")),
      phrase("N = %s", number("HPL_N")),
      phrase("NB = %s", number("HPL_NB")),
      sprintf("grid %g x %g", number("HPL_nprow"), number("HPL_npcol"))
    ),
    time = utc(log_numbers(log_values(log, "^Current time \\((\\S+)\\)")[1])),
    version = log_value(log[1], "version (\\S+)")
  )
}
