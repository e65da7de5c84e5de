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
#' mean in both phases. It says nothing of other workloads.
#'
#' Its interval is the sampling error of those means, with the allowances that
#' [compare_runs()] made for jobs and order. The metrics of one `system`, `app`
#' and node count come from the same runs, and runs with times share the
#' machine's load. Their errors are added as if they always went the same way,
#' so the interval may be wider than needed. It is `NA` if a mean rests on one
#' run or job.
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

overall_cost <- function(x, level) {
  phases <- unique(x$phase)
  phase <- match(x$phase, phases)
  count <- function(rows) tabulate(phase[rows], length(phases))
  counts <- lapply(verdicts, function(verdict) count(x$verdict == verdict))

  matched <- which(x$mean_before > 0 & x$mean_after > 0 & !is.na(x$better))
  n_matched <- count(matched)
  x <- as_comparison(x[matched, ])
  total <- function(v) group_sum(v, phase[matched], length(phases))
  cost <- total(cost_sign(x$better) * log(x$mean_after / x$mean_before))
  errors <- joint_errors(x, phase[matched])
  total <- function(v) group_sum(v, errors$phase, length(phases))
  variance <- total(errors$variance)
  # Satterthwaite's degrees of freedom.
  df <- variance^2 / total(errors$variance^2 / errors$df)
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

# The `variance` and `df` of the summed log costs, for each set of series whose
# errors may go together.
joint_errors <- function(x, phase) {
  variances <- mean_variances(x)
  variance <- variances$before + variances$after
  before <- variances$before^2 / (x$replicates_before - 1)
  after <- variances$after^2 / (x$replicates_after - 1)
  df <- variance^2 / (before + after)
  df[is_true(variance == 0)] <- Inf

  same_runs <- intersect(c("system", "app", "nodes"), result_key(x))
  set <- rank_rows(key_of(x)[same_runs])
  set[is_true(x$widening > 1)] <- 0L
  set <- vctrs::vec_group_id(tibble(phase, set))
  n <- attr(set, "n")
  tibble(
    phase = group_rows(phase, set, n),
    variance = group_sum(sqrt(variance), set, n)^2,
    df = df[group_first(set, n, df)]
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
