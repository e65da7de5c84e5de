#' Raise alarms as runs come in
#'
#' @description
#' Use this every night to hear of anything new: a run that was far too slow, a
#' lasting change, or a benchmark that has stopped. Each run is judged only by
#' the runs before it, so tomorrow's runs will not move or remove today's shift
#' or spike.
#'
#' The command is `perfshift watch`. `vignette("monitoring")` has its line for
#' cron, and how many runs each kind of alarm needs.
#'
#' Alarms on one `system` form one *incident* as long as each comes within three
#' days of the last, for up to a week. Silent series form incidents of their
#' own. The size of a shift comes from the few runs that raised it, so a small
#' one is overstated. [current_status()] and [find_shifts()] measure it better.
#'
#' # The whole machine
#'
#' With `machine`, the [whole machine][summarise_machine] of each system is
#' watched as one more series, with a tolerance of 1%. Its alarms come first,
#' and their other series columns are `NA`. Its large shifts need only half the
#' usual distance, and it is never silent.
#'
#' In print, the alarms of single series that go with the machine's are given as
#' one count. Those are the alarms with its verdict that began within a week of
#' it, and are at most 5 points larger and not a series' second step. They all
#' stay in the result.
#'
#' # Which runs are used
#'
#' Runs are taken in their [order][runs], and phases are ignored. Consecutive
#' runs of one `job` count as one run, with their median. Failed runs, times of
#' zero and missing values are left out. [watch_runs()] and [current_status()]
#' also name and leave out a run dated over two days ahead of the clock.
#'
#' A [doubt][runs] may leave a change without a verdict. The share of failed
#' runs is compared between the two levels, and between the last 10 or 20 runs
#' and those before them.
#'
#' # Method
#'
#' A **spike** lies beyond the worst of the last 20 to 200 runs by more than
#' their whole range, on logarithms, and by more than their rounding. Up to
#' three old spikes are left out of that range. If it is unknown which direction
#' is better, a spike may lie on either side.
#'
#' A **small shift** is found by a cumulative sum (CUSUM). From run 31, each run
#' is ranked among the last 1,000 runs of its level. The ranks are turned into
#' normal scores, and their lag-1 autocorrelation is removed. The sum has an
#' allowance of 0.5 and a limit of 7.1.
#'
#' A **large shift** is reported after three to ten runs in a row that lie six
#' standard deviations from the median. That is a robust standard deviation if
#' the runs' ranks have a chance of under 1 in 100,000, and otherwise the plain
#' one. After fewer than 11 runs the distance must be larger: 14 standard
#' deviations after five. After any shift, watching goes on at the new level.
#'
#' A series is **silent** when its pause, up to the newest run in `runs`, is
#' over a day, over 3.5 times its median pause, and over twice the second
#' longest pause of its last five weeks. So a nightly series may miss two
#' nights, and weekends are allowed for. This alarm goes away when the series
#' runs again.
#'
#' @inheritParams summarise_runs
#' @param runs A data frame of [runs], or such a table in a
#'   [database][databases].
#' @param since Which alarms are new, or `NULL` for all. A [difftime], or text
#'   such as `"1 day"`, counts back from the newest run, not from the clock. A
#'   date, a time, or text such as `"2026-03-01"` keeps the alarms from then on.
#'   A run counts from when it ended, if `runs` has the column `time_end`.
#' @param tolerance Numeric. A change of at most this many percent does not
#'   matter. Name an app or a metric to give it its own, as in `c(1, IOR = 5)`.
#' @param events A data frame of what was done to the machines, or `NULL`. It
#'   has a `time` (dates, times or text) and a `label`. An event with a `system`
#'   applies to that system only.
#' @param tz String. The time zone of the result's times, and of dates and text
#'   in the arguments. Leave it alone if the runs' `time` is a `Date`, which is
#'   midnight in UTC.
#' @param machine `TRUE` or `FALSE`. Whether to judge the whole machine too.
#' @param x A data frame from `watch_runs()`.
#' @returns A tibble of class `perfshift_alarms`, with one row per alarm:
#'
#'   * the series columns;
#'   * `time`: of the run that raised the alarm. For a silent series, that is
#'     the first run of any series to end after the silent one was overdue;
#'   * `kind`: `"shift"`, `"spike"` or `"silent"`;
#'   * `time_start`: of the first run at the new level, of the spike, or of a
#'     silent series' last run;
#'   * `estimate` (double): the change in percent. A halved rate is -50;
#'   * `verdict`: `"worse"`, `"better"`, `"changed"` if it is unknown which
#'     direction is better, or `"inconclusive"`, as for a silent series;
#'   * `index` and `index_start` (integer): the positions in the series of the
#'     runs at `time` and `time_start`. For a silent series, both are that of
#'     its last run;
#'   * `unit`, `level_before` and `level_after` (double), which are medians;
#'   * `incident`: the time of the first alarm of its incident;
#'   * `event` and `event_time`: the last of `events` at or before `time_start`,
#'     or before `time` for a silent series;
#'   * `note`: any doubts, and labels that are new at that run, such as a
#'     kernel;
#'   * `time_end`: when the runs that raised the alarm had all ended;
#'   * `gate_status` (integer), the exit status that the alarm gives with
#'     `--fail-on-worse`, and `gate_reason`;
#'   * `whole_machine` (logical): whether the alarm is for a whole machine.
#'
#'   `glance()` counts the alarms and incidents. It also counts all the series
#'   (`n_series`) and those with under 31 runs (`n_young`).
#' @seealso [plot_alarms()] draws them; [current_status()] says which losses are
#'   still there.
#' @order 1
#' @export
#' @examples
#' # Simulated nightly runs, which become 10% slower
#' set.seed(1)
#' runs <- data.frame(
#'   time = as.Date("2026-01-01") + 0:89,
#'   value = rnorm(90, rep(c(100, 110), c(80, 10)), 2),
#'   unit = "s"
#' )
#' events <- data.frame(time = "2026-03-21", label = "new kernel")
#' watch_runs(runs, events = events)
#' watch_runs(runs, since = "1 day")
watch_runs <- function(
  runs,
  ...,
  by = NULL,
  since = NULL,
  tolerance = 5,
  events = NULL,
  tz = "UTC",
  machine = TRUE
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_zone(tz)
  since <- check_since(since, tz)
  check_flag(machine)
  tolerance <- if (missing(tolerance)) default_tolerance(runs) else tolerance
  keep_since(find_alarms(runs, by, tolerance, events, tz, machine), since)
}

