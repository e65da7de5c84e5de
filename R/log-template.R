# Checks the user's patterns, such as "Total time = {value} {unit}", and works
# out what each is for and which lines it matches.

# Returns a list with one element for each pattern. Each element has:
#
# * `template`, `name` and `fields`: as the user wrote them. A pattern without
#   fields, such as "JOB DONE", is a line that every good run prints.
# * `measures`: whether it has `{value}`.
# * `metric` and `unit`: what its own words say of the value.
# * `regex`: what finds its lines.
compile_patterns <- function(patterns, call = caller_env()) {
  if (!is.character(patterns) || anyNA(patterns)) {
    abort_argument(patterns, "text with placeholders", "patterns", call)
  }
  patterns <- patterns[!duplicated(paste(rlang::names2(patterns), patterns))]
  compile <- \(template, name) compile_pattern(trim(template), name, call)
  compiled <- Map(compile, unname(patterns), rlang::names2(patterns))
  if (!any(vapply(compiled, `[[`, NA, "measures"))) {
    problem <- "One of the {.arg patterns} must say where the measurement is."
    hint <- "Mark it with {.code {{value}}}."
    abort(c(problem, i = hint), "argument", call = call)
  }
  unname(compiled)
}

compile_pattern <- function(template, name = "", call = caller_env()) {
  pieces <- split_template(template)
  if (length(pieces$text) == 0) {
    abort(
      c(
        "{.val {template}} is not a pattern.",
        i = "Copy a line, and put a column's name in braces in place of what
             varies, once each: {.val {'Total time = {value} {unit}'}}.",
        i = "Put {.code *} in place of any other text, or a brace."
      ),
      "argument",
      call = call
    )
  }
  value <- match("value", pieces$field, 0)
  is_text <- is.na(pieces$field) & !pieces$text %in% c("*", "\\*")
  words <- function(side) {
    text <- paste(ifelse(is_text, pieces$text, " ")[side], collapse = "")
    gsub("^[^\\pL\\pN]+|[^\\pL\\pN)\\]%]+$", "", squish(text), perl = TRUE)
  }
  before <- words(seq_along(is_text) < value)
  after <- words(seq_along(is_text) > value)
  list(
    template = template,
    name = clean_labels(name),
    fields = pieces$field[!is.na(pieces$field)],
    measures = value > 0,
    metric = clean_labels(if (nzchar(before)) bare_name(before) else after),
    unit = name_unit(before) %|% bracket_unit(name),
    regex = pattern_regex(pieces)
  )
}

# The positions of the `lines` that match a pattern.
matching_lines <- function(lines, pattern) {
  withCallingHandlers(
    grep(pattern$regex, lines, perl = TRUE),
    # PCRE gives up on a line when there are too many ways to try.
    warning = function(warning) {
      abort_file(
        c(
          "{.val {pattern$template}} can be fitted to a line in too many ways.",
          i = "Use fewer stars, and more of the line's own words."
        ),
        "ambiguous"
      )
    }
  )
}
