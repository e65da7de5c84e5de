# Assembles a comparison: from cells and their tests to verdicts and notes.

# `cells` has `n`, `dropped`, `mean`, `sd` and `median`. `run_tests` is given
# the two sides of the rows that can be tested.
compare_cells <- function(
  index,
  pairs,
  cells,
  rules,
  run_tests,
  call = caller_env()
) {
  before <- vctrs::vec_slice(cells, pairs$before)
  after <- vctrs::vec_slice(cells, pairs$after)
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
  cell_phase <- index$phases[cell_grid(index)$phase]
  note <- index$note[pairs$series] %|%
    join_notes(
      shortage_note(before, cell_phase[pairs$before]),
      shortage_note(after, cell_phase[pairs$after]),
      tests$note,
      doubt_note(tests, change, verdict, rules$tolerance),
      dropped_note(before$dropped + after$dropped),
      index$caution[pairs$series]
    )

  side <- function(cells, name) {
    columns <- c("n", "mean", "sd", "median")
    stats::setNames(cells[columns], paste0(columns, "_", name))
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
    note = note
  )
  with_key(vctrs::vec_slice(index$key, pairs$series), own, call) |>
    new_result("perfshift_comparison")
}

can_test <- function(cells) {
  is_true(cells$n >= 2 & is.finite(cells$mean) & is.finite(cells$sd))
}

verdicts <- c("worse", "better", "changed", "equivalent", "inconclusive")

# The word for a real change in `direction`, which is +1 or -1.
change_verdict <- function(direction, better) {
  cost <- direction * cost_sign(better)
  c("worse", "better", "changed")[match(cost, c(1, -1), nomatch = 3)]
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

shortage_note <- function(cells, phase) {
  join_notes(
    note_if(cells$n == 0, "No runs in phase \"%s\".", phase),
    note_if(cells$n == 1, "One run in phase \"%s\"; a test needs two.", phase),
    note_if(
      !can_test(cells) & !cells$n %in% 0:1,
      "No usable count, mean or sd in phase \"%s\".",
      phase
    )
  )
}

dropped_note <- function(dropped) {
  join_notes(
    note_if(dropped == 1, "Left out 1 value that is not finite."),
    note_if(dropped > 1, "Left out %d values that are not finite.", dropped)
  )
}

too_few_note <- "Too few runs for ranks to reach alpha after adjustment."

doubt_note <- function(tests, change, verdict, tolerance) {
  coarse <- is_true(tests$step > tolerance + slack & !is.na(tests$estimate))
  join_notes(
    note_if(tests$too_few & !tests$significant, too_few_note),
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

# Rows in which no change, however large, could have been found.
lacks_evidence <- function(comparison) {
  is.na(comparison$p.value) | grepl(too_few_note, comparison$note, fixed = TRUE)
}

comparison_columns <- c(
  "phase",
  "unit",
  "better",
  "n_before",
  "mean_before",
  "sd_before",
  "median_before",
  "n_after",
  "mean_after",
  "sd_after",
  "median_after",
  "change_pct",
  "estimate",
  "conf.low",
  "conf.high",
  "method",
  "statistic",
  "p.value",
  "p.adjusted",
  "significant",
  "verdict",
  "note"
)

check_comparison <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (is.data.frame(x) && !"verdict" %in% names(x)) {
    abort(
      c(
        "{.arg {arg}} is not a comparison: it has no column {.field verdict}.",
        i = "Make one with {.fn compare_runs} or {.fn compare_summaries}."
      ),
      "column",
      call = call
    )
  }
  check_table(x, comparison_columns, arg = arg, call = call)
}

# How bad each row's change is, as a log ratio. Unknown directions count as bad.
change_cost <- function(comparison) {
  change <- dplyr::coalesce(comparison$estimate, comparison$change_pct)
  size <- log1p(pmax(change, -100) / 100)
  dplyr::coalesce(size * cost_sign(comparison$better), abs(size))
}

# Findings first, and the costliest first among those of one verdict.
worst_first <- function(comparison) {
  urgency <- c("worse", "changed", "better", "inconclusive", "equivalent")
  cost <- change_cost(comparison)
  cost <- ifelse(comparison$verdict == "better", -cost, cost)
  comparison[order(match(comparison$verdict, urgency), -cost), ]
}
