# Welch's test on logarithms, for runs that are too few for ranks.

method_log_t <- function() {
  new_method(
    "log-t",
    label = "Log t",
    title = "a t-test on logarithms",
    estimate = "the ratio of the geometric means",
    applies = function(pairs) {
      pairs$replicated & pairs$positive & !is_coarse(pairs$step)
    },
    run = ln_t_test,
    priority = 0.5
  )
}

# Two close runs do not show that the noise has gone, so the shorter phase is
# given the longer one's variance if its own is smaller, or is unknown because
# it has one run.
ln_t_test <- function(pairs, value, alpha) {
  before <- ln_moments(value, pairs$before)
  after <- ln_moments(value, pairs$after)
  n <- pairs$before$n
  m <- pairs$after$n
  longer <- ifelse(n > m, before$sd, after$sd)
  shorter <- ifelse(n > m, after$sd, before$sd)
  borrows <- n != m & !is_true(shorter >= longer)
  variances <- cbind(before$sd^2 / n, after$sd^2 / m)
  variance <- ifelse(borrows, longer^2 * (1 / n + 1 / m), rowSums(variances))
  df <- ifelse(borrows, pmax(n, m) - 1, welch_df(variances, cbind(n, m) - 1))
  df[n == 3 & m == 3 & lie_far_apart(pairs, value)] <- student_df
  vctrs::data_frame(
    ratio_t_test(after$mean - before$mean, sqrt(variance), df, alpha),
    value_before = exp(before$mean),
    value_after = exp(after$mean),
    step = pairs$step,
    note = NA_character_
  )
}

# Three runs often look much steadier than three others by chance. Welch's test
# then has only 2 degrees of freedom, and among many series it misses a plain
# loss, such as from 100, 101, 102 to 111, 111.1, 111.2. So 3 + 3 runs that lie
# far apart get Student's degrees of freedom. Closer ones keep Welch's, since
# Student's would give those too many false verdicts on real noise.
student_df <- 4

# Whether the gap between the phases is over twice the range of each, on logs.
lie_far_apart <- function(pairs, value) {
  least <- \(side) log(value[side$start + 1])
  most <- \(side) log(value[side$start + side$n])
  before <- pairs$before
  after <- pairs$after
  gap <- pmax(least(after) - most(before), least(before) - most(after))
  gap > 2 * pmax(most(before) - least(before), most(after) - least(after))
}
