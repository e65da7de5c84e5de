# `--events`: a table of times and labels, such as a maintenance log.

# The headings that each column may have, the likeliest first.
event_headings <- function() {
  labels <- c("label", "event", "description", "what", "change", "note")
  list(
    time = c(synonyms$time[1], "time", synonyms$time[-1], "when", "day"),
    label = c(labels, "comment"),
    system = c("system", synonyms$system)
  )
}

# The events as a data frame, or `NULL` if there is no `--events`.
shell_events <- function(given) {
  path <- given[["events"]]
  if (is.null(path)) {
    return(NULL)
  }
  if (!file.exists(path) || dir.exists(path)) {
    abort("There is no file {.file {path}} for {.arg events}.", "file")
  }
  output <- normalizePath(given[["output"]] %||% "", mustWork = FALSE)
  if (output == normalizePath(path)) {
    abort_usage("{.code --output} would overwrite the events {.file {path}}.")
  }
  options <- table_options(NULL, given$tz, given[["date_order"]], NULL)
  tryCatch(
    read_events(open_file(path, given[["encoding"]]), options),
    perfshift_error = function(error) {
      # A log in which nothing has been entered yet is no fault.
      if (!inherits(error, "perfshift_error_empty")) {
        abort_source(error, path, "file", several = FALSE, call = NULL)
      }
    }
  )
}

read_events <- function(file, options) {
  grid <- if (is_zip(file$start)) {
    xlsx_grid(file$bytes, options)
  } else {
    refuse_strays(file)
    headings <- unlist(event_headings(), use.names = FALSE)
    delimited_grid(file$lines, sniff_layout(file$lines, headings))
  }
  header <- grid$cells[1, ]
  column <- event_columns(header)
  rows <- body_rows(grid)
  cells <- grid$cells[rows, , drop = FALSE]
  lines <- grid$line[rows]
  place <- list(column = header[column$time[1]], word = "line", at = lines)
  when <- apply(cells[, column$time, drop = FALSE], 1, paste, collapse = " ")
  events <- tibble(
    time = parse_times(trim(when), place, options),
    label = cells[, column$label],
    system = cells[, column$system]
  )
  incomplete <- is.na(events$time) | !nzchar(events$label)
  if (any(incomplete)) {
    abort_file(
      "A time or a label is missing on
       {where_text('line', lines[incomplete])}.",
      "table"
    )
  }
  events
}

# The positions of the `label`, the `system` and the `time`, which may be a date
# and a time of day.
event_columns <- function(header) {
  keys <- name_key(header)
  column <- lapply(event_headings(), function(headings) {
    match(intersect(headings, keys)[1], keys, incomparables = NA)
  })
  if (all(c("date", "time") %in% keys)) {
    column$time <- match(c("date", "time"), keys)
  }
  others <- setdiff(which(nzchar(keys)), unlist(column))
  if (is.na(column$label) && length(others) == 1) {
    column$label <- others
  }
  if (anyNA(c(column$time, column$label))) {
    abort_file(
      c(
        "Events need the columns {.field time} and {.field label}.",
        i = "Its first line has {.val {header}}. Start it with
             {.code time,label}."
      ),
      "column"
    )
  }
  column
}
