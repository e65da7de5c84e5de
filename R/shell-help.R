# What `--help` prints, for one command or for none.

# With `all`, the rare flags and the longer explanations are there too.
shell_help <- function(command = NULL, all = FALSE) {
  reads <- is.null(command) || "pattern" %in% command$flags$name
  about <- if (is.null(command)) {
    helps <- vapply(shell_commands(), `[[`, "", "help")
    c("Commands, each with its own --help:", help_columns(names(helps), helps))
  } else {
    paste0(command$help, ".")
  }
  name <- command$name %||% "COMMAND"
  sections <- list(
    paste("Usage: perfshift", name, "[OPTIONS]", command$usage %||% "..."),
    about,
    flags_help(command$flags, all),
    c("Examples:", examples_help(command)),
    if (reads && (all || !identical(command$operands, "words"))) {
      c(paths_help, if (all) tables_help())
    },
    if (reads && all) patterns_help,
    if (all && "where" %in% command$flags$name) where_help,
    if (is.null(command) || "fail-on-worse" %in% command$flags$name) exit_help
  )
  unlist(lapply(sections[lengths(sections) > 0], \(lines) c("", lines)))[-1]
}

help_columns <- function(left, right) {
  paste0("  ", format(left), "  ", right)
}

flags_help <- function(flags, all) {
  if (NROW(flags) == 0) {
    return(NULL)
  }
  shown <- flags[all | !flags$rare, ]
  hidden <- nrow(flags) - nrow(shown)
  left <- c(paste0("--", shown$name, " ", shown$value), "--help-all")
  right <- c(shown$help, paste("Show", hidden, "more options"))
  listed <- seq_len(nrow(shown) + (hidden > 0))
  c("Options, with their defaults:", help_columns(left[listed], right[listed]))
}

# All of one command's examples, or the first of the most used commands.
examples_help <- function(command) {
  if (!is.null(command)) {
    examples <- paste("  perfshift", command$name, command$examples)
    return(trimws(examples, "right"))
  }
  commands <- lapply(c("compare", "run", "watch", "nodes"), shell_command)
  vapply(commands, \(command) examples_help(command)[1], "")
}

paths_help <- c(
  "A PATH is a file, a folder, a glob, or - for standard input. It holds a",
  "table or a benchmark's output; `perfshift formats` says which are known."
)

tables_help <- function() {
  c(
    "A table (CSV, TSV, xlsx, Parquet, JSON Lines, Markdown or aligned text)",
    "needs a column of values, such as `value` beside `unit`, or `seconds`.",
    strwrap(paste0("Formats: ", toString(sort(names(readers()))), "."), 79)
  )
}

patterns_help <- c(
  "A --pattern reads any other output. Copy part of a line, and put {value},",
  "{unit}, {nodes} or any column's name in place of what varies. A * passes",
  "over one word or more, and \\* is a star. 'wall=Took {value} s' names the",
  "metric. A pattern without braces, such as 'JOB DONE', is a line that every",
  "good run prints."
)

where_help <- c(
  "A --where takes =, !=, <, <=, > or >=, and may be repeated. After = and !=,",
  "it takes a list and globs, as in 'app=wrf,namd*'."
)

exit_help <- c(
  "Exit status: 0 when done, 2 for bad input, 130 if interrupted. With",
  "--fail-on-worse: 1 if something is worse, and 3 if evidence is lacking."
)
