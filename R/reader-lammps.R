# LAMMPS's log, or what it prints to the terminal: see src/finish.cpp. A log
# that the `log` command started has no banner.
reader_lammps <- function() {
  banner <- "^LAMMPS \\(\\d+ \\w+ \\d{4}"
  log_reader(
    "lammps",
    "LAMMPS",
    paste0(banner, "|", lammps_setup, "|^Loop time of \\S+ on \\d+ procs"),
    read_lammps,
    first_start(banner),
    clue = c("LAMMPS", "Per MPI rank", "usage per processor", "Loop time")
  )
}

# What each `run` or `minimize` prints before its first step.
lammps_setup <- "^(?:Per MPI rank memory allocation|Memory usage per processor)"

read_lammps <- function(log, options) {
  log_refuses(log, "^ERROR( on proc \\d+)?:|^Wall time limit reached")
  version <- log_value(log[1], "^LAMMPS \\((.*)\\)")
  # Versions since 2016 say when they are done, unless the log was changed.
  if (log_has(version, "20(1[6-9]|[2-9]\\d)") && !log_has(log, "^log\\h")) {
    log_needs(log, "^(Total wall time)", "its last line")
  }
  marks <- log_grep(log, paste0(lammps_setup, "|^Loop time of"))
  if (length(marks) == 0) {
    abort_file("LAMMPS ran no steps in it.", "format")
  }
  timed <- startsWith(marks, "Loop")
  unfinished <- !timed & !c(timed[-1], FALSE)
  if (any(unfinished)) {
    log_refuses(log, killed_pattern)
    abort_file(
      "The run from line {names(marks)[unfinished][1]} has no loop time.",
      "truncated"
    )
  }
  loops <- marks[timed]
  rows <- capture(
    loops,
    paste0(
      "^Loop time of (?<time>\\S+) on (?<cores>\\d+) procs(?: \\(.*\\))? ",
      "for (?<steps>\\d+) steps with (?<atoms>\\d+) atoms$"
    )
  )
  if (anyNA(rows$time)) {
    bad <- which(is.na(rows$time))[1]
    abort_line(loops[[bad]], names(loops)[bad], "a loop's time")
  }
  # What follows a loop's time, up to the next.
  below <- function(pattern) values_below(log_values(log, pattern), loops)
  threads <- log_numbers(below("CPU use with .* x (\\d+) OpenMP")) %|%
    log_numbers(below("^Loop time .* x (\\d+) OpenMP")) %|%
    1
  minimised <- !is.na(below("^(Minimization) stats"))
  ran <- rows$steps != "0"
  timesteps <- log_values(
    log,
    "^(?:timestep| +Time step +:) +([\\d.e-]+)(?: |$)"
  )
  config <- describe(
    describe_total_ranks(as.double(rows$cores) / threads, options),
    describe_threads(threads),
    phrase("%s atoms", rows$atoms),
    # A minimisation takes as many steps as it needs.
    ifelse(minimised, "minimisation", phrase("%s steps", rows$steps)),
    phrase("time step %s", log_numbers(values_above(timesteps, loops))),
    # The runs of one script are stages, and no repetitions.
    phrase("run %s", unless_usual(cumsum(ran), 1))
  )
  each <- function(...) rep(c(...), each = length(loops))
  value <- c(
    log_numbers(rows$time, names(loops)),
    log_numbers(below("^Performance: (\\S+) \\w+/day")),
    log_numbers(below("^Performance: .* (\\S+) timesteps/s"))
  )
  new_runs(
    "LAMMPS",
    each("Loop Time", "Simulation Speed", "Step Rate"),
    replace(positive_or_na(value), !ran, NA),
    c(each("Second"), below("^Performance: \\S+ (\\w+/day)"), each("steps/s")),
    config = rep(config, 3),
    better = each("lower", "higher", "higher"),
    version = version
  )
}
