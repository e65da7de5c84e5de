# What one run measured: its wall time, and the program's own metrics.

# Returns the run's `state`, its `exit_code`, its `metrics` as rows, and the
# `problem` if it failed. A failed run has one row, with no value.
run_result <- function(run, log, patterns, set) {
  problem <- exit_problem(run)
  own <- if (is.null(problem)) output_metrics(log, patterns)
  if (is.character(own)) {
    problem <- own
  }
  metrics <- tibble(
    metric = wall_metric,
    value = if (is.null(problem)) round(run$seconds, 6) else NA_real_,
    unit = "s",
    better = "lower"
  )
  state <- if (is.na(run$exit_code)) "TIMEOUT" else "FAILED"
  if (is.null(problem)) {
    state <- "COMPLETED"
    resources <- if (!is.null(run$resources)) {
      tibble(
        metric = paste0(resource_prefix, names(resource_units)),
        value = round(run$resources, 6),
        unit = unname(resource_units),
        better = "lower"
      )
    }
    metrics <- vctrs::vec_rbind(metrics, own, resources)
  }
  # In `grep x log | wc -l`, an exit code of 1 is no failure. In `./app | tee
  # log` it is, and only the user can tell the two apart.
  if (is.null(problem) && length(run$stages) > 0) {
    warn(
      c(
        "A program within a command exited with {run$stages[1]}, but the command
         as a whole succeeded, so the run counts.",
        i = "If that is a failure, start the command with
             {.code set -eo pipefail;}."
      ),
      "command"
    )
  }
  hidden <- if (identical(run$exit_code, 0L)) fatal_stage(run$stages)
  list(
    state = state,
    exit_code = hidden %||% run$exit_code,
    metrics = label_metrics(metrics, set),
    problem = problem
  )
}

# A sentence on how a run of time_command() ended, or `NULL` if it ended well.
exit_problem <- function(run) {
  stage <- fatal_stage(run$stages)
  if (is.na(run$exit_code)) {
    sprintf("It was stopped after %s s.", format_number(run$seconds, 3))
  } else if (run$exit_code != 0) {
    sprintf("Its exit code was %d.", run$exit_code)
  } else if (!is.null(stage)) {
    sprintf(
      "One of its programs %s (exit code %d).",
      if (stage > 128) "was killed by a signal" else "could not be started",
      stage
    )
  }
}

# The metrics in a log, `NULL` if it is of no known format, or a sentence that
# says why the run does not count.
output_metrics <- function(log, patterns) {
  runs <- tryCatch(read_output(log, patterns), perfshift_error = identity)
  if (inherits(runs, "error")) {
    # A reader that merely stumbles must not cost the run its wall time.
    causes <- setdiff(failure_causes, c("reader", "cell"))
    failed <- inherits(runs, paste0("perfshift_error_", causes))
    if (failed || !is.null(patterns)) {
      return(first_sentence(runs))
    }
    warn("Only the wall time is kept. {first_sentence(runs)}", "output")
    return(NULL)
  }
  if (is.null(runs)) {
    return(NULL)
  }
  runs <- mark_failures(runs)
  cause <- failure_of(runs)
  if (any(cause %in% failure_causes)) {
    runs$failure_reason[cause %in% failure_causes][1]
  } else {
    one_value_each(runs[is.na(cause), ])
  }
}

read_output <- function(log, patterns) {
  if (file.size(log) == 0) {
    if (!is.null(patterns)) {
      abort_file("It printed nothing for {.arg patterns} to match.", "failed")
    }
    return(NULL)
  }
  file <- open_file("output", copy = log)
  if (is.null(patterns)) {
    # The reader of tables would take any output, and any number in it.
    programs <- Filter(\(reader) reader$priority >= 0, readers())
    reader <- best_reader(file, programs)
    return(if (!is.null(reader)) run_reader(reader, file, table_options()))
  }
  runs <- run_reader(pattern_reader(patterns), file, table_options())
  for (pattern in Filter(\(pattern) pattern$measures, patterns)) {
    if (!any_match(file$lines, list(pattern))) {
      warn("A run printed no line like {.val {pattern$template}}.", "output")
    }
  }
  runs
}

# Repetitions inside one run are not independent.
one_value_each <- function(runs) {
  runs <- plain_tibble(runs)
  runs$metric <- as.character(column_or(runs, "metric", NA)) %|% "value"
  runs$metric[runs$metric == wall_metric] <- paste("reported", wall_metric)
  runs$unit <- as.character(column_or(runs, "unit", NA))
  runs$better <- as.character(column_or(runs, "better", NA)) %|%
    infer_better(runs$unit, runs$metric)
  key <- intersect(c(series_columns, "size", "unit", "better"), names(runs))
  distinct <- distinct_rows(runs[key])
  samples <- sort_groups(runs$value, distinct$id, length(distinct$first))
  tibble(runs[distinct$first, key], value = sample_quantile(samples, 0.5))
}

# A label replaces the program's own, unless that tells its metrics apart.
label_metrics <- function(metrics, set) {
  for (name in names(set)) {
    own <- column_or(metrics, name, NA)
    metrics[[name]] <- set[[name]]
    if (length(unique(own[!is.na(own)])) > 1) {
      joined <- if (name == "nodes") own else paste0(set[[name]], ", ", own)
      metrics[[name]][!is.na(own)] <- joined[!is.na(own)]
    }
  }
  metrics
}
