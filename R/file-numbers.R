# Numbers and durations, as people write them.

# `decimal` is the decimal mark and `group` the thousands separator.
number_regex <- function(decimal, group) {
  template <- paste0(
    "^[-+]?(([1-9]\\d{0,2}([%2$s\\h'\u2019]\\d{3})+|\\d+)([%1$s]\\d*)?",
    "|[%1$s]\\d+)([eE][-+]?\\d+)?$|^[-+]?(?i:[iI]nf([iI]n[iI]ty)?)$"
  )
  sprintf(template, decimal, group)
}

# The days before a clock: Slurm's "1-02:03:04" and Python's "1 day, 2:03:04".
days_prefix_regex <- "(?:(?<d>\\d+)(?:-| ?(?i:d|days?),? +))"

# "1:02:03", or "02:03" for minutes and seconds.
clock_duration_regex <- paste0(
  sprintf("(?:%s?(?<h>\\d+):(?=[0-5]?\\d:))?", days_prefix_regex),
  "(?<m>\\d+):(?<s>[0-5]\\d(?:[.,]\\d+)?)s?"
)

duration_units <- c(
  d = "d(?:ays?)?",
  h = "h(?:ours?|rs?)?",
  m = "m(?:in(?:ute)?s?)?",
  s = "s(?:ec(?:ond)?s?)?",
  ms = "m(?:illi)?s(?:ec(?:ond)?s?)?"
)

duration_unit_regex <- sprintf("(?i:%s)", paste(duration_units, collapse = "|"))

# "1m2.5s", "1h 30m" and "3 minutes and 4 seconds". It has two parts or more,
# since one part alone is a number with a unit.
worded_duration_regex <- local({
  amount <- "\\d+(?:[.,]\\d+)?"
  gap <- ",? {0,3}(?:and )?"
  unit <- sprintf(" ?(?i:%s)(?!\\pL)", duration_units)
  names(unit) <- names(duration_units)
  # Each unit with those that may follow it. "12 s 340 ms" is one duration, but
  # "12.5 s 340 ms" is two.
  first <- paste0(amount, unit[c("d", "h", "m")], gap, amount)
  first <- c(first, "\\d+ ?s \\d{1,3}")
  later <- vapply(2:5, \(from) paste(unit[from:5], collapse = "|"), "")
  two_parts <- paste0(first, "(?:", later, ")", collapse = "|")
  parts <- sprintf("(?:%s(?<%s>%s)%s)?", gap, names(unit), amount, unit)
  paste0("(?=", two_parts, ")", paste(parts, collapse = ""))
})

whole_cell <- function(regex) {
  paste0("^(?:", regex, ")$")
}

is_duration <- function(text) {
  # This spares a column of plain numbers the long expressions.
  found <- grepl("\\d[: ]|\\d[dhmsDHMS]", text, perl = TRUE)
  if (!any(found)) {
    return(found)
  }
  text <- text[found]
  found[found] <- grepl(whole_cell(clock_duration_regex), text, perl = TRUE) |
    grepl(whole_cell(worded_duration_regex), text, perl = TRUE)
  found
}

plain_minus <- function(text) {
  sub("^[\u2212\u2013]", "-", text, perl = TRUE)
}

looks_numeric <- function(text) {
  text <- plain_minus(text)
  grepl(number_regex(".", ","), text, perl = TRUE) |
    grepl(number_regex(",", "."), text, perl = TRUE) |
    is_duration(text)
}

duration_seconds <- function(text) {
  seconds <- function(regex) {
    parts <- lapply(capture(text, whole_cell(regex)), clock_number)
    minutes <- (parts$d * 24 + parts$h) * 60 + parts$m
    minutes * 60 + parts$s + (parts$ms %||% 0) / 1000
  }
  seconds(clock_duration_regex) %|% seconds(worded_duration_regex)
}