# All the alarms. With `now`, a series is also silent if it is overdue by then.
find_alarms <- function(
  runs,
  by = NULL,
  tolerance = default_tolerance(runs),
  events = NULL,
  tz = "UTC",
  machine = TRUE,
  now = NULL,
  call = caller_env()
) {
  force(call)
  check_tolerance(tolerance, call)
  events <- check_events(events, tz, call)
  replay <- \(index) replay_index(index, call)
  replay <- over_machine(runs, by, replay, tolerance, machine, tz, call)

  watched <- replay$series
  silent <- silent_alarms(watched, c(replay$times, now))
  # A machine that falls silent needs no alarm beside those of its series.
  alarms <- vctrs::vec_rbind(replay$machine$alarms, replay$alarms)
  alarms <- vctrs::vec_rbind(judge_changes(alarms, watched$shares), silent)
  # A series with no alarm is taken as steady, which its doubts may not allow.
  doubts <- list(failure_doubt(watched$shares), watched$doubts)
  watched$doubt <- judge(rep("steady", nrow(watched)), doubts)$note
  series <- rank_rows(alarms$key)
  sorted <- order(!alarms$whole_machine, series, alarms$time, alarms$index)
  alarms <- alarms[sorted, ]
  is_silent <- alarms$kind == "silent"
  alarms$incident <- find_incidents(alarms$time, alarms$key, is_silent)
  began <- replace(alarms$time_start, is_silent, alarms$time[is_silent])
  alarms <- with_events(alarms, began, events)
  watched$is_silent <- vctrs::vec_in(watched$key, silent$key)
  watched$is_new <- TRUE
  announce_young(watched)
  announce_foreign_events(events, watched$key)
  own <- shown_in_zone(alarms[alarms_shape$columns], tz)
  all <- tibble(key = alarms$key, own)
  parts <- list(
    watched = shown_in_zone(watched, tz),
    left_out = replay$left_out,
    machine = list(key = replay$machine$series$key, alarms = all)
  )
  new_result("alarms", alarms$key, own, call = call, parts = parts)
}

