#' Read runs from files
#'
#' Reads benchmark output and tables into one table of [runs], which every
#' analysis takes. Give it files, folders or globs. Each file is recognised by
#' its content, and may be compressed with gzip, bzip2 or xz.
#'
#' | You have | See |
#' |---|---|
#' | Output of a known benchmark, or of Slurm's `sacct` | [formats] |
#' | The log of another program | [patterns] |
#' | A table | Below, and [as_runs()] for how its columns are found |
#'
#' Where a file is unclear, it is refused, and the error names the argument that
#' settles it. Whatever is converted or left out gets a message.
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
#' # Failed runs
#'
#' A crash is quick, and would pass for a gain, so the analyses count failed
#' runs beside the good ones. Each failed run is a row with no `value`. Its
#' cause is in the column `failure`, and a sentence about it in
#' `failure_reason`. Both are `NA` for a good run. So failed runs stay with the
#' table when you filter, join or save it. For arithmetic of your own, take
#' `subset(runs, is.na(failure))`.
#'
#' | Cause | Meaning | Counts as a failed run |
#' |---|---|---|
#' | `"failed"` | Its exit code, state or log says so | Yes |
#' | `"truncated"`, `"empty"` | Its output stops early, or never starts | Yes |
#' | `"reader"`, `"cell"` | Its output is recognised, but damaged | Yes |
#' | `"unfinished"` | It is still running. `value_so_far` has its time | No |
#' | `"cancelled"` | Someone cancelled it. `value_so_far` has its time | Only if that is 25% over its series' longest completed run |
#' | `"partial"` | Only a part is known, as of a requeued job | No |
#' | `"copy"`, `"format"` and others | The file holds no runs to use | No |
#'
#' The last are files and not runs, so only `skipped_files()` lists them.
#'
#' # Copies
#'
#' A file with the same bytes, phase and labels as another, such as `runs.csv`
#' and `runs.csv.bak`, is read once. But two real runs may print the same single
#' value, or the same few lines that [patterns] read. Unless such files give a
#' `time` or a `job`, they all count, with a warning. If they are copies, name
#' them in `exclude`.
#'
#' perfshift's own results and reports are passed over, as are the empty files
#' of errors that good jobs leave.
#'
#' # Many files
#'
#' From 200 files on, two cores read them, or `options(mc.cores = )`, except on
#' Windows and in RStudio. With `cache`, only files that are new or have changed
#' are read again. Neither changes the result or the messages.
#'
#' A file may hold 2,000 MB once unpacked, and a workbook 1,000 MB. A sheet
#' with a cell far outside its table is refused.
#'
#' @inheritParams as_runs
#' @param path Character. Files, folders or globs. Folders are searched to any
#'   depth, without their hidden files. Names become phases, as in
#'   `c(before = "old/", after = "new/")`; other names keep their spelling, and
#'   of two such, the first is the baseline. `"-"` is standard input, and a pipe
#'   is read like a file. A link that leads nowhere, or back to its own folder,
#'   is passed over.
#' @param format `NULL` to recognise each file. A string reads every file as a
#'   `"table"`, or as one of the benchmark [formats]. A reader from
#'   [new_reader()], or a list of them, takes the files that it recognises.
#' @param set Named list of single values, or `NULL`. Columns to add or
#'   override in every run, as in `list(system = "alpha", unit = "s")`.
#' @param from_path String, or `NULL`. A pattern that takes columns from each
#'   file's path, as in `"{app}/n{nodes}/"`. It starts at a folder's or file's
#'   name, or else after a mark such as `_`, and `*` stands for any part of a
#'   name. A field ends where the text after it first occurs. These override the
#'   file's own columns. A file whose path does not match must state them
#'   itself.
#' @param sheet String, or `NULL` for the only sheet that is not empty.
#' @param on_error String. `"stop"` at a file that cannot be read, or `"skip"`
#'   it with a warning.
#' @param patterns Character, or `NULL`. Lines to look for in files that no
#'   reader knows, as in `"Total time = {value} {unit}"`. See [patterns]. With
#'   `format = "pattern"` they apply to every file.
#' @param encoding String, or `NULL`. The encoding of all the text files, as in
#'   [iconvlist()]. By default a file must be UTF-8, and one in another
#'   encoding, such as `"UTF-16"` or `"windows-1252"`, is refused. A stray byte
#'   in a log does no harm, unless it is part of a run's label or result.
#' @param exclude Character, or `NULL`. Globs for files to pass over, such as
#'   `"*.err"`. Each may fit a file's name, a folder's name, or several names in
#'   a row, as in `"old/warmup*"`.
#' @param take String. Where a pattern matches several lines of a file, whether
#'   `"each"` is a run, or only the `"first"`, the `"last"` or their `"sum"`.
#' @param cache String, or `NULL`. A file in which to keep what was read. A file
#'   is read again if its size or time has changed, and all are if the other
#'   arguments or perfshift have. A damaged cache is rebuilt, and a file that is
#'   not a cache is never overwritten. Keep it where only you can write. It
#'   cannot be used with a reader from [new_reader()].
#' @param runs A data frame from `read_runs()`.
#' @returns `read_runs()` returns a tibble of [runs], with each row's file in
#'   `source`. Files are read in the order of their names, `run2` before
#'   `run10`.
#'
#'   `skipped_files()` returns a tibble with one row for each file or failed run
#'   that is not used: its `source`, the `reason` in words, the `cause` in one
#'   word, and its `phase` and `time` (a date-time) where they are known.
#' @export
#' @examples
#' read_runs(perfshift_example("figure2_runs.csv"))
#'
#' # A made-up table in which one run crashed
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("seconds,exit_code", "101,0", "99,0", "2,139"), path)
#' read_runs(path)
#' skipped_files(read_runs(path))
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
  encoding = NULL,
  keep_failed = TRUE,
  exclude = NULL,
  take = c("each", "first", "last", "sum"),
  cache = NULL
) {
  check_dots()
  call <- rlang::current_env()
  check_flag(keep_failed)
  options <- table_options(columns, tz, date_order, decimal_mark)
  options$on_error <- check_choice(on_error, c("stop", "skip"))
  options$take <- check_choice(take, c("each", "first", "last", "sum"))
  if (options$take != "each" && is.null(patterns)) {
    problem <- "{.arg take} needs {.arg patterns}, whose lines it picks."
    abort(problem, "argument")
  }
  if (!is.null(encoding)) {
    check_string(encoding)
    attempt <- try(iconv("", encoding, "UTF-8"), silent = TRUE)
    if (!nzchar(encoding) || inherits(attempt, "try-error")) {
      expected <- "an encoding such as \"latin2\""
      abort_argument(encoding, expected, "encoding", call)
    }
    options$encoding <- encoding
  }
  if (!is.null(sheet)) {
    check_string(sheet)
    options$sheet <- sheet
  }
  if (!is.null(cache)) {
    check_cache(cache)
  }
  plan <- list(
    options = options,
    format = format,
    patterns = if (length(patterns) > 0) compile_patterns(patterns, call),
    set = if (!is.null(set)) parse_settings(check_settings(set), options),
    from_path = if (!is.null(from_path)) path_pattern(from_path)
  )
  choice <- choose_readers(format, plan$patterns)
  files <- find_files(path, c(choice$own, choice$ours), exclude = exclude)
  runs <- read_files(files, choice, plan, cache, call)
  runs <- returned_runs(runs, keep_failed)
  named <- c(names(path), as.list(set)[["phase"]])
  runs$phase <- spell_phases(runs[["phase"]], named)
  # Of two named paths, the first is what the other is compared with.
  phases <- spell_phases(unique(files$phase), named)
  is_pair <- length(phases) == 2 && !any(phases %in% c("before", NA))
  structure(runs, baseline = if (is_pair) phases[1])
}
