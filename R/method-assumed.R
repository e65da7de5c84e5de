# A normal test from the user's own number for the noise, where the runs give
# none.

method_assumed <- function() {
  new_method(
    "assumed",
    label = "Assumed",
    title = "a normal test with the noise that was given",
    estimate = "the ratio of the geometric means",
    applies = function(pairs) {
      few_and_constant <- pairs$constant &
        !enough_for_ranks(pairs$before$n, pairs$after$n)
      untestable <- ifelse(
        pairs$blocked,
        pairs$blocks$n == 1,
        pairs$positive & (!pairs$replicated | few_and_constant)
      )
      untestable & !is.na(pairs$noise)
    },
    run = assumed_test,
    priority = 3
  )
}

assumed_test <- function(pairs, value, alpha) {
  # A pair in blocks has one block, which is worth one run on each side.
  values <- pair_medians(pairs, value)
  ln_ratio <- pairs$blocks$mean
  shares <- rep(2, nrow(pairs))

  plain <- !pairs$blocked
  before <- pairs$before[plain, ]
  after <- pairs$after[plain, ]
  ln_means <- lapply(list(before, after), \(side) ln_moments(value, side)$mean)
  values[plain, ] <- lapply(ln_means, exp)
  ln_ratio[plain] <- ln_means[[2]] - ln_means[[1]]
  shares[plain] <- 1 / before$n + 1 / after$n
  test <- ratio_t_test(ln_ratio, pairs$noise / 100 * sqrt(shares), Inf, alpha)
  note <- "The noise is assumed to be %.15g%%, not measured."
  tibble(test, values, step = NA_real_, note = sprintf(note, pairs$noise))
}
