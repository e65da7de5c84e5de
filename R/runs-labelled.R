# A series' runs beside their labels in some column, from which the doubts learn
# what that column has to do with the values.

# The finite runs, in order if they are compared over time. See `find_doubts()`
# for `across` and `host`. `labels` has one element for each run of the index.
#
# Each run has its `series`, its `label`, and its `value`, as a logarithm where
# the series allows. `stratum` numbers the sets of runs that should be alike,
# and `side` the sets that are compared. `place` is its sample, or over time its
# position in its series.
labelled_runs <- function(index, labels, across, host = NULL) {
  name <- paste("runs across", across, host)
  all <- once(index, name, runs_across(index, across, host))
  runs <- all$runs
  runs$label <- labels[runs$row]
  # Where the column describes whole jobs or hosts, each of them counts once, or
  # its luck would be put down to the column.
  if (!is.null(all$units)) {
    units <- all$units
    units$label <- labels[units$row]
    if (all(vctrs::vec_equal(runs$label, units$label[all$unit], TRUE))) {
      return(units)
    }
  }
  runs
}

# The `runs` without their labels. Where some share a job or a host, `unit`
# numbers those, and `units` has a row for each.
runs_across <- function(index, across, host) {
  value <- index$value %||% rep(NA_real_, length(index$sample))
  rows <- if (across == "time") order_runs(index) else seq_along(value)
  series <- series_of(index)[rows]
  runs <- vctrs::data_frame(row = rows, series = series, value = value[rows])
  if (across == "time") {
    runs$stratum <- series
    runs$place <- sequence(tabulate(series))
  } else {
    runs$stratum <- runs$place <- index$sample
  }
  if (!is.finite(sum(runs$value))) {
    runs <- vctrs::vec_slice(runs, is.finite(runs$value))
  }
  hosts <- if (across == "hosts") index$runs[[host]][runs$row]
  side <- runs$stratum
  runs$side <- if (is.null(hosts)) side else group_ids(side, hosts)
  is_positive <- tabulate(runs$series[runs$value <= 0], nrow(index$key)) == 0
  on_ln <- function(runs) {
    at <- is_positive[runs$series]
    runs$value[at] <- log(runs$value[at])
    runs
  }

  job <- hosts %||% index$runs[["job"]][runs$row]
  unit <- number_units(index, runs$row, job, runs$stratum)
  n <- max(unit, 0L)
  units <- if (n > 0 && n < nrow(runs)) {
    units <- vctrs::vec_slice(runs, match(seq_len(n), unit))
    units$value <- merge_runs(index, runs$row, unit, in_order = TRUE)$value
    on_ln(units)
  }
  list(runs = on_ln(runs), unit = unit, units = units)
}

# The changes that an analysis found, by the runs that each sets against each
# other: those of its `series` whose `place` is from `before_from` up to but not
# including `before_to`, and likewise after.
new_changes <- function(series, before_from, before_to, after_from, after_to) {
  vctrs::data_frame(!!!as.list(environment()))
}

# Calls `f` with each change's rows of `runs`, and whether each is a later one.
# `type` is the kind of value that `f` returns, as for `vapply()`.
for_changes <- function(changes, runs, type, f) {
  rows_of <- split(seq_len(nrow(runs)), runs$series)
  rows_of <- rows_of[as.character(changes$series)]
  one <- function(i) {
    own <- vctrs::vec_slice(runs, rows_of[[i]] %||% integer())
    is_between <- \(from, to) is_true(own$place >= from[i] & own$place < to[i])
    is_later <- is_between(changes$after_from, changes$after_to)
    kept <- is_later | is_between(changes$before_from, changes$before_to)
    f(vctrs::vec_slice(own, kept), is_later[kept])
  }
  vapply(seq_len(nrow(changes)), one, type)
}

# By how much the runs that are `marked` differ from the others of their
# `stratum`: the `size`, and whether that `is_sure` at the 5% level, which is
# `NA` with too few runs. `NULL` if no stratum has runs of both kinds. This is
# the coefficient of `marked` in `lm(value ~ marked + factor(stratum))`.
change_within <- function(value, marked, stratum) {
  stratum <- vctrs::vec_group_id(stratum)
  n <- attr(stratum, "n")
  centre <- \(x) x - (group_sum(x, stratum, n) / tabulate(stratum, n))[stratum]
  x <- centre(marked)
  if (sum(x^2) < slack) {
    return(NULL)
  }
  y <- centre(value)
  size <- sum(x * y) / sum(x^2)
  df <- length(x) - n - 1
  error <- sqrt(sum((y - size * x)^2) / max(df, 1) / sum(x^2))
  is_sure <- if (df > 0) abs(size) > stats::qt(0.975, df) * error else NA
  list(size = size, is_sure = is_sure)
}

# Which of the index's runs the `column` hints have failed.
marked_runs <- function(index, column) {
  name <- paste("marks", column)
  once(index, name, marks_failure(index$runs[[column]], column))
}
