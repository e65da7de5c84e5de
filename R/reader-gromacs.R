# The log of GROMACS's mdrun, or what it prints to the terminal.
reader_gromacs <- function() {
  banner <- "^ *:-\\) +GROMACS - .*mdrun"
  log_reader(
    "gromacs",
    "GROMACS",
    # Version 4 does not name the program in its banner.
    paste0(banner, "|^Log file opened on .*\\nHost: .* nodeid"),
    read_gromacs,
    first_start(banner, "^Log file opened on"),
    clue = "mdrun"
  )
}

read_gromacs <- function(log, options) {
  log_refuses(log, "^Fatal error:|^Received the .*signal")
  if (
    log_has(log, "^Finished mdrun|converged to") &&
      !log_has(log, "^Performance:")
  ) {
    abort_file("GROMACS does not time a minimisation or a rerun.", "format")
  }
  speeds <- log_needs(log, "^Performance: +(.*)", "its performance")
  units <- log_words(log_needs(log, "^ +(\\(.*hour/ns\\).*)", "its units"))[[1]]
  check_widths(speeds, log_words(speeds), length(units))
  speed <- log_words(speeds)[[1]][match("(ns/day)", units)]
  wall <- log_needs(log, "^ +Time: +\\S+ +(\\S+) +\\S+$", "its wall time")
  # -maxh and a checkpoint make the count of steps vary. The speed still holds.
  partial <- log_has(log, "Run time exceeded|^Reading checkpoint file")

  number <- function(pattern) log_number(log, pattern)
  nodes <- number("^Running on (\\d+) nodes? with")
  ranks <- number("^Using (\\d+) MPI (?:process|thread)")
  steps <- number("^Overriding nsteps .*: (-?\\d+) steps") %|%
    number("^(?: +nsteps += (?=-?\\d+$)|(?=\\d+ steps, ))(-?\\d+)")
  new_runs(
    "GROMACS",
    c("Simulation Speed", "Wall Clock Time"),
    positive_or_na(c(
      log_numbers(speed, names(speeds)),
      if (partial) NA else log_numbers(wall)
    )),
    c("ns/day", "Second"),
    config = describe(
      describe_ranks(ranks, nodes %|% as.double(options$nodes)),
      describe_threads(number("^Using (\\d+) OpenMP thread")),
      phrase(
        "GPUs: %s",
        number("(\\d+) GPUs? (?:\\w+-)?selected for this run")
      ),
      # The terminal shows the system's name, and not its atoms.
      phrase("%s atoms", number("^There are: (\\d+) Atoms")) %|%
        log_value(log, "^starting mdrun '(.+)'"),
      phrase("%s steps", positive_or_na(steps)),
      phrase("time step %s fs", 1000 * number("^ +(?:dt|delta.t) += (\\S+)")),
      log_value(log, "^Precision: +(double)"),
      if (log_has(log, "resetting all time and cycle counters")) "timers reset"
    ),
    nodes = nodes,
    time = log_time(log_value(log, "^Started mdrun on \\w+ 0 (.*)"), options),
    version = log_value(
      log,
      "^(?:GROMACS version: +| *:-\\) +GROMACS - .*, )(?:VERSION )?(\\S+)"
    ),
    host = only_host(log_value(log, "detected on host ([^ :]+)"), nodes)
  )
}
