# Finds slow hosts from runs that each used one host, as in a sweep of a
# benchmark over a whole cluster. ?find_slow_nodes has the method.

# With fewer hosts, the median absolute deviation says too little.
min_hosts <- 5
# No value can fall by more than all of it, so that share has to be capped.
largest_fall <- 0.9

# `runs` is from `runs_by_host()`. Returns the `hosts` for `host_columns()`, and
# the `findings` on whole series.
examine_sweeps <- function(runs, index, doubts, host, alpha) {
  hosts <- measure_hosts(runs, index)
  series <- hosts$series
  side <- cost_sign(index$better)
  distances <- \(x) host_distances(x, series, side, alpha, index$tolerance)
  own_change <- replace(hosts$last - hosts$first, is.infinite(hosts$first), NA)
  level <- distances(hosts$last)
  change <- distances(own_change)
  by_change <- !is.na(change$flagged)
  found <- vctrs::vec_assign(level, by_change, change[by_change, ])
  always_apart <- by_change & !found$flagged & is_true(level$flagged)

  # A host that is compared with itself may be of any kind of hardware.
  has_change <- tabulate(series[by_change], nrow(index$key)) > 0
  advice <- blocked_advice(doubts, index)
  own_doubts <- doubts[series, ]
  any_kind <- by_change & overrules_any(own_doubts)
  own_doubts[any_kind, ] <- find_doubts(
    index,
    "hosts",
    names(index$runs),
    host
  )[series[any_kind], ]
  blocked <- overrules_any(own_doubts)
  cost <- replace(found$distance * sign(found$limit), blocked, NA)
  crowd <- find_slow_crowds(cost, found$flagged, series, index, alpha)
  # A retry that was normal leaves the median halfway to the limit or beyond.
  retried <- is_true(
    found$flagged &
      cost - (hosts$last - hosts$usual) * sign(found$limit) <
        abs(found$limit) / 2
  )
  doubted <- (retried | crowd$members) & !blocked
  moved <- machine_moves(hosts, own_change, has_change, index)

  list(
    hosts = vctrs::data_frame(
      key = vctrs::vec_slice(index$key, series),
      host = hosts$host,
      distance = found$distance,
      flagged = found$flagged,
      doubted = doubted,
      limit = replace(found$limit, blocked, NA),
      basis = ifelse(by_change, "change", "level"),
      n = hosts$n,
      value = exp(hosts$last),
      unit = index$unit[series],
      better = index$better[series],
      held = first_known(
        note_if(!is.na(moved[series]), "changed with the whole machine"),
        note_if(hosts$failed, "is in a series in which runs failed")
      ),
      doubts = own_doubts,
      note = join_notes(
        note_if(hosts$n == 0, "It has no usable run in the latest sweep."),
        note_if(
          hosts$n > 0 & is.na(found$flagged),
          paste("The series has under", min_hosts, "hosts to compare.")
        ),
        note_if(retried, "Half or more of its runs were normal: run it again."),
        note_if(
          always_apart,
          "It has not changed, but its level is %s from the median host's.",
          format_percent(100 * expm1(level$distance))
        )
      )
    ),
    findings = series_findings(
      index,
      join_notes(
        moved,
        replace(advice, !seq_along(advice) %in% series[blocked], NA),
        crowd$text,
        replace(
          doubts$note,
          !is.na(advice) | !seq_along(advice) %in% series,
          NA
        )
      )
    )
  )
}

# For each host, its `distance` from the median of `x` in its series, the
# `limit` for that, and whether it is `flagged`. `side` is each series'
# `cost_sign()`, and `tolerance` its own.
host_distances <- function(x, series, side, alpha, tolerance) {
  size <- length(side)
  sorted <- sort_groups(x, series, size)
  distance <- x - sample_quantile(sorted, 0.5)[series]
  spread <- mad_to_sd *
    sample_quantile(sort_groups(abs(distance), series, size), 0.5)
  n <- replace(sorted$n, sorted$n < min_hosts, NA)
  chance <- alpha / n / ifelse(is.na(side), 2, 1)
  quantile <- stats::qt(chance, mad_efficiency * n + 1, lower.tail = FALSE)
  side <- first_known(side[series], ifelse(distance < 0, -1, 1))
  reach <- (quantile * spread)[series]
  # Values that are spread normally have a long lower tail on logs. Among 1,000
  # hosts that would double the false flags, so a fall is taken as a share.
  fall <- -log1p(-pmin(reach, largest_fall))
  limit <- pmax(
    reach,
    ifelse(side < 0, fall, 0),
    log1p(tolerance / 100)[series]
  )
  tibble(
    distance = distance,
    flagged = side * distance > limit + slack,
    limit = side * limit
  )
}

# Hosts are found against the median host, so a change that hit them all shows
# in none. Returns a sentence for each series whose median host got worse by
# more than the tolerance, and by over 2.5 standard errors.
machine_moves <- function(hosts, own_change, has_change, index) {
  n <- nrow(index$key)
  median_of <- function(x) {
    sorted <- sort_groups(x, hosts$series, n)
    median <- sample_quantile(sorted, 0.5)
    distance <- sort_groups(abs(x - median[hosts$series]), hosts$series, n)
    sd <- mad_to_sd * sample_quantile(distance, 0.5)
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
# so wide that the quartiles are 25% apart. Returns which unflagged hosts are
# `members` of the slower group, and a `text` or `NA` for each series.
find_slow_crowds <- function(cost, flagged, series, index, alpha) {
  n <- nrow(index$key)
  cost[!flagged %in% FALSE] <- NA
  sorted <- sort_groups(cost, series, n)
  owner <- rep(seq_len(n), sorted$n)
  size <- sorted$n[owner]
  faster <- sequence(sorted$n)
  gap <- c(diff(sorted$value), NA)[seq_along(owner)]
  gap[faster < pmax(2, size / 5) | size - faster < 2] <- NA
  widest <- group_first(owner, n, -gap)
  is_slower <- cost > sorted$value[widest][series]
  groups <- sort_groups(cost, 2L * series - !is_true(is_slower), 2L * n)
  squares <- group_sum(
    (groups$n - 1) * groups$sd^2,
    rep(seq_len(n), each = 2),
    n
  )
  df <- pmax(sorted$n - 2, 1)
  by_chance <- stats::qt(alpha / (df + 2), df, lower.tail = FALSE) *
    sqrt(squares / df)
  has_gap <- gap[widest] > pmax(log1p(index$tolerance / 100), by_chance)

  fast_quartile <- sample_quantile(sorted, 0.25)
  wide <- log1p(pmax(25, index$tolerance) / 100)
  is_wide <- sample_quantile(sorted, 0.75) - fast_quartile > wide
  members <- ifelse(
    is_true(has_gap)[series],
    is_true(is_slower),
    is_true(is_wide[series] & cost - fast_quartile[series] > wide[series])
  )
  count <- tabulate(series[members], n)
  list(
    members = members,
    text = note_if(
      count > 0,
      paste(
        "%d of %d hosts are clearly slower than the rest,",
        "too many for the limit to be of use."
      ),
      count,
      tabulate(series, n)
    )
  )
}
