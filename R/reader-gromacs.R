# The log of GROMACS's mdrun, or what it prints to the terminal.
reader_gromacs <- function() {
  # Version 4 does not name the program in its banner.
  version_4 <- "|^Log file opened on .*\\nHost: .* nodeid"
  signature <- paste0(gromacs_banner, version_4)
  log_reader("gromacs", "GROMACS", signature, read_gromacs, gromacs_outputs)
}

gromacs_banner <- "^ *:-\\) +GROMACS - .*mdrun"
gromacs_restart <- "^Restarting from checkpoint, appending"

# A restart that appends to a log prints the banner again, but not the system's
# settings. So it stays in one output with the part that it continues.
gromacs_outputs <- function(log) {
  parts <- first_start(gromacs_banner, "^Log file opened on")(log)
  ends <- lapply(parts, utils::tail, 20)
  continued <- vapply(ends, log_has, NA, gromacs_restart)
  unname(lapply(split(parts, cumsum(!previous(continued, FALSE))), unlist))
}

read_gromacs <- function(log, options) {
  # Only the last part is timed, and it does not matter how the others ended.
  part <- log[seq_along(log) > max(0, grep(gromacs_restart, log))]
  died <- "^Fatal error:|^Received the .*signal|^Simulation ended prematurely"
  log_refuses(part, died)
  # A rerun prints a speed, but only computes the energies of stored frames.
  rerun <- paste0(
    "^Rerun does not report|^starting md rerun",
    "|^ +\\S*(gmx|mdrun)\\S* (.* )?-rerun( |$)"
  )
  untimed <- log_has(part, "^Finished mdrun|(converged|not converge) to") &&
    !log_has(part, "^Performance:")
  if (untimed || log_has(part, rerun)) {
    problem <- "It is a minimisation or a rerun, which has no simulation speed."
    abort_file(problem, "format")
  }
  speeds <- log_needs(part, "^Performance: +(.*)", "its performance")
  units <- log_needs(part, "^ +(\\(.*hour/ns\\).*)", "its units")
  units <- log_words(units)[[1]]
  check_lines(speeds, lengths(log_words(speeds)) == length(units))
  speed <- log_words(speeds)[[1]][match("(ns/day)", units)]
  wall <- log_needs(part, "^ +Time: +\\S+ +(\\S+) +\\S+$", "its wall time")
  # -maxh and a checkpoint make the count of steps vary. The speed still holds.
  resumed <- paste0("^Reading checkpoint file|", gromacs_restart)
  partial <- log_has(log, resumed) ||
    log_has(log, "Run time exceeded|\\(continuing from step")
  nodes <- gromacs_nodes(log)
  speed <- log_numbers(speed, names(speeds))
  banner <- "^(?:GROMACS version: +| *:-\\) +GROMACS - .*, )"
  end <- log_value(part, "^Finished mdrun on \\w+ 0 (.*)")
  new_runs(
    "GROMACS",
    c("Simulation Speed", "Wall Clock Time"),
    positive_or_na(c(speed, if (partial) NA else log_numbers(wall))),
    c("ns/day", "Second"),
    config = gromacs_config(log, part, nodes %|% given_nodes(options), partial),
    nodes = nodes,
    time = log_time(log_value(part, "^Started mdrun on \\w+ 0 (.*)"), options),
    version = log_value(log, paste0(banner, "(?:VERSION )?(\\S+)")),
    # A restart may have run on another host than the one named at the top.
    host = only_host(log_value(part, "detected on host ([^ :]+)"), nodes),
    time_end = log_end_time(end, options)
  )
}

gromacs_ranks <- "^Using (\\d+) MPI (?:process|thread)"

# An appended restart prints its ranks, but not its nodes. If the ranks have
# changed, the nodes may have too.
gromacs_nodes <- function(log) {
  nodes <- log_value(log, "^Running on (\\d+) nodes? with")
  ranks <- log_values(log, gromacs_ranks)
  since <- ranks[as.integer(names(ranks)) > as.integer(names(nodes) %||% 0)]
  if (length(unique(since)) > 1) NA_real_ else log_numbers(nodes)
}

# `part` is the last part of `log`. It has what the command line can change.
gromacs_config <- function(log, part, nodes, partial) {
  steps <- log_number(part, "^Overriding nsteps .*: (-?\\d+) steps") %|%
    log_number(log, "^ +nsteps += (-?\\d+)$") %|%
    log_number(log, "^(\\d+) steps, ")
  # The wall time counts from the step of -resetstep. -resethway is half way.
  reset <- log_number(part, "(\\d+): resetting all time and cycle counters")
  usual_reset <- partial || is.na(steps) || is_true(reset == steps %/% 2)
  time_step <- "^ +(?:dt|delta.t) += (\\S+)"
  asked <- function(format, regex) phrase(format, log_number(part, regex))
  join_config(
    ranks_config(log_number(part, gromacs_ranks), nodes),
    threads_config(log_number(part, "^Using (\\d+) OpenMP thread")),
    asked("GPUs: %s", "(\\d+) GPUs? (?:\\w+-)?selected for this run"),
    # The terminal shows the system's name, and not its atoms.
    phrase("%s atoms", log_number(log, "^There are: (\\d+) Atoms")) %|%
      log_value(log, "^starting mdrun '(.+)'"),
    phrase("%s steps", positive_or_na(steps)),
    phrase("time step %s fs", 1000 * log_number(log, time_step)),
    log_value(log, "^Precision: +(double)"),
    asked("exchange every %s steps", "^Replica exchange interval: (\\d+)"),
    if (!is.na(reset) && usual_reset) "timers reset",
    if (!usual_reset) phrase("timers reset at step %s", reset)
  )
}
