# Tells a damaged table from a file that is no table.

has_table_name <- function(file) {
  ending <- "\\.(csv|tsv|psv|tab|jsonl|ndjson)(\\.(gz|bz2|xz))?$"
  grepl(ending, lower_ascii(as_utf8(file$name)), perl = TRUE)
}

# Whether the file was meant as a table. With `surely`, the shape of a table is
# not enough: its header must also have names that we know.
is_table <- function(file, columns = NULL, surely = FALSE) {
  lines <- first_lines(file$start_text, header_reach + leading_rows)
  if (length(lines) == 0) {
    return(FALSE)
  }
  if (is_json_lines(lines) || is_json_array(lines)) {
    text <- paste(utils::head(lines, 30), collapse = "")
    keys <- unique(all_matches(text, '\\w+(?="\\s*:)'))
    has_ours <- sum(is_known_name(keys, columns)) >= if (surely) 3 else 2
    return(has_table_name(file) || "value" %in% keys || has_ours)
  }
  layout <- sniff_layout(lines, columns)
  if (layout$delimiter %in% c("ruled", "blanks")) {
    is_drawn_table(lines, layout, columns, surely)
  } else {
    is_delimited_table(lines, layout, has_table_name(file), surely)
  }
}

# Logs are full of drawn tables, of steps and timers. So the more text stands
# above a table, the more of its headings must be ours.
is_drawn_table <- function(lines, layout, columns, surely) {
  is_text <- grepl("^\\h*[^\\h#+-]", lines, perl = TRUE)
  above <- sum(is_text[seq_len(layout$line - 1)])
  # JUBE prints one line with the table's name, and then only the table.
  unruled <- sum(is_text & !grepl("|", plain_boxes(lines), fixed = TRUE))
  if (!surely && layout$delimiter == "ruled" && (above == 0 || unruled <= 1)) {
    return(TRUE)
  }
  names <- name_key(all_matches(lines[layout$line], "[A-Za-z_]+"))
  ours <- unique(names[is_known_name(names, columns)])
  needed <- if (above > 0) 3 else 2
  length(ours) >= needed &&
    ("value" %in% ours || length(ours) >= 0.4 * layout$filled)
}

# `is_named` says that the file's name ends as a table's does.
is_delimited_table <- function(lines, layout, is_named, surely) {
  lines <- gsub('"[^"]*"', "0", lines)
  header <- split_fields(lines[layout$line], layout$delimiter)[[1]]
  above <- sum(nzchar(trim(lines[seq_len(layout$line - 1)])))
  below <- lines[-seq_len(layout$line)]
  below <- below[grepl("^\\h*[^\\h#]", below, perl = TRUE)]
  rows <- split_fields(below, layout$delimiter)
  fits <- lengths(rows) == length(header) &
    vapply(rows, \(cells) any(grepl("^[-+]?\\.?\\d", cells)), NA)
  share_fitting <- if (length(rows) > 0) mean(fits) else 0

  has_columns <- layout$filled > 1
  has_header <- has_columns || layout$known > 0
  has_our_header <- layout$known >= 2 || "value" %in% name_key(header)
  by_name <- is_named && has_header
  by_header <- has_our_header &&
    (share_fitting >= 0.5 || (above == 0 && has_columns))
  by_shape <- !surely && has_header && above < 10 && share_fitting >= 0.8
  by_name || by_header || by_shape
}
