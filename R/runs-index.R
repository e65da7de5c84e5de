# The index is the only way from a table of runs into an analysis. It decides
# once which runs are usable, which series and phase each belongs to, and each
# series' unit, direction and tolerance. Several analyses can share one index,
# and what there is to say about the runs is then said once.
#
# * For each series: `key` (a tibble), `unit`, `better`, `tolerance` and `note`.
#   A series in which every run failed is there too.
# * `phases`, in order, and `baseline`: the phase that the runs themselves name
#   as such, or `NULL`.
# * For each usable row: `runs` (the table's own columns), `position` (its row
#   in the table that was given), `sample` (see runs-samples.R), `factor` (which
#   converts it to the series' unit, or `NULL`) and `value` (in that unit). A
#   value may still be missing or infinite: see `lost_runs()`.
# * `left_out` has the rows that failed or were set aside (see runs-failed.R),
#   with their `.position`, and the files that held no runs.
# * `resources` has those that only explain a result.

# The columns in `without` stay out of the key. `tolerance` is the user's.
index_runs <- function(
  runs,
  by,
  call = caller_env(),
  without = NULL,
  tolerance = usual_tolerance
) {
  key <- setdiff(series_key(runs, by, call), without)
  index <- new_index(runs, key, call, tolerance = tolerance)
  check_any_used(nrow(index$runs), call)
  check_tolerance_names(index$key, tolerance, call)
  index
}

# Where the runs are one batch of many, `among` has the `phases` and `n_series`
# of them all. `weight` is the count of runs that each row stands for.
new_index <- function(
  runs,
  key,
  call = caller_env(),
  among = NULL,
  tolerance = usual_tolerance,
  weight = NULL
) {
  baseline <- attr(runs, "baseline", exact = TRUE)
  unread <- attr(runs, "unread", exact = TRUE)
  runs <- mark_failures(with_saved_failures(runs), weight)
  runs[["host"]] <- merge_host_names(runs[["host"]])
  cause <- if (has_failure_column(runs)) runs$failure
  left <- which(!is.na(cause))
  explains <- setdiff(explanatory_rows(runs), left)
  aside <- c(left, explains)
  position <- seq_len(nrow(runs))
  good <- runs
  if (length(aside) > 0) {
    position <- position[-aside]
    good <- vctrs::vec_slice(runs, position)
  }
  failed <- vctrs::vec_slice(runs, left[cause[left] %in% failure_causes])

  index <- sort_into_series(good, failed, key, among, call)
  index$baseline <- baseline %||% measured_baseline(good)
  index$position <- position
  zeros <- find_zero_times(index)
  if (length(zeros) > 0) {
    runs <- with_failure_columns(runs)
    runs$failure[position[zeros]] <- "zero"
    runs$failure_reason[position[zeros]] <- "It took no time."
    left <- which(!is.na(runs$failure))
    index <- keep_index_rows(index, -zeros)
  }

  index$left_out <- with_failure_columns(vctrs::vec_slice(runs, left))
  index$left_out$.position <- left
  overran <- overruns(index, "cancelled")
  overran <- overran$row[overran$times > cancelled_late]
  index$left_out$failure[overran] <- "failed"
  announce_failures(index$left_out, weight = weight[left])
  if (!is.null(unread)) {
    unread <- like_columns(unread, index$left_out)
    index$left_out <- vctrs::vec_rbind(index$left_out, unread)
  }
  index$resources <- vctrs::vec_slice(runs, explains)
  index$tolerance <- tolerance_of(index$key, tolerance)
  index$n_series <- among$n_series %||% nrow(index$key)
  index$known <- new.env(parent = emptyenv())
  structure(index, class = "perfshift_index")
}

keep_index_rows <- function(index, rows) {
  parts <- index[c("runs", "position", "sample", "factor", "value")]
  parts <- lapply(Filter(Negate(is.null), parts), vctrs::vec_slice, rows)
  replace(index, names(parts), parts)
}

# A job that was cancelled after this many times its series' longest completed
# run was probably stopped because it was slow, and so counts as failed.
cancelled_late <- 1.25

# Sorts the `good` runs into series and phases. A run that `failed` adds a
# series only if it cannot belong to any other.
sort_into_series <- function(good, failed, key, among, call) {
  # The rows are hashed once; the rest works on their distinct labels.
  columns <- union(key, c("phase", "metric", "unit", "better"))
  labels <- good[intersect(columns, names(good))]
  distinct <- distinct_rows(labels)
  labels <- vctrs::vec_slice(labels, distinct$first)
  rows <- tabulate(distinct$id, nrow(labels))

  unmatched <- failed[!belongs_somewhere(failed[key], labels[key]), key]
  all_keys <- vctrs::vec_rbind(labels[key], unmatched)
  all_series <- rank_rows(all_keys)
  n <- max(all_series, 0L)
  keys <- group_rows(all_keys, all_series, n)
  series <- all_series[seq_len(nrow(labels))]

  unit <- as.character(column_or(labels, "unit", NA))
  units <- common_units(unit, rows, series, n)
  announce_units(units, unit, series, keys)
  better <- labels[["better"]] %||%
    infer_better(unit, as.character(column_or(labels, "metric", NA)))
  better[is.na(units$factor)] <- NA

  # A change after which every run failed still has its phase.
  phase <- column_or(labels, "phase", NA_character_)
  seen <- phase_levels(vctrs::vec_c(phase, stats::na.omit(failed[["phase"]])))
  phases <- phase_levels(c(among$phases, seen))
  phase <- match(as.character(phase), phases)
  factor <- if (!all(is_true(units$factor == 1))) units$factor[distinct$id]
  value <- good[["value"]]
  list(
    key = keys,
    unit = units$unit,
    better = common_direction(as.character(better), series, keys, call),
    note = units$note,
    phases = phases,
    sample = ((series - 1L) * length(phases) + phase)[distinct$id],
    factor = factor,
    value = if (holds_numbers(value)) convert_values(value, factor),
    runs = good
  )
}

check_any_used <- function(n_runs, call) {
  if (n_runs == 0) {
    problem <- "No run succeeded, so there is nothing to analyse."
    abort(problem, "empty", call = call)
  }
}

announce_units <- function(units, unit, series, keys) {
  converted <- which(units$factor != 1)
  if (length(converted) > 0) {
    text <- "Converted
      {first_few(paste(unit, 'to', units$unit[series])[converted])} within
      {length(unique(series[converted]))} series."
    confirm(text, "units")
  }
  clash <- which(!is.na(units$note))
  if (length(clash) > 0) {
    problem <- "No result for {.val {first_few(series_labels(keys)[clash])}}."
    hint <- "Give each quantity its own {.field metric}, or fix {.field unit}."
    warn(c(problem, x = "{units$note[clash[1]]}", i = hint), "units")
  }
}

common_direction <- function(better, series, keys, call) {
  invalid <- setdiff(better, c("lower", "higher", NA))
  if (length(invalid) > 0) {
    problem <- "Column {.field better} must be {.val lower}, {.val higher} or
      {.code NA}, not {.val {first_few(invalid)}}."
    abort(problem, "column", call = call)
  }
  common <- better[group_first(series, nrow(keys), better)]
  conflict <- series[which(better != common[series])]
  if (length(conflict) > 0) {
    problem <- "Both lower and higher are better within
      {.val {first_few(series_labels(keys)[conflict])}}."
    hint <- "Correct {.field better}, or name in {.arg by} the column that tells
      these measurements apart."
    abort(c(problem, i = hint), "direction", call = call)
  }
  common
}
