#' Check runs against targets
#'
#' @description
#' Use this to accept a new machine, or to check that a repaired node is back to
#' speed. It needs no earlier runs, only a table of what was promised.
#'
#' ```r
#' runs <- data.frame(app = "solve", value = c(119, 120, 121), unit = "s")
#' targets <- data.frame(app = c("solve", "mesh"), value = 100, unit = "s")
#' compare_targets(runs, targets, tolerance = 5)
#' #> # 1 of 2 targets is missed; 1 has no runs. The widest miss is solve, at
#' #> # 120.0 s against a target of 100.0 (+20.0%).
#' #> series  target  typical  units  off by         interval  verdict
#' #> solve    100.0    120.0  s      +20.0%  +17.5 to +22.5%  missed
#' #> mesh     100.0           s                               no runs
#' ```
#'
#' In the [shell][command-line], this is `perfshift compare runs.csv --targets
#' targets.csv`. To judge each host by itself, add `host` to `by`.
#'
#' # The table of targets
#'
#' The target is in the column `target`, or else in `value`. In a file for
#' `--targets`, a heading such as `max_seconds` or `Time limit (s)` also holds
#' targets, and gives their unit. `max_latency_us` is for the metric
#' `latency_us`, unless the runs have one of that very name. Every row is a
#' target, even one called `total`, and a column such as `status` is ignored. In
#' R, read such a file with [read.csv()], since [read_runs()] takes its rows for
#' runs. These columns are optional:
#'
#' * `unit`. A target of 2 min is converted for runs in seconds. Without a unit,
#'   the target is taken to be in that of the runs.
#' * `tolerance`, in percent. It replaces the argument for that row. In a
#'   workbook, type 5% as 5.
#' * `better`, for runs whose [direction][runs] is not known.
#' * Any columns that the runs have too, such as `app`, `nodes`, `host` or
#'   `phase`. A target holds for every series that agrees with it in these, and
#'   they join the key. An empty cell agrees with anything. Where two targets
#'   fit a series, the one with more cells filled in holds.
#'
#' Each phase is judged by itself. A message counts the series with no target.
#'
#' # Which runs are judged
#'
#' Where a series has run on three days or more, a target is judged on its
#' current level: the runs since its last shift, as [current_status()] finds it.
#'
#' Good runs on some hosts do not undo the bad runs of others. A day with runs
#' on five hosts or more is a sweep. If swept hosts have not run since the
#' shift, the mean and the median of all hosts must meet the target too. Each
#' counts once, by its current runs or else by its newest. So drop the runs of
#' hosts that you have retired.
#'
#' A target is not met if the series has stopped while others go on, if its
#' newest run failed, if a run is dated in the future, or if the newest runs
#' show a loss and one of them misses it. Without times, all runs are judged.
#'
#' # Verdicts
#'
#' The typical value is the mean of the replicates without their lowest and
#' highest fifth, with Yuen's interval. The runs of one job count once, by their
#' median. The interval is widened where neighbouring runs are alike. The limit
#' is the target, made easier by the tolerance: 105 s for 100 s and 5%.
#'
#' * `"met"`: the whole interval is within the limit, and so is the plain mean.
#' * `"missed"`: the whole interval is beyond the limit.
#' * `"unclear"`: anything else. So is what would be met if over a tenth of the
#'   runs failed, since those that are left may be the lucky ones.
#' * `"no runs"`: no run agrees with the target.
#'
#' Two runs give a very wide interval. So a target is also met, or missed, if
#' every replicate is over 25% to that side of the limit. A single run has no
#' interval. It is judged by its value, and `method` and `note` say so.
#'
#' @inheritParams summarise_runs
#' @param targets A data frame of targets, as described below.
#' @param tolerance Numeric. By how many percent a series may be worse than its
#'   target and still meet it. It may be named as in [compare_runs()].
#' @param alpha Number. Intervals have the confidence `1 - alpha`.
#' @param x,object A data frame from `compare_targets()`.
#' @returns A tibble of class `perfshift_targets`, with one row for each series
#'   and phase that has a target, and one for each target that has no runs:
#'
#'   * the series columns, then `phase`, `unit` and `better` (character);
#'   * `target` and `tolerance` (double);
#'   * `n`, `replicates` and `failed` (integer): the counts of usable runs, of
#'     independent runs or jobs, and of runs that failed or have no value;
#'   * `typical` (double), and its percent difference from the target as
#'     `estimate`, `conf.low` and `conf.high`;
#'   * `method` (`"trimmed mean"` or `"single run"`), `verdict` and `note`;
#'   * `gate_status` (integer: 0, 1 or 3) and `gate_reason` (character);
#'   * `time_start`: of the first run that was judged, if earlier ones were left
#'     out; and `time_last`: of the newest usable run.
#'
#'   `glance()` returns one row with the counts `n_targets`, `n_met`,
#'   `n_missed`, `n_unclear` and `n_no_runs`. `autoplot()` draws each difference
#'   with its interval.
#' @order 1
#' @export
#' @examples
#' # Made-up runs
#' runs <- data.frame(
#'   app = "stream",
#'   host = rep(c("cn01", "cn02"), each = 3),
#'   value = c(201, 203, 202, 171, 170, 173),
#'   unit = "GB/s"
#' )
#' targets <- data.frame(app = "stream", value = 200, unit = "GB/s")
#' compare_targets(runs, targets, by = c("app", "host"), tolerance = 5)
compare_targets <- function(
  runs,
  targets,
  ...,
  by = NULL,
  tolerance = 1,
  alpha = 0.05
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_runs_table(runs)
  as_argument_error(rlang::check_required(targets))
  check_tolerance(tolerance)
  check_probability(alpha)
  targets <- as_targets(targets)
  key <- targets_key(runs, targets, by)
  index <- index_runs(runs, key, tolerance = tolerance)
  targets_index(index, targets, alpha)
}

