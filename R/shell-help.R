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
    "A PATH is a table, a benchmark's output, a folder or a glob:",
    "  perfshift compare timings.csv",
    "  perfshift compare before=old/ after=new/ --fail-on-worse",
    "  perfshift report daily.csv --at 2018-01-04 --output report.html",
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
