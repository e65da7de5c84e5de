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

# A search for shifts sees neither a loss that has only just begun, nor one that
# comes and goes. So the newest `runs` are also compared with those before them,
# for each of these counts. One run is weak evidence, and must be further out.
newest_checks <- list(
  runs = c(1, 2, 4, 7, 30),
  alpha = c(0.001, 0.01, 0.01, 0.01, 0.01),
  tolerance = c(50, 10, 10, 10, 10)
)
most_runs_before <- 40
fewest_runs_checked <- 6

# For each series, a `note` if its newest runs show a loss or the newest failed,
# whether it `failed`, and the `worst` value among the runs that show the loss.
# No run in front of the count `earliest` is used, and the current level has
# `current` runs in front of it.
check_newest <- function(history, index, earliest, current) {
  n <- history$n
  at <- vctrs::vec_expand_grid(
    series = which(n - earliest >= fewest_runs_checked),
    check = seq_along(newest_checks$runs)
  )
  series <- at$series
  count <- pmin(
    newest_checks$runs[at$check],
    (n - earliest)[series] %/% 2,
    (n - current)[series]
  )
  is_repeat <- c(FALSE, diff(count) == 0 & diff(series) == 0)[seq_along(count)]
  at <- tibble(at, count)[!is_repeat, ]
  series <- at$series
  cut <- n[series] - at$count
  # A bad spell that has ended must not make a new one look ordinary.
  is_settled <- cut - current[series] >= 2 * usual_min_runs
  from <- pmax(
    cut - most_runs_before,
    ifelse(is_settled, current[series], earliest[series])
  )
  sizes <- c(rbind(cut - from, at$count))
  starts <- history$start[series]
  rows <- sequence(sizes, c(rbind(starts + from, starts + cut)) + 1)
  sides <- sort_groups(
    history$runs$value[rows],
    rep(seq_along(sizes), sizes),
    length(sizes)
  )
  loss <- losses_shown(
    sides,
    lapply(newest_checks, `[`, at$check),
    index$better[series],
    index$tolerance[series]
  )
  shown <- which(loss$is_shown)
  first <- shown[match(seq_along(n), series[shown])]
  failed <- newest_failed(history)
  tibble(
    failed = failed,
    worst = loss$worst[first],
    note = join_notes(
      note_if(
        !is.na(first),
        "%s far from the runs before (%s). Run it again to see if that lasts.",
        ifelse(
          at$count[first] == 1,
          "Its newest run is",
          sprintf("The mean of its newest %d runs is", at$count[first])
        ),
        format_percent(loss$change[first])
      ),
      note_if(failed, "Its newest run failed.")
    )
  )
}

# `sides` has the earlier runs and then the newest, for each of the `checks`.
# For each: whether a loss beyond the series' `tolerance` `is_shown`, the
# `change` of the mean in percent, and the `worst` of the newest runs.
losses_shown <- function(sides, checks, better, tolerance) {
  n <- length(better)
  pairs <- by_side(sides[side_columns])
  pairs$blocks <- no_blocks(n)$table
  pairs$order <- vctrs::data_frame(factor = NA_real_, df = NA_real_, .size = n)
  rules <- list(test = "auto", alpha = max(newest_checks$alpha))
  tests <- test_replicates(c(pairs, list(value = sides$value)), rules)
  numbers <- tibble(before = 2L * seq_len(n) - 1L, after = 2L * seq_len(n))
  is_large <- !is.na(find_large_losses(sides, numbers, better))

  # How many times the earlier median each run costs. Where the direction is
  # unknown, a move either way is a cost.
  side <- rep(seq_along(sides$n), sides$n)
  check <- pair_of(side)
  usual <- sample_quantile(sides, 0.5)[numbers$before]
  ratio <- pmin(pmax(finite_or_na(sides$value / usual[check]) %|% 1, 1e-6), 1e6)
  ratio[usual[check] <= 0] <- 1
  cost <- exp(measured_loss(log(ratio), better[check]))
  costs <- sort_groups(cost, side, 2L * n)
  count <- pairs$after$n
  # One stray run, since followed by a normal one, is no loss.
  second_worst <- sample_value(costs, pmax(1, costs$n - 1))[numbers$after]
  earlier <- \(share) sample_quantile(costs, share)[numbers$before]
  mean_ratio <- costs$mean[numbers$after] / costs$mean[numbers$before]
  is_far <- second_worst > pmax(far_cost, earlier(0.975)) &
    mean_ratio > far_mean
  # Of the gate's signs of a large loss, one run can show only this one.
  is_beyond_all <- second_worst > (1 + notable_loss_pct / 100) * earlier(1)
  tested <- measured_loss(ln_from_percent(tests$estimate), better)
  is_proved <- tests$p.value <= checks$alpha &
    percent_from_ln(tested) > pmax(checks$tolerance, tolerance)
  least <- 1 + pmax(min(newest_checks$tolerance), tolerance) / 100
  list(
    is_shown = second_worst > least &
      (is_true(is_proved) |
        is_far |
        ifelse(count > 1, is_large, is_beyond_all)),
    change = percent_change(pairs$before$mean, pairs$after$mean),
    worst = sides$value[group_first(side, 2L * n, -cost)[numbers$after]]
  )
}

# A loss that comes and goes shows in two runs that cost `far_cost` times the
# earlier median and more than nearly every earlier run, and in a mean that is
# `far_mean` times the earlier one.
far_cost <- 1.5
far_mean <- 1.2

# Whether each series' newest run failed, although few of its runs do.
newest_failed <- function(history) {
  n <- history$n
  lost <- history$lost
  is_last <- lost$in_front == n[lost$series]
  earlier <- group_sum(lost$weight * !is_last, lost$series, length(n))
  tabulate(lost$series[is_last & lost$is_placed], length(n)) > 0 &
    n >= usual_min_runs &
    !too_many_lost(100 * earlier / (earlier + n))
}
