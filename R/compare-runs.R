#' Compare phases with a baseline
#'
#' For every series, tells whether a phase differs from the baseline, by how
#' much and how surely. `compare_runs()` takes single runs.
#' `compare_summaries()` takes counts, means and standard deviations, which
#' allow only Welch's test.
#'
#' # Tests
#'
#' Both tests are two-sided, with the later phase as the first sample. They
#' take the runs as independent.
#'
#' * **Wilcoxon's rank-sum test** resists outliers. Its estimate is the
#'   Hodges-Lehmann ratio: the median of all after/before ratios, taken on logs,
#'   with its distribution-free interval. The p-value is exact if both samples
#'   have under 50 runs and no ties. Otherwise it is the normal approximation,
#'   corrected for ties and continuity, in every version of R.
#' * **Welch's t-test** estimates the ratio of the means, with Fieller's
#'   interval on the test's own degrees of freedom.
#' * **`"auto"`** uses Wilcoxon's test, and Welch's in a series where ranks
#'   cannot work. That is so when the samples are too small for a lone change to
#'   stay significant after adjustment, such as 5 + 5 runs among 7 series. It is
#'   also so when values are coarse: there are ties, and the smallest gap is
#'   over 1% of the median. Two constant samples are always ranked, since
#'   Welch's test needs spread.
#'
#' # Verdicts
#'
#' The verdict follows `estimate`, never `change_pct`: outliers can give the two
#' opposite signs.
#'
#' * `"worse"` or `"better"`: significant, and the estimate is beyond
#'   `tolerance`. It is `"changed"` if the [direction][runs] is unknown. Where
#'   no ratio exists, a significant test's own direction decides.
#' * `"equivalent"`: the whole interval is within `tolerance`. An interval of no
#'   width does not count. Nor does one from values whose step exceeds
#'   `tolerance`, if it is a rank interval or a phase's standard deviation is
#'   under half a step: rounding can then hide a change.
#' * `"inconclusive"`: anything else, including a series that cannot be tested.
#'   Such a series keeps its row and never stops the others.
#'
#' @inheritParams summarise_runs
#' @inheritParams percent_change
#' @param runs A data frame of [runs], with a `phase` column.
#' @param summaries A data frame with the series columns, `phase`, `n`, `mean`
#'   and `sd`, and optionally `unit`, `better` and `median`.
#' @param baseline String. The phase that the others are compared with.
#' @param test String: `"auto"`, `"wilcoxon"` or `"welch"`.
#' @param adjust String. The method of [stats::p.adjust()], applied over all
#'   tested rows. The default limits the share of false findings; `"none"` is
#'   what the study used.
#' @param alpha Number. The significance level. Intervals have the level
#'   `1 - alpha` and are not adjusted.
#' @param tolerance Number. The largest change, in percent, that does not
#'   matter to you.
#' @returns A tibble of class `perfshift_comparison`, with one row per series
#'   and phase other than the baseline:
#'
#'   * the series columns, then `phase`, `unit` and `better` (character);
#'   * `n_before` (integer), `mean_before`, `sd_before` and `median_before`
#'     (double) for the baseline, and the same with `_after`;
#'   * `change_pct` (double): the [percent_change()] of the means;
#'   * `estimate`, `conf.low` and `conf.high` (double): the test's own ratio, as
#'     100 x (ratio - 1);
#'   * `method` (`"wilcoxon"` or `"welch"`), `statistic` (W or t), `p.value` and
#'     `p.adjusted`;
#'   * `significant` (logical): `p.adjusted <= alpha`;
#'   * `verdict` (character), and `note`, which says why a value is missing or
#'     should be doubted and is otherwise `NA`;
#'   * `testable` (logical): whether a large enough change could have been
#'     found. It is `FALSE` with no test, or too few runs for ranks.
#' @seealso [plot_changes()], [format_comparison()], [scaling_trend()], and
#'   [glance()][comparison-methods] for the overall cost.
#' @export
#' @examples
#' compare_runs(study_runs())
#'
#' # The method of the study's preprint
#' compare_runs(
#'   study_runs("preprint"),
#'   test = "welch", difference = "symmetric", adjust = "none"
#' )
#'
#' compare_summaries(study_summaries(cluster = "production"))
compare_runs <- function(
  runs,
  ...,
  baseline = "before",
  by = NULL,
  test = c("auto", "wilcoxon", "welch"),
  difference = c("baseline", "symmetric"),
  adjust = "BH",
  alpha = 0.05,
  tolerance = 1
) {
  check_dots()
  check_runs_table(runs, "phase")
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance)
  index <- index_runs(runs, by)
  compare_index(index, baseline, rules)
}

