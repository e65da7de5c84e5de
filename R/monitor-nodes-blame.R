# Finds the hosts that are slow now, from sweeps and from jobs alike. A job is
# as slow as its slowest node, so a normal job clears all its hosts, and the
# newest jobs count first. ?find_slow_nodes has the method.

# Amounts of evidence, as logarithms of a likelihood ratio: that which is worth
# naming, and that of one job which is plainly normal.
clear_evidence <- 3
normal_evidence <- -2

# A host must lead its rivals by this much evidence, which is odds of 7 to 1.
least_lead <- 2

# A host in fewer jobs could seldom have been flagged, so it is never ok.
fewest_jobs_to_clear <- 3

# So many of the newest jobs show how often sound hosts have a slow one.
most_jobs_beside <- 2000

# * `hosts` has each one's `host` and `pool`, and the `fewest` slow jobs that
#   can flag it. Only the hosts and jobs of one pool count together.
# * `jobs` are in order of `pool`, and then the newest first. Each has a `time`,
#   a `cost` over the usual on logarithms, that cost's `scale` of noise, and the
#   `limit` up to which it does not matter. A sweep's also have their `host`,
#   the worst `cost_before` of its last three runs, and a `run_limit` beyond
#   which a single run is slow.
# * `members` pairs each `host` with each `job` that speaks of it.
#
# Returns for each of the `hosts` its `finding` ("slow", "doubted", "ok" or
# `NA`), `note`, count `n` of jobs, and a suspect's `n_slow` and `time_start`.
# Its `cost` is the median of the jobs that are listed in `present`.
blame_hosts <- function(hosts, jobs, members, alpha) {
  n <- nrow(hosts)
  members <- vctrs::vec_slice(members, order(members$host, members$job))
  hosts$jobs <- jobs_by_host(members, n)
  peers <- tabulate(hosts$pool[lengths(hosts$jobs) > 0], max(hosts$pool))
  hosts$peers <- pmax(peers[hosts$pool], 1)
  # The score that makes a suspect.
  hosts$bar <- log(hosts$peers / alpha) - slack
  score <- host_scorer(hosts, jobs)
  first <- score(hosts$jobs)
  claims <- claim_slow_jobs(hosts, jobs, first, score)
  is_suspect <- lengths(claims) > 0
  claimed <- tabulate(as.integer(unlist(claims)), nrow(jobs))

  # The other hosts are judged by the jobs that no suspect explains.
  own <- jobs_by_host(vctrs::vec_slice(members, claimed[members$job] == 0), n)
  rest <- score(own)
  is_cleared <- if (is_sweep_of(jobs)) {
    lengths(own) > 0
  } else {
    rest$cleared == 1 & lengths(hosts$jobs) >= fewest_jobs_to_clear
  }
  is_open <- !is_cleared & rest$score >= clear_evidence
  unsure <- "Some of its jobs were slow, and too few were normal."
  found <- tibble(
    finding = note_if(is_open, "doubted") %|% note_if(is_cleared, "ok"),
    note = note_if(is_open, paste(unsure, next_run(jobs)))
  )
  slow <- claims
  trials <- try_suspects(hosts, jobs, members, claims, claimed, score)
  doubt <- vapply(trials, `[[`, "", "doubt")
  found$note[is_suspect] <- doubt
  found$finding[is_suspect] <- ifelse(is.na(doubt), "slow", "doubted")
  for (tied in Filter(\(x) length(x) > 1, lapply(trials, `[[`, "tied"))) {
    # A rival that has been sound since is named, but not doubted.
    is_unsettled <- lengths(claims[tied]) == 0 &
      first$score[tied] >= clear_evidence
    open <- c(tied[1], tied[is_unsettled])
    is_suspect[open] <- TRUE
    slow[open] <- lapply(hosts$jobs[open], intersect, claims[[tied[1]]])
    found$finding[open] <- "doubted"
    found$note[open] <- paste0(
      "The same slow jobs ran on ",
      any_hostlist(hosts$host[tied]),
      ". To tell which is the cause, run such a job on each without the others."
    )
  }
  found$n_slow <- replace(lengths(slow), !is_suspect, NA)
  oldest <- vapply(slow, \(x) c(rev(x), NA_integer_)[1], 1L)
  found$time_start <- jobs$time[oldest]

  own[is_suspect] <- hosts$jobs[is_suspect]
  level <- \(own) {
    group_median(jobs$cost[unlist(own)], rep(seq_len(n), lengths(own)), n)
  }
  overall <- level(own)
  newest <- vapply(own, \(x) c(x, NA_integer_)[1], 1L)
  limit <- jobs$limit[newest]
  has_recovered <- is_true(overall > limit & jobs$cost[newest] <= limit)
  was_slow <- (found$finding %in% "ok") &
    has_recovered &
    (is_sweep_of(jobs) | score(own, goes_on = TRUE)$score >= hosts$bar)
  found$note[was_slow] <- "It was slow earlier, but its newest run is normal."
  found$n <- lengths(own)
  own[was_slow] <- lapply(own[was_slow], utils::head, 1)
  own[is_suspect] <- Map(utils::head, own[is_suspect], first$count[is_suspect])
  found$present <- own
  found$cost <- level(own)
  doubt_other_kinds(found, hosts, overall)
}

