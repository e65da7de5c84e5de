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
# `labels` names the columns of the runs.
target_headings <- function(data, labels = NULL) {
  names <- bare_name(names(data))
  key <- name_key(names)
  rest <- without_limit_words(names)
  # "max_nodes" and "max_threads" say how the runs are made.
  is_label <- nzchar(rest) &
    (is_setting(rest) | name_key(rest) == "nodes") |
    key %in% c(setdiff(name_key(labels), "value"), "size")
  has_numbers <- vapply(data, holds_measures, NA) &
    !is_label &
    !grepl("^tol", key)
  is_limit <- has_numbers & rest != names
  # "max_seconds" names no metric, so any other numbers may be the real targets.
  vague <- which(is_limit & is.na(target_metric(names)))
  rivals <- union(vague, which(key == "value" | has_numbers & !is_limit))
  is_target <- if (any(key == "target")) {
    key == "target"
  } else if (length(vague) > 0 && length(rivals) > 1) {
    problem <- "Either {.or {.field {names(data)[rivals]}}} may hold the
                targets."
    hint <- "Rename the one that does to {.field target}."
    abort_file(c(problem, i = hint), "ambiguous")
  } else {
    any(is_limit) &
      !any(key == "value") &
      (is_limit | has_numbers & names_measure(names(data)))
  }
  stats::setNames(names(data)[is_target], rep("value", sum(is_target)))
}

# The metric that a heading of targets names. That of "max_latency_us" is
# "latency_us". "max_seconds" and "Target time" name none, and give `NA`. A
# heading that is one of the runs' own `metrics` names that.
target_metric <- function(names, metrics = NULL) {
  rest <- without_limit_words(names)
  vague <- paste(c("value", "(wall |run )?time", time_names), collapse = "|")
  left <- sub(sprintf("(?i)^(%s)([ _]|$)", vague), "", rest, perl = TRUE)
  # Without its first word, "latency_us" keeps its unit, and "MB_s" does not.
  unit <- name_unit(left)
  shorter <- name_unit(sub("^[^ _]*[ _]?", "", left))
  only_unit <- !is.na(unit) & !is_true(unit == shorter)
  rest[which(rest != names & (left == "" | only_unit))] <- NA
  ifelse(names %in% metrics, names, rest)
}
