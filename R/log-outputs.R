# Splits a file into a program's outputs, and reads each of them.

# A reader of files that hold one or more outputs of `app`.
#
# * `signature` is a regex for a line that only this program prints.
# * `start` is a regex for an output's first line, or a function that splits
#   the file's log into outputs.
# * `read` is given one output's log and the options, in which `whole` is the
#   log of the whole file.
# * `unless` is a regex for a line that shows the file to be another program's.
# * `job` is "output" or "file" if the runs of each are to share a job.
log_reader <- function(
  name,
  app,
  signature,
  read,
  start = signature,
  unless = NULL,
  job = NULL,
  ...
) {
  read_file_outputs <- function(file, options) {
    log <- file_log(file)
    outputs <- if (is.function(start)) start(log) else log_sections(log, start)
    if (length(outputs) == 0) {
      problem <- "It does not start as its format should. Was it edited?"
      abort_file(problem, "format")
    }
    options$whole <- log
    parts <- lapply(seq_along(outputs), function(i) {
      runs <- tryCatch(read(outputs[[i]], options), perfshift_error = identity)
      if (is.data.frame(runs) && !is.null(job)) {
        # A job is named by its file, and by its line if others precede it.
        line <- if (i > 1 && job == "output") names(outputs[[i]])[1]
        job_name <- paste(c(as_utf8(file$path), line), collapse = ":")
        runs$job <- rep(job_name, nrow(runs))
      }
      runs
    })
    join_runs(with_failed_outputs(parts, app, options$on_error))
  }
  new_reader(name, has_line(signature, unless), read_file_outputs, ...)
}

# Whether a file's start has `regex`, in which ^ and $ stand for a line's ends.
start_has <- function(file, regex) {
  grepl(paste0("(?m)", regex), file$start_text, perl = TRUE, useBytes = TRUE)
}

# A `detect` function that looks for a line in a file's start.
has_line <- function(signature, unless = NULL) {
  detect <- function(file) {
    start_has(file, signature) && (is.null(unless) || !start_has(file, unless))
  }
  structure(detect, signature = signature)
}

# A `companions` function for the files that lie beside a result. Replacing
# `regex` in a file's path with `replacement` gives the path of that result.
beside_result <- function(regex, replacement) {
  function(files) {
    result <- sub(regex, replacement, files)
    result != files & result %in% files
  }
}

# A `start` for programs whose first line depends on how they were built. The
# first regex that occurs is used, and without any the file is one output.
first_start <- function(...) {
  function(log) {
    for (regex in c(...)) {
      outputs <- log_sections(log, regex)
      if (length(outputs) > 0) {
        return(outputs)
      }
    }
    list(log)
  }
}

# `parts` has the runs or the error of each output. An error becomes a failed
# run if it may be skipped, and if another output is whole.
with_failed_outputs <- function(parts, app, on_error) {
  failed <- vapply(parts, inherits, NA, "perfshift_error")
  facts <- as.list(c(app = app))
  if (all(failed) || (any(failed) && !identical(on_error, "skip"))) {
    error <- parts[failed][[1]]
    error$facts <- facts
    stop(error)
  }
  if (any(failed)) {
    parts[failed] <- lapply(parts[failed], unread_run, facts)
    problem <- "Skipped {sum(failed)} of its {length(failed)} outputs."
    warn(c(problem, x = "{parts[failed][[1]]$failure_reason}"), "skipped")
  }
  parts
}

# Joins runs from `new_runs()` and `failed_runs()`.
join_runs <- function(parts) {
  parts <- parts[lengths(parts) > 0]
  if (length(parts) < 2) {
    return(if (length(parts) == 1) parts[[1]] else data.frame(value = double()))
  }
  vctrs::vec_rbind(!!!unname(parts))
}

# The last value of `regex` between the output `log` and the one before it,
# whose first line matches `start`.
preamble_value <- function(log, options, regex, start) {
  above <- log_above(options$whole, log)
  earlier <- cumsum(grepl(start, above, perl = TRUE))
  log_value(above[earlier == max(earlier, 0)], regex)
}

# Programs name the host of their first rank, which is the only one if there is
# one node or one rank.
only_host <- function(host, nodes, ranks = NA) {
  alone <- is_true(nodes == 1) || is_true(ranks == 1)
  if (alone && !host %in% "localhost") unname(host) else NA_character_
}

# Runs from columns that are recycled along `value`, less its missing values.
# `better` is added later, from the unit and metric, unless it is given.
new_runs <- function(
  app,
  metric,
  value,
  unit,
  ...,
  nodes = NA,
  time = NA,
  time_end = NA
) {
  if (any(nodes < 1 | nodes >= 2^31, na.rm = TRUE)) {
    abort_file("Its node count is impossible.", "cell")
  }
  columns <- list(app = app, nodes = as.integer(nodes), metric = metric)
  columns <- c(columns, list(value = value, unit = unit, time = time, ...))
  columns$time_end <- time_end
  kept <- which(!is.na(value))
  columns <- lapply(columns, \(x) rep_len(as.vector(x), length(value))[kept])
  columns$time <- utc(columns$time)
  columns$time_end <- utc(columns$time_end)
  vctrs::new_data_frame(columns, n = length(kept))
}

# A speed or a time of zero is what programs print when they have none.
positive_or_na <- function(x) {
  replace(x, which(x <= 0), NA)
}
