# Finds how a table is laid out, and where its header stands.

# How many lines may stand above the header.
header_reach <- 100

# The rows from which each column's type is judged.
leading_rows <- 500

# The `delimiter`, and what find_header() says of the header under it. For the
# tables of table-drawn.R, it is "ruled" or "blanks".
sniff_layout <- function(lines, columns) {
  lines <- without_colours(utils::head(lines, header_reach))
  is_stated <- grepl("^\"?sep=.\"?\\s*$", lines[1], ignore.case = TRUE)
  candidates <- c("\t", ";", "|", ",")
  if (is_stated) {
    candidates <- sub("^\"?...=(.).*", "\\1", lines[1])
    lines[1] <- ""
  }
  unquoted <- gsub("\"", "", lines, fixed = TRUE)
  layouts <- lapply(candidates, function(delimiter) {
    rows <- split_fields(unquoted, delimiter)
    c(find_header(rows, columns), delimiter = delimiter)
  })
  score <- function(name) -vapply(layouts, `[[`, 0, name)
  layout <- layouts[[order(score("known"), score("filled"))[1]]]
  ruled <- if (!is_stated) ruled_headers(plain_boxes(lines))
  if (length(ruled) > 0 && (layout$delimiter == "|" || layout$known < 2)) {
    heading <- gsub("[*`]", "", plain_boxes(lines[ruled[1]]))
    header <- find_header(split_fields(heading, "|"), columns)
    return(c(header[-1], line = ruled[1], delimiter = "ruled"))
  }
  aligned <- if (layout$known < 2) aligned_header(lines, columns)
  # One column may have a name of several words.
  is_column <- layout$filled == 1 &&
    all(looks_numeric(trim(lines[-seq_len(layout$line)])))
  is_aligned <- isTRUE(aligned$named > layout$known) &&
    (layout$filled == 1 || layout$line != aligned$line)
  if (is_aligned && !is_column) c(aligned, delimiter = "blanks") else layout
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

# The rule under a header, in Markdown, Org, MySQL or PostgreSQL.
rule_regex <- "^(?=.*[|+])(?=.*--|.*-:|.*:-|.*==|\\h*\\|-\\|)[-=:|+\\h]+$"

# A table that was drawn for a terminal may have a bold or coloured header.
without_colours <- function(lines) {
  gsub("\033\\[[0-9;]*m", "", lines, perl = TRUE)
}

plain_boxes <- function(lines) {
  lines <- gsub("[\u2502\u2503\u2551]", "|", lines, perl = TRUE)
  lines <- gsub("[\u2500\u2501\u2550]", "-", lines, perl = TRUE)
  gsub("[\u250c-\u254b\u2552-\u2570]", "+", lines, perl = TRUE)
}

# The lines that are headers: each has bars, a rule below, and no row above.
ruled_headers <- function(lines) {
  rule <- grepl(rule_regex, lines, perl = TRUE)
  barred <- grepl("|", lines, fixed = TRUE) & !rule
  block <- cumsum(!rule & !barred)
  first <- which(barred)[!duplicated(block[barred])]
  first[rule[first + 1] %in% TRUE]
}

# A word, with any unit in brackets after it, or some words in quotes.
aligned_word <- '"[^"]*"|\\S+(?: [([][^])]*[])](?!\\S))?'

split_words <- function(lines) {
  lines <- trim(lines)
  words <- strsplit(lines, "\\h+", perl = TRUE)
  odd <- grep('"| [([]', lines, perl = TRUE)
  found <- gregexpr(aligned_word, lines[odd], perl = TRUE)
  unquoted <- \(words) sub('^"(.*)"$', "\\1", words)
  words[odd] <- lapply(regmatches(lines[odd], found), unquoted)
  words
}

# Where the header stands if blanks separate the cells, and how many of its
# names are `known`. `NULL` unless that is convincing: a log has blanks too.
aligned_header <- function(top, columns) {
  top <- sub("^\\h*#\\h*", "", top, perl = TRUE)
  rows <- split_words(top)
  header <- find_header(rows, columns)
  words <- rows[[header$line]]
  below <- rows[-seq_len(header$line)]
  below <- below[lengths(below) > 0]
  has_number <- vapply(below, \(row) any(looks_numeric(row)), NA)
  named <- header$known +
    sum(!is.na(name_unit(words)) & !is_known_name(words, columns))
  above <- sum(nzchar(trim(top[seq_len(header$line - 1)])))
  convincing <- length(words) > 1 &&
    !any(looks_numeric(words)) &&
    !any(grepl("[:=]$|[,;|]", words)) &&
    named >= (if (above > 3) 2 else 1) &&
    isTRUE(mean(has_number & lengths(below) > 1) >= 0.6)
  if (convincing) c(header, named = named)
}

# The lines that are not blank, a comment, or the fence of a Markdown block.
record_lines <- function(lines) {
  grep("^\\s*(//|#|```|$)", lines, perl = TRUE, invert = TRUE)
}

is_json_lines <- function(lines) {
  first <- lines[record_lines(lines)[1]]
  grepl("^\\s*\\{\\s*\".*\\},?\\s*$", first, perl = TRUE)
}

is_json_array <- function(lines) {
  start <- paste(lines[utils::head(record_lines(lines), 2)], collapse = "")
  grepl("^\\s*\\[\\s*\\{", start, perl = TRUE)
}

announce_above <- function(lines, delimiter = " ") {
  lines <- lines[!grepl("^\"?sep=", lines)]
  n <- sum(nzchar(trim(gsub(delimiter, "", lines, fixed = TRUE))))
  if (n > 0) {
    inform("Skipped {n} line{?s} above the header.", "skipped")
  }
}
