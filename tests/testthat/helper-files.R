# Writes lines, or raw bytes, to a file that lasts as long as the test.
local_file <- function(
  content,
  name = "runs.csv",
  folder = withr::local_tempdir(.local_envir = env),
  env = parent.frame()
) {
  path <- file.path(folder, name)
  dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
  if (is.raw(content)) {
    writeBin(content, path)
  } else {
    writeLines(content, path, useBytes = TRUE)
  }
  path
}

quietly <- function(expr) {
  suppressMessages(expr, "perfshift_message")
}

# The runs without their columns of failures, if those are empty.
without_failures <- function(runs) {
  if (all(is.na(runs$failure))) {
    runs[setdiff(names(runs), failure_columns)]
  } else {
    runs
  }
}

# The runs in `content`, without their source.
read_text <- function(content, ...) {
  runs <- quietly(read_runs(local_file(content), ...))
  without_failures(runs[names(runs) != "source"])
}

expect_refused <- function(expr, pattern, kind = NULL) {
  class <- paste(c("perfshift_error", kind), collapse = "_")
  error <- testthat::expect_error(quietly(expr), class = class)
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

at_utc <- function(text) {
  as.POSIXct(text, tz = "UTC")
}

# Runs the command line in this process.
shell <- function(...) {
  errors <- utils::capture.output(type = "message", {
    output <- utils::capture.output(status <- run_shell(c(...)))
  })
  list(
    status = status,
    output = output,
    errors = paste(trimws(errors), collapse = " ")
  )
}

runs_file <- function(runs, env = parent.frame()) {
  local_file(readr::format_csv(runs), env = env)
}
