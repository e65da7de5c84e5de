command_read <- function() {
  new_command(
    "read",
    "Print the runs in files, to check what was understood",
    c(
      reading_flags,
      time_flags,
      layout_flags[1],
      output_flag
    ),
    shell_read,
    examples = "logs/ --pattern 'Total time = {value} {unit}'"
  )
}

shell_read <- function(given) {
  format <- output_format(given, more = NULL)
  runs <- shell_runs(given)
  if (all(is.na(runs$failure))) {
    runs <- runs[setdiff(names(runs), failure_columns)]
  }
  lines <- switch(
    format,
    table = runs_lines(runs),
    markdown = list(title = runs_title(runs), text = runs_text(runs)) |>
      markdown_lines(),
    csv = csv_lines(runs),
    json = json_lines(runs)
  )
  shell_write(lines, given[["output"]])
}

runs_title <- function(runs) {
  cause <- skipped_files(runs)$cause
  good <- runs[is.na(failure_of(runs)), ]
  n_series <- vctrs::vec_unique_count(good[series_key(good, NULL)])
  counts <- c(
    failed = sum(cause %in% failure_causes),
    `left out` = sum(!cause %in% failure_causes)
  )
  usable <- paste(cli::pluralize("{nrow(good)} run{?s} in"), n_series, "series")
  paste(c(usable, paste(counts, names(counts))[counts > 0]), collapse = "; ")
}

# Values keep all their digits, to be checked against the file.
runs_text <- function(runs) {
  text <- lapply(iso_times(runs), function(column) {
    printable(blank_missing(clean_labels(column), column))
  })
  vctrs::new_data_frame(text)
}

# What all runs share is said once.
runs_lines <- function(runs) {
  text <- runs_text(runs)
  # A failed run's cause is enough here, since warnings gave the reasons.
  text$failure_reason <- NULL
  if (all(text[["job"]] == text[["source"]] | text[["job"]] == "")) {
    text$job <- NULL
  }
  shared <- vapply(text, vctrs::vec_unique_count, 0L) == 1 &
    !names(text) %in% c("value", "unit")
  facts <- unlist(text[1, shared, drop = FALSE])
  facts <- facts[nzchar(facts)]
  columns <- lapply(names(text)[!shared], function(name) {
    justify <- if (is.numeric(runs[[name]])) "right" else "left"
    format(c(printable(name), sub("^$", "-", text[[name]])), justify = justify)
  })
  c(
    paste("#", runs_title(runs)),
    sprintf("# %s: %s", printable(names(facts)), facts),
    trimws(do.call(paste, c(columns, sep = "  ")), "right")
  )
}
