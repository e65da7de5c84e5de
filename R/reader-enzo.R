# A file may hold ENZO's output, its performance.out, or one after the other.
reader_enzo <- function() {
  signature <- paste0(enzo_start, "|^# This file contains timing|", enzo_log)
  log_reader("enzo", "ENZO", signature, read_enzo, enzo_outputs)
}

enzo_start <- "^MPI_Init: NumberOfProcessors"
enzo_log <- "^# Starting performance log"

enzo_outputs <- function(log) {
  outputs <- log_sections(log, enzo_start)
  # The program that makes the initial conditions starts in the same way, but
  # neither reads a parameter file nor runs cycles.
  ran <- vapply(outputs, log_has, NA, "^(Successfully read|TopGrid dt|Time +=)")
  is_last <- seq_along(outputs) == length(outputs)
  outputs <- c(outputs[ran | is_last], log_sections(log, enzo_log))
  if (length(outputs) == 0) {
    abort_file("It holds no finished ENZO run.", "truncated")
  }
  outputs
}

read_enzo <- function(log, options) {
  if (!startsWith(log[1], "MPI_Init")) {
    return(read_enzo_timers(log, options))
  }
  log_refuses(log, "Caught fatal exception|^Failure reported on processor")
  # "Successful run" goes to standard error, which may have been kept apart.
  log_needs(log, "^(Successful run, exiting|StopTime += )", "its last line")
  last <- log_needs(log, "^(Time += .*Wallclock.*)", "its wall time")
  number <- \(log, name) needed_number(log, paste(name, "+= +(\\S+)"), name)
  # A restart goes on counting where the earlier run stopped.
  first <- log_values(log, "^TopGrid dt .* cycle = (\\d+)")[1]
  first <- log_numbers(first) %|% 0
  wall <- number(last, "Wallclock")
  config <- join_config(
    total_ranks_config(number(log[1], "NumberOfProcessors"), options),
    phrase("%s cycles", number(last, "CycleNumber") - first),
    if (first > 0) phrase("from cycle %s", first)
  )
  input <- basename(log_value(log, "read in parameter file (.+)\\.$"))
  metric <- "Wall Clock Time"
  new_runs("ENZO", metric, wall, "Second", config = config, input = input)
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
read_enzo_timers <- function(log, options) {
  ranks <- needed_number(log[1], "MPI processes: (\\S+)", "its ranks")
  log <- log[cumsum(grepl("^MPI_Init", log)) == 0]
  cycle <- cumsum(grepl("^Cycle_Number \\d+$", log))
  timed <- cycle > 0 & grepl("^(?!Cycle_Number \\d+$|#).", log, perl = TRUE)
  rows <- log[timed]
  others <- "(?: (?:[-+.\\de]+|-?nan|inf)){3}(?:(?: [^ \u2026]+){3})?$"
  timer <- paste0("^(?<name>[A-Za-z]\\w*) (?<mean>\\S+)", others)
  timers <- capture(rows, timer)
  # A job script may print more below the last timer.
  within <- seq_along(rows) <= max(0, which(!is.na(timers$name))) |
    endsWith(rows, cut_mark) & grepl("^\\w+ \\d", rows)
  log_refuses(rows[!within], killed_regex)
  timed[timed] <- within
  rows <- rows[within]
  timers <- timers[within, ]
  check_lines(rows, !is.na(timers$name), "a timer")
  cycles <- max(cycle)
  # Once a timer has started, every cycle prints it.
  seen <- table(timers$name)
  started <- tapply(cycle[timed], timers$name, min)
  if (!"Total" %in% names(seen) || any(seen != cycles - started + 1)) {
    abort_unfinished(log, "timers", "are cut short")
  }
  seconds <- log_numbers(timers$mean, names(rows))
  sums <- rowsum(seconds, timers$name, reorder = FALSE)
  name <- rownames(sums)
  depth <- as.integer(capture(name, "^Level_(?<n>\\d{1,3})$")$n)
  metric <- ifelse(
    is.na(depth),
    enzo_timers[name] %|% paste(name, "Time"),
    sprintf("All Grid Level %02d Calculation Time", depth)
  )
  config <- total_ranks_config(ranks, options)
  config <- join_config(config, phrase("%s cycles", cycles))
  new_runs("ENZO", metric, positive_or_na(c(sums)), "Second", config = config)
}
