# What `--help` prints, for one command or for none.

shell_help <- function(command = NULL) {
  columns <- function(left, right) paste0("  ", format(left), "  ", right)
  flags <- command$flags
  c(
    sprintf(
      "Usage: perfshift %s [OPTIONS] %s",
      command$name %||% "COMMAND",
      command$usage %||% "..."
    ),
    "",
    if (is.null(command)) {
      commands <- shell_commands()
      c(
        "Commands, each with its own --help:",
        columns(names(commands), vapply(commands, `[[`, "", "help"))
      )
    } else {
      c(
        paste0(command$help, "."),
        "",
        "Options, with their defaults:",
        columns(paste0("--", flags$name, " ", flags$value), flags$help)
      )
    },
    "",
    "Examples:",
    examples_help(command),
    "",
    if (!identical(command$operands, "words")) c(paths_help(), ""),
    patterns_help,
    "",
    "Exit status:",
    columns(
      c(0:3, 130),
      c(
        "done",
        "with --fail-on-worse: something is worse",
        "bad input, or the output could not be written",
        "with --fail-on-worse: nothing is worse, but evidence is lacking",
        "interrupted"
      )
    )
  )
}

# All of one command's examples, or the first of each.
examples_help <- function(command) {
  lines <- function(command) {
    paste("  perfshift", command$name, command$examples)
  }
  if (is.null(command)) {
    unname(vapply(shell_commands(), \(command) lines(command)[1], ""))
  } else {
    lines(command)
  }
}

paths_help <- function() {
  strwrap(
    c(
      "A PATH is a file, a folder, a glob, or - for standard input. A table
       (CSV, TSV, xlsx, Parquet, JSON Lines, Markdown or aligned text) needs a
       column of values, such as `value` beside `unit`, or `seconds`.",
      paste0("Formats: ", toString(sort(names(readers()))), ".")
    ),
    79
  )
}

patterns_help <- c(
  "A --pattern reads any other output. Copy part of a line, and put {value},",
  "{unit}, {nodes} or any column's name in place of what varies, and * for",
  "text that does not matter. 'wall=Took {value} s' names the metric."
)
