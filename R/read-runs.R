#' Read runs from files
#'
#' Reads tables and [benchmark output][formats] into [runs]. Each file is
#' recognised by its content, and may be compressed with gzip, bzip2 or xz. What
#' is unclear is refused, with the argument that settles it, and what is
#' converted or skipped gets a message.
#'
#' # Tables
#'
#' A table is one of these:
#'
#' * text separated by commas, semicolons, tabs, pipes or what a `sep=` line
#'   says, or aligned with blanks;
#' * Markdown, or a table as MySQL and PostgreSQL print it;
#' * JSON Lines, or a JSON array of objects;
#' * an xlsx workbook, in which merged labels fill down (needs readxl);
#' * Parquet (needs nanoparquet).
#'
#' Up to 99 lines above the header are skipped, as are empty rows, `#` comments
#' and a repeated header.
#'
#' # Patterns
#'
#' A pattern is part of a line, copied from the log, with a column's name in
#' braces in place of what varies. `*` stands for any text, and a blank for any
#' number of blanks. Everything else is literal.
#'
#' | Pattern | Gives |
#' |---|---|
#' | `"Total time = {value} {unit}"` | The metric "Total time" |
#' | `c(speed = "step *: {value} ns/day")` | The metric "speed", in ns/day |
#' | `"{metric} took {value} s on {host}"` | Several metrics, and `host` |
#' | `"Running on {nodes} nodes"` | `nodes` for the runs below that line |
#'
#' Each line that matches is a run, and the runs of one file are one `job`. A
#' value may be a duration such as `1:02:03` or `2 min 3 s`. A known unit after
#' it is used even without `{unit}`.
#'
#' A file is a failed run if no line matches, if a value is NaN, or if Slurm,
#' PBS, MPI or the shell say in it that the job died. A file with only some of
#' the metrics of another counts as a failure for the rest.
#'
#' On the command line, repeat `--pattern`, and name one as in
#' `--pattern 'wall=Total time = {value}'`. An `=` next to a blank or before a
#' brace is part of the pattern, as in `time={value}`.
#'
#' # Limits
#'
#' From 200 files on, two cores read them, or `options(mc.cores = )`, except on
#' Windows and in RStudio. The result and the messages are the same.
#'
#' A file may hold 2,000 MB once unpacked, and a workbook 1,000 MB. A sheet
#' with a cell far outside its table is refused.
#'
#' @inheritSection as_runs Columns
#' @inheritSection as_runs Failed runs
#' @inheritSection as_runs Numbers
#' @inheritSection as_runs Times
#' @inheritParams as_runs
#' @param path Character. Files, folders or globs. Folders are searched to any
#'   depth, without their hidden files. Names become phases, as in
#'   `c(before = "old/", after = "new/")`; of two other names, the first is the
#'   baseline. `"-"` is standard input, and a pipe is read like a file. A link
#'   that leads nowhere, or back to its own folder, is passed over.
#' @param format `NULL` to recognise each file. A string reads every file as a
#'   `"table"`, or as one of the benchmark [formats]. A reader from
#'   [new_reader()], or a list of them, takes the files that it recognises.
#' @param set Named list of single values, or `NULL`. Columns to add or
#'   override in every run, as in `list(system = "alpha", unit = "s")`.
#' @param from_path String, or `NULL`. A pattern that takes columns from each
#'   file's path, as in `"{app}/n{nodes}/"`. It starts at a folder's or file's
#'   name, or else after a mark such as `_`, and `*` stands for any part of a
#'   name. These override the file's own columns. A file whose path does not
#'   match must state them itself.
#' @param sheet String, or `NULL` for the only sheet that is not empty.
#' @param on_error String. `"stop"` at a file that cannot be read, or `"skip"`
#'   it with a warning.
#' @param patterns Character, or `NULL`. Lines to look for in files that no
#'   reader knows, as in `"Total time = {value} {unit}"`. See the section
#'   Patterns. With `format = "pattern"` they apply to every file.
#' @param encoding String, or `NULL`. The encoding of all the text files, as in
#'   [iconvlist()]. By default a file is UTF-8; one that is not is read as
#'   UTF-16 if it shows that, and otherwise as Windows-1252, with a message.
#' @param runs A data frame from `read_runs()`.
#' @returns `read_runs()` returns a tibble of [runs], with each row's file in
#'   `source`. Files are read in the order of their names, `run2` before
#'   `run10`.
#'
#'   `skipped_files()` returns a tibble with one row for each file or failed run
#'   that was left out: its `source`, the `reason` in words, the `cause` in one
#'   word, and its `phase` and `time` (a date-time) where they are known. The
#'   causes `"failed"`, `"truncated"` and `"empty"` mean that a run was made and
#'   did not succeed. Others, such as `"format"` and `"unfinished"`, do not.
#'   That record is kept by [as_runs()], [label_phases()] and [collapse_runs()].
#' @export
#' @examples
#' runs <- read_runs(perfshift_example("figure2_runs.csv"))
#' runs
#' skipped_files(runs)
read_runs <- function(
  path,
  ...,
  format = NULL,
  columns = NULL,
  set = NULL,
  from_path = NULL,
  tz = "UTC",
  date_order = NULL,
  decimal_mark = NULL,
  sheet = NULL,
  on_error = c("stop", "skip"),
  patterns = NULL,
  encoding = NULL
) {
  check_dots()
  call <- rlang::current_env()
  on_error <- check_choice(on_error, c("stop", "skip"))
  options <- table_options(columns, tz, date_order, decimal_mark)
  choice <- choose_readers(format, compile_patterns(patterns, call))
  if (!is.null(encoding)) {
    check_encoding(encoding)
    options$encoding <- encoding
  }
  if (!is.null(sheet)) {
    check_string(sheet)
    options$sheet <- sheet
  }
  options$pattern <- if (!is.null(from_path)) path_pattern(from_path)
  options$on_error <- on_error
  options$set <- parse_settings(check_settings(set), options)
  files <- find_files(path, c(choice$own, choice$ours))

  if (!is.null(from_path)) {
    fits <- grepl(options$pattern$regex, valid_utf8(files$path), perl = TRUE)
    options$pattern$fits_some <- any(fits)
  }

  parts <- read_each(
    files$path,
    "file",
    on_error,
    call,
    read = \(i) read_file(lapply(files, `[`, i), choice, options),
    describe = \(i) unread_facts(files$path[i], files$phase[i], options),
    # A user's reader may count on running here, and a pipe can be read once.
    forks = !any(files$stream) && (is.null(format) || is.character(format))
  )
  if (!is.null(patterns)) {
    attr(parts, "lacking") <- missing_metrics(parts)
  }
  runs <- combine_runs(parts, !all(vapply(parts, attr, NA, "verbatim")))
  structure(runs, baseline = first_of_two(files$phase))
}

