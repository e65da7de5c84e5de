# From runs to one value for each host and phase.

# One row per series and host, with the median log value in the series' `first`
# and `last` phase, and the count `n` of runs in the last. With one phase,
# `first` is missing.
measure_hosts <- function(index, host, call) {
  name <- dplyr::na_if(host_names(index$runs[[host]]), "")
  if (all(is.na(name))) {
    abort(
      c(
        "Column {.field {host}} names no host.",
        i = "Readers keep the host only where a run used just one."
      ),
      "column",
      call = call
    )
  }
  if (anyNA(name)) {
    inform("Left out {sum(is.na(name))} run{?s} with no host.", "dropped")
  }
  runs <- tibble(
    series = series_of(index),
    host = name,
    phase = phase_of(index),
    value = as.double(index$value)
  )
  runs <- runs[!is.na(name), ]
  stalled <- runs$value == 0 & index$better[runs$series] == "higher"
  usable <- is.finite(runs$value) & (runs$value > 0 | is_true(stalled))
  if (!all(usable)) {
    inform(
      "Left out {sum(!usable)} value{?s} that {?is/are} not positive and
       finite.",
      "dropped"
    )
  }
  failed <- failed_hosts(index, host)
  runs <- vctrs::vec_rbind(runs, failed)
  usable <- c(usable, logical(nrow(failed)))
  ends <- end_phases(runs, index)
  row <- rank_rows(runs[c("series", "host")])
  in_phase <- function(phase) {
    rows <- usable & is_true(runs$phase == phase[runs$series])
    sort_groups(runs$value[rows], row[rows], max(row))
  }
  latest <- in_phase(ends$last)
  tibble(
    group_rows(runs[c("series", "host")], row),
    first = median_log(in_phase(ends$first)),
    last = median_log(latest),
    n = latest$n
  )
}

# The `series`, `host` and `phase` of the failed runs that name their host. One
# counts for every series that agrees with what is known of it.
failed_hosts <- function(index, host) {
  labels <- index$failures$labels
  name <- host_names(labels[[host]])
  phase <- match(index$failures$phase, index$phases)
  known <- intersect(names(index$key), names(labels))
  rows <- lapply(
    which(!is.na(name) & nzchar(name) & !is.na(phase)),
    function(i) {
      agrees <- rep(TRUE, nrow(index$key))
      for (column in known) {
        label <- as.character(labels[[column]][i])
        agrees <- agrees & (is.na(label) | index$key[[column]] %in% label)
      }
      vctrs::data_frame(
        series = which(agrees),
        host = name[i],
        phase = phase[i]
      )
    }
  )
  vctrs::vec_rbind(!!!rows)
}

# Hosts may be numbered, and 100000 must not become 1e+05.
host_names <- function(x) {
  if (is.double(x)) blank_missing(sprintf("%.15g", x), x) else as.character(x)
}

median_log <- function(samples) {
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
