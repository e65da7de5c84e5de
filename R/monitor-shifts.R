#' Find when performance changed
#'
#' @description
#' Use this to look back over a history of runs and learn when each series
#' changed for good, and by how much. You need not say when anything was done to
#' the machine: runs are taken in their [order][runs], and phases are ignored.
#'
#' The command is `perfshift shifts`. To learn whether a loss is still there,
#' use [current_status()]. For a nightly job use [watch_runs()], since the list
#' of shifts may change as runs are added.
#'
#' # Limits
#'
#' * A change at the end of a series is reported once it has lasted `min_runs`
#'   runs.
#' * A shift that is only just large enough to be found has its size overstated.
#' * Runs are counted, not timed. So a gap in time does not matter, and a drift
#'   is a steady change from each run to the next.
#' * Noise that lasts for several runs can show as shifts.
#'
#' # Method
#'
#' A series is cut where the ranks of the runs before and after differ most, or
#' where those inside a window differ most from those outside. Each part is then
#' searched again. Ranks are not misled by spikes, and are the same in any unit.
#' The lag-1 autocorrelation of its logarithms is removed first, and the
#' threshold allows for the many places that were tried, by Siegmund's
#' approximation. Ranks prove little in a short series, so one of up to 30 runs
#' is also cut at a large shift, by the rule of [watch_runs()], unless `alpha`
#' is below 0.0001.
#'
#' Each cut is then moved to its likeliest run, which also gives the interval
#' for its date. Its size is the ratio of the trimmed geometric means on either
#' side. Several cuts in one direction become one `"drift"` if a ramp fits the
#' runs better than steps do.
#'
#' @inheritSection watch_runs Which runs are used
#' @inheritParams watch_runs
#' @param alpha Number. The chance that you accept of a false shift in a series.
#'   With 0.05, the intervals are 95% intervals.
#' @param min_runs Number, at least 3. The fewest runs that make a level.
#' @param x A data frame from `find_shifts()`.
#' @returns A tibble of class `perfshift_shifts`, with one row per shift:
#'
#'   * the series columns;
#'   * `index` (integer) and `time`: the first run at the new level;
#'   * `index_low`, `index_high`, `time_low` and `time_high`: an interval for
#'     that run. For a drift, they are its first and last run;
#'   * `shape`: `"step"` or `"drift"`;
#'   * `unit`, `level_before` and `level_after` (double);
#'   * `estimate`, `conf.low` and `conf.high` (double): the change in percent. A
#'     halved rate is -50;
#'   * `verdict`: `"worse"`, `"better"`, `"changed"` if it is unknown which
#'     direction is better, or `"inconclusive"`, as when the interval holds
#'     zero;
#'   * `note`: any doubts, and labels that are new at that run, such as a
#'     commit;
#'   * `event` and `event_time`: the last of `events` at or before `time`.
#'
#'   `glance()` counts the shifts, and the series that have one.
#' @seealso [plot_history()] draws them; [control_chart()] judges single runs.
#' @order 1
#' @export
#' @examples
#' # The study's runs show the patch, without being told when it came
#' find_shifts(study_runs("all"))
find_shifts <- function(
  runs,
  ...,
  by = NULL,
  alpha = 0.05,
  min_runs = 5,
  tolerance = 1,
  events = NULL,
  tz = "UTC"
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_probability(alpha)
  check_number(min_runs, 3, whole = TRUE)
  check_tolerance(tolerance)
  check_zone(tz)
  events <- check_events(events, tz)
  call <- rlang::current_env()
  search_one <- \(index) search_series(index, alpha, min_runs, call)
  search <- over_series(runs, by, search_one, tolerance = tolerance)

  series <- search$series
  is_short <- series$runs < 2 * min_runs
  is_unsettled <- series$unsettled > 0
  if (any(is_short)) {
    inform(
      "{sum(is_short)} of {nrow(series)} series {?has/have} under {2 * min_runs}
       runs, too few to show a shift.",
      "short"
    )
  }
  if (any(is_unsettled)) {
    inform(
      c(
        "The last runs of
         {.val {first_few(series_labels(series$key)[is_unsettled])}}
         stand apart, but are under {min_runs}, too few to make a level.",
        i = in_terms(
          "{.fn current_status} says whether they are slow now.",
          "{.code perfshift status} says whether they are slow now."
        )
      ),
      "unsettled"
    )
  }
  if (any(series$tolerated > 0)) {
    inform(
      "Left out {sum(series$tolerated)} shift{?s} within the {.arg tolerance}.",
      "tolerated"
    )
  }
  announce_foreign_events(events, series$key)
  shifts <- judge_changes(search$shifts, series$shares)
  shifts <- shifts[order(rank_rows(shifts$key)), ]
  shifts <- with_events(shifts, shifts$time, events)
  own <- shown_in_zone(shifts[shift_columns], tz)
  parts <- list(searched = tibble(key = series$key, is_short, is_unsettled))
  new_result("shifts", shifts$key, own, 1 - alpha, call, parts)
}

