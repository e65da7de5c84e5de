# Tables whose cells have types already: JSON Lines and Parquet.

# Returns what the JSON `text` holds, or the parser's error.
parse_records <- function(text) {
  check_nesting(text)
  # Python writes NaN and Infinity, though JSON has no such numbers.
  odd <- paste0(json_string_regex, "(*SKIP)(*F)|(-?(?:NaN|Infinity))")
  tryCatch(
    jsonlite::parse_json(
      paste(gsub(odd, '"\\1"', text, perl = TRUE), collapse = "\n"),
      simplifyVector = TRUE,
      simplifyMatrix = FALSE,
      bigint_as_char = TRUE
    ),
    error = identity
  )
}

json_lines_runs <- function(lines, options) {
  line <- record_lines(lines)
  lines <- sub(",\\s*$", "", lines[line], perl = TRUE)
  commas <- c(rep(",", length(lines) - 1), "")
  data <- parse_records(c("[", paste0(lines, commas), "]"))
  if (!is.data.frame(data) || nrow(data) != length(lines)) {
    is_bad <- \(x) !grepl("^\\s*\\{", x) || inherits(parse_records(x), "error")
    abort_cut(line[Position(is_bad, lines)], "is not one JSON object")
  }
  column_runs(flat_columns(data), list(word = "line", at = line), options)
}

json_array_runs <- function(lines, options) {
  data <- parse_records(lines[record_lines(lines)])
  if (!is.data.frame(data)) {
    said <- if (inherits(data, "error")) sub("\n.*", "", conditionMessage(data))
    reason <- if (!is.null(said)) "The parser says {.val {said}}."
    problem <- "It is not a whole JSON array of objects."
    abort_file(c(problem, x = reason), "table")
  }
  place <- list(word = "row", at = seq_len(nrow(data)))
  column_runs(flat_columns(data), place, options)
}

# An object within an object gives the columns "outer.inner".
flat_columns <- function(data) {
  data <- c(jsonlite::flatten(as.data.frame(data)))
  nested <- vapply(data, is.list, NA)
  lists <- names(data)[nested]
  if (any(name_key(lists) %in% run_columns) || all(nested)) {
    problem <- "Column{?s} {.field {lists}} hold{?s/} lists."
    abort_file(c(problem, i = "Give each run a row of its own."), "column")
  }
  if (any(nested)) {
    inform("Left out {.field {lists}}, which hold{?s/} lists.", "columns")
  }
  data[!nested]
}

parquet_runs <- function(bytes, options) {
  check_installed("nanoparquet", "to read Parquet files")
  if (utils::packageVersion("nanoparquet") < "0.4.0") {
    abort("Parquet needs nanoparquet 0.4.0 or later.", "package", call = NULL)
  }
  if (!identical(utils::tail(bytes, 4), charToRaw("PAR1"))) {
    abort_file("The Parquet file is cut short.", "truncated")
  }
  path <- tempfile(fileext = ".parquet")
  on.exit(unlink(path))
  writeBin(bytes, path)
  info <- access_file(nanoparquet::read_parquet_info(path))
  # In memory, a cell takes eight bytes, however well it was packed.
  check_size(8 * as.double(info$num_rows) * info$num_cols)
  data <- access_file(nanoparquet::read_parquet(path))
  if (nrow(data) == 0) {
    abort_file("It has a header and no rows.", "empty")
  }
  # A time that is not marked as UTC is what a clock showed, and needs `tz`.
  schema <- nanoparquet::read_parquet_schema(path)
  is_local <- \(type) isFALSE(type$is_adjusted_to_utc)
  local <- schema$name[vapply(schema$logical_type, is_local, NA)]
  times <- names(data)[vapply(data, inherits, NA, "POSIXct")]
  place <- list(word = "row", at = seq_len(nrow(data)))
  for (name in times[times %in% local]) {
    clock <- data[[name]]
    no_zone <- character(length(clock))
    at <- c(place, column = name)
    seconds <- apply_zones(as.double(clock), no_zone, clock, at, options$tz)
    data[[name]] <- utc(seconds)
  }
  column_runs(flat_columns(data), place, options)
}
