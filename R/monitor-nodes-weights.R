# How much each job says for or against its hosts. A job's weight for a size of
# loss is the logarithm of how much likelier its cost is if one of its hosts is
# that slow than if all are sound.

# The evidence at which a host has been sound lately, so that older jobs no
# longer count.
sound_evidence <- -5

# A job on sound hosts has Student's noise on 4 degrees of freedom. But this
# share of them is slow for reasons of its own, by this much on average.
stray_share <- 0.1
stray_mean <- 0.5

# A job on a slow host may look normal, as when it left that host idle.
missed_share <- 0.03

# The sizes that are tried grow by this factor, up to ten times the usual cost.
# One host does not slow all programs alike, so each size has a relative spread.
size_step <- 1.3
largest_size <- log(10)
size_spread <- 0.15

# The scale of that noise in each of `n` groups, from the jobs that were faster
# than usual, since slow hosts cannot be among those. `n` counts these jobs.
faster_half <- function(cost, group, n) {
  faster <- which(cost < 0)
  sorted <- sort_groups(-cost[faster], group[faster], n)
  scale <- sample_quantile(sorted, 0.5) / stats::qt(0.75, 4)
  list(scale = pmax(scale, 0.005, na.rm = TRUE), n = sorted$n)
}

# A matrix with a row for each of the `jobs`, and a column for each size. The
# first is the loss that a host's jobs must rule out before it is ok.
job_weights <- function(jobs) {
  cost <- pmin(pmax(jobs$cost %|% 0, 0), largest_size)
  density <- function(x, scale) {
    noise <- 3 / 8 / scale * (1 + (x / scale)^2 / 4)^-2.5
    stray <- (x >= 0) * exp(-x / stray_mean) / stray_mean
    (1 - stray_share) * noise + stray_share * stray
  }
  scale <- jobs$scale %|% 1
  sound <- density(cost, scale)
  least <- max(min(jobs$limit, largest_size, na.rm = TRUE), 0.01)
  sizes <- exp(seq(log(least), log(largest_size), log(size_step)))
  weigh <- function(size) {
    slow <- density(cost - size, sqrt(scale^2 + (size_spread * size)^2))
    log(missed_share + (1 - missed_share) * slow / sound)
  }
  sizes <- c(max(ln_from_percent(notable_loss_pct), 2 * least), sizes)
  matrix(vapply(sizes, weigh, cost), ncol = length(sizes))
}

# Returns a function that gives `score_hosts()` for lists of jobs. See
# `blame_hosts()` for the `hosts` and `jobs`.
host_scorer <- function(hosts, jobs) {
  weights <- job_weights(jobs)
  over <- jobs$cost > jobs$limit + slack
  score <- function(lists, goes_on = FALSE) {
    score_hosts(lists, weights, over, sound_evidence, goes_on)
  }

  # Real jobs may stray more often than the weights allow, and any host with
  # enough jobs would then look slow. So leave out the twentieth of the hosts
  # that look worst, and scale the ratios down until the other jobs' average 1
  # at most.
  place <- rank_within(hosts$pool, -score(hosts$jobs)$score)
  is_worst <- place <= ceiling(hosts$peers / 20)
  usual <- which(!is.na(over) & column_or(jobs, "is_usual", TRUE))
  usual <- setdiff(usual, unlist(hosts$jobs[is_worst]))
  n <- max(hosts$pool)
  count <- pmax(tabulate(jobs$pool[usual], n), 1)
  for (size in seq_len(ncol(weights))) {
    mean <- group_sum(exp(weights[usual, size]), jobs$pool[usual], n) / count
    tempered <- weights[, size] - log(pmax(mean, 1))[jobs$pool]
    weights[, size] <- pmax(tempered, log(missed_share))
  }

  if (is_sweep_of(jobs)) {
    # One run beyond the limit makes a suspect, and one under half of it is
    # normal.
    bar <- hosts$bar[match(jobs$pool, hosts$pool)] + slack
    reach <- findInterval(jobs$cost / jobs$run_limit, c(0.5, 1 + slack))
    single <- ifelse(reach == 0, log(missed_share), bar * (reach - 1))
    weights <- cbind(weights, single)
  }
  score
}

is_sweep_of <- function(jobs) {
  !is.null(jobs[["run_limit"]])
}
