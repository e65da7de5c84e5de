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
#' @inheritParams summarise_runs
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
#'   * `verdict`: `"worse"`, `"better"` or `"changed"`, and `note`.
#'
#'   `glance()` counts the shifts, and the series that have one.
#' @seealso [plot_history()] draws them; [control_chart()] judges single runs.
#' @export
#' @examples
#' find_shifts(study_runs("all"))
find_shifts <- function(runs, ..., by = NULL, alpha = 0.05, min_runs = 5) {
  check_dots()
  check_runs_table(runs)
  check_probability(alpha)
  check_number(min_runs, 3, whole = TRUE)
  index <- index_runs(runs, by)
  search_index(index, alpha, min_runs)
}

search_index <- function(index, alpha, min_runs, call = caller_env()) {
  runs <- index$runs
  caution <- warn_dependence(index, "version")
  size <- nrow(index$key)

  rows <- order_runs(index, call)
  position <- sequence(tabulate(series_of(index)[rows], size))
  value <- index$value[rows]
  unusable <- which(!is.finite(value))
  if (length(unusable) > 0) {
    announce_dropped(index, sort_samples(index))
    rows <- rows[-unusable]
    value <- value[-unusable]
    position <- position[-unusable]
  }
  n <- tabulate(series_of(index)[rows], size)
  series <- tibble(start = cumsum(n) - n, n = n)
  series$rho <- cautious_autocorrelation(value, series$start, n)
  short <- n < 2 * min_runs
  if (any(short)) {
    inform(
      "{sum(short)} of {size} series {?has/have} under {2 * min_runs} runs, too
       few to show a shift.",
      "short"
    )
  }

  min_runs <- min(min_runs, length(value) + 1)
  cuts <- find_cuts(value, series, alpha, min_runs)
  found <- describe_series(value, series, cuts, alpha, min_runs)
  run_at <- function(cut) series$start[found$series] + cut + 1
  index_at <- function(cut) position[run_at(cut)]
  time_at <- function(cut) run_times(runs[rows[run_at(cut)], , drop = FALSE])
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

  own <- vctrs::data_frame(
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
    verdict = change_verdict(sign(change), index$better[found$series]),
    note = join_notes(
      note_if(!found$logged, "Zero or negative values allow no interval."),
      caution[found$series]
    )
  )
  key <- vctrs::vec_slice(index$key, found$series)
  new_result("shifts", key, own, 1 - alpha, call)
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

shift_columns <- c(
  "index",
  "time",
  "index_low",
  "index_high",
  "time_low",
  "time_high",
  "shape",
  "unit",
  "level_before",
  "level_after",
  "estimate",
  "conf.low",
  "conf.high",
  "verdict",
  "note"
)

shifts_shape <- list(
  columns = shift_columns,
  row = "index",
  may_be_empty = TRUE,
  noun = "a table of shifts",
  made_by = "find_shifts"
)

#' @export
describe_result.perfshift_shifts <- function(x) {
  when <- function(suffix) {
    day <- format(x[[paste0("time", suffix)]], "%Y-%m-%d", tz = "UTC")
    ifelse(is.na(day), paste("run", x[[paste0("index", suffix)]]), day)
  }
  within <- ifelse(
    when("_low") == when("_high"),
    when("_low"),
    paste(when("_low"), "to", sub("run ", "", when("_high")))
  )
  new_description(
    if (nrow(x) == 0) {
      "No lasting shift was found"
    } else {
      paste(cli::pluralize("{nrow(x)} shift{?s}:"), verdict_counts(x$verdict))
    },
    key_of(x),
    list(
      When = result_column(
        when(""),
        from = if (anyNA(x$time)) "index" else "time",
        short = "when"
      ),
      Within = result_column(within),
      Shape = result_column(x$shape, short = "shape"),
      Change = estimate_column(x),
      Interval = interval_column(x),
      Verdict = verdict_column(x)
    ),
    x$note
  )
}

#' @rdname find_shifts
#' @export
glance.perfshift_shifts <- function(x, ...) {
  glance_groups(x, "shifts", function(x) {
    tibble(
      n_shifts = nrow(x),
      n_series = vctrs::vec_unique_count(key_of(x)),
      n_worse = sum(x$verdict == "worse"),
      n_better = sum(x$verdict == "better"),
      n_changed = sum(x$verdict == "changed")
    )
  })
}