# Keeps what is new. `is_new` has a logical vector for each of the `alarms`, the
# runs that were `left_out`, and the series that were `watched`. It may have one
# for each series' `doubt`.
keep_new <- function(alarms, is_new, since = NULL) {
  watched <- result_part(alarms, "watched")
  watched$is_new <- is_new$watched
  watched$doubt[!(is_new$doubt %||% TRUE)] <- NA
  parts <- list(
    watched = watched,
    left_out = result_part(alarms, "left_out")[is_new$left_out, ],
    machine = result_part(alarms, "machine"),
    since = since
  )
  own <- plain_tibble(alarms)[setdiff(names(alarms), result_key(alarms))]
  new_result("alarms", key_of(alarms), own, parts = parts)[is_new$alarms, ]
}

# Keeps what ended `since` then, which is as `check_since()` returns it.
keep_since <- function(alarms, since, call = caller_env()) {
  if (is.null(since)) {
    return(alarms)
  }
  watched <- result_part(alarms, "watched")
  untimed <- which(watched$runs > 0 & is.na(watched$last))
  check_timed(watched$key, untimed, "since", call)
  from <- as.double(since)
  if (inherits(since, "difftime")) {
    # A run exactly one day before the newest was new yesterday.
    instant <- 1e-3
    from <- max(as.double(watched$last), -Inf, na.rm = TRUE) - from + instant
  }
  failed_at <- result_part(alarms, "left_out")$time_end
  is_new <- list(
    alarms = as.double(alarms$time_end) >= from,
    left_out = is.na(failed_at) | as.double(failed_at) >= from,
    watched = is_true(as.double(watched$first) >= from)
  )
  keep_new(alarms, is_new, utc(from))
}

announce_young <- function(series) {
  young <- series$runs <= shift_history
  if (!any(young)) {
    return(invisible())
  }
  unwatched <- sum(series$runs <= spike_history)
  partly <- sum(young) - unwatched
  inform(
    c(
      "Cannot tell of every change yet in {sum(young)} of {nrow(series)} series,
       which {cli::qty(sum(young))}{?has/have} too few runs:
       {.val {first_few(series_labels(series$key)[young])}}.",
      i = if (unwatched > 0) {
        "{unwatched} {?has/have} under {spike_history + 1} runs, too few for a
         spike, or for any but a very large shift."
      },
      i = if (partly > 0) {
        "{partly} {?has/have} under {shift_history + 1} runs, too few for a
         small shift."
      }
    ),
    "young"
  )
}

# `NULL`, a difftime or a time.
check_since <- function(since, tz, call = caller_env()) {
  seconds <- if (length(since) == 1) null_if_refused(settle_seconds(since))
  if (isTRUE(seconds > 0)) {
    return(as.difftime(seconds, units = "secs"))
  }
  time <- one_time(since, tz)
  if (is.null(time) && !is.null(since)) {
    expected <- "a length of time such as \"1 day\", or a date such as
                 \"2026-03-01\""
    abort_argument(since, expected, "since", call)
  }
  time
}
