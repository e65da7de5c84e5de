# What a reader left out. It travels with the runs, as their attribute `skipped`.

# One row for each file, or each failed run within a file. `labels` is a data
# frame of whichever columns of the runs are known for it, such as `app`.
new_skipped <- function(
  source = character(),
  reason = character(),
  cause = character(),
  phase = NA_character_,
  time = utc(NA),
  labels = tibble(.rows = 1)
) {
  tibble(source, reason, cause, phase, time, labels)
}

# The causes which mean that a run was made and did not succeed. Any other, such
# as an unknown format, says nothing of the machine.
failure_causes <- c("failed", "truncated", "empty")

skipped_record <- function(runs) {
  vctrs::vec_rbind(new_skipped(), attr(runs, "skipped"))
}

#' @rdname read_runs
#' @export
skipped_files <- function(runs) {
  check_table(runs)
  skipped <- skipped_record(runs)
  skipped[names(skipped) != "labels"]
}

# Gives `runs`, which one of our verbs made of `from`, the groups of `from` and
# its record of what was left out.
carry_over <- function(runs, from, skipped = attr(from, "skipped")) {
  structure(keep_groups(runs, from), skipped = skipped)
}
