# A comparison as the console shows it: the answer, the worst series first, one
# row for each sweep, and advice last.

#' @export
describe_on_console.perfshift_comparison <- function(x, all) {
  if (is_in_default_order(x)) {
    x <- ranked_rows(x, worst_first)
  }
  sweeps <- if (!all && !all(is.na(x$size))) sweep_changes(x)
  description <- if (NROW(sweeps) == 0) {
    describe_rows(x)
  } else {
    describe_with_sweeps(x, sweeps)
  }
  description$title <- comparison_lead(x)
  advice <- comparison_advice(x, with_command = TRUE)
  description$footnotes <- c(description$footnotes, advice)
  description
}

# Rows that base R has sorted, as in `x[order(x$p.value), ]`, stay so too.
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
  worst_size <- format_bytes(x$size[sweeps$worst])
  description$labels[at] <- paste0(description$labels[at], ", at ", worst_size)
  is_mixed <- startsWith(sweeps$verdict, "partly")
  counts <- ifelse(is_mixed, paste0(" (", sweeps$counts, ")"), "")
  details <- paste0(lengths(sweeps$rows), " sizes", counts, ": ", sweeps$text)
  description$details <- details[match(seq_along(kept), at)]
  description$footnotes <- c(
    description$footnotes,
    paste(
      "A sweep's row is that of its worst size.",
      in_terms("print(n = Inf) lists each size.", "--all lists each size.")
    )
  )
  description
}
