#' Find when performance changed
#'
#' Finds lasting changes of level in each series, with no labels given. Phases
#' are ignored, and runs are taken in their [order][runs].
#'
#' # Method
#'
#' A series is cut where the ranks before and after differ most, or where those
#' inside a window differ most from those outside, and each part is searched
#' again. Ranks make this proof against spikes and the same in any unit. The
#' series' lag-1 autocorrelation is removed first, and the threshold allows for
#' the search, by Siegmund's approximation.
#'
#' Each cut is then placed by likelihood, with tails heavy enough for spikes,
#' which also gives its interval. Its size is the ratio of the trimmed geometric
#' means on either side. Cuts in one direction that a ramp explains better than
#' steps become one `"drift"`.
#'
#' Runs are counted, not timed: a gap in time does not matter, and a drift is a
#' steady change per run. Noise with a longer memory than one run can show as
#' shifts. A shift that only just passes has its size overstated.
#'
#' A change at the end of a series is not reported until it is `min_runs` old.
#' The list of shifts may change as runs are added, so use [watch_runs()] for a
#' nightly job.
#'
#' @inheritParams summarise_runs
#' @inheritParams watch_runs
#' @param runs A data frame of [runs], or such a table in a
#'   [database][databases].
#' @param alpha Number. The most that the chance of any false shift in a series
#'   may be. Intervals have the level `1 - alpha`.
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
#'   * `estimate`, `conf.low` and `conf.high` (double): the change in percent;
#'   * `verdict`: `"worse"`, `"better"`, `"changed"` if the direction is
#'     unknown, or `"inconclusive"` if the interval holds zero; and `note`;
#'   * `event` and `event_time`: the last of `events` at or before `time`.
#'
#'   `glance()` counts the shifts, and the series that have one.
#' @seealso [plot_history()] draws them; [control_chart()] judges single runs.
#' @export
#' @examples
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
  check_probability(alpha)
  check_number(min_runs, 3, whole = TRUE)
  check_tolerance(tolerance)
  check_zone(tz)
  events <- check_events(events, tz)
  call <- rlang::current_env()
  search <- over_series(runs, by, function(index) {
    search_series(index, alpha, min_runs, tolerance, call)
  })
  check_tolerance_names(search$series$key, tolerance)
  gather_shifts(search, alpha, min_runs, events, tz, call)
}

# For runs that are already indexed.
search_index <- function(
  index,
  alpha,
  min_runs,
  call = caller_env(),
  tolerance = 1,
  events = NULL,
  tz = "UTC"
) {
  check_tolerance_names(index$key, tolerance, call)
  search <- search_series(index, alpha, min_runs, tolerance, call)
  gather_shifts(search, alpha, min_runs, events, tz, call)
}

