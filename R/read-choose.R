# Chooses the reader for a file, and runs it.

# The built-in readers by name, the highest priority first.
readers <- function() {
  built_in_readers
}

# What `format` asks for: `own`, the user's readers, and `ours`, with perhaps
# one of those `forced` on every file, and the `patterns` if they may be used.
choose_readers <- function(format, patterns = NULL, call = caller_env()) {
  ours <- readers()
  if (!is.null(patterns)) {
    ours <- by_priority(c(ours, list(pattern = pattern_reader(patterns))))
  }
  if (is.character(format)) {
    name <- check_choice(format, names(ours), "format", call)
    patterns <- if (name == "pattern") patterns
    return(list(ours = ours, forced = ours[[name]], patterns = patterns))
  }
  is_reader <- \(x) inherits(x, "perfshift_reader")
  own <- if (is_reader(format)) list(format) else format %||% list()
  if (!is.list(own) || !all(vapply(own, is_reader, NA))) {
    expected <- "a format's name, or readers from {.fn new_reader}"
    abort_argument(format, expected, "format", call)
  }
  own <- if (length(own) > 0) by_priority(own)
  list(own = own, ours = ours, patterns = patterns)
}

# The readers of the `choice` that know a program by its signature.
program_readers <- function(choice) {
  ours <- if (is.null(choice$forced)) choice$ours else list(choice$forced)
  c(choice$own, Filter(\(reader) reader$priority >= 0, ours))
}

knows <- function(file, readers) {
  detects <- \(reader) as_reader_error(reader, reader$detect(file), "format")
  !is.null(Find(\(reader) isTRUE(detects(reader)), readers))
}

# It comes after the readers of named programs, and before that of tables.
pattern_reader <- function(patterns) {
  detect <- function(file) {
    # A table of runs may quote a log's line in one of its cells.
    is_runs <- start_has(file, "\\A.*\\bvalue\\b") && has_table_name(file)
    if (is_runs || !nzchar(file$start_text)) {
      return(FALSE)
    }
    # A log without a match must count as a failed run, however much of it
    # looks like a table.
    any_match(file$lines, patterns) || !is_table(file, surely = TRUE)
  }
  read <- function(file, options) {
    options$ranks <- file$ranks
    file$matched %||%
      match_patterns(file_log(file), patterns, options, file$path)
  }
  new_reader("pattern", detect, read, priority = -0.5)
}

is_by_pattern <- function(outcome) {
  identical(outcome$value$reader, "pattern")
}

by_priority <- function(readers) {
  readers[order(-vapply(readers, `[[`, 0, "priority"))]
}

find_reader <- function(file, choice) {
  if (!is.null(file$matched)) {
    return(choice$ours$pattern)
  }
  choice$forced %||%
    best_reader(file, choice$own) %||%
    best_reader(file, choice$ours)
}

# `readers` are in order of priority. Those of a lower priority than one that
# knows the file are not asked.
best_reader <- function(file, readers) {
  found <- character()
  as_reader_error(
    reader,
    cause = "format",
    for (reader in readers) {
      if (length(found) > 0 && reader$priority < best$priority) {
        break
      }
      if (isTRUE(reader$detect(file))) {
        best <- reader
        found <- c(found, reader$name)
      }
    }
  )
  if (length(found) > 1) {
    hint <- "Read it once for each, as in {setting('format', found[[1]])}."
    abort_file(c("It holds the output of {found}.", i = hint), "ambiguous")
  }
  if (length(found) == 1) best
}

run_reader <- function(reader, file, options) {
  runs <- as_reader_error(reader, reader$read(file, options))
  if (!is.data.frame(runs) || !holds_numbers(runs[["value"]])) {
    problem <- "The reader {.val {reader$name}} gave no data frame with numbers
                in {.field value}."
    hint <- "{.fn as_runs} finds and converts the columns of a table."
    abort_file(c(problem, i = hint), "reader")
  }
  if (nrow(runs) == 0) {
    abort_file("It holds no measurement.", "empty")
  }
  runs
}

# Any error becomes one of ours, which names the file and can be skipped. An
# error while reading a file that the reader recognised counts as a failed run.
as_reader_error <- function(reader, expr, cause = "reader") {
  withCallingHandlers(expr, error = function(error) {
    if (!inherits(error, "perfshift_error")) {
      problem <- "The reader {.val {reader$name}} stopped:
                  {conditionMessage(error)}"
      abort(problem, "reader", cause = cause, call = NULL)
    }
  })
}

# People save a result beside the runs that it came from, and the next command
# must not take it for more runs. These are regular expressions for the start of
# each type of output that perfshift writes.
own_output_starts <- c(
  csv = paste0(
    "(?=.*\\b(?:verdict|status),)(?=.*\\bestimate,)",
    ".*,(?:conf\\.low|note)\\b"
  ),
  json = "\\[\\s*\\{(?=[^}]*\"(?:verdict|status)\":)[^}]*\"estimate\":",
  markdown = "(?:.*\\n){1,8}\\| Series \\|.*\\n\\| --- ",
  console = "(?:# .*\\n)+\\n?series  ",
  junit = "<\\?xml.*\\n<testsuites name=\"perfshift",
  prometheus = "# HELP perfshift_",
  report = "<!DOCTYPE html>[\\s\\S]*perfshift",
  state = "\\{\\s*\"perfshift_state\""
)

is_own_output <- function(file) {
  regex <- sprintf("\\A(?:%s)", paste(own_output_starts, collapse = "|"))
  starts_with_bytes(file$start, cache_mark) || start_has(file, regex)
}
