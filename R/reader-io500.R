reader_io500 <- function() {
  log_reader(
    "io500",
    "IO500",
    io500_start,
    read_io500,
    io500_outputs,
    # IO500 runs IOR and mdtest, whose output may be among its own.
    priority = 1,
    companions = beside_result("/result_summary\\.txt$", "/result.txt")
  )
}

io500_start <- paste0(
  "^(?:IO500 version|\\[RESULT[^]]*\\] BW +phase 1 ",
  "|version *= io500|config-hash *=)"
)

io500_outputs <- function(log) {
  starts <- grep(io500_start, log, perl = TRUE)
  # Of a header's lines, only the first starts an output.
  heads <- starts[!startsWith(log[starts], "[")]
  starts <- starts[!(starts - 1) %in% heads]
  # Since 2021 the ranks come first, before a version that may be any text.
  for (procs in which(startsWith(log, "procs "))) {
    starts[(starts - procs) %in% 1:2] <- procs
  }
  outputs <- log_sections(log, from = starts)
  # The script of 2017 to 2020 prints each result as it comes, and then again
  # with the score.
  results <- lapply(outputs, log_grep, "^\\[RESULT")
  is_repeated <- function(i) {
    i < length(outputs) &&
      length(results[[i]]) > 0 &&
      all(results[[i]] %in% results[[i + 1]]) &&
      !log_has(outputs[[i]], "^\\[SCORE")
  }
  outputs[!vapply(seq_along(outputs), is_repeated, NA)]
}

read_io500 <- function(log, options) {
  errors <- "Errors \\(\\d+\\) occured|DRY RUN|Exit code|an error"
  log_refuses(log, sprintf("ERROR INVALID .*(%s)", errors))
  ini <- log_has(log[1], "^(config-hash|version|procs)")
  rows <- if (ini) io500_ini(log) else io500_summary(log)
  ranks <- if (ini) log_number(log, "^procs *= *(.*)") else NA
  if (is.na(ranks)) {
    announce_unprinted("IO500", "its count of ranks", options)
  }
  invalid <- grepl("(?i)invalid", rows$line, perl = TRUE)
  announce_unmeasured(names(rows$line)[invalid], "marked invalid")
  value <- log_numbers(rows$value, names(rows$line))
  name <- chartr("_", "-", rows$name)
  total <- name == "total score"
  bulk <- startsWith(name, "ior-") | name == "bandwidth score"
  # A run that breaks the rules, mostly by writing for less than 300 seconds,
  # may read its data back from a cache. Such runs get a `config` of their own.
  stonewall <- log_value(log, "INVALID .*stonewall-time (\\d+s|< \\d+s)")
  breach <- if (any(invalid & total) || !is.na(stonewall)) {
    join_config("invalid run", phrase("stonewall %s", stonewall))
  }
  new_runs(
    "IO500",
    name,
    replace(positive_or_na(value), invalid, NA),
    # The early summaries say GB/s and mean GiB/s.
    replace(c("kIOPS", "GiB/s")[bulk + 1], total, "score"),
    config = join_config(total_ranks_config(ranks, options), breach),
    better = "higher",
    time = log_time(log_value(log, "^; START (.*)"), options),
    time_end = log_end_time(log_value(log, "^; END (.*)"), options)
  )
}

io500_scores <- c(
  BW = "bandwidth score",
  MD = "metadata score",
  SCORE = "total score"
)

io500_summary <- function(log) {
  total <- "^\\[SCORE(?: |-invalid)?\\] +(Bandwidth .*TOTAL .*)"
  score <- log_needs(log, total, "a score")
  results <- log_grep(log, "^\\[RESULT")
  result <- paste0(
    "^\\[RESULT(?:-invalid)?\\].*\\h(?<name>\\S+) +(?<value>\\S+) ",
    "(?:Gi?B/s|(?i:kiops)) *: time +\\S+ seconds(?: \\[INVALID\\])?$"
  )
  rows <- capture(results, result)
  parts <- "^Bandwidth (?<BW>\\S+) .* IOPS (?<MD>\\S+) .*TOTAL (?<SCORE>\\S+)"
  lines <- c(results, log[rep(names(score), 3)])
  value <- c(rows$value, unlist(capture(score, parts), use.names = FALSE))
  check_lines(lines, !is.na(value), "a result")
  list(name = c(rows$name, io500_scores), value = value, line = lines)
}

io500_ini <- function(log) {
  # Only a verbose run ends in "; END".
  log_needs(log, "^(; END|hash *=)", "its last line")
  headings <- log_grep(log, "^\\[")
  sections <- log_values(headings, "^\\[(.+)\\]$")
  check_lines(headings, names(headings) %in% names(sections), "a whole heading")
  line <- log_grep(log, "^(score|MD|BW|SCORE) *=")
  key <- log_values(line, "^(\\w+)")
  section <- values_above(sections, line)
  name <- ifelse(key == "score", section, io500_scores[key])
  scored <- !is.na(section) & (key == "score" | section == "SCORE")
  # A reason, or the total's mark, may be on a line of its own.
  doubted <- values_above(sections, log_grep(log, "INVALID|^; ERROR"))
  value <- log_values(line, "= *(\\S*)")
  line[section %in% doubted] <- "INVALID"
  list(name = name[scored], value = value[scored], line = line[scored])
}