# Says once what there is to say of all the series, and makes the result.
gather_shifts <- function(search, alpha, min_runs, events, tz, call) {
  series <- search$series
  short <- series$runs < 2 * min_runs
  if (any(short)) {
    inform(
      "{sum(short)} of {nrow(series)} series {?has/have} under {2 * min_runs}
       runs, too few to show a shift.",
      "short"
    )
  }
  if (any(series$unsettled > 0)) {
    inform(
      c(
        "The last runs of
         {.val {first_few(series_labels(series$key)[series$unsettled > 0])}}
         stand apart, but are under {min_runs}, too few to make a level.",
        i = in_terms(
          "{.fn watch_runs} judges new runs.",
          "{.code perfshift watch} judges new runs."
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
  shifts <- search$shifts
  shifts <- shifts[order(rank_rows(shifts$key)), ]
  shifts[c("event", "event_time")] <- nearest_events(
    events,
    shifts$time,
    shifts$key
  )
  own <- in_zone(shifts[shift_columns], tz)
  new_result("shifts", shifts$key, own, 1 - alpha, call)
}

# The part in which each series stands alone, so that searches of separate
# batches of whole series may be bound together, element by element.
# * `shifts` has their series in the column `key`.
# * `series` has each one's `key`, and counts its `runs`, those of them that are
#   `unsettled`, and the shifts that were `tolerated`.
search_series <- function(
  index,
  alpha,
  min_runs,
  tolerance,
  call = caller_env()
) {
  caution <- warn_dependence(index, "version")
  size <- nrow(index$key)
  runs <- usable_history(index, call)
  value <- runs$value
  n <- tabulate(runs$series, size)
  series <- tibble(start = cumsum(n) - n, n = n)
  series$rho <- cautious_autocorrelation(value, series$start, n)

  min_runs <- min(min_runs, length(value) + 1)
  whitened <- whiten(value, series)
  cuts <- find_cuts(whitened, series, alpha, min_runs)
  unsettled <- count_unsettled(value, series, cuts, min_runs)
  if (any(unsettled > 0)) {
    series$n <- n - unsettled
    room <- (series$start + series$n)[cuts$series] - cuts$cut
    cuts <- prune_cuts(
      cuts[room >= min_runs, ],
      whitened,
      series,
      alpha,
      min_runs
    )
  }
  found <- describe_series(value, series, cuts, alpha, min_runs)
  shifts <- size_shifts(found, index, runs, series, alpha)
  shifts$note <- join_notes(shifts$note, caution[found$series])
  limit <- tolerance_of(index$key, tolerance)[found$series]
  tolerated <- is_true(abs(shifts$estimate) <= limit + slack) & limit > 0
  list(
    shifts = shifts[!tolerated, ],
    series = tibble(
      key = index$key,
      runs = n,
      unsettled = unsettled,
      tolerated = tabulate(found$series[tolerated], size)
    )
  )
}

# Puts what `describe_series()` has `found` in the terms of the result.
size_shifts <- function(found, index, runs, series, alpha) {
  run_at <- function(cut) series$start[found$series] + cut + 1
  index_at <- function(cut) runs$position[run_at(cut)]
  time_at <- function(cut) {
    run_times(index$runs[runs$row[run_at(cut)], , drop = FALSE])
  }
  level <- function(x) as.double(ifelse(found$logged, exp(x), x))
  change <- found$after - found$before
  ratio <- replace(change, !found$logged, NA)
  # A level of zeros still has a ratio to the one before.
  to_zero <- !found$logged & found$before > 0 & found$after >= 0
  estimate <- ifelse(
    to_zero,
    ratio_percent(found$after / found$before),
    percent_from_log(ratio)
  )
  margin <- stats::qt(1 - alpha / 2, found$df) * found$error
  unsure <- is_true(abs(change) <= margin)

  own <- vctrs::data_frame(
    key = vctrs::vec_slice(index$key, found$series),
    index = index_at(found$at),
    time = time_at(found$at),
    index_low = index_at(found$low),
    index_high = index_at(found$high),
    time_low = time_at(found$low),
    time_high = time_at(found$high),
    shape = c("step", "drift")[1 + found$drift],
    unit = index$unit[found$series],
    level_before = level(found$before),
    level_after = level(found$after),
    estimate = as.double(estimate),
    conf.low = percent_from_log(ratio - margin),
    conf.high = percent_from_log(ratio + margin),
    verdict = replace(
      change_verdict(sign(change), index$better[found$series]),
      unsure,
      "inconclusive"
    ),
    note = join_notes(
      note_if(!found$logged, "Zero or negative values allow no interval."),
      note_if(unsure, "The ranks changed here, but the levels may be equal.")
    )
  )
  plain_tibble(own)
}

describe_series <- function(value, series, cuts, alpha, min_runs) {
  inflation <- (1 + series$rho) / (1 - series$rho)
  numbers <- describe_cuts(
    value,
    series$start,
    series$n,
    inflation,
    cuts$series,
    cuts$cut,
    alpha,
    min_runs
  )
  names <- c(
    "series",
    "logged",
    "at",
    "low",
    "high",
    "drift",
    "before",
    "after",
    "error",
    "df"
  )
  found <- split(numbers, factor(rep_len(names, length(numbers)), names))
  found$logged <- found$logged == 1
  found
}
