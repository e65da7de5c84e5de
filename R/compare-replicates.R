# Arranges the index's replicates into pairs, side by side.

# For each pair:
# * `before` and `after`, which point into the sorted `value`, and `means`,
#   which likewise describes the means of their replicates;
# * `order`, from `order_inflation()`, and `swings`, from `slow_swings()`;
# * `blocks`, from `pair_blocks()`.
find_replicates <- function(index, pairs, rules) {
  n <- nrow(pairs)
  by_job <- rules$dependence != "none"
  job <- if (by_job) index$runs[["job"]]
  may_merge <- by_job && !is.null(job %||% iterated_run(index$runs))
  replicates <- if (may_merge) side_rows(index, pairs, phase_replicates)
  if (all(replicates$runs == 1L)) {
    # The runs are the replicates, and the index has them sorted and in order.
    sample <- c(rbind(pairs$before, pairs$after))
    sorted <- sort_samples(index)
    sides <- means <- lapply(sorted[side_columns], `[`, sample)
    trends <- vctrs::vec_slice(phase_trends(index, rules$dependence), sample)
  } else {
    sorted <- sort_groups(replicates$value, replicates$side, 2L * n)
    sides <- sorted[side_columns]
    means <- sort_groups(replicates$mean, replicates$side, 2L * n)[side_columns]
    place <- match(replicates$row, order_phases(index, rules$dependence))
    placed <- replicates[order(replicates$side, place, na.last = NA), ]
    trends <- order_moments(placed$value, tabulate(placed$side, 2L * n))
    swings <- c("drift", "bend")
    trends[swings] <- order_moments(placed$mean, trends$n)[swings]
  }

  value <- sorted$value
  blocks <- no_blocks(n)
  if (!is.null(rules$block)) {
    rows <- side_rows(index, pairs, function(index, phases) {
      rows <- finite_rows(index, which(phase_of(index) %in% phases))
      merge_runs(index, rows, unit = NULL)
    })
    blocks <- pair_blocks(rows, index, pairs, job, rules)
    blocks$table$start <- blocks$table$start + length(value)
    value <- c(value, blocks$value)
  }

  rlang::list2(
    value = value,
    !!!by_side(sides),
    means = by_side(means),
    order = order_inflation(trends),
    swings = slow_swings(trends),
    blocks = blocks$table
  )
}

# The rows that `replicates_of(index, phases)` gives, each with its `side`. With
# several later phases, the baseline's rows come once for each.
side_rows <- function(index, pairs, replicates_of) {
  baseline <- sample_grid(index)$phase[pairs$before[1]]
  parts <- lapply(split(seq_len(nrow(pairs)), pairs$phase), function(at) {
    side <- rep(NA_integer_, sample_count(index))
    side[pairs$before[at]] <- 2L * at - 1L
    side[pairs$after[at]] <- 2L * at
    rows <- replicates_of(index, sort(c(baseline, pairs$phase[at[1]])))
    rows$side <- side[rows$sample]
    rows
  })
  Reduce(vctrs::vec_rbind, parts)
}

side_columns <- c("start", "n", "mean", "sd")

# `sides` has a row for each side. Returns a table for `before` and for `after`.
by_side <- function(sides) {
  sides <- vctrs::new_data_frame(sides)
  later <- is_later(seq_len(nrow(sides)))
  lapply(list(before = !later, after = later), vctrs::vec_slice, x = sides)
}
