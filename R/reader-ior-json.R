# What IOR writes with -O summaryFormat=JSON.
reader_ior_json <- function() {
  key <- "\"Command line\" *:"
  start <- function(log) {
    # Warnings share the stream, and land between the lines of the JSON.
    log_refuses(log, ior_failures)
    json_documents(key)(log_grep(log, "^\\h*[][{}\",]"))
  }
  log_reader("ior-json", "IOR", key, read_ior_json, start, job = "file")
}

read_ior_json <- function(log, options) {
  json <- parse_document(log, "Command line")
  tests <- json[["tests"]]
  join_runs(lapply(seq_along(tests), function(i) {
    test <- tests[[i]]
    start <- json_text(test, "StartTime") %|% json_text(json, "Began")
    about <- list(
      command = json_text(json, "Command line"),
      version = json_text(json, "Version"),
      machine = json_text(json, "Machine"),
      start = stats::setNames(start, names(log)[1]),
      end = json_text(json, "Finished")
    )
    results <- ior_results(test[["Results"]])
    rows <- list(
      access = vapply(results, json_text, "", "access"),
      rate = vapply(results, json_number, 0, "bwMiB"),
      # With four decimals, a quick open is printed as zero.
      open = positive_or_na(vapply(results, json_number, 0, "openTime"))
    )
    lost <- sum(is.na(rows$rate))
    if (lost > 0) {
      inform("Left out {lost} result{?s} with no speed.", "skipped")
    }
    ior_runs(rows, \(name) json_text(test, "Options", name), about, i, options)
  }))
}

# Version 3.3 wraps each iteration's results in a list of their own.
ior_results <- function(x) {
  if (json_text(x, "access") %in% c("write", "read")) {
    list(x)
  } else if (is.list(x)) {
    unlist(lapply(x, ior_results), recursive = FALSE)
  }
}
