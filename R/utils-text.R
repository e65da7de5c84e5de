# Helpers for text.

trim <- function(text) {
  gsub("^[\\h\\v]+|[\\h\\v]+$", "", text, perl = TRUE)
}

# In the C locale, file names and arguments are unmarked UTF-8.
as_utf8 <- function(text) {
  unmarked <- Encoding(text) == "unknown" & validUTF8(text)
  if (any(unmarked)) {
    Encoding(text[unmarked]) <- "UTF-8"
  }
  enc2utf8(text)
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

# Keeps a name from moving the cursor or colouring the terminal.
printable <- function(text) {
  gsub("[[:cntrl:]]", " ", text)
}

# The same in every locale: in Turkish, tolower() takes the dot off "I".
lower_ascii <- function(text) {
  chartr("A-Z", "a-z", text)
}
