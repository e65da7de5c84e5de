#' The command line
#'
#' @description
#' The command `perfshift` answers each question from a shell, with no R to
#' write. `vignette("administrators")` goes from question to command.
#'
#' ```sh
#' perfshift compare before=old/ after=new/ --fail-on-worse
#' ```
#'
#' | Command | Answers | In R |
#' |---|---|---|
#' | `compare` | What got slower? | [compare_runs()], [summarise_changes()] |
#' | `compare --machine` | What did the whole machine lose? | [summarise_machine()] |
#' | `compare --targets` | Does it meet the target? | [compare_targets()] |
#' | `status` | Is it slow now? | [current_status()] |
#' | `watch` | What is new tonight? | [watch_runs()] |
#' | `shifts` | When did it change? | [find_shifts()] |
#' | `nodes` | Which node is slow? | [find_slow_nodes()] |
#' | `scaling` | How does it scale? | [summarise_scaling()] |
#' | `run` | Which command is slower? | [measure_runs()] |
#' | `plan` | How many runs do I need? | [runs_needed()] |
#' | `report` | All of it, as a web page | [render_report()] |
#' | `read` | What was understood? | [read_runs()] |
#' | `formats` | What can be read? | [formats] |
#' | `job-script` | How do I measure under Slurm? | |
#'
#' `perfshift COMMAND --help` lists the usual options, and `--help-all` the
#' rest. Results go to standard output, and messages to standard error.
#' Messages that only confirm the obvious, such as "Read seconds as value", are
#' shown by `perfshift read` and with `--verbose`. A guess is always shown.
#'
#' To put the command of an installed package on your `PATH`:
#'
#' ```sh
#' mkdir -p ~/.local/bin
#' ln -s "$(Rscript -e 'cat(find.package("perfshift"))')/exec/perfshift" \
#'   ~/.local/bin/
#' ```
#'
#' Where there is no shell, as on Windows, give `Rscript` the file `perfshift.R`
#' in the same folder. It has every command but `run`.
#'
#' # Choosing runs
#'
#' `vignette("administrators")` has a table of `--where`, `--from`, `--until`,
#' `--exclude` and `--ignore`. A message counts what was left out. A failed run
#' is chosen by the same rules. If it crashed before it printed the label or
#' time in question, it is kept, since it may be one of yours.
#'
#' A column that you ignore no longer separates series or raises doubts. It is
#' dropped after `--where`, and runs that it marked as failed stay failed.
#'
#' # Times
#'
#' A time that names no zone is in that of `--tz`, whether you type it or a file
#' holds it. The default is the machine's own zone, in which sacct and `date`
#' print theirs. In R the default is UTC. `--date-order` holds for typed dates
#' too. `--at` prints each cut with its zone.
#'
#' # Options in a file
#'
#' `--options FILE` takes options from a file, written as in a shell, with
#' quotes and `#` comments, on any number of lines. The file is never run, so
#' `$HOME` stays as it is; write `~` in a path. Paths are relative to the
#' working directory.
#'
#' Each command passes over the options of other commands. An option on the
#' command line replaces the file's options of that name, and those that cannot
#' be used with it. The file may name an app in `--tolerance`, or a column in
#' `--ignore` or before `!=`, that some runs lack.
#'
#' # Output for other programs
#'
#' The table shows the worst series and counts the rest; `--all` lists them all.
#' The other formats are always complete, and `--output` replaces its file in
#' one step, so that nothing reads half of it.
#'
#' * `--format csv` and `json` have every column. In CSV, text that a
#'   spreadsheet would take for a formula gets an apostrophe in front. perfshift
#'   takes it off again when it reads the file.
#' * `--format junit` and `prometheus` are for `compare`, `status` and `nodes`.
#'   `vignette("monitoring")` has their test cases and gauges.
#'
#' # Exit status
#'
#' The status is 0 when done, and 2 for bad input or output that could not be
#' written. It is 130 if interrupted, and 128 + N after signal N, such as a
#' scheduler's SIGUSR2. With `--fail-on-worse`, it is 1 if something is worse,
#' and otherwise 3 if evidence is lacking.
#'
#' With 3, a message names the series and the reason. For `compare` and `run`,
#' [compare_runs()] lists the reasons. `run` also exits with 2 if a command
#' never succeeds, and with 3 while there is only one phase.
#'
#' | Command | Exits with 1 if | Exits with 3 if |
#' |---|---|---|
#' | `compare --targets` | A target is missed | One is unclear, has no runs, or has stopped while others go on |
#' | `status` | A series or the whole machine is worse now | One is overdue or unclear, or none can be judged |
#' | `watch` | A new alarm is worse | A series fell silent, changed in an unknown direction, has a [doubt][runs] or had new runs fail, or nothing could be watched |
#' | `nodes` | A host is flagged | A host could not be judged, or the whole machine moved |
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
      lines <- wrap_lines(printable(lines), shell_width(), exdent = 2)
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
  command <- shell_command(words[1])
  help_flags <- c("--help", "-h", "--help-all")
  if (any(words %in% help_flags) || identical(words, "help")) {
    return(shell_write(shell_help(command, all = "--help-all" %in% words)))
  }
  if (identical(words, "--version")) {
    return(shell_write(paste("perfshift", getNamespaceVersion("perfshift"))))
  }
  if (is.null(command)) {
    abort_usage(
      "Start with a command: {.or {.code {names(shell_commands())}}}."
    )
  }
  given <- command_values(words[-1], command)
  rlang::local_options(perfshift.command_with = command_writer(words, command))
  if (command$name %in% c("read", "run") || isTRUE(given[["verbose"]])) {
    return(command$run(given))
  }
  hidden <- "perfshift_message_confirmation"
  suppressMessages(command$run(given), classes = hidden)
}

# The values of a command's flags: those in `words`, else those in the file of
# `--options`.
command_values <- function(words, command) {
  given <- parse_flags(words, command)
  if (!is.null(given[["options"]])) {
    given <- with_options(given, command)
  }
  for (chosen in intersect(names(command$excludes), names(given))) {
    clash <- intersect(command$excludes[[chosen]], names(given))
    clash <- sprintf("--%s", clash)
    if (length(clash) > 0) {
      abort_usage("{.code {clash}} cannot be used with {.code --{chosen}}.")
    }
  }
  if ("tz" %in% command$flags$name) {
    given$tz <- given[["tz"]] %||% machine_zone()
  }
  timed <- c("at", "from", "until", "since", "reference")
  for (name in intersect(timed, names(given))) {
    given[[name]] <- ordered_dates(given[[name]], given, name)
  }
  given
}
