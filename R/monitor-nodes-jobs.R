# Finds slow hosts from jobs that each ran on several. A job is as slow as its
# slowest node, so a slow host is one whose jobs rank among the slowest of their
# series. ?find_slow_nodes has the method.

# A host in fewer jobs than this is not judged.
fewest_jobs_of_host <- 3

# `runs` is from `runs_by_host()`. Returns the `hosts` for `host_columns()`, and
# the `findings` on whole series.
examine_jobs <- function(runs, index, doubts, alpha) {
  n <- nrow(index$key)
  used <- seq_len(n) %in% runs$series
  advice <- first_known(
    blocked_advice(doubts, index),
    note_if(is.na(index$better), "It is not known if more is better.")
  )
  last <- end_phases(runs[!is.na(runs$phase), ], index)$last
  runs <- runs[!is.na(runs$host) & is_true(runs$phase == last[runs$series]), ]
  runs$is_usable <- is.na(advice)[runs$series] & !is.na(runs$value)
  runs$cost <- job_costs(runs, index)

  # One job gives a number for each metric, so metrics cannot count together.
  pool <- rank_rows(index$key[intersect(
    c("system", "metric"),
    names(index$key)
  )])
  pools <- lapply(split(runs, pool[runs$series]), examine_pool, index, alpha)
  left_out <- join_notes(
    note_if(!is.na(advice), "Its jobs are left out."),
    advice
  )
  list(
    hosts = vctrs::vec_rbind(!!!unname(pools)),
    findings = series_findings(index, replace(left_out, !used, NA))
  )
}

# The logarithm of each job's cost over its series' median, in the job's first
# row. `NA` for its other rows, and in a series too small to have a usual cost.
job_costs <- function(runs, index) {
  at <- which(runs$is_usable)
  rows <- runs$row[at]
  owner <- group_ids(runs$series[at], runs$host[at])
  unit <- number_units(index, rows, index$runs[["job"]][rows], owner)
  jobs <- merge_runs(index, rows, unit)
  at <- at[match(jobs$row, rows)]
  series <- runs$series[at]
  # A rate of zero ranks last, and must not be taken for a missing value.
  cost <- cost_sign(index$better)[series] * log(pmax(jobs$value, 1e-300))
  sorted <- sort_groups(cost, series, nrow(index$key))
  cost <- cost - sample_quantile(sorted, 0.5)[series]
  cost[sorted$n[series] < fewest_jobs_of_host] <- NA
  replace(rep(NA_real_, nrow(runs)), at, cost)
}

# The rows of the hosts for the `runs` of series that count together.
examine_pool <- function(runs, index, alpha) {
  members <- expand_hosts(runs$host)
  names <- members$names
  had_failure <- tabulate(
    members$host[is.na(runs$row)[members$list]],
    length(names)
  )
  counted <- which(!is.na(runs$cost)[members$list])
  # A pair may name one host twice.
  pair <- members$host[counted] +
    length(names) * as.double(members$list[counted])
  counted <- counted[!duplicated(pair)]
  counted <- counted[order(members$host[counted], method = "radix")]
  members <- list(job = members$list[counted], host = members$host[counted])
  rm(counted, pair)

  series <- unique(runs$series)
  tolerance <- log1p(min(index$tolerance[series]) / 100)
  hosts <- blame_hosts(runs, members, length(names), alpha, tolerance)
  hosts$host <- names
  hosts$held <- note_if(had_failure > 0, "was in a job that failed")
  hosts <- merge_twins(hosts)
  hosts <- hosts[order(hosts$host, method = "radix"), ]

  shared <- \(x) {
    vctrs::vec_slice(x, if (vctrs::vec_unique_count(x) == 1) 1 else NA_integer_)
  }
  key <- tibble::new_tibble(lapply(index$key[series, ], shared), nrow = 1)
  better <- shared(index$better[series]) %|% "lower"
  vctrs::data_frame(
    key = key,
    host = hosts$host,
    distance = cost_sign(better) * hosts$cost,
    flagged = hosts$flagged,
    doubted = FALSE,
    limit = NA_real_,
    basis = "jobs",
    n = hosts$n,
    value = NA_real_,
    unit = shared(index$unit[series]),
    better = better,
    held = hosts$held,
    doubts = no_doubts(nrow(hosts)),
    note = join_notes(
      note_if(
        is.na(hosts$flagged),
        paste(
          "It was in under",
          fewest_jobs_of_host,
          "jobs that could be used, apart from those of flagged hosts."
        )
      ),
      note_if(
        is_host_list(hosts$host),
        paste(
          "These were always in the same jobs,",
          "so any of them may be the slow one."
        )
      )
    )
  )
}

