# XDMoD's export of App Kernel Data, which has one block for each metric.
reader_xdmod <- function() {
  title <- "\"?(?i:title)\"?(?:[,;\\t].*)?"
  signature <- paste0("\\A", title, "\\n.*\\n\"?parameters|^\"?App Kernel = ")
  log_reader("xdmod", NULL, signature, read_xdmod, paste0("^", title, "$"))
}

xdmod_heading <- "^(?=.*\\bValue\\b).*\\b(Date)\\b"

read_xdmod <- function(log, options) {
  heading <- log_grep(log, xdmod_heading)
  cells <- saved_cells(log, heading_delimiter(heading[1]))
  first <- vapply(cells, `[`, "", 1) %|% ""
  if (!grepl("^App Kernel Data", first[2])) {
    abort_file(
      "It is XDMoD's export {.val {unname(first[2])}}, not one of App Kernel
       Data.",
      "format"
    )
  }
  line <- log_needs(log, "^\"?(App Kernel) = ", "its parameters")
  parameters <- cells[[names(line)]]
  names(parameters) <- rep(names(line), length(parameters))
  parameter <- function(name) {
    log_needs(parameters, paste0("^", name, " = (.+)"), paste("its", name))
  }
  # The block's table stands between two lines of dashes.
  is_rule <- first == "---------"
  if (sum(is_rule) != 2) {
    abort_unfinished(log, "block")
  }
  # A spreadsheet fills each row with empty cells, to match the widest.
  cells <- lapply(cells, \(row) row[seq_len(max(0, which(nzchar(row))))])
  in_table <- cumsum(is_rule) == 1 & !is_rule & lengths(cells) > 0
  cells <- cells[in_table]
  log_needs(c(log[1], log[in_table]), xdmod_heading, "Date and Value")
  check_lines(log[in_table], lengths(cells) == length(cells[[1]]))
  column <- \(name) vapply(cells[-1], `[`, "", match(name, cells[[1]]))
  dates <- column("Date")
  if (length(dates) > 1 && all(grepl("^[^:]*( 00:00(:00)?)?$", dates))) {
    warn(
      "All times are midnight, so these are daily averages, which vary less than
       runs. Export a shorter period to get single runs.",
      "averages"
    )
  }
  metric <- usual_metric(parameter("Metric"))
  size <- parameter("Processing Units")
  in_nodes <- grepl("^\\d+ nodes?$", size)
  new_runs(
    usual_app(parameter("App Kernel")),
    metric,
    log_numbers(column("Value")),
    NA_character_,
    better = kernel_better(metric, NA_character_),
    system = parameter("Resource"),
    config = if (in_nodes) NA_character_ else size,
    nodes = if (in_nodes) as.double(sub(" .*", "", size)) else NA,
    # XDMoD exports UTC, whatever the zone of the site.
    time = log_time(dates, list(tz = "UTC"), options$date_order)
  )
}
