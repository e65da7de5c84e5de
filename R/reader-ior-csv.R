# What IOR writes with -O summaryFormat=CSV, perhaps saved again by a
# spreadsheet. With a column of the user's own it is a table.
reader_ior_csv <- function() {
  header <- paste0(
    "^\\h*\"?access\"?\\h*[,;\\t|]\\h*\"?bw\\(MiB/s\\)",
    ".*numTasks\\W+iter[\\h\",;|]*$"
  )
  log_reader("ior-csv", "IOR", header, read_ior_csv, clue = "numTasks")
}

read_ior_csv <- function(log, options) {
  log_refuses(log, ior_failures)
  delimiter <- log_value(log[1], "access\"? *([,;\\t|])")
  rows <- log_grep(log, "^\\h*\"?(write|read)\\b")
  log_needs(c(log[1], rows), "(write|read)", "its results")
  # A row ends in its iteration, so a missing line end cuts no measurement.
  text <- gsub(
    paste0("\"|[,;|\\h", cut_mark, "]+$"),
    "",
    c(log[1], rows),
    perl = TRUE
  )
  cells <- lapply(strsplit(text, delimiter, fixed = TRUE), trim)
  header <- cells[[1]]
  check_widths(rows, cells[-1], length(header))
  column <- function(name) {
    text <- vapply(cells[-1], `[`, "", match(name, header))
    place <- list(word = "line", at = as.integer(names(rows)), column = name)
    parse_numbers(unname(text), place, c(options, delimiter = delimiter))
  }
  announce_unprinted("IOR's CSV", "its API or its flags", options)
  sizes <- list(
    tasks = sprintf("%.0f", column("numTasks")),
    xfersize = ior_size(1024 * column("xfer(KiB)")),
    blocksize = ior_size(1024 * column("block(KiB)"))
  )
  results <- list(
    access = vapply(cells[-1], `[`, "", 1),
    rate = column("bw(MiB/s)"),
    open = positive_or_na(column("open(s)"))
  )
  announce_unmeasured(names(rows)[is.na(results$rate)])
  none <- NA_character_
  about <- list(command = none, version = none, machine = none, start = none)
  tests <- split(seq_along(rows), vctrs::vec_group_id(as.data.frame(sizes)))
  join_runs(lapply(tests, function(at) {
    setting <- \(name) sizes[[name]][at[1]] %||% none
    ior_runs(lapply(results, `[`, at), setting, about, 1, options)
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
