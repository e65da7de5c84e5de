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
    state <- globalenv()$.Random.seed %||% rlang::zap()
    on.exit(rlang::env_bind(globalenv(), .Random.seed = state))
    set.seed(seed, "Mersenne-Twister", sample.kind = "Rejection")
  }
  replicate(rounds, sample.int(commands), simplify = FALSE)
}

# A number that never varies, such as a count of steps, will not be settled by
# more rounds.
is_settled <- function(comparison) {
  comparison$verdict != "inconclusive" |
    is_true(comparison$conf.low == comparison$conf.high)
}
