# Tests the installed package, and leaves the counts in the file given. A second
# argument picks test files by name.

arguments <- commandArgs(trailingOnly = TRUE)
Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(arguments) > 1) arguments[2],
  package = "perfshift",
  load_package = "installed",
  reporter = "check",
  stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
counts <- c(sum(!failed & !skipped), sum(failed), sum(skipped))

dir.create("out", showWarnings = FALSE)
writeLines(paste(counts, collapse = " "), arguments[1])
writeLines(paste(counts, c("passed", "failed", "skipped"), collapse = ", "))
quit(status = any(failed))
