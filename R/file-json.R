# What JSON as a table and JSON as a program's output share.

json_string_regex <- '"(?:[^"\\\\]++|\\\\.)*+"'

# jsonlite calls itself for each level, and a few hundred levels overflow R's
# stack. The programs that perfshift knows write fewer than ten.
max_json_depth <- 50

check_nesting <- function(lines) {
  # The "?" lets a string that was cut short run to the end of its line.
  others <- paste0(json_string_regex, '?|[^][{}"]++')
  brackets <- gsub(others, "", lines, perl = TRUE, useBytes = TRUE)
  brackets <- charToRaw(paste(brackets, collapse = ""))
  opens <- brackets == charToRaw("[") | brackets == charToRaw("{")
  if (any(cumsum(2L * opens - 1L) > max_json_depth)) {
    problem <- "Its JSON has more than {max_json_depth} levels of arrays and
                objects within each other, which is the most that perfshift
                reads."
    abort_file(problem, "format")
  }
}
