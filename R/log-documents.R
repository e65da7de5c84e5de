# JSON that a program prints among other text, as logs of one document each.

# A `start` that finds the documents in which a line matches `key`. One that is
# cut short runs to the end of the file.
json_documents <- function(key) {
  function(log) {
    bare <- gsub(json_string_regex, "", log, perl = TRUE)
    count <- \(mark) nchar(bare) - nchar(gsub(mark, "", bare, fixed = TRUE))
    depth <- cumsum(count("{") - count("}"))
    documents <- list()
    end <- 0
    for (start in grep("^\\h*\\{", log, perl = TRUE)) {
      if (start > end) {
        outside <- if (start > 1) depth[start - 1] else 0
        closed <- match(TRUE, depth[start:length(log)] <= outside)
        end <- (start + closed - 1L) %|% length(log)
        documents[[length(documents) + 1]] <- log[start:end]
      }
    }
    Filter(\(document) log_has(document, key), documents)
  }
}

# `member` is a name that the program's own document has at its top.
parse_document <- function(log, member) {
  check_nesting(log)
  # C prints these where JSON has no number for them.
  not_finite <- "(: *)-?(?i:nan|inf|infinity)(,?)$"
  text <- sub(not_finite, "\\1null\\2", log, perl = TRUE)
  # `jq -s` joins documents in an array, where a comma follows all but the last.
  text[length(text)] <- sub("\\},$", "}", text[length(text)])
  json <- tryCatch(
    jsonlite::parse_json(paste(text, collapse = "\n")),
    error = \(error) abort_unfinished(log, "JSON", "is cut short or damaged")
  )
  if (!member %in% names(json)) {
    abort_file(
      c(
        "The JSON from line {names(log)[1]} has no {.val {member}} at its top.",
        i = "If the program's report is wrapped in other JSON, take it out, as
             in {.code jq '.data[]'}."
      ),
      "format"
    )
  }
  json
}

# The single value at a path of names, as a number or as text, or `NA`.
json_number <- function(x, ...) {
  x <- json_value(x, ...)
  if (is.numeric(x) || log_has(x, plain_number)) as.double(x) else NA_real_
}

json_text <- function(x, ...) {
  as.character(json_value(x, ...))
}

json_value <- function(x, ...) {
  for (name in c(...)) {
    x <- if (is.list(x)) x[[name]]
  }
  if (is.atomic(x) && length(x) == 1) x else NA
}
