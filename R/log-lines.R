# What the readers of benchmark output share. A log is a character vector of
# lines, named by their numbers in the file.

# Marks a last line that has no line end, so that no half number can be read.
cut_mark <- "\u2026"

with_cut_mark <- function(file, lines = file$lines) {
  last <- length(lines)
  if (!endsWith(file$text, "\n") && grepl("[0-9][.eE+-]*$", lines[last])) {
    lines[last] <- paste0(lines[last], cut_mark)
  }
  lines
}

file_log <- function(file) {
  lines <- file$lines
  if (grepl("[^ -~\t\n]", file$text, perl = TRUE, useBytes = TRUE)) {
    odd <- grepl("[^ -~\t]", lines, perl = TRUE, useBytes = TRUE)
    lines[odd] <- gsub("\u00a0", " ", cli::ansi_strip(lines[odd]), fixed = TRUE)
  }
  lines <- with_cut_mark(file, lines)
  padded <- endsWith(lines, " ") | endsWith(lines, "\t")
  lines[padded] <- sub("(?<!\\h)\\h++$", "", lines[padded], perl = TRUE)
  names(lines) <- seq_along(lines)
  lines
}

log_grep <- function(log, regex) {
  log[grepl(regex, log, perl = TRUE)]
}

# The words of each line, which are separated by spaces and tabs.
log_words <- function(lines) {
  lines <- sub("^[ \t]+", "", unname(lines), perl = TRUE)
  strsplit(lines, "[ \t]+", perl = TRUE)
}

# The lines of `log` that stand above `part` in the file.
log_above <- function(log, part) {
  log[as.integer(names(log)) < as.integer(names(part)[1])]
}

# The parts that start at each match, or else at the positions `from`.
log_sections <- function(log, start, from = grep(start, log, perl = TRUE)) {
  to <- c(from[-1] - 1, length(log))
  lapply(seq_along(from), \(i) log[from[i]:to[i]])
}

log_has <- function(log, regex) {
  any(grepl(regex, log, perl = TRUE))
}

# The first group of `regex` in each line that matches, named by the line.
log_values <- function(log, regex) {
  found <- regexpr(regex, log, perl = TRUE)
  at <- seq_along(found)[found > 0 & !is.na(found)]
  from <- attr(found, "capture.start")[at]
  substr(log[at], from, from + attr(found, "capture.length")[at] - 1)
}

# The last of them, or `NA`.
log_value <- function(log, regex) {
  values <- log_values(log, regex)
  if (length(values) > 0) values[length(values)] else NA_character_
}

# For each line of `log`, the nearest of `values` above it, or `NA`.
values_above <- function(values, log) {
  at <- findInterval(as.integer(names(log)), as.integer(names(values)))
  c(NA_character_, values)[at + 1]
}

# For each line of `log`, the first of `values` from there to its next, or `NA`.
values_below <- function(values, log) {
  owner <- findInterval(as.integer(names(values)), as.integer(names(log)))
  values[match(seq_along(log), owner)]
}

log_number <- function(log, regex) {
  log_numbers(log_value(log, regex))
}

# What Slurm, PBS, the MPI launchers and the shell print when a job is killed.
killed_regex <- paste(
  "\\*\\*\\* (JOB|STEP) .*CANCELLED",
  "^=>> PBS: job killed",
  paste0(
    "^srun: error: .*: (Killed|Aborted|Terminated|Out Of Memory|Bus error|",
    "Illegal instruction|Floating point exception|Exited with exit code)"
  ),
  "^srun: error: Node failure",
  "oom[-_]kill event",
  "MPI_ABORT was invoked|application called MPI_Abort",
  "BAD TERMINATION OF ONE OF YOUR",
  "exited on signal \\d",
  "Segmentation fault|\\(core dumped\\)",
  ": line \\d+: +\\d+ (Killed|Aborted|Bus error|Illegal instr|Floating point)",
  "^Command (terminated by signal|exited with non-zero status) \\d",
  sep = "|"
)

# The same, and what they print when a program cannot be started. A good job's
# script may say that of some other command, so this is for logs with no result.
no_result_regex <- paste(
  killed_regex,
  ": command not found$",
  "^srun: error: (Unable to (create|allocate)|Task launch)",
  "^slurmstepd\\S*: error: execve\\(",
  "error while loading shared libraries",
  "^(Bus error|Illegal instruction|Floating point exception|Killed|Aborted)$",
  "mpirun was unable to (find|launch)",
  sep = "|"
)

log_needs <- function(log, regex, what) {
  found <- log_value(log, regex)
  if (is.na(found)) {
    problem <- "lacks %s: the run failed, or the file is cut short"
    abort_unfinished(log, "output", sprintf(problem, what))
  }
  found
}

needed_number <- function(log, regex, what) {
  log_numbers(log_needs(log, regex, what))
}

# The error for a `part` of a file, such as a table, that stops early. If the
# log says that the job was killed, that is the better reason.
abort_unfinished <- function(log, part, problem = "is cut short") {
  log_refuses(log, killed_regex)
  abort_file("The {part} from line {names(log)[1]} {problem}.", "truncated")
}

