# Tables that are laid out for the eye, as a grid: see table-grid.R.

# The text around the table is passed over.
ruled_grid <- function(lines) {
  lines <- plain_boxes(lines)
  headers <- ruled_headers(lines)
  if (length(headers) > 1) {
    problem <- "It holds {length(headers)} tables, on
                {where_text('line', headers)}."
    abort_file(c(problem, i = "Keep one table in each file."), "ambiguous")
  }
  rule <- grepl(rule_regex, lines, perl = TRUE)
  barred <- grepl("|", lines, fixed = TRUE) & !rule
  # A row that follows a gap is still a row, if it is drawn like the header.
  starts_barred <- grepl("^\\h*\\|", lines, perl = TRUE)
  outer <- starts_barred[headers]
  line <- which(barred & seq_along(lines) >= headers & (starts_barred | !outer))
  text <- trim(lines[line])
  open <- endsWith(text[1], "|") & !endsWith(text, "|")
  if (any(open)) {
    abort_cut(line[open][1], "has no bar at its end, and the header has one")
  }
  text <- if (outer) sub("^\\|", "", text) else text
  text <- paste0(text, if (!endsWith(text[1], "|")) "|")
  grid <- even_grid(strsplit(text, "(?<!\\\\)\\|", perl = TRUE), line)
  cells <- gsub("\\|", "|", grid$cells, fixed = TRUE)
  grid$cells[] <- sub("^(\\*\\*|__|`)(.+)\\1$", "\\2", cells, perl = TRUE)
  around <- nzchar(trim(lines)) & !rule
  around[line] <- FALSE
  if (any(around)) {
    inform("Skipped {sum(around)} line{?s} around the table.", "skipped")
  }
  grid
}

even_grid <- function(rows, line) {
  width <- lengths(rows)
  refuse_widths(line, width, width != width[1], width[1])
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
  ways <- lapply(ways, with_row_heading, " ")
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
  is_whole <- length(even) > 0 && max(even) >= recognised[["gaps"]]
  if (is_whole) names(which.max(even)) else "words"
}

# Cuts each line where all lines are blank. A cell may then be empty, or hold
# blanks.
split_gutters <- function(lines) {
  width <- max(nchar(lines))
  if (width > 1000 || any(grepl("\t", lines, fixed = TRUE))) {
    return(list(character()))
  }
  is_gutter <- \(i) all(substr(lines, i, i) %in% c(" ", ""))
  blank <- vapply(seq_len(width), is_gutter, NA)
  before <- \(x) c(FALSE, x[-length(x)])
  starts <- which(!blank & !before(!blank))
  ends <- which(!blank & c(blank[-1], TRUE))
  heading <- substring(lines[1], starts, ends)
  headless <- trim(heading) == ""
  is_bare <- \(i) !any(grepl("\\S", substr(lines[-1], starts[i], ends[i])))
  bare <- vapply(seq_along(starts), is_bare, NA)
  near <- c(FALSE, starts[-1] - ends[-length(ends)] == 2)
  # A part with no heading, such as a date or its time, belongs to a neighbour:
  # the one before it, if that is set to the left. The first holds row names.
  backward <- headless &
    (!c(near[-1], FALSE) | before(grepl("^\\S.* $", heading)))
  forward <- headless & !backward & seq_along(starts) > 1
  joined <- near &
    (backward | before(forward) | bare | before(bare) | grepl("^[([]", heading))
  starts <- starts[!joined]
  lapply(lines, substring, starts, c(starts[-1] - 1, width))
}
