# Tells a damaged table from a file of an unknown kind, and suggests a pattern
# for the second.

has_table_name <- function(file) {
  ending <- "\\.(csv|tsv|psv|tab|jsonl|ndjson)(\\.(gz|bz2|xz))?$"
  grepl(ending, lower_ascii(as_utf8(file$name)), perl = TRUE)
}

# Whether the file was meant as a table. `surely` asks for more than its shape.
is_table <- function(file, columns = NULL, surely = FALSE) {
  lines <- first_lines(file$start_text, header_reach + leading_rows)
  lines <- iconv(lines, "UTF-8", "UTF-8", sub = "?")
  if (length(lines) == 0) {
    return(FALSE)
  }
  if (is_json_lines(lines) || is_json_array(file$start_text)) {
    keys <- all_matches(
      paste(utils::head(lines, 30), collapse = ""),
      '\\w+(?="\\s*:)'
    )
    known <- sum(is_known_name(unique(keys), columns))
    return(has_table_name(file) || "value" %in% keys || known >= 2 + surely)
  }
  layout <- sniff_layout(lines, columns)
  if (layout$delimiter %in% c("ruled", "blanks")) {
    at_top <- !any(grepl(
      "^\\h*[^\\h#+-]",
      lines[seq_len(layout$line - 1)],
      perl = TRUE
    ))
    # Logs are full of such tables, of steps and timers.
    needed <- if (!at_top) {
      3
    } else if (surely || layout$delimiter == "blanks") {
      2
    } else {
      0
    }
    names <- name_key(all_matches(lines[layout$line], "[A-Za-z_]+"))
    ours <- unique(names[is_known_name(names, columns)])
    mostly <- needed == 0 ||
      "value" %in% ours ||
      length(ours) >= 0.4 * layout$filled
    return(length(ours) >= needed && mostly)
  }
  header <- split_cells(lines[layout$line], layout$delimiter)[[1]]
  above <- sum(nzchar(trim(lines[seq_len(layout$line - 1)])))
  below <- lines[-seq_len(layout$line)]
  below <- below[grepl("^\\h*[^\\h#]", below, perl = TRUE)]
  rows <- split_cells(below, layout$delimiter)
  fits <- lengths(rows) == length(header) &
    vapply(rows, \(cells) any(grepl("^[-+]?\\.?\\d", cells)), NA)
  shaped <- if (length(rows) > 0) mean(fits) else 0
  named <- layout$known >= 2 || "value" %in% name_key(header)
  several <- layout$filled > 1
  (has_table_name(file) && (several || layout$known > 0)) ||
    (named && (shaped >= 0.5 || (above == 0 && several))) ||
    (!surely && above < 10 && shaped >= 0.8 && (several || layout$known > 0))
}

abort_unknown_format <- function(file) {
  hint <- if (nzchar(file$start_text)) {
    pattern_hint(file$lines, "To read it, copy a line as a pattern, such as")
  }
  abort(
    c(
      "It is not a known format: neither a table nor the output of a known
       benchmark.",
      i = hint,
      i = "A table needs a header such as {.code app,phase,value}.",
      i = "The known formats are {sort(names(readers()))}."
    ),
    "format",
    advice = if (!is.null(hint)) cli::format_inline(hint),
    call = NULL
  )
}

# A line for a message, with its braces doubled for cli.
pattern_hint <- function(lines, start) {
  pattern <- suggest_pattern(lines) %||% "Total time = {value} {unit}"
  code <- in_terms(
    paste("patterns =", deparse1(pattern)),
    paste("--pattern", shQuote(shell_pattern(pattern)))
  )
  gsub("([{}])", "\\1\\1", paste0(start, " `", code, "`."))
}

# On the command line, "a=b" names the pattern "b". "=a=b" has no name.
shell_pattern <- function(pattern) {
  paste0(if (grepl(pattern_name, pattern, perl = TRUE)) "=", pattern)
}

pattern_name <- "^(?:[^={}*]*[^={}*\\s])?=(?=[^{\\s=])"

# Results stand at a log's end, or else at its start.
suggestion_reach <- 1000

# How much each sign speaks for a number's being the result. The weights are
# a judgement: the user sees the suggestion before it is used.
result_signs <- c(
  unit = 3,
  measure = 2,
  whole = 1,
  fraction = 1,
  setting = -2,
  aside = -2,
  length = -1,
  repeated = -1
)

# A pattern for the line that looks most like a result, or `NULL`.
suggest_pattern <- function(lines) {
  at <- seq_along(lines)
  lines <- lines[at <= suggestion_reach | at > length(at) - suggestion_reach]
  lines <- cli::ansi_strip(lines[nchar(lines, "bytes") < 200])
  lines <- unname(lines[!grepl("[\\x01-\\x08\\x0a-\\x1f]", lines, perl = TRUE)])
  if (length(lines) == 0) {
    return(NULL)
  }
  number <- paste0(
    "(?<![\\w.,/+-])(?<!\\d:)(?:",
    value_regex,
    ")(?![\\d:/-]|\\.\\d)"
  )
  found <- gregexpr(number, lines, perl = TRUE)
  start <- unlist(found)
  end <- start + unlist(lapply(found, attr, "match.length"))
  line <- rep(lines, lengths(found))
  before <- substr(line, 1, start - 1)
  value <- substr(line, start, end - 1)
  unit <- unit_after(substring(line, end))
  # The words since the previous number.
  label <- sub("^.*\\d[.,;]? ", "", before, perl = TRUE)
  usable <- grepl("\\pL{2}", before, perl = TRUE) & grepl("\\d", value)
  shape <- gsub("[\\d.\\h]+", " ", before, perl = TRUE)
  repeats <- vctrs::vec_duplicate_detect(shape)
  signs <- cbind(
    unit = !is.na(infer_better(unit, rep(NA, length(unit)))),
    measure = has_word(label, "(wall|run|cpu)?time|elapsed|real|took|wall") |
      has_word(label, "performance|bandwidth|throughput"),
    whole = has_word(label, "total|overall|wall(clock|time)?|elapsed|real"),
    fraction = grepl("\\d[.]\\d", value),
    setting = has_word(label, "start(ed)?|end(ed)?|date|version|limit"),
    aside = unit %in% "%" | endsWith(before, "("),
    length = nchar(before) %/% 40,
    repeated = repeats
  )
  score <- drop(signs %*% result_signs[colnames(signs)])
  ranked <- order(-score, -seq_along(score))
  for (i in utils::head(ranked[usable[ranked] & score[ranked] > 0], 5)) {
    pattern <- line_pattern(
      before[i],
      !is.na(unit[i]),
      substring(line[i], end[i])
    )
    regex <- pattern_regex(template_pieces(pattern))
    if (identical(capture(line[i], regex)$value, value[i])) {
      return(pattern)
    }
  }
  NULL
}

# Other numbers in the line will differ in the next run.
line_pattern <- function(before, has_unit, after) {
  varying <- "[{}*`]|[-+]?\\.?(?<!\\pL)\\d[\\d.:,]*(?:[eE][-+]?\\d+)?"
  text <- gsub(varying, "*", before, perl = TRUE)
  text <- gsub("\\*(\\h*\\*)+", "*", text, perl = TRUE)
  text <- gsub("([.=_-])\\1{2,}", "*", text, perl = TRUE)
  text <- gsub(
    "\\h+",
    " ",
    sub("^[^\\pL[\"]+", "", text, perl = TRUE),
    perl = TRUE
  )
  plain_unit <- has_unit && grepl("^\\h*\\pL", after, perl = TRUE)
  paste0(text, "{value}", if (plain_unit) " {unit}")
}
