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
  series <- found$series
  raised <- runs_after(history, series, found$run)
  began <- runs_after(history, series, found$start)
  direction <- sign(found$after - found$before)
  is_shift <- found$is_spike == 0
  known <- found$run + 1
  alarms <- vctrs::data_frame(
    !!!change_evidence(index, history, series, found$start, known, is_shift),
    kind = c("spike", "shift")[1 + is_shift],
    time = utc(raised$time),
    time_start = utc(began$time),
    time_end = utc(raised$seen),
    index = raised$position,
    index_start = began$position,
    level_before = found$before,
    level_after = found$after,
    estimate = percent_change(found$before, found$after),
    verdict = change_verdict(direction, index$better[series])
  )
  unusable <- new_doubt(index$note, "cannot be watched")
  list(
    alarms = plain_tibble(alarms),
    series = tibble(
      key = index$key,
      unit = index$unit,
      runs = history$n,
      doubts = join_doubts(find_doubts(index, "time"), unusable),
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
  is_harmless <- unused$failure %in% c(pending_causes, harmless_causes)
  runs <- vctrs::vec_rbind(unused[!is_harmless, ], ahead)
  tibble(
    key = runs[names(index$key)],
    time = utc(times_or_na(runs)),
    time_end = utc(end_times(runs)),
    job = as.character(column_or(runs, "job", NA)),
    source = as.character(column_or(runs, "source", NA)),
    cause = runs$failure
  )
}
