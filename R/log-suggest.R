# Shows the lines of a log that may hold its result, so that the user can choose
# one as a pattern.

# How many lines are shown, and how many at the log's end are looked at.
lines_suggested <- 4
suggestion_reach <- 2000

# Bullets for an error, of which `lead` is the first sentence. Their braces are
# doubled for cli.
pattern_hints <- function(lines, lead) {
  found <- suggest_patterns(lines)
  advice <- if (nrow(found) == 0) {
    example <- pattern_setting("Total time = {value} {unit}")
    sprintf("Copy a line, and mark its number, as in %s.", example)
  } else {
    "These are the last lines with a time or a rate:"
  }
  hints <- c(
    paste(lead, advice),
    sprintf("%s is read by %s", found$line, pattern_setting(found$pattern))
  )
  bullets <- c("i", rep("*", nrow(found)))
  rlang::set_names(gsub("([{}])", "\\1\\1", hints), bullets)
}

# Patterns as the user would type them.
pattern_setting <- function(patterns) {
  # On the command line, "a=b" names the pattern "b". "=a=b" has no name.
  guard <- ifelse(grepl(pattern_name, patterns, perl = TRUE), "=", "")
  in_r <- paste("patterns =", vapply(patterns, deparse1, ""))
  in_shell <- paste("--pattern", shQuote(paste0(guard, patterns)))
  paste0("`", in_terms(in_r, in_shell), "`")
}

# The start of "wall=Took {value}", which names the pattern on the command line.
pattern_name <- "^(?:[^={}*]*[^={}*\\s])?=(?=[^{\\s=])"

# A data frame of the last few `line`s that hold a time or a rate with its unit,
# each with that number marked and a `pattern` that reads it. Of lines that are
# alike, one is shown.
suggest_patterns <- function(lines) {
  lines <- unname(utils::tail(lines, suggestion_reach))
  lines <- cli::ansi_strip(lines[nchar(lines, "bytes") < 200])
  for (launcher in names(launcher_labels)) {
    label <- split_labels(lines, launcher)$label
    is_label <- is_launcher_label(label)
    if (2 * sum(is_label) >= length(lines)) {
      lines <- split_labels(lines, launcher, label[is_label])$lines
      break
    }
  }
  lines <- squish(printable(grep("\\d", lines, value = TRUE)))
  found <- line_numbers(lines)
  found <- found[is_time_or_rate(found), ]
  found$pattern <- line_pattern(found$before, found$after)
  every <- found
  found <- found[!duplicated(found$pattern, fromLast = TRUE), ]
  found <- utils::tail(found, 3 * lines_suggested)
  # "time = {value}" is no good if it also reads the line "CPU time = 5 s".
  reads_only_its_own <- function(line, value, pattern) {
    read <- capture(lines, compile_pattern(pattern)$regex)$value
    own <- lines %in% every$line[every$pattern == pattern]
    is_true(read[match(line, lines)] == value) && all(own | is.na(read))
  }
  reads_it <- Map(reads_only_its_own, found$line, found$value, found$pattern)
  found <- found[as.logical(reads_it), ]
  found$line <- mark_text(found$before, found$value, found$after)
  utils::tail(found[c("line", "pattern")], lines_suggested)
}

mark_text <- function(before, marked, after) {
  paste0(before, ">>", marked, "<<", after, recycle0 = TRUE)
}

# One row for each number in `lines`: its `line`, its `value` as text, and the
# text `before` and `after` it.
line_numbers <- function(lines) {
  alone <- "(?<![\\w.,/+-])(?<!\\d:)(?=\\.?\\d)(?:%s)(?![\\d:/-]|\\.\\d)"
  found <- gregexpr(sprintf(alone, value_regex()), lines, perl = TRUE)
  start <- as.integer(unlist(found))
  end <- start + as.integer(unlist(lapply(found, attr, "match.length")))
  line <- rep(lines, lengths(found))
  numbers <- vctrs::data_frame(
    line = line,
    before = substr(line, 1, start - 1),
    value = substr(line, start, end - 1),
    after = substring(line, end)
  )
  numbers[start > 0, ]
}

# The unit may follow the number, or end its label, as in "Time (sec): 12".
is_time_or_rate <- function(numbers) {
  label <- sub("[\\h:=]+$", "", numbers$before, perl = TRUE)
  unit <- parse_units(unit_after(numbers$after) %|% name_unit(label))
  # "12:30:00" is a time of day, unless the words before it say otherwise.
  is_elapsed <- !grepl(":", numbers$value, fixed = TRUE) |
    has_word(numbers$before, "elapsed|wall\\w*|took|duration|total time") |
    startsWith(numbers$after, "elapsed")
  has_unit <- !is.na(unit$top) | !is.na(unit$bottom)
  has_unit | (is_duration(numbers$value) & is_elapsed)
}

# The other numbers in the line will differ in the next run, so they become
# stars, as do rows of dots. A number that says what was measured stays, as in
# "99 percentile" or "4096 bytes".
line_pattern <- function(before, after) {
  naming <- "\\d[\\d.]*+\\h?(?:%|(?:th|percentile|bytes?|[kKMG]i?B)\\b(?!/))"
  varying <- paste0(
    naming,
    "(*SKIP)(*FAIL)|[{}*`\\\\]|",
    "[-+]?\\.?(?<!\\pL)\\d[\\d.:,]*(?:[eE][-+]?\\d+)?\\pL*"
  )
  text <- gsub(varying, "*", before, perl = TRUE)
  text <- gsub("([.=_-])\\1{2,}", "*", text, perl = TRUE)
  text <- gsub("\\*(\\h*\\*)+", "*", text, perl = TRUE)
  text <- sub("^[^\\pL\\d[\"]+", "", text, perl = TRUE)
  has_unit <- grepl("^\\h*\\pL", after, perl = TRUE) & !is.na(unit_after(after))
  # A line such as "12.5 seconds time elapsed" is known by what follows.
  words <- capture(after, "^(?<words>(?:\\h?\\pL[\\pL/]*+){1,4})")$words
  end <- ifelse(nzchar(text), ifelse(has_unit, " {unit}", ""), words %|% "")
  paste0(text, "{value}", end, recycle0 = TRUE)
}
