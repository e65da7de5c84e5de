reader_mdtest <- function() {
  log_reader(
    "mdtest",
    "^mdtest-\\S+ was launched with",
    read_mdtest,
    "^-- started at"
  )
}

read_mdtest <- function(log, options) {
  log_refuses(log, "FAILED in |^ERROR\\b")
  log_needs(log, "^(SUMMARY)", "a summary")
  log_needs(log, "^-- (finished) at", "its last line")
  nodes <- log_numbers(log_needs(
    log,
    "task\\(s\\) on (\\S+) node",
    "its nodes"
  ))
  command <- gsub(
    "'",
    "",
    log_needs(log, "^Command line used: (.*)", "its command")
  )
  layout <- paste0(
    "single ",
    if (grepl(" -z[ =]?[1-9]", command)) "tree ",
    "directory",
    if (grepl(" -u( |$)", command)) " per process"
  )
  flags <- describe_flags(command, "[dixGpuCTEr]|[vV]+")
  time <- log_time(log_value(log[1], "started at (.*) --"), options, "mdy")

  # One invocation may step through several task counts.
  counts <- log_values(log, "^(\\d+) tasks, ")
  tables <- lapply(log_sections(log, "^SUMMARY"), function(table) {
    earlier <- log_above(counts, table)
    tasks <- log_numbers(utils::tail(c(NA, earlier), 1))
    rows <- mdtest_rows(table)
    timed <- grepl("^SUMMARY time", table[1])
    # Version 4 heads its table of seconds "in ops/sec".
    unit <- if (grepl("ms/op", table[1])) "ms/op" else "Second"
    new_runs(
      "MDTest",
      sprintf("%s%s (%s)", rows$operation, if (timed) " time" else "", layout),
      replace(rows$mean, is_true(rows$mean == 0), NA),
      if (timed) unit else "Operations/Second",
      config = describe(describe_ranks(tasks, nodes), flags),
      nodes = nodes,
      time = time,
      version = log_value(log, "^mdtest-(\\S+) was"),
      directory = log_value(log, "^Path *: (.+)")
    )
  })
  vctrs::list_unchop(tables)
}

mdtest_rows <- function(table) {
  log_needs(table[1], "^SUMMARY( rate| time|:)", "a known summary")
  header <- log_needs(
    table,
    "^\\h*(Operation\\h.*\\bMean\\b.*)",
    "its table's header"
  )
  header <- log_words(sub("Std Dev", "SD", header))[[1]]
  # A "(stonewall)" row repeats a phase, at the moment that it hit its deadline.
  rows <- log_grep(table, "^\\h+(Directory|File|Tree) (?!.*[()])")
  # Names vary in their count of words, so columns are counted from the right.
  from_right <- match("Mean", rev(header))
  figures <- log_words(sub("^[^:\\d]*:?", "", rows, perl = TRUE))
  check_widths(rows, figures, sum(header %in% c("Max", "Min", "Mean", "SD")))
  list(
    operation = sub("^\\h*(\\S+ [^\\h:]+).*", "\\1", rows, perl = TRUE),
    mean = log_numbers(
      vapply(figures, \(x) rev(x)[from_right], ""),
      names(rows)
    )
  )
}
