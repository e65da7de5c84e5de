#' Test whether a change grows with scale
#'
#' @description
#' Use this to learn whether a change costs large jobs more than small ones. It
#' asks whether the after/before ratio rises or falls as the node count doubles.
#'
#' ```r
#' namd <- subset(study_summaries(cluster = "production"), app == "NAMD")
#' scaling_trend(compare_summaries(namd))
#' #> series                             growth       interval       p
#' #> production, NAMD, Wall Clock Time   +3.7%  +3.0 to +4.3%  <0.001
#' ```
#'
#' # Method
#'
#' The logarithm of the comparison's own `estimate` is regressed on
#' `log2(along)`, and weighted by its own error. So blocks, jobs and outliers
#' are allowed for just as in the comparison. A row without an interval has the
#' error of its means. A note repeats the comparison's doubts about its runs.
#'
#' Each node count may have an offset of its own, from the nodes that it drew.
#' Where the points scatter more than their runs' noise explains (p < 0.15), the
#' error rests on that scatter alone, with two degrees of freedom fewer than
#' there are points. An offset too small to show still passes for a trend. With
#' two node counts none can show, so each is given the 3% of other real curves.
#'
#' The ratio is that of the measured values. A growing cost is therefore a
#' positive estimate for a time, and a negative one for a rate.
#'
#' @inheritParams summarise_runs
#' @param comparison A data frame from [compare_runs()] or
#'   [compare_summaries()].
#' @param by Character, or `NULL`. The columns that identify a series; by
#'   default the comparison's key. `nodes` and `along` are never part of it.
#' @param along String. A column of positive numbers. It may be one that you
#'   joined on, such as memory per rank.
#' @param alpha Number. Intervals have the confidence `1 - alpha`.
#' @returns A tibble of class `perfshift_trend`, with one row per series and
#'   phase: the series columns, `phase`, `better` and `along` (character),
#'   `n_points` (integer), `estimate` (the percent growth of the ratio per
#'   doubling), `conf.low`, `conf.high`, `statistic` (t), `df` and `p.value`
#'   (double, not adjusted), and `note`. The last six doubles are what
#'   [predict()][predict.perfshift_trend] needs: the `smallest` and `largest`
#'   sizes, their geometric mean (`centre`), the fitted change there in percent
#'   (`centre_pct`), and the errors of a prediction on logarithms, at the centre
#'   (`centre_error`) and for each doubling away from it (`slope_error`).
#'
#'   `tidy()` returns it as a plain tibble. `glance()` returns one row that
#'   counts the series (`n_series`), those with a test (`n_tested`), and those
#'   whose interval lies above or below zero (`n_rising`, `n_falling`).
#' @export
#' @examples
#' study_summaries(cluster = "production") |>
#'   compare_summaries() |>
#'   scaling_trend()
scaling_trend <- function(
  comparison,
  ...,
  by = NULL,
  along = "nodes",
  alpha = 0.05
) {
  check_dots()
  by <- select_columns({{ by }}, comparison)
  result <- as_result(comparison, "comparison")
  check_string(along)
  check_probability(alpha)
  check_positive_column(comparison, along)
  check_rows(comparison)
  key <- series_key(comparison, by %||% result_key(result))
  key <- setdiff(key, c("nodes", along))

  rows <- plain_tibble(comparison)
  own_key <- c(result_key(result), "phase")
  if (is.null(by) && vctrs::vec_duplicate_any(rows[own_key])) {
    warn(
      c(
        "Some rows of {.arg comparison} have the same key, and share a trend.",
        i = "Was a column that tells them apart removed?"
      ),
      "pooling"
    )
  }
  trend_along(comparison, key, along, alpha, rlang::current_env())
}

trend_along <- function(comparison, key, along, alpha, call) {
  rows <- plain_tibble(comparison)
  rows[key] <- join_node_counts(rows[key], rows[["nodes"]])
  phase <- match(rows$phase, unique(rows$phase))
  group <- rank_rows(tibble(rows[key], .phase = phase))
  groups <- group_rows(rows, group)
  n <- nrow(groups)
  better <- common_direction(rows$better, group, groups[key], call)
  rows$.ratio <- ln_change(rows)
  rows$.error <- ln_change_error(rows)
  is_positive <- pmin(rows$mean_before, rows$mean_after, rows[[along]]) > 0
  usable <- is.finite(rows$.ratio) & is_true(is_positive)
  trend <- fit_trend(rows[usable, ], along, group[usable], n, alpha)
  lost <- tabulate(group[!usable], n)
  trend$note <- join_notes(
    trend$note,
    note_if(lost > 0, "Left out %d row(s) with no ratio or position.", lost),
    gather_notes(as.character(rows$doubt), group, n)
  )
  own <- tibble(phase = groups$phase, better = better, along = along, trend)
  new_result("trend", groups[key], own, 1 - alpha, call)
}

