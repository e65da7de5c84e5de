# In which order commands run, and when enough rounds have been made.

first_look <- 5
look_count <- 5

# The rounds after which measuring may stop: 5, 10, 20, 40 and 60 by default.
# There are never more than five, which is what the interval allows for.
look_rounds <- function(max_runs) {
  doubling <- first_look * 2^(0:30)
  utils::tail(c(doubling[doubling < max_runs], max_runs), look_count)
}

# For each round, the commands' positions in random order.
draw_orders <- function(commands, rounds, seed) {
  if (!is.null(seed)) {
    state <- globalenv()$.Random.seed
    on.exit(rlang::env_bind(
      globalenv(),
      .Random.seed = state %||% rlang::zap()
    ))
    set.seed(seed, "Mersenne-Twister", sample.kind = "Rejection")
  }
  replicate(rounds, sample.int(commands), simplify = FALSE)
}

# One row for each series and phase that shares a round with the baseline: its
# `label`, its interval, its `outcome`, and whether `invocation` added to it.
round_estimates <- function(runs, invocation, baseline, alpha, tolerance) {
  index <- index_runs(runs, NULL)
  logs <- vctrs::vec_split(
    index$value,
    tibble(series = series_of(index), runs[c("invocation", "round", "phase")])
  )
  medians <- vapply(logs$val, stats::median, 0)
  logs <- tibble(logs$key, value = log(pmax(medians, 0)))
  block <- c("series", "invocation", "round")
  base <- logs[logs$phase == baseline, ]
  logs <- logs[logs$phase != baseline, ]
  logs$value <- logs$value -
    base$value[vctrs::vec_match(logs[block], base[block])]
  logs <- logs[is.finite(logs$value), ]

  pairs <- vctrs::vec_split(logs, logs[c("series", "phase")])
  each <- function(f) vapply(pairs$val, \(pair) f(pair$value), 0)
  interval <- rounds_interval(each(length), each(mean), each(sd), alpha)
  series <- pairs$key$series
  tibble(
    label = paste(
      series_labels(index$key)[series],
      pairs$key$phase,
      sep = ", "
    ),
    interval,
    outcome = rounds_outcome(
      interval,
      tolerance_of(index$key, tolerance)[series]
    ),
    current = vapply(pairs$val, \(pair) invocation %in% pair$invocation, NA)
  )
}

# A figure that never varies, such as a count of steps, will not be settled by
# more rounds.
is_settled <- function(estimates) {
  !is.na(estimates$outcome) |
    is_true(estimates$conf.low == estimates$conf.high)
}

# Shows the largest change, among those that are still open if there are any.
announce_round <- function(round, rounds, estimates) {
  settled <- is_settled(estimates)
  shown <- estimates[order(settled, -abs(estimates$estimate))[1], ]
  interval <- format_interval(shown$conf.low, shown$conf.high)
  inform(
    paste0(
      "Round {round} of at most {rounds}: {shown$label}
       {format_percent(shown$estimate)}",
      if (nzchar(interval)) " ({interval})",
      if (length(settled) > 1) "; {sum(!settled)} of {length(settled)} open"
    ),
    "progress"
  )
}
