# What hyperfine writes with --export-json.
reader_hyperfine <- function() {
  signature <- paste0(
    "\\A(?s)(?=.*?\"results\" *: *\\[)(?=.*?\"command\" *:)",
    ".*?\"(mean|times)\" *:"
  )
  read <- function(log, options) {
    results <- parse_document(log, "results")[["results"]]
    join_runs(lapply(results, hyperfine_runs))
  }
  start <- json_documents("\"command\" *:")
  log_reader("hyperfine", NULL, signature, read, start)
}

hyperfine_runs <- function(result) {
  command <- clean_labels(json_text(result, "command"))
  seconds <- vapply(result[["times"]], json_number, 0)
  if (length(seconds) == 0) {
    abort_file("It has no {.field times} for {.val {command}}.", "format")
  }
  # With --ignore-failure a crash is timed like any other run. A signal leaves
  # no code, and versions before 1.12 list none.
  codes <- vapply(result[["exit_codes"]], json_number, 0)
  failed <- which(!codes %in% 0)
  parameters <- vapply(result[["parameters"]], json_text, "")
  settings <- sprintf("%s=%s", names(parameters), parameters)
  config <- do.call(join_config, as.list(settings))
  seconds[failed] <- NA
  metric <- "Wall Clock Time"
  runs <- new_runs(command, metric, seconds, "Second", config = config)
  crashes <- if (length(failed) > 0) {
    ending <- phrase("exit code %s", codes[failed]) %|% "a signal"
    reason <- sprintf("Run %d ended with %s.", failed, ending)
    failed_runs("failed", reason, app = command, config = config)
  }
  join_runs(list(runs, crashes))
}
