# A host that is run again by itself is set against an earlier sweep. If it is
# slow, the whole machine may have slowed since. Only the hosts that ran at
# about the same time can tell these two apart.

hour_seconds <- 3600

# So many runs on either side of a slow one are searched for a normal one.
most_runs_around <- 1000

# So many of a host's slow runs, the newest, may be put down to the machine.
most_runs_excused <- 10

# Why the `slow` runs of one host, the newest first, may show a loss of the
# whole machine, or `NA`. Another host's run is normal if it costs at most
# `line`. See `blame_hosts()` for the `jobs`.
machine_doubt <- function(jobs, slow, line) {
  if (length(slow) == 0) {
    return(NA_character_)
  }
  is_shared <- function(run) {
    since <- since_normal_run(jobs, run, line)
    !since$is_later && any(is_true(jobs$cost_before[since$slow] <= line))
  }
  # Two slow runs that the machine did not share are enough by themselves.
  shared <- vapply(utils::head(slow, most_runs_excused), is_shared, NA)
  if (shared[1] && sum(!shared) < 2) {
    return(paste(
      "Another host turned slow with it, and none has been normal since. The",
      "whole machine may have slowed. Run it again beside other hosts."
    ))
  }
  is_witnessed <- function(run) {
    since <- since_normal_run(jobs, run, line)
    is_one_of_many <- length(unique(jobs$host[since$slow])) >= 2
    since$seconds <= if (is_one_of_many) hour_seconds else day_seconds
  }
  note_if(
    is.null(Find(is_witnessed, slow)),
    "No other host was normal at that time. Run it again beside a sound host."
  )
}

# Looks at the other hosts, up to a day after a `run`. Returns the `seconds`
# from their last normal run to that `run`, whether the normal one `is_later`,
# and their `slow` runs since the normal one.
since_normal_run <- function(jobs, run, line) {
  first <- max(run - most_runs_around, 1)
  others <- seq(first, min(run + most_runs_around, nrow(jobs)))
  # Runs without a time are taken to have run together, and apart from the rest.
  earlier_by <- (jobs$time[run] %|% 0) - (jobs$time[others] %|% 0)
  counts <- jobs$pool[others] == jobs$pool[run] &
    jobs$host[others] != jobs$host[run] &
    earlier_by >= -day_seconds
  is_slow <- jobs$cost[others] > line
  normal <- which(counts & !is_slow)
  last_normal <- min(others[normal], Inf)
  list(
    seconds = min(earlier_by[normal], Inf),
    is_later = last_normal < run,
    slow = others[which(counts & is_slow & others < last_normal)]
  )
}
