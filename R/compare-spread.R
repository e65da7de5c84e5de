#' Test whether runs vary more than before
#'
#' @description
#' A change can leave the typical run as it was, and still make the runs less
#' predictable. Use this to ask whether the spread between runs has grown.
#'
#' ```r
#' namd <- subset(study_runs(), app == "NAMD" & nodes == 1)
#' tidy(compare_spread(namd))[c("spread_before", "spread_after", "verdict")]
#' #>   spread_before spread_after verdict
#' #> 1         0.485        0.877 worse
#' ```
#'
#' # Method
#'
#' The spread is that of the logarithms, so it is a share of the typical run.
#' If every run takes 20% longer, it does not change. For normal noise it is the
#' standard deviation in percent of the mean. It is an M-estimate from the
#' distances between all pairs of replicates, taken again without any that lie
#' over twelve spreads from the median. A few outliers move it little, so it
#' does not show whether rare stalls became more common. As in [compare_runs()],
#' the runs of one job count once, by their median.
#'
#' The two spreads' logarithms get Welch's t-test, with the jackknife's standard
#' errors. Each phase needs five replicates, and far more to find a doubling.
#'
#' Where runs have a `time` or a `run` number, two more allowances are made:
#'
#' * A step or a drift within a phase would pass for spread. So if neighbouring
#'   replicates of either phase are clearly alike, both spreads are taken from
#'   the differences between neighbours. `method` is then `"neighbours"`.
#' * The interval is widened if the noisy runs come together.
#'
#' @inheritParams compare_runs
#' @param runs A data frame of [runs], with a `phase` column.
#' @param x,object A data frame from `compare_spread()`.
#' @returns A tibble of class `perfshift_spread`, with one row per series and
#'   phase other than the baseline:
#'
#'   * the series columns, then `phase` (character);
#'   * `replicates_before` and `replicates_after` (integer);
#'   * `spread_before` and `spread_after` (double), in percent;
#'   * `estimate`, `conf.low` and `conf.high` (double): the percent change of
#'     the spread, so that 100 is a doubling;
#'   * `method` (character), and the doubles `statistic` (t), `df`, `p.value`
#'     and `p.adjusted`;
#'   * `verdict` (character): `"worse"` for a wider spread, `"better"` for a
#'     narrower one, or `"inconclusive"`. A narrower spread is inconclusive if
#'     the share of failed runs rose by over ten points;
#'   * `note` (character).
#'
#'   `glance()` returns one row with the counts `n_series`, `n_tested`,
#'   `n_worse` and `n_better`. `autoplot()` draws each change with its interval.
#' @seealso [compare_runs()] for a change in the typical run.
#' @export
#' @examples
#' spread <- compare_spread(study_runs())
#' spread
#' autoplot(spread)
compare_spread <- function(
  runs,
  ...,
  baseline = "before",
  by = NULL,
  adjust = "BH",
  alpha = 0.05
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_runs_table(runs, "phase")
  check_string(adjust)
  adjust <- check_choice(adjust, stats::p.adjust.methods)
  check_probability(alpha)
  index <- index_runs(runs, by)
  pairs <- pair_samples(index, baseline)
  warn_unpaired(index, pairs)

  tests <- test_spreads(index, pairs, alpha)
  tests$p.adjusted <- stats::p.adjust(tests$p.value, adjust)
  losses <- compare_losses(index, pairs)
  finding <- ifelse(tests$estimate < 0, "better", "worse")
  finding[!is_true(tests$p.adjusted <= alpha)] <- "inconclusive"
  failures <- pair_failure_doubt(losses, alpha, adjust)
  judged <- judge(finding, list(failures, find_doubts(index)[pairs$series, ]))

  note <- join_notes(
    tests$note,
    note_if(
      tests$p.value <= alpha & tests$p.adjusted > alpha,
      "By itself this would count, but not among so many series."
    ),
    note_if(
      losses$failed_before + losses$failed_after > 0,
      "Runs that failed or have no value: %d before, %d after.",
      losses$failed_before,
      losses$failed_after
    ),
    doubt_text(judged)
  )
  own <- vctrs::data_frame(
    phase = index$phases[pairs$phase],
    tests[names(tests) != "note"],
    verdict = judged$verdict,
    note = index$note[pairs$series] %|% note
  )
  new_result("spread", index$key[pairs$series, ], own, 1 - alpha)
}

spread_shape <- list(
  # fmt: skip
  columns = c(
    "phase", "replicates_before", "replicates_after", "spread_before",
    "spread_after", "estimate", "conf.low", "conf.high", "method", "statistic",
    "df", "p.value", "p.adjusted", "verdict", "note"
  ),
  row = "phase",
  noun = "a comparison of spreads",
  made_by = "compare_spread"
)

#' @export
describe_result.perfshift_spread <- function(x) {
  x <- ranked_rows(x, widest_first)
  spread <- function(x, name) {
    text <- blank_missing(paste0(format_number(x, 2), "%"), x)
    result_column(text, x, from = paste0("spread_", name), short = name)
  }
  x$verdict[is.na(x$p.value)] <- "untested"
  columns <- list(
    `Spread before` = spread(x$spread_before, "before"),
    `Spread after` = spread(x$spread_after, "after"),
    Change = estimate_column(x),
    Interval = interval_column(x),
    `Adjusted p` = adjusted_p_column(x),
    Verdict = verdict_column(x)
  )
  new_description(spread_title(x), key_of(x), columns, x$note, x$phase)
}

widest_first <- function(x) {
  x[order(match(x$verdict, verdicts), -x$estimate), ]
}

spread_title <- function(x) {
  counts <- count_spreads(x)
  if (counts$n_tested == 0) {
    return("Cannot tell whether the spread changed: the notes say why")
  }
  tested <- format_count(counts$n_tested)
  if (counts$n_worse + counts$n_better == 0) {
    return(sprintf("No change in spread is shown (%s series tested)", tested))
  }
  sprintf(
    "The spread between runs grew in %s of %s series tested, and fell in %s",
    format_count(counts$n_worse),
    tested,
    format_count(counts$n_better)
  )
}

count_spreads <- function(x) {
  tibble(
    n_series = nrow(x),
    n_tested = sum(!is.na(x$p.value)),
    n_worse = sum(x$verdict == "worse"),
    n_better = sum(x$verdict == "better")
  )
}

#' @rdname compare_spread
#' @export
glance.perfshift_spread <- function(x, ...) {
  check_dots()
  glance_groups(x, "spread", count_spreads)
}
