# From lines of delimited text to a grid: a character matrix of `cells`, with
# each row's `line` and its `width` in cells.

delimiters <- c("\t", ";", "|", ",")

# How many lines may stand above the header.
header_reach <- 100

# The `delimiter`, and what find_header() says of the header under it. For the
# tables of table-drawn.R, it is "ruled" or "blanks".
sniff_layout <- function(lines, columns) {
  lines <- without_colours(utils::head(lines, header_reach))
  stated <- grep("^\"?sep=.\"?\\s*$", lines[1], ignore.case = TRUE)
  candidates <- delimiters
  if (length(stated) > 0) {
    candidates <- sub("^\"?...=(.).*", "\\1", lines[1])
    lines[1] <- ""
  }
  layouts <- lapply(candidates, function(delimiter) {
    unquoted <- gsub("\"", "", lines, fixed = TRUE)
    rows <- strsplit(unquoted, delimiter, fixed = TRUE)
    c(find_header(rows, columns), delimiter = delimiter)
  })
  score <- function(name) -vapply(layouts, `[[`, 0, name)
  layout <- layouts[[order(score("known"), score("filled"))[1]]]
  ruled <- if (length(stated) == 0) ruled_headers(plain_boxes(lines))
  if (length(ruled) > 0 && (layout$delimiter == "|" || layout$known < 2)) {
    cells <- strsplit(
      gsub("[*`]", "", plain_boxes(lines[ruled[1]])),
      "|",
      fixed = TRUE
    )
    return(c(
      find_header(cells, columns)[-1],
      line = ruled[1],
      delimiter = "ruled"
    ))
  }
  aligned <- if (layout$known < 2) aligned_header(lines, columns)
  # One column may have a name of several words.
  is_column <- layout$filled == 1 &&
    all(looks_numeric(trim(lines[-seq_len(layout$line)])))
  if (
    !is.null(aligned) &&
      aligned$named > layout$known &&
      (layout$filled == 1 || layout$line != aligned$line) &&
      !is_column
  ) {
    return(c(aligned, delimiter = "blanks"))
  }
  layout
}

# The header is the first row with the most names that mean something to us.
find_header <- function(rows, columns) {
  row <- rep(seq_along(rows), lengths(rows))
  cells <- trim(unlist(rows))
  count <- function(hit) tabulate(row[hit], length(rows))
  known <- count(is_known_name(cells, columns))
  filled <- count(nzchar(cells))
  numbers <- count(looks_numeric(cells))
  line <- order(filled == 0, -known, numbers > 0, -filled)[1]
  list(line = line, known = known[line], filled = filled[line])
}

# Splits every row, and refuses a row that is wider than the header.
delimited_grid <- function(lines, layout) {
  delimiter <- layout$delimiter
  line <- seq(layout$line, length(lines))
  rows <- split_rows(lines[line], line, delimiter)
  if (has_row_names(rows$cells, delimiter, lines[rows$line])) {
    rows$cells[[1]] <- c("", rows$cells[[1]])
  }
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
    abort_file(
      c(
        "Line {rows$line[long[1]]} has {width[long[1]]} cells, and the header
         has {width[1]}.",
        i = if (length(long) == sum(width[-1] > 1) && length(long) > 1) {
          "Every row is longer than the header. If the header is short, add the
           names that it lacks."
        },
        i = "If a cell holds {.val {delimiter}}, put quotes around it."
      ),
      "table"
    )
  }
  list(cells = cells, line = rows$line, width = width)
}

# Each row's `cells`, and the `line` that it starts on. A quoted cell may hold a
# line break.
split_rows <- function(lines, line, delimiter) {
  # scan() would let a stray quote swallow the rows up to the next one.
  whole_cell <- '(?m)(?:^|(?<=%1$s)) *"(?:[^"]++|"")*+" *(?=%1$s|$)'
  regex <- paste0(
    sprintf(whole_cell, literal_regex(delimiter)),
    '(*SKIP)(*F)|"'
  )
  text <- paste(lines, collapse = "\n")
  stray <- regexpr(regex, text, perl = TRUE, useBytes = TRUE)
  if (stray > 0) {
    abort_file(
      c(
        "Line {line[cumsum(nchar(lines, 'bytes') + 1) > stray][1]} has a stray
         or unclosed quote.",
        i = "Put the whole cell in quotes, and double any quote inside it."
      ),
      "table"
    )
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
  cells <- on_distinct(scan_cells(lines, sep), \(x) {
    trim(chartr(sep, delimiter, x))
  })
  list(
    cells = vctrs::vec_chop(cells, sizes = pmax(width[ends], 1L)),
    line = utils::head(line[c(TRUE, ends)], -1)
  )
}

# write.table() and pandas may put a name before each row, and none in the
# header. `lines` are the `rows` as they were written.
has_row_names <- function(rows, delimiter, lines = "") {
  header <- rows[[1]]
  body <- setdiff(which(lengths(rows) > 1), 1)
  if (length(body) == 0 || any(lengths(rows[body]) != length(header) + 1)) {
    return(FALSE)
  }
  cells <- matrix(unlist(rows[body]), length(body), byrow = TRUE)
  if (all(cells[, ncol(cells)] == "")) {
    return(FALSE)
  }
  quoted <- all(grepl('^"\\d+"', lines[body])) &&
    !anyDuplicated(cells[, 1]) &&
    startsWith(lines[1], '"')
  # In "1,12,5", the extra cell may instead come from a decimal comma.
  is_digits <- apply(cells, 2, \(column) all(grepl("^-?\\d+$", column)))
  may_be_split <- delimiter == "," &&
    any(is_digits[-1] & is_digits[-ncol(cells)])
  counts <- suppressWarnings(as.double(cells[, 1]))
  counted <- c(
    counter_names,
    "run",
    "nodes",
    "trial",
    synonyms$run,
    synonyms$nodes
  )
  is_count <- isTRUE(all(diff(counts) == 1) && counts[1] %in% 0:1) &&
    !name_key(header[1]) %in% counted
  quoted || (is_count && !may_be_split)
}

announce_above <- function(lines, delimiter = " ") {
  lines <- lines[!grepl("^\"?sep=", lines)]
  n <- sum(nzchar(trim(gsub(delimiter, "", lines, fixed = TRUE))))
  if (n > 0) {
    inform("Skipped {n} line{?s} above the header.", "skipped")
  }
}
