#' Raise alarms as runs come in
#'
#' Replays each series in [order][runs], and judges every run by those before it
#' alone. So it needs no stored state, and a shift or spike never changes when
#' later runs are added: run it every night, and keep what is new with `since`.
#' `vignette("monitoring")` gives its error rates and delays.
#'
#' # Kinds of alarm
#'
#' * A `"shift"` is a lasting change of level, for better or worse. From run 31,
#'   each run is ranked among the last 1,000 of its level. The ranks become
#'   normal scores, lose their lag-1 autocorrelation, and feed a CUSUM with an
#'   allowance of 0.5 and a limit of 7.1. A large shift is reported sooner: when
#'   three to ten runs in a row have ranks with a chance under 1 in 100,000,
#'   and lie six robust standard deviations from the median. The series then
#'   restarts at its new level, and keeps what is known of its noise.
#' * A `"spike"` is one run that lies beyond the worst of the last 20 to 200 by
#'   their whole range, on logs, and by more than their rounding. Up to three
#'   old spikes are left out of that range. Where the direction is unknown, a
#'   spike may lie on either side.
#' * A series is `"silent"` if it has stopped. It must have run at five times,
#'   on three days. Its pause, up to the newest run in `runs`, must be over a
#'   day, 3.5 times its median pause, and twice the second longest of its last
#'   five weeks. This alarm goes when the series runs again.
#'
#' Phases are ignored. Consecutive runs of one `job` count as one, their median.
#' Values that are not finite, and times of zero, are left out. A message counts
#' the series that are too young to be watched.
#'
#' The size of a shift comes from the few runs that raised it, and is overstated
#' if the shift is small. [find_shifts()] sizes it better, later.
#'
#' # Incidents
#'
#' Alarms on one `system` are one incident while each comes within three days of
#' the last, for up to a week. Silent series form incidents of their own.
#'
#' @inheritParams summarise_runs
#' @param runs A data frame of [runs], or such a table in a
#'   [database][databases].
#' @param since `NULL` for all alarms, or which are new. A [difftime], or text
#'   such as `"1 day"`, counts back from the newest run, not from the clock. A
#'   date, a time, or text such as `"2026-03-01"`, keeps those from then on.
#' @param tolerance Numeric. A change of at most this many percent is not
#'   reported. Values named by app or metric, as in `c(1, IOR = 5)`, hold for
#'   those series.
#' @param events A data frame of what was done to the machines, or `NULL`. It
#'   has a `time` (dates, times or text) and a `label`. An event with a `system`
#'   applies to that system only.
#' @param tz String. The time zone of the result's times, and of dates and text
#'   in the arguments. Leave it alone if the runs' `time` is a `Date`, which is
#'   midnight in UTC.
#' @param x A data frame from `watch_runs()`.
#' @returns A tibble of class `perfshift_alarms`, with one row per alarm:
#'
#'   * the series columns;
#'   * `time`: of the run that raised it. For a silent series, that is the first
#'     run of any series after it was overdue;
#'   * `kind`: `"shift"`, `"spike"` or `"silent"`;
#'   * `time_start`: of the first run at the new level, of the spike, or of a
#'     silent series' last run;
#'   * `estimate` (double): the change in percent;
#'   * `verdict`: `"worse"`, `"better"`, `"changed"` if the direction is
#'     unknown, or `"inconclusive"` for a silent series;
#'   * `index` and `index_start` (integer): those two runs' positions in the
#'     series. For a silent series, both are its last run's;
#'   * `unit`, `level_before` and `level_after` (double), which are medians;
#'   * `incident`: the time of its incident's first alarm;
#'   * `event` and `event_time`: the last of `events` at or before `time_start`,
#'     or for a silent series `time`; and `note`.
#'
#'   `glance()` counts the alarms and incidents. It also counts all the series
#'   (`n_series`) and those with under 31 runs (`n_young`).
#' @seealso [plot_alarms()] draws them; [find_shifts()] looks back over history.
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
  tolerance = 1,
  events = NULL,
  tz = "UTC"
) {
  check_dots()
  check_tolerance(tolerance)
  check_zone(tz)
  since <- check_since(since, tz)
  events <- check_events(events, tz)
  call <- rlang::current_env()
  replay <- over_series(runs, by, \(index) replay_index(index, tolerance, call))
  check_tolerance_names(replay$series$key, tolerance)
  gather_alarms(replay, since, events, tz)
}

