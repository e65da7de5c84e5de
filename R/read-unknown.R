# The error for a file that no reader knows.

abort_unknown_format <- function(file) {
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