# For each of `n` hosts, its jobs. The `members` are in order of host.
jobs_by_host <- function(members, n) {
  vctrs::vec_chop(members$job, sizes = tabulate(members$host, n))
}

# For each host, the slow jobs that it is suspected of, if any. `first` has the
# scores from all the jobs. Suspects whose slow jobs the others explain are
# dropped, the weakest first.
claim_slow_jobs <- function(hosts, jobs, first, score) {
  suspects <- which(first$score >= hosts$bar)
  claims <- vector("list", nrow(hosts))
  claims[suspects] <- lapply(suspects, function(host) {
    slow_jobs(jobs, hosts$jobs[[host]][seq_len(first$count[host])])$slow
  })
  claimed <- tabulate(as.integer(unlist(claims)), nrow(jobs))
  for (host in suspects[order(first$score[suspects])]) {
    own <- claims[[host]]
    alone <- score(unexplained(hosts$jobs[host], claimed, own))$score
    if (alone < min(clear_evidence, hosts$bar[host])) {
      claimed[own] <- claimed[own] - 1L
      claims[host] <- list(NULL)
    }
  }
  claims
}

# Each of the `lists` of jobs, less those that are `claimed` by any suspect but
# the one whose claim is `own`.
unexplained <- function(lists, claimed, own) {
  lapply(lists, \(jobs) jobs[claimed[jobs] == jobs %in% own])
}

# For each suspect, the `doubt` that keeps it from being flagged or `NA`, and
# the hosts that are `tied` with it, itself first.
try_suspects <- function(hosts, jobs, members, claims, claimed, score) {
  host_of <- members$host[order(members$job)]
  size <- tabulate(members$job, nrow(jobs))
  start <- cumsum(size) - size + 1L
  pool_start <- match(hosts$pool, jobs$pool)
  pool_size <- tabulate(jobs$pool, max(hosts$pool))[hosts$pool]
  lapply(which(lengths(claims) > 0), function(host) {
    own <- claims[[host]]
    bar <- hosts$bar[host]
    fewest <- hosts$fewest[host]
    alone <- unexplained(hosts$jobs[host], claimed, own)
    evidence <- score(alone)
    stretch <- utils::head(alone[[1]], max(evidence$count, 1))
    evidence$earlier <- jobs$cost[setdiff(alone[[1]], stretch)]

    near <- vctrs::vec_count(host_of[sequence(size[own], start[own])], "key")
    near <- setdiff(near$key[near$count >= length(own) / 2], host)
    # A host that has been repaired since may be what made these jobs slow.
    rivals <- score(unexplained(hosts$jobs[near], claimed, own), goes_on = TRUE)
    is_tied <- rivals$score > evidence$score - least_lead |
      (lengths(claims[near]) > 0 & evidence$score < bar)

    others <- seq_len(min(pool_size[host], most_jobs_beside))
    others <- pool_start[host] - 1L + others
    others <- others[!is.na(jobs$cost[others]) & !others %in% stretch]
    others <- vctrs::data_frame(job = others, is_free = claimed[others] == 0)
    doubt <- why_unproved(jobs, stretch, others, evidence, bar, fewest)
    list(tied = c(host, near[is_tied]), doubt = doubt)
  })
}