# For runs that are already indexed. `since` and `events` are as their checks
# return them.
watch_index <- function(
  index,
  since = NULL,
  tolerance = 1,
  events = NULL,
  tz = "UTC",
  call = caller_env()
) {
  check_tolerance_names(index$key, tolerance, call)
  replay <- replay_index(index, tolerance, call)
  gather_alarms(replay, since, events, tz, call)
}

# Does what needs all the series: see `replay_index()` for the rest. Series with
# no alarm have no row, so the result's attribute `watched` lists them all. Its
# attribute `since` is the time from which things are new, or `NULL`.
gather_alarms <- function(replay, since, events, tz, call = caller_env()) {
  series <- replay$series
  silent <- silent_alarms(series, replay$times)
  alarms <- vctrs::vec_rbind(replay$alarms, silent)
  alarms <- alarms[order(rank_rows(alarms$key), alarms$time, alarms$index), ]
  is_silent <- alarms$kind == "silent"
  alarms$incident <- find_incidents(alarms$time, alarms$key, is_silent)
  began <- dplyr::if_else(is_silent, alarms$time, alarms$time_start)
  alarms[c("event", "event_time")] <- nearest_events(events, began, alarms$key)

  from <- since_time(since, series, call)
  is_new <- function(time) is.null(from) | is_true(time >= (from %||% NA))
  alarms <- alarms[is_new(alarms$time), ]
  watched <- tibble(
    key = series$key,
    runs = series$runs,
    is_new = is_new(series$first),
    has_new_run = is_new(series$last),
    has_new_unusable = !is.na(series$last_unusable) &
      is_new(series$last_unusable),
    is_silent = vctrs::vec_in(series$key, silent$key)
  )
  announce_young(series)
  announce_foreign_events(events, series$key)
  own <- in_zone(alarms[alarms_shape$columns], tz)
  result <- new_result("alarms", alarms$key, own, call = call)
  structure(result, watched = watched, since = from)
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
      "{sum(young)} of {nrow(series)} series {cli::qty(sum(young))}{?is/are} too
       young to be watched in full:
       {.val {first_few(series_labels(series$key)[young])}}.",
      i = if (unwatched > 0) {
        "{unwatched} {?has/have} under {spike_history + 1} runs, too few for any
         spike or shift."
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
  if (is.null(since)) {
    return(NULL)
  }
  or_null <- function(expr) tryCatch(expr, perfshift_error = \(error) NULL)
  seconds <- if (length(since) == 1) or_null(settle_seconds(since))
  if (isTRUE(seconds > 0)) {
    return(as.difftime(seconds, units = "secs"))
  }
  time <- if (length(since) == 1) or_null(argument_times(since, tz))
  if (is.null(time) || is.na(time)) {
    expected <- "a length of time such as \"1 day\", or a date such as
                 \"2026-03-01\""
    abort_argument(since, expected, "since", call)
  }
  time
}

# The earliest time that is new, or `NULL` if all are.
since_time <- function(since, series, call) {
  if (is.null(since)) {
    return(NULL)
  }
  untimed <- series$runs > 0 & is.na(series$last)
  if (any(untimed)) {
    abort(
      c(
        "{.arg since} needs the runs' times, and
         {.val {first_few(series_labels(series$key)[untimed])}} {?has/have}
         none.",
        i = "Give the runs a {.field time}, or leave {.arg since} out."
      ),
      "column",
      call = call
    )
  }
  if (!inherits(since, "difftime")) {
    return(since)
  }
  # A run exactly one day before the newest was new yesterday.
  instant <- 1e-3
  newest <- max(as.double(series$last), -Inf, na.rm = TRUE)
  utc(newest - as.double(since) + instant)
}
