# What a reader left out. It travels with the runs, as their attribute `skipped`.

new_skipped <- function(
  source = character(),
  reason = character(),
  cause = character(),
  phase = NA_character_,
  time = utc(NA)
) {
  tibble(source, reason, cause, phase, time)
}

#' @rdname read_runs
#' @export
skipped_files <- function(runs) {
  check_table(runs)
  vctrs::vec_rbind(new_skipped(), attr(runs, "skipped"))
}

# Gives `runs`, which one of our verbs made of `from`, the groups of `from` and
# its record of what was left out.
carry_over <- function(runs, from, skipped = attr(from, "skipped")) {
  structure(keep_groups(runs, from), skipped = skipped)
}
