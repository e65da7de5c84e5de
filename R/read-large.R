# A large table whose rows are all regular need not be read as text first: readr
# can convert its numbers and times as it goes.

large_bytes <- 1e6

# The rows from which each column's type is judged.
leading_rows <- 500

# What a cell must look like for readr to be trusted with it. Left to itself,
# readr takes "12s" for 12 and "1d2" for 100.
trusted_cells <- c(
  d = "[-+]?(?:\\d+\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?",
  T = paste0(
    "\\d{4}-\\d\\d-\\d\\d",
    "(?:[T ]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d++)?(?:Z|[-+]\\d\\d:?\\d\\d)?)?"
  )
)

# The columns, or `NULL` if any row needs a closer look. `top` is the text's
# first lines.
read_regular_rows <- function(text, top, layout, options) {
  if (nchar(text, "bytes") < large_bytes) {
    return(NULL)
  }
  types <- tryCatch(column_types(top, layout, options), perfshift_error = \(e) {
    NULL
  })
  if (is.null(types)) {
    return(NULL)
  }
  if (
    !all_rows_match(text, layout$line, row_pattern(types, layout$delimiter))
  ) {
    return(NULL)
  }
  data <- read_cells(text, layout$delimiter, types, layout$line)
  if (nrow(readr::problems(data)) == 0) {
    stats::setNames(c(data), names(types))
  }
}

# Passes over the lines down to the header, and then looks for one that does not
# match `row`.
all_rows_match <- function(text, header_line, row) {
  irregular <- sprintf(
    "(?m)\\A(?:.*+\\n){%d}(*SKIP)(*F)|^(?:%s)$(*SKIP)(*F)|^(?!\\n*+\\z)",
    header_line,
    row
  )
  regexpr(irregular, text, perl = TRUE, useBytes = TRUE) == -1
}

# readr gives labels as factors, which is quick. Runs have them as text.
text_labels <- function(runs) {
  labels <- vapply(runs, is.factor, NA)
  runs[labels] <- lapply(runs[labels], on_distinct, clean_labels)
  runs
}

# readr's letter for each column, named by its heading.
column_types <- function(top, layout, options) {
  cells <- delimited_grid(
    utils::head(top, layout$line + leading_rows),
    layout
  )$cells
  header <- cells[1, ]
  plain <- all(nzchar(header)) &&
    !any(looks_numeric(header) | startsWith(header, "#")) &&
    !any(grepl("\n", header, fixed = TRUE))
  if (!plain || nrow(cells) < 2) {
    return(NULL)
  }
  columns <- lapply(seq_along(header), \(i) cells[-1, i])
  roles <- suppressMessages(assign_roles(
    stats::setNames(columns, header),
    options
  ))
  numbers <- unlist(roles[c("value", "nodes", "run")])
  # Elsewhere, a point may separate thousands.
  points <- layout$delimiter != ";" && !identical(options$decimal_mark, ",")
  wanted <- rep("f", length(header))
  wanted[numbers] <- if (points) "d" else "c"
  # check_forms() needs the text, unless some cell shows what the point is.
  unclear <- \(x) all(grepl("^(\\d{1,3}|[1-9]\\d{0,2}\\.\\d{3}|NA|)$", x))
  wanted[Filter(\(i) unclear(columns[[i]]), roles$value)] <- "c"
  wanted[roles$time] <- if (length(roles$time) == 1 && options$tz == "UTC") {
    "T"
  } else {
    "c"
  }
  for (i in which(wanted %in% names(trusted_cells))) {
    pattern <- sprintf("^(%s|NA|)$", trusted_cells[[wanted[i]]])
    if (!all(grepl(pattern, columns[[i]], perl = TRUE))) {
      wanted[i] <- "c"
    }
  }
  # Only a converted column is sure to show up a repeated header.
  if (any(wanted %in% names(trusted_cells))) stats::setNames(wanted, header)
}

row_pattern <- function(types, delimiter) {
  edge <- sprintf("\\Q%s\\E", delimiter)
  cells <- ifelse(
    types %in% names(trusted_cells),
    sprintf(' *+(?:%1$s|"(?:%1$s)"|NA|) *+', trusted_cells[types]),
    sprintf('(?:"(?:[^"\\n]++|"")*+"|[^"\\n%s]*+)', edge)
  )
  # What `body_rows()` might leave out: an empty row, a comment, a rule or a
  # total.
  special <- sprintf(
    '(?:[ \\t"%1$s]|NA)*+$|[ "]*+(?:#|:?---|```|(?i:%2$s):?[ "]*+%1$s)',
    edge,
    total_words
  )
  paste0("(?!", special, ")", paste(cells, collapse = edge))
}
