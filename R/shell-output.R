# Writes a command's result.

# As many series as leave room on one screen for the answer and the notes.
rows_on_a_screen <- 15

# A function that writes a result as `--format` and `--output` ask. People get
# the rows of `ranked`, and programs those of `result`.
shell_writer <- function(given) {
  format <- output_format(given)
  all <- isTRUE(given[["all"]])
  output <- given[["output"]]
  to_file <- !is.null(output) && !output %in% standard_output
  function(result, ranked = result) {
    lines <- switch(
      format,
      table = console_lines(
        describe_on_console(ranked, all),
        if (all) Inf else rows_on_a_screen,
        shell_width(),
        for_r = FALSE
      ),
      markdown = markdown_lines(document_table(describe_result(ranked))),
      csv = csv_lines(result),
      json = json_lines(result),
      junit = junit_lines(result),
      prometheus = prometheus_lines(result, if (to_file) output)
    )
    shell_write(lines, output)
  }
}

output_format <- function(given, more = c("junit", "prometheus")) {
  formats <- c("table", "csv", "json", "markdown", more)
  check_choice(given[["format"]] %||% "table", formats, "--format")
}

shell_write <- function(lines, output = NULL) {
  if (is.null(output) || output %in% standard_output) {
    print_lines(lines)
  } else {
    write_page(lines, output)
  }
  0L
}

standard_output <- c("-", "/dev/stdout")

print_lines <- function(lines) {
  # Within R, output may be diverted, or go to a console that is no file.
  if (interactive() || sink.number() > 0) {
    return(writeLines(enc2utf8(lines), useBytes = TRUE))
  }
  text <- paste0(enc2utf8(lines), "\n", collapse = "", recycle0 = TRUE)
  problem <- write_standard_output(charToRaw(text))
  if (nzchar(problem)) {
    abort_file("Cannot write to standard output: {problem}.")
  }
}

shell_width <- function() {
  columns <- strtoi(Sys.getenv("COLUMNS"), 10)
  max(40, if (is.na(columns)) cli::console_width() else columns)
}

# The exit status of a command whose rows have this `gate_status`. With the
# rows' `reasons` and `labels`, it says what keeps the gate from passing.
shell_gate <- function(gate_status, given, reasons = NULL, labels = NULL) {
  if (!isTRUE(given[["fail_on_worse"]])) {
    return(0L)
  }
  status <- exit_status(gate_status)
  if (status != 3L || is.null(reasons)) {
    return(status)
  }
  held <- gate_status == 3L
  reasons[reasons %in% vague_reasons] <- "cannot tell, and its note says why"
  groups <- vctrs::vec_split(printable(labels[held]), reasons[held])
  names <- lapply(groups$val, unique)
  others <- lengths(names) - 1
  more <- ifelse(others > 0, paste(" and", format_count(others), "more"), "")
  lines <- paste0(vapply(names, `[`, "", 1), more, ": ", groups$key, ".")
  shown <- seq_len(min(length(lines), 5))
  unsaid <- sum(lengths(names[-shown]))
  inform(
    c(
      "No loss is confirmed, but the gate cannot pass:",
      rlang::set_names(sprintf("{lines[%d]}", shown), "*"),
      if (unsaid > 0) "And {unsaid} more."
    ),
    "gate"
  )
  status
}
