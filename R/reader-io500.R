reader_io500 <- function() {
  start <- paste(
    "^IO500 version",
    "^\\[RESULT[^]]*\\] BW +phase 1 ",
    "^version *= io500",
    "^config-hash *=",
    sep = "|"
  )
  log_reader(
    "io500",
    start,
    read_io500,
    # IO500 runs IOR and mdtest, whose output may be among its own.
    priority = 1,
    companions = function(files) {
      full <- sub("/result_summary\\.txt$", "/result.txt", files)
      full != files & full %in% files
    }
  )
}

read_io500 <- function(log, options) {
  if (length(log) == 1 && grepl("^(version|IO500)", log)) {
    # The line that follows starts the output again.
    return(NULL)
  }
  rows <- if (grepl("^config-hash|^version", log[1])) {
    io500_ini(log)
  } else {
    io500_summary(log)
  }
  announce_unsized("IO500", options)
  invalid <- grepl("invalid", rows$line, ignore.case = TRUE)
  announce_unmeasured(names(rows$line)[invalid], "marked invalid")
  value <- log_numbers(rows$value, names(rows$line))
  name <- chartr("_", "-", rows$name)
  bulk <- grepl("^ior-|^bandwidth score$", name)
  new_runs(
    "IO500",
    name,
    replace(value, invalid | is_true(value <= 0), NA),
    # The early summaries say GB/s and mean GiB/s.
    ifelse(name == "total score", "score", ifelse(bulk, "GiB/s", "kIOPS")),
    better = "higher",
    time = log_time(log_value(log, "^; START (.*)"), options)
  )
}

io500_scores <- c(
  BW = "bandwidth score",
  MD = "metadata score",
  SCORE = "total score"
)

io500_summary <- function(log) {
  score <- log_needs(
    log,
    "^\\[SCORE(?: |-invalid)?\\] +(Bandwidth .*TOTAL .*)",
    "a score"
  )
  results <- log_grep(log, "^\\[RESULT")
  rows <- capture(
    results,
    paste0(
      "^\\[RESULT(?:-invalid)?\\].*\\h(?<name>\\S+) +(?<value>\\S+) ",
      "(?:Gi?B/s|(?i:kiops)) *: time +\\S+ seconds(?: \\[INVALID\\])?$"
    )
  )
  scores <- capture(
    score,
    "^Bandwidth (?<BW>\\S+) .* IOPS (?<MD>\\S+) .*TOTAL (?<SCORE>\\S+)"
  )
  lines <- c(results, log[rep(names(score), 3)])
  value <- c(rows$value, unlist(scores, use.names = FALSE))
  if (anyNA(value)) {
    bad <- which(is.na(value))[1]
    abort_line(lines[[bad]], names(lines)[bad], "a result")
  }
  list(name = c(rows$name, io500_scores), value = value, line = lines)
}

io500_ini <- function(log) {
  log_needs(log, "^; (END)", "its last line")
  sections <- lapply(log_sections(log, "^\\["), function(section) {
    name <- log_needs(section[1], "^\\[(.+)\\]$", "a whole heading")
    keys <- if (name == "SCORE") names(io500_scores) else "score"
    line <- log_grep(section, sprintf("^(%s) *=", paste(keys, collapse = "|")))
    if (name == "SCORE") {
      name <- unname(io500_scores[sub(" *=.*", "", line)])
    }
    # A reason, or the total's mark, may be on a line of its own.
    doubt <- if (any(grepl("INVALID|^; ERROR", section))) "INVALID"
    value <- sub("^[^=]*= *(\\S*).*", "\\1", line)
    line[] <- paste(line, doubt)
    list(name = rep_len(name, length(line)), value = value, line = line)
  })
  lapply(c(name = 1, value = 2, line = 3), \(i) {
    unlist(lapply(sections, `[[`, i))
  })
}
