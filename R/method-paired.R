# Tests on the log ratios of blocks: signed ranks, or a t-test where ranks
# cannot work.

method_paired <- function() {
  new_method(
    "paired",
    label = "Paired",
    title = "a paired test of the blocks",
    estimate = "the typical ratio within a block",
    applies = function(pairs) pairs$blocked & pairs$blocks$n >= 2,
    run = paired_test,
    priority = 5
  )
}

paired_test <- function(pairs, value, alpha) {
  blocks <- pairs$blocks
  test <- signed_rank_test(value, blocks, alpha)
  # A t-test needs spread, so only ranks can judge ratios that are all the same.
  ranks_fail <- test$smallest_p > alpha | is_coarse(pairs$step)
  by_t <- blocks$sd > slack & ranks_fail
  t_test <- mean_ratio_test(blocks[by_t, ], alpha)
  test[by_t, names(t_test)] <- t_test
  test$note[by_t] <- NA
  tibble(test, pair_medians(pairs, value), step = pairs$step)
}

signed_rank_test <- function(value, blocks, alpha) {
  ranks <- signed_ranks(value, blocks)
  n <- blocks$n
  n_averages <- n * (n + 1) / 2
  middle <- (n_averages + 1) / 2
  # Where the interval starts among the sorted Walsh averages.
  sd <- sqrt(n * (n + 1) * (2 * n + 1) / 24)
  low <- floor(n_averages / 2 - stats::qnorm(1 - alpha / 2) * sd + 0.5)
  low[n < 50] <- on_distinct(n[n < 50], \(n) stats::qsignrank(alpha / 2, n))
  position <- cbind(floor(middle), ceiling(middle), low, n_averages + 1 - low)
  ln_ratio <- select_walsh(value, blocks$start, n, position)
  tibble(
    estimate = percent_from_ln((ln_ratio[, 1] + ln_ratio[, 2]) / 2),
    conf.low = percent_from_ln(ln_ratio[, 3]),
    conf.high = percent_from_ln(ln_ratio[, 4]),
    statistic = ranks$v,
    p.value = signed_rank_p(ranks),
    df = n - 1,
    direction = sign(ranks$v - ranks$n * (ranks$n + 1) / 4),
    smallest_p = replace(signed_rank_p(ranks, v = 0), ranks$n == 0, 0),
    note = note_if(low < 1, "Too few blocks for a rank interval.")
  )
}

mean_ratio_test <- function(blocks, alpha) {
  ratio_t_test(blocks$mean, blocks$sd / sqrt(blocks$n), blocks$n - 1, alpha)
}

# `v` sums the ranks of the rises. `n` leaves out the blocks that did not move.
signed_ranks <- function(value, blocks) {
  members <- sample_members(value, blocks)
  moved <- members$value != 0
  pair <- members$sample[moved]
  # Equal ratios can have logs that differ in the last digit.
  rank <- mid_ranks(signif(abs(members$value[moved]), 12), pair)
  total <- function(x) group_sum(x, pair, nrow(blocks))
  n <- as.double(tabulate(pair, nrow(blocks)))
  squares <- total(rank^2)
  tibble(
    n = n,
    v = total(rank * (members$value[moved] > 0)),
    sd = sqrt(squares) / 2,
    exact = n < 50 & n == blocks$n & squares == n * (n + 1) * (2 * n + 1) / 6
  )
}

signed_rank_p <- function(ranks, v = ranks$v) {
  total <- ranks$n * (ranks$n + 1) / 2
  tail <- pmin(v, total - v)
  one_sided <- stats::pnorm(pmin(0, tail + 0.5 - total / 2) / ranks$sd)
  at <- ranks$exact
  one_sided[at] <- for_distinct(stats::psignrank, q = tail[at], n = ranks$n[at])
  # However the ranks are tied, all signs agree by chance this often.
  pmin(1, 2 * pmax(one_sided, 2^-ranks$n, na.rm = TRUE))
}
