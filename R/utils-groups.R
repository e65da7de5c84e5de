# Operations on all groups at once. `group` holds numbers from 1 to `n`.

group_sum <- function(x, group, n) {
  sum_groups(as.double(x), as.integer(group), n)
}

# For each group, its element that sorts first by `...`; `NA` if it is empty.
group_first <- function(group, n, ...) {
  sorted <- order(group, ..., method = "radix")
  sorted[match(seq_len(n), group[sorted])]
}

# For each group, its largest `x`; `NA` if it is empty.
group_max <- function(x, group, n) {
  x[group_first(group, n, -x)]
}

# Each element's place in its group, when that is sorted by `...`.
rank_within <- function(group, ...) {
  sorted <- order(group, ..., method = "radix")
  replace(group, sorted, sequence(tabulate(group)))
}

group_distinct <- function(x, group, n) {
  tabulate(group[vctrs::vec_unique_loc(data.frame(group, x))], n)
}

# Numbers the distinct rows in sorted order, whatever the locale.
rank_rows <- function(data) {
  if (ncol(data) == 0) {
    return(rep(1L, nrow(data)))
  }
  vctrs::vec_rank(data, ties = "dense")
}

# Gives each row an `id`, and lists the `first` row that has each id. Rows with
# one id are equal. Equal rows may rarely have two ids, as when the same text is
# stored in two encodings.
distinct_rows <- function(data) {
  columns <- lapply(data, function(x) {
    is_simple <- typeof(x) %in% c("character", "double", "integer", "logical")
    if (is_simple && is.null(dim(x))) x else vctrs::vec_group_id(x)
  })
  number_rows(if (length(columns) > 0) columns else list(integer(nrow(data))))
}

# One row for each group.
group_rows <- function(data, group, n = max(group, 0L)) {
  row <- rep(NA_integer_, n)
  row[group] <- seq_along(group)
  vctrs::vec_slice(data, row)
}

# The rows of `data` where `kept` is `TRUE`. Most often those are all its rows,
# which then need no copy.
keep_rows <- function(data, kept) {
  if (all(kept)) data else vctrs::vec_slice(data, kept)
}

# The reverse, with `NA` in the rows that were not kept.
restore_rows <- function(data, kept) {
  row <- replace(cumsum(kept), !kept, NA)
  if (all(kept)) data else vctrs::vec_slice(data, row)
}

# Numbers the distinct combinations of the vectors, in order of appearance. The
# attribute `n` is their count.
group_ids <- function(...) {
  vctrs::vec_group_id(vctrs::data_frame(..., .name_repair = "unique_quiet"))
}

is_true <- function(x) {
  !is.na(x) & x
}

finite_or_na <- function(x) {
  replace(x, !is.finite(x), NA_real_)
}

column_or <- function(data, name, default) {
  data[[name]] %||% rep(default, nrow(data))
}

# `text` where `condition` holds, else `NA`. With `...`, `text` is a format.
# Each has one element, or one for every element of `condition`.
note_if <- function(condition, text, ...) {
  at <- which(condition)
  notes <- rep(NA_character_, length(condition))
  if (length(at) == 0) {
    return(notes)
  }
  values <- lapply(list(text, ...), \(x) if (length(x) == 1) x else x[at])
  text <- if (...length() > 0) do.call(sprintf, values) else values[[1]]
  replace(notes, at, text)
}

join_notes <- function(..., sep = " ") {
  join <- function(notes, more) {
    at <- which(!is.na(more))
    both <- paste(notes[at], more[at], sep = sep)
    joined <- ifelse(is.na(notes[at]), more[at], both)
    if (length(at) > 0) replace(notes, at, joined) else notes
  }
  Reduce(join, list(...))
}

plain_tibble <- function(data) {
  tibble::new_tibble(c(data), nrow = nrow(data))
}

# Calls `f` on the distinct values only.
on_distinct <- function(x, f, ...) {
  if (is.factor(x)) {
    return(f(levels(x), ...)[x])
  }
  distinct <- distinct_rows(list(x))
  f(x[distinct$first], ...)[distinct$id]
}

# Calls `f` once for each distinct combination of its arguments.
for_distinct <- function(f, ...) {
  arguments <- vctrs::data_frame(...)
  group <- vctrs::vec_group_id(arguments)
  do.call(f, group_rows(arguments, group))[group]
}

# As `dplyr::coalesce()`, which would make every command wait for dplyr to load.
first_known <- function(...) {
  fill <- function(x, y) {
    filled <- which(is.na(x) & !is.na(y))
    replace(x, filled, y[filled])
  }
  Reduce(fill, vctrs::vec_recycle_common(...))
}
