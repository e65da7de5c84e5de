# A comparison as the console shows it: the answer, the worst series first, one
# row for each sweep, and advice last.

#' @export
describe_on_console.perfshift_comparison <- function(x, all) {
  if (is_in_default_order(x)) {
    x <- worst_first(x)
  }
  sweeps <- if (!all && !all(is.na(x$size))) sweep_changes(x)
  description <- if (NROW(sweeps) == 0) {
    describe_rows(x)
  } else {
    describe_with_sweeps(x, sweeps)
  }
  description$title <- c(
    comparison_answer(x),
    paste0(comparison_title(x), "."),
    machine_cost_sentence(x),
    worse_apps_sentence(x)
  )
  description$footnotes <- c(description$footnotes, comparison_advice(x))
  description
}

# Rows that the user has put in an order of their own are left in it.
is_in_default_order <- function(x) {
  key <- key_of(x)
  if (!"size" %in% names(key)) {
    key <- sweep_key(key, x$size)
  }
  !is.unsorted(rank_rows(key))
}

# Each sweep is shown by its worst size, with the whole curve in words below.
describe_with_sweeps <- function(x, sweeps) {
  kept <- sort(c(setdiff(seq_len(nrow(x)), unlist(sweeps$rows)), sweeps$worst))
  at <- match(sweeps$worst, kept)
  key <- key_of(x)[kept, ]
  key[at, names(sweeps$key)] <- sweeps$key
  key[at, names(key) == "size"] <- NA

  description <- describe_rows(x[kept, ], key)
  description$labels[at] <- paste0(
    description$labels[at],
    ", at ",
    format_bytes(x$size[sweeps$worst])
  )
  mixed <- startsWith(sweeps$verdict, "partly")
  description$details <- replace(
    rep(NA_character_, length(kept)),
    at,
    paste0(
      lengths(sweeps$rows),
      " sizes",
      ifelse(mixed, paste0(" (", sweeps$counts, ")"), ""),
      ": ",
      sweeps$text
    )
  )
  description$footnotes <- c(
    description$footnotes,
    paste(
      "A sweep's row is that of its worst size.",
      in_terms("print(n = Inf) lists each size.", "--all lists each size.")
    )
  )
  description
}
