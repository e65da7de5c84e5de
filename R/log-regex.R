# Turns the pieces of a user's pattern into a regular expression.
# A `*` between blanks takes one word or more, and a `{name}` takes whole words.

# `pieces` is from split_template().
pattern_regex <- function(pieces) {
  pieces <- piece_table(pieces)
  regex <- vapply(seq_len(nrow(pieces)), \(i) piece_regex(pieces, i), "")
  # In "{a} | {b} | {c}", {b} can take whatever {a} leaves, so {a} need never
  # try more than its first fit. Trying all would take years on a line that is
  # long and does not match.
  open <- which(!pieces$type %in% c("text", "blank"))
  is_wordy <- pieces$type %in% c("name", "words") & !pieces$field %in% "size"
  is_free <- (is_wordy & following(pieces$type, "any") != "any")[open]
  settled <- which(is_free & following(is_free, FALSE))
  regex[open[settled]] <- paste0("(?>", regex[open[settled]])
  regex[open[settled + 1]] <- paste0(")", regex[open[settled + 1]])
  first <- pieces[1, ]
  last <- pieces[nrow(pieces), ]
  start <- if (first$type %in% c("name", "words")) {
    "^\\h*+"
  } else if (grepl("^\\w", first$text) || first$type == "value") {
    # "Total time" is not the start of "SubTotal time".
    "(?<![\\pL\\pN_])"
  }
  end <- if (grepl("\\pL$", last$text, perl = TRUE)) {
    # "s" is not the start of "steps".
    "(?![\\pL/])"
  } else if (grepl("\\d$", last$text)) {
    "(?!\\d)"
  }
  paste0(start, paste(regex, collapse = ""), end)
}

# A data frame of each piece's `text`, `field` and `type`. The types are "text",
# "blank", "words" (a star that takes whole words), "any" (another star),
# "value", "unit", "count" (a whole number) and "name" (any other field).
piece_table <- function(pieces) {
  text <- pieces$text
  field <- pieces$field
  star <- text == "*"
  blank <- grepl("^\\s", text, perl = TRUE)

  type <- ifelse(is.na(field), "text", "name")
  type[field %in% c("nodes", "run")] <- "count"
  type[field %in% "value"] <- "value"
  type[field %in% "unit"] <- "unit"
  type[blank] <- "blank"
  type[star] <- "any"
  type[star & previous(blank, TRUE) & following(blank, TRUE)] <- "words"
  # Two wildcards in a row would say no more than one, so they are Markdown's.
  type[star & (previous(star, FALSE) | following(star, FALSE))] <- "text"
  text <- sub("^\\\\(?=[*{])", "", text, perl = TRUE)
  vctrs::data_frame(text = text, field = field, type = type)
}

previous <- function(x, first) {
  c(first, x[-length(x)])
}

following <- function(x, last) {
  c(x[-1], last)
}

piece_regex <- function(pieces, i) {
  group <- \(regex) sprintf("(?<%s>%s)", pieces$field[i], regex)
  switch(
    pieces$type[i],
    text = text_regex(pieces, i),
    blank = if (needs_blank(pieces, i)) "\\h++" else "\\h*+",
    any = ".*?",
    words = "\\S.*?",
    value = value_field_regex(pieces, i),
    count = paste0("\\h*+(?<![\\d.])", group("\\d++"), "(?!\\.\\d)"),
    unit = if ("value" %in% pieces$field[seq_len(i)]) {
      # A duration such as 1:02:03 needs no unit after it.
      sprintf("(?(<value_duration>)|%s)", group(unit_regex))
    } else {
      group(unit_regex)
    },
    name = paste0("\\h*+", group(name_regex(pieces, i)))
  )
}

# Programs pad their numbers, so a blank matches any number of blanks, or none.
# One is needed only where two words would run together without it.
needs_blank <- function(pieces, i) {
  left <- pieces[i - 1, ]
  right <- pieces[i + 1, ]
  wordy <- c("name", "words")
  numeric <- c("value", "count")
  if (left$type == "value" && right$type == "words") {
    # "{value} * on" is for "950 ms on", and also for "950ms on".
    return(FALSE)
  }
  if (all(c(left$type, right$type) %in% c(wordy, numeric))) {
    return(TRUE)
  }
  (left$type %in% wordy || grepl("\\w$", left$text)) &&
    (right$type %in% wordy || grepl("^\\w", right$text))
}

