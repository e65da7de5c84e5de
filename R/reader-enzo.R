# A file may hold ENZO's output, its performance.out, or one after the other.
reader_enzo <- function() {
  start <- "^MPI_Init: NumberOfProcessors|^# This file contains timing"
  timers <- "^# Starting performance log"
  new_reader(
    "enzo",
    starts_like(paste0("(?m)", start, "|", timers)),
    read = function(file, options) {
      log <- file_log(file)
      outputs <- enzo_outputs(log)
      runs <- c(
        lapply(outputs, read_enzo_output),
        lapply(log_sections(log, timers), read_enzo_timers)
      )
      if (length(runs) == 0) {
        abort_file("It holds no finished ENZO run.", "truncated")
      }
      vctrs::list_unchop(runs)
    }
  )
}

# The program that makes the initial conditions starts in the same way, but
# neither reads a parameter file nor runs cycles.
enzo_outputs <- function(log) {
  outputs <- log_sections(log, "^MPI_Init: NumberOfProcessors")
  ran <- vapply(
    outputs,
    \(x) any(grepl("^(Successfully read in|TopGrid dt|Time +=)", x)),
    NA
  )
  outputs[ran | seq_along(outputs) == length(outputs)]
}

read_enzo_output <- function(log) {
  log_needs(log, "^(Successful) run, exiting", "its last line")
  last <- log_needs(log, "^(Time += .*Wallclock.*)", "its wall time")
  number <- function(log, name) {
    log_numbers(log_needs(log, paste(name, "+= +(\\S+)"), name))
  }
  new_runs(
    "ENZO",
    "Wall Clock Time",
    number(last, "Wallclock"),
    "Second",
    config = enzo_config(
      number(log[1], "NumberOfProcessors"),
      number(last, "CycleNumber")
    ),
    input = basename(log_value(log, "read in parameter file (.+)\\.$"))
  )
}

enzo_config <- function(ranks, cycles) {
  describe(describe_ranks(ranks), phrase("%s cycles", cycles))
}

enzo_timers <- c(
  CommunicationTranspose = "Communication Transpose Time",
  ComputePotentialFieldLevelZero = paste(
    "Gravitational Potential Field",
    "Computing Time"
  ),
  EvolvePhotons = "Radiative Transfer Calculation Time",
  Group_WriteAllData = "All Data Group Write Time",
  RebuildHierarchy = "Grid Hierarchy Rebuilding Time",
  SetBoundaryConditions = "Boundary Conditions Setting Time",
  SolveForPotential = "Poisson Equation Solving Time",
  SolveHydroEquations = "Hydro Equations Solving Time",
  Total = "Total Time Spent in Cycles"
)

# Sums each timer's mean over the cycles. The log has no end mark, so their
# count is in `config`: a run that stopped early is in a series of its own.
read_enzo_timers <- function(log) {
  ranks <- log_numbers(log_needs(log[1], "MPI processes: (\\S+)", "its ranks"))
  log <- log[cumsum(grepl("^MPI_Init", log)) == 0]
  cycle <- cumsum(grepl("^Cycle_Number \\d+$", log))
  timed <- cycle > 0 & grepl("^(?!Cycle_Number \\d+$|#).", log, perl = TRUE)
  rows <- log[timed]
  others <- "(?: (?:[-+.\\de]+|-?nan|inf)){3}(?:(?: [^ \u2026]+){3})?$"
  timers <- capture(
    rows,
    paste0("^(?<name>[A-Za-z]\\w*) (?<mean>\\S+)", others)
  )
  if (anyNA(timers$name)) {
    bad <- which(is.na(timers$name))[1]
    abort_line(rows[[bad]], names(rows)[bad], "a timer")
  }
  cycles <- max(cycle)
  # Once a timer has started, every cycle prints it.
  seen <- table(timers$name)
  started <- tapply(cycle[timed], timers$name, min)
  if (!"Total" %in% names(seen) || any(seen != cycles - started + 1)) {
    abort_file(
      "The timers from line {names(log)[1]} are cut short.",
      "truncated"
    )
  }
  sums <- rowsum(
    log_numbers(timers$mean, names(rows)),
    timers$name,
    reorder = FALSE
  )
  name <- rownames(sums)
  level <- as.integer(capture(name, "^Level_(?<n>\\d{1,3})$")$n)
  metric <- ifelse(
    is.na(level),
    enzo_timers[name] %|% paste(name, "Time"),
    sprintf("All Grid Level %02d Calculation Time", level)
  )
  value <- replace(c(sums), is_true(c(sums) == 0), NA)
  new_runs("ENZO", metric, value, "Second", config = enzo_config(ranks, cycles))
}
