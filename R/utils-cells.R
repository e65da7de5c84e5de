# What the parsers of cells share. A `place` says where a column's cells are:
# `word` ("line" or "row"), `at` (their numbers) and `column` (its name).

abort_cells <- function(
  text,
  bad,
  place,
  problem,
  hint = NULL,
  class = "cell",
  env = caller_env()
) {
  bad <- which(bad)
  details <- rlang::env(env, column = place$column)
  details$found <- strtrim(printable(as.character(text[bad[1]])), 60)
  details$where <- \(cells) where_text(place$word, place$at[bad[cells]])
  has_rows <- !is.null(place$word)
  start <- if (has_rows) {
    "In column {.field {column}}, {where(1)},"
  } else {
    "In {.arg {column}},"
  }
  problem <- paste(start, "{.val {found}}", problem)
  others <- if (has_rows && length(bad) > 1) "See also {where(-1)}."
  abort_file(c(problem, x = others, i = hint), class, details)
}

# As abort_cells(), if any cell is `bad`.
refuse_cells <- function(text, bad, ..., env = caller_env()) {
  if (any(bad)) abort_cells(text, bad, ..., env = env)
}

is_blank <- function(text) {
  is.na(text) |
    grepl("^(|NA|#?N/A|-?NaN|NULL|None|Unknown|-)$", text, ignore.case = TRUE)
}

# Labels that look the same are the same. An empty one is missing.
clean_labels <- function(x) {
  text <- if (is.double(x) && !is.object(x)) sprintf("%.15g", x) else x
  text <- as.character(text)
  odd <- which_unusual(text)
  if (length(odd) > 0) {
    normal <- utf8::utf8_normalize(valid_utf8(text[odd]))
    text[odd] <- escape_controls(trim(normal))
  }
  replace(text, is.na(x) | text == "" | text == "NA", NA)
}

clean_phases <- function(x) {
  tolower(lower_ascii(clean_labels(x)))
}

# Gives cleaned phases back the spelling in which the caller `named` them, such
# as "UCX". "before" and "after" stay in lower case, as the defaults name them.
spell_phases <- function(phase, named) {
  named <- clean_labels(named)
  named <- named[!clean_phases(named) %in% c("before", "after", NA)]
  if (length(named) == 0 || is.null(phase)) {
    return(phase)
  }
  named[match(phase, clean_phases(named))] %|% phase
}

# Enough cells to judge a column by.
some_cells <- function(x) {
  x <- x[unique(round(seq(1, length(x), length.out = min(length(x), 2000))))]
  text <- clean_labels(x)
  text[!is_blank(text)]
}

# A spreadsheet runs a cell such as "-O3" or "=A1" as a formula, so perfshift
# writes it as "'-O3". A label that really is "'-O3" is written as "''-O3". That
# way, undefuse() gives back every label as it was.
formula_start_regex <- "(?='*(?:\\s*[-=+@]|[\t\r]))"

defuse <- function(text) {
  sub(paste0("^", formula_start_regex), "'", text, perl = TRUE)
}

undefuse <- function(text) {
  at <- which(startsWith(text, "'"))
  regex <- paste0("^'", formula_start_regex)
  replace(text, at, sub(regex, "", text[at], perl = TRUE))
}
