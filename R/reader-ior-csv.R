# What IOR writes with -O summaryFormat=CSV, perhaps saved again by a
# spreadsheet. If the user has added a column, it is read as an ordinary table.
reader_ior_csv <- function() {
  header <- paste0(
    "(?i)^(?=.*\\bbw\\(MiB/s\\))(?=.*numTasks)",
    "(?:[^,;\\t|\\n]++(?:[,;\\t|]+|$)){12}$"
  )
  reader <- log_reader("ior-csv", "IOR", header, read_ior_csv, job = "file")
  as_output <- reader$read
  # With `columns`, the user wants other numbers, so it is read as a table.
  reader$read <- function(file, options) {
    read <- if (length(options$columns) > 0) read_table else as_output
    read(file, options)
  }
  reader
}

read_ior_csv <- function(log, options) {
  log_refuses(log, ior_failures)
  delimiter <- heading_delimiter(log[1])
  cell <- "(^|[%1$s])[ \"]*(write|read)[ \"]*([%1$s]|$)"
  rows <- log_grep(log[-1], sprintf(cell, delimiter))
  log_needs(c(log[1], rows), "(write|read)", "its results")
  others <- log_grep(log[-1], "\\d[,;\\t|]")
  announce_unmeasured(setdiff(names(others), names(rows)))
  # IOR ends a row with its iteration, which is not read.
  ending <- paste0("[,;|\\h", cut_mark, "]+$")
  cells <- saved_cells(sub(ending, "", c(log[1], rows), perl = TRUE), delimiter)
  header <- lower_ascii(cells[[1]])
  check_lines(rows, lengths(cells[-1]) == length(header))
  field <- function(name) {
    unname(vapply(cells[-1], `[`, "", match(lower_ascii(name), header)))
  }
  column <- function(name) {
    place <- list(word = "line", at = as.integer(names(rows)), column = name)
    parse_numbers(field(name), place, c(options, delimiter = delimiter))
  }
  announce_unprinted("IOR's CSV", "its API or its flags", options)
  sizes <- list(
    tasks = sprintf("%.0f", column("numTasks")),
    xfersize = ior_size(1024 * column("xfer(KiB)")),
    blocksize = ior_size(1024 * column("block(KiB)"))
  )
  results <- list(
    access = field("access"),
    rate = column("bw(MiB/s)"),
    open = positive_or_na(column("open(s)"))
  )
  announce_unmeasured(names(rows)[is.na(results$rate)])
  tests <- split(seq_along(rows), vctrs::vec_group_id(as.data.frame(sizes)))
  join_runs(lapply(tests, function(at) {
    setting <- \(name) sizes[[name]][at[1]] %||% NA_character_
    ior_runs(lapply(results, `[`, at), setting, list(), 1, options)
  }))
}

# Bytes as IOR's HumanReadable() prints them.
ior_size <- function(bytes) {
  power <- findInterval(bytes, 1024^(2:4))
  size <- bytes / c(1, 1024^(2:4))[power + 1]
  digits <- ifelse(power == 0 | size == round(size), 0L, 2L)
  unit <- c("bytes", "MiB", "GiB", "TiB")[power + 1]
  replace(sprintf("%.*f %s", digits %|% 0L, size, unit), is.na(bytes), NA)
}
