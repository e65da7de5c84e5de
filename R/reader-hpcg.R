# HPCG's report, as "Section::key=value" from version 3.1 and as YAML before:
# see src/ReportResults.cpp. NVIDIA's older builds print a summary of their own.
reader_hpcg <- function() {
  signature <- paste0(
    "^(?:HPCG-Benchmark(?:$| version)|Machine Summary[=:] *$",
    "|\\d+x\\d+x\\d+ local domain)"
  )
  start <- first_start("^Machine Summary[=:]$", "^start of application")
  log_reader("hpcg", "HPCG", signature, read_hpcg, start)
}

read_hpcg <- function(log, options) {
  log_refuses(log, "HPCG result is[=: ]+INVALID")
  report <- !log_has(log, "^final *=")
  found <- if (report) hpcg_report(log) else hpcg_summary(log)
  grid <- if (!anyNA(found$grid)) paste(found$grid, collapse = " x ") else NA
  start <- log_values(log, "^(\\d{4}-\\d\\d-\\d\\d [\\d:]{8})")[1]
  release <- "^(?:\\S+ )?version[=:] *V?(\\S+)"
  new_runs(
    "HPCG",
    names(found$speeds),
    positive_or_na(found$speeds),
    "GFLOP/s",
    config = join_config(
      total_ranks_config(found$ranks, options),
      threads_config(found$threads),
      phrase("local grid %s", grid)
    ),
    time = log_time(start, options),
    version = preamble_value(log, options, release, "HPCG result is")
  )
}

hpcg_report <- function(log) {
  rating <- log_needs(log, "with a GFLOP/s rating of[=:] *(\\S+)", "its rating")
  number <- function(key, lines = log) {
    log_number(lines, paste0("(?:::|^ +)", key, "[=:] *(\\S+)"))
  }
  # Other sections count operations under the same keys.
  speeds <- log[cumsum(startsWith(log, "GFLOP/s Summary")) > 0]
  kernels <- c("DDOT", "WAXPBY", "SpMV", "MG")
  kernels <- vapply(kernels, \(name) number(paste("Raw", name), speeds), 0)
  list(
    speeds = c(Rating = log_numbers(rating), kernels),
    ranks = number("Distributed Processes"),
    threads = number("Threads per processes"),
    grid = phrase("%s", vapply(c("nx", "ny", "nz"), number, 0))
  )
}

hpcg_summary <- function(log) {
  speed <- function(name) log_number(log, paste0("^", name, " *= *(\\S+) GF"))
  grid <- function(name) {
    regex <- paste0("^(\\d+x\\d+x\\d+) ", name)
    sizes <- log_needs(log, regex, paste("its", name))
    strsplit(sizes, "x", fixed = TRUE)[[1]]
  }
  log_needs(log, "^final *= *(\\S+) GF", "its rating")
  labels <- c(Rating = "final", SpMV = "SpMV", SymGS = "SymGS")
  list(
    speeds = vapply(labels, speed, 0),
    ranks = prod(as.double(grid("process grid"))),
    threads = log_number(log, "^start of application \\((\\d+) OMP"),
    grid = grid("local domain")
  )
}
