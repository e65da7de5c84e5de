# Which target holds for which series.

# Checks a table of targets. It comes back with the columns `value`, `unit`,
# `better` and `tolerance`, of which all but the first may be `NA`.
as_targets <- function(targets, call = caller_env()) {
  check_table(targets, call = call)
  targets <- plain_tibble(targets)
  # Beside a `target`, a `value` is what some earlier run measured.
  if ("target" %in% names(targets)) {
    check_table(targets, numeric = "target", call = call)
    targets$value <- targets$target
  }
  targets$tolerance <- column_or(targets, "tolerance", NA)
  check_table(targets, numeric = c("value", "tolerance"), call = call)
  check_rows(targets, call = call)
  targets$value <- as.double(targets$value)
  targets$tolerance <- as.double(targets$tolerance)
  for (column in c("unit", "better")) {
    targets[[column]] <- filled_text(column_or(targets, column, NA))
  }
  refuse <- function(wrong, problem) {
    if (any(wrong)) {
      text <- "The target in {where_text('row', which(wrong))} has {problem}."
      abort(text, "column", call = call)
    }
  }
  refuse(!is.finite(targets$value), "no value")
  refuse(is_true(targets$tolerance < 0), "a negative tolerance")
  refuse(
    !targets$better %in% c("lower", "higher", NA),
    "a direction (`better`) that is neither lower nor higher"
  )
  targets
}

# The columns of the targets that may say which runs they are for.
target_labels <- function(targets) {
  own <- c(setdiff(our_columns, series_columns), "tolerance", "target")
  labels <- setdiff(names(targets), c(own, names(outcome_columns(targets))))
  labels[vapply(targets[labels], \(x) !all(is.na(filled_text(x))), NA)]
}

# The runs' key, with the columns on which the targets are matched.
targets_key <- function(runs, targets, by, call = caller_env()) {
  shared <- intersect(target_labels(targets), names(runs))
  union(series_key(runs, by, call), shared)
}

# One row for each `sample` that has a target, with the `target` in the series'
# `unit`, its `tolerance` and `better`, and any `problem` in using it. The
# attribute `unmatched` has the rows of the targets that fit no sample.
match_targets <- function(index, targets, call) {
  grid <- sample_grid(index)
  labels <- tibble(index$key[grid$series, ], phase = index$phases[grid$phase])
  given <- target_labels(targets)
  columns <- intersect(given, names(index$key))
  columns <- c(columns, intersect("phase", names(targets)))
  if (!all(given %in% columns)) {
    check_unmatched_columns(targets[setdiff(given, columns)], call)
  }
  # A series that has not run in the latest phase has not shown that it passes.
  latest <- max(1, sum(!is.na(index$phases)))
  counts <- sample_losses(index)
  ran <- counts$kept + counts$failed + counts$unplaced > 0 |
    !is.na(index$note[grid$series])
  candidates <- which(ran | grid$phase == latest)

  fits <- fitting_targets(targets[columns], labels[candidates, columns])
  fits$sample <- candidates[fits$candidate]
  unmatched <- setdiff(seq_len(nrow(targets)), fits$row)
  fits <- in_series_units(fits, targets, index, grid$series[fits$sample])
  fits <- most_particular(fits, labels, call)
  untargeted <- setdiff(grid$series, grid$series[fits$sample])
  if (length(untargeted) > 0) {
    inform(
      "Left out {length(untargeted)} series with no target:
       {.val {first_few(series_labels(index$key)[untargeted], 3)}}.",
      "targets"
    )
  }
  structure(fits, unmatched = unmatched)
}

