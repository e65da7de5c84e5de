#' Roll a comparison up
#'
#' A comparison of hundreds of series is too long to read. This gives one row
#' for each application, or for any other group of series: how many got worse,
#' and what the change typically cost.
#'
#' A series' [cost][glossary] is its `cost_pct` in the comparison, so above zero
#' is a loss. One of unknown direction, or without a ratio, is only counted.
#'
#' The printed table gives no typical cost for a group in which nothing was
#' tested. It says "cannot tell" where the series' intervals leave open whether
#' the group got slower or faster. The column `estimate` always has the number.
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
#'   * `n_untested` (the inconclusive series that had no test, or too few runs
#'     for it to find anything), `n_failing`
#'     (series whose share of failed runs rose beyond chance) and `n_matched`
#'     (series in `estimate`);
#'   * `estimate`, the geometric mean of the costs, and their range, `cost_min`
#'     to `cost_max` (double, in percent). The range is no confidence interval;
#'   * `note` (character), and `unclear` (logical): whether even the sign of
#'     `estimate` may be noise.
#' @seealso [glance()][comparison-methods], for an interval on the overall cost.
#' @export
#' @examples
#' comparison <- compare_runs(study_runs())
#' summarise_changes(comparison)
#' summarise_changes(comparison, by = NULL, weight = "nodes")
summarise_changes <- function(comparison, ..., by = "app", weight = NULL) {
  check_dots()
  x <- as_result(comparison, "comparison")
  check_rows(comparison)
  by <- if (missing(by)) {
    intersect(by, names(x))
  } else {
    select_columns({{ by }}, x)
  }
  key <- series_key(comparison, setdiff(by, never_in_key) %||% character())
  key <- union(key, setdiff(by, "phase"))
  check_table(x, key, arg = "comparison")
  weight <- row_weights(x, weight)

  rows <- plain_tibble(x)
  phase <- match(rows$phase, unique(rows$phase))
  group <- rank_rows(tibble(rows[key], .phase = phase))
  n <- max(group)
  count <- function(at) tabulate(group[at], n)
  counts <- lapply(verdicts, \(verdict) count(x$verdict == verdict))

  cost <- cost_sign(x$better) * ln_change(x)
  matched <- is.finite(cost) & is_true(weight > 0)
  total <- function(v) group_sum(v[matched], group[matched], n)
  costs <- sort_groups(replace(cost, !matched, NA), group, n)
  own <- tibble(
    phase = group_rows(rows$phase, group),
    n_series = count(TRUE),
    !!!stats::setNames(counts, paste0("n_", verdicts)),
    n_untested = count(is_untested(x)),
    n_failing = count(x$more_failed),
    n_matched = costs$n,
    estimate = percent_from_ln(total(weight * cost) / total(weight)),
    cost_min = percent_from_ln(sample_value(costs, 1)),
    cost_max = percent_from_ln(sample_value(costs, costs$n))
  )
  reach <- sqrt(total((weight * interval_reach(x))^2)) / total(weight)
  size <- abs(ln_from_percent(own$estimate))
  unclear <- is_true(size < reach & abs(own$estimate) > usual_tolerance)
  is_observed <- own$n_untested == own$n_series
  own$note <- join_notes(
    note_if(
      unclear,
      "The runs vary too much to tell if this got slower or faster."
    ),
    note_if(is_observed, "Only observed: nothing was tested."),
    note_if(own$n_failing > 0, "Many more runs failed than before."),
    note_if(
      own$n_matched < own$n_series,
      "Series without a direction, ratio or weight are not in the cost."
    )
  )
  own$unclear <- unclear
  new_result("changes", group_rows(rows[key], group), own)
}

# How far each row's interval reaches from its estimate towards "no change", on
# logs. A row without a test adds nothing, and is counted as untested instead.
interval_reach <- function(x) {
  end <- ifelse(x$estimate > 0, x$conf.low, x$conf.high)
  reach <- abs(ln_from_percent(x$estimate) - ln_from_percent(end)) %|% Inf
  replace(reach, is_untested(x) | is.na(x$estimate), 0)
}

# The roll-up that people are shown first: one row for each app, the costliest
# first. Systems are never mixed.
app_changes <- function(x) {
  key <- key_of(x)
  app <- utils::head(intersect(c("app", "metric"), names(key)), 1)
  changes <- summarise_changes(
    x,
    by = union(if (length(unique(key[["system"]])) > 1) "system", app),
    weight = if (any(is_true(x$node_hours > 0))) "node_hours"
  )
  changes[order(-changes$estimate), ]
}

row_weights <- function(x, weight, call = caller_env()) {
  if (rlang::is_string(weight)) {
    check_table(x, numeric = weight, arg = "comparison", call = call)
    weight <- x[[weight]]
  }
  weight <- weight %||% rep(1, nrow(x))
  fits <- is.numeric(weight) && length(weight) == nrow(x)
  fits <- fits && !any(weight < 0 | weight == Inf, na.rm = TRUE)
  if (!fits || !any(is_true(weight > 0))) {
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
  # fmt: skip
  columns = c(
    "phase", "n_series", "n_worse", "n_better", "n_changed", "n_equivalent",
    "n_inconclusive", "n_untested", "n_failing", "n_matched", "estimate",
    "cost_min", "cost_max", "note", "unclear"
  ),
  row = "phase",
  noun = "a roll-up",
  made_by = "summarise_changes"
)

#' @export
describe_result.perfshift_changes <- function(x) {
  cost <- typical_cost_text(x)
  range <- format_interval(x$cost_min, x$cost_max)
  # With one series, the range would only repeat the typical cost.
  alone <- x$n_matched == 1
  range[alone] <- ifelse(nzchar(cost), "", format_percent(x$estimate))[alone]
  counts <- as.matrix(plain_tibble(x)[paste0("n_", shown_verdicts)])
  colnames(counts) <- shown_verdicts
  counts[, "inconclusive"] <- counts[, "inconclusive"] - counts[, "untested"]
  new_description(
    "Typical cost of the change; a doubled time or a halved rate is +100%",
    key_of(x),
    list(
      `Typical cost` = result_column(
        cost,
        x$estimate,
        from = "estimate",
        short = "cost"
      ),
      Range = result_column(
        range,
        x$cost_max,
        from = "cost_min to cost_max",
        short = "range"
      ),
      Verdicts = result_column(apply(counts, 1, tally_text), short = "verdicts")
    ),
    x$note,
    x$phase
  )
}

typical_cost_text <- function(changes) {
  text <- format_percent(changes$estimate)
  text[changes$unclear] <- "cannot tell"
  replace(text, changes$n_untested == changes$n_series, "")
}
