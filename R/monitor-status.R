#' Is it slow now?
#'
#' @description
#' Use this, or `perfshift status`, to learn from a history of runs where things
#' stand today. For each series it says whether it is worse than it used to be,
#' by how much in all, and since when. Two steps of 20% are reported as 44%, and
#' a loss that has ended as recovered.
#'
#' # What is compared
#'
#' The *current level* is the runs since the series' last shift. The shifts are
#' those that [find_shifts()] finds, and any fresh one that only [watch_runs()]
#' has seen so far, such as three very slow nights in a row. After a slow drift,
#' the current level is where the drift has got to.
#'
#' The *reference level* is the series' first level, or the best that it has
#' since held for 20 runs. So a gain is "better" until it has held for 20 runs.
#' It is then the new "steady", and losing it is "worse".
#'
#' To accept a change, give its date as `reference`. The first level is then the
#' one that the series had at its third run from that time on, or at its last
#' run if it has had fewer. A date over two days after the newest run is
#' refused.
#'
#' # The newest runs
#'
#' A loss that has only just begun makes no shift. So from a series' sixth run
#' on, its newest 1, 2, 4, 7 and 30 runs are each set against up to 40 before
#' them. The 30 are also set against the first third of the runs since the
#' reference level began, or its first 40. Runs before `reference` are never
#' among the newest, nor those before a shift of over 5% and over the
#' `tolerance`.
#'
#' The series is at best "unclear" if its newest run failed, unless over a tenth
#' of its last 40 runs did or it never had five good ones. It is also unclear if
#' one of these holds:
#'
#' * the test of [compare_runs()] finds a loss of over 10% at the 1% level, or
#'   in one run a loss of over 50% at the 0.1% level. A `tolerance` under 5
#'   lowers those sizes in proportion;
#' * those runs show a large loss by the rules of that function's gate. One run
#'   must be over 25% worse than any before it;
#' * three quarters of the 30 cost 1.5 times the median of the series' first
#'   three runs, which are too few to be a level, and 25% more than all three.
#'
#' The first two no longer count once eight runs in a row were normal.
#'
#' # A loss that comes and goes
#'
#' A *spell* is one or more runs in a row that cost 1.5 times their level, or a
#' past level that cost 1.5 times the current one. A series is unclear if spells
#' have become more frequent, by Fisher's test at the 2% level. Two in its
#' newest 30 runs are enough if the 75 runs before them had none, or if it used
#' to have at most one in 75. Larger spells are also counted by themselves, from
#' 1.75, 2.5, 4, 7, 15 and 50 times.
#'
#' Spells that have kept coming since the first third of a series' runs are
#' usual for it, and pass. So may a loss of under 50% that comes and goes.
#'
#' Such a loss is over once it has stayed away for as long as it kept coming,
#' which counts as 8 runs at least and 30 at most.
#'
#' # The whole machine
#'
#' With `machine`, each system that has five series a day also gets a row for
#' the [whole machine][summarise_machine]. It comes first, its other series
#' columns are `NA`, its runs are days, and its tolerance is always 1%.
#'
#' # The statuses
#'
#' `vignette("monitoring")` has a table of the statuses. `"worse"` gives the
#' exit status 1, and `"changed"`, `"unclear"` and `"silent"` give 3. The rest,
#' `"recovered"`, `"better"`, `"steady"` and `"too young"`, give 0, but 3 with a
#' `doubt` or if every series is too young. A rise in failed runs that may be
#' chance still gives 0. It only turns "better" or "recovered" into "unclear".
#'
#' A series is recovered if it is within the tolerance again. It is also
#' recovered if it has come at least half of the way back, and its interval
#' holds zero but not its `peak`. Silence has the rule of [watch_runs()]. The
#' command also judges it by the clock, or by the time in `--until`, but a
#' series that was worse in the newest runs stays worse.
#'
#' @inheritSection watch_runs Which runs are used
#' @inheritParams watch_runs
#' @param reference A date, a time, text such as `"2026-03-01"`, or `NULL`: the
#'   time of a change that you accept.
#' @param x A data frame from `current_status()`.
#' @returns A tibble of class `perfshift_status`, with one row per series:
#'
#'   * the series columns, and `status` (character);
#'   * `estimate`, `conf.low` and `conf.high` (double): the change from the
#'     reference level to the current one in percent, with its 95% interval. A
#'     halved rate is -50. A series with no shift has 0 and no interval;
#'   * `time_start` and `index_start` (integer): the run at which it last left
#'     the reference level; `time_back` and `index_back`: where it came back;
#'   * `peak` (double): the largest change since it left, in percent;
#'   * `shape`: whether it left by a `"step"`, by `"steps"` or by a `"drift"`;
#'   * `unit`, `better`, `level_reference` and `level_now` (double);
#'   * `n_runs`, `n_now` and `n_failed` (integer): the usable runs, those at the
#'     current level, and the failed runs; `time_last`: of the last usable run;
#'   * `event` and `event_time`: the last of `events` at or before `time_start`;
#'   * `doubt`: why the status cannot be relied on, or `NA`; and `note`;
#'   * `gate_status` (integer), the exit status that the series gives, and
#'     `gate_reason`, a sentence that says why;
#'   * `whole_machine` (logical): whether the row is for a whole machine.
#'
#'   `glance()` counts the series of each status, without the whole machine.
#' @seealso [watch_runs()] for what is new, and [find_shifts()] for every shift.
#' @order 1
#' @export
#' @examples
#' # Simulated nightly runs. HPL lost 20% twice, and NAMD had a bad spell.
#' set.seed(1)
#' level <- rep(c(100, 120, 144, 100, 130, 100), each = 20)
#' runs <- data.frame(
#'   app = rep(c("HPL", "NAMD"), each = 60),
#'   time = as.Date("2026-01-01") + 0:59,
#'   value = level * rnorm(120, 1, 0.02),
#'   unit = "s"
#' )
#' current_status(runs)
#' autoplot(current_status(runs))
#'
#' # Accept the first of HPL's two losses
#' current_status(subset(runs, app == "HPL"), reference = "2026-01-21")
current_status <- function(
  runs,
  ...,
  by = NULL,
  reference = NULL,
  tolerance = 5,
  events = NULL,
  tz = "UTC",
  machine = TRUE
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_flag(machine)
  tolerance <- if (missing(tolerance)) default_tolerance(runs) else tolerance
  find_status(runs, by, reference, tolerance, events, tz, machine)
}

