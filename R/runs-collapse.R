#' Reduce repetitions to one value
#'
#' Repetitions inside one job share its nodes and its moment, so they are not
#' independent runs, and tests on them are far too sure. This keeps their
#' median, for each series and phase.
#'
#' @inheritParams summarise_runs
#' @param within Character. The columns whose value the repetitions share, such
#'   as `"job"` or `"source"`. A row in which one is missing stays as it is.
#' @returns A tibble of [runs], one for each group. `time` and `run` are those
#'   of its first repetition. Other columns that vary within a group are
#'   dropped, with a message.
#' @export
#' @examples
#' repetitions <- data.frame(
#'   job = rep(1:2, each = 3),
#'   value = c(10, 11, 30, 12, 13, 14)
#' )
#' collapse_runs(repetitions, "job")
collapse_runs <- function(runs, within, ..., by = NULL) {
  check_dots()
  as_argument_error(rlang::check_required(within))
  if (!is.character(within) || length(within) == 0 || anyNA(within)) {
    abort_argument(within, "names of columns", "within", rlang::current_env())
  }
  check_runs_table(runs, within)
  given <- leave_out_failures(runs)
  index <- index_runs(given, by)
  runs <- index$runs
  warn_pooling(index, within)

  alone <- seq_len(nrow(runs)) * !vctrs::vec_detect_complete(runs[within])
  group <- vctrs::vec_group_id(tibble(index$sample, alone, runs[within]))
  n <- attr(group, "n")
  samples <- sort_groups(index$value, group, n)
  announce_unusable(sum(samples$dropped))

  first <- group_first(group, n, run_times(runs), column_or(runs, "run", 0))
  others <- setdiff(names(runs), c("value", "unit", "better", "time", "run"))
  varies <- vapply(
    runs[others],
    function(x) {
      !all(vctrs::vec_equal(
        x,
        vctrs::vec_slice(x, first[group]),
        na_equal = TRUE
      ))
    },
    NA
  )
  if (any(varies)) {
    inform(
      "Dropped {.field {others[varies]}}, which var{?ies/y} within a group.",
      "columns"
    )
  }
  collapsed <- runs[first, setdiff(names(runs), others[varies])]
  collapsed$value <- sample_quantile(samples, 0.5)
  if (!is.null(runs[["unit"]])) {
    collapsed$unit <- index$unit[series_of(index)[first]]
  }
  carry_over(collapsed, given)
}
