# Each block's own change, for the plots.

# A table of runs with a row for each block and later phase, whose `value` is
# the change of that block's median in percent. Its attribute `key` names the
# columns that identify a series.
block_changes <- function(runs, by, block, baseline, call = caller_env()) {
  check_runs_table(runs, "phase", call = call)
  check_block(runs, block, call)
  index <- index_runs(runs, by, call, without = block)
  pairs <- pair_samples(index, baseline, call)
  # Blocks that share a job count as one in a test, but each is drawn.
  rules <- list(block = block, dependence = "none")
  found <- find_replicates(index, pairs, rules)
  blocks <- sample_members(found$value, found$blocks)
  if (length(blocks$value) == 0) {
    abort("No block has runs in both phases.", "empty", call = call)
  }
  left_out <- sum(found$blocks$unmatched)
  if (left_out > 0) {
    text <- "Left out {left_out} block{?s}, unmatched or without a ratio."
    inform(text, "dropped")
  }
  pairs <- pairs[blocks$sample, ]
  changes <- tibble(
    index$key[pairs$series, ],
    # With the baseline among the levels, each phase keeps its colour.
    phase = factor(index$phases[pairs$phase], index$phases),
    value = percent_from_ln(blocks$value),
    unit = "%"
  )
  structure(changes, key = names(index$key))
}
