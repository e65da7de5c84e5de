# Reads a list of files into one table, in which failed runs are rows.
#
# A `plan` has what is the same for all the files: the readers' `options`, and
# the `format`, `patterns`, `set` and `from_path` of `read_runs()`, checked.

# `files` is from `find_files()`, and `choice` from `choose_readers()`.
read_files <- function(files, choice, plan, cache, call) {
  # A reader may go through a file several times, and a pipe can be read once.
  files$copy <- files$path
  on.exit(unlink(setdiff(files$copy, files$path)))
  for (i in which(files$stream)) {
    files$copy[i] <- tempfile()
    withCallingHandlers(
      copy_stream(files$path[i], files$copy[i]),
      perfshift_error = \(error) abort_source(error, files$path[i], call = call)
    )
  }
  if (!is.null(plan$from_path)) {
    fits <- grepl(plan$from_path$regex, valid_utf8(files$path), perl = TRUE)
    plan$from_path$fits_some <- any(fits)
  }
  open <- \(i) open_file(files$path[i], plan$options$encoding, files$copy[i])
  unmatched <- plan$patterns
  for (i in seq_len(nrow(files))) {
    if (length(unmatched) == 0) {
      break
    }
    log <- log_for_patterns(open(i), choice, plan$options$take)
    unmatched <- show_first_matches(unmatched, log, files$path[i])
  }

  stored <- if (!is.null(cache)) load_cache(cache, files, plan)
  outcomes <- read_each(
    files$path,
    "file",
    plan$options$on_error,
    call,
    read = \(i, file = NULL) {
      read_file(file %||% open(i), files$phase[i], choice, plan)
    },
    # A user's reader may count on running in this process.
    forks = is.null(choice$own),
    known = stored$outcomes,
    prepare = if (!is.null(choice$patterns)) {
      \(at) match_at_once(files, at, open, choice, plan)
    }
  )
  labels <- \(i) file_labels(files$path[i], files$phase[i], plan)
  may_have_copies <- nrow(files) > 1
  if (may_have_copies) {
    outcomes <- add_fingerprints(outcomes, files, labels)
  }
  if (!is.null(cache)) {
    save_cache(cache, stored, outcomes)
  }

  if (may_have_copies) {
    outcomes <- set_copies_aside(outcomes, files)
  }
  tables <- outcome_tables(outcomes, files$path, "file", labels, call)
  by_pattern <- vapply(outcomes, is_by_pattern, NA)
  if (any(by_pattern)) {
    refuse_unmatched(unmatched, call)
    tables <- c(tables, list(lacking_metrics(tables[by_pattern])))
  }
  from_logs <- vapply(outcomes, \(outcome) isFALSE(outcome$value$verbatim), NA)
  combine_runs(tables, any(from_logs))
}

# The columns that `set` and `from_path` give the file at `path`.
file_settings <- function(path, plan) {
  settings <- as.list(plan$set)
  if (!is.null(plan$from_path)) {
    found <- parse_settings(path_columns(path, plan$from_path), plan$options)
    settings[names(found)] <- found
  }
  settings
}

# What is known of a file without reading it.
file_labels <- function(path, phase, plan) {
  labels <- null_if_refused(file_settings(path, plan)) %||% as.list(plan$set)
  if (!is.na(phase)) {
    labels$phase <- phase
  }
  labels
}

# `phase` is the name that the file's path was given, or `NA`. Returns the
# file's `runs`, the name of their `reader`, and whether that keeps its columns
# `verbatim`.
read_file <- function(file, phase, choice, plan) {
  force(file)
  settings <- file_settings(file$path, plan)
  # Readers are also told which columns the user gives this file, and whether
  # its phase is known without reading it.
  phased <- !is.na(phase) || !is.null(settings[["phase"]])
  options <- c(plan$options, list(settings = settings, phased = phased))
  is_asked_for <- !is.null(choice$forced) || "value" %in% names(options$columns)
  if (!is_asked_for && is_own_output(file)) {
    pass_over("output of perfshift's own, and not runs")
  }
  read <- function(file) {
    reader <- find_reader(file, choice)
    runs <- withCallingHandlers(
      run_reader(reader, file, options),
      # A job that dies at once leaves only the launcher's complaint.
      perfshift_error_format = function(error) {
        if (nzchar(file$start_text)) {
          log_refuses(file_log(file), no_result_regex)
        }
      }
    )
    list(runs = runs, reader = reader)
  }
  labels <- find_labels(file, choice, options$take)
  result <- if (is.null(labels)) {
    read(without_indents(file, choice))
  } else if (labels$are_hosts) {
    read_hosts(file, labels, choice, read)
  } else {
    read(ranks_together(file, labels))
  }
  runs <- result$runs
  reader <- result$reader
  if (!is.null(labels) && has_stray_label(runs)) {
    refuse_strays(file)
  }

  if (!is.null(plan$from_path)) {
    check_path_columns(runs, file$path, plan$from_path)
  }
  if (!is.na(phase)) {
    if (!all(runs[["phase"]] %in% c(phase, NA))) {
      problem <- "It is named as phase {.val {phase}}, but has its own phases
                  {.val {first_few(runs$phase)}}."
      hint <- "Give the path without a name, or set the column aside with
               {setting('columns', c(phase = NA))}."
      abort_file(c(problem, i = hint), "phase")
    }
    settings$phase <- phase
  }
  if (is.null(runs[["source"]])) {
    settings$source <- settings$source %||% escape_controls(file$path)
  }
  for (name in intersect(names(settings), series_columns)) {
    if (length(unique(stats::na.omit(runs[[name]]))) > 1) {
      warn("Setting {.field {name}} pools series that differ in it.", "pooling")
    }
  }
  columns <- c(runs)
  columns[names(settings)] <- lapply(settings, rep, nrow(runs))
  runs <- vctrs::new_data_frame(columns, class = c("tbl_df", "tbl"))
  runs <- mark_failures(runs)
  list(runs = runs, reader = reader$name, verbatim = reader$verbatim)
}
