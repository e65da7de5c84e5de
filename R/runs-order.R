# The order in which each series' runs were made.

run_times <- function(runs, call = caller_env()) {
  time <- runs[["time"]]
  is_absent <- is.null(time) || (is.logical(time) && all(is.na(time)))
  if (!is_absent && !inherits(time, c("POSIXt", "Date"))) {
    problem <- "Column {.field time} must hold dates or times, not
      {.obj_type_friendly {time}}."
    abort(c(problem, i = "{.fn as_runs} converts text."), "column", call = call)
  }
  utc(times_or_na(runs))
}

# A column `time` that holds anything but times gives no order.
times_or_na <- function(runs) {
  time <- runs[["time"]]
  timed <- inherits(time, c("POSIXt", "Date"))
  if (timed) as.double(as.POSIXct(time)) else rep(NA_real_, nrow(runs))
}

# A time that is over two days ahead of the clock is a mistake. Less than that
# may be a time zone.
is_in_future <- function(seconds, now = Sys.time()) {
  is_true(seconds > as.double(now) + 2 * 86400)
}

# The rows of `index$runs`, series by series, in order of time, else of run
# number, else as they stand. In a series that has times, rows without one
# cannot be placed: they are left out.
order_runs <- function(index, call = caller_env()) {
  once(index, "order", {
    runs <- index$runs
    time <- if (!is.null(runs[["time"]])) as.double(run_times(runs, call))
    if (!is.null(runs[["run"]])) {
      check_table(runs, numeric = "run", call = call)
    }
    order_rows(index, series_of(index), time, runs[["run"]])
  })
}

# The rows with a finite value whose order counts in a comparison, sample by
# sample, and each sample in order. These are the runs that have times, or all
# runs if `dependence` is "serial". Unlike a history, a comparison can do
# without an order, so a column that gives none is passed over.
order_phases <- function(index, dependence) {
  if (dependence == "none") {
    return(integer())
  }
  once(index, paste("order of phases", dependence), {
    runs <- index$runs
    if (is.character(runs[["time"]]) || is.factor(runs[["time"]])) {
      text <- "Column {.field time} holds text, so it gives the runs no order."
      inform(c(text, i = "{.fn as_runs} converts it."), "order")
    }
    time <- if (!is.null(runs[["time"]])) times_or_na(runs)
    ignored <- if (dependence == "auto") which(is.na(time))
    rows <- integer()
    if (dependence == "serial" || length(ignored) < length(time)) {
      # Each phase may number its runs from 1.
      run <- if (is.numeric(runs[["run"]])) {
        run <- rank_rows(tibble(phase_of(index), runs$run))
        replace(run, c(which(is.na(runs$run)), ignored), NA)
      }
      rows <- order_rows(index, index$sample, time, run)
    }
    rows <- if (length(ignored) > 0) rows[!is.na(time[rows])] else rows
    finite_rows(index, rows)
  })
}

finite_rows <- function(index, rows) {
  all_finite <- length(rows) == 0 || is.finite(sum(index$value))
  if (all_finite) rows else rows[is.finite(index$value[rows])]
}

# Sorts the rows by `group`, `time` and `run`. The last two may be `NULL`.
order_rows <- function(index, group, time, run) {
  # Whether each row's series has any time.
  timed <- !is.null(time)
  if (anyNA(time)) {
    series <- series_of(index)
    timed <- (tabulate(series[!is.na(time)], nrow(index$key)) > 0)[series]
  }
  keys <- vctrs::data_frame(
    group = group,
    time = if (any(timed)) time,
    run = if (!is.null(run)) run_numbers(index, run, timed)
  )
  sort_rows <- \(keys) do.call(order, c(unname(keys), method = "radix"))
  rows <- sort_rows(keys)
  count_distinct <- \(sorted) attr(vctrs::vec_identify_runs(sorted), "n")
  if (any(timed) && count_distinct(vctrs::vec_slice(keys, rows)) < nrow(keys)) {
    rows <- sort_rows(c(keys, list(break_ties(index, time))))
  }
  unplaced <- if (anyNA(time)) timed & is.na(time)
  if (any(unplaced)) {
    text <- "{sum(unplaced)} run{?s} with no time cannot be put in order."
    inform(text, "order")
    rows <- rows[!unplaced[rows]]
  }
  rows
}

iteration_names <- c("iteration", "iter")

# `run` where it tells a series' runs apart, and otherwise 0.
run_numbers <- function(index, run, timed) {
  series <- series_of(index)
  iteration <- index$runs[heading_keys(names(index$runs)) %in% iteration_names]
  repeated <- vctrs::vec_duplicate_detect(tibble(series, run, iteration))
  numbered <- tabulate(series[is.na(run) | repeated], nrow(index$key)) == 0
  repeats <- length(unique(series[!numbered[series] & !timed & !is.na(run)]))
  if (repeats > 0) {
    text <- "Run numbers repeat or are missing in {repeats} series, so the order
      of the rows is used."
    inform(text, "order")
  }
  replace(run, !numbered[series], 0)
}

# Two runs of one day may have only their date. Their order must not depend on
# that of the rows, which a database does not keep, and sorting them by value
# would make a trend. So they go by job, and then in a fixed shuffle of their
# values' ranks. A series with only one time keeps the order of its rows.
break_ties <- function(index, time) {
  series <- series_of(index)
  has_history <- group_distinct(time, series, nrow(index$key)) > 1
  rank <- rank_rows(tibble(index$sample, index$value))
  lowest <- rank[group_first(index$sample, sample_count(index), rank)]
  shuffle <- repeatable_shuffle(rank - lowest[index$sample])
  job <- column_or(index$runs, "job", NA)
  tie <- rank_rows(tibble(phase_of(index), job, shuffle))
  replace(tie, !has_history[series] | is.na(time), 0L)
}

# Numbers to sort whole `rank`s by, which mix them in the same way every time.
# The fractions of sqrt(2) * k^2 are spread evenly, and follow no sequence.
repeatable_shuffle <- function(rank) {
  (sqrt(2) * rank^2) %% 1
}
