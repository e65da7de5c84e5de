# A loss that comes and goes, such as a doubling once a week. It makes no shift,
# or makes many that are each undone. So it is found by counting spells: runs in
# a row that cost far more than usual.

# A spell costs this many times the usual. The larger sizes tell a new loss from
# the smaller strays that a series may always have had.
far_costs <- c(1.5, 1.75, 2.5, 4, 7, 15, 50)

# To be over, a loss must be absent from this many runs: about a week. It must
# also stay away for as long as it kept coming, up to `recent_runs`.
latest_runs <- 8
recent_runs <- 30

# Spells have become more frequent if chance would crowd them so this seldom.
crowding_alpha <- 0.02

# Two recent spells are enough if so many runs before them had none, or if the
# series used to have at most one in so many.
quiet_runs <- 75

# For each series with such a loss, its count of `spells`, the `count` of newest
# runs that hold them, the `worst` value among those, and its `change` from the
# usual in percent. `levels` has all of `series_levels()`. Spells in the
# `accepted` runs count as usual.
recurring_losses <- function(history, index, levels, accepted) {
  n <- history$n
  series <- history$runs$series
  value <- history$runs$value
  starts <- c(history$start[n > 0], history$start[levels$series] + levels$from)
  level <- cumsum(tabulate(starts + 1, length(value)) > 0)
  usual <- group_median(value, level, max(level, 0L))
  current <- usual[level[(history$start + n)[series]]]
  usual <- usual[level]
  # A run is set against its own level, so that no small shift hides it. A whole
  # level that has ended is set against the current one.
  better <- index$better[series]
  own_cost <- cost_ratio(value, usual, better)
  level_cost <- cost_ratio(usual, current, better)
  cost <- pmax(own_cost, level_cost)
  least <- 1 + index$tolerance / 100

  none <- rep(NA_real_, length(n))
  found <- tibble(spells = none, count = none, worst = none, change = none)
  is_far <- cost > pmax(far_costs[1], least)[series]
  for (one in which(tabulate(series[is_far], length(n)) > 1)) {
    rows <- history$start[one] + rev(seq_len(n[one]))
    for (line in pmax(far_costs, least[one])) {
      age <- new_spells(cost[rows] > line, n[one] - accepted[one])
      if (length(age) > 0) {
        count <- max(age)
        worst <- rows[which.max(cost[rows[seq_len(count)]])]
        from <- if (level_cost[worst] > line) current else usual
        change <- percent_change(from[worst], value[worst])
        found[one, ] <- list(length(age), count, value[worst], change)
        break
      }
    }
  }
  found
}

# `is_far` says of each run, the newest first, whether it is in a spell. Returns
# the spells' ages in runs, up to `most`, if they have become frequent and are
# not over.
new_spells <- function(is_far, most) {
  n <- length(is_far)
  age <- which(is_far & !c(FALSE, is_far[-n]))
  total <- length(age)
  spells <- seq_len(total)
  lasted <- age - age[1] + 1
  is_still_there <- age[1] <= pmin(pmax(lasted, latest_runs), recent_runs)
  gap <- diff(c(age, Inf))
  # A stray from long before is no part of the loss.
  are_close <- cummax(c(0, gap))[spells] <= recent_runs
  were_rare <- gap > quiet_runs | total - spells <= (n - age) / quiet_runs
  are_new <- were_rare & age[2] <= recent_runs & are_close
  chance <- stats::phyper(spells - 1, total, n - total, age, lower.tail = FALSE)
  # Spells that began in the first third of the runs are usual for the series.
  is_shown <- spells > 1 &
    age <= min(most, 2 / 3 * n + 1) &
    is_still_there &
    (chance < crowding_alpha | are_new)
  age[spells <= max(spells[is_shown], 0)]
}

# How many times the `usual` each `value` costs. Where the direction is unknown,
# a move either way is a cost.
cost_ratio <- function(value, usual, better) {
  ratio <- pmin(pmax(finite_or_na(value / usual) %|% 1, 1e-6), 1e6)
  ratio[usual <= 0] <- 1
  exp(measured_loss(log(ratio), better))
}
