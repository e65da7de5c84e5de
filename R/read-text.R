# From a file's bytes to lines of UTF-8 text.

# R cannot hold a longer string.
max_text_bytes <- 2e9

abort_file <- function(message, kind = "file", env = caller_env()) {
  abort(message, kind, call = NULL, env = env)
}

check_size <- function(size, limit = max_text_bytes) {
  if (size > limit) {
    abort_file(
      c(
        "It holds more than the limit of {format_count(limit / 1e6)} MB.",
        i = "Split it, or load it into a database for {.fn summarise_runs}."
      ),
      "size"
    )
  }
}

starts_with_bytes <- function(bytes, ...) {
  start <- as.raw(c(...))
  length(bytes) >= length(start) && identical(bytes[seq_along(start)], start)
}

# The first `n` bytes, unpacked if the file is compressed.
read_bytes <- function(path, n = Inf, limit = max_text_bytes) {
  size <- file.size(path)
  check_size(size, limit)
  damaged <- function(problem) {
    abort_file("It is damaged or cannot be opened: {conditionMessage(problem)}")
  }
  connection <- tryCatch(gzfile(path, "rb"), condition = damaged)
  on.exit(close(connection))
  chunks <- list(raw())
  total <- 0
  while (total < n) {
    step <- min(n - total, max(size, total, 4096), 2^26)
    chunk <- tryCatch(readBin(connection, "raw", step), condition = damaged)
    if (length(chunk) == 0) {
      check_gzip_end(path, size, total)
      break
    }
    total <- total + length(chunk)
    check_size(total, limit)
    chunks <- c(chunks, list(chunk))
  }
  unlist(chunks)
}

# R reads a cut gzip file without complaint. A whole one ends with the length of
# its last member, where a cut one has four arbitrary bytes.
check_gzip_end <- function(path, size, total) {
  if (size == total) {
    return()
  }
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  if (starts_with_bytes(readBin(connection, "raw", 2), 0x1f, 0x8b)) {
    seek(connection, max(0, size - 4))
    last <- sum(as.numeric(readBin(connection, "raw", 4)) * 256^(0:3))
    if (size < 18 || last > total) {
      abort_file("The compressed file is cut short.", "truncated")
    }
  }
}

utf16_encoding <- function(bytes) {
  zero <- utils::head(bytes, 200) == 0
  odd <- seq_along(zero) %% 2 == 1
  is_wide <- function(high) length(zero) > 3 && mean(zero[high]) > 0.7
  if (starts_with_bytes(bytes, 0xff, 0xfe)) {
    "UTF-16LE"
  } else if (starts_with_bytes(bytes, 0xfe, 0xff)) {
    "UTF-16BE"
  } else if (xor(is_wide(odd), is_wide(!odd))) {
    if (is_wide(odd)) "UTF-16BE" else "UTF-16LE"
  }
}

decode_text <- function(bytes) {
  encoding <- utf16_encoding(bytes)
  if (!is.null(encoding)) {
    bytes <- iconv(list(bytes), encoding, "UTF-8", "?", toRaw = TRUE)[[1]]
  }
  nul <- grepRaw(as.raw(0), bytes, fixed = TRUE)
  if (length(nul) > 0) {
    abort_file(
      "It is not text: line {sum(bytes[seq_len(nul)] == 10) + 1} has a zero
       byte.",
      "format"
    )
  }
  text <- rawToChar(bytes)
  text <- gsub("\\r\\n?", "\n", text, perl = TRUE, useBytes = TRUE)
  # Joined files have a byte-order mark at each start.
  gsub("(?m)^\\xef\\xbb\\xbf", "", text, perl = TRUE, useBytes = TRUE)
}

# The attribute `open_end` says that the last line has no line end.
split_lines <- function(bytes) {
  text <- decode_text(bytes)
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  legacy <- !validUTF8(lines)
  lines[legacy] <- iconv(lines[legacy], "CP1252", "UTF-8", sub = "?")
  Encoding(lines) <- "UTF-8"
  open_end <- !grepl("\n$", text, perl = TRUE, useBytes = TRUE)
  structure(lines, open_end = open_end)
}
