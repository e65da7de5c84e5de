# The flags that commands share, and the parser.

# `value` is shown in the help, and sets the type: N is a number, and "" makes a
# switch.
flag <- function(name, value, help) {
  vctrs::data_frame(
    name = name,
    value = value,
    help = help,
    argument = chartr("-", "_", name)
  )
}

reading_flags <- function() {
  vctrs::vec_rbind(
    flag("columns", "OURS=YOURS,...", "Say which column is which: value=secs"),
    flag("set", "NAME=VALUE,...", "Add or override columns: unit=s"),
    flag("from-path", "PATTERN", "Take columns from paths: '{app}/n{nodes}/'"),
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

phase_flags <- function() {
  tests <- toString(c("auto", names(test_methods())))
  vctrs::vec_rbind(
    flag("at", "[PHASE=]TIME,...", "Label phases by when changes were made"),
    flag("settle", "DURATION", "Leave out this long after each: '2 days'"),
    flag("baseline", "PHASE", "The phase to compare with (before)"),
    flag("test", "NAME", paste(tests, "(auto)")),
    flag("difference", "NAME", "baseline or symmetric (baseline)"),
    flag("adjust", "METHOD", "For many tests: BH, holm, none, ... (BH)"),
    flag("tolerance", "N", "Percent change that does not matter (1)")
  )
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

# Returns the flags' values by their names in R, and `path`.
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
    if (!startsWith(word, "-")) {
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
  if (length(paths) == 0) {
    abort_usage("Name at least one file or folder.")
  }
  c(given, list(path = split_pairs(paths, file.exists(paths))))
}

flag_value <- function(flag, value, earlier) {
  is_list <- endsWith(flag$value, "...")
  problem <- if (flag$value == "") {
    if (!is.null(value)) "takes no value"
  } else if (is.na(value) || startsWith(value, "--")) {
    "needs a value"
  } else if (
    flag$value == "N" && !grepl(number_pattern(".", "."), value, perl = TRUE)
  ) {
    "needs a number"
  } else if (!is_list && !is.null(earlier)) {
    "is given twice"
  }
  if (!is.null(problem)) {
    abort_usage("{.code --{flag$name}} {problem}.")
  }
  if (is_list) {
    items <- trim(strsplit(as_utf8(value), ",", fixed = TRUE)[[1]])
    return(c(
      earlier,
      split_pairs(items, !grepl("=", flag$value, fixed = TRUE))
    ))
  }
  if (flag$value == "N") as.double(value) else value %||% TRUE
}

# "name=value" as a named vector. Words that are `whole` get no name.
split_pairs <- function(words, whole) {
  named <- grepl("^[^=/]+=", words) & !whole
  values <- ifelse(named, sub("^[^=]*=", "", words), words)
  if (any(named)) {
    names(values) <- ifelse(named, sub("=.*", "", words), "")
  }
  values
}