# With `now`, a series is also silent if it is overdue by then.
find_status <- function(
  runs,
  by = NULL,
  reference = NULL,
  tolerance = default_tolerance(runs),
  events = NULL,
  tz = "UTC",
  machine = TRUE,
  now = NULL,
  call = caller_env()
) {
  force(call)
  check_tolerance(tolerance, call)
  check_zone(tz, call = call)
  reference <- check_reference(reference, tz, call)
  events <- check_events(events, tz, call)
  examine <- \(index) examine_series(index, reference, call)
  examined <- over_machine(runs, by, examine, tolerance, machine, tz, call)

  status <- vctrs::vec_rbind(examined$machine$status, examined$status)
  newest <- max(examined$times, -Inf, na.rm = TRUE)
  # "Today" may be a day or two after the newest run, but no more.
  if (isTRUE(as.double(reference) > newest + 2 * day_seconds)) {
    abort(
      "{.arg reference} is after the newest run, of
       {format_day(.POSIXct(newest, tz))}, and would accept every change.",
      "argument",
      call = call
    )
  }
  # A loss that was there in the newest runs is not undone by the clock.
  present <- ifelse(status$status == "worse", newest, max(newest, now))
  status$status[which(as.double(status$overdue) < present)] <- "silent"
  doubts <- list(failure_doubt(status$shares), status$doubts)
  lacking <- note_if(all(examined$status$status == "too young"), "is too young")
  judged <- judge(status$status, doubts, lacking, unsure = "unclear")
  status$status <- judged$verdict
  status$doubt <- judged$note
  status$note <- join_notes(
    status$note,
    judged$remark,
    note_if(
      status$whole_machine & status$status == "worse",
      "The whole machine's tolerance is always 1%%. %s leaves this row out.",
      in_terms("machine = FALSE", "--no-machine")
    ),
    note_if(
      too_many_lost(status$shares$rise) & is.na(status$doubt),
      "Lately %.0f%% of its runs failed, which may be chance.",
      status$shares$after
    )
  )
  status$gate_status <- judged$gate_status
  status <- with_events(status, status$time_start, events)
  announce_foreign_events(events, status$key)
  status <- shown_in_zone(status, tz)
  status$gate_reason <- join_notes(status_sentence(status), status$doubt)
  own <- status[status_shape$columns]
  new_result("status", status$key, own, 1 - status_alpha, call)
}

check_reference <- function(reference, tz, call = caller_env()) {
  if (is.null(reference)) {
    return(NULL)
  }
  time <- one_time(reference, tz)
  if (is.null(time)) {
    expected <- "one date or time, such as \"2026-03-01\""
    abort_argument(reference, expected, "reference", call)
  }
  time
}

