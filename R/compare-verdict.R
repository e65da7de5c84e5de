# From the evidence on all pairs to a comparison, with its verdicts and notes.

conclude <- function(evidence, rules, call = caller_env()) {
  evidence <- in_size_order(evidence)
  tests <- evidence$tests
  before <- evidence$before
  after <- evidence$after
  tolerance <- tolerance_of(evidence$key, rules$tolerance)
  in_rounds <- isTRUE(rules$in_rounds)
  adjust <- if (in_rounds) "bonferroni" else rules$adjust
  tests$p.adjusted <- stats::p.adjust(tests$p.value, adjust)
  tests$significant <- tests$p.adjusted <= rules$alpha

  verdict <- if (in_rounds) {
    judge_rounds(tests, evidence$better, tolerance)
  } else {
    judge(tests, evidence$better, tolerance)
  }
  hides_tail <- verdict == "equivalent" & !evidence$mean_agrees
  survivors <- rules$test == "auto" &
    verdict %in% c("equivalent", "better") &
    too_many_lost(evidence$losses$lost_pct)
  verdict[hides_tail | survivors] <- "inconclusive"

  change <- percent_change(
    before$mean,
    after$mean,
    difference = rules$difference
  )
  tail <- tail_note(evidence, hides_tail, verdict, tolerance)
  tail[rules$test != "auto"] <- NA
  note <- evidence$unit_note %|%
    join_notes(
      shortage_note(evidence, "before", evidence$baseline),
      shortage_note(evidence, "after", evidence$phase),
      tests$note,
      doubt_note(tests, change, verdict, tolerance),
      tail,
      dropped_note(before$dropped + after$dropped),
      loss_notes(evidence$losses),
      note_if(survivors, "The runs that are left may be the lucky ones."),
      evidence$caution
    )

  side <- function(samples, name) {
    columns <- c("n", "mean", "sd", "median")
    stats::setNames(samples[columns], paste0(columns, "_", name))
  }
  # More runs do not cure a tail, lost runs or a pooled series.
  open <- verdict == "inconclusive" &
    !survivors &
    is.na(tail) &
    is.na(evidence$pooled)
  own <- vctrs::data_frame(
    evidence[c("phase", "unit", "better")],
    side(before, "before"),
    side(after, "after"),
    change_pct = change,
    tests[c(
      "estimate",
      "conf.low",
      "conf.high",
      "method",
      "statistic",
      "p.value",
      "p.adjusted",
      "significant"
    )],
    verdict = verdict,
    note = note,
    testable = !is.na(tests$p.value) & !(tests$too_few & !tests$significant),
    evidence[c("replicates_before", "replicates_after")],
    evidence$losses[c("failed_before", "failed_after", "lost_pct")],
    tests["widening"],
    evidence["pooled"],
    n_needed = replicates_to_settle(
      evidence,
      open,
      tolerance,
      rules
    ),
    evidence[c("size", "node_hours")]
  )
  new_result("comparison", evidence$key, own, 1 - rules$alpha, call)
}

judge <- function(tests, better, tolerance) {
  limit <- tolerance + slack
  sized <- !is.na(tests$estimate)
  moved <- tests$significant & (!sized | abs(tests$estimate) > limit)
  direction <- ifelse(sized, sign(tests$estimate), tests$direction)
  within <- is_within(tests, tolerance) &
    tests$conf.high > tests$conf.low &
    !is_true(tests$step > limit)
  verdict <- c("inconclusive", "equivalent")[1 + is_true(within)]
  moved <- which(moved)
  replace(verdict, moved, change_verdict(direction[moved], better[moved]))
}

# As `measure_runs()` judged them when it stopped.
judge_rounds <- function(tests, better, tolerance) {
  outcome <- rounds_outcome(tests, tolerance)
  verdict <- c("inconclusive", "equivalent")[1 + outcome %in% 0]
  moved <- which(outcome != 0)
  replace(verdict, moved, change_verdict(outcome[moved], better[moved]))
}

# Why a side kept its pair from being tested.
shortage_note <- function(evidence, side, phase) {
  untested <- is.na(evidence$tests$method)
  if (!any(untested)) {
    return(rep(NA_character_, nrow(evidence)))
  }
  samples <- evidence[[side]]
  join_notes(
    note_if(untested & samples$n == 0, "No runs in phase \"%s\".", phase),
    note_if(
      untested & samples$n == 1,
      "One run in phase \"%s\"; a test needs two.",
      phase
    ),
    note_if(
      untested & samples$n > 1 & evidence[[paste0("replicates_", side)]] == 1,
      "One job or block in phase \"%s\"; a test needs two.",
      phase
    ),
    note_if(
      untested & !can_test(samples) & !samples$n %in% 0:1,
      "No usable count, mean or sd in phase \"%s\".",
      phase
    )
  )
}

doubt_note <- function(tests, change, verdict, tolerance) {
  coarse <- is_true(tests$step > tolerance + slack & !is.na(tests$estimate))
  join_notes(
    note_if(
      tests$too_few & !tests$significant,
      "Too few runs for ranks to reach alpha after adjustment."
    ),
    note_if(coarse, "Values are too coarse to size the change."),
    note_if(
      tests$conf.low == tests$conf.high & !coarse,
      "Tied values leave the interval no width."
    ),
    note_if(
      tests$significant & tests$estimate * change < 0,
      "The mean moved the other way; look for outliers."
    ),
    note_if(verdict == "changed", "Not known if lower or higher is better.")
  )
}

# Where the typical run and the mean tell different stories.
tail_note <- function(evidence, hides_tail, verdict, tolerance) {
  tests <- evidence$tests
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
