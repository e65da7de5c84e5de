command_read <- function() {
  new_command(
    "read",
    "Print the runs in files, to check what was understood",
    vctrs::vec_rbind(
      reading_flags(),
      time_flags(),
      layout_flag(),
      output_flag()
    ),
    shell_read,
    examples = "logs/ --pattern 'Total time = {value} {unit}'"
  )
}

shell_read <- function(given) {
  formats <- c("table", "csv", "json", "markdown")
  format <- check_choice(given[["format"]] %||% "table", formats, "--format")
  runs <- shell_runs(given)
  lines <- switch(
    format,
    table = runs_lines(runs),
    markdown = markdown_lines(list(
      title = runs_title(runs),
      text = runs_text(runs)
    )),
    csv = csv_lines(runs),
    json = json_lines(runs)
  )
  shell_write(lines, given[["output"]])
}

runs_title <- function(runs) {
  n <- c(
    series = max(rank_rows(runs[series_key(runs, NULL)])),
    left_out = nrow(skipped_files(runs))
  )
  cli::pluralize(
    "{nrow(runs)} run{?s} in {n[1]} series",
    if (n[["left_out"]] > 0) "; {n[2]} left out" else ""
  )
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
  if (identical(text[["job"]], text[["source"]])) {
    text$job <- NULL
  }
  shared <- vapply(text, vctrs::vec_unique_count, 0L) == 1 &
    !names(text) %in% c("value", "unit")
  facts <- unlist(text[1, shared, drop = FALSE])
  facts <- facts[nzchar(facts)]
  columns <- Map(
    function(column, name) {
      justify <- if (is.numeric(runs[[name]])) "right" else "left"
      format(c(printable(name), sub("^$", "-", column)), justify = justify)
    },
    text[!shared],
    names(text)[!shared]
  )
  c(
    paste(
      "#",
      c(runs_title(runs), sprintf("%s: %s", printable(names(facts)), facts))
    ),
    trimws(do.call(paste, c(unname(columns), sep = "  ")), "right")
  )
}
