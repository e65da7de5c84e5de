# The sentences in a comparison's column `note`.

comparison_notes <- function(evidence, tests, x, tail) {
  losses <- evidence$losses
  crashed_before <- losses$failed_before - evidence$before$dropped
  crashed_after <- losses$failed_after - evidence$after$dropped
  unplaced <- losses$unplaced
  evidence$unit_note %|%
    join_notes(
      shortage_note(evidence, "before", evidence$baseline),
      shortage_note(evidence, "after", evidence$phase),
      tests$note,
      test_notes(tests, x$change_pct, x$verdict, evidence$tolerance),
      medians_note(x),
      tail,
      dropped_note(evidence$before$dropped + evidence$after$dropped),
      # A doubt about the failed runs gives their counts itself.
      note_if(
        crashed_before + crashed_after > 0 & !x$more_failed,
        "Failed runs: %d before, %d after.",
        crashed_before,
        crashed_after
      ),
      note_if(unplaced > 0, "Failed runs of unknown phase: %d.", unplaced),
      evidence$replicate_note,
      x$doubt
    )
}

# Why a side kept its pair from being tested.
shortage_note <- function(evidence, side, phase) {
  untested <- is.na(evidence$tests$method)
  if (!any(untested)) {
    return(rep(NA_character_, nrow(evidence)))
  }
  samples <- evidence[[side]]
  n <- samples$n
  is_one_job <- n > 1 & evidence[[paste0("replicates_", side)]] == 1
  note <- \(applies, text) note_if(untested & applies, text, phase)
  join_notes(
    note(n == 0, "No runs in phase \"%s\"."),
    note(n == 1, "One run in phase \"%s\"; a test needs two."),
    note(is_one_job, "One job or block in phase \"%s\"; a test needs two."),
    note(
      !can_test(samples) & !n %in% 0:1,
      "No usable count, mean or sd in phase \"%s\"."
    )
  )
}

test_notes <- function(tests, change, verdict, tolerance) {
  coarse <- is_too_coarse(tests, tolerance) & !is.na(tests$estimate)
  is_tied <- tests$conf.low == tests$conf.high
  is_against <- tests$significant & tests$estimate * change < 0
  join_notes(
    note_if(
      tests$too_few & !tests$significant,
      "Too few runs for ranks to reach alpha after adjustment."
    ),
    note_if(coarse, "Values are too coarse to size the change."),
    note_if(is_tied & !coarse, "Tied values leave the interval no width."),
    note_if(is_against, "The mean moved the other way; look for outliers."),
    note_if(verdict == "changed", "Not known if lower or higher is better.")
  )
}

# The estimate of a test on ranks or blocks is not the ratio of the two medians
# that stand beside it. Readers who divide them should know why theirs differs.
medians_note <- function(x) {
  change <- 100 * (x$value_after / x$value_before - 1)
  note_if(
    change < x$conf.low - 1e-6 | change > x$conf.high + 1e-6,
    paste(
      "The two values are medians, and their ratio lies outside the interval.",
      "The change comes from comparing single runs or blocks."
    )
  )
}

# Where the typical run and the mean tell different stories.
tail_note <- function(evidence, tests, hides_tail, verdict) {
  tolerance <- evidence$tolerance
  change <- ratio_percent(evidence$after$mean / evidence$before$mean)
  outside <- change > tests$conf.high + tolerance |
    change < tests$conf.low - tolerance
  note_if(
    hides_tail | (outside & verdict %in% c("inconclusive", "equivalent")),
    paste(
      "The mean may have moved more than the typical run;",
      "look for a slow tail or a wider spread."
    )
  )
}

# What was counted as a replicate, where that is not simply each run.
replicate_notes <- function(index, pairs, replicates, tests, rules) {
  of_blocks <- block_notes(replicates$blocks)
  if (rules$dependence == "none") {
    repetitions <- once(index, "repetitions", warn_repetitions(index))
    return(join_notes(of_blocks, repetitions[pairs$series]))
  }
  runs <- sort_samples(index)$n
  merged <- replicates$before$n < runs[pairs$before] |
    replicates$after$n < runs[pairs$after]
  blocked <- replicates$blocks$blocked
  tested <- !is.na(tests$method)
  is_unordered <- blocked | is.na(replicates$order$factor)
  join_notes(
    of_blocks,
    note_if(
      tested & merged & !blocked,
      if (is.null(index$runs[["job"]])) {
        "The iterations of each run count once, by their median."
      } else {
        "Each job counts once, by its median."
      }
    ),
    note_if(
      tested & rules$dependence == "serial" & is_unordered,
      "The order of the runs was not allowed for: too few, or in blocks."
    )
  )
}

# Values rounded to steps larger than the tolerance can hide a change.
is_too_coarse <- function(tests, tolerance) {
  is_true(tests$step > tolerance + slack)
}
