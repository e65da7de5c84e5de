#' One number a day for the whole machine
#'
#' @description
#' Use this to see a small loss that nearly every program shares, such as the 2
#' or 3% of a kernel patch. No single series shows that quickly, but together
#' they do. The result is a table of [runs] with one row for each system and
#' day, in which 100 is usual and 102 means that the typical series took 2%
#' longer.
#'
#' Any analysis can take that table. [current_status()] and [watch_runs()] make
#' it by themselves, and `perfshift compare --machine` compares its phases. Its
#' default tolerance is 1% in all of them.
#'
#' # Method
#'
#' Each series' cost on a day is the median of its runs, on logarithms, with a
#' rate turned into a time. The day's value is the median over the series of
#' that cost less the series' *usual level*. A day needs five series that have
#' run before. So a loss in only a few series does not move it. A sweep of many
#' message sizes counts as one series, by its median.
#'
#' A series' usual level comes from its first 30 days, each less the machine's
#' own value on that day, and is then fixed. A series that joins a slow machine
#' therefore does not make it seem to recover, and later days never change an
#' earlier value. The machine's first five days are what 100 stands for. Where
#' the runs have phases, the first phase is: usual levels come from it alone,
#' and a series that begins later is left out.
#'
#' A run belongs to the day on which it ended, if the runs have `time_end` and
#' no phases. Failed runs are left out, so the table does not show a rise in
#' failures. Values that are not positive are left out too, as are series whose
#' [direction][runs] is not known.
#'
#' @param runs A data frame of [runs] with a `time`, or such a table in a
#'   [database][databases].
#' @param ... Must be empty.
#' @param by Character, or `NULL`. The columns that tell one machine from
#'   another, such as `"partition"`. Runs without a column `system` are of one
#'   machine. To identify a series by more than the usual columns,
#'   [group][dplyr::group_by] the runs by those.
#' @param every String: `"day"`, `"hour"`, or `"week"`, which starts on Monday.
#' @param tz String. The time zone in which the days begin.
#' @returns A tibble of runs: the columns in `by`, `metric` (`"whole machine"`),
#'   `phase` if the runs have one, `value` (double), `unit` (`"% of usual"`),
#'   `better` (`"lower"`), `time` (when the day began) and `time_end` (when its
#'   last run ended).
#' @export
#' @examples
#' # Simulated: 30 benchmarks with 2% noise, which all lose 2% on 10 February
#' set.seed(1)
#' runs <- expand.grid(app = 1:30, time = as.Date("2026-01-01") + 0:49)
#' level <- ifelse(runs$time < "2026-02-10", 1, 1.02)
#' runs$value <- runs$app * rnorm(1500, level, 0.02)
#' runs$unit <- "s"
#' summarise_machine(runs) |>
#'   label_phases(at = "2026-02-10") |>
#'   compare_runs()
summarise_machine <- function(
  runs,
  ...,
  by = "system",
  every = "day",
  tz = "UTC"
) {
  check_dots()
  by <- if (missing(by)) {
    intersect(by, colnames(runs))
  } else {
    select_columns({{ by }}, runs)
  }
  every <- check_choice(every, c("day", "hour", "week"))
  check_zone(tz)
  call <- rlang::current_env()
  if (!is_lazy(runs)) {
    check_runs_table(runs, "time")
  }
  usual <- if (is_lazy(runs)) lazy_key(runs, NULL, call) else usual_key(runs)
  costs <- over_series(runs, union(usual, by), \(index) {
    list(costs = daily_costs(index, tz, every, by_phase = TRUE, call))
  })$costs
  needed_machine(costs, by, call)
}

# As `machine_runs()`, where having no day is an error.
needed_machine <- function(costs, by, call) {
  machine <- machine_runs(costs, by)
  if (nrow(machine) == 0) {
    problem <- "No day has runs of {fewest_machine_series} series, so there is
      no value for the whole machine."
    hint <- "Only runs with a {.field time} count, in series for which it is
      known whether lower or higher is better. A sweep counts as one series."
    abort(c(problem, i = hint), "empty", call = call)
  }
  machine
}

machine_tolerance <- 1
fewest_machine_series <- 5
# The days from which a series' usual level comes, and the machine's own 100.
usual_level_days <- 30
first_machine_days <- 5

# The tolerance for following `runs`, which may be `summarise_machine()`'s own.
default_tolerance <- function(runs) {
  if (is_lazy(runs) && "unit" %in% colnames(runs)) {
    runs <- fetch_rows(lazy_distinct(dplyr::ungroup(runs), "unit"))
  }
  units <- if (is.data.frame(runs)) unique(runs[["unit"]])
  if (identical(units, machine_unit)) machine_tolerance else monitor_tolerance
}

