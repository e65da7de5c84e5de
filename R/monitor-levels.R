# The levels that each series has had, and how they differ from its reference
# level. Values are logarithms in the series that `search_history()` takes so.

# A level needs three runs. A shift that watch_runs() reported within the last
# ten may still be unknown to the search; an older one has had its chance.
fewest_level_runs <- 3L
fresh_runs <- 10L

# The shifts of the search, and after them those that only the `alarms` know.
shifts_so_far <- function(search, alarms, history) {
  shifts <- search$shifts
  last <- group_first(shifts$series, length(history$n), -shifts$at)
  last <- vctrs::vec_slice(shifts, last[alarms$series])
  n <- history$n[alarms$series]
  # An alarm during a drift is only that drift, unless the search left its runs
  # out because they stand apart.
  earliest <- ifelse(
    is_true(last$is_drift),
    search$series$n[alarms$series],
    (last$at %|% 0L) + fewest_level_runs
  )
  fresh <- alarms$is_spike == 0 &
    alarms$run >= n - fresh_runs &
    alarms$start >= earliest
  jumps <- tibble(series = alarms$series, at = alarms$start, is_drift = FALSE)
  shifts <- vctrs::vec_rbind(shifts, jumps[fresh, ])
  shifts <- shifts[order(shifts$series, shifts$at), ]
  crowded <- diff(shifts$series) == 0 & diff(shifts$at) < fewest_level_runs
  shifts[!seq_len(nrow(shifts)) %in% (which(crowded) + 1), ]
}

# One row for each level of the series that have shifted, in order:
# * its `series`, and the counts of runs in front of its start and end (`from`
#   and `to`);
# * `by_drift`: whether it was reached by a drift, which begins at `from` and
#   ends at `settled`;
# * what `measure_levels()` says of it.
series_levels <- function(shifts, search, history) {
  first <- tibble(series = unique(shifts$series), at = 0L, is_drift = FALSE)
  opening <- vctrs::vec_rbind(first, shifts)
  opening <- opening[order(opening$series, opening$at), ]
  series <- opening$series
  following <- seq_along(series) + 1L
  following[!duplicated(series, fromLast = TRUE)] <- NA
  closing <- vctrs::vec_slice(opening, following)
  from <- opening$at
  to <- closing$at %|% history$n[series]

  # The runs just before a drift may be few, and those after it are still
  # moving. There the ends of the fitted ramp are the levels.
  by_drift <- opening$is_drift
  before_drift <- is_true(closing$is_drift) & !by_drift
  measured <- !by_drift & !before_drift
  start <- (history$start[series] + from)[measured]
  levels <- measure_levels(search$scaled, start, (to - from)[measured])
  levels$variance <- levels$variance * search$series$inflation[series[measured]]
  levels <- restore_rows(tibble::new_tibble(levels), measured)
  # The two ends share the variance of the ramp's rise.
  ramp_end <- \(drifts, end) list(drifts[[end]], drifts$error^2 / 2, drifts$df)
  fitted <- c("mean", "variance", "df")
  levels[by_drift, fitted] <- ramp_end(opening[by_drift, ], "after")
  levels[before_drift, fitted] <- ramp_end(closing[before_drift, ], "before")
  settled <- ifelse(by_drift, opening$high, from)
  tibble(series, from, to, by_drift, settled, levels)
}

# Drops the levels before the reference level. `accepted` counts, for each
# series, the runs before the time `reference`, and is 0 without one.
levels_from_reference <- function(levels, accepted, history) {
  # One or two runs at the old level, as on the day of a change, are no level.
  run <- pmin(accepted + fewest_level_runs, history$n)
  run[accepted == 0] <- 0L
  # Where that run lies within a drift, the point that the drift had reached by
  # then becomes a level. So the rest of the drift is not accepted with it.
  own <- run[levels$series]
  cut <- which(levels$by_drift & levels$from < own & own < levels$settled)
  share <- ((own - levels$from) / (levels$settled - levels$from))[cut]
  partway <- levels[cut, ]
  partway$mean <- share * partway$mean + (1 - share) * levels$mean[cut - 1]
  partway$to <- own[cut]
  levels$from[cut] <- own[cut]
  levels <- vctrs::vec_rbind(partway, levels)
  levels <- levels[order(levels$series, levels$from), ]
  levels[levels$to >= run[levels$series], ]
}

