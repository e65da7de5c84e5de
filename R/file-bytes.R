# A file's bytes, unpacked and known to be whole.

# R cannot hold a longer string.
max_text_bytes <- 2e9

check_size <- function(size, limit = max_text_bytes) {
  if (size > limit) {
    problem <- "It holds more than the limit of {format_count(limit / 1e6)} MB."
    hint <- "Split it, or load it into a database for {.fn summarise_runs}."
    abort_file(c(problem, i = hint), "size")
  }
}

starts_with_bytes <- function(bytes, ...) {
  start <- as.raw(c(...))
  length(bytes) >= length(start) && identical(bytes[seq_along(start)], start)
}

# R reports a file's faults as warnings or errors. An interrupt is neither.
access_file <- function(expr) {
  result <- tryCatch(expr, warning = identity, error = identity)
  if (inherits(result, "condition")) {
    abort_file("It is damaged or cannot be opened: {conditionMessage(result)}")
  }
  result
}

# The first `n` bytes.
read_bytes <- function(path, n = Inf, limit = max_text_bytes) {
  size <- file.size(path)
  if (is.na(size)) {
    abort_file("It no longer exists.")
  }
  check_size(size, limit)
  if (size == 0) {
    return(raw())
  }
  # file() has meanings of its own for "stdin" and "clipboard".
  if (!grepl("/", path, fixed = TRUE, useBytes = TRUE)) {
    path <- paste0("./", path)
  }
  # For an archive, file() gives a connection of a class such as "gzfile".
  connection <- access_file(file(path))
  on.exit(close(connection))
  kind <- summary(connection)$class
  if (kind != "file") {
    return(unpack(path, kind, n, limit))
  }
  access_file({
    open(connection, "rb")
    readBin(connection, "raw", min(size, n))
  })
}

# R warns of a cut xz file, but reads a cut gzip or bzip2 file without
# complaint. Archives may be joined, so a copy of such a file gets a second
# archive at its end. That one comes out only if the first is whole.
unpack <- function(path, kind, n, limit) {
  end <- raw()
  if (kind %in% c("gzfile", "bzfile")) {
    end <- charToRaw(strrep("The archive ends here. ", 2))
    copy <- tempfile()
    on.exit(unlink(copy))
    access_file({
      file.copy(path, copy, copy.mode = FALSE)
      appended <- match.fun(kind)(copy, "ab")
      writeBin(end, appended)
      close(appended)
    })
    path <- copy
  }
  bytes <- tryCatch(
    drain(gzfile(path, "rb"), n + length(end), limit + length(end)),
    warning = \(warning) NULL,
    simpleError = \(error) NULL
  )
  size <- length(bytes) - length(end)
  is_whole <- identical(utils::tail(bytes, length(end)), end)
  if (size < n && !is_whole) {
    abort_file("The compressed file is cut short or damaged.", "truncated")
  }
  # This takes the first bytes fifty times as fast as `[` does.
  readBin(bytes, "raw", size)
}

# Reads up to `n` bytes from an open connection of unknown size, and closes it.
drain <- function(connection, n = Inf, limit = max_text_bytes) {
  force(connection)
  on.exit(close(connection))
  chunks <- list()
  total <- 0
  repeat {
    # The chunks grow, since most files are small and a few are very large.
    wanted <- min(n - total, total + 2^16, 2^24)
    chunk <- readBin(connection, "raw", wanted)
    total <- total + length(chunk)
    check_size(total, limit)
    chunks <- c(chunks, list(chunk))
    # Asked again after a short chunk, R would read past damage in a bzip2 file.
    if (length(chunk) < wanted || total == n) {
      return(vctrs::list_unchop(chunks))
    }
  }
}

# A reader may go through its file several times, so standard input or a pipe is
# first copied to a temporary file.
copy_stream <- function(path, to) {
  name <- if (path == "-") "stdin" else path
  bytes <- drain(access_file(file(name, "rb", raw = TRUE)))
  access_file(writeBin(bytes, to))
}
