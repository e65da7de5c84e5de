# LAMMPS's log, or what it prints to the terminal: see src/finish.cpp. A log
# that the `log` command started has no banner.
reader_lammps <- function() {
  banner <- "^LAMMPS \\(\\d+ \\w+ \\d{4}"
  loop <- "^Loop time of \\S+ on \\d+ procs"
  signature <- paste(banner, lammps_setup, loop, sep = "|")
  log_reader("lammps", "LAMMPS", signature, read_lammps, first_start(banner))
}

# What each `run` or `minimize` prints before its first step.
lammps_setup <- "^(?:Per MPI rank memory allocation|Memory usage per processor)"

read_lammps <- function(log, options) {
  log_refuses(log, "^ERROR( on proc \\d+)?:|^quit +[1-9]")
  # After `timer timeout` or `fix halt`, the time is that of the steps so far.
  halted <- "^(WARNING: )?(Wall time limit reached|Fix halt .*condition)"
  log_refuses(log, halted)
  log_refuses(lammps_blown_up(log), "nan")
  version <- log_value(log[1], "^LAMMPS \\((.*)\\)")
  # Versions since 2016 print a last line, unless the script ends with `quit` or
  # changes to another log.
  is_recent <- log_has(version, "20(1[6-9]|[2-9]\\d)")
  if (is_recent && !log_has(log, "^\\h*(log\\h|quit\\b)")) {
    log_needs(log, "^(Total wall time)", "its last line")
  }
  marks <- log_grep(log, paste0(lammps_setup, "|^Loop time of"))
  if (length(marks) == 0) {
    abort_file("LAMMPS ran no steps in it.", "format")
  }
  if (log_has(log, "^timer .*\\boff\\b") && !log_has(marks, "^Loop")) {
    problem <- "Its script says {.code timer off}, so it has no times."
    abort_file(problem, "format")
  }
  timed <- startsWith(marks, "Loop")
  unfinished <- !timed & !following(timed, FALSE)
  if (any(unfinished)) {
    log_refuses(log, killed_regex)
    abort_unfinished(marks[unfinished], "run", "has no loop time")
  }
  loops <- marks[timed]
  loop <- paste0(
    "^Loop time of (?<time>\\S+) on (?<cores>\\d+) procs(?: \\(.*\\))? ",
    "for (?<steps>\\d+) steps with (?<atoms>\\d+) atoms$"
  )
  rows <- capture(loops, loop)
  check_lines(loops, !is.na(rows$time), "a loop's time")
  # What follows a loop's time, up to the next.
  below <- function(pattern) values_below(log_values(log, pattern), loops)
  threads <- log_numbers(below("CPU use with .* x (\\d+) OpenMP")) %|%
    log_numbers(below("^Loop time .* x (\\d+) OpenMP")) %|%
    1
  minimised <- !is.na(below("^(Minimization) stats"))
  ran <- rows$steps != "0"
  timestep <- "^(?:timestep| +Time step +:) +([\\d.e-]+)(?: |$)"
  timesteps <- log_values(log, timestep)
  config <- join_config(
    total_ranks_config(as.double(rows$cores) / threads, options),
    threads_config(threads),
    phrase("%s atoms", rows$atoms),
    # A minimisation takes as many steps as it needs.
    ifelse(minimised, "minimisation", phrase("%s steps", rows$steps)),
    phrase("time step %s", log_numbers(values_above(timesteps, loops))),
    # The runs of one script are stages, such as a warm-up, and not repeats.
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
    config = config,
    better = each("lower", "higher", "higher"),
    version = version
  )
}

# The lines in which the temperature or an energy is not a number. LAMMPS goes
# on after that, often faster. A column of the user's own may be "nan" in a
# sound run, as an average is at step 0.
lammps_blown_up <- function(log) {
  lines <- log_grep(log, "\\bnan\\b")
  if (length(lines) == 0) {
    return(lines)
  }
  vital <- c("Temp", "E_pair", "KinEng", "PotEng", "TotEng")
  # The style "yaml" writes the same table with brackets, quotes and commas.
  cells <- \(x) log_words(gsub("^ *- |^keywords:|[][,']", " ", x, perl = TRUE))
  headings <- values_above(log_grep(log, "\\bStep\\b"), lines)
  is_vital <- \(row, heading) any(heading[grep("nan", row)] %in% vital)
  in_table <- mapply(is_vital, cells(lines), cells(headings %|% ""))
  # The style "multi" writes each name beside its value.
  named <- sprintf("\\b(%s) += +-?nan", paste(vital, collapse = "|"))
  lines[in_table | grepl(named, lines, perl = TRUE)]
}
