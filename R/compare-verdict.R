# Assembles a comparison: from samples and their tests to verdicts and notes.

# `samples` has `n`, `dropped`, `mean`, `sd` and `median`. `run_tests` is given
# the two sides of the rows that can be tested.
compare_samples <- function(
  index,
  pairs,
  samples,
  rules,
  run_tests,
  call = caller_env()
) {
  before <- vctrs::vec_slice(samples, pairs$before)
  after <- vctrs::vec_slice(samples, pairs$after)
  testable <- can_test(before) & can_test(after)
  tests <- run_tests(before[testable, ], after[testable, ])
  tests <- vctrs::vec_slice(tests, replace(cumsum(testable), !testable, NA))
  tests$p.adjusted <- stats::p.adjust(tests$p.value, rules$adjust)
  tests$significant <- tests$p.adjusted <= rules$alpha

  better <- index$better[pairs$series]
  change <- percent_change(
    before$mean,
    after$mean,
    difference = rules$difference
  )
  verdict <- judge(tests, better, rules$tolerance)
  sample_phase <- index$phases[sample_grid(index)$phase]
  note <- index$note[pairs$series] %|%
    join_notes(
      shortage_note(before, sample_phase[pairs$before]),
      shortage_note(after, sample_phase[pairs$after]),
      tests$note,
      doubt_note(tests, change, verdict, rules$tolerance),
      dropped_note(before$dropped + after$dropped),
      index$caution[pairs$series]
    )

  side <- function(samples, name) {
    columns <- c("n", "mean", "sd", "median")
    stats::setNames(samples[columns], paste0(columns, "_", name))
  }
  own <- tibble(
    phase = index$phases[pairs$phase],
    unit = index$unit[pairs$series],
    better = better,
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
    testable = !is.na(tests$p.value) & !(tests$too_few & !tests$significant)
  )
  key <- vctrs::vec_slice(index$key, pairs$series)
  new_result("comparison", key, own, 1 - rules$alpha, call)
}

can_test <- function(samples) {
  is_true(samples$n >= 2 & is.finite(samples$mean) & is.finite(samples$sd))
}

judge <- function(tests, better, tolerance) {
  limit <- tolerance + slack
  sized <- !is.na(tests$estimate)
  moved <- tests$significant & (!sized | abs(tests$estimate) > limit)
  direction <- ifelse(sized, sign(tests$estimate), tests$direction)
  within <- tests$conf.low >= -limit &
    tests$conf.high <= limit &
    tests$conf.high > tests$conf.low &
    !is_true(tests$step > limit)
  verdict <- c("inconclusive", "equivalent")[1 + is_true(within)]
  moved <- which(moved)
  replace(verdict, moved, change_verdict(direction[moved], better[moved]))
}

shortage_note <- function(samples, phase) {
  join_notes(
    note_if(samples$n == 0, "No runs in phase \"%s\".", phase),
    note_if(
      samples$n == 1,
      "One run in phase \"%s\"; a test needs two.",
      phase
    ),
    note_if(
      !can_test(samples) & !samples$n %in% 0:1,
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
