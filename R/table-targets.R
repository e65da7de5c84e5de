# What the headings of a table of targets say. Its rows are promises and not
# runs, so none of them has failed, and none is a total of the others.

# Words that mark a heading as a target's, as in "max_seconds" or "Time limit".
# "min" counts only at the start, since "runtime_min" is in minutes.
limit_regex <- paste0(
  "(?i)^min(?:imum)?[\\h_.-]+|(?:^|[\\h_.-]+)",
  "(?:target|max(?:imum)?|limit|threshold|goal|required|promised|expected)",
  "(?:[\\h_.-]+|$)"
)

without_limit_words <- function(names) {
  trim(gsub(limit_regex, " ", names, perl = TRUE))
}

# The `columns` of table_options() for a table of targets. A sheet often has
# last week's `value` beside its `target`, and that must not be taken for it.
target_headings <- function(data) {
  names <- bare_name(names(data))
  rest <- without_limit_words(names)
  is_plain <- rest != names & is.na(target_metric(names))
  is_target <- if (any(name_key(names) == "target")) {
    name_key(names) == "target"
  } else if (any(name_key(names) == "value")) {
    is_plain
  } else {
    # "max_nodes" and "max_threads" say how the runs are made.
    is_count <- is_setting(rest) | name_key(rest) == "nodes"
    is_plain | (rest != names & !is_count & vapply(data, holds_measures, NA))
  }
  stats::setNames(names(data)[is_target], rep("value", sum(is_target)))
}

# The metric that a heading of targets names. That of "max_latency_us" is
# "latency_us". "max_seconds" and "Target time" name none, and give `NA`.
target_metric <- function(names) {
  rest <- without_limit_words(names)
  vague <- paste(c("value", "(wall |run )?time", time_names), collapse = "|")
  left <- sub(sprintf("(?i)^(%s)([ _]|$)", vague), "", rest, perl = TRUE)
  # Without its first word, "latency_us" keeps its unit, and "MB_s" does not.
  unit <- name_unit(left)
  shorter <- name_unit(sub("^[^ _]*[ _]?", "", left))
  only_unit <- !is.na(unit) & !is_true(unit == shorter)
  replace(rest, rest != names & (left == "" | only_unit), NA)
}
