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

squish <- function(text) {
  trim(gsub("[\\h\\v]+", " ", text, perl = TRUE))
}

# ASCII's and Latin-1's controls, and the marks that turn the text around.
control_regex <- "[\\x01-\\x1f\\x7f-\\x9f\u2028-\u202e\u2066-\u2069]"

# Keeps a name from moving the cursor or colouring the terminal.
printable <- function(text) {
  plain <- gsub(control_regex, " ", valid_utf8(as.character(text)), perl = TRUE)
  stats::setNames(plain, names(text))
}

valid_utf8 <- function(text) {
  text <- as_utf8(text)
  bad <- which(!validUTF8(text))
  text[bad] <- iconv(text[bad], "UTF-8", "UTF-8", sub = "byte")
  text
}

# Writes control characters out, so that labels which differ in them still do.
# A line break or a tab in a label only lays it out.
escape_controls <- function(text) {
  at <- which_unusual(text)
  text[at] <- valid_utf8(text[at])
  at <- at[grepl(control_regex, text[at], perl = TRUE)]
  if (length(at) == 0) {
    return(text)
  }
  odd <- gsub("[\t\r\n]+", " ", text[at])
  found <- gregexpr(control_regex, odd, perl = TRUE)
  regmatches(odd, found) <- lapply(regmatches(odd, found), function(marks) {
    sprintf("<U+%04X>", vapply(marks, utf8ToInt, 0L))
  })
  replace(text, at, odd)
}

# The same in every locale: in Turkish, tolower() takes the dot off "I".
lower_ascii <- function(text) {
  chartr("A-Z", "a-z", text)
}

# Every match in one string.
all_matches <- function(text, pattern) {
  regmatches(text, gregexpr(pattern, text, perl = TRUE, useBytes = TRUE))[[1]]
}

# Sorts run2 before run10.
natural_key <- function(text) {
  padded <- gsub("(\\d+)", "000000000000\\1", text, useBytes = TRUE)
  key <- gsub("0*(\\d{12,})", "\\1", padded, perl = TRUE, useBytes = TRUE)
  Encoding(key) <- "bytes"
  key
}

# Turns globs into regular expressions. `*` stands for any number of the
# characters `any`, `?` for one of them, and `[0-3]` for one of those listed.
glob_regex <- function(globs, any = ".") {
  found <- gregexpr("\\[!?[\\w.-]+\\]|.", globs, perl = TRUE)
  join <- function(pieces) {
    regex <- sub("^(\\W)$", "\\\\\\1", pieces, perl = TRUE)
    regex <- sub("^\\[!", "[^", regex)
    regex[pieces == "*"] <- paste0(any, "*")
    regex[pieces == "?"] <- any
    paste(regex, collapse = "")
  }
  vapply(regmatches(globs, found), join, "")
}

# The positions of the strings that hold anything but printable ASCII, or that
# start or end with a blank. Only those need cleaning.
which_unusual <- function(text) {
  grep("[^ -~]|^ | $", text, perl = TRUE, useBytes = TRUE)
}
