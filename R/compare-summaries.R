# The evidence that counts, means and standard deviations give.

summary_evidence <- function(index, pairs, rules) {
  samples <- summary_samples(index)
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
    no_doubts(nrow(index$key)),
    tests = tests,
    blocks = no_blocks(1)$table[c("n", "mean", "sd")],
    swings = slow_swings(order_moments(double(), c(0L, 0L))),
    replicates_before = before$n,
    replicates_after = after$n,
    losses = vctrs::data_frame(
      failed_before = before$failed,
      failed_after = after$failed,
      unplaced = 0L,
      shares = failure_shares(before$failed, before$n, after$failed, after$n)
    ),
    large_loss = note_if(loss > notable_loss_pct, "its mean lost %.0f%%", loss),
    mean_agrees = TRUE,
    replicate_note = NA_character_
  )
}

summary_samples <- function(index) {
  row <- match(seq_len(sample_count(index)), index$sample)
  count <- \(name) as.integer(column_or(index$runs, name, 0))[row] %|% 0L
  statistic <- function(name) {
    values <- convert_values(column_or(index$runs, name, NA), index$factor)
    finite_or_na(values)[row]
  }
  tibble(
    n = replace(as.integer(index$runs$n)[row], is.na(row), 0L),
    dropped = 0L,
    failed = count("n_failed"),
    mean = statistic("mean"),
    sd = statistic("sd"),
    median = statistic("median")
  )
}
