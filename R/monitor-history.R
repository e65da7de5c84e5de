# Each series' replicates in order, as find_shifts(), watch_runs() and
# current_status() take them from the index. Times are in seconds.

# * `runs`: what `history_replicates()` gives, with each one's `time`, when it
#   `ended`, and when it was `seen`: the time by which it and all the runs
#   before it had ended. An alarm rests on those too, so it can be raised no
#   earlier.
# * `n` and `start`: for each series, its count of replicates, and the count of
#   those in front of it.
# * `lost`: see `place_losses()`.
# * `known`: what `once()` keeps for this history.
history_of <- function(index, call = caller_env()) {
  once(index, "monitored history", {
    runs <- history_replicates(index, call)
    runs$value <- as.double(runs$value)
    runs$time <- as.double(run_times(index$runs, call))[runs$row]
    runs$ended <- end_times(index$runs)[runs$row]
    merged <- unique(runs$series[runs$runs > 1])
    if (length(merged) > 0) {
      inform(
        "In {length(merged)} series, the runs of one {.field job} count as one,
         their median.",
        "repetitions"
      )
    }
    new_history(runs, index)
  })
}

new_history <- function(runs, index) {
  n <- tabulate(runs$series, nrow(index$key))
  runs$seen <- runs$ended
  if (!is.null(index$runs[["time_end"]])) {
    runs$seen <- stats::ave(runs$ended, runs$series, FUN = cummax)
  }
  list(
    runs = runs,
    n = n,
    start = cumsum(n) - n,
    lost = place_losses(index, runs, n),
    known = new.env(parent = emptyenv())
  )
}

# One row for each of `lost_runs()`, in order: its `series`, the count of that
# series' replicates `in_front` of it, whether that `is_placed` by a time or a
# row and not assumed, and its `weight` in replicates.
place_losses <- function(index, runs, n) {
  lost <- lost_runs(index)
  if (nrow(lost) == 0) {
    none <- integer()
    return(tibble(series = none, in_front = none, is_placed = NA, weight = 0))
  }
  # A series with no times is in the order of its rows. In one that has times,
  # a failure that has none counts as the latest.
  is_timed <- tabulate(runs$series[!is.na(runs$time)], length(n)) > 0
  series <- c(runs$series, lost$series)
  time <- c(runs$time, times_or_na(lost$run) %|% end_times(lost$run))
  position <- c(index$position[runs$row], lost$position)
  sorted <- order(series, ifelse(is_timed[series], time, position))
  is_lost <- sorted > nrow(runs)
  lost <- vctrs::vec_slice(lost, sorted[is_lost] - nrow(runs))
  rows_each <- group_sum(runs$runs, runs$series, length(n)) / n
  tibble(
    series = lost$series,
    in_front = cumsum(!is_lost)[is_lost] - (cumsum(n) - n)[lost$series],
    is_placed = !is_timed[lost$series] | !is.na(time[sorted[is_lost]]),
    weight = lost$weight / (finite_or_na(rows_each) %|% 1)[lost$series]
  )
}

# When each run ended, or else when it started.
end_times <- function(runs) {
  ended <- times_or_na(tibble(time = column_or(runs, "time_end", NA)))
  pmax(ended, times_or_na(runs), na.rm = TRUE)
}

clock_time <- function() {
  as.double(Sys.time())
}

# The history without the replicates that are dated ahead of the clock, which
# are in `ahead`. One run dated 2099 would make every other run look old.
history_so_far <- function(index, call = caller_env()) {
  history <- history_of(index, call)
  once(history, "so far", {
    is_ahead <- is_in_future(history$runs$ended, clock_time())
    ahead <- vctrs::vec_slice(history$runs, is_ahead)
    if (any(is_ahead)) {
      source <- stats::na.omit(index$runs[["source"]][ahead$row[1]])
      text <- "Left out {nrow(ahead)} run{?s} dated in the future, such as that
        of {.val {series_labels(index$key)[ahead$series[1]]}} on
        {format_day(utc(ahead$ended[1]))}"
      ending <- if (length(source) > 0) ", in {.file {source}}." else "."
      inform(paste0(text, ending), "future")
      history <- new_history(vctrs::vec_slice(history$runs, !is_ahead), index)
    }
    c(history, list(ahead = ahead))
  })
}

# The replicates that have `cut` others in front of them in their `series`.
runs_after <- function(history, series, cut) {
  vctrs::vec_slice(history$runs, history$start[series] + cut + 1)
}

# A label is new at a run if none of this many runs before it had that label.
label_memory <- 5
most_labels_named <- 3

# For the runs that have `cut` others in front of them in their `series`, a note
# such as "New at that run: build 1022, commit c016f.", or `NA`.
news_at <- function(index, history, series, cut) {
  news <- rep(NA_character_, length(cut))
  named <- integer(length(cut))
  for (column in telling_columns(index, history)) {
    label_at <- function(cut) {
      row <- history$runs$row[history$start[series] + pmax(cut, 0) + 1]
      label_text(index$runs[[column]][row])
    }
    label <- label_at(cut)
    is_new <- !is.na(label) & named < most_labels_named
    for (back in seq_len(label_memory)) {
      is_new <- is_new & !is_true(label == label_at(cut - back))
    }
    lead <- ifelse(named == 0, "New at that run:", paste0(news, ","))
    news[is_new] <- paste(lead, column, label)[is_new]
    named <- named + is_new
  }
  note_if(named > 0, "%s.", news)
}

# The columns that label runs, and counters such as a build number, which only
# rise. Jobs go to other hosts and come from other users all the time.
telling_columns <- function(index, history) {
  once(history, "telling columns", {
    others <- setdiff(names(index$runs), c(names(index$key), "host", "user"))
    in_series <- diff(history$runs$series) == 0
    is_counter <- function(column) {
      x <- index$runs[[column]]
      !column %in% our_columns &&
        rlang::is_integerish(x) &&
        !is.object(x) &&
        all(diff(x[history$runs$row])[in_series] >= 0, na.rm = TRUE)
    }
    labels <- label_columns(index$runs[others])
    Filter(\(column) column %in% labels || is_counter(column), others)
  })
}
