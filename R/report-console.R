# Lays a result's description out for a terminal.

# A title, then the first `n` rows, then numbered notes. `for_r` adds what only
# someone in R can use. With `all`, no rows are merged into one.
console_lines <- function(description, n, width, for_r = TRUE, all = n == Inf) {
  comment <- function(text) {
    strwrap(printable(text), min(width, 200), prefix = "# ")
  }
  if (!is.null(description$digest)) {
    description <- description$digest(all)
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
  place <- names(columns) %in%
    trailing_columns -
    names(columns) %in% leading_columns
  columns <- columns[order(place)]
  figures <- lapply(columns, \(column) column$brief[shown])
  distinct <- unique(notes[!is.na(notes)])
  if (length(distinct) > 0) {
    figures$note <- blank_missing(
      sprintf("[%d]", match(notes, distinct)),
      notes
    )
  }
  figures <- Filter(\(text) any(nzchar(text)), figures)
  c(
    unlist(lapply(description$lead, function(lead) {
      c(console_lines(lead, n, width, for_r = FALSE), "")
    })),
    comment(c(description$title, description$shared)),
    table_lines(labels, figures, width, description$details[shown]),
    comment(c(
      more,
      sprintf("[%d] %s", seq_along(distinct), distinct),
      description$footnotes,
      if (for_r) {
        c(
          column_legend(columns[names(columns) %in% names(figures)]),
          description$hint
        )
      }
    ))
  )
}

leading_columns <- c("before", "after", "units")
trailing_columns <- c("verdict", "failed", "test")

# In a terminal too narrow for all the figures, these go, the first first.
spare_columns <- c("p.adj", "test", "units", "before", "after")

# "Columns: change is estimate, ...", for headings that are not a column's name.
column_legend <- function(columns) {
  from <- unlist(lapply(columns, `[[`, "from"))
  if (length(from) > 0) {
    paste0("Columns: ", paste(names(from), "is", from, collapse = "; "), ".")
  }
}

# A label that leaves no room for its figures gets lines of its own, as do a
# row's `details`. Lines break only between words.
table_lines <- function(labels, figures, width, details = NULL) {
  columns <- Map(
    function(text, name) {
      left <- name %in%
        c("verdict", "verdicts", "test", "note", "unit", "units")
      format(printable(c(name, text)), justify = if (left) "left" else "right")
    },
    figures,
    names(figures)
  )
  labels <- c("series", labels)
  size <- nchar(labels, "width")
  narrowest <- size[1]
  needed <- function() sum(nchar(vapply(columns, `[`, "", 1), "width") + 2)
  for (name in spare_columns) {
    if (narrowest + needed() > width) {
      columns[[name]] <- NULL
    }
  }
  room <- max(narrowest, min(max(size), width - needed()))
  figures <- do.call(
    paste,
    c(unname(columns), list(character(length(labels))), sep = "  ")
  )

  lines <- as.list(paste0(
    labels,
    strrep(" ", pmax(0, room - size) + 2),
    figures
  ))
  long <- which(size > room)
  lines[long] <- Map(
    c,
    strwrap(labels[long], width + 1, exdent = 2, simplify = FALSE),
    paste0(strrep(" ", room + 2), figures[long], recycle0 = TRUE)
  )
  told <- which(!is.na(details))
  lines[told + 1] <- Map(
    c,
    lines[told + 1],
    strwrap(printable(details[told]), width + 1, 2, 2, simplify = FALSE)
  )
  trimws(unlist(lines, use.names = FALSE), "right")
}
