# What a reader left out. It travels with the runs, as their attribute
# `skipped`.

# One row for each file, or each failed run within a file. `labels` is a data
# frame of whichever columns of the runs are known for it, such as `app`.
new_skipped <- function(
  source = character(),
  reason = character(),
  cause = character(),
  phase = NA_character_,
  time = utc(NA),
  labels = tibble::new_tibble(list(), nrow = 1)
) {
  columns <- vctrs::df_list(
    source = source,
    reason = reason,
    cause = cause,
    phase = phase,
    time = time,
    labels = labels
  )
  tibble::new_tibble(columns)
}

# The causes which mean that a run was made and did not succeed. Any other, such
# as an unknown "format" or an "unfinished" job, says nothing of the machine.
failure_causes <- c("failed", "truncated", "empty")

# Joins records, of which some may be `NULL`.
bind_skipped <- function(records) {
  records <- unname(records[lengths(records) > 0])
  if (length(records) < 2) {
    return(if (length(records) == 1) records[[1]])
  }
  skipped <- vctrs::list_unchop(lapply(records, \(x) x[names(x) != "labels"]))
  skipped$labels <- bind_runs(lapply(records, function(record) {
    record[["labels"]] %||% tibble(.rows = nrow(record))
  }))
  skipped
}

skipped_record <- function(runs) {
  bind_skipped(list(new_skipped(), attr(runs, "skipped")))
}

#' @rdname read_runs
#' @export
skipped_files <- function(runs) {
  check_table(runs)
  skipped <- skipped_record(runs)
  skipped[names(skipped) != "labels"]
}

# Gives `runs`, which one of our verbs made of `from`, the groups of `from`,
# its baseline and its record of what was left out.
carry_over <- function(runs, from, skipped = attr(from, "skipped")) {
  structure(
    keep_groups(runs, from),
    skipped = skipped,
    baseline = attr(from, "baseline")
  )
}

# Adds to a record what else is known of all its rows. `facts` is a named list
# of single values, such as a `phase` or an `app`.
with_facts <- function(skipped, facts) {
  for (name in names(facts)[!is.null(skipped)]) {
    value <- rep(facts[[name]], nrow(skipped))
    if (name %in% c("source", "phase", "time")) {
      skipped[[name]] <- value
    } else {
      skipped$labels[[name]] <- value
    }
  }
  skipped
}
