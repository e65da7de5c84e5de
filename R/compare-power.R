#' How many runs would detect a change?
#'
#' From each series' noise, works out how many runs per phase [compare_runs()]
#' needs to find a change significant, when it is the only change among all the
#' series.
#'
#' # Method
#'
#' The noise is the relative standard deviation within phases, pooled, and is
#' taken as proportional to the level. Welch's power comes from the noncentral t
#' distribution. Wilcoxon's is that of Welch's test with 3 / pi of the runs, at
#' the level that ranks can actually reach.
#'
#' Outliers inflate a standard deviation but hardly hinder ranks. So, as in
#' Noether's formula, Wilcoxon's power follows from how often a changed run
#' would exceed another run of the pilot. That is used where it puts the noise
#' 15% or more under the standard deviation.
#'
#' With `test = "auto"`, each job counts once, and the answer is a count of
#' jobs. It assumes that they are independent, so spread them over time.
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
  noise = NULL
) {
  check_dots()
  check_noise(noise)
  if (is.null(runs) && !is.null(noise)) {
    runs <- tibble(value = double(1))
    pilot <- FALSE
  } else {
    check_runs_table(runs)
    pilot <- TRUE
  }
  as_argument_error(rlang::check_required(change))
  valid <- is.numeric(change) && length(change) > 0 && all(is.finite(change))
  if (!valid || any(change == 0 | change <= -100)) {
    expected <- "percentages above -100, other than 0"
    abort_argument(change, expected, "change", rlang::current_env())
  }
  check_probability(power)
  rules <- comparison_rules(test, "baseline", adjust, alpha, 0)
  index <- index_runs(runs, by)
  by_job <- rules$test == "auto" && !is.null(index$runs[["job"]])
  caution <- if (by_job) warn_pooling(index) else warn_dependence(index)
  announce_dropped(index, sort_samples(index))
  samples <- if (by_job) job_samples(index) else sort_samples(index)
  assumed <- (noise %||% NA) / 100
  noise <- series_noise(index, samples)
  noise$assumed <- !is_true(noise$cv > 0) & !is.na(assumed)
  noise$cv[noise$assumed] <- assumed
  noise$n <- noise$n * pilot
  level <- lone_alpha(rules, nrow(noise) * max(1, length(index$phases) - 1))

  rows <- vctrs::vec_expand_grid(series = seq_len(nrow(noise)), change = change)
  noise <- noise[rows$series, ]
  ranked_cv <- vapply(
    change,
    \(change) rank_noise(index, samples, change),
    double(nrow(index$key))
  )
  ranked_cv <- c(t(ranked_cv))
  ranked_cv <- ifelse(is_true(ranked_cv < 0.85 * noise$cv), ranked_cv, noise$cv)
  test <- ifelse(rules$test == "auto" & noise$coarse, "welch", rules$test)
  usable <- is_true(noise$cv > 0)
  n <- rep(NA_integer_, nrow(rows))
  n[usable] <- smallest_n(
    1 + rows$change[usable] / 100,
    list(means = noise$cv[usable], ranks = ranked_cv[usable]),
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
      note_if(noise$assumed, "The noise is assumed, not measured."),
      note_if(
        usable & !noise$assumed & noise$df < 9,
        "The noise rests on under ten runs."
      ),
      note_if(
        usable & noise$in_jobs,
        "These are separate jobs, not repetitions."
      ),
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

# As `sort_samples()`, with one median for each job.
job_samples <- function(index) {
  job <- number_jobs(index)
  medians <- sample_quantile(sort_groups(index$value, job, attr(job, "n")), 0.5)
  sort_groups(medians, group_rows(index$sample, job), sample_count(index))
}

# For each series, the relative sd of normal runs that ranks would find as hard
# to tell apart as these. `NA` where the pilot does not show it.
rank_noise <- function(index, samples, change) {
  n_series <- nrow(index$key)
  used <- which(samples$n >= 2 & sample_value(samples, 1) > 0)
  series <- sample_grid(index)$series[used]
  own <- vctrs::data_frame(start = samples$start[used], n = samples$n[used])
  total <- function(x) group_sum(x, series, n_series)

  # Too few pairs of runs differ by less than a tiny change, so the share is
  # counted at half a standard deviation or more, and carried over.
  quartiles <- log(sample_quantile(samples, 0.75)[used]) -
    log(sample_quantile(samples, 0.25)[used])
  robust_sd <- total(own$n * quartiles) /
    total(own$n) /
    (2 * stats::qnorm(0.75))
  shift <- pmax(abs(log_from_percent(change)), robust_sd / 2)

  runs <- sample_members(samples$value, own)
  start <- cumsum(own$n) - own$n
  wins <- rank_samples(
    c(runs$value, runs$value * exp(shift)[series][runs$sample]),
    length(runs$value) + start,
    own$n,
    start,
    own$n
  )$w
  # A run always beats itself.
  pairs <- total(own$n * (own$n - 1))
  share <- total(wins - own$n) / pairs
  known <- is_true(share > 0.5 & share < 1 & total(own$n - 1) >= 9)
  replace(
    shift / sqrt(2) / stats::qnorm(replace(share, !known, NA)),
    !known,
    NA
  )
}

series_noise <- function(index, samples) {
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
    in_jobs = total(samples$n) < total(sort_samples(index)$n),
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
  cv <- ifelse(ranked, cv$ranks, cv$means)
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
