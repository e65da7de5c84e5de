# The error for a file that no reader knows.

abort_unknown_format <- function(file, options) {
  if (isTRUE(options$are_targets)) {
    hint <- "To make one from a log, use {.code perfshift read --format csv}."
    abort_file(c("It is not a table of targets.", i = hint), "format")
  }
  hints <- if (nzchar(file$start_text)) {
    pattern_hints(file$lines, "A pattern can read any log.")
  }
  advice <- if (!is.null(hints)) {
    cli::format_inline(paste(hints, collapse = " "))
  }
  message <- c(
    "It is not a known format: neither a table nor the output of a known
     benchmark.",
    hints,
    i = "A table needs a header such as {.code app,phase,value}.",
    i = "The known formats are {sort(names(readers()))}."
  )
  abort(message, "format", advice = advice, call = NULL)
}
