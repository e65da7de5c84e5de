#' Turn a data frame into runs
#'
#' @description
#' You have timings in a data frame, under your own column names, and perhaps as
#' text. `as_runs()` finds the columns of [runs] among them, converts their text
#' to numbers and times, and says what it did:
#'
#' ```
#' as_runs(data.frame(Application = "solver", Elapsed = "1:02:03"))
#' #> Read Application as app and Elapsed as value.
#' #> Read the durations in Elapsed as seconds.
#' #> # A tibble: 1 x 6
#' #>   app    metric  value unit  failure failure_reason
#' #>   <chr>  <chr>   <dbl> <chr> <chr>   <chr>
#' #> 1 solver Elapsed  3723 s     <NA>    <NA>
#' ```
#'
#' [read_runs()] applies the same rules to tables in files. Where a table could
#' mean two things, you get an error that names the argument that settles it.
#'
#' @section Columns:
#' Letter case, padding and underscores in a column's name do not matter, and
#' a table's phases are put in lower case. If a table lacks one of our names,
#' these are used in its place:
#'
#' `r synonym_list()`
#'
#' A column `node` or `hostname` that holds names is also given as `host`. A
#' column that has one of our names but not our meaning is kept, with
#' `_original` after its name. A control character in a label is written out, as
#' in `<U+001B>`.
#'
#' If no column is called `value`, perfshift looks for the measurement:
#'
#' * If one column holds numbers, that is the value. Settings such as `threads`,
#'   versions such as a `kernel` of 5.14, and factors do not count. The heading
#'   gives the `metric` and perhaps the `unit`, as in `Wall time (s)` or
#'   `gbit_s`.
#' * If several columns look like measurements, each is a metric.
#' * A pair of columns such as `before` and `after`, `old (s)` and `new (s)`, or
#'   `time_pre` and `time_post` gives those two phases. A column of their
#'   differences is left out.
#' * A column `time` is a measurement if it holds durations, not dates.
#'
#' In any other case you are asked to choose with `columns`. A table of means
#' and deviations is refused, since its rows are not runs.
#'
#' @section Rows of totals:
#' A row with a label such as `Total`, `Mean` or `BM_sort_mean` is left out,
#' with a message, if its value really is that statistic of other rows. A median
#' or a deviation right beside such a row goes with it. Any other row is kept,
#' since `max` may well be the name of a setting. You are warned if a row that
#' was kept still looks like a total, as `Total` does below `run 1` and `run 2`.
#'
#' @section Failed runs:
#' A row is a failed run if:
#'
#' * `exit_code`, `returncode` or the like is not 0, or Slurm's `0:0`;
#' * a column such as `state` or `status` holds words such as `COMPLETED` and
#'   `ok`, and in this row says `FAILED`, `TIMEOUT` or the like;
#' * `success` is `FALSE`, or `failed` is `TRUE`;
#' * `failure` is filled, as in a table that `perfshift read` wrote.
#'
#' Such a row stays in the table, with no `value`. So does a job that is
#' `RUNNING`, `PENDING` or `CANCELLED`: [read_runs()] says which of them count.
#' Keep these rows when you filter by `value`, or no analysis can count crashes.
#'
#' Under any other heading, words such as `failed` or `skipped` remove nothing,
#' and raise a [doubt][runs]. If that column does say how the runs ended, name
#' it: `columns = c(state = "validation")`, or `c(failed = "error")` for a
#' column that is `TRUE` where a run failed, or `c(success = "ok")` for the
#' reverse. The same holds for a `status` of only 0 and 1, as programs differ in
#' which of them means success.
#'
#' @section Numbers:
#' The rest of the column tells a decimal point or comma from a thousands
#' separator. An empty cell, `NA`, `N/A`, `NaN`, `null`, `None`, `Unknown` or
#' `-` is a missing value. Cells may have a unit, as in `950 ms`, if all of them
#' do. Any other text is an error that gives the line.
#'
#' Durations become seconds: `1:02:03`, `02:03` (minutes and seconds), Slurm's
#' `1-02:03:04`, Python's `1 day, 2:03:04`, `1m2.5s` and `3 min 4 s`.
#'
#' Some forms are unclear when they meet in one series. Beside `990`, `1.501`
#' may mean 1501, and beside `0:59:10`, `1:32` may mean 92 minutes. The table is
#' refused if that other reading would bring the runs within a factor of three
#' of each other. You only get a warning if it would not, or if the large values
#' are few and all the same, as runs that hit a time limit are.
#'
#' @section Times:
#' These are known: ISO 8601, dates with the month's name, the output of `date`,
#' `201801311430`, `2018-01-31_14-30-00`, seconds or milliseconds since 1970,
#' and a spreadsheet's count of days, such as `46083.1`.
#'
#' `31/01/2018` and `01/31/2018` are read if some day in the column is above 12.
#' Otherwise give `date_order`. `01.02.2018` has its day first. A zone or offset
#' in the cell overrides `tz`. Of an hour that the clocks repeat, the first is
#' taken.
#'
#' @param data A data frame.
#' @param ... Must be empty.
#' @param columns Named character, or `NULL`. Maps our columns to yours, as in
#'   `c(value = "mib_per_s", nodes = "writers")`. Name `value` several times for
#'   one column per metric. `NA` keeps a column from being found. Besides the
#'   columns of [runs], you can name `host`, `size`, `state` and `failed`.
#' @param tz String. The time zone of times that name none.
#' @param date_order `"dmy"`, `"mdy"`, `"ymd"`, or `NULL` to tell from the data.
#' @param decimal_mark `"."`, `","`, or `NULL` to tell from the data.
#' @param keep_failed Logical. `TRUE` keeps the failed runs as rows, with no
#'   `value` and their cause in the column `failure`. `FALSE` drops them for
#'   good, and says how many.
#' @returns A tibble of [runs]: our columns first, then your others, and last
#'   `failure` and `failure_reason`.
#' @export
#' @examples
#' timings <- data.frame(
#'   Application = "solver",
#'   State = c("Before", "Before", "After", "After"),
#'   Elapsed = c("1:02:03", "1:01:58", "1:04:40", "1:04:51")
#' )
#' as_runs(timings)
as_runs <- function(
  data,
  ...,
  columns = NULL,
  tz = "UTC",
  date_order = NULL,
  decimal_mark = NULL,
  keep_failed = TRUE
) {
  check_dots()
  check_flag(keep_failed)
  check_table(data)
  check_rows(data)
  options <- table_options(columns, tz, date_order, decimal_mark)
  place <- list(word = "row", at = seq_len(nrow(data)))
  runs <- standardise_runs(as.list(data), place, options)
  runs <- mark_failures(runs)
  check_survivors(runs, rlang::current_env())
  warn_lookalikes(runs)
  attr(runs, "skipped") <- attr(data, "skipped")
  carry_over(returned_runs(with_saved_failures(runs), keep_failed), data)
}

synonym_list <- function() {
  listed <- synonyms[lengths(synonyms) > 0]
  theirs <- vapply(listed, paste, "", collapse = ", ")
  paste0("* `", names(listed), "`: ", theirs, collapse = "\n")
}
