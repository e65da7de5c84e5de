# Units in the names of columns: "Wall time (s)", "latency_us", "mib_per_s".

bracket_pattern <- "^(?<name>.*?)\\s*[([](?<unit>[^][()]+)[])]\\s*$"

bracket_unit <- function(name) {
  unit <- trim(capture(name, bracket_pattern)$unit)
  replace(unit, !is_unit(unit), NA)
}

# The name without a unit in brackets.
bare_name <- function(name) {
  ifelse(is.na(bracket_unit(name)), name, capture(name, bracket_pattern)$name)
}

# Tried in order. A plural before "_s", as in "files_s", may mean a rate.
unit_endings <- c(
  "([a-z]+)(?:[_ ]per[_ ]|/)(s|secs?|second|min|hour|day)" = "\\1/\\2",
  "([kmgt]i?b|[kmgt]?bytes|ops)[_ ](?:s|sec)" = "\\1/s",
  "([kmgtp]?flops|k?iops|[kmgt]i?bps)" = "\\1",
  "(?<!s_|s )(s|sec)" = "s",
  "(secs|seconds)" = "s",
  "(ms|us|ns|usec|msec|minutes|hours)" = "\\1"
)

name_unit <- function(name) {
  unit <- bracket_unit(name)
  for (ending in names(unit_endings)) {
    pattern <- paste0("(?i)^(?:.*[_ ])?", ending, "$")
    at <- is.na(unit) & grepl(pattern, name, perl = TRUE)
    unit[at] <- sub(pattern, unit_endings[[ending]], name[at], perl = TRUE)
  }
  sub("^(?i)([kmgt])ib/", "\\U\\1\\EiB/", unit, perl = TRUE)
}
