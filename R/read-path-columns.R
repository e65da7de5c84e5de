# The columns that `set` and `from_path` give a file.

check_settings <- function(set, call = caller_env()) {
  single <- length(set) == 0 || (rlang::is_named(set) && all(lengths(set) == 1))
  if (!single || "value" %in% names(set) || anyDuplicated(names(set))) {
    expected <- "single values by name, such as {.code list(system = \"a\")}"
    abort_argument(set, expected, "set", call)
  }
  as.list(set)
}

parse_settings <- function(settings, options) {
  for (name in intersect(names(settings), run_columns)) {
    place <- list(column = name)
    settings[[name]] <- parse_column(settings[[name]], name, place, options)
  }
  settings
}

# "{app}/n{nodes}" as its `template`, `fields` and a `regex` with named groups.
path_pattern <- function(template, call = caller_env()) {
  check_string(template, "from_path", call)
  pieces <- split_template(template)
  field <- pieces$field
  if (is.null(pieces) || all(is.na(field))) {
    expected <- "a pattern such as {.val {'{app}/n{nodes}/'}}"
    abort_argument(template, expected, "from_path", call)
  }
  # In "io_c32_2018_write", "_c{ranks}_" takes 32. Only a field at the end, or
  # before a star, takes all that it can.
  is_open <- following(pieces$text, "*") == "*"
  content <- ifelse(is_open, "[^/]+", "[^/]+?")
  is_count <- field %in% c("nodes", "run")
  content[is_count] <- "\\d+"
  literal <- ifelse(pieces$text == "*", "[^/]*?", literal_regex(pieces$text))
  whole <- function(content) {
    groups <- sprintf("(?<%s>%s)", field, content)
    paste(ifelse(is.na(field), literal, groups), collapse = "")
  }
  # If it can, a field after a letter starts with a digit, and none ends within
  # a number. So "{app}_n{ranks}" takes 4 from "wrf_nest_n4", and "{version}.*"
  # takes all of "4.1.2.log".
  is_counted <- grepl("\\pL$", previous(pieces$text, ""), perl = TRUE)
  unbroken <- paste0(content, ifelse(is_count, "", "(?!(?<=\\d)\\.\\d)"))
  counted <- paste0(ifelse(is_counted, "(?=\\d)", ""), unbroken)
  ways <- vapply(list(counted, unbroken, content), whole, "")
  # The match nearest the path's end counts, and one at a name's start comes
  # before one within a name. There, "n{nodes}" must not take the 4 of "run4".
  start <- "^(?:(?:.*/)?|.*(?:(?<![\\pL\\pN])|(?![\\pL\\pN])))"
  regex <- sprintf("%s(?|%s)", start, paste(ways, collapse = "|"))
  list(template = template, fields = field[!is.na(field)], regex = regex)
}

# An empty list if the path does not match.
path_columns <- function(path, pattern) {
  found <- as.list(capture(valid_utf8(path), pattern$regex))
  if (anyNA(found)) list() else found
}

# A path need not match if the file itself says what the path would. If
# no path matches, the pattern is wrong.
check_path_columns <- function(runs, path, pattern) {
  if (length(path_columns(path, pattern)) > 0) {
    return()
  }
  stated <- function(name) !is.null(runs[[name]]) && !anyNA(runs[[name]])
  if (!pattern$fits_some || !all(vapply(pattern$fields, stated, NA))) {
    wider <- paste0("*", pattern$template)
    fits_wider <- length(path_columns(path, path_pattern(wider))) > 0
    hint <- if (fits_wider) "It matches {setting('from_path', wider)}."
    abort_file(c("Its path does not match {.arg from_path}.", i = hint))
  }
  notice <- "Its path does not match {.arg from_path}, so it keeps its own
             {.field {pattern$fields}}."
  inform(notice, "columns")
}
