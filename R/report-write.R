# Writing a report or a result to its file.

write_page <- function(lines, path, call = caller_env()) {
  fail <- function(problem) {
    abort("Cannot write {.file {path}}.", "file", parent = problem, call = call)
  }
  write <- if (is_stream(path.expand(path))) write_stream else replace_file
  rlang::try_fetch(write(enc2utf8(lines), path), error = fail, warning = fail)
}

# A pipe or a device must be written to, never replaced.
write_stream <- function(lines, path) {
  stream <- file(path, "wb", raw = TRUE)
  on.exit(close(stream))
  writeLines(lines, stream, useBytes = TRUE)
}

# In one step, so that a failure leaves the old file as it was.
replace_file <- function(lines, path) {
  if (file.exists(path)) {
    path <- normalizePath(path)
  }
  draft <- tempfile(".perfshift-", dirname(path))
  on.exit(unlink(draft))
  writeLines(lines, draft, useBytes = TRUE)
  if (file.exists(path)) {
    Sys.chmod(draft, file.mode(path), use_umask = FALSE)
  }
  file.rename(draft, path)
}
