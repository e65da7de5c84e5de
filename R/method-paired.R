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
  if (any(pairs$in_rounds)) {
    return(rounds_test(blocks, alpha, pairs$n_tests[1]))
  }
  ranks <- signed_ranks(value, blocks)
  too_few <- signed_rank_p(ranks, v = 0) > pairs$level & ranks$n > 0
  # A t-test needs spread, so only ranks can judge ratios that are all the same.
  by_t <- blocks$sd > slack & (too_few | is_coarse(pairs$step))

  n_averages <- blocks$n * (blocks$n + 1) / 2
  middle <- (n_averages + 1) / 2
  low <- signed_rank_position(blocks$n, alpha)
  position <- cbind(floor(middle), ceiling(middle), low, n_averages + 1 - low)
  logs <- select_walsh(value, blocks$start, blocks$n, position)
  test <- tibble(
    estimate = percent_from_log((logs[, 1] + logs[, 2]) / 2),
    conf.low = percent_from_log(logs[, 3]),
    conf.high = percent_from_log(logs[, 4]),
    statistic = ranks$v,
    p.value = signed_rank_p(ranks),
    direction = sign(ranks$v - ranks$n * (ranks$n + 1) / 4),
    note = note_if(low < 1, "Too few blocks for a rank interval."),
    too_few = too_few,
    step = NA_real_
  )
  test[by_t, ] <- mean_ratio_test(blocks[by_t, ], alpha)
  test$step <- pairs$step
  test
}

# The interval on which `measure_runs()` stopped, which allows for its looks.
rounds_test <- function(blocks, alpha, n_tests) {
  tibble(
    rounds_interval(blocks$n, blocks$mean, blocks$sd, alpha, n_tests),
    direction = sign(blocks$mean),
    note = "Paired by round; the interval allows for stopping early.",
    too_few = FALSE,
    step = NA_real_
  )
}

mean_ratio_test <- function(blocks, alpha) {
  log_t_test(blocks$mean, blocks$sd / sqrt(blocks$n), blocks$n - 1, alpha)
}

# `v` sums the ranks of the rises. `n` leaves out the blocks that did not move.
signed_ranks <- function(value, blocks) {
  own <- sample_members(value, blocks)
  moved <- own$value != 0
  pair <- own$sample[moved]
  # Equal ratios can have logs that differ in the last digit.
  rank <- mid_ranks(signif(abs(own$value[moved]), 12), pair)
  total <- function(x) group_sum(x, pair, nrow(blocks))
  n <- as.double(tabulate(pair, nrow(blocks)))
  squares <- total(rank^2)
  tibble(
    n = n,
    v = total(rank * (own$value[moved] > 0)),
    sd = sqrt(squares) / 2,
    exact = n < 50 & n == blocks$n & squares == n * (n + 1) * (2 * n + 1) / 6
  )
}

signed_rank_p <- function(ranks, v = ranks$v) {
  total <- ranks$n * (ranks$n + 1) / 2
  tail <- pmin(v, total - v)
  one_sided <- stats::pnorm(pmin(0, tail + 0.5 - total / 2) / ranks$sd)
  one_sided[ranks$exact] <- for_distinct(
    stats::psignrank,
    q = tail[ranks$exact],
    n = ranks$n[ranks$exact]
  )
  # However the ranks are tied, all signs agree by chance this often.
  pmin(1, 2 * pmax(one_sided, 2^-ranks$n, na.rm = TRUE))
}

# Where the interval starts among the sorted Walsh averages.
signed_rank_position <- function(n, alpha) {
  sd <- sqrt(n * (n + 1) * (2 * n + 1) / 24)
  position <- floor(n * (n + 1) / 4 - stats::qnorm(1 - alpha / 2) * sd + 0.5)
  exact <- n < 50
  position[exact] <- for_distinct(
    function(n) stats::qsignrank(alpha / 2, n),
    n = n[exact]
  )
  position
}
