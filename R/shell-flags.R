# The command line's flags, their parser and their help.

shell_commands <- c(
  compare = "Say what got worse, by how much and how surely",
  shifts = "Find when performance changed; needs no phases",
  report = "Write an HTML report"
)

# `value` is shown in the help, and sets the type: N is a number, and "" makes a
# switch.
flag <- function(name, value, help, commands = names(shell_commands)) {
  argument <- chartr("-", "_", name)
  tibble(name, value, help, commands = list(commands), argument)
}

shell_flags <- function() {
  phased <- c("compare", "report")
  listed <- c("compare", "shifts")
  vctrs::vec_rbind(
    flag("columns", "OURS=YOURS,...", "Say which column is which: value=secs"),
    flag("set", "NAME=VALUE,...", "Add or override columns: unit=s"),
    flag("from-path", "PATTERN", "Take columns from paths: '{app}/n{nodes}/'"),
    flag("input-format", "NAME", "Read every file in this format"),
    flag("tz", "ZONE", "Zone of times that name none (UTC)"),
    flag("date-order", "ORDER", "dmy, mdy or ymd"),
    flag("decimal-mark", "MARK", "'.' or ','"),
    flag("sheet", "NAME", "The sheet of a workbook"),
    flag("on-error", "WHAT", "stop at a bad file, or skip it (stop)"),
    flag("by", "COLUMN,...", "The columns that identify a series"),
    flag("collapse", "COLUMN,...", "Keep one median per job or other group"),
    flag(
      "at",
      "[PHASE=]TIME,...",
      "Label phases by when changes were made",
      phased
    ),
    flag(
      "settle",
      "DURATION",
      "Leave out this long after each: '2 days'",
      phased
    ),
    flag("baseline", "PHASE", "The phase to compare with (before)", phased),
    flag("test", "NAME", "auto, wilcoxon or welch (auto)", phased),
    flag("difference", "NAME", "baseline or symmetric (baseline)", phased),
    flag(
      "adjust",
      "METHOD",
      "For many tests: BH, holm, none, ... (BH)",
      phased
    ),
    flag("tolerance", "N", "Percent change that does not matter (1)", phased),
    flag("alpha", "N", "Significance level (0.05)"),
    flag("min-runs", "N", "Fewest runs that make a level (5)", "shifts"),
    flag("format", "NAME", "table, csv, json or markdown (table)", listed),
    flag("title", "TEXT", "The report's title", "report"),
    flag("output", "FILE", "Where to write (report: perfshift-report.html)"),
    flag("fail-on-worse", "", "Make the exit status a gate", "compare")
  )
}

flags_of <- function(command) {
  flags <- shell_flags()
  flags[vapply(flags$commands, function(own) command %in% own, NA), ]
}

shell_help <- function(command = NULL) {
  columns <- function(left, right) paste0("  ", format(left), "  ", right)
  flags <- if (!is.null(command)) flags_of(command)
  c(
    sprintf(
      "Usage: perfshift %s [OPTIONS] [PHASE=]PATH...",
      command %||% "COMMAND"
    ),
    "",
    if (is.null(command)) {
      c(
        "Commands, each with its own --help:",
        columns(names(shell_commands), shell_commands)
      )
    } else {
      c(
        paste0(shell_commands[[command]], "."),
        "",
        "Options, with their defaults:",
        columns(paste0("--", flags$name, " ", flags$value), flags$help)
      )
    },
    "",
    "A PATH is a table, a benchmark's output, a folder or a glob:",
    "  perfshift compare timings.csv",
    "  perfshift compare before=old/ after=new/ --fail-on-worse",
    "  perfshift report daily.csv --at 2018-01-04 --output report.html",
    "",
    "Exit status:",
    columns(
      0:3,
      c(
        "done",
        "with --fail-on-worse: something is worse",
        "bad input",
        "with --fail-on-worse: nothing is worse, but evidence is lacking"
      )
    )
  )
}

abort_usage <- function(message, env = caller_env()) {
  hint <- "See {.code perfshift COMMAND --help}."
  abort(c(message, i = hint), "usage", call = NULL, env = env)
}

# Returns the flags' values by their names in R, and `path`.
parse_flags <- function(words, command) {
  flags <- flags_of(command)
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
      abort_usage("{.code {command}} has no option {.code {name}}.")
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

# Rewrites a message's R arguments as flags.
in_shell_terms <- function(text) {
  flags <- shell_flags()
  flags <- flags[flags$name != "format", ]
  text <- gsub(
    "`collapse_runs\\(runs, \"(\\w+)\"\\)`",
    "`--collapse \\1`",
    text
  )
  text <- gsub("`collapse_runs()`", "`--collapse`", text, fixed = TRUE)
  text <- gsub("`format = ", "`input_format = ", text, fixed = TRUE)
  text <- gsub("`skipped_files()`", "A report", text, fixed = TRUE)
  text <- gsub("`runs`", "The input", text, fixed = TRUE)
  pattern <- sprintf("`(%s)( = [^`]*)?`", paste(flags$argument, collapse = "|"))
  found <- gregexpr(pattern, text)
  regmatches(text, found) <- lapply(regmatches(text, found), function(code) {
    name <- chartr("_", "-", sub("^`(\\w+).*", "\\1", code))
    value <- sub("^c\\((.*)\\)$", "\\1", sub("^`\\w+( = )?(.*)`$", "\\2", code))
    value <- gsub(" = ", "=", gsub("\", ", ",", sub(" = NA$", " = ", value)))
    value <- gsub("\"", "", value, fixed = TRUE)
    value <- ifelse(grepl("^[[:alnum:]_=,./]*$", value), value, shQuote(value))
    paste0("`", trimws(paste0("--", name, " ", value)), "`", recycle0 = TRUE)
  })
  text
}
