# The part of watching in which each series stands alone. Replays of separate
# batches of whole series may be bound together, element by element.

# The runs that must come before a spike, and before the CUSUM starts. With
# fewer, their range and their autocorrelation are too uncertain.
spike_history <- 20L
shift_history <- 30L

# * `alarms`: the shifts and spikes, with their series in the column `key`.
# * `series`: each one's `key`, `unit`, count of `runs`, `first` and `last`
#   time, `last_index`, the time after which it is `overdue`, and that of its
#   `last_unusable` run.
# * `times`: the distinct times of the runs.
replay_index <- function(index, tolerance, call = caller_env()) {
  caution <- warn_pooling(index, "version")
  usable <- without_zero_times(usable_history(index, call), index)
  runs <- merge_jobs(usable, index$runs[["job"]])
  all_times <- as.double(run_times(index$runs, call))
  time <- all_times[runs$row]
  n <- tabulate(runs$series, nrow(index$key))
  start <- cumsum(n) - n

  found <- replay_values(
    as.double(runs$value),
    n,
    as.integer(cost_sign(index$better) %|% 0),
    spike_history,
    shift_history,
    tolerance_of(index$key, tolerance) / 100
  )
  raised <- start[found$series] + found$run + 1
  began <- start[found$series] + found$start + 1
  alarms <- vctrs::data_frame(
    key = vctrs::vec_slice(index$key, found$series),
    time = utc(time[raised]),
    kind = c("shift", "spike")[1 + found$is_spike],
    time_start = utc(time[began]),
    estimate = percent_change(found$before, found$after),
    verdict = change_verdict(
      sign(found$after - found$before),
      index$better[found$series]
    ),
    index = runs$position[raised],
    index_start = runs$position[began],
    unit = index$unit[found$series],
    level_before = found$before,
    level_after = found$after,
    note = caution[found$series]
  )

  last <- replace(start + n, n == 0, NA)
  series <- vctrs::data_frame(
    key = index$key,
    unit = index$unit,
    runs = n,
    first = utc(time[last - n + 1]),
    last = utc(time[last]),
    last_index = runs$position[last],
    overdue = utc(time[last] + longest_pauses(time, start, n)),
    last_unusable = last_unusable(index, usable, all_times)
  )
  list(
    alarms = plain_tibble(alarms),
    series = plain_tibble(series),
    times = unique(time)
  )
}

# The runs with a finite value, in order: their `row` in the runs, `series`,
# `position` in it and `value`.
usable_history <- function(index, call = caller_env()) {
  row <- order_runs(index, call)
  series <- series_of(index)[row]
  runs <- tibble(
    row = row,
    series = series,
    position = sequence(tabulate(series, nrow(index$key))),
    value = index$value[row]
  )
  usable <- is.finite(runs$value)
  if (all(usable)) {
    return(runs)
  }
  announce_dropped(index, sort_samples(index))
  vctrs::vec_slice(runs, usable)
}

# A run that took no time has crashed, and must not pass for a gain.
without_zero_times <- function(runs, index) {
  zero <- which(runs$value == 0)
  unit <- parse_units(index$unit[runs$series[zero]])
  crashed <- zero[!is.na(unit$top) & is.na(unit$bottom)]
  if (length(crashed) == 0) {
    return(runs)
  }
  inform("Left out {length(crashed)} run{?s} that took no time.", "dropped")
  vctrs::vec_slice(runs, -crashed)
}

last_unusable <- function(index, usable, time) {
  rows <- which(replace(rep(TRUE, length(time)), usable$row, FALSE))
  last <- group_first(series_of(index)[rows], nrow(index$key), -time[rows])
  utc(time[rows[last]])
}

# Runs of one job share its nodes and their load, so a slow job would pass for a
# shift. Each stretch of them becomes its first run, with their median.
merge_jobs <- function(runs, job) {
  if (is.null(job)) {
    return(runs)
  }
  job <- job[runs$row]
  repeats <- is_true(
    job == dplyr::lag(job) & runs$series == dplyr::lag(runs$series)
  )
  if (!any(repeats)) {
    return(runs)
  }
  inform(
    "In {length(unique(runs$series[repeats]))} series, the runs of one
     {.field job} count as one, their median.",
    "repetitions"
  )
  jobs <- sort_groups(as.double(runs$value), cumsum(!repeats), sum(!repeats))
  runs <- vctrs::vec_slice(runs, !repeats)
  runs$value <- sample_quantile(jobs, 0.5)
  runs
}
