# Writing a report or a result to its file.

# The file is replaced in one step, so a failure leaves the old one as it was.
write_page <- function(lines, path, call = caller_env()) {
  if (file.exists(path)) {
    path <- normalizePath(path)
  }
  draft <- tempfile(".perfshift-", dirname(path))
  on.exit(unlink(draft))
  fail <- function(problem) {
    abort("Cannot write {.file {path}}.", "file", parent = problem, call = call)
  }
  rlang::try_fetch(error = fail, warning = fail, {
    writeLines(enc2utf8(lines), draft, useBytes = TRUE)
    if (file.exists(path)) {
      Sys.chmod(draft, file.mode(path), use_umask = FALSE)
    }
    file.rename(draft, path)
  })
}
