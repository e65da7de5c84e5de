# A normal test from the user's own figure for the noise, where the runs give
# none.

method_assumed <- function() {
  new_method(
    "assumed",
    label = "Assumed",
    title = "a normal test with the noise that was given",
    estimate = "the ratio of the geometric means",
    applies = function(pairs) {
      untestable <- ifelse(
        pairs$blocked,
        pairs$blocks$n == 1,
        pairs$positive & (!pairs$replicated | (pairs$constant & pairs$too_few))
      )
      untestable & !is.na(pairs$noise)
    },
    run = function(pairs, value, alpha) {
      log_ratio <- pairs$blocks$mean
      shares <- rep(2, nrow(pairs))
      plain <- pairs[!pairs$blocked, ]
      log_ratio[!pairs$blocked] <- moments_of_logs(value, plain$after)$mean -
        moments_of_logs(value, plain$before)$mean
      shares[!pairs$blocked] <- 1 / plain$before$n + 1 / plain$after$n
      log_t_test(
        log_ratio,
        pairs$noise / 100 * sqrt(shares),
        Inf,
        alpha,
        sprintf(
          "The noise is assumed to be %.15g%%, not measured.",
          pairs$noise
        )
      )
    },
    priority = 3
  )
}
