#' Can the runs be trusted?
#'
#' Tests take a phase's runs as independent draws from one steady distribution.
#' This looks for the usual ways in which they are not.
#'
#' # Flags
#'
#' * `too_few`: under five runs.
#' * `outliers`: a run lies too many median absolute deviations from the median.
#'   The limit follows the count of runs, so that about 1% of normal samples
#'   cross it, and 3% of those with five runs.
#' * `drift`: the values' ranks rise or fall with the [order][runs] of the runs,
#'   at p < 0.01 (Spearman).
#' * `autocorrelated`: once that trend is removed, a run's rank resembles that
#'   of the run before, at p < 0.005. This needs ten runs.
#' * `coarse`: there are ties, and the smallest gap between values is over 1% of
#'   the median, or all values are the same.
#'
#' Together they flag 2 to 3% of clean phases.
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
  check_runs_table(runs)
  index <- index_runs(runs, by)
  caution <- warn_dependence(runs, index)
  cells <- sort_cells(index)
  grid <- cell_grid(index)
  spread <- cell_spread(cells)
  rows <- order_runs(runs, series_of(index))
  rows <- rows[is.finite(index$value[rows])]
  rows <- rows[order(index$cell[rows], method = "radix")]
  cell <- index$cell[rows]
  value <- index$value[rows]
  logged <- cell_value(cells, 1) > 0
  value[logged[cell]] <- log(value[logged[cell]])
  order <- cell_sequence(value, cell, nrow(grid))

  flags <- tibble(
    too_few = cells$n < 5,
    outliers = spread$n_outliers > 0,
    drift = is_true(order$drift_p < 0.01),
    autocorrelated = is_true(order$autocorrelation_p < 0.005),
    coarse = is_coarse(spread$step_pct) | is_true(cells$sd == 0)
  )
  own <- tibble(
    phase = index$phases[grid$phase],
    n = cells$n,
    n_outliers = spread$n_outliers,
    drift_pct = log_percent(ifelse(logged, order$rise, NA_real_)),
    autocorrelation = order$autocorrelation,
    step_pct = finite_or_na(spread$step_pct),
    flags,
    flagged = Reduce(`|`, flags)
  )
  own$note <- join_notes(
    check_notes(own),
    dropped_note(cells$dropped),
    caution[grid$series],
    index$note[grid$series]
  )
  checks <- with_key(vctrs::vec_slice(index$key, grid$series), own)
  present <- cells$n + cells$dropped > 0 | !is.na(own$phase)
  new_result(checks[present, ], "perfshift_checks")
}

check_flags <- c("too_few", "outliers", "drift", "autocorrelated", "coarse")

check_result_columns <- c(
  "phase",
  "n",
  "n_outliers",
  "drift_pct",
  "autocorrelation",
  "step_pct",
  check_flags,
  "flagged",
  "note"
)

check_notes <- function(x) {
  join_notes(
    note_if(x$too_few, "Under five runs."),
    note_if(x$n_outliers == 1, "1 outlier."),
    note_if(x$n_outliers > 1, "%d outliers.", x$n_outliers),
    note_if(
      x$drift,
      "%s.",
      trimws(paste("Drifts", format_percent(x$drift_pct)))
    ),
    note_if(x$autocorrelated, "Successive runs resemble each other."),
    note_if(x$coarse & is.na(x$step_pct), "All values are the same."),
    note_if(
      x$coarse & !is.na(x$step_pct),
      "Values move in steps of %.1f%%.",
      x$step_pct
    )
  )
}

# Each cell's `step_pct` and `n_outliers`.
cell_spread <- function(cells) {
  size <- length(cells$n)
  cell <- rep(seq_len(size), cells$n)
  median <- cell_quantile(cells, 0.5)
  gap <- c(NA, diff(cells$value))[seq_along(cell)]
  gap[(cells$start + 1)[cells$n > 0]] <- NA
  tied <- tabulate(cell[is_true(gap == 0)], size) > 0
  gap[is_true(gap == 0)] <- NA
  step <- gap[group_first(cell, size, gap)]

  distance <- abs(cells$value - median[cell])
  mad <- 1.4826 * cell_quantile(sort_groups(distance, cell, size), 0.5)
  # Rounding can leave no deviation at all, and one step is then no outlier.
  scale <- pmax(mad, ifelse(tied, step / 2, 0), na.rm = TRUE)
  # The median absolute deviation is worth 37% of a standard deviation's runs.
  n <- pmax(cells$n, 5)
  limit <- stats::qt(0.005 / n, 0.37 * n + 1, lower.tail = FALSE)
  far <- distance > (limit * scale)[cell] & cells$n[cell] >= 5
  list(
    step_pct = step_percent(tied, step, median),
    n_outliers = tabulate(cell[far], size)
  )
}

# Drift and autocorrelation of `value`, which is in order within sorted cells.
cell_sequence <- function(value, cell, size) {
  n <- tabulate(cell, size)
  total <- function(x) group_sum(x, cell, size)
  middle <- (cumsum(n) - (n - 1) / 2)[cell]
  position <- seq_along(cell) - middle
  both <- data.frame(cell, value)
  lowest <- vctrs::vec_rank(both)
  rank <- lowest + (vctrs::vec_rank(both, ties = "max") - lowest) / 2 - middle

  squares <- total(position^2)
  rho <- total(position * rank) / sqrt(squares * total(rank^2))
  t <- rho * sqrt(pmax(n - 2, 0) / pmax(1 - rho^2, 0))
  # No order is rarer than one of the two that are sorted.
  drift_p <- pmax(
    2 * stats::pt(-abs(t), pmax(n - 2, 1)),
    2 / factorial(pmin(n, 20))
  )

  rest <- rank - (total(position * rank) / squares)[cell] * position
  previous <- dplyr::lag(rest, default = 0) * duplicated(cell)
  lag <- total(rest * previous) / total(rest^2)
  lag[n < 10 | !is_true(abs(rho) < 1 - slack)] <- NA
  list(
    rise = total(position * value) / squares * (n - 1),
    drift_p = drift_p,
    autocorrelation = finite_or_na(lag),
    autocorrelation_p = stats::pnorm(
      (lag + 2 / n) * sqrt(n),
      lower.tail = FALSE
    )
  )
}
