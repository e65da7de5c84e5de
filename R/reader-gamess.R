reader_gamess <- function() {
  log_reader("gamess", "GAMESS", gamess_start, read_gamess)
}

gamess_start <- "GAMESS VERSION ="

# After the last four messages, GAMESS still ends with "TERMINATED NORMALLY".
gamess_failures <- paste0(
  "TERMINATED -ABNORMALLY-|SCF IS UNCONVERGED|FAILURE TO LOCATE STATIONARY",
  "|(SCF|ENERGY) (DID NOT CONVERGE|HAS NOT CONVERGED)"
)

read_gamess <- function(log, options) {
  log_refuses(log, gamess_failures)
  end <- log_needs(log, "GAMESS TERMINATED (NORMALLY)", "its last line")
  after <- function(regex, lines = 1) log[grep(regex, log) + lines]
  # A step's time is on the next line. Optimisations repeat their steps.
  step_time <- function(regex) {
    steps <- after(regex)
    cpu <- "STEP CPU TIME *= *(\\S+) TOTAL"
    time <- \(i) needed_number(steps[i], cpu, "a step's time")
    times <- vapply(seq_along(steps), time, 0)
    if (length(times) > 0) sum(times) else NA
  }
  # Earlier totals are those of unfinished work.
  wall <- log_grep(log_above(log, end), "WALL CLOCK|CPU UTILIZATION|STEP CPU")
  total <- "TOTAL WALL CLOCK TIME *= *(\\S+) SECONDS"
  wall <- log_needs(c(log[1], utils::tail(wall, 1)), total, "its wall time")
  number <- function(regex) log_number(log, regex)
  basis <- "NUMBER OF CARTESIAN GAUSSIAN BASIS FUNCTIONS *= *(\\S+)"
  on_host <- "is running on host (\\S+)"
  host <- preamble_value(log, options, on_host, gamess_start)
  nodes <- number("PROCESSORS IN +(\\S+) NODES")
  steps <- c(
    "END OF RHF CALCULATION" = "Restricted Hartree-Fock",
    "DONE WITH MP2 ENERGY" = "MP2 Energy"
  )
  new_runs(
    "GAMESS",
    c("Wall Clock Time", sprintf("Time Spent in %s Calculation", steps)),
    c(log_numbers(wall), vapply(names(steps), step_time, 0)),
    "Second",
    config = join_config(
      ranks_config(number("RUNNING ON +(\\S+) PROCESSOR"), nodes),
      lower_ascii(log_value(log, "^ SCFTYP=\\S+ +RUNTYP=(\\S+)")),
      phrase("%s basis functions", number(basis)),
      gamess_method(log)
    ),
    nodes = nodes,
    time = log_time(log_value(log, "GAMESS BEGUN (.*)"), options),
    version = log_value(log[1], "VERSION = +([^*]*[^* ])"),
    input = trim(after("^ +RUN TITLE$", 2)[1]),
    host = only_host(host, nodes),
    time_end = log_end_time(log_value(log, "TERMINATED NORMALLY (.*)"), options)
  )
}

# From the $CONTRL options. RHF with MP2 is the method of the study and of the
# timers above, and the only one that goes unnamed.
gamess_method <- function(log) {
  control <- log[grep("^ SCFTYP=", log)[1] + 0:2]
  option <- function(name, usual = "NONE") {
    value <- log_value(control, paste0("\\b", name, " *= *(\\S+)"))
    unless_usual(value, usual)
  }
  others <- lapply(c("DFTTYP", "CITYP", "CCTYP", "VBTYP", "TDDFT"), option)
  order <- phrase("MP%s", option("MPLEVL", "0"))
  method <- do.call(join_config, c(list(option("SCFTYP"), order), others))
  join_config(
    gsub(", ", "+", unless_usual(method, "RHF, MP2"), fixed = TRUE),
    phrase("%s run", lower_ascii(option("EXETYP", "RUN")))
  )
}
