# Appends runs to the stored table, whose columns ?measure_runs describes.

stored_header <- paste0(
  "system,app,config,nodes,size,metric,phase,value,unit,better,time,job,round,",
  "invocation,baseline,exit_code,state,host,kernel,mitigations,modules,",
  "command,perfshift_format"
)

stored_columns <- strsplit(stored_header, ",", fixed = TRUE)[[1]]

# Makes `path` ready to be added to, and returns its rows as text.
open_store <- function(path, call = caller_env()) {
  check_output(path, "output", call)
  refuse <- function(problem) {
    opening <- "Cannot add runs to {.file {path}}."
    abort(c(opening, x = problem), "file", call = call)
  }
  if (file.access(if (file.exists(path)) path else dirname(path), 2) != 0) {
    refuse("You may not write there.")
  }
  if (is_locked(path.expand(path))) {
    refuse("Another job is measuring into it. Give each job a file of its own.")
  }
  if (is_true(file.size(path) > 0)) {
    if (!all(stored_columns %in% store_layout(path)$columns)) {
      refuse(
        "It holds something other than measured runs, or has lost some of their
         columns or the commas between them. Name a new file."
      )
    }
    mend_store(path)
  }
  readr::read_csv(
    if (is_true(file.size(path) > 0)) path else I(paste0(stored_header, "\n")),
    col_types = list(.default = "c"),
    progress = FALSE,
    lazy = FALSE
  )
}

# The file's `columns` and `line_end`. A user may have added a column, or saved
# the file from a spreadsheet, and new rows must fit in.
store_layout <- function(path) {
  start <- if (file.exists(path)) readBin(path, "raw", 10000) else raw()
  end <- match(as.raw(10), start)
  if (is.na(end)) {
    # The file is new, or its header was cut short.
    ours <- identical(start, charToRaw(stored_header)[seq_along(start)])
    return(list(columns = if (ours) stored_columns, line_end = "\n"))
  }
  header <- start[seq_len(end - 1)]
  list(
    columns = line_cells(header),
    line_end = if (as.raw(13) %in% header) "\r\n" else "\n"
  )
}

mend_store <- function(path) {
  bytes <- readBin(path, "raw", file.size(path))
  whole <- whole_length(bytes)
  if (whole < length(bytes)) {
    warn(
      "Removed the last line of {.file {path}}, which was cut short.",
      "truncated"
    )
    cut_file(path, whole)
  } else if (bytes[whole] != as.raw(10)) {
    after_return <- bytes[whole] == as.raw(13)
    append_text(path, if (after_return) "\n" else store_layout(path)$line_end)
  }
}

cut_file <- function(path, size) {
  connection <- file(path, "r+b")
  on.exit(close(connection))
  seek(connection, size, rw = "write")
  truncate(connection)
}

# Adds `rows` to the task's file. A killed process can write nothing, so each
# run is stored `in_advance`, as failed. The next rows replace that row.
store_rows <- function(rows, task, in_advance = FALSE) {
  path <- task$path
  rows$time <- format(rows$time, "%Y-%m-%dT%H:%M:%OS3Z", tz = "UTC")
  rows$perfshift_format <- measured_format
  layout <- store_layout(path)
  cells <- lapply(layout$columns, function(name) {
    cell <- if (name %in% stored_columns) rows[[name]]
    if (is.character(cell)) stored_text(cell) else cell %||% rep(NA, nrow(rows))
  })
  text <- readr::format_csv(
    vctrs::new_data_frame(stats::setNames(cells, layout$columns)),
    na = "",
    col_names = FALSE,
    eol = layout$line_end
  )
  suspendInterrupts({
    withdraw_row(task)
    before <- max(0, file.size(path), na.rm = TRUE)
    header <- if (before == 0) paste0(stored_header, "\n")
    append_text(path, paste0(header, text))
    task$advance <- if (in_advance) c(from = before, to = file.size(path))
  })
}

# Takes back the row that was stored in advance. If someone else has changed the
# file since, that row stays, since cutting it off would destroy other rows.
withdraw_row <- function(task) {
  if (is_true(file.size(task$path) == (task$advance[["to"]] %||% NA))) {
    cut_file(task$path, task$advance[["from"]])
  }
  task$advance <- NULL
}

# A row keeps to one line, and a spreadsheet must take no cell for a formula.
stored_text <- function(text) {
  text <- iconv(as_utf8(text), "UTF-8", "UTF-8", sub = "?")
  defuse(trim(printable(text)))
}

# Writes all of `text` or none of it. R reports a full disk only as a warning,
# if at all, so the file's size is the judge.
append_text <- function(path, text) {
  bytes <- charToRaw(enc2utf8(text))
  size <- max(0, file.size(path), na.rm = TRUE)
  try(suppressWarnings(append_bytes(path, bytes)), silent = TRUE)
  written <- max(0, file.size(path), na.rm = TRUE) - size
  if (written < length(bytes)) {
    if (written > 0) {
      cut_file(path, size)
    }
    abort_file(c(
      "Cannot add the last run to {.file {path}}. Is its disk full?",
      i = "The earlier runs are kept."
    ))
  }
}

append_bytes <- function(path, bytes) {
  connection <- file(path, "ab", raw = TRUE)
  on.exit(close(connection))
  writeBin(bytes, connection)
}
