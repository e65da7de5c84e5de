# An index is a table sorted into series and phases, with its units converted.
# Analyses take one in place of the runs, so several can share the work, and
# what there is to say about the runs is said once.
#
# * Per series: `key` (a tibble), `unit`, `better` and `note`.
# * `phases`, in order.
# * Per row: `sample` (see runs-samples.R), `factor` (to the series' unit, or
#   `NULL`), `value` (in that unit, if the rows are runs) and `runs`, the table
#   as it came, with its order, times and jobs.
# * `failures`, the records of failed runs, and `baseline`, the phase that the
#   runs themselves name as such. Either may be `NULL`.

# Where the runs are one batch of many, `among` has the `phases` and `n_series`
# of them all.
new_index <- function(runs, key, call = caller_env(), among = NULL) {
  failures <- failure_records(runs)
  baseline <- attr(runs, "baseline", exact = TRUE) %||% measured_baseline(runs)
  # The rows are hashed once; the rest works on their distinct labels.
  runs <- plain_tibble(runs)
  labels <- union(key, c("phase", "metric", "unit", "better"))
  labels <- runs[intersect(labels, names(runs))]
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
  if (!is.null(among$phases)) {
    phases <- phase_levels(c(among$phases, phases))
  } else if (length(phases) == 1 && !is.na(phases)) {
    # A change after which every run failed still has its phase.
    phases <- phase_levels(c(phases, stats::na.omit(failures$phase)))
  }
  phase <- match(as.character(phase), phases)
  factor <- if (!all(is_true(units$factor == 1))) units$factor[kind]
  list(
    key = keys,
    unit = units$unit,
    better = common_direction(as.character(better), series, keys, call),
    note = units$note,
    phases = phases,
    sample = ((series - 1L) * length(phases) + phase)[kind],
    factor = factor,
    value = if (holds_numbers(runs[["value"]])) {
      convert_values(runs[["value"]], factor)
    },
    runs = runs,
    n_series = among$n_series %||% n,
    failures = failures,
    baseline = baseline,
    known = new.env(parent = emptyenv())
  )
}

# The columns in `without` stay out of the key.
index_runs <- function(runs, by, call = caller_env(), without = NULL) {
  key <- setdiff(series_key(runs, by, call), without)
  runs <- leave_out_failures(runs)
  if (nrow(runs) == 0) {
    abort_all_failed(call)
  }
  new_index(runs, key, call)
}

abort_all_failed <- function(call) {
  abort(
    "No run succeeded, so there is nothing to analyse.",
    "empty",
    call = call
  )
}

failure_records <- function(runs) {
  if (!is.null(attr(runs, "skipped"))) {
    records <- skipped_record(runs)
    vctrs::vec_slice(records, records$cause %in% failure_causes)
  }
}

# Evaluates `value` the first time that `name` is asked of this index.
once <- function(index, name, value) {
  if (!exists(name, index$known, inherits = FALSE)) {
    assign(name, value, index$known)
  }
  index$known[[name]]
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
