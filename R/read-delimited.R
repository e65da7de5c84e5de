# From lines of delimited text to a grid: a character matrix of `cells`, with
# each row's `line` and its `width` in cells.

delimiters <- c("\t", ";", "|", ",")

# How many lines may stand above the header.
header_reach <- 100

# The `delimiter`, and what find_header() says of the header under it.
sniff_layout <- function(lines, columns) {
  lines <- utils::head(lines, header_reach)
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
  layouts[[order(score("known"), score("filled"))[1]]]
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

delimited_grid <- function(lines, layout) {
  delimiter <- layout$delimiter
  above <- lines[seq_len(layout$line - 1)]
  announce_above(above[!grepl("^\"?sep=", above)], delimiter)
  line <- seq(layout$line, length(lines))
  lines <- lines[line]
  check_quotes(lines, line, delimiter)

  connection <- textConnection(lines, encoding = "bytes")
  on.exit(close(connection))
  width <- utils::count.fields(
    connection,
    sep = delimiter,
    quote = "\"",
    blank.lines.skip = FALSE,
    comment.char = ""
  )
  # A row with a line break in a cell is counted on its last line.
  last <- which(!is.na(width))
  width <- pmax(width[last], 1L)
  fields <- scan(
    text = lines,
    what = "",
    sep = delimiter,
    quote = "\"",
    na.strings = character(),
    blank.lines.skip = FALSE,
    quiet = TRUE
  )
  line <- line[c(1, utils::head(last, -1) + 1)]
  row <- rep(seq_along(width), width)
  column <- sequence(width)
  fields <- trim(fields[seq_along(row)])

  beyond <- column > width[1]
  excess <- row[beyond & is_true(nzchar(fields, keepNA = TRUE))]
  excess <- excess[!startsWith(fields[match(excess, row)], "#")]
  if (length(excess) > 0) {
    abort_file(
      c(
        "Line {line[excess[1]]} has {width[excess[1]]} cells, and the header has
         {width[1]}.",
        i = "Put quotes around a cell that holds {.val {delimiter}}."
      ),
      "table"
    )
  }
  cells <- matrix("", length(width), width[1])
  kept <- !beyond & !is.na(fields)
  cells[cbind(row, column)[kept, , drop = FALSE]] <- fields[kept]
  list(cells = cells, line = line, width = width)
}

announce_above <- function(lines, delimiter = " ") {
  n <- sum(nzchar(trim(gsub(delimiter, "", lines, fixed = TRUE))))
  if (n > 0) {
    inform("Skipped {n} line{?s} above the header.", "skipped")
  }
}

# A stray quote would swallow the rows up to the next one.
check_quotes <- function(lines, line, delimiter) {
  quotes <- nchar(lines, "bytes") -
    nchar(gsub("\"", "", lines, fixed = TRUE), "bytes")
  continued <- (cumsum(as.double(quotes)) - quotes) %% 2 == 1
  record <- cumsum(!continued)
  text <- lines[!continued]
  long <- record %in% record[continued]
  text[unique(record[long])] <- vapply(
    split(lines[long], record[long]),
    paste,
    "",
    collapse = "\n"
  )
  edge <- sprintf("\\Q%s\\E", delimiter)
  cell <- sprintf("(^|%s) *\"([^\"]++|\"\")*+\" *(?=%s|$)", edge, edge)
  stray <- grep("\"", gsub(cell, "", text, perl = TRUE), fixed = TRUE)
  if (length(stray) > 0) {
    abort_file(
      c(
        "Line {line[!continued][stray[1]]} has a stray or unclosed quote.",
        i = "Put the whole cell in quotes, and double any quote inside it."
      ),
      "table"
    )
  }
}
