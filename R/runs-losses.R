# Counts the runs that each series lost. When many runs fail, those that are
# left may be the lucky ones: see `failure_doubt()`.

# Which rows of `keys` each row of `labels` could belong to. A log that crashed
# early may not say its `metric`, so a missing label fits any series, unless a
# series has exactly those labels. Returns a list with one element for each set
# of known labels: its `rows` of `labels`, the `group` of each key (keys that
# agree on the known labels share one), and each row's `own` group or `NA`.
match_labels <- function(labels, keys) {
  as_text <- \(x) tibble::new_tibble(lapply(x, label_text), nrow = nrow(x))
  labels <- as_text(labels)
  keys <- as_text(keys)
  exact <- vctrs::vec_in(labels, keys)
  known <- lapply(labels, \(label) exact | !is.na(label))
  sets <- rank_rows(tibble::new_tibble(known, nrow = nrow(labels)))
  lapply(unname(split(seq_along(sets), sets)), function(rows) {
    columns <- vapply(known, `[`, NA, rows[1])
    group <- vctrs::vec_match(keys[columns], keys[columns])
    own <- vctrs::vec_match(labels[rows, columns], keys[columns])
    list(rows = rows, group = group, own = own)
  })
}

belongs_somewhere <- function(labels, keys) {
  belongs <- logical(nrow(labels))
  if (nrow(labels) > 0) {
    for (set in match_labels(labels, keys)) {
      belongs[set$rows] <- !is.na(set$own)
    }
  }
  belongs
}

# One row for each of `rows` (of `index$left_out`) and each series that it could
# belong to: its `row` there, the `series`, and its `weight`.
place_left_out <- function(index, rows) {
  none <- list(row = integer(), series = integer(), weight = double())
  none <- tibble::new_tibble(none)
  if (length(rows) == 0) {
    return(none)
  }
  left_out <- index$left_out[rows, ]
  sets <- match_labels(left_out[names(index$key)], index$key)
  placed <- lapply(sets, function(set) {
    members <- split(seq_along(set$group), set$group)[as.character(set$own)]
    row <- rep(set$rows, lengths(members))
    series <- as.integer(unlist(members, use.names = FALSE))
    weigh <- \(by) crash_weight(index, by, left_out, row, series, set$group)
    weight <- weigh("job") %|% weigh("source") %|% 1
    tibble(row = rows[row], series, weight)
  })
  vctrs::vec_rbind(none, !!!placed)
}

# One crashed log is one row, but stands for the 100 rows that a whole log
# gives. So a failed row stands for its share of the runs that the average
# good job or file (the `column`) gave its series. `group` joins the series that
# the row cannot tell apart. `NA` where its job or file also gave good runs.
crash_weight <- function(index, column, left_out, row, series, group) {
  good <- index$runs[[column]]
  if (is.null(good) || anyNA(good)) {
    return(rep(NA_real_, length(row)))
  }
  n <- length(group)
  owner <- series_of(index)
  each <- tabulate(owner, n) / group_distinct(good, group[owner], n)[group]
  lost <- left_out[[column]][row]
  together <- group_ids(lost, series)
  weight <- finite_or_na(each[series] / tabulate(together)[together])
  # One table of failed runs is many jobs, and must not count as one file.
  weight <- pmax(weight, tabulate(together)[together] > 1)
  replace(weight, is.na(lost) | lost %in% good | weight %in% 0, NA)
}

# The runs that failed, took no time, or have no finite value, with one row for
# each series that a run could belong to:
#
# * `series`, and `phase`: a position in `index$phases`, or `NA` if unknown;
# * `cause`: one of `failure_causes`, or "missing";
# * `weight`: how many of the series' runs it stands for;
# * `position`: its row in the table that was given;
# * `run`: its own row of that table, with its `time`, `source` and `host`.
lost_runs <- function(index) {
  once(index, "lost", {
    crashed <- runs_left_out_as(index, failure_causes)
    missing <- if (!is.finite(sum(index$value))) {
      series <- series_of(index)
      # A series whose units clash has no values either, but has lost no run.
      rows <- which(!is.finite(index$value) & is.na(index$note)[series])
      tibble(
        series = series[rows],
        phase = phase_of(index)[rows],
        cause = "missing",
        weight = 1,
        position = index$position[rows],
        run = with_failure_columns(vctrs::vec_slice(index$runs, rows))
      )
    }
    vctrs::vec_rbind(crashed, missing)
  })
}

