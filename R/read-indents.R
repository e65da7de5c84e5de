# Output that Ansible or Markdown has indented.

# Such as "  stdout: |-", under which YAML indents the text by two blanks more.
yaml_text_key <- "^\\h*(?:- )?[\\w.]+: \\|[-+]?\\d?[-+]?$"

# The `file` without those indents, if a program's reader then knows it.
# Programs indent lines of their own too. So a file that is known as it stands
# is changed only where YAML says so, or where one block is most of it and the
# text around the blocks is not indented at all.
without_indents <- function(file, choice) {
  if (!start_has(file, "(?:\\A|^\\h*\\n|: \\|\\S*\\n)(?:  |\\t)")) {
    return(file)
  }
  top <- split_lines(file$start_text)
  blocks <- indented_blocks(top)
  readers <- program_readers(choice)
  is_quoted <- any(grepl(yaml_text_key, top, perl = TRUE)) ||
    2 * max(tabulate(blocks$id), 0) >= sum(grepl("\\S", top)) &&
      !any(grepl("^\\h+\\S", top[is.na(blocks$id)], perl = TRUE))
  stays <- all(is.na(blocks$id)) || (!is_quoted && knows(file, readers))
  if (stays || !knows(file_of_lines(file, blocks$lines), readers)) {
    return(file)
  }
  file_of_lines(file, indented_blocks(with_cut_mark(file))$lines)
}

# The `lines` without the indent of their block, and the `id` of each one's
# block or `NA`. A block starts the text, or follows an empty line or a key.
indented_blocks <- function(lines) {
  indent <- attr(regexpr("^ *", sub("^\t", "    ", lines)), "match.length")
  is_empty <- !grepl("\\S", lines)
  is_key <- grepl(yaml_text_key, lines, perl = TRUE)
  key <- cummax(seq_along(lines) * is_key)
  least <- c(2L, indent + 2L)[key + 1]
  is_inside <- !is_key & (is_empty | indent >= least)
  id <- cumsum(!is_inside) + 1L
  first <- which(is_inside)[match(id, id[is_inside])]
  is_opened <- first == 1 | is_empty[first] | c(FALSE, is_key)[first]
  id[!is_inside | !is_true(is_opened) | is_empty] <- NA
  at <- which(!is.na(id))
  # Indents come in twos, and a program may start every line with one blank.
  width <- -group_max(-indent[at], id[at], max(id[at], 0L))[id[at]]
  width <- ifelse(key[at] > 0, least[at], width - width %% 2)
  lines[at] <- substring(sub("^\t", "    ", lines[at]), width + 1)
  list(lines = lines, id = id)
}
