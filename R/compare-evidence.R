# The evidence on each pair: all that can be known from its own series' runs.
# What depends on the other series is left to `conclude()`.

# One row per pair. `samples` describes each of the index's samples, and `...`
# has what was found from the runs or their summaries.
new_evidence <- function(index, pairs, samples, ...) {
  series <- pairs$series
  hours <- index$runs[["node_hours"]]
  node_hours <- NA_real_
  if (is.numeric(hours)) {
    known <- sort_groups(as.double(hours), index$sample, sample_count(index))
    node_hours <- (known$n * known$mean)[pairs$before]
  }
  vctrs::data_frame(
    key = vctrs::vec_slice(index$key, series),
    baseline = index$phases[sample_grid(index)$phase[pairs$before]],
    phase = index$phases[pairs$phase],
    unit = index$unit[series],
    better = index$better[series],
    tolerance = index$tolerance[series],
    unit_note = index$note[series],
    size = series_size(index)[series],
    node_hours = node_hours,
    before = vctrs::vec_slice(samples, pairs$before),
    after = vctrs::vec_slice(samples, pairs$after),
    losses = compare_losses(index, pairs),
    ...
  )
}

gather_evidence <- function(index, pairs, rules) {
  sorted <- sort_samples(index)
  samples <- vctrs::new_data_frame(sorted[c("n", "dropped", "mean", "sd")])
  samples$median <- sample_quantile(sorted, 0.5)
  replicates <- find_replicates(index, pairs, rules)
  tests <- test_replicates(replicates, rules)
  blocks <- replicates$blocks
  before <- pairs$before
  after <- pairs$after
  changes <- new_changes(pairs$series, before, before + 1, after, after + 1)
  ignore <- within_blocks(index$runs, rules$block)
  # A named test takes no blocks, so none must be advised.
  ignore <- ignore %||% if (rules$test != "auto") character()
  tolerance <- index$tolerance[pairs$series]
  new_evidence(
    index,
    pairs,
    samples,
    doubts = find_doubts(index, ignore = ignore, changes = changes),
    unsteady = find_unsteady(index, pairs),
    tests = tests,
    blocks = blocks[c("n", "mean", "sd", "loss")],
    swings = replicates$swings,
    replicates_before = ifelse(blocks$blocked, blocks$n, replicates$before$n),
    replicates_after = ifelse(blocks$blocked, blocks$n, replicates$after$n),
    large_loss = find_large_losses(sorted, pairs, index$better[pairs$series]),
    mean_agrees = means_agree(replicates, tests, tolerance, rules),
    replicate_note = replicate_notes(index, pairs, replicates, tests, rules)
  )
}

test_replicates <- function(replicates, rules) {
  pairs <- vctrs::data_frame(
    !!!replicates[c("before", "after", "blocks", "order")],
    blocked = replicates$blocks$blocked,
    noise = rules$noise %||% NA_real_
  )
  present <- pairs$before$n > 0 & pairs$after$n > 0
  pairs <- keep_rows(pairs, present)
  tests <- test_samples(pairs, replicates$value, rules$test, rules$alpha)
  restore_rows(tests, present)
}

# Ranks do not see a slow tail, so a change that they put within the tolerance
# must have the ratio of the means there too. This is `FALSE` where it is not.
means_agree <- function(replicates, tests, tolerance, rules) {
  agrees <- rep(TRUE, nrow(tests))
  at <- which(is_within(tests, tolerance))
  if (rules$test != "auto" || rules$in_rounds || length(at) == 0) {
    return(agrees)
  }
  means <- lapply(replicates$means, vctrs::vec_slice, at)
  blocks <- vctrs::vec_slice(replicates$blocks, at)
  ln_ratio <- log(means$after$mean / means$before$mean)
  ln_ratio[blocks$blocked] <- blocks$of_means$mean[blocks$blocked]

  point <- percent_from_ln(ln_ratio)
  interval <- vctrs::data_frame(conf.low = point, conf.high = point)
  plain <- !blocks$blocked & can_test(means$before) & can_test(means$after)
  welch <- welch_test(means$before[plain, ], means$after[plain, ], rules$alpha)
  interval[plain, ] <- welch[names(interval)]
  paired <- blocks$blocked & blocks$of_means$n > 1
  by_block <- mean_ratio_test(blocks$of_means[paired, ], rules$alpha)
  interval[paired, ] <- by_block[names(interval)]
  widen <- function(end) {
    reach <- ln_from_percent(end) - ln_ratio
    percent_from_ln(ln_ratio + tests$widening[at] * reach)
  }
  replace(agrees, at, is_within(lapply(interval, widen), tolerance[at]))
}

is_within <- function(interval, tolerance) {
  limit <- tolerance + slack
  is_true(interval$conf.low >= -limit & interval$conf.high <= limit)
}
