# Checks of what measure_runs() is asked to do, made before any command runs.

most_rounds <- 10000

check_commands <- function(commands, call = caller_env()) {
  if (.Platform$OS.type != "unix") {
    abort("Measuring needs a Unix-like system.", "system", call = call)
  }
  if (rlang::is_bare_list(commands) && all(lengths(commands) == 1)) {
    commands <- unlist(commands)
  }
  phases <- clean_phases(printable(rlang::names2(commands)))
  if (!is.character(commands) || length(commands) == 0 || anyNA(phases)) {
    expected <- "named commands, such as {.code c(before = \"./app\")}"
    abort_argument(commands, expected, "commands", call)
  }
  empty <- phases[!grepl("\\S", commands)]
  problem <- if (anyDuplicated(phases)) {
    "Two commands are called {.val {phases[duplicated(phases)][1]}}."
  } else if (length(empty) > 0) {
    "The command of {.val {empty[1]}} is empty."
  }
  if (!is.null(problem)) {
    abort(problem, "argument", call = call)
  }
  check_no_queue(commands, phases, call)
  stats::setNames(commands, phases)
}

# What may stand before a program's name: the start of a command, settings such
# as `OMP_NUM_THREADS=4`, and programs that start another, such as `timeout 60`.
# So `cd run && /usr/bin/srun ./app` starts srun, and `grep srun log` does not.
program_start_regex <- paste0(
  "(?:^|[;&|(`{\n])\\s*(?:(?:\\w+=(?:\"[^\"]*\"|\\S*)|if|then|else|do|!)\\s+)*",
  "(?:(?:\\S*/)?(?:command|env|eval|exec|nice|nohup|numactl|perf|stdbuf|",
  "taskset|time|timeout|(?:ba)?sh)",
  "\\s(?:[^;&|\n]*?[\\s'\"])?)?(?:\\S*/)?"
)

# The wait for an allocation would count as the program's time.
check_no_queue <- function(commands, phases, call) {
  # srun joins the allocation that this variable or its option --jobid names.
  is_allocated <- nzchar(Sys.getenv("SLURM_JOB_ID"))
  waiting <- c(
    "salloc\\s",
    "sbatch\\s(?:[^;&|\n]*\\s)?(?:--wait|-W)\\s",
    if (!is_allocated) "srun\\s(?![^;&|\n]*--jobid)"
  )
  regex <- paste0(program_start_regex, "(?:", waiting, ")", collapse = "|")
  waits <- grepl(regex, commands, perl = TRUE, useBytes = TRUE)
  if (any(waits)) {
    problem <- "The command of {.val {phases[waits][1]}} asks Slurm for an
      allocation, so its time would include the wait in the queue."
    hint <- "Measure inside an allocation, as in
      {.code salloc -N 2 perfshift run before='srun ./app'}, or submit the
      script that {.code perfshift job-script} prints."
    abort(c(problem, i = hint), "argument", call = call)
  }
}

check_rounds <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || !x %in% seq_len(most_rounds)) {
    expected <- paste("a whole number from 1 to", format_count(most_rounds))
    abort_argument(x, expected, arg, call)
  }
}

check_labels <- function(set, call = caller_env()) {
  set <- check_settings(set, call)
  allowed <- setdiff(series_columns, "metric")
  if (!all(names(set) %in% allowed)) {
    problem <- "{.arg set} can give only {.field {allowed}}, not
      {.field {setdiff(names(set), allowed)}}."
    abort(problem, "argument", call = call)
  }
  parse_settings(set, table_options())
}

# Metrics that differ only in a column which is not stored would be pooled.
check_patterns <- function(patterns, call = caller_env()) {
  patterns <- if (length(patterns) > 0) compile_patterns(patterns, call)
  fields <- unlist(lapply(patterns, `[[`, "fields"))
  unknown <- setdiff(fields, c(series_columns, "value", "unit"))
  if (length(unknown) > 0) {
    problem <- "Measured runs have no place for {.field {unknown}}, which
      {.arg patterns} takes."
    hint <- "Write {.code {{config}}} to keep its values apart, or {.code *} to
      pass over it."
    abort(c(problem, i = hint), "argument", call = call)
  }
  patterns
}

choose_baseline <- function(baseline, phases, earlier, call = caller_env()) {
  known <- union(phases, earlier$phase)
  if (is.null(baseline)) {
    return(c(intersect("before", known), earlier$baseline, phases)[1])
  }
  check_string(baseline, call = call)
  check_choice(clean_phases(baseline), known, "baseline", call)
}