# The distinct `notes` of each of `n` groups, as one.
gather_notes <- function(notes, group, n) {
  noted <- !is.na(notes)
  each <- split(notes[noted], factor(group[noted], seq_len(n)))
  joined <- vapply(each, \(x) paste(unique(x), collapse = " "), "")
  unname(replace(joined, joined == "", NA))
}

fit_trend <- function(rows, along, group, n, alpha) {
  size <- rows[[along]]
  position <- log2(size)
  solvable <- group_distinct(position, group, n) >= 2
  worth <- c(effective_runs(rows, "before"), effective_runs(rows, "after"))
  sides <- list(
    # Repetitions within one job say nothing of how jobs differ.
    n = pmax(1, c(rows$replicates_before, rows$replicates_after)),
    mean = c(rows$mean_before, rows$mean_after),
    sd = c(rows$sd_before, rows$sd_after)
  )
  variances <- relative_variances(sides, c(group, group), n)
  variance <- rowSums(matrix(variances$variance * sides$n / worth, ncol = 2))
  # For the two t-tests, that is the comparison's own variance already.
  own <- !is.na(rows$.error) & !rows$method %in% c("welch", "log-t")
  variance[own] <- rows$.error[own]^2
  own_df <- group_sum(change_df(rows)[own], group[own], n)
  variances$df <- ifelse(own_df > 0, own_df, variances$df)
  variances$known <- !is.na(variances$df)
  variances$note[tabulate(group[!own], n) == 0] <- NA
  # Two sizes cannot show their own offsets, so they get those of other curves.
  is_pair <- group_distinct(position, group, n) == 2
  point <- group_ids(group, position)
  offset <- is_pair[group] * usual_trend$miss^2 * tabulate(point)[point]
  x <- cbind(position^0, position)
  weight <- 1 / (variance + offset)
  fit <- fit_groups(x, rows$.ratio, weight, group, solvable)
  quality <- fit_quality(fit$chisq, tabulate(group, n), 2L, variances, solvable)
  # The limit is lenient, since few points make this test weak.
  scattered <- is_true(quality$p.value < 0.15)
  quality$df[scattered] <- quality$df.residual[scattered]
  std_error <- sqrt(fit$cov[, 2, 2] * quality$dispersion)
  slope <- ratio_t_test(fit$coef[, 2], std_error, quality$df, alpha)
  noise <- ifelse(variances$known[group], variance, 0)
  tibble(
    n_points = quality$n_points,
    slope[intersect(trend_shape$columns, names(slope))],
    note = join_notes(
      note_if(!solvable, paste0("A trend needs two values of ", along, ".")),
      replace(variances$note, !solvable, NA),
      note_if(is_pair, "Two sizes show only a steep trend. Measure a third."),
      note_if(quality$p.value < 0.05, "The trend is uneven.")
    ),
    prediction_columns(size, rows$.ratio, noise, fit$coef, group)
  )
}

trend_shape <- list(
  # fmt: skip
  columns = c(
    "phase", "better", "along", "n_points", "estimate", "conf.low", "conf.high",
    "statistic", "df", "p.value", "note", "smallest", "largest", "centre",
    "centre_pct", "centre_error", "slope_error"
  ),
  row = "phase",
  noun = "a trend",
  made_by = "scaling_trend"
)

#' @export
describe_result.perfshift_trend <- function(x) {
  new_description(
    paste("Growth of the after/before ratio per doubling of", x$along[1]),
    key_of(x),
    list(
      `Growth per doubling` = estimate_column(x, "growth"),
      Interval = interval_column(x),
      p = p_column(x),
      `Node counts` = result_column(x$n_points, x$n_points, report_only = TRUE)
    ),
    x$note,
    x$phase
  )
}

#' @rdname scaling_trend
#' @param x A data frame from `scaling_trend()`.
#' @export
glance.perfshift_trend <- function(x, ...) {
  glance_groups(x, "trend", \(x) tibble(n_series = nrow(x), count_signs(x)))
}

count_signs <- function(x) {
  tibble(
    n_tested = sum(!is.na(x$p.value)),
    n_rising = sum(x$conf.low > 0, na.rm = TRUE),
    n_falling = sum(x$conf.high < 0, na.rm = TRUE)
  )
}

p_column <- function(x) {
  result_column(format_p(x$p.value), x$p.value, from = "p.value", short = "p")
}
