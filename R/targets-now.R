# A target is judged on the runs that speak of the present. Three good months
# must not outvote a bad last week.

# Returns the `index` without the runs before each sample's current level, and
# for each of its `samples`: the `time_start` of that level if the sample has
# shifted, the `n_old` runs before it, its `time_last`, whether it has
# `stopped`, and what `check_newest()` says of it.
at_current_level <- function(index, call) {
  n <- sample_count(index)
  none <- rep(NA_real_, n)
  if (all(is.na(times_or_na(index$runs)))) {
    samples <- tibble(time_start = utc(none), time_last = utc(none))
    return(list(
      index = index,
      samples = tibble(
        samples,
        n_old = 0L,
        worst = none,
        failed = FALSE,
        stopped = FALSE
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
  # One day's runs have no past. Nor do good runs on some hosts undo the bad
  # runs of others, as in a sweep.
  first <- levels$mean[match(seq_len(n), levels$series)]
  is_gain <- !is_true(cost_sign(apart$better) * (now$mean - first) > 0)
  current[
    is.na(schedule$overdue) |
      (is_gain & is_unrepeated_sweep(history, index, current))
  ] <- NA
  since <- runs_after(history, seq_len(n), current)$time
  from <- runs_before_last_move(levels, history, apart) * !is.na(current)
  newest <- check_newest(history, apart, integer(n), from, from)
  newest[is.na(schedule$time_last), ] <- NA

  is_old <- \(runs, sample) is_true(times_or_na(runs) < since[sample])
  # A failed run may belong to several series, and counts while it is new to
  # one.
  lost <- runs_left_out_as(apart, failure_causes)
  is_past <- is_old(lost$run, lost$series)
  past <- setdiff(lost$position[is_past], lost$position[!is_past])
  index$left_out <- index$left_out[!index$left_out$.position %in% past, ]
  index <- keep_index_rows(index, !is_old(index$runs, index$sample))
  index$known <- new.env(parent = emptyenv())
  list(
    index = index,
    samples = tibble(
      time_start = utc(since),
      n_old = current,
      schedule["time_last"],
      stopped,
      newest
    )
  )
}

# For each series, whether its first `count` runs include a sweep, which is a day
# with runs on several hosts, and most of the swept hosts have not run since.
is_unrepeated_sweep <- function(history, index, count) {
  runs <- history$runs
  ran <- tibble(
    series = runs$series,
    host = column_or(index$runs, "host", NA)[runs$row]
  )
  is_old <- is_true(sequence(history$n) <= count[runs$series])
  old <- ran[is_old, ]
  day <- group_ids(old$series, runs$time[is_old] %/% day_seconds)
  is_sweep <- group_distinct(old$host, day, attr(day, "n")) >= min_hosts
  swept <- vctrs::vec_unique(old[is_sweep[day], ])
  again <- swept$series[vctrs::vec_in(swept, ran[!is_old, ])]
  2 * tabulate(again, length(count)) < tabulate(swept$series, length(count))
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
