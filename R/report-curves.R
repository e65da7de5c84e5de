# The rows of a comparison that lie on curves, along message size or node count.

# A set of curves has, for each row of the comparison, its `curve` (or `NA`),
# its position `at` and that in words (`tick`). Each curve has a `key` and a
# `phase`.

size_curves <- function(comparison) {
  sweeps <- find_sweeps(comparison)
  list(
    along = "size",
    curve = sweeps$sweep,
    at = comparison$size,
    tick = format_bytes(comparison$size),
    key = sweeps$key,
    phase = sweeps$phase
  )
}

node_curves <- function(comparison) {
  key <- join_node_counts(key_of(comparison))
  nodes <- key[["nodes"]]
  if (!is.numeric(nodes)) {
    nodes <- rep(NA_real_, nrow(key))
  }
  key$nodes <- NULL
  group <- vctrs::vec_group_id(tibble(key, phase = comparison$phase))
  placed <- is_true(nodes > 0)
  placed <- placed & tabulate(group[placed], nrow(key))[group] > 1
  curve <- replace(match(group, unique(group[placed])), !placed, NA)
  first <- match(seq_len(max(0, curve, na.rm = TRUE)), curve)
  list(
    along = "node count",
    curve = curve,
    at = nodes,
    tick = label_text(nodes),
    key = key[first, ],
    phase = comparison$phase[first]
  )
}

curve_names <- function(curves, labels = full_labels(curves$key)) {
  printable(row_labels(curves$key, curves$phase, labels))
}

# `sets` is a list of sets of curves, which are numbered one after another.
curves_data <- function(sets) {
  names <- lapply(sets, curve_names)
  points <- function(set, earlier) {
    row <- order(set$curve, set$at, na.last = NA)
    # A size of zero goes one doubling below the smallest.
    least <- min(set$at[set$at > 0], Inf, na.rm = TRUE) / 2
    tibble(
      curve = earlier + set$curve[row] - 1L,
      change = row - 1L,
      x = log2(pmax(set$at[row], least)),
      tick = set$tick[row]
    )
  }
  n <- lengths(names)
  along <- rep(vapply(sets, `[[`, "", "along", USE.NAMES = FALSE), n)
  list(
    curves = tibble(name = as.character(unlist(names)), along),
    points = vctrs::vec_rbind(!!!unname(Map(points, sets, cumsum(n) - n)))
  )
}

# A table with a row for each of the set's curves named in `curve`. It passes
# the filter if any of its series does, and opens the costliest of those.
html_curve_table <- function(results, set, curve, title, columns) {
  curves <- results$curves[[set]]
  comparison <- results$comparison
  earlier <- results$curves[seq_len(match(set, names(results$curves)) - 1)]
  offset <- sum(vapply(earlier, \(curves) nrow(curves$key), 0L))
  rank <- order(-change_cost(comparison))
  gather <- function(x) {
    groups <- split(x[rank], curves$curve[rank])[curve]
    vapply(groups, \(x) paste(unique(x), collapse = " "), "", USE.NAMES = FALSE)
  }
  names <- curve_names(curves, series_labels(curves$key))[curve]
  series <- gather(find_series(results$catalogue, comparison) - 1L)
  marks <- list(series = series, curve = offset + curve - 1L)
  html_table(c(list(Series = names), columns), title, marks = marks)
}
