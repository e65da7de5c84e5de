# A result is a tibble that records, by name, the columns that identify its
# series. It keeps its class for as long as it has them and its own columns.
#
# Each type of result, such as "comparison", has a list `comparison_shape` of:
# * `columns`: its own columns, in order;
# * `row`: those of them that tell one series' rows apart;
# * `may_be_key`, optionally: one of them that may be in the key instead;
# * `carries`, optionally: `TRUE` if it holds other columns of its input too;
# * `may_be_empty`, optionally: `TRUE` if having no rows is itself a finding;
# * `parts`, optionally: the names of what it knows beside its rows, such as the
#   series that were watched and raised no alarm. See `result_part()`. dplyr's
#   verbs may add `is_arranged` and `is_partial`;
# * `noun` and `made_by`: what to call it, and the functions that make it.

result_shape <- function(type) {
  get(paste0(type, "_shape"), topenv())
}

result_type <- function(x) {
  sub("^perfshift_", "", class(x)[match("perfshift_result", class(x)) - 1])
}

# The own columns that a result must have, since they cannot be in its key.
required_columns <- function(shape) {
  setdiff(shape$columns, shape$may_be_key)
}

# `key` and `own` are data frames. `confidence` is that of the intervals, if
# any, and `parts` is a named list of those that the shape declares.
new_result <- function(
  type,
  key,
  own,
  confidence = NULL,
  call = caller_env(),
  parts = NULL
) {
  shape <- result_shape(type)
  stopifnot(shape$columns %in% names(own), names(parts) %in% shape$parts)
  own <- own[!names(own) %in% intersect(names(key), shape$may_be_key)]
  classed(with_key(key, own, call), type, names(key), confidence, parts)
}

classed <- function(data, type, key, confidence, parts = NULL) {
  structure(
    data,
    key = key,
    level = confidence,
    parts = parts,
    class = c(paste0("perfshift_", type), "perfshift_result", class(data))
  )
}

unclassed <- function(data) {
  class <- class(data)[!startsWith(class(data), "perfshift_")]
  structure(data, key = NULL, level = NULL, parts = NULL, class = class)
}

# `NULL` if the result has lost its parts, as by being saved as CSV. A part that
# is a table with a column `key` follows a `filter()` on the key's columns.
result_part <- function(result, name) {
  attr(result, "parts")[[name]]
}

# The rows as `rank` orders them, unless the user has sorted them with dplyr.
ranked_rows <- function(result, rank) {
  if (is_arranged(result)) result else rank(result)
}

is_arranged <- function(result) {
  isTRUE(result_part(result, "is_arranged"))
}

# Checks an argument that should be a result. It may have lost its class, such
# as by being saved as CSV. It comes back ungrouped, with its key settled.
as_result <- function(x, type, arg = caller_arg(x), call = caller_env()) {
  shape <- result_shape(type)
  check_table(x, arg = arg, call = call)
  absent <- setdiff(required_columns(shape), names(x))
  if (length(absent) > 0) {
    absent <- if ("verdict" %in% absent) "verdict" else absent
    problem <- "{.arg {arg}} is not {shape$noun}: it has no
      {cli::qty(absent)}column{?s} {.field {absent}}."
    hint <- "Make one with {.or {.fn {shape$made_by}}}."
    abort(c(problem, i = hint), "column", call = call)
  }
  data <- plain_tibble(x)
  recorded <- inherits(x, paste0("perfshift_", type))
  key <- (if (recorded) attr(x, "key")) %||% guess_key(data, shape)
  key <- widen_key(key, data, shape)
  classed(data, type, key, attr(x, "level"), attr(x, "parts"))
}

result_key <- function(result) {
  attr(result, "key")
}

# The key's columns, as a plain tibble.
key_of <- function(result) {
  plain_tibble(result)[result_key(result)]
}

# Results are made with their key in front of their first own column.
guess_key <- function(data, shape) {
  if (length(shape$row) == 0) {
    return(character())
  }
  others <- setdiff(names(data), required_columns(shape))
  in_front <- match(others, names(data)) < match(shape$columns[1], names(data))
  others[in_front | (others %in% series_columns & !isTRUE(shape$carries))]
}

# Rows can come to share a key, as when two results are bound with an `.id`. The
# columns that tell them apart then join it, or the series would be pooled.
widen_key <- function(key, data, shape) {
  if (length(shape$row) == 0) {
    return(key)
  }
  distinct <- function(key) vctrs::vec_unique_count(data[c(key, shape$row)])
  for (column in setdiff(names(data), c(key, shape$columns))) {
    if (distinct(key) == nrow(data)) {
      break
    }
    if (distinct(c(key, column)) > distinct(key)) {
      key <- intersect(names(data), c(key, column))
    }
  }
  key
}

# Gives `data`, which a verb made from the result `from`, its class back if it
# still deserves it. A key column may go only if it told no series apart.
restore_result <- function(data, from, key = result_key(from)) {
  if (!is.data.frame(data)) {
    return(data)
  }
  data <- unclassed(data)
  type <- result_type(from)
  kept <- key %in% names(data)
  series <- function(columns) vctrs::vec_unique_count(key_of(from)[columns])
  whole <- all(required_columns(result_shape(type)) %in% names(data)) &&
    !anyDuplicated(names(data)) &&
    (all(kept) || series(kept) == series(TRUE))
  if (!whole) {
    return(data)
  }
  parts <- attr(from, "parts")
  count <- \(x) nrow(x) - sum(x[["whole_machine"]] %in% TRUE)
  parts$is_partial <- parts$is_partial %||% if (count(data) < count(from)) TRUE
  classed(data, type, key[kept], attr(from, "level"), parts)
}

# Whether its columns are still those that it was made with, in order.
is_intact <- function(result) {
  shape <- result_shape(result_type(result))
  own <- intersect(shape$columns, names(result))
  isTRUE(shape$carries) ||
    identical(names(result), union(result_key(result), own))
}
