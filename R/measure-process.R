# Runs one command and times it. The scripts are in inst/measure.

# Returns the run's `time`, its `seconds`, and its `exit_code`, which is `NA` if
# it was stopped at `limit` seconds. All that it prints goes to the file `log`.
time_command <- function(command, limit, log) {
  mark <- toupper(basename(tempfile("perfshift_run_")))
  run <- start_script("run.sh", c(command, mark), stdout = log)
  # The guard must outlive R.
  guard <- start_script("guard.sh", cleanup = FALSE)
  on.exit({
    close(run$get_input_connection())
    close(guard$get_input_connection())
    guard$wait()
  })
  guard$write_input(sprintf("%d %s\n", run$get_pid(), mark))
  await_script(guard)
  await_script(run)

  milliseconds <- ceiling(1000 * limit)
  if (milliseconds > .Machine$integer.max) {
    milliseconds <- -1
  }
  time <- Sys.time()
  start <- steady_seconds()
  run$write_input("go\n")
  run$wait(milliseconds)
  seconds <- steady_seconds() - start

  # processx negates a signal's number, where a shell adds 128.
  status <- run$get_exit_status() %||% NA_integer_
  exit_code <- if (isTRUE(status < 0)) 128L - status else status
  list(time = utc(time), seconds = seconds, exit_code = exit_code)
}

start_script <- function(name, arguments = NULL, ...) {
  path <- system.file("measure", name, package = "perfshift", mustWork = TRUE)
  script <- paste(readLines(path), collapse = "\n")
  arguments <- c("-c", script, "sh", arguments)
  processx::process$new("/bin/sh", arguments, stdin = "|", stderr = "|", ...)
}

await_script <- function(process) {
  errors <- process$get_error_connection()
  on.exit(close(errors))
  while (processx::conn_is_incomplete(errors)) {
    processx::poll(list(errors), -1)
    if ("ready" %in% processx::conn_read_lines(errors)) {
      return()
    }
  }
  abort("The shell ended before it could start a run.", "command", call = NULL)
}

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