# `index` must have been made with the key from `targets_key()`.
targets_index <- function(index, targets, alpha = 0.05, call = caller_env()) {
  targets <- as_targets(targets, call)
  matched <- match_targets(index, targets, call)
  grid <- sample_grid(index)[matched$sample, ]
  # It may be only the target that says whether lower or higher is better.
  index$better[grid$series] <- matched$better
  now <- at_current_level(index, call)
  samples <- tibble(typical_samples(now$index), now = now$samples)
  samples <- samples[matched$sample, ]
  samples$typical[!matched$comparable] <- NA
  doubts <- find_doubts(index)[grid$series, ]
  judged <- set_against_targets(samples, matched, doubts, alpha)

  own <- vctrs::data_frame(
    phase = index$phases[grid$phase],
    matched[c("unit", "better", "target", "tolerance")],
    samples[c("n", "replicates", "failed", "typical")],
    judged,
    samples$now[c("time_start", "time_last")]
  )
  own$note <- index$note[grid$series] %|% own$note
  rows <- with_key(index$key[grid$series, ], own, call)
  unmatched <- targets[attr(matched, "unmatched"), ]
  if (nrow(unmatched) > 0) {
    rows <- vctrs::vec_rbind(rows, targets_without_runs(index, unmatched))
  }
  key <- setdiff(names(rows), names(own))
  new_result("targets", rows[key], rows[names(own)], 1 - alpha, call)
}

# With every replicate this many percent to one side of the limit, no interval
# is needed.
plain_gap_pct <- 25