# The rows with one of these `causes`, in the form of `lost_runs()`.
runs_left_out_as <- function(index, causes) {
  placed <- place_left_out(index, which(index$left_out$failure %in% causes))
  run <- vctrs::vec_slice(index$left_out, placed$row)
  tibble(
    series = placed$series,
    phase = match(as.character(column_or(run, "phase", NA)), index$phases),
    cause = run$failure,
    weight = placed$weight,
    position = run$.position,
    run = run[names(run) != ".position"]
  )
}

# For each sample, the count of runs that it `kept`, the count that `failed` or
# have no value, and the `weight` of runs that those stand for. `unplaced` and
# `unplaced_weight` are the same for its series' failed runs of unknown phase.
sample_losses <- function(index) {
  lost <- lost_runs(index)
  n <- sample_count(index)
  unplaced <- is.na(index$phases[lost$phase]) &
    lost$cause != "missing" &
    !all(is.na(index$phases))
  sample <- sample_number(index, lost$series, lost$phase)[!unplaced]
  series <- lost$series[unplaced]
  owner <- sample_grid(index)$series
  stated <- function(name) {
    counts <- as.integer(column_or(index$runs, name, 0)) %|% 0L
    replace(integer(n), index$sample, counts)
  }
  has_runs <- !is_summary(index$runs)
  failed <- if (has_runs) 0L else stated("n_failed")
  vctrs::data_frame(
    kept = if (has_runs) sort_samples(index)$n else stated("n"),
    failed = failed + tabulate(sample, n),
    weight = failed + group_sum(lost$weight[!unplaced], sample, n),
    unplaced = tabulate(series, n)[owner],
    unplaced_weight = group_sum(lost$weight[unplaced], series, n)[owner]
  )
}

# Where each row that was given went. The counts add up to those rows, and the
# files that could not be read.
account_for_runs <- function(index) {
  cause <- index$left_out$failure
  missing <- sum(lost_runs(index)$cause == "missing")
  pending <- sum(cause %in% pending_causes)
  unconverted <- sum(!is.na(index$note)[series_of(index)])
  list(
    used = nrow(index$runs) - missing - unconverted,
    failed = sum(cause %in% failure_causes) + missing,
    set_aside = pending + unconverted + nrow(index$resources),
    files = sum(!cause %in% c(failure_causes, pending_causes))
  )
}

# For the jobs that were left out for this `cause`, such as "unfinished", and
# each `series` of times that they could belong to: their `row` of
# `index$left_out`, and how many `times` as long as the series' longest
# completed run they had run.
overruns <- function(index, cause) {
  so_far <- column_or(index$left_out, "value_so_far", NA)
  rows <- which(index$left_out$failure == cause & !is.na(so_far))
  if (length(rows) == 0 || is.null(index$value)) {
    none <- list(row = integer(), series = integer(), times = double())
    return(tibble::new_tibble(none))
  }
  jobs <- place_left_out(index, rows)
  unit <- as.character(column_or(index$left_out, "unit", NA))[jobs$row]
  seconds <- \(value, unit) value * (parse_units(unit)$top %|% 1)
  # From a database, a row may stand for several runs, up to its `.max`.
  value <- index$runs[[".max"]] %||% index$runs$value
  value <- finite_or_na(convert_values(value, index$factor))
  longest <- group_max(value, series_of(index), nrow(index$key))
  jobs$times <- seconds(as.double(so_far[jobs$row]), unit) /
    seconds(longest, index$unit)[jobs$series]
  is_time <- measures_time(index$unit, index$better)[jobs$series]
  jobs[is_time & !is.na(jobs$times), ]
}

dropped_note <- function(dropped) {
  join_notes(
    note_if(dropped == 1, "Left out 1 value that is not finite."),
    note_if(dropped > 1, "Left out %d values that are not finite.", dropped)
  )
}

# The rows that were left out, and those whose value is missing, with the cause
# of each in `failure`.
unused_runs <- function(index) {
  lost <- lost_runs(index)
  missing <- lost$run[lost$cause == "missing", ]
  missing$failure <- "missing"
  missing$failure_reason <- "Its value is missing or infinite."
  bind_runs(list(index$left_out, missing))
}