# A gain is the new normal once it has held for this many runs.
runs_to_trust <- 20

# Drops the levels before each series' best one, of its first and those that it
# has held since `accepted`, and then does `compare_levels()`. The current level
# takes that place only as a gain beyond the tolerance, or a series could never
# be seen to recover.
levels_from_best <- function(levels, accepted, on_ln, index) {
  from_best <- function(levels, is_candidate) {
    cost <- cost_sign(index$better)[levels$series] * levels$mean
    is_candidate <- !duplicated(levels$series) | is_candidate
    best <- group_first(levels$series, nrow(index$key), !is_candidate, cost)
    levels <- levels[seq_along(cost) >= best[levels$series], ]
    compare_levels(levels, on_ln, index$tolerance)
  }
  levels$is_held <- levels$to - pmax(levels$settled, accepted[levels$series]) >=
    runs_to_trust
  is_current <- \(levels) !duplicated(levels$series, fromLast = TRUE)
  levels <- from_best(levels, levels$is_held & !is_current(levels))
  is_gain <- is_true(levels$side * cost_sign(index$better)[levels$series] < 0)
  from_best(levels, levels$is_held & is_gain)
}

# Adds how each level differs from the first of its series: the `estimate` in
# percent with its interval, and the `side` (+1 or -1) if the difference is
# certain and beyond the tolerance, else 0.
compare_levels <- function(levels, on_ln, tolerance) {
  on_ln <- on_ln[levels$series]
  first <- vctrs::vec_slice(levels, match(levels$series, levels$series))
  change <- levels$mean - first$mean
  quantile <- \(df) critical_t(status_alpha, df)
  error <- sqrt(levels$variance + first$variance)
  margin <- quantile(pmin(levels$df, first$df)) * error
  # Three runs of 150, 300 and 900 s say little of their mean, but all of them
  # are far from 100 s. So the interval goes no further than the runs do.
  noise <- quantile(first$df) * sqrt(first$sd^2 + first$variance)
  lowest <- levels$lowest - first$mean - noise
  highest <- levels$highest - first$mean + noise
  low <- pmax(change - margin, lowest, na.rm = TRUE)
  high <- pmin(change + margin, highest, na.rm = TRUE)
  percent <- function(x) {
    plain <- finite_or_na(100 * x / abs(first$mean))
    as.double(ifelse(on_ln, percent_from_ln(x), plain))
  }
  levels$change <- change
  levels$estimate <- percent(change)
  levels$conf.low <- percent(low)
  levels$conf.high <- percent(high)
  levels$level <- as.double(ifelse(on_ln, exp(levels$mean), levels$mean))
  limit <- tolerance[levels$series] + slack
  levels$tolerated <- is_true(abs(levels$estimate) <= limit)
  levels$side <- sign(change) * ((low > 0 | high < 0) & !levels$tolerated)
  levels
}

# A spell is an unbroken stretch of levels on one side of the reference. For
# each of `n` series, gives the rows in `levels` of its latest spell's `first`,
# `last` and `farthest` level, or `NA` if it never left the reference.
latest_spells <- function(levels, n) {
  spell <- vctrs::vec_identify_runs(levels[c("series", "side")])
  away <- which(levels$side != 0)
  last <- away[group_first(levels$series[away], n, -away)]
  farthest <- group_first(spell, attr(spell, "n"), -abs(levels$change))
  latest <- spell[last]
  tibble(first = match(latest, spell), last, farthest = farthest[latest])
}

# That of find_shifts(), so that the two agree.
status_alpha <- 0.05