# "Took {value} s" must also match "Took 1m10s", whose units are its own.
text_regex <- function(pieces, i) {
  regex <- literal_regex(pieces$text[i])
  earlier <- setdiff(seq_len(i - 1), which(pieces$type == "blank"))
  if (!identical(pieces$type[utils::tail(earlier, 1)], "value")) {
    return(regex)
  }
  unit <- sprintf("^(%s)(?!\\pL)", duration_unit_regex)
  sub(unit, "(?(<value_worded>)|\\1)", regex, perl = TRUE)
}

name_regex <- function(pieces, i) {
  name <- pieces$field[i]
  if (i == nrow(pieces)) {
    return(if (name == "time") "\\S.*" else "\\S*[^\\s.,;]")
  }
  paste0(
    # A row of a table may start with its size, and a line of prose may not.
    if (name == "size") "(?=\\d)",
    "\\S.*?",
    if (pieces$type[i + 1] == "any") "(?![\\pL\\pN_])"
  )
}

# Besides `value`, it has these groups:
#
# * `value_duration`: set if the value is one, and `value_worded` if it is
#   written with units, as "1m10s" is.
# * `value_rest`: the rest of the line.
# * `value_suffix`: letters that are joined to the number, and that the pattern
#   does not spell out, such as the "s" of "57.04s".
value_field_regex <- function(pieces, i) {
  is_last <- i == nrow(pieces)
  ends_word <- is_last || pieces$type[i + 1] == "blank"
  # Neither 12 nor 30 is the value in "12:30" or "12,30". A comma that the
  # pattern has at that place does end the number.
  marks <- \(has_comma) if (is_true(has_comma)) "[.:]" else "[.:,]"
  before <- marks(endsWith(previous(pieces$text, "")[i], ","))
  after <- marks(startsWith(following(pieces$text, "")[i], ","))
  suffix <- if (is_last) {
    "(?<value_suffix>\\pL[\\pL\\pN/]*+)?"
  } else if (ends_word) {
    sprintf("(?<value_suffix>%s(?=\\h))??", joined_unit_regex)
  }
  paste0(
    "\\h*+(?<!\\d)(?<!\\d[eE])(?<!\\d[eE][-+])",
    sprintf("(?<!\\d%s)", before),
    sprintf("(?<value>%s)", value_regex()),
    sprintf("(?!\\d|%s\\d|\\.?[eEdD][-+]?\\d)", after),
    # 2026 is no value in "2026-01-31".
    if (ends_word) "(?![-/]\\d)",
    # perf stat prints "12.6 +- 0.9 seconds".
    "(?:\\h*(?:\\+/?-|\u00b1)\\h*\\d[\\d.,]*+(?:[eE][-+]?\\d++)?)?",
    "\\.??(?=(?<value_rest>.*))",
    suffix
  )
}

# A duration, a number, or what a program prints when it has no number. Fortran
# writes 1.5D+02, and stars where a number does not fit.
value_regex <- function() {
  without_groups <- \(regex) gsub("\\(\\?<\\w+>", "(?:", regex)
  worded <- without_groups(worded_duration_regex)
  days <- without_groups(days_prefix_regex)
  clock <- paste0(days, "?\\d+(?::\\d\\d)+(?:[.,]\\d+)?")
  number <- paste0(
    "(?:(?<!-)[-+])?",
    "(?:\\d+(?:[.,]\\d+|(?:'|\u2019|\u202f)\\d{3})*|(?<!\\.)\\.\\d+)",
    "(?:\\.?[eEdD][-+]?\\d+)?"
  )
  paste(
    sprintf("(?<value_duration>%s|(?<value_worded>(?>%s)))", clock, worded),
    # The 3 of "3 min 4 s" is only a part of the value.
    sprintf("(?!%s|%s)%s", clock, worded, number),
    "[-+]?(?i:nan|inf(?:inity)?)\\b|\\*{3,}",
    sep = "|"
  )
}

unit_regex <- paste0(
  "(?:1/|[\\pL%/])(?:[\\pL\\pN%/^_*-]|\\.(?=\\pL))*+",
  "(?: per \\pL++| / \\pL++)?"
)

# The units that are passed over in the middle of a pattern: times, bytes, rates
# and percentages. Other letters make a word such as "3d" or "2nd".
joined_unit_regex <- paste0(
  "(?:(?:[nmu]|\u00b5|\u03bc)?s(?:ec(?:ond)?s?)?|m(?:ins?)?|h|%|",
  "[kKMGT]?i?B|\\pL+/\\pL+)"
)
