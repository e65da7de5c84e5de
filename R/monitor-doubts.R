# The doubts about the changes in each series' history. A change is given by
# counts of the series' replicates: its old level runs `from` one count to the
# `cut`, and its new level from there `to` another.

# The weight of the runs that each of `series` lost after its first `from`
# replicates, and before it had `to`.
lost_between <- function(history, series, from, to) {
  lost <- history$lost
  # Numbers the gaps between replicates through all the series.
  gap <- \(series, in_front) history$start[series] + series + in_front
  so_far <- c(0, cumsum(lost$weight))
  lost_before <- function(in_front) {
    at <- gap(series, in_front) - 1
    so_far[findInterval(at, gap(lost$series, lost$in_front)) + 1]
  }
  # Failures after the last good run count too.
  is_last <- to == history$n[series]
  lost_before(to + is_last) - lost_before(from)
}

# The `failure_shares()` on either side of a change. The new level begins at
# `resumed`, if other levels lie between the two.
shares_around <- function(history, series, from, cut, to, resumed = cut) {
  failure_shares(
    (cut > from) * lost_between(history, series, from, cut),
    cut - from,
    lost_between(history, series, resumed, to),
    to - resumed
  )
}

# Row by row, `shares`, or `other` where that is `allowed` and has a rise that
# is harder to put down to chance.
graver_shares <- function(shares, other, allowed = TRUE) {
  gravity <- \(x) too_many_lost(x$rise) * x$rise * sqrt(x$failures / x$after)
  at <- which(allowed & gravity(other) > (finite_or_na(gravity(shares)) %|% 0))
  vctrs::vec_assign(shares, at, vctrs::vec_slice(other, at))
}

# For each series, its last ten or its last twenty replicates, or half of a
# shorter series, against those before them. Ten in a row with no failure end
# the doubt, or one outage would stop the gate for weeks.
recent_shares <- function(history) {
  n <- history$n
  of_last <- function(count) {
    shares_around(history, seq_along(n), 0, n - pmin(count, n %/% 2), n)
  }
  ten <- of_last(10)
  graver_shares(ten, of_last(20), ten$after > 0)
}

# `find_doubts()` for the changes of these `series`.
doubts_around <- function(
  index,
  history,
  series,
  from,
  cut,
  to,
  resumed = cut
) {
  position <- function(count) {
    is_last <- count >= history$n[series]
    at <- history$start[series] + pmin(count, history$n[series] - 1) + 1
    replace(history$runs$position[replace(at, at < 1, NA)], is_last, Inf)
  }
  changes <- new_changes(
    series,
    position(from),
    position(cut),
    position(resumed),
    position(to)
  )
  find_doubts(index, "time", changes = changes)
}

# What `judge_changes()` needs of shifts or alarms, which are in order within
# each of their `series`. Each began at a `cut`, and is known to have lasted
# until `known`, or else until the next. One that `is_spike` ends no level.
change_evidence <- function(
  index,
  history,
  series,
  cut,
  known = NULL,
  is_spike = logical(length(cut))
) {
  # The shifts next to each change, found on a count through all the series.
  start <- history$start[series]
  n <- history$n[series]
  shifts <- sort((start + cut)[!is_spike])
  previous <- c(0, shifts)[findInterval(start + cut - 1, shifts) + 1]
  following <- c(shifts, Inf)[findInterval(start + cut, shifts) + 1]
  from <- pmax(previous - start, 0)
  to <- pmin(following - start, n)
  list(
    doubts = doubts_around(index, history, series, from, cut, known %||% to),
    # For a series' last change, failures that have lately risen count too.
    shares = graver_shares(
      shares_around(history, series, from, cut, to),
      recent_shares(history)[series, ],
      to == n
    ),
    better = index$better[series]
  )
}

# Gives the shifts or alarms in `changes` their verdict and their gate, from the
# columns of `change_evidence()`. `whole` has the `recent_shares()` of all the
# series.
judge_changes <- function(changes, whole) {
  judged <- judge(
    changes$verdict,
    list(
      failure_doubt(changes$shares, whole = whole),
      changes$doubts,
      too_good_doubt(
        changes$verdict == "better" &
          is_too_good(changes$estimate, changes$better)
      )
    )
  )
  changes[judged_columns] <- judged[judged_columns]
  changes$note <- join_notes(changes$note, doubt_text(judged))
  changes
}
