# Renders the study's report to the file given as the argument.

git <- function(...) {
  output <- tryCatch(
    system2("git", c(...), stdout = TRUE, stderr = FALSE),
    condition = function(problem) NULL
  )
  if (length(output) > 0) output[1]
}

commit <- git("rev-parse", "HEAD")
if (!is.null(commit) && !is.null(git("status", "--porcelain"))) {
  commit <- paste(commit, "with uncommitted changes")
}
output_file <- commandArgs(trailingOnly = TRUE)[1]
perfshift::render_study(output_file, commit = commit)
message("Wrote ", output_file)
