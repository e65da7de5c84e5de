#' The table of runs
#'
#' @description
#' Every function takes the same table, with one row for each measured value.
#' [read_runs()] makes it from files, and [as_runs()] from a data frame of your
#' own. Only `value` is required, and your other columns are kept.
#'
#' | Column | Type | Meaning |
#' |---|---|---|
#' | `system`, `app`, `config`, `nodes`, `metric` | any | What was measured: together they identify a [series][glossary] |
#' | `phase` | character or factor | `"before"`, `"after"` or other labels |
#' | `value` | numeric | The measurement |
#' | `unit` | character | Such as `"s"`, `"MiB/s"` or `"ns/day"` |
#' | `better` | character | `"lower"`, `"higher"` or `NA` |
#' | `time`, `time_end` | date-time | When the run started and ended, in UTC |
#' | `run` | numeric | The run's number, counted through a whole series |
#' | `job` | any | The batch job that made the run |
#' | `source` | character | The file that the row came from |
#' | `failure`, `failure_reason` | character | Why the run has no value: see [read_runs()] |
#'
#' To identify a series by other columns, name them in `by`. Columns that the
#' runs are [grouped by][dplyr::group_by] count too. Results start with these
#' columns, and are sorted by them.
#'
#' A few more names have a meaning if your table has them:
#'
#' | Column | Effect |
#' |---|---|
#' | `exit_code`, `state`, `success` and the like | Mark failed runs: see [as_runs()] |
#' | `iteration` | The iterations of one `run` count once, by their median |
#' | `size` | Recurring sizes are a series each, unless the size only changed with the phase |
#' | `host`, `peer` | Name the hosts for [find_slow_nodes()] |
#' | `take`, `matches` | Say that a value is the sum of so many lines: see [patterns] |
#' | `node_hours` | Weighs the series in [summarise_changes()] |
#' | `version` | Is shown beside a shift that it coincides with |
#' | `perfshift_format` | Marks the runs of [measure_runs()], which are paired by round |
#'
#' # Which runs are used
#'
#' Every analysis leaves out, and counts, the runs that [failed][read_runs]. So
#' it does with a time of zero, since that run did no work. Zeros are kept only
#' where the baseline shows that they are ordinary, as with times of 0, 1 and 2
#' seconds. If a failed run does not say which series it belongs to, it is
#' counted for each series that it could belong to.
#'
#' Runs are in **order** of `time`, else of `run`, else of the rows. The order
#' of the rows does not matter where runs have times, even if some times are
#' equal.
#'
#' # Doubts
#'
#' Every analysis weighs its findings against the same doubts, and shows them in
#' its notes. The last column has the exit status of `--fail-on-worse`, which is
#' still 1 for a series that stays worse.
#'
#' | Doubt | Example | Verdict | Gate |
#' |---|---|---|---|
#' | The share of failed runs rose by over ten points | 14 of 20 later runs crashed | Never better or equivalent | 3 if the rise is beyond chance |
#' | A column splits the values, and its mix differs between the phases, hosts or weeks | More of one user's long jobs after the change | Inconclusive, unless the runs are also worse within that column's values | 3 |
#' | A column splits the values, in the same mix | Two CPU models, half and half | Stands | 3 |
#' | The gain is too good: the cost fell to under a third | A run that skipped its work | Stands | 3; in [current_status()], until that level has held for 20 runs |
#' | With `take = "sum"`, the usual count of lines differs between the phases, levels or hosts | Later runs stopped halfway | Inconclusive | 3 |
#' | A column that is not known as a state marks runs as failed, and they differ in cost from the others | `validation` says `skipped`, or `error` is `TRUE` | Inconclusive | 3 |
#' | The values are running totals | The time so far, after each step | Inconclusive | 3 |
#' | A job seems to hang | Still running after three times the longest run | Inconclusive | 3 |
#' | A phase drifts or steps, by over half the change and over the tolerance | A file system that fills up | Stands | 0 |
#' | A column changed with the phase | `kernel` | Stands | 0 |
#'
#' A rise in failures is beyond chance by a one-sided binomial test, adjusted
#' over all series as the other tests are. Its rate is that of the series before
#' the change, or that of all the series if it is larger. Where no run failed
#' before, any such rise counts. A target has no earlier runs, so it is never
#' met if over a tenth of the runs failed.
#'
#' A gain is too good if it is established, or is over five of the baseline's
#' standard deviations. A target may be generous, so no gain on one is too good.
#' Drifts and steps are looked for where the runs have a `time` or a `run`
#' number. A host is not judged against hosts of another kind.
#'
#' A column splits the values if it explains over a fifth of their variance
#' within the phases, beyond chance. A setting such as ranks, threads or CPU
#' model is also taken to do so where the runs are too few to tell. The mix
#' differs if over a tenth of the runs would have to be exchanged. Measurements
#' and ids never count. To settle such a doubt, add the column to `by`.
#'
#' # Units
#'
#' Where a series mixes units of one kind, its values are converted to the one
#' it uses most, with a message. Times, bytes, bits, floating-point operations,
#' operations and updates are known, and their rates. MB and MByte are 10^6
#' bytes and MiB is 2^20. A series whose units do not convert, or of which only
#' part has a unit, gets a warning and no result.
#'
#' # Direction
#'
#' Without a `better` column, the unit decides. Lower is better for a time and
#' for a time per step. Higher is better for anything per unit of time, and for
#' simulated time per day. Failing that, words such as "latency" or "bandwidth"
#' in `metric` decide. The direction is left unknown for rates of errors and
#' for percentages other than an efficiency, and a change is then `"changed"`,
#' not `"worse"` or `"better"`.
#'
#' # Conditions
#'
#' Errors have the class `perfshift_error`, warnings `perfshift_warning` and
#' messages `perfshift_message`, each with a subclass that names the cause, such
#' as `perfshift_error_column`.
#'
#' @name runs
#' @examples
#' study_runs()
NULL

