# A quick form of bench/scenarios.R, on simulated noise.

for (nights in c(12, 30, 90)) {
  test_that(paste("no loss passes for steady after", nights, "nights"), {
    withr::local_seed(nights)
    runs <- nightly(100 * exp(0.01 * correlated_noise(nights, 100, 0.3)))
    runs <- transform(
      runs,
      app = as.character(app),
      night = 1:nights,
      better = "lower"
    )
    # Half of the series are rates.
    runs$better[seq_len(nrow(runs) / 2)] <- "higher"
    runs$unit <- NULL
    passed <- vctrs::vec_rbind(!!!lapply(scenarios, share_passed, runs))
    expect_gte(passed$status[1], 96)
    # Twelve correlated runs are at times too few to show that a target is met.
    expect_gte(passed$targets[1], if (nights > 12) 96 else 80)
    losses <- c(
      doublings(nights),
      grep("crash|silent|run double|15%", names(scenarios), value = TRUE)
    )
    is_loss <- names(scenarios) %in% losses
    expect_lte(max(passed$status[is_loss]), 1)
    expect_lte(max(passed$targets[is_loss]), 1)
    expect_lte(
      max(passed$watch[grep("last.*(double|crash)|step to", names(scenarios))]),
      1
    )
    if (nights > 12) {
      expect_lte(passed$status[names(scenarios) == "a step of 10%"], 7)
    }
  })
}
