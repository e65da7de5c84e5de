# The evidence that counts, means and standard deviations give.

summary_evidence <- function(index, pairs, rules) {
  samples <- sample_summaries(index)
  before <- vctrs::vec_slice(samples, pairs$before)
  after <- vctrs::vec_slice(samples, pairs$after)
  testable <- can_test(before) & can_test(after)
  tests <- welch_test(before[testable, ], after[testable, ], rules$alpha)
  tests <- restore_rows(tibble(tests, method = "welch"), testable)
  tests$widening <- ifelse(is.na(tests$p.value), NA_real_, 1)

  # Summaries do not show single runs, so the means must stand for them.
  change <- percent_change(before$mean, after$mean)
  loss <- measured_loss(change, index$better[pairs$series])
  new_evidence(
    index,
    pairs,
    samples,
    doubts = vctrs::vec_slice(summary_doubt(index), pairs$series),
    tests = tests,
    blocks = no_blocks(1)$table,
    swings = slow_swings(order_moments(double(), c(0L, 0L))),
    replicates_before = before$n,
    replicates_after = after$n,
    large_loss = note_if(loss > notable_loss_pct, "its mean lost %.0f%%", loss),
    mean_agrees = TRUE,
    replicate_note = NA_character_
  )
}
