# The order in which each series' runs were made.

run_times <- function(runs, call = caller_env()) {
  time <- runs[["time"]]
  if (is.null(time) || (is.logical(time) && all(is.na(time)))) {
    return(utc(rep(NA, nrow(runs))))
  }
  if (!inherits(time, c("POSIXt", "Date"))) {
    abort(
      c(
        "Column {.field time} must hold dates or times, not
         {.obj_type_friendly {time}}.",
        i = "{.fn as_runs} converts text."
      ),
      "column",
      call = call
    )
  }
  utc(as.POSIXct(time))
}

# The rows, series by series, in order of time, else of run number, else as they
# stand. In a series that has times, rows without one cannot be placed: they are
# left out.
order_runs <- function(index, call = caller_env()) {
  once(index, "order", order_rows(index$runs, series_of(index), call))
}

order_rows <- function(runs, series, call) {
  n <- max(series)
  if (!any(c("time", "run") %in% names(runs))) {
    return(order(series, method = "radix"))
  }
  time <- as.double(run_times(runs, call))
  timed <- tabulate(series[!is.na(time)], n) > 0
  keys <- list(series, if (any(timed)) time)
  if (!is.null(runs[["run"]])) {
    check_table(runs, numeric = "run", call = call)
    run <- runs$run
    faulty <- is.na(run) | vctrs::vec_duplicate_detect(data.frame(series, run))
    numbered <- tabulate(series[faulty], n) == 0
    repeats <- sum(!numbered & !timed & tabulate(series[!is.na(run)], n) > 0)
    if (repeats > 0) {
      inform(
        "Run numbers repeat or are missing in {repeats} series, so the order of
         the rows is used.",
        "order"
      )
    }
    keys[[3]] <- ifelse(numbered[series], run, 0)
  }
  rows <- do.call(order, c(keys[lengths(keys) > 0], method = "radix"))
  unplaced <- timed[series] & is.na(time)
  if (any(unplaced)) {
    inform(
      "{sum(unplaced)} run{?s} with no time cannot be put in order.",
      "order"
    )
    rows <- rows[!unplaced[rows]]
  }
  rows
}
