# Finds the shifts of each series, looking back over its whole history.

# The runs that must come before a spike, and before the CUSUM starts. With
# fewer, their range and their autocorrelation are too uncertain.
spike_history <- 20L
shift_history <- 30L

# The default of `min_runs` in find_shifts().
usual_min_runs <- 5

# `history` has the `runs`, each with its `series` and `value`, in order. For
# each series, it has their count `n` and the count in front of them, `start`.
# The result has:
# * `shifts`: each one's `series`, and what `size_cuts()` says of it.
# * `series`: each one's `start` and count `n` of the runs that were searched,
#   how many `unsettled` runs follow those, the `inflation` of a mean's variance
#   by autocorrelation, and whether it is taken `on_ln`, as it is if all its
#   values are positive.
# * `scaled`: the values, as logarithms where they are taken so.
search_history <- function(history, alpha, min_runs) {
  name <- paste("search", alpha, min_runs)
  once(history, name, search_values(history, alpha, min_runs))
}

search_values <- function(history, alpha, min_runs) {
  value <- history$runs$value
  owner <- history$runs$series
  series <- tibble(start = history$start, n = history$n)
  series$rho <- cautious_autocorrelation(value, series$start, series$n)
  series$inflation <- (1 + series$rho) / (1 - series$rho)
  series$on_ln <- tabulate(owner[value <= 0], nrow(series)) == 0

  min_runs <- min(min_runs, length(value) + 1)
  # On raw values, the run after a very slow one would look very fast.
  on_ln <- series$on_ln[owner]
  scaled <- replace(value, on_ln, log(value[on_ln]))
  whitened <- whiten(scaled, series)
  cuts <- find_cuts(whitened, series, alpha, min_runs)
  series$unsettled <- count_unsettled(value, series, cuts, min_runs)
  if (any(series$unsettled > 0)) {
    series$n <- series$n - series$unsettled
    cuts <- cuts[runs_from(cuts, series) >= min_runs, ]
    cuts <- prune_cuts(cuts, whitened, series, alpha, min_runs)
  }

  jumps <- young_jumps(value, series, cuts, min_runs, alpha)
  fresh <- runs_from(jumps, series) < min_runs
  series$unsettled[jumps$series[fresh]] <- runs_from(jumps, series)[fresh]
  cuts <- vctrs::vec_rbind(cuts, jumps[!fresh, ])
  cuts <- cuts[order(cuts$cut), ]

  shifts <- size_cuts(scaled, series, cuts, alpha, min_runs)
  shifts$is_drift <- shifts$is_drift == 1
  list(shifts = tibble::new_tibble(shifts), series = series, scaled = scaled)
}

# How many runs of its series follow each cut.
runs_from <- function(cuts, series) {
  (series$start + series$n)[cuts$series] - cuts$cut
}

# Ranks cannot prove a step in a few runs: three slow runs after seven fast ones
# are the three slowest once in 120 times by luck. So a young series that has no
# cut gets one at its first jump, by the rule of watch_runs(). Read backwards,
# the series also shows a jump that came in its first runs.
young_jumps <- function(value, series, cuts, min_runs, alpha) {
  is_young <- series$n <= shift_history & series$unsettled == 0
  # That rule has a chance of its own, which a stricter alpha does not allow.
  young <- setdiff(which(is_young & alpha >= young_jump_chance), cuts$series)
  n <- series$n[young]
  value <- value[sequence(n, series$start[young] + 1L)]
  backwards <- n - rev(first_jumps(rev(value), rev(n)))
  in_front <- first_known(first_jumps(value, n), backwards)
  found <- which(in_front >= min_runs)
  new_cuts(young[found], series$start[young[found]] + in_front[found])
}

# This is `kYoungJumpChance` in watch.cpp.
young_jump_chance <- 1e-4

# For each series of `n` values, the count in front of its first jump, or `NA`.
first_jumps <- function(value, n) {
  any_direction <- integer(length(n))
  no_tolerance <- double(length(n))
  found <- replay_values(
    value,
    n,
    any_direction,
    spike_history,
    shift_history,
    no_tolerance,
    1
  )
  is_shift <- found$is_spike == 0
  found$start[is_shift][match(seq_along(n), found$series[is_shift])]
}

# The latest runs stand apart if the last lies this many robust standard
# deviations from this many runs before them.
apart_distance <- 5
apart_history <- 20

# For each series, how many runs at its end stand apart but are too few to be a
# level. They would draw the last cut to some earlier run, and give it a size
# that is neither level's. Only a cut near the end is at risk.
count_unsettled <- function(value, series, cuts, min_runs) {
  end <- series$start + series$n
  near <- end[cuts$series] - cuts$cut <= min_runs + apart_history
  unsettled <- integer(nrow(series))
  for (i in unique(cuts$series[near])) {
    n <- min(series$n[i], min_runs + apart_history)
    newest_first <- value[end[i] + 1 - seq_len(n)]
    earlier <- newest_first[-seq_len(min_runs)]
    distance <- newest_first[seq_len(min_runs)] - stats::median(earlier)
    if (abs(distance[1]) > apart_distance * stats::mad(earlier)) {
      nearer_old_level <- distance / distance[1] < 1 / 2
      unsettled[i] <- match(TRUE, nearer_old_level, nomatch = 1L) - 1L
    }
  }
  unsettled
}
