# A short cut for large, clean tables: readr converts their cells as it reads.
# It gives `NULL` for anything irregular, which is then read the careful way.

large_bytes <- 1e6

read_large_table <- function(file, options) {
  start <- file$start
  plain <- file.size(file$path) >= large_bytes &&
    identical(start[1:8], readBin(file$path, "raw", 8)) &&
    !any(start == 0)
  if (!plain) {
    return(NULL)
  }
  lines <- utils::head(split_lines(start), -1)
  sample <- sample_table(utils::head(lines, 500), options)
  if (is.null(sample)) {
    return(NULL)
  }
  # readr would take some relative paths for addresses.
  path <- normalizePath(file$path)
  numeric <- vapply(sample$types, inherits, NA, "collector_double")
  n_lines <- count_regular_lines(path, sample$delimiter, numeric)
  if (n_lines < 0) {
    return(NULL)
  }
  data <- suppressWarnings(readr::read_delim(
    path,
    delim = sample$delimiter,
    col_names = names(sample$types),
    col_types = do.call(readr::cols, sample$types),
    skip = 1,
    na = c("", "NA"),
    trim_ws = TRUE,
    progress = FALSE,
    lazy = FALSE
  ))
  if (nrow(data) != n_lines - 1 || !is_regular(data)) {
    return(NULL)
  }
  options$delimiter <- sample$delimiter
  place <- list(word = "line", at = seq(2, length.out = nrow(data)))
  runs <- standardise_runs(
    stats::setNames(c(data), sample$header),
    place,
    options
  )
  labels <- vapply(runs, is.factor, NA)
  runs[labels] <- lapply(runs[labels], on_distinct, clean_labels)
  runs
}

# The delimiter, header and readr's column types, from the first lines.
sample_table <- function(lines, options) {
  if (length(lines) < 2 || any(grepl("^#|\\n", lines))) {
    return(NULL)
  }
  layout <- sniff_layout(lines, options$columns)
  if (layout$line != 1 || layout$known == 0) {
    return(NULL)
  }
  grid <- tryCatch(delimited_grid(lines, layout), perfshift_error = \(error) {
    NULL
  })
  header <- grid$cells[1, ]
  if (is.null(grid) || !all(nzchar(header)) || any(looks_numeric(header))) {
    return(NULL)
  }
  columns <- stats::setNames(asplit(grid$cells[-1, , drop = FALSE], 2), header)
  columns <- lapply(columns, c)
  roles <- tryCatch(
    suppressMessages(assign_roles(columns, options$columns)),
    perfshift_error = \(error) NULL
  )
  # Elsewhere, a point may separate thousands.
  points <- layout$delimiter != ";" && !identical(options$decimal_mark, ",")
  numbers <- unlist(roles[c("value", "nodes", "run")])
  all_match <- function(i, pattern) {
    all(
      grepl(pattern, columns[[i]], perl = TRUE) | columns[[i]] %in% c("", "NA")
    )
  }
  iso <- paste0(
    "^\\d{4}-\\d\\d-\\d\\d",
    "([T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:?\\d\\d)?)?$"
  )
  types <- lapply(seq_along(header), function(i) {
    if (i %in% numbers && points && all_match(i, plain_number)) {
      readr::col_double()
    } else if (
      identical(i, roles$time) && options$tz == "UTC" && all_match(i, iso)
    ) {
      readr::col_datetime()
    } else if (i %in% c(numbers, roles$time)) {
      readr::col_character()
    } else {
      readr::col_factor()
    }
  })
  names(types) <- paste0("column", seq_along(types))
  if (!is.null(roles)) {
    list(delimiter = layout$delimiter, header = header, types = types)
  }
}

# No cell needs a second look.
is_regular <- function(data) {
  labels <- unlist(lapply(data, levels), use.names = FALSE)
  total <- grepl(
    total_pattern,
    data[[1]][nrow(data)],
    ignore.case = TRUE,
    useBytes = TRUE
  )
  last <- vapply(data, function(column) is.na(column[nrow(data)]), NA)
  nrow(readr::problems(data)) == 0 &&
    all(validUTF8(as.character(labels))) &&
    !any(grepl("^#|\"", labels)) &&
    !(total && any(last)) &&
    !(all(vapply(data, anyNA, NA)) && any(Reduce(`&`, lapply(data, is.na))))
}
