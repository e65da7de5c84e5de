# From a workbook to a grid, as in table-grid.R.

max_xlsx_bytes <- 1e9

xlsx_grid <- function(bytes, options) {
  check_installed("readxl", "to read xlsx files")
  path <- tempfile(fileext = ".xlsx")
  on.exit(unlink(path))
  writeBin(bytes, path)
  damaged <- function(problem) {
    abort_file("It is an archive, but not a whole xlsx workbook.", "format")
  }
  attempt <- \(expr) tryCatch(expr, error = damaged)
  parts <- attempt(utils::unzip(path, list = TRUE))
  check_size(sum(parts$Length), max_xlsx_bytes)
  read <- function(sheet, ...) {
    attempt(readxl::read_xlsx(
      path,
      sheet,
      col_names = FALSE,
      col_types = "list",
      .name_repair = "minimal",
      progress = FALSE,
      ...
    ))
  }
  sheets <- attempt(readxl::excel_sheets(path))
  is_filled <- \(sheet) nrow(read(sheet, n_max = 1)) > 0
  filled <- options$sheet %||% Filter(is_filled, sheets)
  if (length(filled) > 1 || !all(filled %in% sheets)) {
    problem <- "It has the sheet{?s} {.val {sheets}}."
    hint <- "Choose one, as in {setting('sheet', sheets[1])}."
    abort_file(c(problem, i = hint), "ambiguous")
  }
  sheet <- c(filled, sheets)[1]
  xml <- attempt(sheet_xml(path, parts, match(sheet, sheets)))
  check_reach(xml)
  columns <- read(sheet, range = readxl::cell_limits(c(1, 1), c(NA, NA)))
  if (nrow(columns) == 0) {
    abort_file("Sheet {.val {sheet}} is empty.", "empty")
  }
  cells <- do.call(cbind, lapply(unname(columns), cell_text))

  top <- asplit(utils::head(cells, header_reach), 1)
  line <- seq(find_header(top, options$columns)$line, nrow(cells))
  announce_above(vapply(top[seq_len(line[1] - 1)], paste, "", collapse = ""))
  grid <- lapply(fill_merged(cells, xml), \(x) x[line, , drop = FALSE])
  c(grid, list(line = line, width = ncol(cells)))
}

cell_text <- function(column) {
  type <- vapply(column, function(cell) class(cell)[1], "")
  values <- function(class) unlist(column[type == class])
  text <- character(length(column))
  text[type == "character"] <- trim(values("character"))
  text[type == "logical"] <- blank_missing(values("logical"), values("logical"))
  x <- as.double(values("numeric"))
  is_exact <- as.double(sprintf("%.15g", x)) == x
  text[type == "numeric"] <- sprintf("%.*g", ifelse(is_exact, 15, 17), x)
  text[type == "POSIXct"] <- clock_text(as.double(values("POSIXct")))
  blank_missing(text, text)
}

# A spreadsheet holds a duration as a time just after its calendar's start.
clock_text <- function(seconds) {
  start <- function(day) as.double(as.POSIXct(day, tz = "UTC"))
  mac_origin <- start("1904-01-01")
  origin <- ifelse(seconds < mac_origin, start("1899-12-31"), mac_origin)
  span <- round(seconds - origin, 3)
  ifelse(
    seconds < start("1905-01-01"),
    sprintf("%.0f:%02.0f:%06.3f", span %/% 3600, span %/% 60 %% 60, span %% 60),
    format(utc(round(seconds)), "%Y-%m-%d %H:%M:%S")
  )
}
