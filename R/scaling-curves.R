# A curve is one thing measured at several sizes, such as node counts. In the
# index each size is a series of its own, since only the runs of one size are
# alike. These functions join those series.

# Indexes runs or summaries, with the column `along` in the key.
index_sizes <- function(x, by, along, call = caller_env()) {
  arg <- caller_arg(x)
  check_table(x, numeric = along, arg = arg, call = call)
  check_kind <- if (is_summary(x)) check_summaries else check_runs_table
  check_kind(x, arg = arg, call = call)
  index <- index_runs(x, union(series_key(x, by, call), along), call)
  # A job that was cancelled before it started may have no nodes.
  used <- seq_len(nrow(x)) %in% index$position
  sizes <- plain_tibble(x)[along]
  sizes[!used, ] <- NA
  check_positive_column(sizes, along, arg, call)
  index
}

# The columns of `key` that identify a curve. Along `ranks`, say, `nodes` rises
# too and is no part of it, unless some count of ranks ran on two node counts.
curve_columns <- function(key, along) {
  key <- vctrs::vec_unique(key)
  others <- setdiff(names(key), c("nodes", along))
  has_twins <- vctrs::vec_duplicate_any(key[c(others, along)])
  if (has_twins) setdiff(names(key), along) else others
}

# For each curve: its `key`, `unit`, `better` and `note`. For each series of the
# index: its `curve`, its `size`, and the `factor` to the curve's unit.
find_curves <- function(index, along, columns, call) {
  key <- join_node_counts(index$key[columns], index$key[["nodes"]])
  curve <- rank_rows(key)
  n <- max(curve)
  key <- group_rows(key, curve, n)
  runs <- tabulate(series_of(index), nrow(index$key))
  has_unit <- which(runs > 0 & is.na(index$note))
  unit <- index$unit[has_unit]
  same <- group_ids(curve[has_unit], unit)
  uses <- group_sum(runs[has_unit], same, attr(same, "n"))[same]
  units <- common_units(unit, uses, curve[has_unit], n)
  announce_units(units, unit, curve[has_unit], key)
  usable <- has_unit[!is.na(units$factor)]
  size <- index$key[[along]]
  list(
    key = key,
    unit = units$unit,
    better = common_direction(index$better[usable], curve[usable], key, call),
    note = units$note,
    curve = curve,
    size = replace(as.double(size), !is_true(size > 0 & is.finite(size)), NA),
    factor = replace(rep(NA_real_, length(curve)), has_unit, units$factor)
  )
}

# "8 nodes", "64 ranks" or "size 100"
size_text <- function(size, along) {
  number <- label_text(size)
  counted <- paste(number, ifelse(size == 1, sub("s$", "", along), along))
  is_plural <- rep_len(endsWith(along, "s"), length(size))
  ifelse(is_plural, counted, paste(along, number))
}