# One row for each series, day and, if `by_phase`, phase: its `key`, that of
# its `sweep`, the `time` at which the day began, its `phase`, its median `cost`
# on logarithms, and when its last run `ended`. Batches may be bound together.
daily_costs <- function(index, tz, every = "day", by_phase = FALSE, call) {
  runs <- history_so_far(index, call)$runs
  sign <- cost_sign(index$better)[runs$series]
  used <- which(runs$value > 0 & !is.na(sign + runs$time))
  runs <- vctrs::vec_slice(runs, used)
  n <- nrow(runs)
  phased <- by_phase && !all(is.na(index$phases))
  # A job that ends tomorrow must not change today's value. But a job's phase
  # goes by when it began.
  day <- start_of(if (phased) runs$time else runs$ended, every, tz)
  phase <- if (phased) phase_of(index)[runs$row] else rep(NA_integer_, n)
  cell <- group_ids(runs$series, day, phase)
  cost <- sign[used] * log(runs$value)
  last <- seq_len(n)
  if (attr(cell, "n") < n) {
    cost <- group_median(cost, cell, attr(cell, "n"))
    last <- group_first(cell, attr(cell, "n"), -runs$ended)
  }
  sweeps <- sweep_key(index$key, series_size(index))
  vctrs::data_frame(
    key = vctrs::vec_slice(index$key, runs$series[last]),
    sweep = vctrs::vec_slice(sweeps, runs$series[last]),
    time = day[last],
    phase = factor(index$phases, index$phases)[phase[last]],
    cost = cost,
    ended = runs$ended[last]
  )
}

# When the hour, day or week of each time began. Every zone's clock is a whole
# number of quarter hours from UTC.
start_of <- function(seconds, every, tz) {
  on_distinct(seconds %/% 900 * 900, function(seconds) {
    time <- as.POSIXlt(.POSIXct(seconds, tz))
    if (every == "hour") {
      return(seconds - 60 * time$min)
    }
    back <- if (every == "week") (time$wday - 1) %% 7 else 0
    day <- format(as.Date(time) - back)
    # Where the clocks skip midnight, noon is still a time.
    noon <- as.POSIXct(paste(day, "12:00", recycle0 = TRUE), tz)
    as.double(trunc(noon, "days"))
  })
}

# The table of summarise_machine(), from `daily_costs()`. It may have no rows.
machine_runs <- function(costs, by = intersect("system", names(costs$key))) {
  machine <- rank_rows(costs$key[by])
  day <- rank_rows(tibble(machine, costs$time, as.integer(costs$phase)))
  n <- max(day, 0L)
  last <- group_first(day, n, -costs$ended)
  costs$series <- vctrs::vec_group_id(costs$key)
  costs$sweep <- vctrs::vec_group_id(costs$sweep)
  days <- vctrs::vec_chop(order(day), sizes = tabulate(day, n))
  phase <- as.character(costs$phase[last])
  level <- machine_levels(costs, days, machine[last], phase)
  last <- vctrs::vec_slice(costs, last[!is.na(level)])
  runs <- tibble(plain_tibble(last$key[by]), .rows = nrow(last))
  runs$metric <- runs[["metric"]] %||% machine_label
  runs$phase <- if (!all(is.na(last$phase))) as.character(last$phase)
  tibble(
    runs,
    value = 100 * exp(level[!is.na(level)]),
    unit = machine_unit,
    better = "lower",
    time = utc(last$time),
    time_end = utc(last$ended)
  )
}

