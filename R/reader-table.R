# Reads a table that people saved, by way of a grid whose first row is the
# header.

reader_table <- function() {
  # Whatever no other reader knows may be a table.
  new_reader("table", \(file) TRUE, read_table, priority = -1, verbatim = TRUE)
}

read_table <- function(file, options) {
  if (is_zip(file$start)) {
    return(grid_runs(xlsx_grid(file$bytes, options), options))
  }
  # A log has commas too. What is wrong with it is not what is wrong with a
  # table.
  withCallingHandlers(
    read_text_table(file, options),
    perfshift_error = function(error) {
      faults <- paste0(
        "perfshift_error_",
        c("size", "format", "encoding", "package")
      )
      blank <- nzchar(file$start_text) &&
        !grepl("\\S", file$start_text, useBytes = TRUE)
      if (
        !inherits(error, faults) && !blank && !is_table(file, options$columns)
      ) {
        abort_unknown_format(file)
      }
    }
  )
}

read_text_table <- function(file, options) {
  top <- first_lines(file$text, header_reach + leading_rows)
  layout <- sniff_layout(top, options$columns)
  nameless <- layout$known == 0 && is.na(name_unit(top[layout$line]))
  if (nameless && layout$filled < 2) {
    abort_unknown_format(file)
  }
  announce_above(top[seq_len(layout$line - 1)], layout$delimiter)
  options$delimiter <- layout$delimiter

  data <- read_regular_rows(file$text, top, layout, options)
  if (is.null(data)) {
    return(grid_runs(delimited_grid(file$lines, layout), options))
  }
  lines <- seq(layout$line + 1, length.out = length(data[[1]]))
  text_labels(standardise_runs(data, list(word = "line", at = lines), options))
}

grid_runs <- function(grid, options) {
  rows <- body_rows(grid)
  header <- grid$cells[1, ]
  used <- which(
    nzchar(header) | colSums(grid$cells[rows, , drop = FALSE] != "")
  )
  data <- lapply(used, function(column) grid$cells[rows, column])
  names(data) <- sub("^#\\s*(?=.)", "", header[used], perl = TRUE)
  if (length(options$columns) == 0) {
    check_header(header, grid$line[1])
  }
  standardise_runs(data, list(word = "line", at = grid$line[rows]), options)
}

check_header <- function(header, line) {
  if (any(looks_numeric(header))) {
    abort_file(
      c(
        "It has no header: line {line} holds numbers.",
        i = "Name the columns in a first line, such as {.code app,phase,value}."
      ),
      "table"
    )
  }
}
