#' Tidy, sum up or apply a comparison
#'
#' * `tidy()` returns the comparison as a plain tibble.
#' * `glance()` counts the verdicts and gives the overall cost.
#' * `augment()` adds each series' outcome to its runs.
#'
#' # Overall cost
#'
#' `glance()` answers "what did the change cost overall?" with one number. Each
#' series' cost is the ratio of its means, turned so that above 1 is worse:
#' after/before for a time, and before/after for a rate. The overall cost is the
#' geometric mean over the series that have a known direction and a positive
#' mean in both phases. It says nothing of other workloads.
#'
#' Its interval allows for series that move together, as in a busy week:
#' `vignette("methods")` has the formulas. Without times, the metrics of one
#' `system`, `app` and node count are taken to err together, so the interval may
#' be wider than needed. It is `NA` if a mean rests on one run or job.
#'
#' @param x A data frame from [compare_runs()] or [compare_summaries()].
#' @param data A data frame: the [runs] that were compared.
#' @param conf.level Number. The level of the interval.
#' @param ... Ignored, as in other tidiers.
#' @returns A tibble.
#'
#'   From `glance()`, one row per phase and [group][dplyr::group_by]: the
#'   groups' columns, `phase`, the integers `n_series`,
#'   `n_worse`, `n_better`, `n_changed`, `n_equivalent`, `n_inconclusive` and
#'   `n_matched` (the series in the overall cost), and that cost in percent as
#'   `estimate`, `conf.low` and `conf.high`.
#'
#'   From `augment()`, `data` with `.estimate` (double) and `.verdict`
#'   (character), which are `NA` for the baseline's runs.
#' @name comparison-methods
#' @examples
#' comparison <- compare_runs(study_runs())
#' tidy(comparison)
#' glance(comparison)
#' augment(comparison, study_runs())
NULL

#' @rdname comparison-methods
#' @export
glance.perfshift_comparison <- function(x, ..., conf.level = 0.95) {
  check_probability(conf.level)
  glance_groups(x, "comparison", \(x) overall_cost(x, conf.level))
}

#' @rdname comparison-methods
#' @export
augment.perfshift_comparison <- function(x, data, ...) {
  x <- as_result(x, "comparison")
  as_argument_error(rlang::check_required(data))
  key <- c(result_key(x), "phase")
  check_table(data, key)
  data <- plain_tibble(data)
  row <- vctrs::vec_match(data[key], plain_tibble(x)[key])
  data$.estimate <- x$estimate[row]
  data$.verdict <- x$verdict[row]
  data
}
