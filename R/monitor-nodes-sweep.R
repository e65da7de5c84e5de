# The costs of runs that each used one host, as in a sweep of a benchmark over a
# whole cluster. Each series is judged by itself.

# With fewer hosts, the median absolute deviation says too little.
min_hosts <- 5
# No value can fall by more than all of it, so that share has to be capped.
largest_fall <- 0.9

# As `examine_jobs()`. `host` names the column of hosts.
examine_sweeps <- function(runs, index, doubts, host, alpha) {
  size <- nrow(index$key)
  nameless <- runs$series[is.na(runs$host)]
  runs <- runs[order(runs$series), ]
  runs <- runs[!is.na(runs$host), ]
  is_partial <- is_true(runs$nodes > 1) & !runs$failed
  runs$value[is_partial] <- NA
  partial <- partial_notes(runs$series[is_partial], size)
  ends <- end_phases(runs, index)
  runs$id <- rank_rows(runs[c("series", "host")])
  hosts <- group_rows(runs[c("series", "host")], runs$id)
  series <- hosts$series
  n <- nrow(hosts)
  failed <- seq_len(n) %in% runs$id[runs$failed] | series %in% nameless
  in_phase <- \(phase) {
    runs[is_true(runs$phase == phase[runs$series]) & !is.na(runs$value), ]
  }
  first <- in_phase(ends$first)
  runs <- in_phase(ends$last)
  hosts$first <- group_median(first$value, first$id, n)
  hosts$last <- group_median(runs$value, runs$id, n)
  # A rate of zero is no baseline.
  baseline <- replace(hosts$first, is_zero_rate(hosts$first), NA)

  # A run's cost is that of its change if it has one, and else of its level.
  against <- \(x) against_hosts(x, runs, series, index, alpha)
  level <- against(runs$value)
  change <- against(runs$value - baseline[runs$id])
  is_change <- !is.na(change$cost)
  jobs <- vctrs::vec_assign(level, is_change, change[is_change, ])
  newest <- match(seq_len(n), runs$id)
  by_change <- is_true(is_change[newest])
  side <- jobs$side[newest]
  found <- blame_swept_hosts(hosts, runs, jobs, by_change, alpha)
  present <- rep(seq_len(n), lengths(found$present))
  value <- group_median(runs$value[unlist(found$present)], present, n) %|%
    hosts$last
  from_median <- hosts$last - group_median(hosts$last, series, size)[series]
  level_cost <- group_median(level$cost, runs$id, n)
  is_apart <- is_true(level_cost > level$limit[newest] + slack)
  always_apart <- note_if(
    by_change & found$finding %in% "ok" & is_apart,
    "It has not changed, but its level is %s from the median host's.",
    format_percent(percent_from_ln(level$side[newest] * level_cost))
  )

  # A host that is compared with itself may be of any kind of hardware.
  own_doubts <- doubts[series, ]
  any_kind <- by_change & overrules_any(own_doubts)
  other_doubts <- find_doubts(index, "hosts", names(index$runs), host)
  own_doubts[any_kind, ] <- other_doubts[series[any_kind], ]
  blocked <- overrules_any(own_doubts)
  unflagged <- !blocked & found$finding %in% "ok"
  crowd_by <- \(cost, ...) {
    find_slow_crowds(replace(cost, !unflagged, NA), series, index, alpha, ...)
  }
  # One sweep is too noisy for its spread to count, where there are several.
  in_crowd <- crowd_by(found$cost) | crowd_by(jobs$cost[newest], wide_pct = Inf)
  found$finding[in_crowd] <- "doubted"
  found$note[in_crowd] <-
    "It is one of many slower hosts. Look for what they share."
  has_change <- tabulate(series[by_change], size) > 0
  moved <- machine_moves(hosts, hosts$last - baseline, has_change, index)

  has_run <- !is.na(newest)
  is_running <- series %in% series[has_run & !is_zero_rate(runs$value[newest])]
  is_unjudged <- has_run & is.na(found$finding)
  too_few <- paste("The series has under", min_hosts, "hosts to compare.")
  rows <- vctrs::data_frame(
    key = vctrs::vec_slice(index$key, series),
    host = hosts$host,
    found[c("finding", "n_slow", "time_start")],
    n = tabulate(runs$id, n),
    distance = (side * found$cost) %|% from_median,
    limit = replace(side * jobs$limit[newest], blocked, NA),
    basis = ifelse(by_change, "change", "level"),
    value = replace(exp(value), is_zero_rate(value), 0),
    unit = index$unit[series],
    better = index$better[series],
    held = note_if(!is.na(moved[series]), "changed with the whole machine") %|%
      note_if(failed, "is in a series in which runs failed"),
    doubts = own_doubts,
    note = join_notes(
      note_if(
        !has_run & is.na(partial)[series],
        "It has no usable run in the latest sweep."
      ),
      note_if(is_unjudged & is_running, too_few) %|%
        note_if(is_unjudged, "Every host gave zero in the latest sweep."),
      replace(found$note, blocked, NA),
      always_apart
    )
  )
  count <- \(is_counted) tabulate(series[is_counted], size)
  crowds <- note_if(
    count(in_crowd) > 0,
    "%d of %d hosts are clearly slower than the rest, too many to flag.",
    count(in_crowd),
    count(TRUE)
  )
  advice <- blocked_advice(doubts, index)
  remarks <- replace(doubts$note, !is.na(advice) | count(TRUE) == 0, NA)
  advice[count(blocked) == 0] <- NA
  findings <- join_notes(moved, partial, advice, crowds, remarks)
  list(hosts = rows, findings = findings)
}