compare_index <- function(index, baseline, rules, call = caller_env()) {
  pairs <- pair_samples(index, baseline, call)
  index$caution <- warn_dependence(index)

  sorted <- sort_samples(index)
  samples <- tibble(
    !!!sorted[c("start", "n", "dropped", "mean", "sd")],
    median = sample_quantile(sorted, 0.5)
  )
  run_tests <- \(before, after) test_samples(sorted$value, before, after, rules)
  compare_samples(index, pairs, samples, rules, run_tests, call)
}

#' @rdname compare_runs
#' @export
compare_summaries <- function(
  summaries,
  ...,
  baseline = "before",
  by = NULL,
  test = c("auto", "wilcoxon", "welch"),
  difference = c("baseline", "symmetric"),
  adjust = "BH",
  alpha = 0.05,
  tolerance = 1
) {
  check_dots()
  check_summaries(summaries, "phase")
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance)
  if (!rules$test %in% c("auto", "welch")) {
    abort(
      c(
        "{describe_methods(rules$test, 'label')}'s test needs single runs, and
         these are summaries.",
        i = "Leave out {.arg test}, or give the runs to {.fn compare_runs}."
      ),
      "argument"
    )
  }
  index <- new_index(summaries, series_key(summaries, by))
  check_one_row_each(index)
  pairs <- pair_samples(index, baseline)

  row <- match(seq_len(sample_count(index)), index$sample)
  statistic <- function(name) {
    values <- convert_values(column_or(summaries, name, NA), index$factor)
    finite_or_na(values)[row]
  }
  samples <- tibble(
    n = replace(as.integer(summaries$n)[row], is.na(row), 0L),
    dropped = 0L,
    mean = statistic("mean"),
    sd = statistic("sd"),
    median = statistic("median")
  )
  compare_samples(index, pairs, samples, rules, function(before, after) {
    tests <- welch_test(before, after, alpha)
    tibble(tests, too_few = FALSE, step = NA_real_, method = "welch")
  })
}

comparison_rules <- function(
  test,
  difference,
  adjust,
  alpha,
  tolerance,
  call = caller_env()
) {
  check_string(adjust, call = call)
  check_probability(alpha, call = call)
  check_number(tolerance, call = call)
  # The default lists the usual choices, and "auto" first.
  if (identical(test[1], "auto")) {
    test <- "auto"
  }
  list(
    test = check_choice(test, c("auto", names(test_methods())), call = call),
    difference = check_choice(difference, difference_formulas, call = call),
    adjust = check_choice(adjust, stats::p.adjust.methods, call = call),
    alpha = alpha,
    tolerance = tolerance
  )
}

# One row per series and later phase, with the samples that it compares.
pair_samples <- function(index, baseline, call = caller_env()) {
  check_string(baseline, call = call)
  labelled <- index$phases[!is.na(index$phases)]
  # Readers put phases in lower case.
  if (!baseline %in% labelled && tolower(baseline) %in% labelled) {
    baseline <- tolower(baseline)
  }
  if (!baseline %in% labelled) {
    abort(
      c(
        "No phase is called {.val {baseline}}.",
        i = if (length(labelled) > 0) "Found {.val {first_few(labelled)}}.",
        i = "Say which is the {.arg baseline}."
      ),
      "phase",
      call = call
    )
  }
  if (length(labelled) == 1) {
    abort(
      c(
        "There is nothing to compare with {.val {baseline}}, the only phase.",
        i = "Add the runs from after the change."
      ),
      "phase",
      call = call
    )
  }
  if (anyNA(index$phases)) {
    inform(
      "Left out {sum(phase_of(index) > length(labelled))} row{?s} with no
       phase.",
      "dropped"
    )
  }
  first <- match(baseline, labelled)
  pairs <- vctrs::vec_expand_grid(
    series = seq_len(nrow(index$key)),
    phase = seq_along(labelled)[-first]
  )
  pairs$before <- sample_number(index, pairs$series, first)
  pairs$after <- sample_number(index, pairs$series, pairs$phase)
  pairs
}
