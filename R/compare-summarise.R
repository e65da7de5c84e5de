#' Roll a comparison up
#'
#' Says what a change cost each application, or any other group of series. It
#' also answers where nothing could be tested, since it makes no test of its
#' own.
#'
#' A series' cost is its `estimate`, or the change of its means where it has
#' none, turned so that above zero is worse: after/before for a time, and
#' before/after for a rate. So half the bandwidth costs +100%. A series of
#' unknown direction, or without a ratio, is counted but has no cost.
#'
#' @inheritParams scaling_trend
#' @param by Character. Columns of the comparison, which may be ones that you
#'   joined on. Its [groups][dplyr::group_by] are added. `NULL` gives one row
#'   per phase, as does the default where there is no column `app`.
#' @param weight `NULL`, the name of a numeric column such as `"node_hours"`, or
#'   one number for each row. Series with no weight are left out of `estimate`.
#' @returns A tibble of class `perfshift_changes`, with one row per group and
#'   phase:
#'
#'   * the columns in `by`, and `phase` (character);
#'   * the integers `n_series`, and of those `n_worse`, `n_better`, `n_changed`,
#'     `n_equivalent` and `n_inconclusive`;
#'   * `n_untested` (the inconclusive series that had no test), `n_failing`
#'     (series that lost many more runs than their baseline) and `n_matched`
#'     (series in `estimate`);
#'   * `estimate`, the geometric mean of the costs, and their range, `cost_min`
#'     to `cost_max` (double, in percent). The range is no confidence interval;
#'   * `note` (character).
#' @seealso [glance()][comparison-methods], for an interval on the overall cost.
#' @export
#' @examples
#' comparison <- compare_runs(study_runs())
#' summarise_changes(comparison)
#' summarise_changes(comparison, by = NULL, weight = "nodes")
summarise_changes <- function(comparison, ..., by = "app", weight = NULL) {
  check_dots()
  x <- as_comparison(comparison)
  check_rows(comparison)
  if (missing(by)) {
    by <- intersect(by, names(x))
  }
  own_columns <- setdiff(by, never_in_key)
  key <- union(
    series_key(comparison, own_columns %||% character()),
    setdiff(by, "phase")
  )
  check_table(x, key, arg = "comparison")
  weight <- row_weights(x, weight)

  rows <- plain_tibble(x)
  phase <- match(rows$phase, unique(rows$phase))
  group <- rank_rows(tibble(rows[key], .phase = phase))
  n <- max(group)
  count <- function(at) tabulate(group[at], n)
  counts <- lapply(verdicts, \(verdict) count(x$verdict == verdict))

  cost <- cost_sign(x$better) * log_from_percent(shown_change(x))
  matched <- is.finite(cost) & is_true(weight > 0)
  total <- function(v) group_sum(v[matched], group[matched], n)
  costs <- sort_groups(replace(cost, !matched, NA), group, n)
  own <- tibble(
    phase = group_rows(rows$phase, group),
    n_series = count(TRUE),
    !!!stats::setNames(counts, paste0("n_", verdicts)),
    n_untested = count(is.na(x$p.value)),
    n_failing = count(too_many_lost(x$lost_pct)),
    n_matched = costs$n,
    estimate = percent_from_log(total(weight * cost) / total(weight)),
    cost_min = percent_from_log(sample_value(costs, 1)),
    cost_max = percent_from_log(sample_value(costs, costs$n))
  )
  own$note <- join_notes(
    note_if(
      own$n_untested == own$n_series,
      "Only observed: nothing was tested."
    ),
    note_if(own$n_failing > 0, "Many more runs failed than before."),
    note_if(
      own$n_matched < own$n_series,
      "Series without a direction, ratio or weight are not in the cost."
    )
  )
  new_result("changes", group_rows(rows[key], group), own)
}

row_weights <- function(x, weight, call = caller_env()) {
  if (rlang::is_string(weight)) {
    check_table(x, numeric = weight, arg = "comparison", call = call)
    weight <- x[[weight]]
  }
  weight <- weight %||% rep(1, nrow(x))
  fits <- is.numeric(weight) && length(weight) == nrow(x)
  if (
    !fits ||
      any(weight < 0 | weight == Inf, na.rm = TRUE) ||
      !any(is_true(weight > 0))
  ) {
    abort(
      c(
        "{.arg weight} must name a column, or give one number for each row.",
        i = "Weights are finite and not negative, and some are above zero."
      ),
      "argument",
      call = call
    )
  }
  as.double(weight)
}

changes_shape <- list(
  columns = c(
    "phase",
    "n_series",
    "n_worse",
    "n_better",
    "n_changed",
    "n_equivalent",
    "n_inconclusive",
    "n_untested",
    "n_failing",
    "n_matched",
    "estimate",
    "cost_min",
    "cost_max",
    "note"
  ),
  row = "phase",
  noun = "a roll-up",
  made_by = "summarise_changes"
)

#' @export
describe_result.perfshift_changes <- function(x) {
  counts <- as.matrix(plain_tibble(x)[paste0("n_", c(verdicts, "untested"))])
  colnames(counts) <- c(verdicts, "untested")
  counts[, "inconclusive"] <- counts[, "inconclusive"] - counts[, "untested"]
  tally <- apply(counts, 1, \(n) {
    toString(paste(format_count(n), names(n))[n > 0])
  })
  range <- format_interval(x$cost_min, x$cost_max)
  new_description(
    "Typical cost of the change; above zero is worse",
    key_of(x),
    list(
      `Typical cost` = estimate_column(x, "cost"),
      Range = result_column(
        replace(range, x$n_matched == 1, ""),
        x$cost_max,
        from = "cost_min to cost_max",
        short = "range"
      ),
      Verdicts = result_column(tally, short = "verdicts")
    ),
    x$note,
    x$phase
  )
}
