#' The command line
#'
#' @description
#' The command `perfshift` does from a shell what these functions do, on
#' whatever [read_runs()] reads:
#'
#' | Command | Function |
#' |---|---|
#' | `compare` | [compare_runs()], and with `--summary` [summarise_changes()] |
#' | `report` | [render_report()] |
#' | `run` | [measure_runs()] |
#' | `plan` | [runs_needed()] |
#' | `watch` | [watch_runs()] |
#' | `shifts` | [find_shifts()] |
#' | `nodes` | [find_slow_nodes()] |
#' | `read` | [read_runs()] |
#'
#' To put it on your `PATH`:
#'
#' ```sh
#' mkdir -p ~/.local/bin
#' ln -s "$(Rscript -e 'cat(find.package("perfshift"))')/exec/perfshift" \
#'   ~/.local/bin/
#' ```
#'
#' `perfshift COMMAND --help` lists the options. Results go to standard output
#' and messages to standard error. In CSV, text that a spreadsheet would take
#' for a formula gets an apostrophe in front.
#'
#' # Exit status
#'
#' | Status | Meaning |
#' |---|---|
#' | 0 | Done |
#' | 1 | With `--fail-on-worse`: something is worse |
#' | 2 | Bad input, or the output could not be written |
#' | 3 | With `--fail-on-worse`: nothing is worse, but evidence is lacking |
#' | 130 | Interrupted |
#'
#' For `compare` and `run`, evidence is lacking when a series:
#'
#' * could not be tested, has too few runs for its test to find anything, or
#'   changed in an unknown direction;
#' * is inconclusive, and its interval is unbounded or admits a loss of over
#'   `--margin` percent (25);
#' * has a mean that lost more than that, whatever its verdict;
#' * has a share of failed or unusable runs over ten points above the
#'   baseline's;
#' * pools runs that a column outside its key clearly tells apart.
#'
#' The message names the series and the reason.
#'
#' `run` also exits with 2 if a command never succeeds, and with 3 while there
#' is only one phase.
#'
#' `watch` exits with 1 if a new alarm is worse, and 3 if a series fell silent,
#' changed in an unknown direction or had new runs fail, or if nothing could be
#' watched. `nodes` exits with 1 if a host is flagged, and 3 if one could not be
#' judged.
#'
#' @name command-line
NULL

# Returns the exit status.
run_shell <- function(words) {
  rlang::local_options(cli.condition_width = Inf, cli.hyperlink = FALSE)
  local_shell_terms()
  tell <- function(prefix) {
    function(condition) {
      text <- cli::ansi_strip(conditionMessage(condition))
      lines <- strsplit(paste0(prefix, text), "\n", fixed = TRUE)[[1]]
      lines <- strwrap(printable(lines), shell_width(), exdent = 2)
      writeLines(lines, stderr(), useBytes = TRUE)
      rlang::cnd_muffle(condition)
    }
  }
  tryCatch(
    withCallingHandlers(
      run_command(words),
      perfshift_message = tell(""),
      warning = tell("Warning: ")
    ),
    error = function(error) {
      tell("Error: ")(error)
      2L
    },
    interrupt = function(interrupt) {
      writeLines("Interrupted.", stderr())
      130L
    }
  )
}

run_command <- function(words) {
  commands <- shell_commands()
  command <- if (words[1] %in% names(commands)) commands[[words[1]]]
  if (any(words %in% c("--help", "-h")) || identical(words, "help")) {
    return(shell_write(shell_help(command)))
  }
  if (identical(words, "--version")) {
    return(shell_write(paste("perfshift", getNamespaceVersion("perfshift"))))
  }
  if (is.null(command)) {
    abort_usage("Start with a command: {.or {.code {names(commands)}}}.")
  }
  command$run(parse_flags(words[-1], command))
}
