# Which runs speak of the present, for current_status() and compare_targets():
# those of the current level, and above all the newest.

# The `series_levels()` of the series that have shifted.
levels_so_far <- function(history, index) {
  search <- search_history(history, status_alpha, usual_min_runs)
  shifts_so_far(search, replay_history(history, index), history) |>
    series_levels(search, history)
}

# For each of `n` series, its last row of `levels`, or `NA`.
last_levels <- function(levels, n) {
  group_first(levels$series, n, -levels$from)
}

# For each series, the count of runs in front of its last shift that matters. A
# shift of 0.1% must not hide that some earlier runs took twice as long.
runs_before_last_move <- function(levels, history, index) {
  n <- length(history$n)
  series <- levels$series
  size <- levels$to - levels$from
  rows <- sequence(size, history$start[series] + levels$from + 1)
  level <- rep(seq_along(size), size)
  usual <- group_median(history$runs$value[rows], level, length(size))
  now <- usual[last_levels(levels, n)[series]]
  reach <- abs(now) * pmax(index$tolerance[series], monitor_tolerance) / 100
  group_max(levels$to * is_true(abs(usual - now) > reach), series, n) %|% 0L
}

# A search for shifts does not see a loss that has only just begun. So the
# newest `runs` are also compared with earlier ones, in each of these checks.
# One run is weak evidence, and must be further out: its `tolerance` is in
# percent, where the series' own is 5 or more.
#
# Most checks take the runs just before. The last two take the `first` runs of
# the reference, since a loss that began long ago is in those just before too.
newest_checks <- list(
  runs = c(1, 2, 4, 7, 30, 30, 30),
  first = c(NA, NA, NA, NA, NA, 40, 3),
  alpha = c(0.001, 0.01, 0.01, 0.01, 0.01, 0.01, 0),
  tolerance = c(50, 10, 10, 10, 10, 10, 10)
)
most_runs_before <- 40
fewest_runs_checked <- 6

# For each series, a `note` if its newest runs show a loss or the newest failed,
# whether it `failed`, and the `worst` value among the runs that show the loss.
# `levels` has all of `series_levels()`. The `newest_checks` use no run in front
# of the count `earliest`. The `accepted` runs are those before the time
# `reference`, or by default those before the last move.
check_newest <- function(history, index, levels, earliest, accepted = NULL) {
  n <- history$n
  recurring <- recurring_losses(history, index, levels, accepted %||% (0 * n))
  recurring[n < fewest_runs_checked, ] <- NA
  at <- newest_windows(history, index, levels, earliest, accepted)
  loss <- losses_shown(at, history, index)
  # Of a series' checks that show a loss, the first is the one that is told.
  loss <- loss[is_true(loss$is_shown), ]
  loss <- loss[match(seq_along(n), loss$series), ]
  failed <- newest_failed(history)
  side <- cost_sign(index$better) %|% sign(recurring$change)
  is_worse <- !is_true(loss$is_shown) |
    is_true(side * (recurring$worst - loss$worst) > 0)
  recurs <- note_if(
    !is.na(recurring$count),
    "A loss has come and gone %d times in its newest %d runs (by up to %s). %s",
    recurring$spells,
    recurring$count,
    format_percent(recurring$change),
    "Look for a cause that recurs, or give a later reference to accept it."
  )
  some <- sprintf("Of its newest %d runs, some are", loss$count)
  has_begun <- note_if(
    loss$is_shown,
    "%s far from %s (by up to %s). %s",
    ifelse(loss$count == 1, "Its newest run is", some),
    ifelse(loss$is_old, "its first runs", "the runs before"),
    format_percent(loss$change),
    ifelse(
      loss$is_old,
      "If you accept that, give a later reference.",
      "The next runs will show if that lasts."
    )
  )
  has_failed <- note_if(failed, "Its newest run failed.")
  tibble(
    failed = failed,
    worst = ifelse(is_worse, recurring$worst, loss$worst),
    note = join_notes(recurs %|% has_begun, has_failed)
  )
}

