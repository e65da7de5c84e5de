# Lays a result's description out for a terminal.

# Unless every row is asked for, only this many different notes are written out.
most_notes <- 4

# A series' name is shortened to no fewer characters than this.
shortest_label <- 16

# The title, then the first `n` rows, then numbered notes. `for_r` adds what
# only someone in R can use. With `all`, nothing is merged or shortened.
console_lines <- function(description, n, width, for_r = TRUE, all = n == Inf) {
  comment <- function(text) {
    strwrap(printable(text), min(width, 200), prefix = "# ")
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
  columns <- columns_that_fit(columns, labels, marks, width)
  # One series needs no name in its row, if that would have to be shortened.
  room <- label_room(columns, marks, width)
  in_title <- if (length(labels) == 1 && nchar(labels, "width") > room) labels
  if (!is.null(in_title)) {
    labels <- sub(", .*", "", labels)
  }
  c(
    comment(c(description$title, in_title, description$shared)),
    table_lines(labels, columns, marks, width, description$details[shown], all),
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
    needed <- if (rank == 1) longest else min(longest, shortest_label)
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

# One line for each row, and its `details` below. A name that is too long is
# shortened, unless `in_full` or it would then look like another. It then gets
# lines of its own.
table_lines <- function(labels, columns, marks, width, details, in_full) {
  room <- min(max(nchar(labels, "width"), 0), label_room(columns, marks, width))
  room <- max(room, nchar("series"))
  if (!in_full && room >= shortest_label) {
    short <- vapply(labels, shorten_label, "", room, USE.NAMES = FALSE)
    unclear <- group_distinct(labels, match(short, short), length(short)) > 1
    labels <- ifelse(unclear[match(short, short)], labels, short)
  }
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

# Cuts the middle out of the longest parts of a name, so that "HPCC, Fast
# Fourier Transform, 2 nodes" may become "HPCC, Fast F~form, 2 nodes".
shorten_label <- function(label, room) {
  if (nchar(label, "width") <= room) {
    return(label)
  }
  parts <- strsplit(label, ", ", fixed = TRUE)[[1]]
  cut_to <- function(limit) {
    size <- nchar(parts)
    tail <- (limit - 1) %/% 3
    cut <- paste0(
      substr(parts, 1, limit - 1 - tail),
      "~",
      substring(parts, size - tail + 1)
    )
    toString(ifelse(size > limit, cut, parts))
  }
  fits <- Find(\(limit) nchar(cut_to(limit), "width") <= room, room:6)
  if (is.null(fits)) label else cut_to(fits)
}
