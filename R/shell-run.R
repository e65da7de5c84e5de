#' The command line
#'
#' @description
#' `perfshift compare`, `perfshift shifts` and `perfshift report` run
#' [compare_runs()], [find_shifts()] and [render_report()] from a shell, on
#' whatever [read_runs()] reads. To put the command on your `PATH`:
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
#' | 2 | Bad input |
#' | 3 | With `--fail-on-worse`: nothing is worse, but evidence is lacking |
#'
#' Evidence is lacking when a series could not be tested, has too few runs for
#' its test to find anything, or changed in an unknown direction.
#'
#' @name command-line
NULL

# Returns the exit status.
run_shell <- function(words) {
  rlang::local_options(cli.condition_width = Inf, cli.hyperlink = FALSE)
  tell <- function(prefix) {
    function(condition) {
      text <- in_shell_terms(cli::ansi_strip(conditionMessage(condition)))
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
    }
  )
}

shell_width <- function() {
  columns <- strtoi(Sys.getenv("COLUMNS"), 10)
  max(40, if (is.na(columns)) cli::console_width() else columns)
}

run_command <- function(words) {
  command <- if (words[1] %in% names(shell_commands)) words[1]
  if (any(words %in% c("--help", "-h")) || identical(words, "help")) {
    return(shell_write(shell_help(command)))
  }
  if (identical(words, "--version")) {
    return(shell_write(paste("perfshift", getNamespaceVersion("perfshift"))))
  }
  if (is.null(command)) {
    abort_usage("Start with a command: {.or {.code {names(shell_commands)}}}.")
  }
  given <- parse_flags(words[-1], command)
  format <- check_choice(
    given[["format"]] %||% "table",
    c("table", "csv", "json", "markdown"),
    "--format"
  )
  output <- given[["output"]]
  if (!is.null(output)) {
    check_output(output)
  }
  runs <- shell_runs(given)
  if (
    !is.null(output) &&
      normalizePath(output, mustWork = FALSE) %in%
        normalizePath(find_files(given$path)$path)
  ) {
    abort_usage("{.code --output} would overwrite the input {.file {output}}.")
  }
  switch(
    command,
    compare = shell_compare(runs, given, format),
    shifts = shell_shifts(runs, given, format),
    report = shell_report(runs, given)
  )
}

# Calls `f` with those of the flags that it takes.
with_flags <- function(f, given, ...) {
  do.call(f, c(list(...), given[names(given) %in% names(formals(f))]))
}

shell_runs <- function(given) {
  reading <- given
  reading$format <- given[["input_format"]]
  if (!is.null(given[["columns"]])) {
    reading$columns[given$columns == ""] <- NA
  }
  runs <- with_flags(read_runs, reading)
  skipped <- attr(runs, "skipped")
  if (!is.null(given[["at"]])) {
    if (all(grepl("^\\d{1,7}$", given$at))) {
      storage.mode(given$at) <- "double"
    }
    if (!is.null(given[["settle"]])) {
      given$settle <- utils::type.convert(given$settle, as.is = TRUE)
    }
    runs <- with_flags(label_phases, given, runs)
  } else if (!is.null(given[["settle"]])) {
    abort_usage("{.code --settle} needs {.code --at}.")
  }
  if (!is.null(given[["collapse"]])) {
    runs <- with_flags(collapse_runs, given, runs, given$collapse)
  }
  structure(runs, skipped = skipped)
}

shell_write <- function(lines, output = NULL) {
  if (is.null(output)) {
    writeLines(enc2utf8(lines), useBytes = TRUE)
  } else {
    write_page(lines, output)
  }
  0L
}

shell_compare <- function(runs, given, format) {
  if (is.null(runs[["phase"]])) {
    abort_usage(
      "The runs have no phases. Add a column {.field phase}, name the paths as
       in {.code before=old/ after=new/}, or give {.code --at}."
    )
  }
  comparison <- with_flags(compare_runs, given, runs)
  ranked <- worst_first(comparison)
  lines <- switch(
    format,
    table = comparison_lines(ranked, Inf, shell_width()),
    markdown = markdown_lines(display_table(ranked)),
    csv = csv_lines(comparison),
    json = json_lines(comparison)
  )
  shell_write(lines, given[["output"]])
  if (isTRUE(given[["fail_on_worse"]])) gate_status(comparison) else 0L
}

gate_status <- function(comparison) {
  open <- sum(lacks_evidence(comparison) | comparison$verdict == "changed")
  if (any(comparison$verdict == "worse")) {
    1L
  } else if (open > 0) {
    inform("Nothing is worse, but {open} series could not be judged.", "gate")
    3L
  } else {
    0L
  }
}

shell_shifts <- function(runs, given, format) {
  shifts <- with_flags(find_shifts, given, runs)
  lines <- switch(
    format,
    table = shift_lines(shifts, Inf, shell_width()),
    markdown = markdown_lines(display_table(shifts)),
    csv = csv_lines(shifts),
    json = json_lines(shifts)
  )
  shell_write(lines, given[["output"]])
}

shell_report <- function(runs, given) {
  output <- given[["output"]] %||% "perfshift-report.html"
  with_flags(render_report, given, runs, output)
  inform("Wrote {.file {output}}.", "file")
  0L
}
