#' Read any program's log with patterns
#'
#' @description
#' To read a program that perfshift does not know, copy the line that holds its
#' result, and put `{value}` in place of the number. If the log says
#'
#' ```
#' Total time = 111.19 s
#' ```
#'
#' then either of these reads it:
#'
#' ```
#' read_runs("logs/", patterns = "Total time = {value} {unit}")
#' perfshift read logs/ --pattern 'Total time = {value} {unit}'
#' ```
#'
#' For each pattern, perfshift shows the first line that matched, with the value
#' marked. Check that it is the number that you meant:
#'
#' ```
#' "Total time = {value} {unit}" first matches line 3 of 'logs/run1.log':
#'   Total time = >>111.19<< s
#' ```
#'
#' @section Patterns for common programs:
#' These are written as for `--pattern`, where the text before the first `=`
#' names the metric. In R, `'wall time (s)=CP2K 1 1.0 * * * {value}'` is written
#' `c("wall time (s)" = "CP2K 1 1.0 * * * {value}")`.
#'
#' | Program | Flags |
#' |---|---|
#' | VASP | `--pattern 'Elapsed time (sec): {value}'` |
#' | CP2K | `--pattern 'wall time (s)=CP2K 1 1.0 * * * {value}'` |
#' | Quantum ESPRESSO | `--pattern 'wall time=PWSCF : * CPU {value} WALL'` |
#' | OpenFOAM | `--pattern 'ClockTime = {value} s'` `--pattern 'End'` `--take last` |
#' | WRF | `--pattern 'step time (s)=Timing for main* on domain 1: {value} elapsed'` `--pattern 'SUCCESS COMPLETE WRF'` `--take sum` |
#' | CASTEP | `--pattern 'Total time = {value} s'` |
#' | GNU time | `--pattern '{value}elapsed'` |
#' | GNU time -v | `--pattern 'wall time=Elapsed (wall clock) time * {value}'` |
#' | perf stat | `--pattern '{value} seconds time elapsed'` |
#' | ib_write_bw | `--pattern '{size} * * {value} *'` `--pattern 'BW average[{unit}]'` |
#'
#' * **CP2K:** this takes the last column of the timing table, the total time of
#'   the slowest rank.
#' * **Quantum ESPRESSO:** for another program than `pw.x`, replace `PWSCF`.
#'   From one hour on, it prints no seconds.
#' * **OpenFOAM:** each line has the time so far, so the last is the result.
#'   `ClockTime` is in whole seconds. `ExecutionTime` is finer, but is CPU time.
#' * **WRF:** read one rank's file, such as `rsl.error.0000`. The steps of
#'   domain 1 include those of the domains within it.
#' * **`perf stat`:** with `-r`, this takes the mean.
#' * **ib_write_bw:** this takes the average, not the peak, for each message
#'   size. It also reads ib_read_bw and ib_send_bw, but not with `--sl`, which
#'   adds a column.
#'
#' @section Writing a pattern:
#' A pattern is a part of one line. Its text must match exactly, except for:
#'
#' | In the pattern | Matches |
#' |---|---|
#' | `{value}` | The measurement: a number or a duration |
#' | `{unit}` | Its unit, such as `ms` or `MB/s` |
#' | `{app}`, or any other name | Whole words, which become that column |
#' | A blank | Any number of blanks or tabs |
#' | `*` between blanks | One word, or as few more as are needed |
#' | `*` beside other text, as in `step *:` | Any text, or none |
#' | `\*`, or two or more stars in a row | Stars, as in Markdown's `**alpha**` |
#'
#' So each `*` passes over one column of a table. On the line
#' `solver 1 0.503 24.978`, the pattern `solver 1 * {value}` takes 24.978.
#' Text next to a name cuts the word: `Case{app}` takes `Sort` from `CaseSort`.
#'
#' A pattern that matches no line of any log is an error. So is a log whose line
#' is cut short: `solver 1 * {value}` takes nothing from `solver 1 0.503`.
#'
#' The words before `{value}` name the metric, unless you name the pattern, as
#' in `c(speed = "step *: {value} ns/day")`. A unit in brackets in that name, as
#' in `wall time (s)`, is used where the line has none. On the command line, an
#' `=` next to a blank or before a brace is a part of the pattern, as in
#' `time={value}`.
#'
#' @section Values:
#' A value is read whole, or the file is refused. Durations become seconds, as
#' in [as_runs()]. A known unit after a number is used even without `{unit}`, as
#' in `950 ms` or `57.04s`. Of `12.6 +- 0.9`, the first number is taken.
#'
#' @section Several matches in one file:
#' By default, each line that matches is a run, and the runs of one file are one
#' `job`. For identical logs, see "Copies" in [read_runs()]. You are warned if
#' most logs match once and some match more often. `take`, or `--take`, makes
#' one run of the lines instead:
#'
#' | `take` | Use it for |
#' |---|---|
#' | `"first"` | A result that the log repeats later in another sense |
#' | `"last"` | A running total, such as the time so far |
#' | `"sum"` | The time of each step |
#'
#' Lines that differ in a column that you took, such as `{metric}` or `{host}`,
#' stay separate runs. Only `time`, `run`, `step`, `iter`, `iteration`, `cycle`
#' and `epoch` do not separate them. With `"last"` and `"sum"`, the column
#' `matches` counts the lines, and you are warned of a log that has fewer than
#' others, since a run that stopped early would look fast. A sum is marked in
#' the column `take`. If the phases differ in how many lines they add up, their
#' comparison is inconclusive.
#'
#' @section Other lines of the log:
#' A pattern without `{value}`, such as `Running on {nodes} nodes`, describes
#' the runs below its line. If such lines only ever follow their runs, each
#' describes the runs above it.
#'
#' With a pattern such as `Date: {time}`, a log that grows every night is cut
#' into jobs. The date may stand before each run, after it, or both. Before is
#' safest, since a job that is killed prints no closing date: it then has no
#' `time`, and two such nights in a row may count as one. If `{time}` is on the
#' line of the value itself, a gap of over an hour starts a new job.
#'
#' A pattern without any braces, such as `JOB DONE`, is a line that every good
#' run prints.
#'
#' @section Failed runs:
#' A job counts as failed if no line gives a value, if a value is NaN, if a line
#' that every good run prints is missing, or if Slurm, PBS, MPI or the shell say
#' in the log that it died. A job with only some of the metrics of another
#' counts as failed for the rest.
#'
#' @examples
#' # A made-up log
#' path <- tempfile()
#' writeLines(
#'   c("Running on 4 nodes", "Clock = 10.2 s", "Clock = 20.5 s", "End"),
#'   path
#' )
#' read_runs(
#'   path,
#'   patterns = c("Clock = {value} s", "Running on {nodes} nodes", "End"),
#'   take = "last"
#' )
#' @name patterns
NULL

