# From runs to the hosts that made them.

# A rate of zero is as slow as can be, but has no logarithm.
least_rate <- 1e-300

# Whether a logarithm stands for such a rate, or is a median that takes one in.
is_zero_rate <- function(x) {
  is_true(x < log(least_rate) / 4)
}

# The index's replicates and failed runs, the newest first. Each has its
# `series`, `phase`, `time`, `nodes`, `partition`, `host` (which may be a list
# of hosts), the logarithm of its `value` or `NA`, and whether it `failed`. Only
# a failed run may lack its host.
runs_by_host <- function(index, host, call) {
  columns <- union(host, intersect("peer", names(index$runs)))
  together <- are_peers(index$runs[columns])
  name <- join_host_columns(index$runs, columns, together)
  if (all(is.na(name))) {
    abort(
      c(
        "Column {.field {host}} names no host.",
        i = "A benchmark's reader keeps the host only where a run used just one.
             Slurm's {.code sacct} lists the hosts of every job."
      ),
      "column",
      call = call
    )
  }
  if (anyNA(name)) {
    inform("Left out {sum(is.na(name))} run{?s} with no host.", "dropped")
  }
  series <- series_of(index)
  value <- as.double(index$value)
  has_rate <- tabulate(series[is_true(value > 0)], nrow(index$key)) > 0
  stalled <- is_true(value == 0 & (has_rate & index$better == "higher")[series])
  unusable <- !is.na(name) & !(is.finite(value) & (value > 0 | stalled))
  if (any(unusable)) {
    inform(
      "Left out {sum(unusable)} value{?s} that {?is/are} not positive and
       finite.",
      "dropped"
    )
  }
  nodes <- index$runs[["nodes"]]
  good <- tibble(
    series = series,
    phase = phase_of(index),
    time = times_or_na(index$runs),
    nodes = if (is.numeric(nodes)) as.double(nodes) else NA_real_,
    partition = rank_rows(index$runs[partition_column(index$runs)]),
    host = name,
    value = log(pmax(replace(value, unusable, NA), least_rate)),
    failed = FALSE
  )
  # A rerun's file may have no times, and may number its runs from 1 again.
  when <- good$time %|% cummax(good$time %|% -Inf)
  run <- index$runs[["run"]]
  is_ordered <- is.numeric(run) &&
    !anyNA(run) &&
    !anyDuplicated(group_ids(index$sample, name, run))
  rows <- order(-when, if (is_ordered) -run else 0 * series, -seq_along(series))
  rows <- rows[!is.na(name[rows])]
  good <- good[rows, ]
  # The runs of one job count once. A job's name may be used again another day.
  owner <- group_ids(index$sample[rows], good$host, good$time %/% day_seconds)
  unit <- number_units(index, rows, index$runs[["job"]][rows], owner)
  if (!is.null(unit)) {
    median <- group_median(good$value, unit, max(unit, 0L))
    good <- group_rows(good, unit)
    good$value <- median
  }
  with_hosts <- function(lost) {
    host <- join_host_columns(lost$run, columns, together)
    runs <- tibble(lost[c("series", "phase")], host, failed = TRUE)
    runs[lost$cause != "missing", ]
  }
  runs <- vctrs::vec_rbind(good, with_hosts(lost_runs(index)))
  # In a sweep, a host whose only job was cancelled must not go unmentioned.
  pending <- with_hosts(runs_left_out_as(index, pending_causes))
  in_sweep <- nrow(pending) > 0 && !any(on_distinct(runs$host, is_host_list))
  is_absent <- in_sweep &
    !vctrs::vec_in(pending[c("series", "host")], runs[c("series", "host")]) &
    !pending$host %in% c(NA, "None assigned") &
    !is_host_list(pending$host)
  vctrs::vec_rbind(runs, pending[is_absent, ])
}

# Only sacct's reader gives this column.
are_users_jobs <- function(runs) {
  "node_hours" %in% names(runs)
}

# The name of sacct's column of partitions, if the runs have it.
partition_column <- function(runs) {
  names(runs)[heading_keys(names(runs)) == "partition" & are_users_jobs(runs)]
}

peer_regex <- "peer|partner|server|remote|target|receiver|dest|dst|^to$|[2b]$"

# Whether several columns name the hosts that took part in one run, and not the
# parts of one device's name, such as a node and the number of its GPU.
are_peers <- function(columns) {
  is_peer <- function(name) {
    grepl(peer_regex, heading_keys(name)) ||
      (!is.numeric(columns[[name]]) && any(columns[[name]] %in% columns[[1]]))
  }
  all(vapply(names(columns)[-1], is_peer, NA))
}

# "cn1,cn2" for hosts that worked `together`, and otherwise "cn1/3".
join_host_columns <- function(runs, columns, together) {
  names <- lapply(columns, \(column) filled_text(column_or(runs, column, NA)))
  merged <- merge_host_names(unlist(names))
  join <- function(first, second) {
    both <- paste0(first, if (together) "," else "/", second, recycle0 = TRUE)
    first_known(replace(both, is.na(first) | is.na(second), NA), first, second)
  }
  Reduce(join, vctrs::vec_chop(merged, sizes = lengths(names)))
}

# For each of `n` series, a note on its runs that name fewer hosts than they ran
# on. `series` has that of each such run.
partial_notes <- function(series, n) {
  count <- tabulate(series, n)
  text <- "Runs that name only some of their nodes can blame none: %s left out."
  note_if(count > 0, text, format_count(count))
}

# Each series' `first` and `last` phase. Runs with no phase count only in a
# series that has no other.
end_phases <- function(runs, index) {
  runs <- runs[!is.na(runs$phase), ]
  size <- nrow(index$key)
  unlabelled <- is.na(index$phases)[runs$phase]
  end <- \(by) runs$phase[group_first(runs$series, size, unlabelled, by)]
  place <- ifelse(index$phases[runs$phase] %in% index$baseline, 0, runs$phase)
  first <- end(place)
  last <- end(-place)
  between <- runs$phase != first[runs$series] & runs$phase != last[runs$series]
  if (any(between)) {
    inform(
      "Only the first and last phase are compared, so {sum(between)} run{?s} in
       {.val {first_few(index$phases[runs$phase[between]])}}
       {cli::qty(sum(between))}{?is/are} left out.",
      "dropped"
    )
  }
  list(first = replace(first, first == last, NA), last = last)
}

# For each series, what to do about `doubts` that keep its hosts from being
# judged, or `NA`.
blocked_advice <- function(doubts, index) {
  advise <- function(column) {
    by <- cli::ansi_strip(setting("by", c(names(index$key), column)))
    paste0("Compare like with like: give ", by, ".")
  }
  advice <- vapply(unique(stats::na.omit(doubts$pooled)), advise, "")
  advice <- join_notes(doubts$note, unname(advice[doubts$pooled]))
  replace(advice, !overrules_any(doubts), NA)
}
