# From runs to the hosts that made them, and to one value for each host.

# The index's runs and failed runs, each with its `row` of the index (`NA` if it
# failed), `series`, `phase`, `host` (which may be a list of hosts) and `value`.
# A value that has no logarithm is `NA`. Only a failed run may lack its host.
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
  stalled <- is_true(value == 0 & index$better[series] == "higher")
  unusable <- !is.na(name) & !(is.finite(value) & (value > 0 | stalled))
  if (any(unusable)) {
    inform(
      "Left out {sum(unusable)} value{?s} that {?is/are} not positive and
       finite.",
      "dropped"
    )
  }
  good <- tibble(
    row = seq_along(series),
    series = series,
    phase = phase_of(index),
    host = name,
    value = replace(value, unusable, NA)
  )
  with_hosts <- function(lost) {
    host <- join_host_columns(lost$run, columns, together)
    tibble(lost[c("series", "phase")], host)[lost$cause != "missing", ]
  }
  runs <- vctrs::vec_rbind(good[!is.na(name), ], with_hosts(lost_runs(index)))
  # In a sweep, a host whose only job was cancelled must not go unmentioned.
  pending <- with_hosts(runs_left_out_as(index, pending_causes))
  in_sweep <- nrow(pending) > 0 && !any(on_distinct(runs$host, is_host_list))
  is_absent <- in_sweep &
    !vctrs::vec_in(pending[c("series", "host")], runs[c("series", "host")]) &
    !pending$host %in% c(NA, "None assigned") &
    !is_host_list(pending$host)
  vctrs::vec_rbind(runs, pending[is_absent, ])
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
  join <- function(first, second) {
    both <- paste0(first, if (together) "," else "/", second, recycle0 = TRUE)
    first_known(replace(both, is.na(first) | is.na(second), NA), first, second)
  }
  Reduce(join, names)
}

# One row per series and host, with the logarithm of its median in the series'
# `first` and `last` phase. With one phase, `first` is missing. In the last, `n`
# counts its runs, and half of them or more are at least as good as `usual`.
# `failed` says that a run of this host failed, or one that names no host.
measure_hosts <- function(runs, index) {
  nameless <- runs$series[is.na(runs$host)]
  runs <- runs[!is.na(runs$host), ]
  ends <- end_phases(runs[!is.na(runs$phase), ], index)
  row <- rank_rows(runs[c("series", "host")])
  hosts <- group_rows(runs[c("series", "host")], row)
  in_phase <- function(phase) {
    rows <- is_true(runs$phase == phase[runs$series])
    sort_groups(runs$value[rows], row[rows], nrow(hosts))
  }
  latest <- in_phase(ends$last)
  better_half <- ceiling(latest$n / 2)
  is_rate <- index$better[hosts$series] %in% "higher"
  usual <- ifelse(is_rate, latest$n + 1 - better_half, better_half)
  tibble(
    hosts,
    first = median_ln(in_phase(ends$first)),
    last = median_ln(latest),
    usual = log(sample_value(latest, usual)),
    n = latest$n,
    failed = seq_len(nrow(hosts)) %in%
      row[is.na(runs$row)] |
      hosts$series %in% nameless
  )
}

median_ln <- function(samples) {
  middle <- (samples$n + 1) / 2
  log(sample_value(samples, floor(middle))) /
    2 +
    log(sample_value(samples, ceiling(middle))) / 2
}

# Each series' `first` and `last` phase. Runs with no phase count only in a
# series that has no other.
end_phases <- function(runs, index) {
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

# The rows for `nodes_findings()`, from a sentence or `NA` for each series.
series_findings <- function(index, text) {
  vctrs::data_frame(key = index$key, text = text)[!is.na(text), ]
}

# For each series, what to do about `doubts` that keep its hosts from being
# judged, or `NA`.
blocked_advice <- function(doubts, index) {
  advice <- vapply(
    unique(stats::na.omit(doubts$pooled)),
    function(column) {
      by <- cli::ansi_strip(setting("by", c(names(index$key), column)))
      paste0("Compare like with like: give ", by, ".")
    },
    ""
  )
  advice <- join_notes(doubts$note, unname(advice[doubts$pooled]))
  replace(advice, !overrules_any(doubts), NA)
}
