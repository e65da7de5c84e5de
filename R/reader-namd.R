reader_namd <- function() {
  log_reader(
    "namd",
    "^Info: NAMD \\S+ for ",
    read_namd
  )
}

read_namd <- function(log, options) {
  log_refuses(log, "^FATAL ERROR")
  wall <- log_numbers(log_needs(
    log,
    "^WallClock: (\\S+) +CPUTime",
    "its wall time"
  ))
  info <- log_grep(log, "^Info: ")
  number <- function(pattern) log_numbers(log_value(info, pattern))
  # What NAMD calls nodes are processes.
  nodes <- number("(\\S+) physical nodes")
  # The last estimate follows the most load balancing. NAMD 3 may print ns/day.
  speed <- log_value(info, "Benchmark time: .* (\\S+ (?:days/ns|ns/day))")
  per_day <- log_numbers(sub(" .*", "", speed))^if (grepl("days/ns", speed)) {
    -1
  } else {
    1
  }
  new_runs(
    "NAMD",
    c("Wall Clock Time", "Molecular Dynamics Simulation Performance"),
    c(wall, finite_or_na(1e-9 * per_day)),
    c("Second", "Second per Day"),
    config = describe(
      describe_ranks(number("Running on (\\S+) processors"), nodes),
      phrase("%s atoms", number("^Info: (\\d+) ATOMS$")),
      phrase("%s steps", number("NUMBER OF STEPS +(\\S+)"))
    ),
    nodes = nodes,
    version = log_value(log[1], "NAMD (\\S+)"),
    input = basename(log_value(info, "Configuration file is (.+)"))
  )
}
