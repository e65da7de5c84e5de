# A target is judged on the runs that speak of the present. Three good months
# must not outvote a bad last week.

# Returns the `index` without the runs before each sample's current level, and
# for each of its `samples`: the `time_start` of that level if the sample has
# shifted, the count `n_old` of runs before it, its `time_last`, whether it has
# `stopped` or has a run `ahead` of the clock, and what `check_newest()` and
# `hosts_as_last_run()` say of it.
at_current_level <- function(index, call) {
  n <- sample_count(index)
  if (all(is.na(times_or_na(index$runs)))) {
    samples <- tibble(time_start = utc(rep(NA_real_, n)), time_last = utc(NA))
    samples[c("n_old", "n_absent")] <- 0L
    samples[c("host_mean", "host_median", "worst")] <- NA_real_
    samples[c("failed", "stopped", "ahead")] <- FALSE
    return(list(index = index, samples = samples))
  }
  apart <- phases_apart(index)
  history <- history_so_far(apart, call)
  schedule <- series_schedules(history)
  # Only the latest phase is expected to go on.
  is_latest <- sample_grid(index)$phase >= sum(!is.na(index$phases))
  newest_time <- max(history$runs$ended, -Inf, na.rm = TRUE)
  stopped <- is_latest & is_true(as.double(schedule$overdue) < newest_time)
  levels <- levels_so_far(history, apart)
  now <- vctrs::vec_slice(levels, last_levels(levels, n))
  # A drift may go on to the last run. Its level is then that of the last few.
  current <- pmax(now$from, pmin(now$settled, history$n - usual_min_runs))
  # One day's runs have no past.
  has_past <- !is.na(schedule$overdue)
  since <- runs_after(history, seq_len(n), replace(current, !has_past, NA))$time
  levels <- levels[has_past[levels$series], ]
  newest <- check_newest(history, apart, levels, integer(n))
  newest[is.na(schedule$time_last), ] <- NA

  is_old <- \(runs, sample) is_true(times_or_na(runs) < since[sample])
  # A failed run may belong to several series, and counts while it is new to
  # one.
  lost <- runs_left_out_as(apart, failure_causes)
  is_past <- is_old(lost$run, lost$series)
  past <- setdiff(lost$position[is_past], lost$position[!is_past])
  index$left_out <- index$left_out[!index$left_out$.position %in% past, ]
  is_dropped <- is_old(index$runs, index$sample)
  samples <- tibble(
    time_start = utc(since),
    n_old = tabulate(index$sample[is_dropped], n),
    hosts_as_last_run(index, is_dropped),
    schedule["time_last"],
    stopped,
    ahead = seq_len(n) %in% history$ahead$series,
    newest
  )
  samples <- shown_in_zone(samples, zone_of(index$runs$time))
  index <- keep_index_rows(index, !is_dropped)
  index$known <- new.env(parent = emptyenv())
  list(index = index, samples = samples)
}

# Good runs on some hosts do not undo the bad runs of others. A day with runs on
# `min_hosts` hosts is a sweep. For each sample, `n_absent` counts the swept
# hosts whose runs are all old. `host_mean` and `host_median` count each host
# once: an absent one by its newest run, and any other by its current median.
hosts_as_last_run <- function(index, is_old) {
  host <- column_or(index$runs, "host", NA)
  time <- times_or_na(index$runs)
  day <- group_ids(index$sample, time %/% day_seconds)
  is_sweep <- group_distinct(host, day, attr(day, "n")) >= min_hosts
  own <- group_ids(index$sample, host)
  newest <- group_first(own, attr(own, "n"), is.na(index$value), -time)
  value <- group_median(replace(index$value, is_old, NA), own, attr(own, "n"))
  is_absent <- is.na(value) & seq_along(value) %in% own[is_sweep[day]]
  value[is_absent] <- index$value[newest[is_absent]]
  sample <- index$sample[newest]
  n <- sample_count(index)
  hosts <- sort_groups(value, sample, n)
  tibble(
    n_absent = tabulate(sample[is_absent], n),
    host_mean = hosts$mean,
    host_median = sample_quantile(hosts, 0.5)
  )
}

# The index with each phase of each series as a series of its own.
phases_apart <- function(index) {
  if (length(index$phases) == 1) {
    return(index)
  }
  grid <- sample_grid(index)
  phase <- index$phases[grid$phase]
  index$key <- tibble(index$key[grid$series, ], phase = phase)
  for (part in c("unit", "better", "tolerance", "note")) {
    index[[part]] <- index[[part]][grid$series]
  }
  index$phases <- NA_character_
  index$known <- new.env(parent = emptyenv())
  index
}
