reader_namd <- function() {
  log_reader("namd", "NAMD", "^Info: NAMD \\S+ for ", read_namd)
}

read_namd <- function(log, options) {
  # After these errors NAMD still prints its wall time.
  stopped <- "^ERROR: (Exiting prematurely|Atoms moving|Constraint failure)"
  log_refuses(log, paste0("^FATAL ERROR|", stopped))
  wall <- needed_number(log, "^WallClock: (\\S+) +CPUTime", "its wall time")
  info <- log_grep(log, "^Info: ")
  number <- function(regex) log_number(info, regex)
  # Machines are "physical nodes" to NAMD. Its plain "nodes" are processes.
  nodes <- number("(\\S+) physical nodes")
  # The last estimate follows the most load balancing. NAMD 3 may print ns/day.
  speed <- log_value(info, "Benchmark time: .* (\\S+ (?:days/ns|ns/day))")
  per_day <- log_numbers(sub(" .*", "", speed))
  if (log_has(speed, "days/ns")) {
    per_day <- 1 / per_day
  }
  time_step <- "^Info: TIMESTEP +(\\S+)"
  host <- log_value(info, "^Info: 1 NAMD(?: +\\S+){3} +(\\S+)")
  new_runs(
    "NAMD",
    c("Wall Clock Time", "Molecular Dynamics Simulation Performance"),
    c(wall, finite_or_na(1e-9 * per_day)),
    c("Second", "Second per Day"),
    config = join_config(
      ranks_config(number("Running on (\\S+) processors"), nodes),
      phrase("%s atoms", number("^Info: (\\d+) ATOMS$")),
      namd_steps(log, info),
      phrase("time step %s fs", unless_usual(number(time_step), 1))
    ),
    nodes = nodes,
    version = log_value(log[1], "NAMD (\\S+)"),
    input = basename(log_value(info, "Configuration file is (.+)")),
    host = only_host(host, nodes)
  )
}

# Tcl's `run` and `minimize` take the place of `numsteps`, which counts from the
# start of a simulation that may have been restarted.
namd_steps <- function(log, info) {
  total <- function(verb) {
    steps <- log_values(log, paste0("^TCL: ", verb, " for (\\S+) steps"))
    if (length(steps) > 0) sum(log_numbers(steps)) else NA
  }
  scripted <- join_config(
    phrase("%s steps", total("Running")),
    phrase("%s minimising steps", total("Minimizing"))
  )
  first <- log_number(info, "^Info: FIRST TIMESTEP +(\\S+)") %|% 0
  minimising <- log_has(info, "(MINIMIZATION|QUENCHING) ACTIVE")
  format <- if (minimising) "%s minimising steps" else "%s steps"
  last <- log_number(info, "NUMBER OF STEPS +(\\S+)")
  scripted %|% phrase(format, last - first)
}
