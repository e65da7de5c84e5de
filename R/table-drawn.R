# Tables that are laid out for the eye, as a grid: see table-grid.R.

# The text around the table is passed over.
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

aligned_grid <- function(lines, header, columns) {
  line <- seq(header$line, length(lines))
  lines[line[1]] <- sub("#", " ", lines[line[1]], fixed = TRUE)[1]
  skipped <- grepl("^\\h*#", lines[line], perl = TRUE)
  announce_skipped_rows(line[skipped])
  line <- line[!skipped & !grepl("^[-=\\h]*$", lines[line], perl = TRUE)]
  # Text from a web page has spaces that do not break, as "1 234" may have too.
  text <- gsub("(?<!\\d)\u00a0|\u00a0(?!\\d)", " ", lines[line], perl = TRUE)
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
  before <- \(x) c(FALSE, x[-length(x)])
  starts <- which(!blank & !before(!blank))
  ends <- which(!blank & c(blank[-1], TRUE))
  heading <- substring(lines[1], starts, ends)
  headless <- trim(heading) == ""
  bare <- vapply(
    seq_along(starts),
    \(i) !any(grepl("\\S", substr(lines[-1], starts[i], ends[i]))),
    NA
  )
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
