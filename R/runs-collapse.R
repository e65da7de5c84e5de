#' Reduce repetitions to one value
#'
#' Keeps the median of the repetitions in one job, for each series and phase.
#' They are not independent, and tests on them are far too sure.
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
  by <- select_columns({{ by }}, runs)
  as_argument_error(rlang::check_required(within))
  within <- select_columns({{ within }}, runs)
  if (!is.character(within) || length(within) == 0 || anyNA(within)) {
    abort_argument(within, "names of columns", "within", rlang::current_env())
  }
  check_runs_table(runs, within)
  given <- runs
  index <- index_runs(runs, by)
  runs <- index$runs
  find_doubts(index, ignore = within)

  whole <- vctrs::vec_detect_complete(runs[within])
  unit <- replace(vctrs::vec_group_id(runs[within]), !whole, NA)
  group <- number_units(index, seq_along(unit), unit, index$sample)
  n <- attr(group, "n")
  samples <- sort_groups(index$value, group, n)
  announce_unusable(sum(samples$dropped))

  first <- group_first(group, n, run_times(runs), column_or(runs, "run", 0))
  taken <- c("value", "unit", "better", "time", "time_end", "run")
  others <- setdiff(names(runs), taken)
  is_constant <- function(x) {
    all(vctrs::vec_equal(x, vctrs::vec_slice(x, first[group]), na_equal = TRUE))
  }
  gone <- others[!vapply(runs[others], is_constant, NA)]
  if (length(gone) > 0) {
    text <- "Dropped {.field {gone}}, which var{?ies/y} within a group."
    inform(text, "columns")
  }
  collapsed <- runs[first, setdiff(names(runs), gone)]
  collapsed$value <- sample_quantile(samples, 0.5)
  if (!is.null(runs[["unit"]])) {
    collapsed$unit <- index$unit[series_of(index)[first]]
  }
  if (inherits(runs[["time_end"]], "POSIXt")) {
    collapsed$time_end <- utc(group_max(as.double(runs$time_end), group, n))
  }
  # The failed repetitions of one job are one failed run, as its good ones are
  # one good run.
  failed <- index$left_out[!is.na(index$left_out$.position), ]
  job <- failed[c(names(index$key), intersect("phase", names(failed)), within)]
  stands_alone <- !vctrs::vec_detect_complete(failed[within])
  failed <- failed[!duplicated(job) | stands_alone, ]
  if (nrow(failed) > 0) {
    failed <- like_columns(failed, collapsed)
    collapsed <- bind_with_failures(list(collapsed, failed))
  }
  carry_over(collapsed, given)
}