# `blame_hosts()`, with each series as a pool. `jobs` has `against_hosts()` for
# each of the `runs`, whose `id` is their row in `hosts`.
blame_swept_hosts <- function(hosts, runs, jobs, is_own_change, alpha) {
  age <- rank_within(runs$id)
  run <- \(age) tibble(id = runs$id, age)
  cost_before <- \(back) jobs$cost[vctrs::vec_match(run(age + back), run(age))]
  jobs$cost_before <- do.call(pmax, c(lapply(1:3, cost_before), na.rm = TRUE))
  jobs[c("pool", "time", "host")] <- runs[c("series", "time", "id")]
  hosts <- tibble(hosts["host"], pool = hosts$series, fewest = 2, is_own_change)
  job <- which(!is.na(jobs$cost))
  blame_hosts(hosts, jobs, tibble(job, host = runs$id[job]), alpha)
}

# Sets each of the `runs`, whose values are `x`, against the median host of the
# same sweep. `series` has that of each host. Returns the columns that
# `blame_hosts()` needs, and the `side` on which a distance is a cost.
against_hosts <- function(x, runs, series, index, alpha) {
  size <- nrow(index$key)
  distance <- x - sweep_medians(x, runs, size)
  worse <- cost_sign(index$better)
  limits <- \(x) host_limits(x, series, worse, alpha, index$tolerance)
  overall <- limits(group_median(distance, runs$id, length(series)))
  newest <- limits(distance[match(seq_along(series), runs$id)])
  side <- sign(newest)[runs$id]
  cost <- side * distance
  tibble(
    side = side,
    cost = cost,
    scale = faster_half(cost, runs$series, size)$scale[runs$series],
    limit = abs(overall)[runs$id],
    run_limit = abs(newest)[runs$id]
  )
}

# For each of the `runs`, the median `x` of its sweep. The hosts' newest runs
# are one sweep, those before them another, and so on while over half of the
# hosts take part. So a few hosts that are run again are not set against each
# other. A rate of zero says nothing of the usual level.
sweep_medians <- function(x, runs, size) {
  age <- rank_within(runs$id)
  sweep <- rank_rows(tibble(runs$series, age))
  n <- max(sweep, 0L)
  owner <- group_rows(runs$series, sweep, n)
  hosts <- tabulate(sweep[!is.na(x)], n)
  newest <- match(seq_len(size), owner)
  depth <- tabulate(owner[hosts > hosts[newest[owner]] / 2], size)
  own <- pmin(age, pmax(depth[runs$series], 1))
  # A host that has missed some nights belongs with those on which it ran.
  when <- group_median(runs$time, sweep, n)
  timed <- which(depth[runs$series] > 1 & !is.na(runs$time))
  for (rows in split(timed, runs$series[timed])) {
    series <- runs$series[rows[1]]
    times <- when[newest[series] - 1 + seq_len(depth[series])]
    if (!anyNA(times) && !is.unsorted(-times, strictly = TRUE)) {
      between <- times[-1] - diff(times) / 2
      own[rows] <- 1 + findInterval(-runs$time[rows], -between)
    }
  }
  x[is_zero_rate(x)] <- NA
  group_median(x, sweep, n)[newest[runs$series] - 1 + own]
}