# Shows the first line of `log` that each pattern matches, so that the user can
# check it. Returns the patterns that match no line.
show_first_matches <- function(patterns, log, path) {
  is_unmatched <- function(pattern) {
    line <- null_if_refused(matching_lines(log, pattern)[1]) %||% NA
    if (!is.na(line)) {
      notice <- "{.val {pattern$template}} first matches line {line} of
                 {.file {printable(path)}}:"
      inform(c(notice, " " = "{mark_fields(log[[line]], pattern)}"), "match")
    }
    is.na(line)
  }
  Filter(is_unmatched, patterns)
}

# The lines of a file that the patterns will read, and none for any other file.
# Whatever is wrong with the file, or with opening it, is told when it is read.
log_for_patterns <- function(file, choice, take = "each") {
  log <- null_if_refused(suppressMessages({
    labels <- find_labels(file, choice, take)
    if (!is.null(labels)) {
      file <- file_of_lines(file, labels$lines)
    }
    if (identical(find_reader(file, choice)$name, "pattern")) file_log(file)
  }))
  log %||% character()
}

# "Total time = >>111.19<< s". A pattern without a value has its fields marked.
mark_fields <- function(line, pattern) {
  fields <- if (pattern$measures) "value" else pattern$fields
  found <- regexpr(pattern$regex, line, perl = TRUE)
  for (field in rev(fields)) {
    start <- attr(found, "capture.start")[, field]
    end <- start + attr(found, "capture.length")[, field]
    marked <- substr(line, start, end - 1)
    line <- mark_text(substr(line, 1, start - 1), marked, substring(line, end))
  }
  # Of a very long line, only the part around the first mark is shown.
  line <- squish(printable(line))
  from <- max(1, regexpr(">>", line, fixed = TRUE) - 100)
  substr(line, from, from + 200)
}
