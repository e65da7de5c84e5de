# Extracts published_tables.csv, and from it production_summaries.csv. From the
# top of the repository:
#
#   Rscript data-raw/tables.R PREPRINT.txt WORKSHOP.pdf SUPPLEMENT.pdf FOLDER
#
# PREPRINT.txt is the preprint as text, with `|` between the cells of its
# tables. Numbers stay text throughout, so that their digits stay as printed.

source("data-raw/sources.R")

figures <- c(
  "diff_pct",
  "different",
  "before_mean",
  "before_sd",
  "before_n",
  "after_mean",
  "after_sd",
  "after_n"
)

# `cells` is a list of rows, each with the eight cells named in `figures`.
table_rows <- function(
  source,
  table,
  cluster,
  app,
  nodes,
  cells,
  metric = "Wall Clock Time",
  unit = "Second"
) {
  stopifnot(all(lengths(cells) == length(figures)))
  cells <- gsub(",", "", do.call(rbind, cells), fixed = TRUE)
  colnames(cells) <- figures
  cells[, "different"] <- ifelse(
    cells[, "different"] %in% c("Y", "TRUE"),
    "Y",
    "N"
  )
  metric <- gsub("[\u2018\u2019]", "'", metric)
  data.frame(source, table, cluster, app, nodes, metric, unit, cells)
}

cell <- function(rows, i) vapply(rows, `[`, "", i)

# For each line, the text that `pattern` captured on the latest line it matched.
latest <- function(lines, pattern) {
  found <- grepl(pattern, lines)
  c(NA, sub(pattern, "\\1", lines[found]))[cumsum(found) + 1]
}

pdf_lines <- function(pdf, ...) {
  text <- poppler("pdftotext", c("-layout", "-nopgbrk", ...), pdf)
  readLines(text, encoding = "UTF-8")
}

preprint_rows <- function(path) {
  lines <- readLines(path, encoding = "UTF-8", warn = FALSE)
  table <- cumsum(grepl("^\\| (# \\| )?Application \\|", lines))
  is_row <- grepl("^\\|.*\\| (Y|N|TRUE|FALSE) \\|", lines)
  rows <- lapply(strsplit(substring(lines[is_row], 2), "\\|"), trimws)
  table <- as.character(utils::as.roman(table[is_row]))
  first <- rows[table == "I"]
  rest <- rows[table != "I"]
  rbind(
    table_rows(
      "preprint",
      "I",
      "test",
      cell(first, 1),
      cell(first, 2),
      lapply(first, `[`, 3:10)
    ),
    table_rows(
      "preprint",
      table[table != "I"],
      "test",
      cell(rest, 2),
      cell(rest, 3),
      lapply(rest, `[`, 5:12),
      metric = cell(rest, 4),
      unit = cell(rest, 13)
    )
  )
}

workshop_rows <- function(pdf) {
  lines <- pdf_lines(pdf, "-f", 3, "-l", 3)
  cluster <- tolower(latest(lines, ".*System: (\\w+) Cluster.*"))
  is_row <- grepl("^ *[A-Za-z.]+ +[0-9] +[-0-9.]+ +[YN] ", lines)
  rows <- strsplit(trimws(lines[is_row]), " +")
  table_rows(
    "workshop",
    "I",
    cluster[is_row],
    cell(rows, 1),
    cell(rows, 2),
    lapply(rows, `[`, 3:10)
  )
}

# The supplement heads the first blocks of Tables 3 and 4 "IOR on local file
# system", and captions Tables 5 and 6 "test cluster". Their wall times are
# those of Table I's IOR, MDTest and production rows, so they are labelled so.
supplement_apps <- function(lines, table) {
  heading <- " *Application: (.*)"
  app <- sub(" on local file system", ".local", latest(lines, heading))
  block <- stats::ave(grepl(heading, lines), table, FUN = cumsum)
  captioned <- latest(lines, "^Table .* measured by (.*) on test cluster.*")
  one_app <- !grepl(",", captioned, fixed = TRUE)
  ifelse(one_app & block <= 1, captioned, app)
}

supplement_rows <- function(pdf) {
  lines <- pdf_lines(pdf)
  table <- latest(lines, "^Table ([0-9])\\..*")
  row <- "^ *([0-9]) +(.*?) +([-0-9.]+ +[YN](?: +[-+0-9.,E]+){6}) +(.*)$"
  at <- grep(row, lines, perl = TRUE)
  parts <- regmatches(lines[at], regexec(row, lines[at], perl = TRUE))

  # A long metric or unit wraps onto the next line, under its own column.
  wrapped <- lines[at + 1]
  wrapped[(at + 1) %in% at | grepl("Application:|Simakov", wrapped)] <- ""
  unwrap <- function(start, end) {
    trimws(paste0(start, ifelse(endsWith(start, "-"), "", " "), trimws(end)))
  }
  table_rows(
    "supplement",
    table[at],
    ifelse(table[at] < "5", "test", "production"),
    supplement_apps(lines, table)[at],
    cell(parts, 2),
    strsplit(cell(parts, 4), " +"),
    metric = unwrap(cell(parts, 3), substr(wrapped, 1, 70)),
    unit = unwrap(cell(parts, 5), substring(wrapped, 71))
  )
}

# One row per series and phase. The workshop paper has the wall times with more
# digits than the supplement, which has all the other metrics.
production_summaries <- function(tables) {
  key <- c("app", "nodes", "metric", "unit")
  rows <- tables[tables$cluster == "production", ]
  rows <- rows[!duplicated(rows[key]), ]
  statistics <- c("n", "mean", "sd")
  phases <- lapply(c("before", "after"), function(phase) {
    own <- stats::setNames(rows[paste0(phase, "_", statistics)], statistics)
    data.frame(system = "production", rows[key], phase, own)
  })
  do.call(rbind, phases)[order(rep(seq_len(nrow(rows)), 2)), ]
}

arguments <- script_arguments("preprint", "workshop", "supplement")
verify_pdf(arguments$workshop, "workshop")
verify_pdf(arguments$supplement, "supplement")
tables <- rbind(
  preprint_rows(arguments$preprint),
  workshop_rows(arguments$workshop),
  supplement_rows(arguments$supplement)
)
write_data(tables, arguments$folder, "published_tables.csv")
production_summaries(tables) |>
  write_data(arguments$folder, "production_summaries.csv")