# A row for each `series` and `check`: the `count` of its newest runs, and the
# count `before` of those that they are set against, which follow `from` others.
# Those are the series' first runs if it `is_old`.
newest_windows <- function(history, index, levels, earliest, accepted) {
  n <- history$n
  current <- levels$from[last_levels(levels, length(n))] %|% 0L
  moved <- pmax(earliest, runs_before_last_move(levels, history, index))
  accepted <- accepted %||% moved
  at <- vctrs::vec_expand_grid(
    series = which(n - earliest >= fewest_runs_checked),
    check = seq_along(newest_checks$runs)
  )
  series <- at$series
  first <- newest_checks$first[at$check]
  is_old <- !is.na(first)
  # The first three runs are those from before the reference level, if any.
  start <- pmax(accepted[series], ifelse(first %in% 3, 0, earliest[series]))
  # A loss may have begun early, so the first runs are a third of them at most.
  first <- pmax(pmin(first, (n[series] - start) %/% 3), fewest_level_runs)
  count <- pmin(
    newest_checks$runs[at$check],
    ifelse(is_old, n[series] - start - first, (n - earliest)[series] %/% 2),
    (n - pmax(moved, accepted))[series]
  )
  cut <- n[series] - count
  # A bad spell that has ended must not make a new one look ordinary.
  if_settled <- \(start) start * (cut - start >= 2 * usual_min_runs)
  settled <- pmax(if_settled(moved[series]), if_settled(current[series]))
  from <- pmax(cut - most_runs_before, earliest[series], settled)
  from[is_old] <- start[is_old]
  at <- tibble(at, count, from, before = pmin(cut - from, first, na.rm = TRUE))
  is_repeat <- duplicated(group_ids(at[names(at) != "check"]))
  tibble(at, is_old)[!is_repeat & count > 0, ]
}

# Adds to the `newest_windows()` in `at` whether a loss beyond the series'
# tolerance `is_shown`, the `worst` of the newest runs, and its `change` from
# the earlier median in percent.
losses_shown <- function(at, history, index) {
  n <- nrow(at)
  checks <- lapply(newest_checks, `[`, at$check)
  better <- index$better[at$series]
  tolerance <- index$tolerance[at$series]
  # Each check has two sides: the earlier runs, and then the newest.
  sizes <- c(rbind(at$before, at$count))
  side <- rep(seq_along(sizes), sizes)
  from <- rbind(at$from, history$n[at$series] - at$count)
  first <- rep(history$start[at$series], each = 2) + c(from) + 1
  value <- history$runs$value[sequence(sizes, first)]
  sides <- sort_groups(value, side, 2L * n)
  pairs <- by_side(sides[side_columns])
  pairs$blocks <- no_blocks(n)$table
  pairs$order <- vctrs::data_frame(factor = NA_real_, df = NA_real_, .size = n)
  rules <- list(test = "auto", alpha = max(newest_checks$alpha))
  tests <- test_replicates(c(pairs, list(value = sides$value)), rules)
  numbers <- tibble(before = 2L * seq_len(n) - 1L, after = 2L * seq_len(n))
  is_large <- !is.na(find_large_losses(sides, numbers, better))

  check <- pair_of(side)
  usual <- sample_quantile(sides, 0.5)[numbers$before]
  cost <- cost_ratio(value, usual[check], better[check])
  costs <- sort_groups(cost, side, 2L * n)
  # One stray run, since followed by a normal one, is no loss.
  worst <- \(place) {
    sample_value(costs, pmax(1, costs$n + 1 - place))[numbers$after]
  }
  earlier <- sample_value(costs, costs$n)[numbers$before]
  is_beyond_all <- \(cost) cost > (1 + notable_loss_pct / 100) * earlier
  is_latest <- sequence(sizes, sizes, -1) <= latest_runs
  latest <- group_max(cost * is_latest, side, 2L * n)[numbers$after]
  # Of the gate's signs of a large loss, one run can show only this one.
  is_large[at$count == 1] <- is_beyond_all(worst(1))[at$count == 1]
  tested <- measured_loss(ln_from_percent(tests$estimate), better)
  strictness <- pmin(1, tolerance / monitor_tolerance)
  least <- \(percent) pmax(tolerance, percent * strictness)
  is_proved <- tests$p.value <= checks$alpha &
    percent_from_ln(tested) > least(checks$tolerance)
  is_shown <- pmin(worst(2), latest) >
    1 + least(min(newest_checks$tolerance)) / 100 &
    (is_true(is_proved) | is_large)
  # Three first runs may be luck, so most of the newest must be far from them.
  most <- worst(ceiling(costs$n * 3 / 4))
  is_apart <- is_beyond_all(most) &
    most > pmax(far_costs[1], 1 + tolerance / 100)
  at$is_shown <- ifelse(checks$alpha > 0, is_shown, is_apart)
  at$worst <- value[group_first(side, 2L * n, -cost)[numbers$after]]
  at$change <- percent_change(usual, at$worst)
  at
}

# Whether each series' newest run failed, although few of its recent runs did.
newest_failed <- function(history) {
  n <- history$n
  lost <- history$lost
  is_last <- lost$in_front == n[lost$series]
  is_recent <- !is_last &
    !is_true(lost$in_front < n[lost$series] - most_runs_before)
  earlier <- group_sum(lost$weight * is_recent, lost$series, length(n))
  tabulate(lost$series[is_last & lost$is_placed], length(n)) > 0 &
    n >= usual_min_runs &
    !too_many_lost(100 * earlier / (earlier + pmin(n, most_runs_before)))
}
