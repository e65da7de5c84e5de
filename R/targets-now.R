# A target is judged on the runs that speak of the present. Three good months
# must not outvote a bad last week.

# Returns the `index` without the runs before each sample's current level, and
# for each of its `samples`: the `time_start` of that level if the sample has
# shifted, the `n_old` runs before it that are dropped and the `n_swept` that
# are kept, whether those are most of its hosts (`most_swept`), its `time_last`,
# whether it has `stopped` or has a run `ahead` of the clock, and what
# `check_newest()` says of it. `matched` has the targets.
at_current_level <- function(index, matched, call) {
  n <- sample_count(index)
  none <- rep(NA_real_, n)
  if (all(is.na(times_or_na(index$runs)))) {
    samples <- tibble(time_start = utc(none), time_last = utc(none))
    return(list(
      index = index,
      samples = tibble(
        samples,
        n_old = 0L,
        n_swept = 0L,
        most_swept = FALSE,
        worst = none,
        failed = FALSE,
        stopped = FALSE,
        ahead = FALSE
      )
    ))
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
  is_swept <- is_standing_sweep(index, is_dropped, matched)
  is_dropped <- is_dropped & !is_swept
  count <- \(at) tabulate(index$sample[at], n)
  host <- column_or(index$runs, "host", NA)
  hosts <- \(at) group_distinct(host[at], index$sample[at], n)
  counts <- tibble(
    n_old = count(is_dropped),
    n_swept = count(is_swept),
    most_swept = hosts(is_swept) > hosts(!is_dropped & !is_swept)
  )
  index <- keep_index_rows(index, !is_dropped)
  index$known <- new.env(parent = emptyenv())
  list(
    index = index,
    samples = tibble(
      time_start = utc(since),
      counts,
      schedule["time_last"],
      stopped,
      ahead = seq_len(n) %in% history$ahead$series,
      newest
    )
  )
}

# Good runs on some hosts do not undo the bad runs of others. So among the old
# runs, this marks the last day of each swept host that has no current run, in
# the samples where they miss the target and the current runs do not.
is_standing_sweep <- function(index, is_old, matched) {
  sample <- index$sample
  host <- column_or(index$runs, "host", NA)
  day <- times_or_na(index$runs) %/% day_seconds
  sweep <- group_ids(sample, day)
  own <- group_ids(sample, host)
  is_sweep <- group_distinct(host, sweep, attr(sweep, "n")) >= min_hosts
  is_last <- is_true(day == group_max(day, own, attr(own, "n"))[own])
  is_standing <- is_last & own %in% setdiff(own[is_sweep[sweep]], own[!is_old])
  misses <- function(at) {
    level <- group_median(index$value[at], sample[at], sample_count(index))
    is_true(beyond_limit(level[matched$sample], matched) > 0)
  }
  is_standing &
    sample %in% matched$sample[misses(is_standing) & !misses(!is_old)]
}

# The index with each phase of each series as a series of its own.
phases_apart <- function(index) {
  if (length(index$phases) == 1) {
    return(index)
  }
  grid <- sample_grid(index)
  index$key <- tibble(
    index$key[grid$series, ],
    phase = index$phases[grid$phase]
  )
  for (part in c("unit", "better", "tolerance", "note")) {
    index[[part]] <- index[[part]][grid$series]
  }
  index$phases <- NA_character_
  index$known <- new.env(parent = emptyenv())
  index
}