# Returns the cells `x` as numbers. With `durations`, those are allowed, and
# become seconds. `hint` is the advice for a cell that is no number.
parse_numbers <- function(x, place, options, durations = FALSE, hint = NULL) {
  if (inherits(x, "difftime") && durations) {
    return(as.double(x, units = "secs"))
  }
  if (holds_numbers(x)) {
    return(as.double(x))
  }
  distinct <- distinct_rows(list(x))
  place$at <- place$at[distinct$first]
  text <- plain_minus(trim(as.character(x[distinct$first])))
  seconds <- durations & is_duration(text)
  number <- !is_blank(text) & !seconds
  fits <- function(...) grepl(number_regex(...), text, perl = TRUE)
  point <- fits(".", ",")
  comma <- fits(",", ".")
  hint <- hint %||% "Correct the cell, or empty it if the run failed."
  refuse_cells(text, number & !point & !comma, place, "is not a number.", hint)
  mark <- options$decimal_mark %||%
    decimal_mark(replace(text, !number, ""), point, comma, place, options)
  misfit <- number & !if (mark == ".") point else comma
  problem <- "does not have the decimal mark {.val {mark}}."
  hint <- "Use one decimal mark in the whole column."
  refuse_cells(text, misfit, place, problem, hint)
  value <- rep(NA_real_, length(text))
  group <- sprintf("[%s\\h'\u2019]", setdiff(c(".", ","), mark))
  digits <- gsub(group, "", text[number], perl = TRUE)
  value[number] <- as.double(chartr(",", ".", digits))
  if (any(seconds)) {
    value[seconds] <- duration_seconds(text[seconds])
  }
  value[distinct$id]
}

# One cell that only one mark explains settles the column.
decimal_mark <- function(text, point, comma, place, options) {
  if (any(point != comma)) {
    return(if (sum(point & !comma) >= sum(comma & !point)) "." else ",")
  }
  unclear <- grepl(",", text, fixed = TRUE)
  # Where semicolons separate cells, 987 may be followed by 1.012.
  if (identical(options$delimiter, ";") && any(grepl("^-?\\d+$", text))) {
    unclear <- unclear | grepl(".", text, fixed = TRUE)
  }
  problem <- "may have a decimal mark or a thousands separator."
  hint <- "Give {setting('decimal_mark', ',')} or
           {setting('decimal_mark', '.')}."
  refuse_cells(text, unclear, place, problem, hint, "ambiguous")
  "."
}

parse_nodes <- function(x, place, options, hint) {
  if (!is.numeric(x)) {
    x <- sub("(?i)\\s*nodes?\\s*$", "", x, perl = TRUE)
  }
  nodes <- parse_numbers(x, place, options, hint = hint)
  bad <- is_true(nodes < 1 | nodes != round(nodes) | nodes >= 2^31)
  refuse_cells(x, bad, place, "is not a count of nodes.")
  as.integer(nodes)
}

# Returns the cells `x` in the type of our column `role`.
parse_column <- function(x, role, place, options, hint = NULL) {
  switch(
    role,
    nodes = parse_nodes(x, place, options, hint),
    run = parse_numbers(x, place, options, hint = hint),
    time = parse_times(x, place, options),
    better = parse_better(x, place),
    phase = on_distinct(x, clean_phases),
    on_distinct(x, clean_labels)
  )
}

parse_better <- function(x, place) {
  better <- on_distinct(x, clean_phases)
  bad <- !better %in% c("lower", "higher", NA)
  refuse_cells(x, bad, place, "is neither {.val lower} nor {.val higher}.")
  better
}

# Splits "149.8 MB/s" into its `number` and its `unit`, and marks the cells that
# are `lacking` either. Blanks and durations need no unit. Returns `NULL` unless
# most of the other cells have a known unit.
split_units <- function(text) {
  regex <- "^(?<number>[^\\pL%]*?\\d(?:[eE][-+]?\\d+)?)\\h*(?<unit>[\\pL%].*)$"
  parts <- capture(text, regex)
  if (all(is.na(parts$unit))) {
    return(NULL)
  }
  needs_unit <- !is_blank(text) & !is_duration(text)
  has_unit <- needs_unit & looks_numeric(parts$number)
  has_unit[has_unit] <- is_unit(parts$unit[has_unit])
  if (sum(has_unit) > sum(needs_unit) / 2) {
    list(
      number = ifelse(has_unit, parts$number, text),
      unit = replace(parts$unit, !has_unit, NA),
      lacking = needs_unit & !has_unit
    )
  }
}

# One bad cell must not hide the column: it is reported later.
holds_measures <- function(x) {
  if (inherits(x, "difftime")) {
    return(TRUE)
  }
  cells <- some_cells(x)
  isTRUE(mean(looks_numeric(cells)) >= 0.5) || !is.null(split_units(cells))
}
