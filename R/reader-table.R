# Reads a table that people saved. Text and workbooks go by way of a grid whose
# first row is the header.

# From this size on, a table whose rows are all regular is left to readr.
large_bytes <- 1e6

reader_table <- function() {
  # Whatever no other reader knows may be a table.
  new_reader(
    "table",
    \(file) TRUE,
    read_table,
    priority = -1,
    # Spark and Hadoop leave this beside their Parquet files.
    companions = \(paths) basename(paths) == "_SUCCESS",
    verbatim = TRUE
  )
}

read_table <- function(file, options) {
  if (is_zip(file$start)) {
    return(grid_runs(xlsx_grid(file$bytes, options), options))
  }
  # The header of Parquet's first page starts with a byte that no text has here.
  if (starts_with_bytes(file$start, charToRaw("PAR1"), 0x15)) {
    return(parquet_runs(file$bytes, options))
  }
  top <- top_lines(file$utf8, header_reach + leading_rows)
  # A log line such as "step 1, 0.5 s" looks like CSV. Such a file is called an
  # unknown format, not a table without a column of values.
  withCallingHandlers(
    read_text_table(file, top, options),
    perfshift_error = function(error) {
      is_unknown <- inherits(error, "perfshift_error_format")
      if (!is_unknown && !is_table(file, options$columns)) {
        abort_unknown_format(file, options)
      }
    }
  )
}

read_text_table <- function(file, top, options) {
  refuse_strays(file)
  if (is_json_lines(top)) {
    return(json_lines_runs(file$lines, options))
  }
  if (is_json_array(top)) {
    return(json_array_runs(file$lines, options))
  }
  layout <- sniff_layout(top, options$columns)
  if (layout$delimiter == "ruled") {
    return(grid_runs(ruled_grid(without_colours(file$lines)), options))
  }
  nameless <- layout$known == 0 && is.na(name_unit(top[layout$line]))
  if (nameless && layout$filled < 2) {
    abort_unknown_format(file, options)
  }
  announce_above(top[seq_len(layout$line - 1)], layout$delimiter)
  if (layout$delimiter == "blanks") {
    grid <- aligned_grid(without_colours(file$lines), layout, options$columns)
    return(grid_runs(grid, options))
  }
  options$delimiter <- layout$delimiter
  data <- if (length(file$utf8) >= large_bytes) {
    read_regular_rows(file$utf8, top, layout, options)
  }
  if (is.null(data)) {
    return(grid_runs(delimited_grid(file$lines, layout), options))
  }
  place <- list(word = "line", at = layout$line + seq_along(data[[1]]))
  column_runs(data, place, options)
}

grid_runs <- function(grid, options) {
  grid <- with_unit_row(grid)
  rows <- body_rows(grid, may_end_in_total = is.null(options$are_targets))
  header <- grid$cells[1, ]
  filled <- colSums(grid$cells[rows, , drop = FALSE] != "")
  used <- which(nzchar(header) | filled)
  data <- lapply(used, \(column) undefuse(grid$cells[rows, column]))
  names(data) <- undefuse(sub("^#\\s*(?=.)", "", header[used], perl = TRUE))
  if (length(options$columns) == 0 && any(looks_numeric(header))) {
    problem <- "It has no header: line {grid$line[1]} holds numbers."
    hint <- "Name the columns in a first line, such as {.code app,phase,value}."
    abort_file(c(problem, i = hint), "table")
  }
  place <- list(word = "line", at = grid$line[rows])
  standardise_runs(data, place, options, grid$copied[rows, used, drop = FALSE])
}

is_zip <- function(bytes) {
  starts_with_bytes(bytes, 0x50, 0x4b, 3, 4)
}
