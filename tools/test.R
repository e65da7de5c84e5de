# Tests the installed package, and leaves each test's outcome in a file.
#
#   Rscript tools/test.R FILE [ONLY [EXCEPT]]
#
# ONLY and EXCEPT are regular expressions that pick test files by name. FILE
# gets a line for each test, with tabs between its outcome ("passed", "failed"
# or "skipped"), its file, its name and the message with which it was skipped.
# A file's code outside its tests has a line too, whose outcome is "whole" if it
# ran to its end. .ci/tally reads these lines.

arguments <- c(commandArgs(trailingOnly = TRUE), "", "")
only <- sprintf("(?=.*(%s))", arguments[2])
except <- if (nzchar(arguments[3])) sprintf("(?!.*(%s))", arguments[3])

Sys.setenv(NOT_CRAN = "true")
# A row for each test. testthat's own list of results would not do: it leaves
# out a skip outside any test, although that ends the file.
recorder <- R6::R6Class(
  inherit = testthat::Reporter,
  public = list(
    rows = NULL,
    file = NULL,
    add_row = function(name, outcome) {
      row <- data.frame(outcome, file = self$file, name, message = "")
      self$rows <- rbind(self$rows, row)
    },
    start_file = function(file) {
      self$file <- file
      self$add_row("(outside the tests)", "whole")
    },
    start_test = function(context, test) self$add_row(test, "passed"),
    add_result = function(context, test, result) {
      rows <- which(self$rows$file == self$file)
      row <- if (is.null(test)) min(rows) else max(rows)
      if (!inherits(result, c("expectation_success", "expectation_skip"))) {
        self$rows$outcome[row] <- "failed"
      }
      is_skip <- inherits(result, "expectation_skip")
      if (is_skip && self$rows$outcome[row] != "failed") {
        self$rows$outcome[row] <- "skipped"
        self$rows$message[row] <- sub("^Reason: ", "", conditionMessage(result))
      }
    }
  )
)$new()
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = paste0("^", only, except),
  perl = TRUE,
  package = "perfshift",
  load_package = "installed",
  reporter = testthat::MultiReporter$new(list(
    testthat::CheckReporter$new(),
    recorder
  )),
  stop_on_failure = FALSE
))

seconds <- tapply(results$real, results$file, sum, na.rm = TRUE)
slowest <- utils::head(sort(seconds, decreasing = TRUE), 12)
writeLines(c(
  sprintf("The tests took %.0f s. The slowest files:", sum(seconds)),
  sprintf("%5.0f s  %s", slowest, names(slowest))
))

tests <- recorder$rows
# Two tests of one file may have the same name.
tests$name <- stats::ave(tests$name, tests$file, FUN = make.unique)
cells <- lapply(tests, gsub, pattern = "\\s+", replacement = " ")
dir.create(dirname(arguments[1]), showWarnings = FALSE)
writeLines(do.call(paste, c(cells, sep = "\t")), arguments[1])

counts <- table(factor(tests$outcome, c("passed", "failed", "skipped")))
writeLines(paste(counts, names(counts), collapse = ", "))
quit(status = counts[["failed"]] > 0)
