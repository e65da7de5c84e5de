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
  lost_before <- (cut > from) * lost_between(history, series, from, cut)
  lost_after <- lost_between(history, series, resumed, to)
  failure_shares(lost_before, cut - from, lost_after, to - resumed)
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
doubts_around <- function(index, history, series, from, cut, to, resumed) {
  n <- history$n[series]
  # The position in the user's table of the run that follows `count` others.
  row <- function(count) {
    at <- history$start[series] + pmin(count, n - 1) + 1
    replace(history$runs$position[replace(at, at < 1, NA)], count >= n, Inf)
  }
  changes <- new_changes(series, row(from), row(cut), row(resumed), row(to))
  find_doubts(index, "time", changes = changes)
}

# The columns that shifts and alarms share, and all that `judge_changes()` needs
# but their `verdict` and `estimate`. They are in order within each of their
# `series`. Each began at a `cut`, and is known to have lasted until `known`, or
# else until the next that `is_shift`.
change_evidence <- function(index, history, series, cut, known, is_shift) {
  # The shifts next to each change, found on a count through all the series.
  start <- history$start[series]
  n <- history$n[series]
  shifts <- sort((start + cut)[is_shift])
  previous <- c(0, shifts)[findInterval(start + cut - 1, shifts) + 1]
  following <- c(shifts, Inf)[findInterval(start + cut, shifts) + 1]
  from <- pmax(previous - start, 0)
  to <- pmin(following - start, n)
  known <- known %||% to
  around <- shares_around(history, series, from, cut, to)
  list(
    key = vctrs::vec_slice(index$key, series),
    unit = index$unit[series],
    better = index$better[series],
    note = news_at(index, history, series, cut),
    doubts = doubts_around(index, history, series, from, cut, known, cut),
    # For a series' last change, failures that have lately risen count too.
    shares = graver_shares(around, recent_shares(history)[series, ], to == n)
  )
}

# Gives the shifts or alarms in `changes` their verdict and their gate, from the
# columns of `change_evidence()`. `whole` has the `recent_shares()` of all the
# series.
judge_changes <- function(changes, whole) {
  is_far <- is_too_good(changes$estimate, changes$better)
  too_good <- too_good_doubt(changes$verdict == "better" & is_far)
  failures <- failure_doubt(changes$shares, whole = whole)
  judged <- judge(changes$verdict, list(failures, changes$doubts, too_good))
  changes[judged_columns] <- judged[judged_columns]
  changes$note <- join_notes(changes$note, doubt_text(judged))
  changes
}
