# The flags that commands share, and the parser.

# `value` is shown in the help, and sets the type: N is a number, and "" makes a
# switch. "A,..." is a list, split at commas, and "A..." may be repeated but is
# never split. A list of "N,..." holds numbers, and one with "=" may be named.
flag <- function(name, value, help, argument = chartr("-", "_", name)) {
  vctrs::data_frame(
    name = name,
    value = value,
    help = help,
    argument = argument
  )
}

reading_flags <- function() {
  vctrs::vec_rbind(
    flag("columns", "OURS=YOURS,...", "Say which column is which: value=secs"),
    flag("set", "NAME=VALUE,...", "Add or override columns: unit=s"),
    flag("from-path", "PATTERN", "Take columns from paths: '{app}/n{nodes}/'"),
    flag(
      "pattern",
      "[METRIC=]TEXT...",
      "Read any log: 'Total time = {value} {unit}'",
      "patterns"
    ),
    flag("input-format", "NAME", "Read every file in this format"),
    flag("tz", "ZONE", "Zone of times that name none (UTC)"),
    flag("date-order", "ORDER", "dmy, mdy or ymd"),
    flag("decimal-mark", "MARK", "'.' or ','"),
    flag("sheet", "NAME", "The sheet of a workbook"),
    flag("encoding", "NAME", "Of text that is not UTF-8: latin2, GBK, ..."),
    flag("on-error", "WHAT", "stop at a bad file, or skip it (stop)"),
    flag("by", "COLUMN,...", "The columns that identify a series"),
    flag("collapse", "COLUMN,...", "Keep one median per job or other group")
  )
}

time_flags <- function() {
  vctrs::vec_rbind(
    flag("at", "[PHASE=]TIME,...", "Label phases by when changes were made"),
    flag("settle", "DURATION", "Leave out this long after each: '2 days'")
  )
}

phase_flags <- function() {
  vctrs::vec_rbind(
    time_flags(),
    flag("baseline", "PHASE", "The phase to compare with (before)"),
    flag("test", "NAME", "auto, wilcoxon or welch (auto)"),
    flag("block", "COLUMN,...", "Pair runs that share these, such as host"),
    flag("dependence", "NAME", "auto, serial or none: allow for order (auto)"),
    flag("noise", "N", "Run-to-run sd in percent, to test single runs"),
    flag("difference", "NAME", "baseline or symmetric (baseline)"),
    flag("adjust", "METHOD", "For many tests: BH, holm, none, ... (BH)"),
    tolerance_flag()
  )
}

tolerance_flag <- function(help = "Percent change that does not matter (1)") {
  flag("tolerance", "[NAME=]N,...", help)
}

alpha_flag <- function() {
  flag("alpha", "N", "Significance level (0.05)")
}

layout_flag <- function() {
  flag("format", "NAME", "table, csv, json or markdown (table)")
}

output_flag <- function() {
  flag("output", "FILE", "Where to write (standard output)")
}

abort_usage <- function(message, env = caller_env()) {
  hint <- "See {.code perfshift COMMAND --help}."
  abort(c(message, i = hint), "usage", call = NULL, env = env)
}

# Returns the flags' values by their names in R, and the other words. What those
# are, a command says in `operands`: "paths" (the default), which become `path`;
# "words", which become `words` as they stand; or "none".
parse_flags <- function(words, command) {
  flags <- command$flags
  given <- list()
  paths <- character()
  while (length(words) > 0) {
    word <- words[1]
    words <- words[-1]
    if (word == "--") {
      paths <- c(paths, words)
      break
    }
    if (!startsWith(word, "-") || word == "-") {
      paths <- c(paths, word)
      next
    }
    name <- sub("=.*", "", word)
    flag <- flags[paste0("--", flags$name) == name, ]
    if (nrow(flag) == 0) {
      abort_usage("{.code {command$name}} has no option {.code {name}}.")
    }
    value <- if (word != name) sub("^[^=]*=", "", word)
    if (is.null(value) && nzchar(flag$value)) {
      value <- words[1]
      words <- words[-1]
    }
    given[[flag$argument]] <- flag_value(flag, value, given[[flag$argument]])
  }
  c(given, parse_operands(paths, command))
}

parse_operands <- function(words, command) {
  operands <- command[["operands"]] %||% "paths"
  if (operands == "words") {
    return(list(words = words))
  }
  if (operands == "none" && length(words) > 0) {
    abort_usage(
      "{.code {command$name}} takes only options, not {.val {words[1]}}."
    )
  }
  if (operands == "paths" && length(words) == 0) {
    abort_usage("Name at least one file or folder.")
  }
  if (length(words) > 0) list(path = split_pairs(words, file.exists(words)))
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
  if (grepl("(^|[]=])N(,\\.{3})?$", flag$value)) {
    return(flag_numbers(flag, value, earlier))
  }
  if (repeats) c(earlier, value) else value %||% TRUE
}

flag_numbers <- function(flag, text, earlier) {
  plain <- grepl(
    "^[-+]?((\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?|inf)$",
    lower_ascii(text)
  )
  if (length(text) == 0 || !all(plain)) {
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
