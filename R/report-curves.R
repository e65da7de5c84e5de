# The rows of a comparison that lie on curves, along message size or node count.

# With this many node counts, a series is better read as a curve than as rows.
least_swept_nodes <- 4

# A set of curves has, for each row of the comparison, its `curve` (or `NA`),
# its position `at` and that in words (`tick`). Per curve, it has a `key` and
# `phase`.
new_curves <- function(comparison, along, key, at, tick) {
  rows <- tibble(key, phase = comparison$phase)
  placed <- is_true(at > 0 | (along == "size" & at == 0))
  group <- vctrs::vec_group_id(rows)
  placed <- placed &
    group_distinct(at[placed], group[placed], nrow(rows))[group] > 1
  curve <- match(group, unique(group[placed]))
  curve[!placed] <- NA
  first <- match(seq_len(max(0, curve, na.rm = TRUE)), curve)
  list(
    along = along,
    curve = curve,
    at = at,
    tick = tick,
    key = key[first, ],
    phase = comparison$phase[first]
  )
}

node_curves <- function(comparison) {
  key <- key_of(comparison)
  nodes <- key[["nodes"]]
  if (!is.numeric(nodes)) {
    nodes <- rep(NA_real_, nrow(key))
  }
  key$nodes <- NULL
  new_curves(comparison, "node count", key, nodes, format_key(nodes))
}

# Whether each row is on a curve with at least this many points.
on_curve <- function(curves, points = 2) {
  is_true(tabulate(curves$curve)[curves$curve] >= points)
}

curve_names <- function(curves, labels = full_labels(curves$key)) {
  if (length(unique(curves$phase)) > 1) {
    labels <- paste0(labels, ": ", curves$phase)
  }
  printable(labels)
}

# `sets` is a list of sets of curves, which are numbered one after another.
curves_data <- function(sets) {
  names <- lapply(sets, curve_names)
  points <- Map(
    function(set, earlier) {
      row <- order(set$curve, set$at, na.last = NA)
      tibble(
        curve = earlier + set$curve[row] - 1L,
        change = row - 1L,
        # A size of zero goes one doubling below the smallest.
        x = log2(pmax(
          set$at[row],
          min(set$at[set$at > 0], Inf, na.rm = TRUE) / 2
        )),
        tick = set$tick[row]
      )
    },
    sets,
    cumsum(lengths(names)) - lengths(names)
  )
  list(
    curves = tibble(
      name = as.character(unlist(names)),
      along = rep(
        vapply(sets, `[[`, "", "along", USE.NAMES = FALSE),
        lengths(names)
      )
    ),
    points = vctrs::vec_rbind(!!!unname(points))
  )
}

# A table with a row for each of the set's curves named in `curve`. It passes
# the filter if any of its series does, and opens the worst.
html_curve_table <- function(found, set, curve, title, columns, values) {
  curves <- found$curves[[set]]
  comparison <- found$comparison
  earlier <- found$curves[seq_len(match(set, names(found$curves)) - 1)]
  offset <- sum(vapply(earlier, \(curves) nrow(curves$key), 0L))
  rank <- order(found$rank)
  gather <- function(x) {
    groups <- split(x[rank], curves$curve[rank])[curve]
    vapply(groups, \(x) paste(unique(x), collapse = " "), "", USE.NAMES = FALSE)
  }
  html_table(
    c(
      list(Series = curve_names(curves, series_labels(curves$key))[curve]),
      columns
    ),
    title,
    values,
    list(
      series = gather(find_series(found$catalogue, comparison) - 1L),
      verdict = gather(filter_verdicts(comparison)),
      curve = offset + curve - 1L
    )
  )
}
