# The costs of jobs that ran on several hosts, or of users' jobs from sacct.

# A series with fewer jobs has no usual cost.
fewest_jobs_of_series <- 3

# `runs` is from `runs_by_host()`. Returns the `hosts` for `host_columns()`, and
# the `findings`: a sentence or `NA` for each series.
examine_jobs <- function(runs, index, doubts, alpha) {
  n <- nrow(index$key)
  advice <- blocked_advice(doubts, index) %|%
    note_if(is.na(index$better), "It is not known if more is better.")
  advice[!seq_len(n) %in% runs$series[!is.na(runs$value)]] <- NA
  last <- end_phases(runs, index)$last
  runs <- runs[!is.na(runs$host) & is_true(runs$phase == last[runs$series]), ]
  # One job gives a number for each metric, so metrics cannot count together.
  apart <- intersect(c("system", "metric"), names(index$key))
  pool <- rank_rows(index$key[apart])
  runs <- runs[order(pool[runs$series]), ]
  runs$pool <- pool[runs$series]

  listed <- expand_hosts(runs$host)
  is_partial <- is_true(runs$nodes > tabulate(listed$list, nrow(runs)))
  host <- group_ids(runs$pool[listed$list], listed$host)
  first <- vctrs::vec_unique_loc(host)
  hosts <- tibble(
    host = listed$names[listed$host[first]],
    pool = runs$pool[listed$list[first]],
    # Users' jobs of one name may do different work.
    fewest = if (are_users_jobs(index$runs)) 3 else 2,
    is_own_change = FALSE
  )
  # A pair may name one host twice.
  members <- vctrs::vec_unique(tibble(job = listed$list, host = c(host)))
  rm(listed, host)
  failures <- tabulate(members$host[runs$failed[members$job]], nrow(hosts))

  runs$cost <- cost_sign(index$better)[runs$series] * runs$value
  runs$cost[is_partial | !is.na(advice)[runs$series]] <- NA
  runs$limit <- ln_from_percent(index$tolerance)[runs$series]
  costs <- job_costs(runs, members)
  found <- blame_hosts(hosts, costs$jobs, costs$members, alpha)
  found$note[is.na(found$finding)] <-
    "Too few of its jobs can be used to tell. A sweep would settle it."

  # A host's row has the labels that all the series of its pool share.
  used <- unique(runs$series)
  shared <- function(x) {
    is_same <- group_distinct(x[used], pool[used], max(pool)) == 1
    x[replace(used[match(hosts$pool, pool[used])], !is_same[hosts$pool], NA)]
  }
  better <- shared(index$better) %|% "lower"
  rows <- vctrs::data_frame(
    key = tibble::new_tibble(lapply(index$key, shared), nrow = nrow(hosts)),
    host = hosts$host,
    found[c("finding", "n", "n_slow", "time_start", "note")],
    distance = cost_sign(better) * found$cost,
    limit = NA_real_,
    basis = "jobs",
    value = NA_real_,
    unit = shared(index$unit),
    better = better,
    held = note_if(failures > 0, "was in a job that failed"),
    doubts = no_doubts(nrow(hosts))
  )
  list(
    hosts = rows[order(hosts$pool, hosts$host, method = "radix"), ],
    findings = join_notes(
      note_if(!is.na(advice), "These jobs are left out. %s", advice),
      partial_notes(runs$series[is_partial], n)
    )
  )
}

# Returns the `jobs` with each `cost` taken over the usual one of its series,
# partition and time, and with its `scale` and whether it `is_usual`; and those
# `members` that speak of their host.
job_costs <- function(jobs, members) {
  group <- group_ids(jobs$series, jobs$partition)
  n <- attr(group, "n")
  size <- tabulate(group[!is.na(jobs$cost)], n)
  jobs$cost[size[group] < fewest_jobs_of_series] <- NA
  members <- vctrs::vec_slice(members, !is.na(jobs$cost)[members$job])

  # A few slow hosts may be in most of the jobs, and those would then be the
  # usual. So the hosts whose jobs stand out have no say in it.
  rough <- jobs$cost - group_median(jobs$cost, group, n)[group]
  stands_out <- hosts_that_stand_out(rough, jobs, members)
  usual <- replace(jobs$cost, members$job[stands_out[members$host]], NA)
  centre <- group_median(usual, group, n)
  centre[tabulate(group[!is.na(usual)], n) < 2] <- NA
  jobs$is_usual <- !is.na(usual)
  usual <- usual - centre[group]
  drift <- stats::ave(usual, jobs$pool, FUN = running_level)
  jobs$cost <- jobs$cost - centre[group] - drift

  # A small series borrows the noise of its pool, as if from four more jobs.
  own <- faster_half(usual - drift, group, n)
  pooled <- faster_half(usual - drift, jobs$pool, max(jobs$pool))$scale
  squares <- (own$n * own$scale^2)[group] + 4 * pooled[jobs$pool]^2
  jobs$scale <- sqrt(squares / (own$n[group] + 4))
  # A series that nearly always has one host is no slower than usual for it.
  pair <- group_ids(group[members$job], members$host)
  total <- size[group[members$job]]
  speaks <- stands_out[members$host] |
    total - tabulate(pair)[pair] >= pmax(2, total / 4)
  speaks <- speaks & !is.na(jobs$cost)[members$job]
  list(jobs = jobs, members = vctrs::vec_slice(members, speaks))
}

# For each host, whether the mean `cost` of its jobs is over that of its pool by
# 2.5 standard errors, and by half of the tolerance.
hosts_that_stand_out <- function(cost, jobs, members) {
  pool_mean <- \(x) stats::ave(x, jobs$pool, FUN = \(x) mean(x, na.rm = TRUE))
  cost <- pmin(pmax(cost, -1), 1)
  cost <- cost - pool_mean(cost)
  n <- max(members$host, 0L)
  count <- tabulate(members$host, n)
  host_mean <- \(x) group_sum(x[members$job], members$host, n) / count
  error <- sqrt(host_mean(pool_mean(cost^2)) / count)
  is_true(host_mean(cost) > pmax(2.5 * error, host_mean(jobs$limit) / 2))
}

# The median `cost` of the jobs around each one, so that a machine which slows
# as a whole is not put down to the hosts that were busy then.
running_level <- function(cost) {
  known <- which(!is.na(cost))
  reach <- min(max(12, floor(sqrt(length(known)))), length(known) %/% 4)
  if (reach < 7) {
    return(numeric(length(cost)))
  }
  level <- stats::runmed(cost[known], 2 * reach + 1, endrule = "constant")
  level[pmax(findInterval(seq_along(cost), known), 1)]
}
