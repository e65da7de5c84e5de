# From lines of delimited text to a grid: a character matrix of `cells`, with
# each row's `line` and its `width` in cells. Not every row of a grid is a run.

# Splits every row, and refuses a row that is wider than the header.
delimited_grid <- function(lines, layout) {
  delimiter <- layout$delimiter
  line <- seq(layout$line, length(lines))
  rows <- split_records(lines[line], line, delimiter)
  rows$cells <- with_row_heading(rows$cells, delimiter, lines[rows$line])
  width <- lengths(rows$cells)
  row <- rep(seq_along(width), width)
  column <- sequence(width)
  text <- unlist(rows$cells)

  inside <- column <= width[1]
  cells <- matrix("", length(width), width[1])
  cells[cbind(row, column)[inside, , drop = FALSE]] <- text[inside]
  # Spreadsheets pad rows with empty cells, and a comment may hold anything.
  long <- unique(row[!inside & nzchar(text)])
  long <- long[!startsWith(cells[long, 1], "#")]
  if (length(long) > 0) {
    problem <- "Line {rows$line[long[1]]} has {width[long[1]]} cells, and the
                header has {width[1]}."
    if_all <- if (length(long) == sum(width[-1] > 1) && length(long) > 1) {
      "Every row is longer than the header. If the header is short, add the
       names that it lacks."
    }
    hint <- "If a cell holds {.val {delimiter}}, put quotes around it."
    abort_file(c(problem, i = if_all, i = hint), "table")
  }
  list(cells = cells, line = rows$line, width = width)
}

# Each row's `cells`, and the `line` that it starts on. A quoted cell may hold a
# line break.
split_records <- function(lines, line, delimiter) {
  # scan() would let a stray quote swallow the rows up to the next one.
  quoted <- '(?m)(?:^|(?<=%1$s)) *"(?:[^"]++|"")*+" *(?=%1$s|$)'
  regex <- paste0(sprintf(quoted, literal_regex(delimiter)), '(*SKIP)(*F)|"')
  text <- paste(lines, collapse = "\n")
  stray <- regexpr(regex, text, perl = TRUE, useBytes = TRUE)
  if (stray > 0) {
    problem <- "Line {line[cumsum(nchar(lines, 'bytes') + 1) > stray][1]} has a
                stray or unclosed quote."
    hint <- "Put the whole cell in quotes, and double any quote inside it."
    abort_file(c(problem, i = hint), "table")
  }
  # scan() splits only at one byte, and a `sep=` line may name any character.
  sep <- if (nchar(delimiter, "bytes") == 1) delimiter else "\037"
  lines <- if (sep == delimiter) lines else chartr(delimiter, sep, lines)
  connection <- textConnection(lines, encoding = "bytes")
  on.exit(close(connection))
  # The count is `NA` for a line whose row goes on, and 0 for an empty line.
  width <- utils::count.fields(
    connection,
    sep,
    "\"",
    blank.lines.skip = FALSE,
    comment.char = ""
  )
  ends <- !is.na(width)
  cells <- scan_cells(lines, sep)
  cells <- on_distinct(cells, \(x) trim(chartr(sep, delimiter, x)))
  cells <- vctrs::vec_chop(cells, sizes = pmax(width[ends], 1L))
  list(cells = cells, line = utils::head(line[c(TRUE, ends)], -1))
}

# write.table() and pandas may put a name before each row, and none in the
# header. Returns the `rows`, with an empty heading for any such names. `lines`
# are the rows as they were written.
with_row_heading <- function(rows, delimiter, lines = "") {
  header <- rows[[1]]
  body <- setdiff(which(lengths(rows) > 1), 1)
  if (length(body) == 0 || any(lengths(rows[body]) != length(header) + 1)) {
    return(rows)
  }
  cells <- matrix(unlist(rows[body]), length(body), byrow = TRUE)
  if (all(cells[, ncol(cells)] == "")) {
    return(rows)
  }
  quoted <- all(grepl('^"\\d+"', lines[body])) &&
    !anyDuplicated(cells[, 1]) &&
    startsWith(lines[1], '"')
  # In "1,12,5", the extra cell may instead come from a decimal comma.
  is_digits <- apply(cells, 2, \(column) all(grepl("^-?\\d+$", column)))
  may_be_split <- delimiter == "," &&
    any(is_digits[-1] & is_digits[-ncol(cells)])
  counts <- suppressWarnings(as.double(cells[, 1]))
  key <- name_key(header[1])
  has_heading <- grepl(counter_regex, key) ||
    key %in% c("run", "nodes", "trial", synonyms$run, synonyms$nodes)
  is_count <- isTRUE(all(diff(counts) == 1) && counts[1] %in% 0:1)
  if (quoted || (is_count && !has_heading && !may_be_split)) {
    rows[[1]] <- c("", header)
  }
  rows
}

