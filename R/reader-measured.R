# Reads the table that measure_runs() stores. It is an ordinary table, but for a
# last line that a kill or a full disk may have torn, or whose run is under way.

reader_measured <- function() {
  header <- "^system,[a-z_,]*,perfshift_format[,\r\n]"
  detect <- \(file) length(grepRaw(header, utils::head(file$start, 1000))) > 0
  # A command or a module's name in it may look like a program's output.
  new_reader("measured", detect, read_stored_table, priority = 1)
}

read_stored_table <- function(file, options) {
  whole <- whole_length(file$bytes)
  if (whole < length(file$bytes)) {
    warn("Left out the last line, which was cut short.", "truncated")
    copy <- tempfile()
    on.exit(unlink(copy))
    writeBin(file$bytes[seq_len(whole)], copy)
    file <- open_file(file$path, options$encoding, copy)
  }
  # A failed run has no value, which is no news.
  no_news <- "perfshift_message_missing"
  runs <- suppressMessages(read_table(file, options), classes = no_news)
  version <- setdiff(runs$perfshift_format, measured_format)
  if (length(version) > 0) {
    abort_file(
      c(
        "It has format {.val {version[1]}}, and this perfshift knows only
         format {measured_format}.",
        i = "Update perfshift."
      ),
      "version"
    )
  }
  labels <- vapply(runs, is.character, NA)
  runs[labels] <- lapply(runs[labels], \(text) replace(text, text %in% "", NA))
  mark_unended(runs, is_locked(path.expand(file$path)))
}

# A run is stored as FAILED, with no exit code, before it starts. Its result
# replaces that row, unless perfshift is killed first.
never_ended <- function(runs) {
  has_failed <- column_or(runs, "state", NA) %in% "FAILED"
  has_failed & is.na(column_or(runs, "exit_code", 0))
}

# While perfshift `is_measuring` into the file, its last run may yet succeed.
mark_unended <- function(runs, is_measuring) {
  unended <- never_ended(runs)
  if (!any(unended)) {
    return(runs)
  }
  last <- nrow(runs)
  if (is_measuring && unended[last]) {
    unended[last] <- FALSE
    runs$state[last] <- "RUNNING"
    # As in sacct's output, the time so far shows a run that hangs.
    runs$value[last] <- as.double(Sys.time()) - as.double(runs$time[last])
  }
  runs <- with_failure_columns(runs)
  runs$failure[unended] <- "failed"
  runs$failure_reason[unended] <- paste(
    "No end of the run was recorded, as when its job reaches the time limit or",
    "its node fails."
  )
  runs
}

# How many of the bytes are whole lines. A last line that only lacks its line
# end is whole: it has all its cells, and the last of ours is a single digit.
whole_length <- function(bytes) {
  ends <- which(bytes == as.raw(10))
  if (length(ends) == 0) {
    return(0)
  }
  last <- bytes[-seq_len(max(ends))]
  # A power cut can leave zeros where data should be.
  if (length(last) == 0 || any(last == 0)) {
    return(max(ends))
  }
  header <- line_cells(bytes[seq_len(ends[1] - 1)])
  cells <- line_cells(last)
  version <- cells[match("perfshift_format", header)]
  whole <- length(cells) == length(header) && version %in% 1:9
  if (whole) length(bytes) else max(ends)
}

# The cells of one line of CSV, given as bytes. It has none if a quote is open.
line_cells <- function(bytes) {
  if (any(bytes == 0) || sum(bytes == charToRaw("\"")) %% 2 == 1) {
    return(character())
  }
  scan_cells(trimws(decode_text(bytes), "right", "\n"), ",")
}
