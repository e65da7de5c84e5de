# What the readers of benchmark output share. A log is a character vector of
# lines, named by their numbers in the file.

# A reader of files that hold one or more outputs, each from a line that matches
# `start`. `read` is given one output's log and the options.
log_reader <- function(name, signature, read, start = signature, ...) {
  read_outputs <- function(file, options) {
    options$path <- file$path
    outputs <- log_sections(file_log(file), start)
    if (length(outputs) == 0) {
      abort_file(
        "It does not start as its format should. Was it edited?",
        "format"
      )
    }
    options$first <- names(outputs[[1]])[1]
    runs <- vctrs::list_unchop(lapply(outputs, read, options))
    runs %||% data.frame(value = double())
  }
  new_reader(name, starts_like(paste0("(?m)", signature)), read_outputs, ...)
}

# Names one output as a job: by its file, and by its line if others precede it.
log_job <- function(log, options) {
  line <- names(log)[1]
  paste0(as_utf8(options$path), if (line != options$first) paste0(":", line))
}

# Marks a last line that has no line end, so that no half number can be read.
cut_mark <- "\u2026"

file_log <- function(file) {
  lines <- file$lines
  odd <- grepl("[^ -~\t]", lines, perl = TRUE, useBytes = TRUE)
  lines[odd] <- gsub("\u00a0", " ", cli::ansi_strip(lines[odd]), fixed = TRUE)
  last <- length(lines)
  if (!endsWith(file$text, "\n") && grepl("[0-9][.eE+-]*$", lines[last])) {
    lines[last] <- paste0(lines[last], cut_mark)
  }
  stats::setNames(sub("\\h+$", "", lines, perl = TRUE), seq_len(last))
}

log_grep <- function(log, pattern) {
  log[grepl(pattern, log, perl = TRUE)]
}

# The lines of `log` that stand above `part` in the file.
log_above <- function(log, part) {
  log[as.integer(names(log)) < as.integer(names(part)[1])]
}

# The parts that start at each match.
log_sections <- function(log, start) {
  section <- cumsum(grepl(start, log, perl = TRUE))
  unname(split(log[section > 0], section[section > 0]))
}

# The first group of `pattern` in each line that matches, named by the line.
log_values <- function(log, pattern) {
  found <- log_grep(log, pattern)
  found[] <- sub(paste0("^.*?(?:", pattern, ").*$"), "\\1", found, perl = TRUE)
  found
}

# The last of them, or `NA`.
log_value <- function(log, pattern) {
  found <- c(NA_character_, log_values(log, pattern))
  found[length(found)]
}

log_needs <- function(log, pattern, what) {
  found <- log_value(log, pattern)
  if (is.na(found)) {
    abort_file(
      "The output from line {names(log)[1]} lacks {what}: the run failed, or the
       file is cut short.",
      "truncated"
    )
  }
  found
}

log_refuses <- function(log, pattern) {
  found <- log_grep(log, pattern)
  if (length(found) > 0) {
    abort_file(
      "The run failed. Line {names(found)[1]} says
       {.val {strtrim(printable(trim(found[[1]])), 120)}}.",
      "failed"
    )
  }
}

plain_number <- "^[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?$"

# `NA` for what a program prints when it has no number.
log_numbers <- function(text, line = names(text)) {
  none <- is.na(text) |
    grepl("^(?i)(-?nan|-?inf|na|null|none|)$", text, perl = TRUE)
  bad <- which(!none & !grepl(plain_number, text, perl = TRUE))
  if (length(bad) > 0) {
    abort_line(text[[bad[1]]], line[bad[1]], "a number")
  }
  as.double(replace(text, none, NA))
}

abort_line <- function(text, line, expected) {
  if (grepl(cut_mark, text, fixed = TRUE)) {
    abort_file(
      c(
        "Line {line} has no line end, so its last number may be cut short.",
        i = "If the file is whole, add the line end."
      ),
      "truncated"
    )
  }
  abort_file(
    "Line {line} has {.val {strtrim(printable(text), 60)}} in place of
     {expected}.",
    "cell"
  )
}

# Each line of `log` must have `width` of its `fields`.
check_widths <- function(log, fields, width, expected = "a whole row") {
  ragged <- which(lengths(fields) != width)
  if (length(ragged) > 0) {
    abort_line(log[[ragged[1]]], names(log)[ragged[1]], expected)
  }
}

log_words <- function(log) {
  strsplit(trim(log), "\\h+", perl = TRUE)
}

announce_unmeasured <- function(lines, why = "no measurement") {
  if (length(lines) > 0) {
    lines <- as.integer(lines)
    inform("Left out {where_text('line', lines)}: {why}.", "skipped")
  }
}

log_time <- function(text, options, date_order = NULL) {
  if (all(is.na(text))) {
    return(utc(text))
  }
  place <- list(word = "line", at = as.integer(names(text)), column = "time")
  zone <- list(tz = options$tz, date_order = date_order)
  utc(text_seconds(unname(text), place, zone))
}

# Runs from columns of one length or of length 1. Missing values are left out.
# `better` is added later, from the unit and metric, unless it is given.
new_runs <- function(
  app,
  metric,
  value,
  unit,
  ...,
  nodes = NA,
  time = utc(NA)
) {
  if (any(nodes < 1 | nodes >= 2^31, na.rm = TRUE)) {
    abort_file("Its node count is impossible.", "cell")
  }
  columns <- list(
    app = app,
    nodes = as.integer(nodes),
    metric = metric,
    value = value,
    unit = unit,
    time = time,
    ...
  )
  kept <- which(!is.na(value))
  columns <- lapply(columns, function(column) {
    unname(column)[if (length(column) == 1) rep(1, length(kept)) else kept]
  })
  vctrs::new_data_frame(columns, n = length(kept))
}

# The rows of numbers under a header, as a matrix. Other text, such as a
# time-out or an error, is no measurement and is announced.
log_table <- function(log, header) {
  log <- log[nzchar(log)]
  words <- log_words(log)
  row <- rep(seq_along(words), lengths(words))
  numeric <- tabulate(
    row[grepl(plain_number, unlist(words), perl = TRUE)],
    length(log)
  )
  whole <- numeric == length(header) & lengths(words) == length(header)
  # A message that lands inside a row's first number leaves the rest of that
  # number at the start of the next line.
  split <- !whole & grepl("^\\h*\\d[\\d.]*[[A-Za-z]", log, perl = TRUE)
  whole[which(utils::head(split, -1)) + 1] <- FALSE
  cut <- grep(cut_mark, log, fixed = TRUE)
  if (length(cut) > 0) {
    abort_line(log[[cut]], names(log)[cut], "a row")
  }
  announce_unmeasured(names(log)[!whole])
  matrix(
    as.double(unlist(words[whole])),
    ncol = length(header),
    byrow = TRUE,
    dimnames = list(NULL, header)
  )
}
