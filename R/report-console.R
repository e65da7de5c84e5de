# Lays a result's description out for a terminal.

# A title, then the first `n` rows, then numbered notes. `for_r` adds what only
# someone in R can use.
console_lines <- function(description, n, width, for_r = TRUE) {
  comment <- function(text) {
    strwrap(printable(text), min(width, 200), prefix = "# ")
  }
  if (length(description$labels) == 0) {
    return(comment(paste0(description$title, ".")))
  }
  notes <- description$notes
  rows <- if (description$as_list) which(!is.na(notes)) else seq_along(notes)
  shown <- utils::head(rows, n)
  hidden <- length(rows) - length(shown)
  more <- if (hidden > 0) paste(hidden, "more; print(n = Inf) shows all.")
  notes <- notes[shown]
  labels <- printable(description$labels[shown])
  if (description$as_list) {
    sentences <- sprintf("%s: %s", labels, printable(notes))
    return(c(
      comment(description$title),
      strwrap(sentences, width, exdent = 2),
      comment(c(more, if (for_r) description$hint))
    ))
  }

  columns <- Filter(\(column) !is.null(column$short), description$columns)
  names(columns) <- vapply(columns, `[[`, "", "short")
  columns <- columns[order(names(columns) %in% c("verdict", "test"))]
  figures <- lapply(columns, \(column) column$brief[shown])
  distinct <- unique(notes[!is.na(notes)])
  if (length(distinct) > 0) {
    figures$note <- blank_missing(
      sprintf("[%d]", match(notes, distinct)),
      notes
    )
  }
  c(
    comment(c(description$title, description$shared)),
    table_lines(labels, figures, width),
    comment(c(
      more,
      sprintf("[%d] %s", seq_along(distinct), distinct),
      description$footnotes,
      if (for_r) c(column_legend(columns), description$hint)
    ))
  )
}

# "Columns: change is estimate, ...", for headings that are not a column's name.
column_legend <- function(columns) {
  from <- unlist(lapply(columns, `[[`, "from"))
  if (length(from) > 0) {
    paste0("Columns: ", paste(names(from), "is", from, collapse = "; "), ".")
  }
}

# A label that leaves no room for its figures gets lines of its own.
table_lines <- function(labels, figures, width) {
  columns <- Map(
    function(text, name) {
      left <- name %in% c("verdict", "test", "note", "unit")
      format(printable(c(name, text)), justify = if (left) "left" else "right")
    },
    figures,
    names(figures)
  )
  figures <- do.call(paste, c(unname(columns), sep = "  "))

  labels <- c("series", labels)
  size <- nchar(labels, "width")
  room <- max(6, min(max(size), width - nchar(figures[1], "width") - 2))
  lines <- Map(
    function(label, size, figures) {
      if (size <= room) {
        return(paste0(label, strrep(" ", room - size + 2), figures))
      }
      starts <- seq(1, nchar(label), by = width)
      c(
        substring(label, starts, starts + width - 1),
        paste0(strrep(" ", room + 2), figures)
      )
    },
    labels,
    size,
    figures
  )
  trimws(unlist(lines, use.names = FALSE), "right")
}
