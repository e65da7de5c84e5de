#' Read runs from files
#'
#' Reads tables and [benchmark output][formats] into [runs]. Each file is
#' recognised by its content, and may be compressed with gzip, bzip2 or xz. What
#' is unclear is refused, with the argument that settles it, and what is
#' converted or skipped gets a message.
#'
#' # Tables
#'
#' A table is an xlsx workbook, or text separated by commas, semicolons, tabs,
#' pipes or what a `sep=` line says. It may have any line ends. Up to 99 lines
#' above the header are skipped, as are empty rows, `#` comments, a repeated
#' header and a last row of totals.
#'
#' # Limits
#'
#' A file may hold 2,000 MB once unpacked, and a workbook 1,000 MB.
#'
#' @inheritSection as_runs Columns
#' @inheritSection as_runs Failed runs
#' @inheritSection as_runs Numbers
#' @inheritSection as_runs Times
#' @inheritParams as_runs
#' @param path Character. Files, folders or globs. Folders are searched to any
#'   depth, without their hidden files. Names become phases, as in
#'   `c(before = "old/", after = "new/")`.
#' @param format `NULL` to recognise each file. A string reads every file as a
#'   `"table"`, or as one of the benchmark [formats]. A reader from
#'   [new_reader()], or a list of them, takes the files that it recognises.
#' @param set Named list of single values, or `NULL`. Columns to add or
#'   override in every run, as in `list(system = "alpha", unit = "s")`.
#' @param from_path String, or `NULL`. A pattern that takes columns from each
#'   file's path, as in `"{app}/n{nodes}/"`. It starts at a folder's or file's
#'   name, and `*` stands for any part of a name. These override the file's own.
#' @param sheet String, or `NULL` for the only sheet that is not empty.
#' @param on_error String. `"stop"` at a file that cannot be read, or `"skip"`
#'   it with a warning.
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
  encoding = NULL
) {
  check_dots()
  on_error <- check_choice(on_error, c("stop", "skip"))
  options <- table_options(columns, tz, date_order, decimal_mark)
  choice <- choose_readers(format)
  if (!is.null(encoding)) {
    check_encoding(encoding)
    options$encoding <- encoding
  }
  if (!is.null(sheet)) {
    check_string(sheet)
    options$sheet <- sheet
  }
  options$pattern <- if (!is.null(from_path)) path_pattern(from_path)
  options$set <- parse_settings(check_settings(set), options)
  files <- find_files(path, c(choice$own, choice$ours))

  call <- rlang::current_env()
  parts <- read_each(
    files$path,
    "file",
    on_error,
    call,
    read = \(i) read_file(files$path[i], files$phase[i], choice, options),
    describe = \(i) unread_facts(files$path[i], files$phase[i], options)
  )
  combine_runs(parts, !all(vapply(parts, attr, NA, "verbatim")))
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

read_file <- function(path, phase, choice, options) {
  settings <- file_settings(path, options)
  file <- open_file(path, options$encoding)
  reader <- find_reader(file, choice)
  runs <- run_reader(reader, file, options)

  if (!is.na(phase)) {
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
    settings$phase <- phase
  }
  if (is.null(runs[["source"]])) {
    settings$source <- settings$source %||% as_utf8(path)
  }
  warn_overrides(runs, names(settings))
  columns <- c(runs)
  columns[names(settings)] <- lapply(settings, rep, nrow(runs))
  left <- split_failures(tibble::new_tibble(columns, nrow = nrow(runs)))
  own <- with_facts(attr(runs, "skipped"), settings)
  structure(
    left$runs,
    verbatim = reader$verbatim,
    skipped = bind_skipped(list(own, left$skipped))
  )
}

warn_overrides <- function(runs, names) {
  for (name in intersect(intersect(series_columns, names), names(runs))) {
    if (vctrs::vec_unique_count(runs[[name]]) > 1) {
      warn("Setting {.field {name}} pools series that differ in it.", "pooling")
    }
  }
}
