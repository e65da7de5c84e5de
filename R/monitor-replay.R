# The part of watching in which each series stands alone. Replays of separate
# batches of whole series may be bound together, element by element.

# Each table has its series in the column `key`.
# * `alarms`: the shifts and spikes, not yet judged.
# * `series`: each one's `unit`, count of `runs`, `doubts` and
#   `recent_shares()`, and what `series_schedules()` says of it.
# * `left_out`: see `left_out_runs()`.
# * `times`: the distinct times at which runs ended.
replay_index <- function(index, call = caller_env()) {
  history <- history_so_far(index, call)
  found <- replay_history(history, index)
  raised <- runs_after(history, found$series, found$run)
  began <- runs_after(history, found$series, found$start)
  alarms <- vctrs::data_frame(
    key = vctrs::vec_slice(index$key, found$series),
    time = utc(raised$time),
    kind = c("shift", "spike")[1 + found$is_spike],
    time_start = utc(began$time),
    estimate = percent_change(found$before, found$after),
    verdict = change_verdict(
      sign(found$after - found$before),
      index$better[found$series]
    ),
    index = raised$position,
    index_start = began$position,
    unit = index$unit[found$series],
    level_before = found$before,
    level_after = found$after,
    note = news_at(index, history, found$series, found$start),
    time_end = utc(raised$seen),
    !!!change_evidence(
      index,
      history,
      found$series,
      found$start,
      known = found$run + 1,
      is_spike = found$is_spike == 1
    )
  )
  list(
    alarms = plain_tibble(alarms),
    series = tibble(
      key = index$key,
      unit = index$unit,
      runs = history$n,
      doubts = join_doubts(
        find_doubts(index, "time"),
        new_doubt(index$note, "cannot be watched")
      ),
      shares = recent_shares(history),
      series_schedules(history)
    ),
    left_out = left_out_runs(index, history),
    times = unique(history$runs$ended)
  )
}

# What `replay_values()` finds, as a table.
replay_history <- function(history, index) {
  # A report replays one history with several tolerances.
  once(history, paste("replay", rlang::hash(index$tolerance)), {
    tibble::new_tibble(replay_values(
      history$runs$value,
      history$n,
      as.integer(cost_sign(index$better) %|% 0),
      spike_history,
      shift_history,
      index$tolerance / 100,
      index$jump_share %||% 1
    ))
  })
}

# The runs that someone should hear of, since they could not be used: each one's
# `key`, `time`, `time_end`, `job`, `source`, and its `cause`, which may be
# "missing" for its value or "future" for its date.
left_out_runs <- function(index, history) {
  unused <- unused_runs(index)
  ahead <- index$runs[history$ahead$row, ]
  ahead$failure <- "future"
  runs <- vctrs::vec_rbind(
    unused[!unused$failure %in% c(pending_causes, harmless_causes), ],
    ahead
  )
  tibble(
    key = runs[names(index$key)],
    time = utc(times_or_na(runs)),
    time_end = utc(end_times(runs)),
    job = as.character(column_or(runs, "job", NA)),
    source = as.character(column_or(runs, "source", NA)),
    cause = runs$failure
  )
}
