#' How many runs would detect a change?
#'
#' From each series' noise, works out how many runs per phase [compare_runs()]
#' needs to find a change significant, when it is the only change among all the
#' series.
#'
#' # Method
#'
#' The noise is the relative standard deviation within phases, pooled, and is
#' taken as normal and proportional to the level. Outliers inflate it, so the
#' answer is then generous for Wilcoxon's test. Welch's power comes from the
#' noncentral t distribution. Wilcoxon's is that of Welch's test with 3 / pi of
#' the runs, at the level that ranks can actually reach.
#'
#' A verdict of `"worse"` also needs an estimate beyond the `tolerance`.
#'
#' @inheritParams compare_runs
#' @param runs A data frame of [runs]. One phase is enough.
#' @param change Numeric. One or more changes to detect, in percent of the
#'   measured value, above -100.
#' @param power Number. The chance of detecting it.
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
runs_needed <- function(
  runs,
  change,
  ...,
  by = NULL,
  power = 0.8,
  alpha = 0.05,
  test = c("auto", "wilcoxon", "welch"),
  adjust = "BH"
) {
  check_dots()
  check_runs_table(runs)
  as_argument_error(rlang::check_required(change))
  valid <- is.numeric(change) && length(change) > 0 && all(is.finite(change))
  if (!valid || any(change == 0 | change <= -100)) {
    expected <- "percentages above -100, other than 0"
    abort_argument(change, expected, "change", rlang::current_env())
  }
  check_probability(power)
  rules <- comparison_rules(test, "baseline", adjust, alpha, 0)
  index <- index_runs(runs, by)
  caution <- warn_dependence(index)
  noise <- series_noise(index)
  level <- lone_alpha(rules, nrow(noise) * max(1, length(index$phases) - 1))

  rows <- vctrs::vec_expand_grid(series = seq_len(nrow(noise)), change = change)
  noise <- noise[rows$series, ]
  test <- ifelse(rules$test == "auto" & noise$coarse, "welch", rules$test)
  usable <- is_true(noise$cv > 0)
  n <- rep(NA_integer_, nrow(rows))
  n[usable] <- smallest_n(
    1 + rows$change[usable] / 100,
    noise$cv[usable],
    test[usable],
    level,
    power
  )
  own <- tibble(
    change = as.double(rows$change),
    noise_pct = 100 * noise$cv,
    n_now = noise$n,
    n_needed = n,
    method = replace(
      c("welch", "wilcoxon")[1 + uses_ranks(n, test, level)],
      is.na(n),
      NA
    ),
    note = join_notes(
      note_if(
        !usable,
        "The noise is unknown: it needs positive values that vary."
      ),
      note_if(usable & is.na(n), "Over a million runs."),
      note_if(usable & noise$df < 9, "The noise rests on under ten runs."),
      caution[rows$series],
      index$note[rows$series]
    )
  )
  new_result("needs", vctrs::vec_slice(index$key, rows$series), own)
}

needs_shape <- list(
  columns = c("change", "noise_pct", "n_now", "n_needed", "method", "note"),
  row = "change",
  noun = "a table of the runs needed",
  made_by = "runs_needed"
)

#' @export
describe_result.perfshift_needs <- function(x) {
  describe_plainly(x)
}

series_noise <- function(index) {
  samples <- sort_samples(index)
  announce_dropped(index, samples)
  series <- sample_grid(index)$series
  total <- function(x) group_sum(x, series, nrow(index$key))
  df <- ifelse(is_true(samples$n > 1 & samples$mean > 0), samples$n - 1, 0)
  variance <- ifelse(df > 0, (samples$sd / samples$mean)^2, 0)
  tibble(
    cv = finite_or_na(sqrt(total(df * variance) / total(df))),
    df = total(df),
    n = samples$n[group_first(
      series,
      nrow(index$key),
      samples$n == 0,
      samples$n
    )],
    coarse = total(is_coarse(sample_spread(samples)$step_pct)) > 0
  )
}

# The level that Wilcoxon's test of n + n runs really has; 0 if it cannot
# reject.
rank_level <- function(n, level) {
  exact <- which(n < 50)
  replace(
    rep(level, length(n)),
    exact,
    for_distinct(
      function(n) 2 * stats::pwilcox(stats::qwilcox(level / 2, n, n) - 1, n, n),
      n = n[exact]
    )
  )
}

uses_ranks <- function(n, test, level) {
  test == "wilcoxon" | (test == "auto" & rank_level(n, level) > 0)
}

test_power <- function(n, ratio, cv, test, level) {
  ranked <- uses_ranks(n, test, level)
  level <- ifelse(ranked, rank_level(n, level), level)
  df <- (n - 1) * (1 + ratio^2)^2 / (1 + ratio^4)
  worth <- ifelse(ranked, 3 / pi, 1) * n
  shift <- abs(ratio - 1) / (cv * sqrt((1 + ratio^2) / worth))
  critical <- stats::qt(level / 2, df, lower.tail = FALSE)
  stats::pt(critical, df, shift, lower.tail = FALSE)
}

smallest_n <- function(ratio, cv, test, level, power) {
  enough <- function(n) test_power(n, ratio, cv, test, level) >= power
  # Welch's test is erratic with two runs in each phase.
  low <- rep(2, length(ratio))
  high <- rep(1e6, length(ratio))
  reachable <- enough(high)
  while (any(high - low > 1)) {
    middle <- ceiling((low + high) / 2)
    passes <- enough(middle)
    high[passes] <- middle[passes]
    low[!passes] <- middle[!passes]
  }
  as.integer(replace(high, !reachable, NA))
}
