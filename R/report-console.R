# Lays a result out for a terminal.

# A title, then each row of `result` with its `figures`, then numbered notes.
digest_lines <- function(title, result, n, width, figures, more = NULL) {
  n <- n %||% 30
  width <- width %||% cli::console_width()
  check_number(n, whole = TRUE, infinite = TRUE, call = caller_env())
  shown <- seq_len(min(n, nrow(result)))
  hidden <- nrow(result) - length(shown)

  note <- result$note[shown]
  notes <- unique(note[!is.na(note)])
  figures <- figures[shown, ]
  if (length(notes) > 0) {
    figures$note <- blank_missing(sprintf("[%d]", match(note, notes)), note)
  }
  comment <- function(text) {
    strwrap(printable(text), min(width, 200), prefix = "# ")
  }
  c(
    comment(c(title, shared_label(result[result_key(result)]))),
    table_lines(printable(row_labels(result)[shown]), figures, width),
    comment(c(
      more_hint(hidden),
      sprintf("[%d] %s", seq_along(notes), notes),
      more
    ))
  )
}

# A label that leaves no room for its figures gets lines of its own.
table_lines <- function(labels, figures, width) {
  columns <- Map(
    function(text, name) {
      left <- name %in% c("verdict", "note", "unit")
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

more_hint <- function(hidden) {
  if (hidden > 0) paste(hidden, "more; print(n = Inf) shows all.")
}
