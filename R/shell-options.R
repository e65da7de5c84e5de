# `--options FILE`: a site's flags, written once for all the commands. The file
# is split into words as a shell would split it, and is never run.

# Adds to the flags that were `given` those of the file that they leave open.
# `from_file` names these.
with_options <- function(given, command) {
  if (!file.exists(given$options)) {
    abort_file("There is no file {.file {given$options}} for {.arg options}.")
  }
  stored <- read_options(given$options, command)
  excludes <- command$excludes
  is_excluded <- vapply(excludes, \(flags) any(flags %in% names(given)), NA)
  overruled <- c(
    names(given),
    names(excludes)[is_excluded],
    unlist(excludes[names(excludes) %in% names(given)])
  )
  stored <- stored[!names(stored) %in% overruled]
  # A site's tolerances are for all its apps, and these runs may have only some.
  if (!is.null(names(stored[["tolerance"]]))) {
    attr(stored$tolerance, "is_shared") <- TRUE
  }
  # The file may lie among the logs, and is no crashed run: see find_files().
  full <- \(x) sprintf("%s/", normalizePath(as.character(x), "/", FALSE))
  if (any(startsWith(full(given$options), full(given[["path"]])))) {
    attr(given$path, "options_name") <- basename(given$options)
  }
  given$options <- NULL
  c(given, stored, list(from_file = names(stored)))
}

# The values of the `command`'s own flags in the file at `path`.
read_options <- function(path, command) {
  others <- unname(lapply(shell_commands(), `[[`, "flags"))
  every_flag <- vctrs::vec_rbind(command$flags, !!!others)
  given <- list()
  line <- NULL
  withCallingHandlers(
    {
      words <- option_words(path)
      while (nrow(words) > 0) {
        line <- words$line[1]
        next_flag <- take_option(words$text, every_flag)
        flag <- next_flag$flag
        if (flag$name %in% command$flags$name) {
          earlier <- given[[flag$argument]]
          given[[flag$argument]] <- flag_value(flag, next_flag$value, earlier)
        }
        words <- words[-seq_len(next_flag$used), ]
      }
    },
    perfshift_error = function(error) {
      error$body <- c(i = sprintf("That is on line %d.", line), error$body)
      abort_source(error, path, "file", call = NULL)
    }
  )
  given
}

# As `take_flag()`, for the first of the `words` of a file.
take_option <- function(words, flags) {
  if (!startsWith(words[1], "-")) {
    abort_file(c(
      "{.val {words[1]}} is not an option.",
      i = "Put a value that has blanks in quotes. Give paths on the command
           line."
    ))
  }
  found <- take_flag(words, flags)
  if (is.null(found)) {
    abort_file("No command has the option {.code {words[1]}}.")
  }
  if (found$flag$name == "options") {
    abort_file("One file of options cannot name another.")
  }
  # A flag that lacks its value must not swallow the next flag.
  flag_value(found$flag, found$value, NULL)
  found
}

# Text in single or double quotes, or one character after a backslash.
quoted_regex <- "'[^']*+'|\"(?:[^\"\\\\]|\\\\[\\s\\S])*+\"|\\\\[\\s\\S]"

# The `text` of each word in the file, and the `line` on which it starts.
option_words <- function(path) {
  copy <- tempfile()
  on.exit(unlink(copy))
  copy_stream(path, copy)
  text <- ""
  if (file.size(copy) > 0) {
    file <- open_file(path, copy = copy)
    refuse_strays(file)
    text <- file$text
  }
  # A comment, a backslash that continues a line, a word, or a lone quote.
  regex <- sprintf("#.*|\\\\\\n|(?:%s|[^\\s'\"\\\\])++|['\"]", quoted_regex)
  found <- gregexpr(regex, text, perl = TRUE)
  words <- regmatches(text, found)[[1]]
  ends <- cumsum(nchar(split_lines(text)) + 1)
  line <- findInterval(found[[1]][seq_along(words)] - 1, ends) + 1L
  unclosed <- line[words %in% c("'", "\"") | grepl("[^\\\\]\n", words)]
  if (length(unclosed) > 0) {
    abort_file("A quote is not closed on line {unclosed[1]}.")
  }
  is_word <- !startsWith(words, "#") & words != "\\\n"
  words <- words[is_word]
  quoted <- gregexpr(quoted_regex, words, perl = TRUE)
  regmatches(words, quoted) <- lapply(regmatches(words, quoted), unquote)
  vctrs::data_frame(text = words, line = line[is_word])
}

# What a shell makes of each piece of text that `quoted_regex` matched.
unquote <- function(quoted) {
  is_escape <- startsWith(quoted, "\\")
  inner <- substr(quoted, 2, nchar(quoted) - !is_escape)
  is_double <- startsWith(quoted, "\"")
  inner[is_double] <- gsub("\\\\([\"\\\\$`])|\\\\\n", "\\1", inner[is_double])
  replace(inner, quoted == "\\\n", "")
}
