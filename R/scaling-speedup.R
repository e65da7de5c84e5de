#' Speedup, efficiency and cost at each size
#'
#' @description
#' Use this to learn how many nodes a program can use well, and which system is
#' the fastest at each size. It needs runs at two sizes or more, and no phases.
#'
#' ```r
#' runs <- data.frame(
#'   nodes = rep(c(1, 2, 4), each = 3),
#'   value = c(100, 101, 99, 55, 56, 54, 40, 41, 39),
#'   unit = "s"
#' )
#' summarise_scaling(runs)
#' #> # Efficient up to 2 nodes (91%); not on 4 nodes (62%)
#' #> series   typical  speedup  efficiency   interval  node-h
#' #> 1 node   100.0 s     1.00        100%             0.0278
#' #> 2 nodes  55.00 s     1.82         91%  88 to 94%  0.0306
#' #> 4 nodes  40.00 s     2.50         62%  59 to 66%  0.0444
#' ```
#'
#' From the shell, this is `perfshift scaling runs.csv`.
#'
#' # Speedup and efficiency
#'
#' A curve is one series in one phase, at all its sizes. Each size is set
#' against the curve's smallest, whose efficiency is 100%. On 8 nodes against 2,
#' the ideal speedup is 4, and a speedup of 3 is an efficiency of 75%.
#'
#' | Measured | `"strong"`: a fixed problem | `"weak"`: a growing problem |
#' |---|---|---|
#' | A time | Ideally falls with size | Ideally stays the same |
#' | Work, as in GFLOP/s | Ideally rises with size | Ideally rises with size |
#' | Steps, as in ns/day | Ideally rises with size | Ideally stays the same |
#'
#' A rate is taken to be that of the whole job, not of one node. In weak scaling
#' the speedup is the scaled one: how much more work is done in a second. Where
#' it is not known whether [lower or higher is better][runs], there is no
#' speedup.
#'
#' The typical value at a size is that of [compare_targets()]. Intervals are
#' Yuen's, on logarithms. They show the noise between runs, so they cannot show
#' that all runs of one size drew slow nodes. One run has no interval.
#'
#' # Ranks and phases
#'
#' At each size, the systems and phases that ran the same thing are ranked, with
#' 1 for the fastest. Systems are ranked even if their counts of ranks, CPUs or
#' threads differ, and a system that ran with two such counts has two ranks. A
#' count in `config` that grows with the nodes, as sacct's CPUs do, does not
#' split a curve. With phases, each later curve also says whether its loss
#' against the baseline grows with size, by the test of [scaling_trend()].
#'
#' @inheritParams summarise_runs
#' @param runs A data frame of [runs] or of summaries. Summaries are judged by
#'   their means.
#' @param along String. The column that holds the size, such as `"nodes"`,
#'   `"ranks"` or `"gpus"`.
#' @param scaling String: `"strong"` or `"weak"`.
#' @param efficiency Number. The least efficiency, in percent, that is enough.
#' @param among Character, or `NULL`. The columns of the key whose values are
#'   ranked. By default this is `system`. If that does not vary, and just one
#'   column of your own in `by` does, it is that column.
#' @param baseline String, or `NULL`. The phase that the others are compared
#'   with. By default it is that of [compare_runs()], if there is one.
#' @param alpha Number. Intervals have the confidence `1 - alpha`.
#' @param x,object A data frame from `summarise_scaling()`.
#' @returns A tibble of class `perfshift_speedup`, with one row for each series,
#'   phase and size. Columns are doubles unless said otherwise. Those that end
#'   in `_low` and `_high` give the interval of the column before them.
#'
#'   * The series columns, with the size among them, then `phase`, `unit`,
#'     `better`, `along` and `scaling` (character).
#'   * `n`, `replicates` and `failed` (integer): the counts of usable runs, of
#'     independent runs or jobs, and of runs that failed or have no value.
#'   * `typical`: the typical value.
#'   * `smallest`: the curve's smallest size, `ideal`: the size over that, and
#'     `speedup`.
#'   * `efficiency`, in percent, with its interval as `conf.low` and
#'     `conf.high`.
#'   * `threshold`: the argument `efficiency`, and `efficient` (logical):
#'     whether it is reached. That is `NA` if the runs are in doubt, or if it is
#'     reached only by those left after many failed.
#'   * `node_hours`: the cost of one `node_hours_per` (character), which is
#'     `"run"` for a time, and `"ns"` for ns/day. It needs a column `nodes`.
#'   * `rank` (integer), `rank_clear` (logical: whether it differs from its
#'     neighbours beyond the noise) and `ranked_by` (character).
#'   * `growth`: by how many percent a later phase's time, over the baseline's,
#'     grows with each doubling of the size.
#'   * `note` (character).
#'
#'   `glance()` returns one row for each curve: its columns, `phase`,
#'   `smallest`, `largest` (the largest size that is efficient enough), its
#'   `efficiency`, `growth` and `finding`, a sentence. `autoplot()` draws the
#'   speedup against the ideal line.
#' @seealso [fit_scaling()] predicts sizes that you have not measured.
#' @order 1
#' @export
#' @examples
#' namd <- subset(study_summaries(cluster = "production"), app == "NAMD")
#' scaling <- summarise_scaling(namd)
#' scaling
#' glance(scaling)
#' autoplot(scaling)
summarise_scaling <- function(
  runs,
  ...,
  by = NULL,
  along = "nodes",
  scaling = c("strong", "weak"),
  efficiency = 70,
  among = NULL,
  baseline = NULL,
  alpha = 0.05
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_string(along)
  scaling <- check_choice(scaling, c("strong", "weak"))
  check_efficiency(efficiency)
  check_probability(alpha)
  hint <- "Name the column that holds the size in {.arg along}."
  check_table(runs, numeric = along, hint = hint)
  index <- index_sizes(runs, by, along)
  result <- index |>
    speedup_index(along, scaling, efficiency, baseline, alpha, among)
  if (!anyDuplicated(curve_of(result))) {
    warn_single_sizes(key_of(result), along)
  }
  result
}