# Of two named paths, the first is what the other is compared with.
first_of_two <- function(phases) {
  phases <- unique(phases)
  if (length(phases) == 2 && !any(phases %in% c("before", NA))) phases[1]
}

check_settings <- function(set, call = caller_env()) {
  single <- length(set) == 0 || (rlang::is_named(set) && all(lengths(set) == 1))
  if (!single || "value" %in% names(set) || anyDuplicated(names(set))) {
    expected <- "single values by name, such as {.code list(system = \"a\")}"
    abort_argument(set, expected, "set", call)
  }
  as.list(set)
}

parse_settings <- function(settings, options) {
  for (name in intersect(names(settings), run_columns)) {
    place <- list(column = name)
    settings[[name]] <- parse_column(settings[[name]], name, place, options)
  }
  settings
}

# The columns that `set` and `from_path` give a file.
file_settings <- function(path, options) {
  settings <- options$set
  if (!is.null(options$pattern)) {
    found <- parse_settings(path_columns(path, options$pattern), options)
    settings[names(found)] <- found
  }
  settings
}

# What is known of a file that could not be read.
unread_facts <- function(path, phase, options) {
  settings <- tryCatch(
    file_settings(path, options),
    perfshift_error = \(error) options$set
  )
  if (!is.na(phase)) {
    settings$phase <- phase
  }
  settings
}

# `found` is a row of find_files().
read_file <- function(found, choice, options) {
  copy <- found$path
  if (found$stream) {
    copy <- tempfile()
    on.exit(unlink(copy))
    copy_stream(found$path, copy)
  }
  file <- open_file(found$path, options$encoding, copy)
  file_runs(
    file,
    found$phase,
    file_settings(found$path, options),
    choice,
    options
  )
}

file_runs <- function(file, phase, settings, choice, options) {
  options$phased <- !is.na(phase) || !is.null(settings[["phase"]])
  reader <- find_reader(file, choice)
  runs <- run_reader(reader, file, options)
  check_path_columns(runs, file$path, options$pattern)
  if (!is.na(phase)) {
    check_own_phases(runs, phase)
    settings$phase <- phase
  }
  if (is.null(runs[["source"]])) {
    settings$source <- settings$source %||%
      escape_controls(file$path)
  }
  warn_overrides(runs, names(settings))
  columns <- c(runs)
  columns[names(settings)] <- lapply(settings, rep, nrow(runs))
  part <- vctrs::new_data_frame(columns, class = c("tbl_df", "tbl"))
  skipped <- with_facts(attr(runs, "skipped"), settings)
  left <- split_failures(part)
  part <- left$runs
  skipped <- bind_skipped(list(skipped, left$skipped))
  attr(part, "reader") <- reader$name
  attr(part, "verbatim") <- reader$verbatim
  attr(part, "skipped") <- skipped
  part
}

check_own_phases <- function(runs, phase) {
  if (!all(runs[["phase"]] %in% c(phase, NA))) {
    abort_file(
      c(
        "It is named as phase {.val {phase}}, but has its own phases
         {.val {first_few(runs$phase)}}.",
        i = "Give the path without a name, or set the column aside with
             {setting('columns', c(phase = NA))}."
      ),
      "phase"
    )
  }
}

warn_overrides <- function(runs, names) {
  for (name in names[names %in% series_columns & names %in% names(runs)]) {
    if (vctrs::vec_unique_count(runs[[name]]) > 1) {
      warn("Setting {.field {name}} pools series that differ in it.", "pooling")
    }
  }
}
