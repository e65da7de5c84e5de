# The statistical tests. Each is a function `method_<name>()` in a file of its
# own, and is found by that name.

# Both functions are given `pairs`, from `pair_facts()`.
#
# * `label` names the test, `title` does so in a sentence, and `estimate` says
#   what its estimate is.
# * `applies(pairs)` says for which pairs `test = "auto"` should choose it. Of
#   several that apply, the highest `priority` wins.
# * `run(pairs, value, alpha)` returns a data frame with the columns of
#   `no_tests()`, apart from `method`.
# * A `textbook` test can be asked for by name, and then takes the runs as
#   given.
new_method <- function(
  name,
  label,
  title,
  estimate,
  applies,
  run,
  priority,
  textbook = FALSE
) {
  as.list(environment())
}

# What is known of a test once it has run. Besides broom's columns:
# * `value_before` and `value_after` are the typical values of the two phases;
# * `df` gives the degrees of freedom, and `direction` is +1 or -1;
# * `smallest_p` is the p-value of the largest possible change. It is above zero
#   for ranks, since few runs can be put in only so many orders;
# * `step` is the values' rounding in percent, where that may hide a change.
no_tests <- function() {
  broom <- c("estimate", "conf.low", "conf.high", "statistic", "p.value")
  ours <- c("value_before", "value_after", "df", "direction", "smallest_p")
  numbers <- rlang::rep_named(c(broom, ours, "step"), list(double()))
  vctrs::data_frame(!!!numbers, note = character(), method = character())
}

# What `test` may be.
named_tests <- function() {
  c("auto", names(Filter(\(method) method$textbook, test_methods)))
}

# One field, such as "label", of the methods named.
test_field <- function(names, field) {
  unname(vapply(test_methods, `[[`, "", field)[names])
}

# The test of a ratio whose logarithm has an error that follows a t
# distribution.
ratio_t_test <- function(ln_ratio, std_error, df, alpha) {
  test <- t_inference(ln_ratio, std_error, df, 1 - alpha)
  ends <- c("estimate", "conf.low", "conf.high")
  vctrs::data_frame(
    !!!lapply(test[ends], percent_from_ln),
    test[c("statistic", "p.value")],
    df = as.double(df),
    direction = sign(ln_ratio),
    smallest_p = 0
  )
}

t_inference <- function(estimate, std_error, df, confidence) {
  margin <- critical_t(1 - confidence, df) * std_error
  statistic <- finite_or_na(estimate / std_error)
  vctrs::data_frame(
    estimate = estimate,
    std.error = std_error,
    conf.low = estimate - margin,
    conf.high = estimate + margin,
    statistic = statistic,
    p.value = 2 * stats::pt(-abs(statistic), df)
  )
}

critical_t <- function(alpha, df) {
  on_distinct(df, \(df) stats::qt(1 - alpha / 2, df))
}

sample_members <- function(value, samples) {
  list(
    value = value[sequence(samples$n, samples$start + 1L)],
    sample = rep(seq_along(samples$n), samples$n)
  )
}

# The typical values for a test that compares ranks or blocks.
pair_medians <- function(pairs, value) {
  median_of <- \(side) sample_quantile(c(list(value = value), side), 0.5)
  vctrs::data_frame(
    value_before = median_of(pairs$before),
    value_after = median_of(pairs$after)
  )
}

# Each value's rank within its group. Tied values share their mean rank.
mid_ranks <- function(x, group) {
  both <- vctrs::data_frame(group = group, x = x)
  lowest <- vctrs::vec_rank(both, ties = "min")
  highest <- vctrs::vec_rank(both, ties = "max")
  in_earlier_groups <- vctrs::vec_rank(group) - 1
  (lowest + highest) / 2 - in_earlier_groups
}