check_efficiency <- function(efficiency, call = caller_env()) {
  # 0.7 is more likely to mean 70% than 0.7%.
  if (!is_number(efficiency) || efficiency <= 1 || efficiency > 100) {
    expected <- "a percentage above 1 and up to 100, such as 70"
    abort_argument(efficiency, expected, "efficiency", call)
  }
}

# `index` must have `along` in its key.
speedup_index <- function(
  index,
  along = "nodes",
  scaling = "strong",
  efficiency = 70,
  baseline = NULL,
  alpha = 0.05,
  among = NULL,
  call = caller_env()
) {
  curves <- find_curves(index, along, curve_columns(index$key, along), call)
  points <- size_points(index, curves, along, call)
  smallest <- points[points$reference, ]
  gain <- speedup_columns(points, smallest, scaling, alpha)

  # Sizes are compared here, not phases, and nothing shows that two sizes pool
  # the same mix of runs. So every doubt that would hold a gate overrules.
  doubts <- find_doubts(index)
  doubts$overrules[!is.na(doubts$reason)] <- overruling[["any"]]
  base <- smallest$lost_pct
  here <- points$lost_pct
  shares <- failure_shares(base, 100 - base, here, 100 - here, points$failed)
  counts <- "%d here, %d at the smallest size"
  counts <- sprintf(counts, points$failed, smallest$failed)
  failures <- failure_doubt(shares, counts, alpha)
  in_reference <- is_true(overrules_any(doubts)[smallest$series])
  doubts <- doubts[points$series, ]
  # A size's own doubt is enough to name.
  is_above <- points$size > smallest$size & !overrules_any(doubts)
  reference_doubt <- new_doubt(
    note_if(in_reference & is_above, "The smallest size is in doubt."),
    "is set against runs that are in doubt",
    overrules = "any"
  )
  efficient <- gain$efficiency >= efficiency - slack
  finding <- c("missed", "met")[1 + efficient]
  judged <- judge(finding, list(failures, doubts, reference_doubt))
  efficient[judged$overruled] <- NA
  # A size that could not be called efficient is not ranked either.
  if_met <- judge(rep("met", nrow(points)), list(failures, doubts))
  value <- typical_interval(points, alpha)
  key <- index$key[points$series, ]
  among <- rival_columns(curves$key, among, call)
  trend <- loss_trend(index, names(curves$key), along, baseline, alpha, call)
  phase <- index$phases[points$phase]
  lines <- tibble(curves$key[points$curve, ], phase)
  changed <- changed_label_notes(index, points$sample, smallest$sample)

  own <- vctrs::data_frame(
    phase = phase,
    points[c("unit", "better")],
    along = along,
    scaling = scaling,
    points[c("n", "replicates", "failed", "typical")],
    typical_low = value$low,
    typical_high = value$high,
    gain,
    threshold = as.double(efficiency),
    efficient = efficient,
    node_hours_columns(points, value, key),
    rank_columns(points, curves$key, among, if_met$overruled, alpha),
    growth_columns(trend, lines, points, if_met$overruled | in_reference),
    note = speedup_notes(points, gain, scaling, judged, failures, changed)
  )
  new_result("speedup", key, own, 1 - alpha, call)
}

# One row for each sample that has a size and has run, sorted by curve, phase
# and size. `line` numbers the curves' phases, `reference` is the row of its
# line's smallest size, and `n_sizes` counts the line's sizes with a value.
size_points <- function(index, curves, along, call) {
  points <- tibble(sample_grid(index), typical_samples(index))
  points$sample <- seq_len(nrow(points))
  series <- points$series
  points$curve <- curves$curve[series]
  points$size <- curves$size[series]
  points$unit <- curves$unit[points$curve]
  points$better <- curves$better[points$curve]
  points$typical <- points$typical * curves$factor[series]
  points$std_error <- points$std_error * curves$factor[series]
  points$note <- index$note[series] %|% curves$note[points$curve]

  unsized <- sum(points$n[is.na(points$size)])
  if (unsized > 0) {
    inform("Left out {unsized} run{?s} with no {.field {along}}.", "dropped")
  }
  ran <- points$n + points$failed > 0 | !is.na(index$note[series])
  points <- points[ran & !is.na(points$size), ]
  if (nrow(points) == 0) {
    abort("No run has a value in {.field {along}}.", "empty", call = call)
  }
  points <- points[order(points$curve, points$phase, points$size), ]
  points$line <- rank_rows(points[c("curve", "phase")])
  valued <- which(points$typical > 0)
  points$reference <- valued[match(points$line, points$line[valued])]
  points$n_sizes <- tabulate(points$line[valued], max(points$line))[points$line]
  points
}

# A program may write its problem's size into `config`, which then puts each
# node count on a curve of its own.
warn_single_sizes <- function(key, along) {
  columns <- curve_columns(key, along)
  joins <- function(column) {
    rest <- key[setdiff(columns, column)]
    vctrs::vec_unique_count(tibble(rest, key[along])) >
      vctrs::vec_unique_count(rest)
  }
  apart <- Filter(joins, columns)
  warn(
    c(
      "No series was measured at two values of {.field {along}}.",
      i = if (length(apart) > 0) {
        "{.field {apart[1]}} keeps the sizes apart. If they belong together,
         give {setting('by', union(setdiff(columns, apart[1]), along))}."
      }
    ),
    "unpaired"
  )
}
