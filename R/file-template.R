# Splits a template such as "Total time = {value}" or "{app}/n{nodes}/" into its
# pieces. Patterns for logs and patterns for paths are both written so.

# Returns the `text` of each piece: a `{name}`, some blanks, a `*`, an escaped
# `\*` or `\{`, or other text. `field` has the name in braces, or `NA`. Returns
# `NULL` if a brace is left open, or if a name is used twice.
split_template <- function(template) {
  template <- as_utf8(template)
  piece <- paste(
    "\\{[A-Za-z]\\w*\\}",
    "\\s+",
    "\\*",
    "\\\\\\*|\\\\\\{(?![A-Za-z]\\w*\\})",
    "[^{*\\s\\\\]+|\\\\",
    sep = "|"
  )
  text <- regmatches(template, gregexpr(piece, template, perl = TRUE))[[1]]
  field <- ifelse(startsWith(text, "{"), gsub("[{}]", "", text), NA)
  whole <- paste(text, collapse = "") == template
  if (whole && !anyDuplicated(field[!is.na(field)])) {
    list(text = text, field = field)
  }
}

literal_regex <- function(text) {
  gsub("([][\\\\^$.|?*+(){}])", "\\\\\\1", text, perl = TRUE)
}
