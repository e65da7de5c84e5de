# A file as readers see it: see ?new_reader.

# How much of a file's start is there to recognise it by.
start_bytes <- 2^18

# The bytes come from `copy`, which for a pipe is another file than `path`.
open_file <- function(path, encoding = NULL, copy = path) {
  start <- read_bytes(copy, start_bytes)
  if (length(start) == 0) {
    # A job that went well leaves an empty file of errors, such as "job.err"
    # or PBS's "job.e123".
    errors <- "[._-](std)?err(or)?(\\.\\w+)?$|\\.e\\d+$|^stderr$"
    if (grepl(errors, basename(path))) {
      pass_over("an empty file of errors")
    }
    abort_file("It is empty.", "empty")
  }
  file <- list(path = path, copy = copy, encoding = encoding, start = start)
  file <- list2env(c(file, name = basename(path)), parent = emptyenv())
  is_whole <- length(start) < start_bytes
  # A large table in plain ASCII goes to readr as it is, and is never made text.
  utf8 <- function() {
    is_plain <- !is_whole && is.null(encoding) && is_plain_ascii(file$bytes)
    if (is_plain) file$bytes else charToRaw(file$text)
  }
  here <- environment()
  delayedAssign("bytes", if (is_whole) start else read_bytes(copy), here, file)
  delayedAssign("start_text", decode_text(start, encoding), here, file)
  delayedAssign("text", whole_text(file, is_whole), here, file)
  delayedAssign("utf8", utf8(), here, file)
  delayedAssign("lines", split_lines(file$text), here, file)
  file
}

# As `open_file()`, for other `lines` than the `file` has.
file_of_lines <- function(file, lines) {
  text <- paste0(lines, "\n", collapse = "")
  other <- list2env(list(path = file$path, name = file$name, copy = file$copy))
  other$start <- other$bytes <- other$utf8 <- charToRaw(text)
  other$start_text <- other$text <- text
  other$lines <- lines
  other
}

# Unicode's mark for a character that could not be read, as UTF-8.
stray_mark <- as.raw(c(0xef, 0xbf, 0xbd))

# The bytes as UTF-8 with "\n" for line ends, or "" if they hold a zero, as no
# text does. A byte that the encoding lacks becomes the `stray_mark`.
decode_text <- function(bytes, encoding = NULL) {
  if (is.null(encoding) && is_plain_ascii(bytes)) {
    return(rawToChar(bytes))
  }
  mark <- rawToChar(stray_mark)
  utf8 <- iconv(list(bytes), encoding %||% "UTF-8", "UTF-8", mark, toRaw = TRUE)
  if (length(grepRaw(as.raw(0), utf8[[1]], fixed = TRUE)) > 0) {
    return("")
  }
  text <- rawToChar(utf8[[1]])
  swap <- \(regex, by) gsub(regex, by, text, perl = TRUE, useBytes = TRUE)
  text <- swap("\\r\\n?", "\n")
  # Joined files have a byte-order mark at each start.
  text <- swap("(?<![^\\n])\\xef\\xbb\\xbf", "")
  if (!validUTF8(text)) {
    # GNU's iconv() lets codes pass that lie beyond the end of Unicode.
    text <- swap("(\\xf4[\\x90-\\xbf]|[\\xf5-\\xff])[\\x80-\\xbf]*", mark)
  }
  Encoding(text) <- "UTF-8"
  text
}

whole_text <- function(file, is_short) {
  bytes <- file$bytes
  text <- if (is_short) file$start_text else decode_text(bytes, file$encoding)
  has <- \(regex) grepl(regex, text, perl = TRUE, useBytes = TRUE)
  # Read as UTF-16, a file in UTF-8 is one long line of Chinese characters.
  if (has("\\A.++\\z") && length(grepRaw("\n", bytes, fixed = TRUE)) > 0) {
    abort_encoding(file, "It")
  }
  if (has("\\S")) {
    return(text)
  }
  zero <- grepRaw(as.raw(0), bytes, fixed = TRUE)
  if (length(zero) == 0) {
    abort_file("It is empty.", "empty")
  }
  # UTF-16 starts with a byte-order mark, or has a zero beside each letter.
  is_marked <- setequal(bytes[1:2], as.raw(c(0xfe, 0xff)))
  if (is_marked || all(diff(bytes[1:8] == 0) != 0)) {
    abort_encoding(file, "It", c("UTF-16", "UTF-16LE", "UTF-16BE"))
  }
  problem <- "It is not text: line {sum(bytes[seq_len(zero)] == 10) + 1} has a
              zero byte."
  hint <- "If it is text, give its {.arg encoding}, such as {.val UTF-16LE}."
  abort_file(c(problem, i = hint), "format")
}

# A log may hold a stray byte, such as a crash prints. A table may not, since
# the byte would be part of a label or a heading.
refuse_strays <- function(file) {
  count <- \(x) length(grepRaw(stray_mark, x, fixed = TRUE, all = TRUE))
  was_decoded <- !identical(file$utf8, file$bytes)
  if (was_decoded && count(file$utf8) > count(file$bytes)) {
    line <- grep("\ufffd", file$lines, fixed = TRUE)[1]
    abort_encoding(file, paste("Line", line))
  }
}

# The file may hold good runs, so its cause is neither that of a failed run nor
# that of a file which does not matter.
abort_encoding <- function(file, where, likely = NULL) {
  tried <- file$encoding %||% "UTF-8"
  likely <- likely %||% c("windows-1252", "latin2", "GBK")
  likely <- setdiff(c("UTF-8", likely), tried)
  hint <- "Give its encoding, as in {setting('encoding', likely[1])}. Other
           likely ones are {.val {likely[-1]}}."
  advice <- cli::format_inline(hint, keep_whitespace = FALSE)
  problem <- "{where} is not text in {tried}."
  abort(c(problem, i = "{advice}"), "encoding", advice = advice, call = NULL)
}

split_lines <- function(text) {
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  lines
}

first_lines <- function(text, n) {
  top <- sprintf("\\A((?:.*+\\n?){0,%d})(?s:.*)", n)
  split_lines(sub(top, "\\1", text, perl = TRUE, useBytes = TRUE))
}

# As first_lines(), from UTF-8 bytes. Very long lines make them fewer.
top_lines <- function(bytes, n) {
  valid_utf8(first_lines(rawToChar(utils::head(bytes, 4 * start_bytes)), n))
}

# The cells of some lines of CSV, without their quotes, as one vector. scan()
# warns of a quote that is not closed, which each caller checks in its own way.
scan_cells <- function(lines, delimiter) {
  suppressWarnings(scan(
    text = lines,
    what = "",
    sep = delimiter,
    quote = "\"",
    na.strings = character(),
    blank.lines.skip = FALSE,
    quiet = TRUE
  ))
}

# Each line's cells, with no heed of quotes.
split_fields <- function(lines, delimiter) {
  # strsplit() would drop an empty last cell.
  strsplit(paste0(lines, delimiter, recycle0 = TRUE), delimiter, fixed = TRUE)
}

# Leaves a file out without calling that an error, since it plainly holds no
# runs. `what` says what it is, as in "an empty file of errors".
pass_over <- function(what, cause = "format") {
  abort("It is {what}.", "format", cause = cause, harmless = what, call = NULL)
}