series_columns <- c("system", "app", "config", "nodes", "metric")

never_in_key <- c("phase", "value", "unit", "better")

run_columns <- c(series_columns, never_in_key, "time", "run", "job", "source")

# These describe a run that failed or has not ended. See runs-failed.R.
failure_columns <- c("failure", "failure_reason", "value_so_far")

our_columns <- c(run_columns, "time_end", failure_columns)

# Our columns first, then the user's, and last those that describe failures.
order_columns <- function(runs) {
  others <- setdiff(names(runs), c(run_columns, failure_columns))
  runs[intersect(c(run_columns, others, failure_columns), names(runs))]
}

series_key <- function(data, by, call = caller_env()) {
  if (!is.null(by) && (!is.character(by) || anyNA(by))) {
    abort_argument(by, "a character vector of column names", "by", call)
  }
  unknown <- setdiff(by, names(data))
  if (length(unknown) > 0) {
    problem <- "{.arg by} names {.field {unknown}}, which the data do not have."
    hint <- "Their columns are {.field {names(data)}}."
    abort(c(problem, i = hint), "column", call = call)
  }
  reserved <- intersect(by, never_in_key)
  if (length(reserved) > 0) {
    problem <- "{.arg by} cannot name {.field {reserved}}."
    hint <- "Name columns that say what was measured, such as {.field app}."
    abort(c(problem, i = hint), "argument", call = call)
  }
  union(by %||% usual_key(data), setdiff(group_columns(data), never_in_key))
}

usual_key <- function(data) {
  key <- intersect(series_columns, names(data))
  if (!is.numeric(data[["size"]])) {
    return(key)
  }
  columns <- intersect(c(key, "phase", "size"), names(data))
  sized <- plain_tibble(data)[!is.na(data$size), columns]
  count <- \(columns) vctrs::vec_unique_count(sized[columns])
  c(key, if (is_sweep(count, key, columns, nrow(sized))) "size")
}

# A table of message sizes is a sweep, and each `size` is a series of its own.
# It is known by several sizes in one phase of a series, which recur. A size
# that was measured, such as that of a program before and after a change, is not
# like that. `count()` gives the number of distinct rows in some of the table's
# `columns`.
is_sweep <- function(count, key, columns, n_rows) {
  sample <- union(key, intersect("phase", columns))
  count(c(sample, "size")) > count(sample) &&
    n_rows >= 2 * count(c(key, "size"))
}

group_columns <- function(data) {
  if (inherits(data, "grouped_df")) dplyr::group_vars(data) else character()
}

keep_groups <- function(data, from) {
  groups <- intersect(group_columns(from), names(data))
  if (length(groups) > 0) dplyr::grouped_df(data, groups) else data
}

# Puts the key in front of a result's own columns.
with_key <- function(key, own, call = caller_env()) {
  clash <- intersect(names(key), names(own))
  if (length(clash) > 0) {
    problem <- "The result has a column {.field {clash}} of its own."
    hint <- "Rename that column before you name it in {.arg by}."
    abort(c(problem, i = hint), "column", call = call)
  }
  vctrs::vec_cbind(plain_tibble(key), own)
}

is_summary <- function(x) {
  "mean" %in% names(x) && !"value" %in% names(x)
}

check_runs_table <- function(
  runs,
  columns = NULL,
  arg = caller_arg(runs),
  call = caller_env()
) {
  hint <- if (is_summary(runs)) {
    "These are summaries, which {.fn compare_summaries} and {.fn fit_scaling}
     take."
  } else {
    "{.fn as_runs} finds and converts the columns of a table."
  }
  check_table(runs, columns, "value", hint, arg, call)
  check_rows(runs, arg, call)
}
