# Which runs make one replicate. The runs of one job share its nodes and its
# moment, so together they count once, by their median.
#
# Both functions here return a table with one row for each replicate that has a
# finite value: the `row` of its first run in `index$runs`, its `sample`, its
# `value` (the median), its `mean` and its count of `runs`.

# The replicates of a comparison between `phases`, which are positions in
# `index$phases`. They come in no particular order: see `order_runs()`.
phase_replicates <- function(index, phases = seq_along(index$phases)) {
  once(index, paste("replicates", toString(phases)), {
    rows <- seq_along(index$value)
    if (length(phases) < length(index$phases) || !is.finite(sum(index$value))) {
      rows <- which(is.finite(index$value) & phase_of(index) %in% phases)
    }
    job <- index$runs[["job"]][rows]
    if (!is.null(job)) {
      job[holds_all_phases(index, rows, job)] <- NA
    }
    merge_runs(index, rows, number_units(index, rows, job, index$sample[rows]))
  })
}

# The replicates of each series' history, whatever their phases, in order. They
# also have their `series`, and their `position` among its runs. A job's name
# may be used again night after night, so here a job ends when another begins.
history_replicates <- function(index, call = caller_env()) {
  once(index, "history", {
    rows <- order_runs(index, call)
    series <- series_of(index)[rows]
    position <- sequence(tabulate(series, nrow(index$key)))
    finite <- is.finite(index$value[rows])
    unit <- number_units(index, rows, index$runs[["job"]][rows], series)[finite]
    stretch <- if (!is.null(unit)) vctrs::vec_identify_runs(unit)
    replicates <- merge_runs(index, rows[finite], stretch, in_order = TRUE)
    at <- match(replicates$row, rows)
    replicates$series <- series[at]
    replicates$position <- position[at]
    replicates
  })
}

# Numbers the `rows` so that those of one `job` in one `owner` share a number.
# Without a job, the iterations of one run do. `NULL` if every row stands alone.
number_units <- function(index, rows, job, owner) {
  run <- iterated_run(index$runs)[rows]
  if (is.null(job) && is.null(run)) {
    return(NULL)
  }
  if (is.null(run) && !anyNA(job)) {
    return(group_ids(owner, job))
  }
  job <- job %||% rep(NA, length(rows))
  run <- replace(run %||% rep(NA, length(rows)), !is.na(job), NA)
  alone <- replace(seq_along(rows), !is.na(job) | !is.na(run), NA)
  group_ids(owner, job, run, alone)
}

# A benchmark may print each iteration of a run. Rows that have one `run` and
# the same labels then get one number. `NULL` without a column of iterations.
iterated_run <- function(runs) {
  counts <- heading_keys(names(runs)) %in% iteration_names
  if (!any(counts) || is.null(runs[["run"]])) {
    return(NULL)
  }
  labels <- c("run", intersect("source", names(runs)), label_columns(runs))
  replace(vctrs::vec_group_id(runs[labels]), is.na(runs$run), NA)
}

# Replaces each `unit` of the `rows` by its median.
merge_runs <- function(index, rows, unit, in_order = FALSE) {
  n <- max(unit, 0L)
  value <- index$value[rows]
  if (is.null(unit) || n == length(rows)) {
    merged <- list(value = value, mean = value, runs = rep(1L, length(rows)))
  } else {
    units <- sort_groups(value, unit, n)
    when <- if (in_order) seq_along(rows) else times_or_na(index$runs)[rows]
    rows <- rows[group_first(unit, n, when)]
    median <- sample_quantile(units, 0.5)
    merged <- list(value = median, mean = units$mean, runs = units$n)
  }
  tibble::new_tibble(c(list(row = rows, sample = index$sample[rows]), merged))
}

# A job that measured every phase has its luck in all of them, and so its runs
# may count one by one. Returns whether each of the `rows` is in such a job.
holds_all_phases <- function(index, rows, job) {
  series <- series_of(index)[rows]
  sample <- index$sample[rows]
  n_phases <- group_distinct(sample, series, nrow(index$key))[series]
  group <- group_ids(series, job)
  holds <- !is.na(job) &
    n_phases > 1 &
    group_distinct(sample, group, attr(group, "n"))[group] == n_phases
  if (!any(holds)) {
    return(holds)
  }
  runs <- tibble(series, sample, job, value = index$value[rows])
  holds & !jobs_differ(runs[holds, ], nrow(index$key))[series]
}

# Jobs may be numbered afresh in each phase, so that equal numbers mean nothing.
# The change then differs from job to job by more than the runs' noise explains.
# For each of `n` series, this is an F test of the interaction of job and phase.
# Each of a job's phases is weighted by the harmonic mean of their counts.
jobs_differ <- function(runs, n) {
  id <- group_ids(runs$sample, runs$job)
  values <- sort_groups(runs$value, id, attr(id, "n"))
  cells <- group_rows(runs, id)
  job <- group_ids(cells$series, cells$job)
  sample <- group_ids(cells$sample)
  within_each <- \(x, group) group_sum(x, group, attr(group, "n"))[group]
  total <- \(x) group_sum(x, cells$series, n)

  n_phases <- tabulate(job)[job]
  weight <- n_phases / within_each(1 / values$n, job)
  change <- values$mean - within_each(values$mean, job) / n_phases
  usual <- within_each(weight * change, sample) / within_each(weight, sample)
  between <- total(weight * (change - usual)^2)
  within <- total((values$n - 1) * (values$sd %|% 0)^2)
  df_between <- (group_distinct(cells$job, cells$series, n) - 1) *
    (group_distinct(cells$sample, cells$series, n) - 1)
  df_within <- total(values$n - 1)
  share <- within / (within + between)
  p <- stats::pbeta(share, pmax(df_within, 1) / 2, pmax(df_between, 1) / 2)
  is_true(df_between > 0 & df_within > 0 & p < 0.05)
}
