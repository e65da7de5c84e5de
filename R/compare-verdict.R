# From the evidence on all pairs to a comparison, with its verdicts.

# `index` must have been made with `rules$tolerance`, and without the columns of
# `rules$block`.
compare_index <- function(index, baseline, rules, call = caller_env()) {
  rules <- rules_for_runs(rules, index$runs)
  check_block(index$runs, rules$block, call)
  pairs <- pair_samples(index, baseline, call)
  warn_unpaired(index, pairs)
  announce_resources(index$runs, index$resources)
  announce_context(index$runs)
  x <- conclude(gather_evidence(index, pairs, rules), rules, call)
  block <- settling_block(x, index, rules)
  structure(x, parts = if (!is.null(block)) list(block = block))
}

conclude <- function(evidence, rules, call = caller_env()) {
  evidence <- in_size_order(evidence)
  tests <- adjust_tests(evidence, rules)
  finding <- test_findings(tests, evidence, rules$in_rounds)
  hides_tail <- finding == "equivalent" & !evidence$mean_agrees
  finding[hides_tail] <- "inconclusive"
  x <- comparison_columns(evidence, tests, finding, rules)

  change <- x$estimate %|% percent_change(x$mean_before, x$mean_after)
  failures <- pair_failure_doubt(evidence$losses, rules$alpha, rules$adjust)
  # Among noisy runs, a large gain may be chance.
  is_sure <- finding == "better" |
    is_true(abs(x$median_after - x$median_before) > 5 * x$sd_before)
  judged <- judge(
    finding,
    list(
      failures,
      evidence$doubts,
      too_good_doubt(is_sure & is_too_good(change, x$better)),
      if (!is.null(evidence[["unsteady"]])) {
        is_paired <- x$method %in% "paired"
        unsteady_doubt(evidence$unsteady, change, x$tolerance_pct, is_paired)
      }
    ),
    lacking = lacking_evidence(x, rules$margin, evidence),
    # One slow run may be a bad hour, unless the user vouches for the noise.
    unconfirmed = note_if(
      x$method %in% "prediction" & is.null(rules$noise %||% rules$margin),
      "is worse in one new run; run it again to confirm"
    )
  )
  x[judged_columns] <- judged[judged_columns]
  x$doubt <- doubt_text(judged)
  x$cost_pct <- cost_percent(ln_change(x), x$better)
  x$more_failed <- !is.na(failures$reason)

  tail <- tail_note(evidence, tests, hides_tail, x$verdict)
  tail[rules$test != "auto"] <- NA
  x$note <- comparison_notes(evidence, tests, x, tail)
  # More runs do not cure a tail, lost runs or a doubt.
  open <- finding == "inconclusive" & is.na(tail) & is.na(judged$note)
  open <- open & !is_too_coarse(tests, x$tolerance_pct)
  x$n_needed <- replicates_to_settle(x, open, rules)
  own <- x[comparison_shape$columns]
  new_result("comparison", evidence$key, own, 1 - rules$alpha, call)
}

comparison_columns <- function(evidence, tests, verdict, rules) {
  before <- evidence$before
  after <- evidence$after
  formula <- rules$difference
  side <- function(samples, name) {
    columns <- c("n", "mean", "sd", "median")
    stats::setNames(samples[columns], paste0(columns, "_", name))
  }
  is_bare <- is.na(tests$estimate)
  tests$value_before[is_bare] <- before$mean[is_bare]
  tests$value_after[is_bare] <- after$mean[is_bare]
  vctrs::data_frame(
    evidence[c("phase", "unit", "better", "size", "node_hours")],
    pooled = evidence$doubts$pooled,
    evidence[c("replicates_before", "replicates_after")],
    evidence$losses[c("failed_before", "failed_after")],
    lost_pct = evidence$losses$shares$rise,
    evidence$swings,
    side(before, "before"),
    side(after, "after"),
    tests[intersect(names(tests), comparison_shape$columns)],
    change_pct = percent_change(before$mean, after$mean, difference = formula),
    verdict = verdict,
    testable = !is.na(tests$p.value) & !(tests$too_few & !tests$significant),
    baseline_phase = evidence$baseline,
    tolerance_pct = evidence$tolerance,
    change_formula = formula,
    conf_level = 1 - rules$alpha
  )
}

# The word that each test's result would get if there were no doubts.
test_findings <- function(tests, evidence, in_rounds) {
  tolerance <- evidence$tolerance
  # The direction of a real change, 0 for none that matters, or else `NA`.
  # Rounds are read as `measure_runs()` read them when it stopped.
  if (in_rounds) {
    outcome <- rounds_outcome(tests, tolerance)
  } else {
    sized <- !is.na(tests$estimate)
    beyond <- !sized | abs(tests$estimate) > tolerance + slack
    within <- is_within(tests, tolerance) &
      tests$conf.high > tests$conf.low &
      !is_too_coarse(tests, tolerance)
    moved <- which(tests$significant & beyond)
    outcome <- replace(rep(NA_real_, nrow(tests)), which(within), 0)
    direction <- sign(tests$estimate) %|% as.double(tests$direction)
    outcome[moved] <- direction[moved]
  }
  finding <- change_verdict(outcome, evidence$better)
  finding[which(outcome == 0)] <- "equivalent"
  replace(finding, is.na(outcome), "inconclusive")
}
