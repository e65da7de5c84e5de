# Runs one command and times it. The work is done in src/supervisor.cpp, and the
# shell is set up by inst/measure/run.sh.

# Returns the run's `time`, its `seconds`, its `exit_code` (`NA` if it was
# stopped at `limit` seconds), the exit codes of its `stages` that bash passed
# over, and its `resources` if they were asked for. All that it prints goes to
# `log`.
time_command <- function(
  command,
  limit,
  log,
  caller = read_caller(),
  resources = FALSE
) {
  notes <- tempfile()
  on.exit(unlink(notes))
  set_up <- system.file("measure", "run.sh", package = "perfshift")
  script <- paste0(". ", shQuote(set_up), "\n", command)
  pipes <- if (grepl("[^|][|][^|]", command, useBytes = TRUE)) "pipes" else ""
  arguments <- c(
    # Linux counts R's memory in the peak of any process that R forks. setsid
    # forks once more, from a small process.
    if (resources && Sys.info()[["sysname"]] == "Linux") "setsid",
    # With a socket for its input, bash would take itself for a remote login and
    # read ~/.bashrc, unless it is told not to.
    c("bash", "--norc", "-c", script, "bash", caller$restore, notes, pipes)
  )
  measured <- run_supervised(
    unlist(lapply(arguments, \(text) c(charToRaw(text), as.raw(0)))),
    caller$environment,
    setdiff(strtoi(dir("/dev/fd")), c(0:2, caller$descriptors)),
    log,
    limit
  )
  if (length(measured) == 0) {
    problem <- "The run could not be started, or its supervisor was killed."
    hint <- "Measuring needs {.code bash} on the PATH, and {.arg resources} also
      needs {.code setsid}."
    abort_file(c(problem, i = hint), "command")
  }
  noted <- if (file.exists(notes)) readLines(notes) else character()
  codes <- strtoi(unlist(regmatches(noted, gregexpr("[0-9]+", noted))))
  list(
    time = utc(measured[1]),
    seconds = measured[2],
    exit_code = if (measured[3] < 0) NA_integer_ else as.integer(measured[3]),
    stages = setdiff(codes, c(0L, broken_pipe)),
    resources = if (resources) measured[-(1:3)]
  )
}

# In `./app | head -1`, SIGPIPE ends the app, as the user intends.
broken_pipe <- 128L + 13L

# The last lines of a log of any size and content, fit to be shown.
log_tail <- function(log, lines = 5, bytes = 1000) {
  connection <- file(log, "rb")
  on.exit(close(connection))
  seek(connection, max(0, file.size(log) - bytes))
  end <- readBin(connection, "raw", bytes)
  text <- iconv(rawToChar(end[end != 0]), "UTF-8", "UTF-8", sub = "?")
  text <- trim(printable(split_lines(cli::ansi_strip(text))))
  utils::tail(text[nzchar(text)], lines)
}
