# What the parsers of cells share. A `place` says where a column's cells are:
# `word` ("line" or "row"), `at` (their numbers) and `column` (its name).

where_text <- function(word, at) {
  at <- unique(at)
  cli::format_inline("{word}{cli::qty(length(at))}{?s} {first_few(at)}")
}

abort_cells <- function(
  text,
  bad,
  place,
  problem,
  hint = NULL,
  kind = "cell",
  env = caller_env()
) {
  bad <- which(bad)
  details <- rlang::env(
    env,
    column = place$column,
    found = strtrim(printable(as.character(text[bad[1]])), 60),
    first = if (!is.null(place$at)) where_text(place$word, place$at[bad[1]]),
    others = if (length(place$at[bad]) > 1) {
      where_text(place$word, place$at[bad[-1]])
    }
  )
  start <- if (is.null(place$word)) {
    "In {.arg {column}},"
  } else {
    "In column {.field {column}}, {first},"
  }
  abort_file(
    c(
      paste(start, "{.val {found}}", problem),
      x = if (length(bad) > 1 && !is.null(place$word)) "See also {others}.",
      i = hint
    ),
    kind,
    details
  )
}

is_blank <- function(text) {
  is.na(text) |
    grepl("^(|NA|#?N/A|-?NaN|NULL|None|-)$", text, ignore.case = TRUE)
}

# An argument as the user would type it.
setting <- function(name, value) {
  code <- paste(name, "=", deparse1(value))
  cli::format_inline("{.code {code}}")
}

# A data frame of the groups of `pattern`, `NA` where it does not match.
capture <- function(text, pattern, ...) {
  found <- regexpr(pattern, text, perl = TRUE, ...)
  start <- attr(found, "capture.start")
  end <- start + attr(found, "capture.length") - 1
  groups <- lapply(seq_len(ncol(start)), function(i) {
    replace(substring(text, start[, i], end[, i]), !is_true(found > 0), NA)
  })
  names(groups) <- attr(found, "capture.names")
  vctrs::new_data_frame(groups, n = length(text))
}
