reader_osu <- function() {
  log_reader(
    "osu",
    "^# OSU .*Test",
    read_osu
  )
}

read_osu <- function(log, options) {
  name <- log_needs(log[1], "^# OSU (?:MPI[ _-])?(.*) Test", "its name")
  heading <- "^# *(Size\\h|Avg Latency|Overall)"
  log_needs(log, heading, "its table")
  if (any(grepl("Avg Latency", log, fixed = TRUE))) {
    announce_unsized("OSU", options)
  }
  tables <- lapply(log_sections(log, heading), function(table) {
    earlier <- log_above(log, table)
    osu_table(
      table,
      name,
      describe(
        phrase("%s pairs", log_value(earlier, "pairs: (\\d+)")),
        phrase("window %s", log_value(earlier, "window size: (\\d+)")),
        phrase("buffers %s", log_value(earlier, "^# Send Buffer on (.*)")),
        dplyr::na_if(
          log_value(c(earlier, table[2]), "^# Datatype: (\\w+)"),
          "MPI_CHAR"
        )
      ),
      log_value(log[1], "Test v(\\S+)"),
      log_job(log, options)
    )
  })
  vctrs::list_unchop(tables)
}

osu_table <- function(table, name, config, version, job) {
  title <- "Size|Iterations|Validation|(MB|Messages)/s|[A-Z][\\w. -]*?\\(.+?\\)"
  header <- regmatches(table[1], gregexpr(title, table[1], perl = TRUE))[[1]]
  # What is left of a garbled "Max Latency" would pass for the average.
  if ("Latency(us)" %in% header && sum(grepl("Latency", header)) > 1) {
    abort_line(table[[1]], names(table)[1], "a table's heading")
  }
  log_refuses(table[-1], "\\hFail$")
  header <- setdiff(header, "Validation")
  body <- sub("\\h+Pass$", "", log_grep(table[-1], "^(?!#)"), perl = TRUE)
  rows <- log_table(body, header)

  measures <- "^((Avg )?Latency|(Bi-)?Bandwidth|MB/s|Messages|Overall|Pure)"
  measured <- grep(measures, header)
  if (nrow(rows) == 0 || length(measured) == 0) {
    abort_file(
      "The table on line {names(table)[1]} has no results.",
      "truncated"
    )
  }
  label <- trim(sub("\\(.*", "", header[measured]))
  metric <- if (length(measured) > 1) paste0(name, ": ", label) else name
  each <- function(x) rep(x, each = nrow(rows))
  size <- if ("Size" %in% header) rows[, "Size"] else rep(NA, nrow(rows))
  new_runs(
    "OSU",
    each(metric),
    c(rows[, measured]),
    each(sub(".*\\((.*)\\)", "\\1", header[measured])),
    config = rep(describe(config, phrase("%s bytes", size)), length(measured)),
    job = job,
    version = version,
    size = rep(as.double(size), length(measured))
  )
}