# `absent` has the targets' columns that the runs lack. One such as `comment` is
# harmless, but `app` was meant to be matched. If it tells two targets apart,
# the runs of one app would meet the target of another.
check_unmatched_columns <- function(absent, call) {
  columns <- names(absent)
  meant <- intersect(columns, c(series_columns, "host"))
  needed <- Filter(\(column) vctrs::vec_unique_count(absent[column]) > 1, meant)
  if (length(needed) > 0) {
    how <- in_terms("", " with {.code --set} or {.code --columns}")
    abort(
      c(
        "The targets differ in {.field {needed}}, which the runs do not have.",
        i = paste0("Add it to the runs", how, ".")
      ),
      "column",
      call = call
    )
  }
  tell <- if (length(meant) > 0) warn else inform
  tell(
    "The runs have no {cli::qty(columns)}column{?s} {.field {columns}}, so the
     targets are not matched on {?it/them}.",
    "targets"
  )
}

# Each pair of a target's `row` and a `candidate` that agree in the cells which
# the target has `filled`.
fitting_targets <- function(wanted, candidates) {
  as_text <- \(x) tibble(!!!lapply(x, filled_text), .any = rep("", nrow(x)))
  wanted <- as_text(wanted)
  candidates <- as_text(candidates)
  filled <- !is.na(wanted)
  layout <- vctrs::vec_group_id(filled)
  parts <- lapply(split(seq_along(layout), layout), function(rows) {
    columns <- filled[rows[1], ]
    found <- wanted[rows, columns] |>
      vctrs::vec_locate_matches(candidates[columns], no_match = "drop")
    row <- rows[found$needles]
    tibble(row, candidate = found$haystack, filled = sum(columns))
  })
  vctrs::list_unchop(unname(parts))
}

# A target in GFLOP/s is for a program's rate, and not for its time as well. It
# stays with a series that it cannot be converted for only if it fits no other.
in_series_units <- function(fits, targets, index, series) {
  given <- targets[fits$row, ]
  wanted <- given$unit
  unit <- index$unit[series]
  from <- parse_units(wanted)
  to <- parse_units(unit)
  both <- !is.na(wanted) & !is.na(unit)
  clash <- both & from$dimension != to$dimension
  metric <- filled_text(column_or(index$key, "metric", NA))[series]
  quantity <- ifelse(is.na(unit), NA, paste(metric, unit))
  known <- !is.na(quantity)
  quantities <- group_distinct(quantity[known], fits$row[known], nrow(targets))
  vague <- is.na(wanted) & quantities[fits$row] > 1
  better <- index$better[series]
  implied <- infer_better(wanted, metric)
  factor <- ifelse(both & !clash, from$size / to$size, 1)

  fits$unit <- first_known(replace(unit, clash, NA), wanted)
  fits$better <- first_known(better, given$better, implied)
  fits$target <- convert_values(given$value, factor)
  fits$tolerance <- first_known(given$tolerance, index$tolerance[series])
  fits$comparable <- !clash
  fits$problem <- first_known(
    note_if(clash, "the target is in %s and the runs are in %s", wanted, unit),
    note_if(vague, "the target has no unit, and fits several units or metrics"),
    note_if(
      given$better != better,
      "the target and the runs disagree on what is better"
    )
  )
  fits[!clash | !fits$row %in% fits$row[!clash], ]
}

# One target for each sample: that with the most cells filled.
most_particular <- function(fits, labels, call) {
  fits <- fits[order(fits$sample, !fits$comparable, -fits$filled), ]
  first <- match(fits$sample, fits$sample)
  alike <- \(columns) {
    vctrs::vec_equal(fits[columns], fits[first, columns], na_equal = TRUE)
  }
  differs <- !alike(c("target", "tolerance"))
  rival <- which(fits$comparable & alike("filled") & differs)
  if (length(rival) > 0) {
    both <- fits[c(first[rival[1]], rival[1]), ]
    labels <- full_labels(labels[both$sample[1], ])
    abort(
      c(
        "The targets in rows {both$row} differ, but both fit {.val {labels}}.",
        i = "Remove one, or tell them apart by a column that the runs have too."
      ),
      "duplicate",
      call = call
    )
  }
  fits[!duplicated(fits$sample), ]
}
