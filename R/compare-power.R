#' How many runs would detect a change?
#'
#' Before you measure, find out how many runs each phase needs. Give a few pilot
#' runs, or the noise that you expect: `runs_needed(change = 5, noise = 2)` is
#' the count that finds a 5% change four times in five, where runs vary by 2%.
#' The answer is for [compare_runs()], when this is the only change among all
#' the series.
#'
#' # Method
#'
#' The noise is the relative standard deviation within phases, pooled. It is
#' taken to grow in proportion to the value. Power comes from the noncentral t
#' distribution. Wilcoxon's test is worth a t-test with 3 / pi of the runs, at
#' the significance level that ranks can really reach.
#'
#' Outliers inflate a standard deviation but hardly hinder ranks. So, as in
#' Noether's formula, Wilcoxon's power follows from how often a changed run
#' would exceed another run of the pilot. That is used where it puts the noise
#' 15% or more under the standard deviation.
#'
#' With `test = "auto"`, the plan follows the test that will be chosen for each
#' count. Each job counts once, so the answer is a count of jobs. Runs that have
#' times get an allowance for their order, which costs some power, and the plan
#' includes that cost. It assumes that the jobs are in fact independent, so
#' spread them over time. Any larger count has the power too.
#'
#' A verdict of `"worse"` also needs an estimate beyond the `tolerance`.
#'
#' @inheritParams compare_runs
#' @param runs A data frame of [runs], of one phase or more. It may be `NULL`
#'   if `noise` is given.
#' @param change Numeric. One or more changes to detect, in percent of the
#'   measured value, above -100.
#' @param power Number. The chance of detecting it.
#' @param noise Number, or `NULL`. The run-to-run standard deviation in percent,
#'   for series whose runs do not tell it.
#' @param dependence String. Whether [compare_runs()] will allow for the order
#'   of the runs. `"auto"` expects it to, unless the pilot runs have no times.
#'   `"serial"` says that it will, and `"none"` that it will not.
#' @param object A data frame from `runs_needed()`.
#' @param max_series Number. The most series to draw, the noisiest first.
#' @returns A tibble of class `perfshift_needs`, with one row per series and
#'   change: the series columns, `change` and `noise_pct` (double), `n_now` (the
#'   runs in the smallest phase) and `n_needed` (integer), `method` and `note`
#'   (character).
#' @export
#' @examples
#' needs <- runs_needed(study_runs(), change = c(2, 5))
#' needs
#' autoplot(needs)
#'
#' runs_needed(change = 2, noise = 3)
runs_needed <- function(
  runs = NULL,
  change,
  ...,
  by = NULL,
  power = 0.8,
  alpha = 0.05,
  test = c("auto", "wilcoxon", "welch"),
  adjust = "BH",
  noise = NULL,
  dependence = c("auto", "serial", "none")
) {
  check_dots()
  check_noise(noise)
  has_pilot <- !is.null(runs) || is.null(noise)
  if (has_pilot) {
    check_runs_table(runs)
  }
  by <- select_columns({{ by }}, runs)
  as_argument_error(rlang::check_required(change))
  valid <- is.numeric(change) && length(change) > 0 && all(is.finite(change))
  if (!valid || any(change == 0 | change <= -100)) {
    expected <- "percentages above -100, other than 0"
    abort_argument(change, expected, "change", rlang::current_env())
  }
  check_probability(power)
  rules <- comparison_rules(test, "baseline", adjust, alpha, 0) |>
    allow_for(dependence)
  index <- index_runs(runs %||% tibble(value = 1), by)
  plan <- pilot_noise(index, change, noise, rules)
  plan$n_now <- if (has_pilot) plan$n_now else 0L
  timed <- rules$dependence == "auto" & (plan$timed | !has_pilot)
  plan$in_order <- timed | rules$dependence == "serial"

  n_tests <- nrow(index$key) * max(1, length(index$phases) - 1)
  known <- is_true(plan$cv > 0)
  n <- rep(NA_integer_, nrow(plan))
  alpha <- lone_alpha(rules, n_tests)
  n[known] <- smallest_n(plan[known, ], rules$test, alpha, power)
  too_many <- note_if(known & is.na(n), "Over a million runs.")
  own <- tibble(
    change = as.double(plan$change),
    noise_pct = 100 * plan$cv,
    n_now = plan$n_now,
    n_needed = n,
    method = replace(planned_method(n, plan, rules$test), is.na(n), NA),
    note = join_notes(too_many, plan$note)
  )
  new_result("needs", vctrs::vec_slice(index$key, plan$series), own)
}

needs_shape <- list(
  columns = c("change", "noise_pct", "n_now", "n_needed", "method", "note"),
  row = "change",
  noun = "a table of the runs needed",
  made_by = "runs_needed"
)

#' @export
describe_result.perfshift_needs <- function(x) {
  change <- format_percent(x$change)
  noise <- blank_missing(sprintf("%.1f%%", x$noise_pct), x$noise_pct)
  number <- function(text, from, short) {
    result_column(text, x[[from]], from = from, short = short)
  }
  columns <- list(
    Change = result_column(change, x$change, short = "change"),
    Noise = number(noise, "noise_pct", "noise"),
    Made = number(x$n_now, "n_now", "made"),
    Needed = number(x$n_needed, "n_needed", "needed")
  )
  title <- "Runs needed in each phase, each in a job of its own"
  new_description(title, key_of(x), columns, x$note)
}