set_against_targets <- function(samples, matched, doubts, alpha) {
  now <- samples$now
  single <- samples$replicates == 1
  interval <- typical_interval(samples, alpha)
  percent <- \(value) percent_change(matched$target, value)
  directed <- !is.na(cost_sign(matched$better))
  # How far `x` is on the bad side of the limit, in the runs' unit. Where the
  # direction is not known, either side may be the bad one.
  allowed <- abs(matched$target) * (matched$tolerance + slack) / 100
  excess <- \(x) measured_loss(x - matched$target, matched$better) - allowed
  low <- excess(interval$low)
  high <- excess(interval$high)
  least <- excess(samples$least)
  most <- excess(samples$most)
  gap <- ifelse(single, 0, abs(matched$target) * plain_gap_pct / 100)
  missed <- directed & is_true(pmin(low, high) > 0 | pmin(least, most) > gap)
  within <- is_true(pmax(low, high) <= 0 | pmax(least, most) <= -gap)
  open <- !within & !missed

  # The first reason that applies is the one that is given.
  is_time <- measures_time(matched$unit, matched$better) & matched$target > 0
  obstacle <- first_known(
    note_if(samples$n == 0 & samples$failed > 0, "no run succeeded"),
    matched$problem,
    note_if(
      is_time & samples$typical <= 0,
      "the runs took no time, and so did no work"
    ),
    replace(why_not_met(samples, excess), !within, NA),
    note_if(open & !directed, "it is not known if lower or higher is better"),
    note_if(open, "the interval reaches both sides of the limit")
  )
  finding <- c("met", "missed")[1 + missed]
  finding[!is.na(obstacle)] <- "unclear"
  tried <- samples$n + samples$failed
  finding[tried == 0] <- "no runs"
  obstacle[finding != "unclear"] <- NA
  # A target has no baseline, so its runs are set against none that failed.
  lost <- samples$lost_pct
  shares <- failure_shares(0, 0, lost * (samples$n > 0), 100 - lost)
  failures <- failure_doubt(shares, sprintf("%d of %d", samples$failed, tried))
  judged <- judge(finding, list(failures, doubts), obstacle, unsure = "unclear")
  furthest <- ifelse(least > most, samples$least, samples$most)
  method <- c("trimmed mean", "single run")[1 + single]
  tibble(
    estimate = percent(samples$typical),
    conf.low = percent(interval$low),
    conf.high = percent(interval$high),
    method = replace(method, samples$n == 0, NA),
    judged["verdict"],
    note = join_notes(
      note_if(!is.na(obstacle), "Cannot tell, since %s.", obstacle),
      note_if(
        now$n_old > 0,
        "Judged on the runs since its shift on %s, and not on the %d before.",
        format_day(now$time_start),
        now$n_old
      ),
      note_if(single, "A single run or job, judged by its value alone."),
      note_if(
        judged$verdict == "met" & excess(furthest) > 0,
        "The worst run is %s from the target.",
        format_percent(percent(furthest))
      ),
      failed_note(samples$failed),
      doubt_text(judged)
    ),
    judged[c("gate_status", "gate_reason")]
  )
}

# Why `samples` whose typical value is within the limit may still not pass, or
# `NA`. `excess()` says how far a value is beyond that limit.
why_not_met <- function(samples, excess) {
  now <- samples$now
  by_hosts <- pmax(excess(now$host_mean), excess(now$host_median))
  first_known(
    note_if(
      excess(samples$mean) > 0,
      "the typical run meets the target, but the mean does not"
    ),
    note_if(
      now$n_absent > 0 & by_hosts > 0,
      paste(
        "it is missed if each host counts as it last ran, and %d of them last",
        "ran before the shift. Run those again, or drop their runs, as",
        "--from does in the shell"
      ),
      now$n_absent
    ),
    note_if(now$stopped, "the series has stopped running"),
    note_if(now$ahead, "a run is dated in the future"),
    note_if(now$failed, "its newest run failed"),
    note_if(
      excess(now$worst) > 0,
      "its newest runs show a loss, and one of them misses the target"
    )
  )
}

targets_without_runs <- function(index, targets) {
  columns <- intersect(names(index$key), target_labels(targets))
  labels <- Map(as_label_of, targets[columns], index$key[columns], columns)
  tibble(
    tibble::new_tibble(labels, nrow = nrow(targets)),
    phase = as.character(column_or(targets, "phase", NA)),
    targets[c("unit", "better", "tolerance")],
    target = targets$value,
    n = 0L,
    replicates = 0L,
    failed = 0L,
    judge("no runs")[judged_columns]
  )
}

# A target's label in a type that can be joined to the runs' `column`.
as_label_of <- function(label, column, name) {
  label <- filled_text(label)
  if (!is.numeric(column)) {
    return(label)
  }
  number <- suppressWarnings(as.double(label))
  wrong <- label[is.na(number) & !is.na(label)]
  if (length(wrong) > 0) {
    abort(
      c(
        "A target has {.val {wrong[1]}} in {.field {name}}, where the runs have
         numbers.",
        i = "Give one number, or leave the cell empty to fit any."
      ),
      "column",
      call = NULL
    )
  }
  number
}