body_rows <- function(grid, may_end_in_total = TRUE) {
  cells <- grid$cells
  header <- cells[1, ]
  named <- max(which(nzchar(header)))
  filled <- rowSums(cells != "")
  first <- cells[, min(which(nzchar(header)))]

  # Markdown's rules and fences are as good as empty. "---,1.5" is a run.
  drawn <- grepl("^(:?-{3,}:?|```.*)$", first)
  is_ruled <- \(row) all(grepl("^[-:=]*$", cells[row, ]))
  drawn[drawn] <- filled[drawn] == 1 | vapply(which(drawn), is_ruled, NA)
  blank <- filled == 0 | drawn
  comment <- startsWith(first, "#") &
    (grid$width != length(header) | filled < 2)
  comment <- comment & !(named == 1 & grepl("^#[A-Z]", first))
  skipped <- !blank & (comment | repeated_headers(cells, grid$line))
  skipped[1] <- FALSE
  rows <- setdiff(which(!blank & !skipped), 1)

  # "Total: 12 runs" under a table cannot be a run, since it lacks cells or has
  # no number. A row of totals that could be a run is left to total_rows().
  last <- utils::tail(rows, 1)
  width <- rep_len(grid$width, nrow(cells))
  is_short <- width < named
  if (may_end_in_total && length(rows) > 1 && is_total(first[last])) {
    has_number <- any(grepl("\\d", setdiff(cells[last, ], first[last])))
    is_bare <- filled[last] < min(named, 3) && !has_number
    skipped[last] <- is_short[last] || is_bare
  }
  announce_skipped_rows(grid$line[skipped])

  rows <- rows[!skipped[rows]]
  refuse_widths(grid$line[rows], width[rows], is_short[rows], named)
  if (length(rows) == 0) {
    abort_file("It has a header and no rows.", "empty")
  }
  rows
}

# Moves a row of units below the header into the header: "Time" above "s" or
# "[s]" becomes "Time (s)". The row is emptied, and so passed over.
with_unit_row <- function(grid) {
  cells <- grid$cells
  if (nrow(cells) < 3) {
    return(grid)
  }
  unit <- sub("^[([](.*)[])]$", "\\1", cells[2, ])
  given <- !unit %in% c("", "-")
  is_unit_row <- ncol(cells) > 1 &&
    any(nzchar(unit)) &&
    !any(grepl("^\\d", unit)) &&
    all(looks_numeric(cells[3, given])) &&
    all(is_unit(unit[given]) & !is_blank(unit[given]))
  if (is_unit_row) {
    confirm("Read line {grid$line[2]} as the units of the columns.", "units")
    open <- given & is.na(bracket_unit(cells[1, ]))
    grid$cells[1, open] <- sprintf("%s (%s)", cells[1, open], unit[open])
    grid$cells[2, ] <- ""
  }
  grid
}

announce_skipped_rows <- function(lines) {
  if (length(lines) > 0) {
    notice <- "Skipped comments, repeated headers or totals on
               {where_text('line', lines)}."
    inform(notice, "skipped")
  }
}

# Where files were joined. Their columns must be in the same order.
repeated_headers <- function(cells, line) {
  header <- name_key(cells[1, ])
  rows <- which(on_distinct(cells[, 1], name_key) %in% header)
  keys <- matrix(name_key(cells[rows, ]), length(rows))
  all_names <- rowSums(matrix(keys %in% header, length(rows))) == ncol(cells)
  rows <- rows[all_names & rowSums(keys != "") == sum(header != "")]
  reordered <- Find(\(row) !identical(name_key(cells[row, ]), header), rows)
  if (!is.null(reordered)) {
    problem <- "Line {line[reordered]} repeats the header in another order."
    hint <- "Read the files that were joined here one by one."
    abort_file(c(problem, i = hint), "table")
  }
  seq_len(nrow(cells)) %in% rows
}

# Stops at the first `line` whose `width` in cells is `bad`.
refuse_widths <- function(line, width, bad, expected) {
  if (any(bad)) {
    problem <- "has {width[bad][1]} cell{?s}, and the header has {expected}"
    abort_cut(line[bad][1], cli::pluralize(problem))
  }
}

abort_cut <- function(line, problem) {
  hint <- "Complete the line or remove it. Was the file cut short?"
  abort_file(c("Line {line} {problem}.", i = hint), "table")
}
