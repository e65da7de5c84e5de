# Lays a result's description out for a terminal.

# Unless every row is asked for, only this many different notes are written out.
most_notes <- 4

# Columns give way until the series' names have at least this many characters.
least_label_room <- 16

# The title, then the first `n` rows, then numbered notes. `for_r` adds what
# only someone in R can use. With `all`, every note is written out.
console_lines <- function(description, n, width, for_r = TRUE, all = n == Inf) {
  comment <- function(text) {
    wrap_lines(printable(text), min(width, 200), prefix = "# ")
  }
  if (length(description$labels) == 0) {
    return(comment(sub("\\.?$", ".", description$title)))
  }
  notes <- description$notes
  rows <- if (description$as_list) which(!is.na(notes)) else seq_along(notes)
  shown <- utils::head(rows, n)
  show_all <- if (for_r) "print(n = Inf)" else "--all"
  more <- if (length(rows) > n) {
    sprintf("%s more; %s shows all.", format_count(length(rows) - n), show_all)
  }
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

  distinct <- unique(notes[!is.na(notes)])
  marks <- blank_missing(sprintf("[%d]", match(notes, distinct)), notes)
  written <- utils::head(distinct, if (all) Inf else most_notes)
  columns <- console_columns(description$columns, shown)
  # What the rows on show have in common need not be in names that are too long.
  shared <- NULL
  if (any(nchar(labels, "width") > label_room(columns, marks, width))) {
    shortened <- move_shared_labels(description, shown)
    labels <- printable(shortened$labels)
    shared <- shortened$shared
  }
  columns <- columns_that_fit(columns, labels, marks, width)
  c(
    comment(c(description$title, description$shared, shared)),
    table_lines(labels, columns, marks, width, description$details[shown]),
    comment(c(
      more,
      sprintf("[%d] %s", seq_along(written), written),
      if (length(written) < length(distinct)) {
        paste(show_all, "shows the other notes.")
      },
      description$footnotes,
      if (for_r) c(column_legend(columns), description$hint)
    ))
  )
}

# The `labels` of the `rows`, less the parts that those rows share, and a line
# `shared` that gives these parts. A single series keeps its whole name.
move_shared_labels <- function(description, rows) {
  labels <- description$labels[rows]
  key <- plain_tibble(description$key)
  key <- key[rows, varying_columns(key)]
  names <- full_labels(key)
  is_shared <- vapply(key, vctrs::vec_unique_count, 0L) == 1
  if (all(is_shared) || !all(startsWith(labels, names))) {
    return(list(labels = labels))
  }
  # A label may go on after the name, as with a phase or a message size.
  ends <- substring(labels, nchar(names) + 1)
  shared <- shared_label(key[1, is_shared], is_shared = TRUE)
  list(
    labels = paste0(full_labels(key[!is_shared]), ends),
    shared = if (!is.null(shared)) paste("In the rows below,", shared)
  )
}

# The columns that have a heading for the console, and something to show in the
# `rows`. Each gets its `cells`, padded, with the heading first.
console_columns <- function(columns, rows) {
  has_text <- \(column) {
    !is.null(column$short) && any(nzchar(column$brief[rows]))
  }
  columns <- lapply(Filter(has_text, columns), function(column) {
    justify <- if (is.null(column$sort_by)) "left" else "right"
    cells <- printable(c(column$short, column$brief[rows]))
    column$cells <- format(cells, justify = justify)
    column
  })
  names(columns) <- vapply(columns, `[[`, "", "short")
  columns[order(match(names(columns), trailing_columns, nomatch = 0) > 0)]
}

# A row reads from its numbers to what they mean.
trailing_columns <- c("verdict", "failed", "test")

# The characters that these columns and the notes' marks leave for the names.
label_room <- function(columns, marks, width) {
  widths <- vapply(columns, \(column) nchar(column$cells[1], "width"), 0)
  width - sum(widths + 2) - if (any(nzchar(marks))) max(nchar(marks)) + 1 else 0
}

# For the columns with these headings, unless they give their own.
usual_drop_order <- c(p.adj = 1, test = 1, units = 2, before = 3, after = 3)

# See `drop_order` in `result_column()`.
columns_that_fit <- function(columns, labels, marks, width) {
  longest <- max(nchar(labels, "width"), 0)
  drop_order <- vapply(columns, \(column) as.double(column$drop_order), 0) %|%
    usual_drop_order[names(columns)]
  for (rank in sort(unique(drop_order))) {
    needed <- if (rank == 1) longest else min(longest, least_label_room)
    if (label_room(columns, marks, width) < needed) {
      columns <- columns[!drop_order %in% rank]
      drop_order <- drop_order[!drop_order %in% rank]
    }
  }
  columns
}

# "Columns: change is estimate, ...", for headings that are not a column's name.
column_legend <- function(columns) {
  from <- unlist(lapply(columns, `[[`, "from"))
  if (length(from) > 0) {
    paste0("Columns: ", paste(names(from), "is", from, collapse = "; "), ".")
  }
}

# One line for each row, and its `details` below. A name that is too long gets
# lines of its own.
table_lines <- function(labels, columns, marks, width, details) {
  room <- min(max(nchar(labels, "width"), 0), label_room(columns, marks, width))
  room <- max(room, nchar("series"))
  labels <- c("series", labels)
  size <- nchar(labels, "width")
  cells <- lapply(unname(columns), \(column) paste0("  ", column$cells))
  rest <- do.call(paste0, c(cells, list(" ", c("", marks))))

  lines <- as.list(paste0(labels, strrep(" ", pmax(0, room - size)), rest))
  long <- which(size > room)
  lines[long] <- Map(
    c,
    strwrap(labels[long], width + 1, exdent = 2, simplify = FALSE),
    paste0(strrep(" ", room), rest[long], recycle0 = TRUE)
  )
  told <- which(!is.na(details))
  lines[told + 1] <- Map(
    c,
    lines[told + 1],
    strwrap(printable(details[told]), width + 1, 2, 2, simplify = FALSE)
  )
  trimws(unlist(lines, use.names = FALSE), "right")
}