# For each host, the `limit` for the distance of its `x` from the median of its
# series. `side` is each series' `cost_sign()`, and `tolerance` its own.
host_limits <- function(x, series, side, alpha, tolerance) {
  size <- length(side)
  has_too_few <- tabulate(series[!is.na(x)], size) < min_hosts
  # A rate of zero says nothing of how much sound hosts differ.
  x[is_zero_rate(x)] <- NA
  sorted <- sort_groups(x, series, size)
  distance <- x - sample_quantile(sorted, 0.5)[series]
  spread <- mad_to_sd * group_median(abs(distance), series, size)
  n <- replace(sorted$n, has_too_few | sorted$n == 0, NA)
  chance <- alpha / n / ifelse(is.na(side), 2, 1)
  quantile <- stats::qt(chance, mad_efficiency * n + 1, lower.tail = FALSE)
  side <- first_known(side[series], ifelse(distance < 0, -1, 1))
  reach <- (quantile * spread)[series]
  # Values that are spread normally have a long lower tail on logs. Among 1,000
  # hosts that would double the false flags, so a fall is taken as a share.
  fall <- -log1p(-pmin(reach, largest_fall))
  least <- pmax(log1p(tolerance / 100)[series], slack)
  side * pmax(reach, ifelse(side < 0, fall, 0), least)
}

# Hosts are found against the median host, so a change that hit them all shows
# in none. Returns a sentence for each series whose median host got worse by
# more than the tolerance, and by over 2.5 standard errors.
machine_moves <- function(hosts, own_change, has_change, index) {
  n <- nrow(index$key)
  median_of <- function(x) {
    sorted <- sort_groups(x, hosts$series, n)
    median <- sample_quantile(sorted, 0.5)
    distance <- abs(x - median[hosts$series])
    sd <- mad_to_sd * group_median(distance, hosts$series, n)
    # A median's variance is pi / 2 times a mean's.
    list(value = median, variance = pi / 2 * sd^2 / sorted$n)
  }
  own <- median_of(own_change)
  first <- median_of(hosts$first)
  last <- median_of(hosts$last)
  move <- ifelse(has_change, own$value, last$value - first$value)
  variance <- ifelse(has_change, own$variance, first$variance + last$variance)
  cost <- measured_loss(move, index$better)
  note_if(
    cost > pmax(log1p(index$tolerance / 100), 2.5 * sqrt(variance)),
    "The whole machine moved: the median host changed by %s.",
    format_percent(percent_from_ln(move))
  )
}

# The limit comes from the spread of all the hosts, so many slow ones hide each
# other. That shows as a gap between a faster and a slower group, or as a spread
# so wide that the quartiles are `wide_pct` apart. Returns which hosts
# with a `cost` are in the slower group.
find_slow_crowds <- function(cost, series, index, alpha, wide_pct = 25) {
  n <- nrow(index$key)
  sorted <- sort_groups(cost, series, n)
  owner <- rep(seq_len(n), sorted$n)
  size <- sorted$n[owner]
  faster <- sequence(sorted$n)
  gap <- c(diff(sorted$value), NA)[seq_along(owner)]
  gap[faster < pmax(2, size / 5) | size - faster < 2] <- NA
  widest <- group_first(owner, n, -gap)
  is_slower <- cost > sorted$value[widest][series]
  groups <- sort_groups(cost, 2L * series - !is_true(is_slower), 2L * n)
  squares <- (groups$n - 1) * groups$sd^2
  squares <- group_sum(squares, rep(seq_len(n), each = 2), n)
  df <- pmax(sorted$n - 2, 1)
  by_chance <- stats::qt(alpha / (df + 2), df, lower.tail = FALSE) *
    sqrt(squares / df)
  has_gap <- gap[widest] > pmax(log1p(index$tolerance / 100), by_chance)

  fast_quartile <- sample_quantile(sorted, 0.25)
  wide <- log1p(pmax(wide_pct, index$tolerance) / 100)
  is_wide <- sample_quantile(sorted, 0.75) - fast_quartile > wide
  is_far <- is_wide[series] & cost - fast_quartile[series] > wide[series]
  is_true(ifelse(is_true(has_gap)[series], is_slower, is_far))
}
