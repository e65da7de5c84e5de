# Reads the text that a pattern's `{value}` took. A value is read whole, or it
# is refused.

# `text` has the groups of value_field_regex(), one row for each of `lines`.
# Returns the columns `value` and `unit`, and a `failure_reason` where the
# program printed something such as NaN.
pattern_values <- function(text, lines, pattern, place, options) {
  cut <- which(grepl(paste0("^[.eE+-]*", cut_mark), text$value_rest))
  if (length(cut) > 0) {
    abort_line(cut_mark, place$at[cut], "a number")
  }
  check_whole_values(text, lines, pattern, place)

  is_number <- grepl("\\d", text$value)
  number <- sub("(?<=[\\d.])[dD](?=[-+]?\\d+$)", "e", text$value, perl = TRUE)
  unit <- text[["unit"]] %||% unit_after(text$value_rest)
  # "1:30" is minutes and seconds, but "1:30 h" is not.
  hours <- grepl("^\\d+:\\d\\d$", number) &
    grepl("^ ?h(ours?|rs?)?\\b", text$value_rest)
  number[hours] <- paste0(number[hours], ":00")
  # An unknown suffix becomes the unit, so that "12K" is not pooled with "950".
  suffix <- clean_labels(column_or(text, "value_suffix", NA))
  unit <- first_known(unit, suffix, pattern$unit)
  number[!is_number] <- NA
  reason <- "The run failed: line %d has \"%s\" in place of a number."
  list(
    value = parse_numbers(number, place, options, durations = TRUE),
    unit = replace(unit, nzchar(text$value_duration), "s"),
    failure_reason = note_if(!is_number, reason, place$at, text$value)
  )
}

# Without `{unit}`, a known unit after the value is still heeded: a program may
# print "950 ms" today and "1.2 s" tomorrow.
unit_after <- function(text) {
  regex <- paste0("^\\.?\\h*[[(]?(?<unit>", unit_regex, ")")
  unit <- capture(text, regex)$unit
  replace(unit, !is_unit(unit), NA)
}

# What may follow a number and belong to it: "1_000", "1.5 x 10^3", "1h30",
# "2 weeks 3 days" and "1 day, 2:03".
value_goes_on_regex <- paste0(
  "^(?:_\\d|\\h?(?:[x*]|\u00d7)\\h?10(?:\\^|\\*\\*)|[hm]\\d+(?![\\d.]*\\pL)|",
  " ?(?:years?|months?|weeks?|days?),?(?: and)? +\\d+",
  "(?::| ?(?:months?|weeks?|days?|hours?|minutes?)\\b))"
)

# The "3 min" of "3 min 4 s", which a star before `{value}` may have taken.
value_began_regex <- paste0(
  "(?<![\\pL\\pN])\\d+ ?(?:weeks?|days?|h|hrs?|hours?|m|mins?|minutes?)",
  ",?(?: and)? ?$"
)

check_whole_values <- function(text, lines, pattern, place) {
  partial <- grepl(value_goes_on_regex, text$value_rest, perl = TRUE)
  if (grepl("(^|\\*)\\s*\\{value\\}", pattern$template)) {
    found <- regexpr(pattern$regex, lines, perl = TRUE)
    before <- substr(lines, 1, attr(found, "capture.start")[, "value"] - 1)
    unit <- sprintf("^ ?(?:%s)\\b", duration_unit_regex)
    is_time <- nzchar(text$value_duration) |
      grepl(unit, text$value_rest, perl = TRUE)
    began <- grepl(value_began_regex, before, perl = TRUE)
    partial <- partial | (is_time & began)
  }
  first <- which(partial)[1]
  if (!is.na(first)) {
    abort_file(
      c(
        "On line {place$at[first]}, {.val {text$value[first]}} is only a part of
         the value: {.val {line_excerpt(lines[first])}}.",
        i = "A value is one number, or a duration such as
             {.val 1 day, 2:03:04} or {.val 3 min 4 s}. No {.code *} may take a
             part of it."
      ),
      "cell"
    )
  }
}
