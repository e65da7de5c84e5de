# One new run, against the range that the baseline predicts for it.

# With fewer runs, the baseline's spread is little more than a guess.
fewest_to_predict <- 5

method_prediction <- function() {
  new_method(
    "prediction",
    label = "Prediction",
    title = "a prediction interval for one new run",
    estimate = "its ratio to the baseline's geometric mean",
    applies = function(pairs) {
      !pairs$blocked &
        pairs$positive &
        pairs$after$n == 1 &
        pairs$before$n >= fewest_to_predict &
        pairs$before$sd > 0
    },
    run = function(pairs, value, alpha) {
      logs <- moments_of_logs(value, pairs$before)
      test <- log_t_test(
        log(pairs$after$mean) - logs$mean,
        logs$sd * sqrt(1 + 1 / pairs$before$n),
        pairs$before$n - 1,
        alpha,
        "One new run is set against the baseline's spread."
      )
      test$step <- pairs$step
      test
    },
    priority = 4
  )
}