# Flags the host that stands out most, removes its jobs, and repeats. `members`
# pairs each `host` (in order, of `n`) with each `job` (a row of `runs`) that it
# was in. Returns for each host whether it is `flagged`, its `n` jobs and their
# median `cost` over the others', and which host it was flagged `with`.
blame_hosts <- function(runs, members, n, alpha, tolerance) {
  ends <- cumsum(tabulate(members$host, n))
  starts <- c(0L, ends)[seq_len(n)]
  sum_by_host <- \(x) diff(c(0, c(0, cumsum(x[members$job]))[ends + 1]))
  jobs_of <- \(host) {
    members$job[starts[host] + seq_len(ends[host] - starts[host])]
  }
  cost <- runs$cost
  excess <- function(jobs) {
    stats::median(cost[jobs], na.rm = TRUE) -
      stats::median(cost[-jobs], na.rm = TRUE)
  }
  hosts <- tibble(
    flagged = rep(NA, n),
    n = 0L,
    cost = NA_real_,
    with = NA_integer_
  )
  n_tests <- sum(ends - starts >= fewest_jobs_of_host)
  least_z <- stats::qnorm(alpha / max(n_tests, 1), lower.tail = FALSE)

  repeat {
    count <- sum_by_host(as.double(!is.na(cost)))
    z <- rank_scores(cost, runs$series, count, sum_by_host)
    z[count < fewest_jobs_of_host] <- NA
    suspects <- order(-z)[seq_len(sum(z > least_z, na.rm = TRUE))]
    host <- Find(\(host) excess(jobs_of(host)) > tolerance + slack, suspects)
    if (is.null(host)) {
      break
    }
    jobs <- jobs_of(host)
    is_own <- replace(numeric(length(cost)), jobs, !is.na(cost[jobs]))
    twins <- count == count[host] & sum_by_host(is_own) == count[host]
    hosts[twins, ] <- list(TRUE, as.integer(count[host]), excess(jobs), host)
    cost[jobs] <- NA
  }
  sound <- is.na(hosts$flagged)
  medians <- sample_quantile(
    sort_groups(cost[members$job], members$host, n),
    0.5
  )
  hosts$flagged[sound & !is.na(z)] <- FALSE
  hosts$n[sound] <- as.integer(count[sound])
  hosts$cost[sound] <- medians[sound] - stats::median(cost, na.rm = TRUE)
  hosts
}

# Wilcoxon's z for each host's `count` of jobs against all the others. A noisy
# app's jobs have more extreme ranks, so each job adds its own series' variance.
rank_scores <- function(cost, series, count, sum_by_host) {
  known <- which(!is.na(cost))
  series <- series[known]
  score <- variance <- numeric(length(cost))
  score[known] <- mid_ranks(cost[known], integer(length(known))) -
    (length(known) + 1) / 2
  n <- max(series, 0L)
  variance[known] <- (group_sum(score[known]^2, series, n) / tabulate(series))[
    series
  ]
  others <- (length(known) - count) / (length(known) - 1)
  z <- sum_by_host(score) / sqrt(pmax(sum_by_host(variance) * others, 0))
  # Where all jobs took the same time, no host stands out.
  replace(z, is.nan(z), 0) * ifelse(others > 0, 1, NA)
}

# Hosts that were flagged together become one row, named by their list.
merge_twins <- function(hosts) {
  groups <- split(seq_len(nrow(hosts)), hosts$with)
  groups <- groups[lengths(groups) > 1]
  for (rows in groups) {
    names <- hosts$host[rows]
    hosts$host[rows[1]] <- if (all(is_host_name(names))) {
      hostlist(names)
    } else {
      paste(names, collapse = ",")
    }
  }
  hosts[setdiff(seq_len(nrow(hosts)), unlist(lapply(groups, `[`, -1))), ]
}