# The part in which each series stands alone, so that batches of whole series
# may be bound together.
# * `status`: a row for each series, with its `key`, its `doubts`, its `shares`
#   of failed runs, and the time after which it is `overdue`.
# * `times`: the distinct times at which runs ended.
examine_series <- function(index, reference, call = caller_env()) {
  history <- history_so_far(index, call)
  series <- seq_along(history$n)
  search <- search_history(history, status_alpha, usual_min_runs)
  accepted <- count_before(reference, history, index, call)
  all_levels <- levels_so_far(history, index)
  since_accepted <- levels_from_reference(all_levels, accepted, history)
  levels <- since_accepted |>
    levels_from_best(accepted, search$series$on_ln, index)
  status <- tibble(
    key = index$key,
    status_of_levels(levels, history, index),
    unit = index$unit,
    better = index$better,
    n_runs = history$n,
    n_failed = tabulate(history$lost$series, length(series)),
    series_schedules(history)[c("time_last", "overdue")]
  )
  status$status[history$n == 0] <- "unclear"

  # A gain that became the reference may have come from runs that stopped early,
  # so the doubts go back to the level before it.
  first_row <- match(series, since_accepted$series)
  first <- vctrs::vec_slice(since_accepted, first_row)
  best <- levels$from[match(series, levels$series)]
  last <- last_levels(levels, length(series))
  now <- vctrs::vec_slice(levels, last)
  around <- function(f, ...) {
    f(..., history, series, first$from, first$to, now$to, resumed = now$from)
  }
  status$shares <- graver_shares(
    recent_shares(history),
    around(shares_around),
    status$status %in% good_findings | is_true(best > first$from)
  )
  # With no run left, there is no lucky one.
  status$shares$rise[history$n == 0] <- 0
  far <- is_too_good(levels$estimate, index$better[levels$series])
  held <- group_sum(far * (levels$to - levels$from), levels$series, max(series))
  newest <- check_newest(history, index, all_levels, best %|% 0L, accepted)$note
  newest[status$status %in% c("worse", "changed")] <- NA
  status$status[!is.na(newest)] <- "unclear"
  unsettled <- join_notes(
    status$doubt,
    newest,
    note_if(series %in% history$ahead$series, "A run is dated in the future."),
    note_if(history$n == 0 & status$n_failed > 0, "All its runs failed."),
    index$note
  )
  status$doubts <- join_doubts(
    around(doubts_around, index),
    too_good_doubt(
      status$status == "better" & is_true(far[last]) & held < runs_to_trust
    ),
    new_doubt(unsettled, "cannot be judged by its runs so far")
  )
  list(status = status, times = unique(history$runs$ended))
}

# For each series, the count of its runs before the time `reference`.
count_before <- function(reference, history, index, call) {
  if (is.null(reference)) {
    return(integer(length(history$n)))
  }
  runs <- history$runs
  check_timed(index$key, runs$series[is.na(runs$time)], "reference", call)
  tabulate(runs$series[runs$time < as.double(reference)], length(history$n))
}

# The columns of the result that follow from the `levels`.
status_of_levels <- function(levels, history, index) {
  series <- seq_along(history$n)
  level_at <- function(row) vctrs::vec_slice(levels, row)
  first_row <- match(series, levels$series)
  last_row <- last_levels(levels, length(series))
  has_shifted <- is_true(last_row > first_row)
  now <- level_at(last_row)
  spell <- latest_spells(levels, length(series))
  farthest <- level_at(spell$farthest)

  is_away <- is_true(now$side != 0)
  may_be_as_far <- is_true(
    now$conf.low <= farthest$estimate & farthest$estimate <= now$conf.high
  )
  is_near <- now$tolerated |
    (abs(now$change) <= abs(farthest$change) / 2 & !may_be_as_far)
  is_back <- !is_away & !is.na(spell$last) & is_true(is_near)
  is_unclear <- has_shifted & !is_away & !is_back & !now$tolerated
  is_young <- is.na(first_row) & history$n < 2 * usual_min_runs
  status <- rep("steady", length(series))
  status[is_away] <- change_verdict(now$side, index$better)[is_away]
  status[is_back] <- "recovered"
  status[is_unclear] <- "unclear"
  status[is_young] <- "too young"

  departure <- level_at(spell$first)
  left <- runs_after(history, series, departure$from)
  back_row <- replace(spell$last + 1L, !is_back, NA)
  back <- runs_after(history, series, level_at(back_row)$settled)
  shape <- ifelse(spell$last > spell$first, "steps", "step")
  shape[which(departure$by_drift)] <- "drift"
  stepped <- replace(departure$from, !is_away | shape %in% "drift", NA)
  # The level of a series that has not shifted is its median.
  sorted <- sort_groups(history$runs$value, history$runs$series, max(series))
  usual <- sample_quantile(sorted, 0.5)
  tibble(
    status = status,
    estimate = replace(now$estimate, !has_shifted & !is_young, 0),
    conf.low = replace(now$conf.low, !has_shifted, NA),
    conf.high = replace(now$conf.high, !has_shifted, NA),
    time_start = utc(left$time),
    index_start = left$position,
    time_back = utc(back$time),
    index_back = back$position,
    peak = farthest$estimate,
    shape = as.character(shape),
    level_reference = level_at(first_row)$level %|% usual,
    level_now = now$level %|% usual,
    n_now = history$n - (now$from %|% 0L),
    doubt = note_if(
      is_unclear,
      "It has shifted, but its runs vary too much to say where it stands now."
    ),
    note = news_at(index, history, series, stepped)
  )
}
