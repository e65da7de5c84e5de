# A loss that the runs show plainly, though a test may not confirm it: eight of
# twenty runs took twice as long, say. It holds the gate.

# A run is far beyond the baseline's worst at this many times the baseline's
# range, on logs.
far_ranges <- 3

# For each pair, how its runs show a large loss, or `NA`. `sorted` is from
# `sort_samples()`.
find_large_losses <- function(sorted, pairs, better) {
  reasons <- rep(NA_character_, nrow(pairs))
  # Most pairs have no two runs that are so far apart.
  ends <- \(f, at) f(at[pairs$before], at[pairs$after])
  least <- ends(pmin, sample_value(sorted, 1))
  most <- ends(pmax, sample_value(sorted, sorted$n))
  is_wide <- is_true(most > least * (1 + notable_loss_pct / 100) | least <= 0)
  # Where the direction is unknown, a move either way may be a loss.
  for (direction in c("lower", "higher")) {
    at <- which(is_wide & better %in% c(direction, NA) & is.na(reasons))
    side <- \(sample) run_costs(sorted, sample[at], direction)
    reasons[at] <- large_loss(side(pairs$before), side(pairs$after))
  }
  reasons
}

large_loss <- function(before, after) {
  notable <- 1 + notable_loss_pct / 100
  beyond <- function(later, earlier, factor = notable) {
    is_true(later - earlier > (factor - 1 + slack) * abs(earlier))
  }
  far <- pmax(notable, abs(before$worst / before$best)^far_ranges, na.rm = TRUE)
  over <- sprintf("over %d%% worse", notable_loss_pct)
  typical <- beyond(after$median, before$median) &
    beyond(after$best, before$best)
  most <- beyond(after$median, before$worst)
  tail <- beyond(after$mean, before$mean) &
    beyond(after$second_worst, before$worst, far)
  several <- "its mean is %s, with several runs far beyond the earlier ones"
  first_known(
    note_if(typical, "its median and its best run are %s", over),
    note_if(most, "its median is %s than any earlier run", over),
    note_if(tail, several, over)
  )
}

# The `best`, `median`, `mean`, `second_worst` and `worst` of each of `samples`,
# as costs. The cost of a rate is the time for one unit of work, 1 / rate.
run_costs <- function(sorted, samples, better) {
  runs <- lapply(sorted[c("start", "n", "mean")], `[`, samples)
  runs$value <- sorted$value
  if (better == "higher") {
    rates <- sample_members(sorted$value, runs)
    # A rate of zero costs more than any other, but must stay a number.
    cost <- 1 / pmax(rates$value, sqrt(.Machine$double.xmin))
    runs <- sort_groups(cost, rates$sample, length(samples))
  }
  list(
    best = sample_value(runs, 1),
    median = sample_quantile(runs, 0.5),
    mean = runs$mean,
    second_worst = sample_value(runs, replace(runs$n - 1, runs$n < 2, NA)),
    worst = sample_value(runs, runs$n)
  )
}

# A paired test is about the typical block, and would miss one that crashed or
# tripled. For each pair, this names such a block, or is `NA`. `blocks` has each
# one's `pair`, `labels` and `n_later` replicates, and `sides` has its runs.
block_losses <- function(blocks, sides, index, pairs, margin) {
  # Among many noisy blocks, only a gap between the phases' runs shows a loss.
  rise <- \(from, to) percent_change(from[c(TRUE, FALSE)], to[c(FALSE, TRUE)])
  least <- sample_value(sides, 1)
  most <- sample_value(sides, sides$n)
  gap <- pmax(rise(most, least), 0) + pmin(rise(least, most), 0)
  loss <- measured_loss(gap, index$better[pairs$series[blocks$pair]])
  lost <- lost_runs(index)
  pair <- match(sample_number(index, lost$series, lost$phase), pairs$after)
  failed <- tibble(pair, labels = lost$run[names(blocks$labels)])
  # A run may crash before it names its block, and so counts for any block.
  loose <- tabulate(pair[!vctrs::vec_detect_complete(failed)], nrow(pairs))
  failed <- tabulate(vctrs::vec_match(failed, blocks[1:2]), nrow(blocks))
  loss[blocks$n_later + failed < 2] <- NA
  loss[blocks$n_later == 0 & failed + loose[blocks$pair] > 1] <- Inf
  loss[!vctrs::vec_detect_complete(blocks$labels)] <- NA
  worst <- group_first(blocks$pair, nrow(pairs), -loss)
  loss <- loss[worst]
  note_if(
    loss > max(margin, notable_loss_pct) + slack,
    "in the block \"%s\", every later run %s",
    full_labels(vctrs::vec_slice(blocks$labels, worst)),
    ifelse(loss == Inf, "failed", sprintf("lost %.0f%% or more", loss))
  )
}
