# What one run measured: its wall time, and the program's own metrics.

# Returns the run's `state`, its `exit_code`, its `metrics` as rows, and the
# `problem` if it failed. A failed run has one row, with no value.
run_result <- function(run, log, patterns, set) {
  problem <- exit_problem(run)
  own <- if (is.null(problem)) output_metrics(log, patterns)
  if (is.character(own)) {
    problem <- own
  }
  metrics <- wall_time(if (is.null(problem)) run$seconds else NA_real_)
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
  hidden <- identical(run$exit_code, 0L) && length(run$stages) > 0
  list(
    state = state,
    exit_code = if (hidden) run$stages[1] else run$exit_code,
    metrics = label_metrics(metrics, set),
    problem = problem
  )
}

wall_time <- function(seconds) {
  value <- round(seconds, 6)
  tibble(metric = wall_metric, value, unit = "s", better = "lower")
}

# A sentence on how a run of time_command() ended, or `NULL` if it ended well.
exit_problem <- function(run) {
  stage <- c(run$stages, NA)[1]
  if (is.na(run$exit_code)) {
    sprintf("It was stopped after %s s.", format_number(run$seconds, 3))
  } else if (run$exit_code != 0) {
    sprintf("Its exit code was %d.", run$exit_code)
  } else if (stage %in% (128 + 1:64)) {
    sprintf("One of its programs was killed by a signal (exit code %d).", stage)
  } else if (stage %in% 126:127) {
    sprintf("One of its programs could not be started (exit code %d).", stage)
  } else if (!is.na(stage)) {
    paste(
      sprintf("One of its programs exited with %d.", stage),
      "To allow that, write the program as in `(grep x log || true) | wc -l`.",
      "Write a condition without a pipe, as in `if grep -q x < <(./list)`."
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