# Of a host's `stretch` of jobs, those that are `slow`: they cost over the
# `line`, which is half of its loss.
slow_jobs <- function(jobs, stretch) {
  cost <- jobs$cost[stretch]
  lower_median <- sort(cost)[ceiling(length(cost) / 2)]
  line <- max(lower_median / 2, min(jobs$limit[stretch]))
  list(slow = stretch[cost > line], line = line)
}

# Why a suspect cannot be flagged by its `stretch` of jobs, or `NA`. `others`
# has the newest other jobs of its pool, and whether each `is_free` of suspects.
# `evidence` has its score, and the costs of its `earlier` jobs.
why_unproved <- function(jobs, stretch, others, evidence, bar, fewest) {
  if (evidence$newest < normal_evidence) {
    return(paste("It was slow, but its newest run was normal.", next_run(jobs)))
  }
  line <- slow_jobs(jobs, stretch)$line
  limit <- jobs$limit[stretch[1]]
  # A host that was always near the limit crosses it by chance now and then.
  usual <- stats::median(evidence$earlier)
  if (is_sweep_of(jobs) && isTRUE(usual <= limit)) {
    line <- max(line, usual + limit)
  }
  n_slow <- sum(jobs$cost[stretch] > line)
  is_slow <- jobs$cost[others$job] > line

  # Sound hosts have slow jobs too, and may have had more in the same period.
  is_late <- others$job < max(stretch) | seq_along(is_slow) <= 5
  rate <- \(at, prior) (sum(is_slow[at]) + prior) / (sum(at) + 1)
  share <- rate(others$is_free, 0.5)
  share <- max(share, rate(others$is_free & is_late, share))
  # If most jobs are slow, the machine has slowed too lately for the usual level
  # to show it, and a few suspects may seem to explain them all.
  if (!is_sweep_of(jobs) && rate(is_late, share) > 0.5) {
    share <- rate(is_late, share)
  }
  by_chance <- stats::pbinom(n_slow - 1, length(stretch), share, FALSE)
  is_proved <- n_slow >= fewest &&
    evidence$score >= bar &&
    by_chance <= exp(-bar)
  too_few <- paste("It has too few slow runs to be sure.", next_run(jobs))
  if (!is_sweep_of(jobs)) {
    return(note_if(!is_proved, too_few))
  }

  is_always_slow <- is.na(usual) && n_slow == length(stretch)
  # One run is enough if it is far out, unless this benchmark often comes near.
  far <- max(ln_from_percent(notable_loss_pct), limit) + slack
  cost <- jobs$cost[others$job]
  near <- sum(cost > 0.6 * far & cost <= far)
  is_far <- jobs$cost[stretch[1]] > far && near < max(3, length(cost) / 25)
  is_proved <- (is_proved && n_slow >= 2 / 3 * length(stretch)) ||
    (is_always_slow && (n_slow > 1 || is_far))
  machine_doubt(jobs, stretch[jobs$cost[stretch] > line], line) %|%
    note_if(!is_proved, too_few)
}

next_run <- function(jobs) {
  if (is_sweep_of(jobs)) "Run it again." else "Run more jobs on it, or a sweep."
}

# Hosts such as "old01" to "old08", of which none is normal, beside sound ones
# such as "new01", are another kind of hardware and not at fault. `level` is
# each host's cost in all its jobs.
doubt_other_kinds <- function(found, hosts, level) {
  prefix <- sub("\\d.*", "", hosts$host)
  kind <- group_ids(hosts$pool, prefix)
  n <- attr(kind, "n")
  # Names such as "a1" and "b1", or "ada" and "bob", say nothing of kinds.
  has_kinds <- 2 * group_distinct(kind, hosts$pool, max(hosts$pool)) <=
    tabulate(hosts$pool)
  is_suspect <- found$finding %in% c("slow", "doubted")
  loss <- group_median(replace(found$cost, !is_suspect, NA), kind, n)
  is_normal <- !is_true(level > loss[kind] / 2) & !is.na(level)
  at <- is_suspect &
    !hosts$is_own_change &
    prefix != hosts$host &
    has_kinds[hosts$pool] &
    tabulate(kind[is_normal], n)[kind] == 0
  found$finding[at] <- "doubted"
  found$note[at] <- sprintf(
    "All hosts named %s... are slower. They may be another kind of hardware.",
    printable(prefix[at])
  )
  found
}
