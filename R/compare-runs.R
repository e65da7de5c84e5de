#' Compare phases with a baseline
#'
#' Did the change make anything slower? For every series, `compare_runs()` says
#' whether a later phase differs from the baseline, by how much, and how surely.
#' `compare_summaries()` does the same from counts, means and standard
#' deviations, which allow only Welch's test. The [glossary] explains the words.
#'
#' ```r
#' runs <- data.frame(
#'   phase = rep(c("before", "after"), each = 3),
#'   value = c(100, 101, 102, 120, 122, 121),
#'   unit = "s"
#' )
#' compare_runs(runs)
#' #> # It got worse: +19.8%.
#' #> # 1 comparison by a t-test on logarithms: 1 worse.
#' #> # unit: s
#' #> series    before  after  change         interval   p.adj  verdict
#' #> all runs   101.0  121.0  +19.8%  +17.4 to +22.3%  <0.001  worse
#' ```
#'
#' # Verdicts
#'
#' * `"worse"` or `"better"`: the change is significant, and its estimate is
#'   beyond `tolerance`. It is `"changed"` if perfshift does not know whether
#'   [lower or higher is better][runs]. Where zero or negative values allow no
#'   ratio, the direction of a significant test decides.
#' * `"equivalent"`: the whole interval is within `tolerance`. Ranks do not see
#'   a few very slow runs, so the automatic test also needs the interval for the
#'   ratio of the means to be within it. Values that are rounded to steps larger
#'   than `tolerance` can hide a change. They are equivalent only by Welch's
#'   test, where both phases vary by half a step or more.
#' * `"inconclusive"`: the runs cannot tell. With no test, or too few runs for
#'   the test to find anything, it is printed as "untested".
#'
#' The verdict follows `estimate`, never `change_pct`, to which outliers can
#' give the opposite sign. A [doubt][runs], such as a rise in failed runs, may
#' overrule the test. The column `doubt` then says why.
#'
#' # The automatic test
#'
#' `test = "auto"` chooses from each series' own runs, and `method` names its
#' choice.
#'
#' | The series has | `method` |
#' |---|---|
#' | Enough replicates for ranks, such as 7 + 7 or 20 + 4 | `"wilcoxon"` |
#' | The same, but the shorter phase varies much more | `"brunner-munzel"` |
#' | Fewer replicates, at least 2 + 2 | `"log-t"`, a t-test on logarithms |
#' | One new replicate, after five or more | `"prediction"` |
#' | Coarse values, such as runs of 15 or 16 whole seconds | `"welch"` |
#' | Blocks | `"paired"` |
#' | Too few replicates for any of these, and a `noise` | `"assumed"` |
#'
#' It counts each `job` once, allows for runs on neighbouring days being alike,
#' and sees a change if every later run lies far outside the baseline's range.
#' `vignette("methods")` has each step, and its limits. The result's counts,
#' means and medians still describe all runs. The rounds of [measure_runs()]
#' are blocks without being named.
#'
#' # The named tests
#'
#' A test that you ask for by name is the textbook one, and takes the runs as
#' independent. All tests are two-sided, with the later phase as the first
#' sample.
#'
#' * `"wilcoxon"`, the rank-sum test, resists outliers. Its estimate is the
#'   Hodges-Lehmann ratio: the median of all after/before ratios, taken on logs.
#'   The p-value is exact if both phases have under 50 runs and no ties.
#'   Otherwise it is the normal approximation, corrected for ties and
#'   continuity, in every version of R.
#' * `"welch"`, the t-test, estimates the ratio of the means. Its interval is
#'   Fieller's, on the test's own degrees of freedom.
#'
#' # The gate
#'
#' `gate_status` is the exit status that `perfshift compare --fail-on-worse`
#' would give for that series alone. It is 1 for a series that is worse. It is 3
#' for one that cannot be passed, because:
#'
#' * it is untested, or it changed in an unknown direction;
#' * it has a [doubt][runs] that holds the gate, such as a share of failed runs
#'   that rose beyond chance, or a gain that is too good to be true;
#' * a `block` has two later runs or more, and all failed, or all are over 25%
#'   (or a larger `margin`) worse than its earlier runs, and not one job's;
#' * it is worse in only one new run, and no `noise` was given;
#' * it is better or equivalent, but its mean lost over 25%;
#' * its runs show a large loss, though the test does not confirm it. Either
#'   its median and its best run are both over 25% worse; or its median is over
#'   25% worse than the baseline's worst run; or its mean is over 25% worse, and
#'   two runs or more lie far beyond the baseline's worst.
#'
#' With `margin`, the gate is stricter, and the last three reasons give way to
#' another. Every series' mean must have lost no more than `margin`, and the
#' interval of an inconclusive series must rule out a larger loss.
#'
#' @inheritParams summarise_runs
#' @inheritParams percent_change
#' @param runs A data frame of [runs], with a `phase` column, or such a
#'   table in a [database][databases].
#' @param summaries A data frame with the series columns, `phase`, `n`, `mean`
#'   and `sd`, and optionally `unit`, `better`, `median`, `n_failed` and
#'   `doubt`.
#' @param baseline String. The phase that the others are compared with. Where
#'   none is called `"before"`, the default is the first of two paths that were
#'   named for [read_runs()].
#' @param test String: `"auto"`, `"wilcoxon"` or `"welch"`.
#' @param adjust String. The method of [stats::p.adjust()], applied over all
#'   tested rows. The default limits the share of false findings; `"none"` is
#'   what the study used.
#' @param alpha Number. The significance level. Intervals have the level
#'   `1 - alpha` and are not adjusted.
#' @param tolerance Numeric. The largest change, in percent, that does not
#'   matter to you. Values named by app or metric, as in `c(1, IOR = 5)`, hold
#'   for those series; where two do, the smaller.
#' @param block Character, or `NULL`. Columns such as `"host"` or `"nodes"`,
#'   whose values were measured in both phases. These columns then no longer
#'   separate one series from another.
#' @param dependence String. `"auto"` allows for jobs, and for order where runs
#'   have times. `"serial"` allows for their [order][runs] even without times,
#'   and `"none"` for neither jobs nor order.
#' @param noise Number, or `NULL`. The run-to-run standard deviation in percent,
#'   if you know it. It gives a test to series that have too few runs for one.
#' @param margin Number, or `NULL`. A loss, in percent, that a series must rule
#'   out to pass the gate.
#' @returns A tibble of class `perfshift_comparison`, with one row per series
#'   and phase other than the baseline:
#'
#'   * the series columns, then `phase`, `unit` and `better` (character);
#'   * `n_before` (integer), `mean_before`, `sd_before` and `median_before`
#'     (double) for the baseline, and the same with `_after`;
#'   * `change_pct` (double): the [percent_change()] of the means;
#'   * `estimate`, `conf.low` and `conf.high` (double): the test's own ratio, as
#'     100 x (ratio - 1);
#'   * `method` (character), `statistic` (W, V, t or z), `p.value` and
#'     `p.adjusted`;
#'   * `significant` (logical): `p.adjusted <= alpha`;
#'   * `verdict` (character), and `note`, which says why a value is missing or
#'     should be doubted and is otherwise `NA`;
#'   * `testable` (logical): whether a large enough change could have been
#'     found. It is `FALSE` with no test, or too few runs for ranks;
#'   * `replicates_before` and `replicates_after` (integer): the runs, jobs or
#'     blocks that a test could rest on;
#'   * `failed_before` and `failed_after` (integer): the runs that failed or
#'     have no usable value; and `lost_pct` (double): by how many points their
#'     share rose;
#'   * `widening` (double): how many times wider their order made the interval;
#'   * `pooled` (character): a column outside the key that splits the series;
#'   * `n_needed` (integer): about how many replicates per phase would settle an
#'     inconclusive test;
#'   * `size` (double): the runs' message size, and `node_hours` (double): the
#'     baseline's total, where the runs have such columns;
#'   * `baseline_phase` (character), `tolerance_pct` (double) and
#'     `change_formula` (character): the `baseline`, `tolerance` and
#'     `difference` that were used;
#'   * `value_before` and `value_after` (double): each phase's typical value,
#'     as printed. They are the replicates' means for Welch's test, their
#'     geometric means for a test on logarithms, and their medians for ranks and
#'     blocks. The ratio of two medians is not `estimate`, and a note says where
#'     it lies outside the interval. Without an estimate they are the means;
#'   * `gate_status` (integer) and `gate_reason` (character);
#'   * `drift_before`, `bend_before`, `drift_after` and `bend_after` (double):
#'     each phase's two slowest swings over time, in percent of its mean.
#'     [glance()][comparison-methods] uses them;
#'   * `doubt` (character): the reasons to doubt the verdict, or `NA`;
#'   * `more_failed` (logical): whether the share of failed runs rose by over
#'     ten points, and beyond chance;
#'   * `cost_pct` (double): the extra time for the same work, in percent, so
#'     that more is worse for times and rates alike. A rate that halves costs
#'     100%. It follows `estimate`, or else the means, and is `NA` where it is
#'     not known whether lower or higher is better;
#'   * `conf_level` (double): the level of the interval, `1 - alpha`.
#' @seealso [summarise_changes()], [plot_changes()], [plot_sweep()],
#'   [comparison_table()], [scaling_trend()], and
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
#' # From summaries: which metrics lost most?
#' study_summaries("supplement") |>
#'   compare_summaries() |>
#'   dplyr::slice_max(cost_pct, n = 3)
compare_runs <- function(
  runs,
  ...,
  baseline = "before",
  by = NULL,
  test = c("auto", "wilcoxon", "welch"),
  difference = c("baseline", "symmetric"),
  adjust = "BH",
  alpha = 0.05,
  tolerance = 1,
  block = NULL,
  dependence = c("auto", "serial", "none"),
  noise = NULL,
  margin = NULL
) {
  check_dots()
  if (!is_lazy(runs)) {
    check_runs_table(runs, "phase")
  }
  by <- select_columns({{ by }}, runs)
  block <- select_columns({{ block }}, runs)
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance) |>
    allow_for(dependence, block, noise)
  check_number(margin %||% 0, arg = "margin")
  rules$margin <- margin
  if (is_lazy(runs)) {
    return(compare_lazy(runs, by, baseline, rules))
  }
  index <- index_runs(runs, by, without = rules$block, tolerance = tolerance)
  compare_index(index, baseline, rules)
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
  by <- select_columns({{ by }}, summaries)
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance)
  if (!rules$test %in% c("auto", "welch")) {
    problem <- "{test_field(rules$test, 'label')}'s test needs single runs, and
      these are summaries."
    hint <- "Leave out {.arg test}, or give the runs to {.fn compare_runs}."
    abort(c(problem, i = hint), "argument")
  }
  index <- index_runs(summaries, by, tolerance = tolerance)
  check_one_row_each(index)
  pairs <- pair_samples(index, baseline)
  conclude(summary_evidence(index, pairs, rules), rules)
}
