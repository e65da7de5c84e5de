reader_gamess <- function() {
  log_reader(
    "gamess",
    "GAMESS VERSION =",
    read_gamess
  )
}

read_gamess <- function(log, options) {
  log_refuses(log, "TERMINATED -ABNORMALLY-")
  end <- log_needs(log, "GAMESS TERMINATED (NORMALLY)", "its last line")
  after <- function(pattern, lines = 1) log[grep(pattern, log) + lines]
  # A step's time is on the next line. Optimisations repeat their steps.
  step_time <- function(pattern) {
    steps <- after(pattern)
    times <- vapply(
      seq_along(steps),
      function(i) {
        log_numbers(log_needs(
          steps[i],
          "STEP CPU TIME *= *(\\S+) TOTAL",
          "a step's time"
        ))
      },
      0
    )
    if (length(times) > 0) sum(times) else NA
  }
  # Earlier totals are those of unfinished work.
  last <- log[max(1, match(names(end), names(log)) - 12):length(log)]
  wall <- log_grep(last, "WALL CLOCK|CPU UTILIZATION")
  wall <- log_needs(
    c(log[1], utils::tail(wall, 1)),
    "TOTAL WALL CLOCK TIME *= *(\\S+) SECONDS",
    "its wall time"
  )
  number <- function(pattern) log_numbers(log_value(log, pattern))
  nodes <- number("PROCESSORS IN +(\\S+) NODES")
  new_runs(
    "GAMESS",
    c(
      "Wall Clock Time",
      "Time Spent in Restricted Hartree-Fock Calculation",
      "Time Spent in MP2 Energy Calculation"
    ),
    c(
      log_numbers(wall),
      step_time("END OF RHF CALCULATION"),
      step_time("DONE WITH MP2 ENERGY")
    ),
    "Second",
    config = describe(
      describe_ranks(number("RUNNING ON +(\\S+) PROCESSOR"), nodes),
      tolower(log_value(log, "^ SCFTYP=\\S+ +RUNTYP=(\\S+)")),
      phrase(
        "%s basis functions",
        number("NUMBER OF CARTESIAN GAUSSIAN BASIS FUNCTIONS *= *(\\S+)")
      )
    ),
    nodes = nodes,
    time = log_time(log_value(log, "GAMESS BEGUN (.*)"), options),
    version = log_value(log[1], "VERSION = +([^*]*[^* ])"),
    input = trim(after("^ +RUN TITLE$", 2)[1])
  )
}
