# Reads a table that people saved, by way of a grid whose first row is the
# header.

read_table <- function(file, options) {
  large <- read_large_table(file, options)
  if (!is.null(large)) {
    return(large)
  }
  if (is_zip(file$start)) {
    grid <- xlsx_grid(read_bytes(file$path), options)
  } else {
    lines <- file_lines(file)
    layout <- sniff_layout(lines, options$columns)
    nameless <- layout$known == 0 && is.na(name_unit(lines[layout$line]))
    if (nameless && layout$filled < 2) {
      abort_unknown_format()
    }
    grid <- delimited_grid(lines, layout)
    options$delimiter <- layout$delimiter
  }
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

total_pattern <- "^(total|sum|mean|average):?$"

# The rows that hold runs.
body_rows <- function(grid) {
  cells <- grid$cells
  header <- cells[1, ]
  named <- max(which(nzchar(header)))
  filled <- rowSums(cells != "")
  first <- cells[, min(which(nzchar(header)))]

  # Markdown's rules and fences are as good as empty.
  drawn <- grepl("^(:?-{3,}:?|```.*)$", first)
  blank <- filled == 0 | drawn
  comment <- startsWith(first, "#") &
    (grid$width != length(header) | filled < 2)
  comment <- comment & !(named == 1 & grepl("^#[A-Z]", first))
  again <- repeated_headers(cells, grid$line)
  skipped <- !blank & (comment | again)
  skipped[1] <- FALSE
  rows <- setdiff(which(!blank & !skipped), 1)

  last <- utils::tail(rows, 1)
  total <- grepl(
    total_pattern,
    first[last],
    ignore.case = TRUE
  )
  if (
    length(rows) > 1 && total && filled[last] < min(filled[rows[-length(rows)]])
  ) {
    skipped[last] <- TRUE
    rows <- rows[-length(rows)]
  }
  if (any(skipped)) {
    inform(
      "Skipped comments, repeated headers or totals on
       {where_text('line', grid$line[skipped])}.",
      "skipped"
    )
  }

  short <- rows[rep_len(grid$width, nrow(cells))[rows] < named]
  if (length(short) > 0) {
    abort_file(
      c(
        "Line {grid$line[short[1]]} has {grid$width[short[1]]} cell{?s}, and the
         header has {named}.",
        i = "Complete the line or remove it. Was the file cut short?"
      ),
      "table"
    )
  }
  if (length(rows) == 0) {
    abort_file("It has a header and no rows.", "empty")
  }
  rows
}

# Where files were joined. Their columns must be in the same order.
repeated_headers <- function(cells, line) {
  header <- name_key(cells[1, ])
  rows <- which(on_distinct(cells[, 1], name_key) %in% header)
  keys <- matrix(name_key(cells[rows, ]), length(rows))
  all_names <- rowSums(matrix(keys %in% header, length(rows))) == ncol(cells)
  rows <- rows[all_names & rowSums(keys != "") == sum(header != "")]
  for (row in rows) {
    if (!identical(name_key(cells[row, ]), header)) {
      abort_file(
        c(
          "Line {line[row]} repeats the header in another order.",
          i = "Read the files that were joined here one by one."
        ),
        "table"
      )
    }
  }
  seq_len(nrow(cells)) %in% rows
}
