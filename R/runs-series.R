#' Runs, summaries and series
#'
#' @description
#' Every function takes the same long table, with one row per measured value.
#' Only `value` is required, and other columns are kept.
#'
#' | Column | Type | Meaning |
#' |---|---|---|
#' | `system`, `app`, `config`, `nodes`, `metric` | any | Identify a series |
#' | `phase` | character or factor | `"before"`, `"after"` or other labels |
#' | `value` | numeric | The measurement |
#' | `unit` | character | Such as `"s"`, `"MiB/s"` or `"ns/day"` |
#' | `better` | character | `"lower"`, `"higher"` or `NA` |
#' | `time` | date-time | When the run was made, in UTC |
#' | `run` | numeric | Run number, counted through a whole series |
#' | `job` | any | The batch job that made the run |
#' | `source` | character | The file that the row came from |
#'
#' A **series** is one thing measured repeatedly. Its key is those of `system`,
#' `app`, `config`, `nodes` and `metric` that are present, or the columns named
#' in `by`. Results are sorted by the key, and start with its columns.
#'
#' Runs are in **order** of `time`, else of `run`, else of the rows. Where `run`
#' repeats within a series, the order of the rows is used, with a message.
#'
#' You are warned where several runs share a `job`, and where a column outside
#' the key explains over a fifth of a series' variance, beyond chance.
#'
#' A **summary** has the key, `phase`, `n`, `mean` and `sd`, one row for each
#' series and phase. See [summarise_runs()].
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
#' messages `perfshift_message`, each with a subclass that names the kind, such
#' as `perfshift_error_column`.
#'
#' @name runs
NULL

series_columns <- c("system", "app", "config", "nodes", "metric")

run_columns <- c(
  series_columns,
  "phase",
  "value",
  "unit",
  "better",
  "time",
  "run",
  "job",
  "source"
)

series_key <- function(data, by, call = caller_env()) {
  if (!is.null(by) && (!is.character(by) || anyNA(by))) {
    abort_argument(by, "a character vector of column names", "by", call)
  }
  unknown <- setdiff(by, names(data))
  if (length(unknown) > 0) {
    abort(
      c(
        "{.arg by} names {.field {unknown}}, which the data do not have.",
        i = "Their columns are {.field {names(data)}}."
      ),
      "column",
      call = call
    )
  }
  reserved <- intersect(by, c("phase", "value", "unit", "better"))
  if (length(reserved) > 0) {
    abort(
      c(
        "{.arg by} cannot name {.field {reserved}}.",
        i = "Name columns that say what was measured, such as {.field app}."
      ),
      "argument",
      call = call
    )
  }
  unique(by %||% intersect(series_columns, names(data)))
}

# A result's key is the columns in front of `first`, the first of its own.
result_key <- function(result, first = "phase") {
  names(result)[seq_len(match(first, names(result)) - 1)]
}

# Puts the key in front of a result's own columns.
with_key <- function(key, own, call = caller_env()) {
  clash <- intersect(names(key), names(own))
  if (length(clash) > 0) {
    abort(
      c(
        "The result has a column {.field {clash}} of its own.",
        i = "Rename that column before you name it in {.arg by}."
      ),
      "column",
      call = call
    )
  }
  vctrs::vec_cbind(plain_tibble(key), own)
}

# Sorts rows into series and phases, and settles each series' unit and
# direction. The rows are hashed once; the rest works on their distinct labels.
#
# Per series: `key` (a tibble), `unit`, `better` and `note`. Per row: `cell`
# (see runs-cells.R) and `factor` (to the series' unit, or NULL).
index_series <- function(data, key, call = caller_env()) {
  labels <- union(key, c("phase", "metric", "unit", "better"))
  labels <- plain_tibble(data)[intersect(labels, names(data))]
  numbered <- row_kinds(labels)
  kind <- numbered$kind
  kinds <- vctrs::vec_slice(labels, numbered$first)
  series <- rank_rows(kinds[key])
  n <- max(series)
  keys <- group_rows(kinds[key], series, n)

  unit <- as.character(column_or(kinds, "unit", NA))
  units <- common_units(unit, tabulate(kind, nrow(kinds)), series, n)
  announce_units(units, unit, series, keys)
  better <- kinds[["better"]] %||%
    infer_better(unit, as.character(column_or(kinds, "metric", NA)))
  better[is.na(units$factor)] <- NA

  phase <- column_or(kinds, "phase", NA_character_)
  phases <- phase_levels(phase)
  phase <- match(as.character(phase), phases)
  list(
    key = keys,
    unit = units$unit,
    better = common_direction(as.character(better), series, keys, call),
    note = units$note,
    phases = phases,
    cell = ((series - 1L) * length(phases) + phase)[kind],
    factor = if (!all(is_true(units$factor == 1))) units$factor[kind]
  )
}

# "before" leads and a missing label trails. Others keep their order.
phase_levels <- function(phase) {
  labels <- as.character(unique(phase))
  if (is.factor(phase)) {
    labels <- labels[order(match(labels, levels(phase)))]
  }
  labels[order(!labels %in% "before", is.na(labels))]
}

announce_units <- function(units, unit, series, keys) {
  converted <- which(units$factor != 1)
  if (length(converted) > 0) {
    inform(
      "Converted {first_few(paste(unit, 'to', units$unit[series])[converted])}
       within {length(unique(series[converted]))} series.",
      "units"
    )
  }
  clash <- which(!is.na(units$note))
  if (length(clash) > 0) {
    warn(
      c(
        "No result for {.val {first_few(series_labels(keys)[clash])}}.",
        x = "{units$note[clash[1]]}",
        i = "Give each quantity its own {.field metric}, or fix {.field unit}."
      ),
      "units"
    )
  }
}

common_direction <- function(better, series, keys, call) {
  invalid <- setdiff(better, c("lower", "higher", NA))
  if (length(invalid) > 0) {
    abort(
      "Column {.field better} must be {.val lower}, {.val higher} or {.code NA},
       not {.val {first_few(invalid)}}.",
      "column",
      call = call
    )
  }
  common <- better[group_first(series, nrow(keys), better)]
  conflict <- series[which(better != common[series])]
  if (length(conflict) > 0) {
    abort(
      c(
        "Both lower and higher are better within
       {.val {first_few(series_labels(keys)[conflict])}}.",
        i = "Correct {.field better}, or name in {.arg by} the column that tells
           these measurements apart."
      ),
      "direction",
      call = call
    )
  }
  common
}

check_runs_table <- function(
  runs,
  columns = NULL,
  arg = caller_arg(runs),
  call = caller_env()
) {
  check_table(
    runs,
    columns,
    "value",
    hint = "{.fn as_runs} finds and converts the columns of a table.",
    arg = arg,
    call = call
  )
  check_rows(runs, arg, call)
}

# As `index_series()`, with each row's `value` in its series' unit.
index_runs <- function(runs, by, call = caller_env()) {
  index <- index_series(runs, series_key(runs, by, call), call)
  index$value <- convert_values(runs$value, index$factor)
  index
}