log_refuses <- function(log, regex) {
  found <- log_grep(log, regex)
  if (length(found) > 0) {
    abort_file("{failure_sentence(found[1])}", "failed")
  }
}

# `lines` are those of a log that say that the run failed.
failure_sentence <- function(lines) {
  excerpt <- line_excerpt(lines)
  sprintf("The run failed. Line %s says \"%s\".", names(lines), excerpt)
}

line_excerpt <- function(lines) {
  strtrim(printable(trim(lines)), rep(120, length(lines)))
}

plain_number <- "^[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?$"

# `NA` for what a program prints when it has no number.
log_numbers <- function(text, line = names(text)) {
  if (all(is.na(text))) {
    return(as.double(text))
  }
  odd <- which(!grepl(plain_number, text, perl = TRUE) & !is.na(text))
  if (length(odd) > 0) {
    none <- "^(?i)(-?nan|-?inf|na|null|none|)$"
    is_none <- grepl(none, text[odd], perl = TRUE)
    check_lines(stats::setNames(text, line)[odd], is_none, "a number")
    text[odd] <- NA
  }
  as.double(text)
}

abort_line <- function(text, line, expected) {
  if (grepl(cut_mark, text, fixed = TRUE)) {
    abort_file(
      c(
        "Line {line} has no line end, so its last number may be cut short.",
        i = "If the file is whole, add the line end."
      ),
      "truncated"
    )
  }
  abort_file(
    "Line {line} has {.val {strtrim(printable(text), 60)}} in place of
     {expected}.",
    "cell"
  )
}

# Refuses the first line of `log` that is not `whole`.
check_lines <- function(log, whole, expected = "a whole row") {
  bad <- match(FALSE, whole)
  if (!is.na(bad)) {
    abort_line(log[[bad]], names(log)[bad], expected)
  }
}

announce_unmeasured <- function(lines, why = "no measurement") {
  if (length(lines) > 0) {
    lines <- as.integer(lines)
    inform("Left out {where_text('line', lines)}: {why}.", "skipped")
  }
}

log_time <- function(text, options, date_order = NULL) {
  if (all(is.na(text))) {
    return(utc(text))
  }
  wall <- stamp_seconds(text, date_order)
  seconds <- if (!anyNA(wall)) local_seconds(wall, options$tz) else NA
  if (!anyNA(seconds)) {
    return(utc(seconds))
  }
  place <- list(word = "line", at = as.integer(names(text)), column = "time")
  zone <- list(tz = options$tz, date_order = date_order)
  utc(text_seconds(unname(text), place, zone))
}

# When a run ended, from the time `text` that its program printed. Only
# monitoring uses this time, so one that is damaged is left out, and does not
# refuse the run.
log_end_time <- function(text, options, date_order = NULL) {
  # A last line without a line end is whole if it ends in a year or in seconds.
  whole <- paste0("( \\d{4}|:\\d\\d:\\d\\d)", cut_mark, "$")
  tryCatch(
    log_time(sub(whole, "\\1", text, perl = TRUE), options, date_order),
    perfshift_error = \(error) utc(rep(NA, length(text)))
  )
}

# A short cut for the forms that programs use most: C's ctime(), ISO without a
# zone, and month first. Anything else gives `NA`. Without it, reading many
# small logs takes about a third longer.
stamp_seconds <- function(text, date_order) {
  ctime <- "^[A-Z][a-z]{2} [A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}$"
  month_first <- "^\\d\\d/\\d\\d/\\d{4} \\d\\d:\\d\\d:\\d\\d$"
  fits <- function(regex) all(grepl(regex, text, perl = TRUE))
  if (fits(ctime)) {
    # strptime() would read the month's name in the user's language.
    text <- paste(match(substr(text, 5, 7), month.abb), substring(text, 9))
    format <- "%m %d %H:%M:%S %Y"
  } else if (fits("^\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d$")) {
    format <- "%Y-%m-%d %H:%M:%S"
  } else if (identical(date_order, "mdy") && fits(month_first)) {
    format <- "%m/%d/%Y %H:%M:%S"
  } else {
    return(NA_real_)
  }
  as.double(as.POSIXct(strptime(text, format, "UTC"), "UTC"))
}

# The rows of numbers under a header, as a matrix whose rows are named by their
# lines. Other text, such as a time-out or an error, is announced.
log_table <- function(log, header) {
  log <- log[nzchar(log)]
  number <- "[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?"
  row <- sprintf("^(?:\\h*+(?>%s)(?:\\h|$)){%d}$", number, length(header))
  whole <- grepl(row, log, perl = TRUE)
  if (!all(whole)) {
    # A message that lands inside a row's first number leaves the rest of that
    # number at the start of the next line.
    split <- !whole & grepl("^\\h*\\d[\\d.]*[[A-Za-z]", log, perl = TRUE)
    whole[which(utils::head(split, -1)) + 1] <- FALSE
  }
  check_lines(log, !endsWith(log, cut_mark))
  announce_unmeasured(names(log)[!whole])
  cells <- as.double(unlist(log_words(log[whole]), use.names = FALSE))
  labels <- list(names(log)[whole], header)
  matrix(cells, ncol = length(header), byrow = TRUE, dimnames = labels)
}