# The part in which each series stands alone, so that searches of separate
# batches of whole series may be bound together, element by element.
# * `shifts` has their series in the column `key`.
# * `series` has each one's `key`, and counts its `runs`, those of them that are
#   `unsettled`, and the shifts that were `tolerated`. It also has their
#   `recent_shares()`.
search_series <- function(index, alpha, min_runs, call = caller_env()) {
  history <- history_of(index, call)
  search <- search_history(history, alpha, min_runs)
  found <- search$shifts
  series <- found$series
  at <- runs_after(history, series, found$at)
  low <- runs_after(history, series, found$low)
  high <- runs_after(history, series, found$high)
  shifts <- tibble(
    !!!change_evidence(index, history, series, found$at, NULL, is_shift = TRUE),
    index = at$position,
    time = utc(at$time),
    index_low = low$position,
    index_high = high$position,
    time_low = utc(low$time),
    time_high = utc(high$time),
    shape = c("step", "drift")[1 + found$is_drift]
  )
  sizes <- size_shifts(found, search$series$on_ln[series], shifts$better, alpha)
  # What is new at one run does not explain a drift.
  sizes$note <- join_notes(replace(shifts$note, found$is_drift, NA), sizes$note)
  shifts[names(sizes)] <- sizes
  limit <- index$tolerance[series]
  tolerated <- is_true(abs(shifts$estimate) <= limit + slack) & limit > 0
  list(
    shifts = shifts[!tolerated, ],
    series = tibble(
      key = index$key,
      runs = history$n,
      shares = recent_shares(history),
      unsettled = search$series$unsettled,
      tolerated = tabulate(series[tolerated], nrow(index$key))
    )
  )
}

# The result's columns on how large each of the shifts that were `found` is.
# Its levels are logarithms where it is `on_ln`.
size_shifts <- function(found, on_ln, better, alpha) {
  level <- function(x) as.double(ifelse(on_ln, exp(x), x))
  change <- found$after - found$before
  ratio <- replace(change, !on_ln, NA)
  # A level of zeros still has a ratio to the one before.
  to_zero <- !on_ln & found$before > 0 & found$after >= 0
  plain <- ratio_percent(found$after / found$before)
  margin <- stats::qt(1 - alpha / 2, found$df) * found$error
  unsure <- is_true(abs(change) <= margin)
  verdict <- change_verdict(sign(change), better)
  tibble(
    level_before = level(found$before),
    level_after = level(found$after),
    estimate = as.double(ifelse(to_zero, plain, percent_from_ln(ratio))),
    conf.low = percent_from_ln(ratio - margin),
    conf.high = percent_from_ln(ratio + margin),
    verdict = replace(verdict, unsure, "inconclusive"),
    note = join_notes(
      note_if(!on_ln, "Zero or negative values allow no interval."),
      note_if(unsure, "The ranks changed here, but the levels may be equal.")
    )
  )
}
