# Writes a paper's table for the console.

#' @export
print.perfshift_table <- function(x, ..., width = getOption("width")) {
  paper <- paper_parts(x)
  if (is.null(paper)) {
    return(NextMethod())
  }
  check_number(width, 1)
  comment <- function(text) strwrap(text, min(width, 100), prefix = "# ")
  table <- fit_console(paper, width)
  hidden <- toString(table$hidden)
  hint <- sprintf("No room for %s. tidy() gives every column.", hidden)
  notes <- c(paper$notes, if (nzchar(hidden)) hint)
  writeLines(c(comment(paper$caption), table$lines, comment(notes)))
  invisible(x)
}

#' @rdname comparison_table
#' @export
tidy.perfshift_table <- function(x, ...) {
  check_dots()
  tibble::as_tibble(c(x))
}

# The table's `lines`, and the columns that were `hidden` to fit them in
# `width`.
fit_console <- function(paper, width) {
  rows_without <- function(gone) {
    kept <- !names(paper$cells) %in% gone
    console_rows(paper$cells[kept], paper$columns[kept, ])
  }
  fits <- \(gone) max(nchar(rows_without(gone), "width")) <= width
  above <- list(paper$groups)
  moved <- if (!fits(NULL)) paper$naming
  if (length(moved) > 0) {
    # A metric's name can take 75 characters, so it gets a line of its own.
    labels <- strwrap(paper$labels, width + 1, 0, 2, simplify = FALSE)
    above <- c(above, list(labels))
  }
  hidden <- character()
  for (column in paper$may_hide) {
    if (!fits(c(moved, hidden))) {
      hidden <- c(column, hidden)
    }
  }
  rows <- rows_without(c(moved, hidden))
  body <- unlist(do.call(Map, c(c, above, list(rows[-(1:2)]))))
  list(lines = c(rows[1:2], unname(body[!is.na(body)])), hidden = hidden)
}

# Two lines of headings, and then a line for each row.
console_rows <- function(cells, columns) {
  pad <- function(heading, text, align) {
    format(c(heading, text), justify = sub("center", "centre", align))
  }
  padded <- Map(pad, columns$short, cells, columns$align)
  spanners <- columns$short_spanner
  blocks <- split(seq_along(cells), dplyr::consecutive_id(spanners))
  blocks <- lapply(blocks, function(at) {
    lines <- do.call(paste, unname(padded[at]))
    format(c(spanners[at[1]], lines), justify = "centre")
  })
  trimws(do.call(paste, c(unname(blocks), sep = "  ")), "right")
}
