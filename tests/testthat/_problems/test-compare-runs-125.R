# Extracted from test-compare-runs.R:125

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "perfshift", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
runs <- two_phases(1:3, 4:6, app = "{stop()}")
summaries <- summarise_runs(runs)
expect_snapshot(error = TRUE, {
  compare_runs(1:3)
  compare_runs(runs[0, ])
  compare_runs(runs["value"])
  compare_runs(transform(runs, value = as.character(value)))
  compare_runs(runs, baseline = "old")
  compare_runs(runs[1:3, ])
  compare_runs(runs, by = "queue")
  compare_runs(runs, by = "phase")
  compare_runs(runs, alpha = 5)
  compare_runs(runs, tolerance = -1)
  compare_runs(transform(runs, better = "up"))
  compare_runs(transform(runs, better = c("lower", "higher")))
  compare_runs(transform(runs, method = "a"), by = "method")
  compare_summaries(summaries, test = "wilcoxon")
  compare_summaries(rbind(summaries, summaries))
  compare_summaries(transform(summaries, sd = -1))
  format_comparison(runs)
})
