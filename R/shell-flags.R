# The parser of flags.

# A flag is written as in "--by COLUMN,...: Its help", and a switch has no
# value. "A,..." is a list, split at commas, and "A..." may be repeated but is
# never split. The items of one with "=" may be named. Only `--help-all` lists
# the flags that are `rare`, as in `c(rare = flags)`.
flag_table <- function(lines) {
  flags <- capture(
    unname(lines),
    "^--(?<name>[a-z-]+) ?(?<value>[^:]*): (?<help>.*)$"
  )
  # `--pattern` is given once for each of R's `patterns`.
  flags$argument <- sub("^pattern$", "patterns", chartr("-", "_", flags$name))
  flags$rare <- startsWith(rlang::names2(lines), "rare")
  flags$numeric <- flags$value %in% c("N", "N,...", "[NAME=]N,...")
  # A command may word a shared flag in its own way, by listing it again.
  flags[!duplicated(flags$name, fromLast = TRUE), ]
}

abort_usage <- function(message, env = caller_env()) {
  hint <- "See {.code perfshift COMMAND --help}."
  abort(c(message, i = hint), "usage", call = NULL, env = env)
}

# Returns the flags' values by their names in R, and the other words. What those
# are, a command says in `operands`: "paths", which become `path`, or "words",
# which become `words` as they stand.
parse_flags <- function(words, command) {
  given <- list()
  paths <- character()
  while (length(words) > 0) {
    word <- words[1]
    if (word == "--") {
      paths <- c(paths, words[-1])
      break
    }
    if (!startsWith(word, "-") || word == "-") {
      paths <- c(paths, word)
      words <- words[-1]
      next
    }
    found <- take_flag(words, command$flags)
    if (is.null(found)) {
      abort_usage(
        "{.code {command$name}} has no option {.code {sub('=.*', '', word)}}."
      )
    }
    words <- words[-seq_len(found$used)]
    name <- found$flag$argument
    given[[name]] <- flag_value(found$flag, found$value, given[[name]])
  }
  if (identical(command[["operands"]], "words")) {
    return(c(given, list(words = paths)))
  }
  if (length(paths) == 0) {
    abort_usage("Name at least one file or folder.")
  }
  c(given, list(path = split_pairs(paths, file.exists(paths))))
}

# The `flag` that the first of the `words` names, its `value`, and how many
# words these `used`. `NULL` if it is none of the `flags`.
take_flag <- function(words, flags) {
  name <- sub("=.*", "", words[1])
  at <- match(name, paste0("--", flags$name))
  if (is.na(at)) {
    return(NULL)
  }
  flag <- flags[at, ]
  if (words[1] != name) {
    list(flag = flag, value = sub("^[^=]*=", "", words[1]), used = 1)
  } else if (nzchar(flag$value)) {
    list(flag = flag, value = words[2], used = 2)
  } else {
    list(flag = flag, used = 1)
  }
}

flag_value <- function(flag, value, earlier) {
  repeats <- endsWith(flag$value, "...")
  problem <- if (flag$value == "") {
    if (!is.null(value)) "takes no value"
  } else if (is.na(value) || startsWith(value, "--")) {
    "needs a value"
  } else if (!repeats && !is.null(earlier)) {
    "is given twice"
  }
  if (!is.null(problem)) {
    abort_usage("{.code --{flag$name}} {problem}.")
  }
  if (endsWith(flag$value, ",...")) {
    items <- trim(strsplit(as_utf8(value), ",", fixed = TRUE)[[1]])
    value <- split_pairs(items, !grepl("=", flag$value, fixed = TRUE), "[^=]+")
  } else if (repeats) {
    value <- as_utf8(value)
    if (grepl("=", flag$value) && grepl(pattern_name, value, perl = TRUE)) {
      value <- split_pairs(value, FALSE, "[^=]*")
    }
  }
  if (flag$numeric) {
    return(flag_numbers(flag, value, earlier))
  }
  if (repeats) c(earlier, value) else value %||% TRUE
}

flag_numbers <- function(flag, text, earlier) {
  regex <- "^[-+]?((\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?|inf)$"
  if (length(text) == 0 || !all(grepl(regex, lower_ascii(text)))) {
    abort_usage("{.code --{flag$name}} needs a number.")
  }
  numbers <- c(earlier, stats::setNames(as.double(text), names(text)))
  # This also catches a decimal comma, as in "2,5".
  if (grepl("=", flag$value) && anyDuplicated(rlang::names2(numbers))) {
    abort_usage(
      "{.code --{flag$name}} is given twice: it takes one plain number, and one
       for each name."
    )
  }
  numbers
}

# "name=value" as a named vector. Words that are `whole` get no name.
split_pairs <- function(words, whole, name = "[^=/]+") {
  named <- grepl(paste0("^", name, "="), words) & !whole
  values <- ifelse(named, sub("^[^=]*=", "", words), words)
  if (any(named)) {
    names(values) <- ifelse(named, sub("=.*", "", words), "")
  }
  values
}