# The machine's level on each day, on logarithms, or `NA`. `days` has the
# rows of `costs` of each day's series. The days are in order within each
# `machine`, and each has its `phase`.
machine_levels <- function(costs, days, machine, phase) {
  n <- max(costs$series, 0L)
  usual <- rep(NA_real_, n)
  seen <- integer(n)
  first_days <- matrix(NA_real_, n, usual_level_days)
  level <- rep(NA_real_, length(days))
  for (day in seq_along(days)) {
    own <- costs$series[days[[day]]]
    today <- costs$cost[days[[day]]]
    sweep <- costs$sweep[days[[day]]]
    if (day == 1 || machine[day] != machine[day - 1]) {
      first_phase <- phase[day]
      latest <- valued <- 0
    }
    known <- seen[own] > 0
    may_learn <- identical(phase[day], first_phase)
    may_begin <- may_learn && valued == 0
    moved <- (today - usual[own])[known]
    if (anyDuplicated(sweep[known])) {
      moved <- tapply(moved, sweep[known], stats::median)
    }
    if (length(moved) >= fewest_machine_series) {
      level[day] <- stats::median(moved)
    } else if (may_begin && length(unique(sweep)) >= fewest_machine_series) {
      level[day] <- 0
    }
    valued <- valued + !is.na(level[day])
    if (valued > first_machine_days && may_learn) {
      latest <- level[day] %|% latest
    }

    learning <- may_learn & seen[own] < usual_level_days
    if (!any(learning)) {
      next
    }
    own <- own[learning]
    seen[own] <- seen[own] + 1L
    first_days[cbind(own, seen[own])] <- today[learning] - latest
    so_far <- as.vector(first_days[own, , drop = FALSE])
    owner <- rep_len(seq_along(own), length(so_far))
    usual[own] <- group_median(so_far, owner, length(own))
  }
  level
}

# As `over_series()`, where the tables of `f()` gain a column `whole_machine`.
# The element `machine` has what `f()` gives for each system's machine, with the
# same key columns. It is `NULL` if there is none, or none is wanted.
over_machine <- function(runs, by, f, tolerance, wanted, tz, call) {
  if (all(nzchar(rlang::names2(tolerance)))) {
    tolerance[length(tolerance) + 1] <- monitor_tolerance
  }
  with_costs <- function(index) {
    c(f(index), list(costs = if (wanted) daily_costs(index, tz, call = call)))
  }
  found <- over_series(runs, by, with_costs, call, tolerance)
  mark <- function(table, is_machine) {
    if (is.data.frame(table)) {
      if (is_machine) {
        table$key <- machine_key(table$key, found$costs$key)
      }
      table$whole_machine <- rep(is_machine, nrow(table))
    }
    table
  }
  index <- if (wanted) machine_index(found$costs)
  machine <- if (!is.null(index)) lapply(f(index), mark, TRUE)
  series <- lapply(found[names(found) != "costs"], mark, FALSE)
  c(series, list(machine = machine))
}

# The index of each system's machine, or `NULL`.
machine_index <- function(costs) {
  runs <- machine_runs(costs)
  # The first few runs of a night are no fair sample of the series. So a day
  # with under half as many as the week before is not known until the next has
  # begun.
  system <- vctrs::vec_group_id(system_of(runs))
  day <- vctrs::vec_match(
    tibble(system = system_of(costs$key), time = costs$time),
    tibble(system = system_of(runs), time = as.double(runs$time))
  )
  count <- tabulate(day, nrow(runs))
  days <- pmin(rank_within(system) - 1L, 7L)
  week <- as.double(count[sequence(days, seq_along(count) - days)])
  week_of <- rep(seq_along(count), days)
  is_small <- is_true(count < group_median(week, week_of, nrow(runs)) / 2)
  runs$time_end[is_small] <- runs$time_end[which(is_small) + 1]
  runs <- runs[!is_small | duplicated(system, fromLast = TRUE), ]
  if (nrow(runs) > 0) {
    index <- new_index(runs, usual_key(runs), tolerance = machine_tolerance)
    # A median over many series has no stray runs to allow for, so it shows a
    # jump at half the distance that a series needs.
    index$jump_share <- 0.5
    index
  }
}

# The machines' `key` with the columns of the series' keys, which are `like`.
machine_key <- function(key, like) {
  shared <- intersect("system", names(like))
  replace(vctrs::vec_init(like, nrow(key)), shared, key[shared])
}

# `index` with the series of its machines after its own, for drawing both.
with_machine_series <- function(index, tz, call = caller_env()) {
  machine <- machine_index(daily_costs(index, tz, call = call))
  if (is.null(machine)) {
    return(index)
  }
  own <- nrow(index$key) + series_of(machine)
  index$sample <- c(index$sample, sample_number(index, own, 1L))
  index$key <- vctrs::vec_rbind(index$key, machine_key(machine$key, index$key))
  for (part in c("unit", "better", "note", "value", "position")) {
    index[[part]] <- c(index[[part]], machine[[part]])
  }
  runs <- index$runs[intersect(c("run", "job"), names(index$runs))]
  runs$time <- run_times(index$runs)
  index$runs <- vctrs::vec_rbind(plain_tibble(runs), machine$runs["time"])
  index$known <- new.env(parent = emptyenv())
  index
}
