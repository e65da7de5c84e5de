# A large table whose rows are all regular need not be read as text first: readr
# can convert its numbers and times as it goes.

# The columns, or `NULL` if any row needs a closer look. `top` is the text's
# first lines.
read_regular_rows <- function(bytes, top, layout, options) {
  types <- null_if_refused(column_types(top, layout, options))
  data <- if (!is.null(types)) read_cells(bytes, layout, types)
  # body_rows() passes over a last row such as "Total: 12 runs".
  if (is.null(data) || is_total(as.character(utils::tail(data[[1]], 1)))) {
    return(NULL)
  }
  is_defused <- \(x) is.factor(x) && any(startsWith(levels(x), "'"))
  for (i in which(vapply(data, is_defused, NA))) {
    levels(data[[i]]) <- undefuse(levels(data[[i]]))
  }
  # readr read the times on the wall as if they were in UTC.
  for (i in which(types == "W")) {
    seconds <- local_seconds(as.double(data[[i]]), options$tz)
    if (sum(is.na(seconds)) > sum(is.na(data[[i]]))) {
      return(NULL)
    }
    data[[i]] <- utc(seconds)
  }
  stats::setNames(data, undefuse(names(types)))
}

# A letter for each column, named by its heading. readr converts numbers ("d")
# and times ("T", "Z" or "W"), and gives other cells as factors ("f") or text
# ("c").
column_types <- function(top, layout, options) {
  top <- utils::head(top, layout$line + leading_rows)
  cells <- delimited_grid(top, layout)$cells
  header <- cells[1, ]
  plain <- all(nzchar(header)) &&
    !any(looks_numeric(header) | startsWith(header, "#")) &&
    !any(grepl("\n", header, fixed = TRUE))
  if (!plain || nrow(cells) < 2) {
    return(NULL)
  }
  columns <- lapply(seq_along(header), \(i) cells[-1, i])
  data <- stats::setNames(columns, header)
  ends <- run_ends(data, options)
  roles <- suppressMessages(plan_columns(data, ends, options))$roles
  numbers <- unlist(roles[c("value", "nodes", "run")])
  # Elsewhere, a point may separate thousands.
  points <- layout$delimiter != ";" && !identical(options$decimal_mark, ",")
  wanted <- rep("f", length(header))
  wanted[numbers] <- if (points) "d" else "c"
  # check_forms() needs the text, unless some cell shows what the point is.
  unclear <- \(x) all(grepl("^(\\d{1,3}|[1-9]\\d{0,2}\\.\\d{3}|NA|)$", x))
  wanted[Filter(\(i) unclear(columns[[i]]), roles$value)] <- "c"
  wanted[roles$time] <- if (length(roles$time) == 1) "T" else "c"
  # Outside UTC, either all the times must name their zone, or none.
  times <- if (options$tz == "UTC") "T" else c("Z", "W")
  for (i in which(wanted %in% c("d", "T"))) {
    cells <- charToRaw(paste0("x\t", columns[[i]], collapse = "\n"))
    fits <- \(type) rows_are_regular(cells, 0, "\t", paste0("c", type), TRUE)
    wanted[i] <- Find(fits, if (wanted[i] == "d") "d" else times) %||% "c"
  }
  # Only a converted column is sure to show up a repeated header.
  if (any(wanted %in% c("d", times))) stats::setNames(wanted, header)
}

# The columns below the header's `line`, or `NULL` unless every row is regular.
# For the letters in `types`, see rows_are_regular() in src/rows.cpp.
read_cells <- function(bytes, header, types, quote = "\"", na = c("", "NA")) {
  types <- paste(types, collapse = "")
  skip <- header$line
  if (!rows_are_regular(bytes, skip, header$delimiter, types, nzchar(quote))) {
    return(NULL)
  }
  # readr would take a quote in a title for the start of a cell.
  above <- seq_len(sum(nchar(top_lines(bytes, skip), "bytes") + 1))
  quotes <- above[bytes[above] == charToRaw("\"")]
  if (length(quotes) > 0) {
    bytes[quotes] <- charToRaw("'")
  }
  data <- suppressWarnings(readr::read_delim(
    bytes,
    header$delimiter,
    col_names = paste0("column", seq_len(nchar(types))),
    col_types = chartr("SWZ", "TTT", types),
    na = na,
    quote = quote,
    skip = skip,
    trim_ws = TRUE,
    progress = FALSE,
    lazy = FALSE
  ))
  if (nrow(readr::problems(data)) == 0) c(data)
}
