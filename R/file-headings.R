# What the names of columns say: which of ours they are, and the units in "Wall
# time (s)", "latency_us" or "mib_per_s".

synonyms <- list(
  system = c("cluster", "machine", "resource"),
  app = c("application", "benchmark", "appkernel", "program", "jobname"),
  config = "configuration",
  nodes = c("nnodes", "numnodes", "nodecount"),
  metric = c("statistic", "measure", "metricname"),
  phase = "state",
  value = c("result", "measurement", "val", "values"),
  unit = "units",
  better = character(),
  time = c("date", "datetime", "timestamp", "timeutc", "start", "starttime"),
  run = c("runnumber", "runno"),
  job = c("jobid", "slurmjobid"),
  source = character()
)

# Two of these in one table are rivals for the value, not two metrics.
# fmt: skip
time_names <- c(
  "seconds", "secs", "elapsed", "runtime", "walltime", "wallclock", "duration"
)

name_key <- function(name) {
  gsub("[\\h_.#-]", "", clean_phases(name) %|% "", perl = TRUE)
}

# As name_key(), without a unit in brackets.
bare_key <- function(name) {
  name_key(bare_name(name))
}

is_known_name <- function(name, columns) {
  of_values <- c("before", "after", "old", "new", "pre", "post", "target")
  ours <- c(run_columns, unlist(synonyms), time_names, of_values)
  bare_key(name) %in% ours | name_key(name) %in% setdiff(name_key(columns), "")
}

# Columns of numbers that count something, and measure nothing.
counter_regex <- "^(|id|index|rep|repetition|iter|iteration|version)$"

# Chinese and Japanese keyboards type the wide brackets.
bracket_regex <- "^(?<name>.*?)\\s*[([\uff08](?<unit>[^][()]+)[])\uff09]\\s*$"

bracket_unit <- function(name) {
  unit <- trim(capture(name, bracket_regex)$unit)
  replace(unit, !is_unit(unit), NA)
}

# The name without a unit in brackets.
bare_name <- function(name) {
  ifelse(is.na(bracket_unit(name)), name, capture(name, bracket_regex)$name)
}

# What is counted per second in "gbit_s" or "img_s".
counted_words <- paste0(
  "[kmgtp]?i?(?:b|bits?|bytes?)|[kmgtp]?(?:flop|ops?|io|lup|tep)|",
  "it|img|req|tok|msg|txn?|pkt"
)

unclear_words <- paste0(
  "step|iter|iteration|image|frame|file|sample|token|request|event|cell|atom|",
  "item|row|query|message"
)

heading_times <- "ns|us|ms|s|secs?|seconds?|min|minutes?|h|hours?|days?"

# Regular expressions for the end of a name, tried in order, and the unit that
# each gives.
unit_endings <- rbind(
  c(sprintf("([a-z]+)(?:[_ ]per[_ ]|/)(%s)", heading_times), "\\1/\\2"),
  c(
    "([nmu]?s|sec|seconds|b|bytes|allocs)(?:[_ ]per[_ ]|/)(op|iter|step)",
    "\\1/\\2"
  ),
  c(sprintf("(%s)[_ ](s|ms|us|ns)(?:ec)?", counted_words), "\\1/\\2"),
  c("(ns|ps)[_ ]day", "\\1/day"),
  c("([kmgtp]?flops|k?iops|[kmgt]i?bps)", "\\1"),
  c("(?<!s_|s )(s|sec)", "s"),
  c("(secs|seconds)", "s"),
  c("(ms|us|ns|usec|msec|minutes|hours)", "\\1")
)

# What may follow the unit in a heading, as in "time ms [last]", "MiB/s last"
# and "Time (s) avg". In "CPU(s) used", the brackets hold no unit.
after_unit_regex <- paste0(
  "(?:\\h[([][^][()]+[])]|/s|/sec)\\K[ _,].*$|",
  "\\h*[([][^][()]*[])]$"
)

# Columns that were worked out from others.
difference_words <- paste0(
  "diff(erence)?|delta|change|ratio|speed_?up|slow_?down|overhead|factor|",
  "percent|pct|gain|loss|improvement|impact|rel(ative)?"
)

is_difference <- function(names) {
  has_word(names, difference_words) | grepl("[%\u0394]", names)
}

name_unit <- function(name) {
  unit <- final_unit(name)
  start <- sub(after_unit_regex, "", name, perl = TRUE)
  rest <- substring(name, nchar(start) + 1)
  at <- which(is.na(unit) & start != name)
  if (length(at) > 0) {
    # "MB/s (% change)" is not in MB/s, nor is "Read (MB) per second" in MB.
    at <- at[!is_difference(rest[at]) & !has_word(rest[at], "per|count")]
    unit[at] <- final_unit(start[at])
  }
  unit
}

# The unit with which a name ends, or `NA`.
final_unit <- function(name) {
  unit <- rep(NA_character_, length(name))
  lower <- lower_ascii(name)
  for (i in seq_len(nrow(unit_endings))) {
    regex <- paste0("^(?:.*[_ ])?", unit_endings[i, 1], "$")
    at <- which(is.na(unit) & grepl(regex, lower, perl = TRUE))
    unit[at] <- sub(regex, unit_endings[i, 2], lower[at], perl = TRUE)
    # In "MB_s" and "Mbps", the letters' case says bytes or bits.
    if (length(at) > 0 && startsWith(unit_endings[i, 2], "\\1")) {
      starts <- attr(regexpr(regex, lower[at], perl = TRUE), "capture.start")
      size <- nchar(sub("/.*", "", unit[at]))
      as_written <- substr(name[at], starts[, 1], starts[, 1] + size - 1)
      substr(unit[at], 1, size) <- as_written
    }
  }
  # "step_s" may be the seconds of a step or the steps of a second, and
  # "throughput_s" is no time.
  rate <- has_word(name, paste0("rate|", speed_words)) &
    !has_word(name, time_words)
  counted <- grepl(sprintf("(^|[_ ])(%s)[_ ]s(ec)?$", unclear_words), lower)
  is_time <- !is.na(parse_units(unit)$top) & !grepl("/", unit)
  unit[(rate | counted) & is_time] <- NA
  unit <- bracket_unit(name) %|% unit
  sub("^([kmgtKMGT])[iI][bB]/", "\\U\\1\\EiB/", unit, perl = TRUE)
}
