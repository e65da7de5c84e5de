#' Tidy, sum up or apply a comparison
#'
#' * `tidy()` returns the comparison as a plain tibble.
#' * `glance()` counts the verdicts and gives the overall cost.
#' * `augment()` adds each series' outcome to its runs.
#'
#' # Overall cost
#'
#' A series' cost is the ratio of its means, turned so that above 1 is worse:
#' after/before for a time, before/after for a rate. The overall cost is the
#' geometric mean over the series that have a known direction and a positive
#' mean in both phases. Its interval is the sampling error of those means, taken
#' as independent, and is `NA` if one rests on a single run. It says nothing of
#' other workloads.
#'
#' @param x A data frame from [compare_runs()] or [compare_summaries()].
#' @param data A data frame: the [runs] that were compared.
#' @param conf.level Number. The level of the interval.
#' @param ... Ignored, as in other tidiers.
#' @returns A tibble.
#'
#'   From `glance()`, one row per phase and [group][dplyr::group_by]: the groups'
#'   columns, `phase`, the integers `n_series`,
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

overall_cost <- function(x, level) {
  phases <- unique(x$phase)
  phase <- match(x$phase, phases)
  count <- function(rows) tabulate(phase[rows], length(phases))
  counts <- lapply(verdicts, function(verdict) count(x$verdict == verdict))

  matched <- which(x$mean_before > 0 & x$mean_after > 0 & !is.na(x$better))
  n_matched <- count(matched)
  x <- x[matched, ]
  total <- function(v) group_sum(v, phase[matched], length(phases))
  cost <- total(cost_sign(x$better) * log(x$mean_after / x$mean_before))
  before <- variance_of_log_mean(x$n_before, x$mean_before, x$sd_before)
  after <- variance_of_log_mean(x$n_after, x$mean_after, x$sd_after)
  variance <- total(before + after)
  # Satterthwaite's degrees of freedom.
  df <- variance^2 /
    total(before^2 / (x$n_before - 1) + after^2 / (x$n_after - 1))
  margin <- stats::qt((1 + level) / 2, df) * sqrt(variance)

  tibble(
    phase = phases,
    n_series = count(TRUE),
    !!!stats::setNames(counts, paste0("n_", verdicts)),
    n_matched = n_matched,
    estimate = percent_from_log(cost / n_matched),
    conf.low = percent_from_log((cost - margin) / n_matched),
    conf.high = percent_from_log((cost + margin) / n_matched)
  )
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
