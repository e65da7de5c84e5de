#' Can the runs be trusted?
#'
#' Tests take a phase's runs as independent draws from one steady distribution.
#' This looks for the usual ways in which they are not.
#'
#' # Flags
#'
#' * `too_few`: under five runs.
#' * `outliers`: a run lies too many median absolute deviations from the median.
#'   The limit follows the count of runs.
#' * `drift`: the values' ranks rise or fall with the [order][runs] of the runs,
#'   at p < 0.01 (Spearman).
#' * `autocorrelated`: once that trend is removed, a run's rank resembles that
#'   of the run before, at p < 0.005. This needs ten runs.
#' * `coarse`: there are ties, and the smallest gap between values is over 1% of
#'   the median, or all values are the same.
#'
#' @inheritParams summarise_runs
#' @param object A data frame from `check_runs()`.
#' @param max_series Number. The most rows to draw, flagged ones first.
#' @returns A tibble of class `perfshift_checks`, with one row per series and
#'   phase: the series columns, `phase` (character), `n` and `n_outliers`
#'   (integer), the doubles `drift_pct` (from the first run to the last, on a
#'   line through the logs), `autocorrelation` and `step_pct`, the five logical
#'   flags, `flagged` (any of them), and `note` (character), which says it in
#'   words.
#' @export
#' @examples
#' checks <- check_runs(study_runs("all"))
#' checks
#' autoplot(checks)
check_runs <- function(runs, ..., by = NULL) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_runs_table(runs)
  index <- index_runs(runs, by)
  caution <- join_notes(warn_repetitions(index), doubt_notes(index))
  inspect_index(index, caution = caution)
}

# `caution` has a note for each series, or is `NULL`.
inspect_index <- function(index, call = caller_env(), caution = NULL) {
  samples <- sort_samples(index)
  grid <- sample_grid(index)
  spread <- sample_spread(samples)
  rows <- finite_rows(index, order_runs(index, call))
  rows <- rows[order(index$sample[rows], method = "radix")]
  n <- tabulate(index$sample[rows], nrow(grid))
  trends <- order_moments(index$value[rows], n)
  # Nothing is left of ranks that lie on a straight line.
  has_lag <- n >= 10 & is_true(abs(trends$trend) < 1 - slack)
  lag <- replace(trends$detrended_lag, !has_lag, NA)
  lag_p <- stats::pnorm((lag + 2 / n) * sqrt(n), lower.tail = FALSE)

  flags <- tibble(
    too_few = samples$n < 5,
    outliers = spread$n_outliers > 0,
    drift = trends$drifts,
    autocorrelated = is_true(lag_p < 0.005),
    coarse = is_coarse(spread$step_pct) | is_true(samples$sd == 0)
  )
  own <- tibble(
    phase = index$phases[grid$phase],
    n = samples$n,
    n_outliers = spread$n_outliers,
    drift_pct = trends$drift_pct,
    autocorrelation = finite_or_na(lag),
    step_pct = finite_or_na(spread$step_pct),
    flags,
    flagged = Reduce(`|`, flags)
  )
  drift <- own$drift_pct
  step <- own$step_pct
  own$note <- join_notes(
    note_if(own$too_few, "Under five runs."),
    note_if(own$n_outliers == 1, "1 outlier."),
    note_if(own$n_outliers > 1, "%d outliers.", own$n_outliers),
    note_if(own$drift, "%s.", trimws(paste("Drifts", format_percent(drift)))),
    note_if(own$autocorrelated, "Successive runs resemble each other."),
    note_if(own$coarse & is.na(step), "All values are the same."),
    note_if(own$coarse & !is.na(step), "Values move in steps of %.1f%%.", step),
    dropped_note(samples$dropped),
    caution[grid$series],
    index$note[grid$series]
  )
  present <- samples$n + samples$dropped > 0 | !is.na(own$phase)
  key <- vctrs::vec_slice(index$key, grid$series[present])
  new_result("checks", key, own[present, ], call = call)
}

run_measures <- c("n", "n_outliers", "drift_pct", "autocorrelation", "step_pct")
run_flags <- c("too_few", "outliers", "drift", "autocorrelated", "coarse")

checks_shape <- list(
  columns = c("phase", run_measures, run_flags, "flagged", "note"),
  row = "phase",
  noun = "a table of checks",
  made_by = "check_runs"
)

#' @export
describe_result.perfshift_checks <- function(x) {
  title <- sprintf("%d of %d phases are flagged", sum(x$flagged), nrow(x))
  columns <- list(Runs = result_column(x$n, x$n, from = "n"))
  new_description(title, key_of(x), columns, x$note, x$phase, as_list = TRUE)
}
