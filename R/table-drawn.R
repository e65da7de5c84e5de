# Tables that are laid out for the eye, as a grid: see table-delimited.R.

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
  within <- rule | barred
  block <- cumsum(!within)
  first <- which(barred)[!duplicated(block[barred])]
  first[rule[first + 1] %in% TRUE]
}

# `NULL` if there is no such table. The text around it is passed over.
ruled_grid <- function(lines) {
  lines <- plain_boxes(lines)
  headers <- ruled_headers(lines)
  if (length(headers) > 1) {
    abort_file(
      c(
        "It holds {length(headers)} tables, on {where_text('line', headers)}.",
        i = "Keep one table in each file."
      ),
      "ambiguous"
    )
  }
  rule <- grepl(rule_regex, lines, perl = TRUE)
  barred <- grepl("|", lines, fixed = TRUE) & !rule
  # A row that follows a gap is still a row, if it is drawn like the header.
  outer <- grepl("^\\h*\\|", lines[headers], perl = TRUE)
  line <- which(barred & seq_along(lines) >= headers)
  line <- line[!outer | grepl("^\\h*\\|", lines[line], perl = TRUE)]
  text <- trim(lines[line])
  open <- endsWith(text[1], "|") & !endsWith(text, "|")
  if (any(open)) {
    abort_width(line[open][1], "no bar at its end", "one")
  }
  text <- if (outer) sub("^\\|", "", text) else text
  rows <- strsplit(
    paste0(text, if (!endsWith(text[1], "|")) "|"),
    "(?<!\\\\)\\|",
    perl = TRUE
  )
  grid <- even_grid(rows, line)
  marked <- "^(\\*\\*|__|`)(.+)\\1$"
  grid$cells[] <- sub(
    marked,
    "\\2",
    gsub("\\|", "|", grid$cells, fixed = TRUE),
    perl = TRUE
  )
  around <- nzchar(trim(lines)) & !rule
  around[line] <- FALSE
  if (any(around)) {
    inform("Skipped {sum(around)} line{?s} around the table.", "skipped")
  }
  grid
}

abort_width <- function(line, found, expected) {
  abort_file(
    c(
      "Line {line} has {found}, and the header has {expected}.",
      i = "Complete the line or remove it. Was the file cut short?"
    ),
    "table"
  )
}

even_grid <- function(rows, line) {
  width <- lengths(rows)
  uneven <- which(width != width[1])[1]
  if (!is.na(uneven)) {
    found <- cli::pluralize("{width[uneven]} cell{?s}")
    abort_width(line[uneven], found, width[1])
  }
  cells <- matrix(trim(unlist(rows)), ncol = width[1], byrow = TRUE)
  list(cells = cells, line = line, width = width[1])
}

# A word, with any unit in brackets after it, or some words in quotes.
aligned_word <- '"[^"]*"|\\S+(?: [([][^])]*[])](?!\\S))?'

split_words <- function(lines) {
  lines <- trim(lines)
  words <- strsplit(lines, "\\h+", perl = TRUE)
  odd <- grep('"| [([]', lines, perl = TRUE)
  words[odd] <- regmatches(
    lines[odd],
    gregexpr(aligned_word, lines[odd], perl = TRUE)
  ) |>
    lapply(\(words) sub('^"(.*)"$', "\\1", words))
  words
}

# Where the header stands if blanks separate the cells, and how many of its
# names are `known`. `NULL` unless that is convincing: a log has blanks too.
aligned_header <- function(top, columns) {
  top <- sub("^\\h*#\\h*", "", utils::head(top, header_reach), perl = TRUE)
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

aligned_grid <- function(lines, header, columns) {
  line <- seq(header$line, length(lines))
  lines[line[1]] <- sub("#", " ", lines[line[1]], fixed = TRUE)[1]
  skipped <- grepl("^\\h*#", lines[line], perl = TRUE)
  announce_skipped_rows(line[skipped])
  line <- line[!skipped & !grepl("^[-=\\h]*$", lines[line], perl = TRUE)]
  text <- lines[line]
  ways <- list(
    gutters = split_gutters(text),
    gaps = strsplit(trim(text), "\\h{2,}|\\t", perl = TRUE),
    words = split_words(text)
  )
  named <- vapply(ways, has_row_names, NA, " ")
  ways[named] <- lapply(ways[named], \(rows) {
    c(list(c("", rows[[1]])), rows[-1])
  })
  even_grid(ways[[best_way(ways, columns)]], line)
}

# The name of the best of three `ways` to split the lines into cells.
best_way <- function(ways, columns) {
  is_even <- function(rows) {
    length(rows[[1]]) > 1 && all(lengths(rows) == length(rows[[1]]))
  }
  # A bad split glues "phase value" or "after 12.5" into one cell, and so finds
  # fewer of our names in the header, and fewer numbers in the first row.
  count_recognised <- function(rows) {
    sum(is_known_name(trim(rows[[1]]), columns)) +
      sum(looks_numeric(trim(rows[[min(2, length(rows))]])))
  }
  recognised <- vapply(ways, count_recognised, 0)
  even <- recognised[vapply(ways, is_even, NA)]
  # If splitting at wide gaps recognises more than any even split does, a row is
  # damaged. Splitting into words then names that row most plainly.
  if (length(even) > 0 && max(even) >= recognised[["gaps"]]) {
    names(which.max(even))
  } else {
    "words"
  }
}

# Cuts each line where all lines are blank. A cell may then be empty, or hold
# blanks.
split_gutters <- function(lines) {
  width <- max(nchar(lines))
  if (width > 1000 || any(grepl("\t", lines, fixed = TRUE))) {
    return(list(character()))
  }
  blank <- vapply(
    seq_len(width),
    \(i) all(substr(lines, i, i) %in% c(" ", "")),
    NA
  )
  runs <- rle(blank)
  ends <- cumsum(runs$lengths)
  starts <- (ends - runs$lengths + 1)[!runs$values]
  ends <- ends[!runs$values]
  heading <- substring(lines[1], starts, ends)
  headless <- trim(heading) == ""
  bare <- vapply(
    seq_along(starts),
    \(i) !any(grepl("\\S", substr(lines[-1], starts[i], ends[i]))),
    NA
  )
  before <- \(x) c(FALSE, x[-length(x)])
  near <- c(FALSE, starts[-1] - ends[-length(ends)] == 2)
  # A part with no heading, such as a date or its time, belongs to a neighbour:
  # the one before it, if that is set to the left. The first holds row names.
  backward <- headless &
    (!c(near[-1], FALSE) | before(grepl("^\\S.* $", heading)))
  forward <- headless & !backward & seq_along(starts) > 1
  joined <- near &
    (backward | before(forward) | bare | before(bare) | grepl("^[([]", heading))
  starts <- starts[!joined]
  ends <- c(starts[-1] - 1, width)
  lapply(lines, substring, starts, ends)
}
