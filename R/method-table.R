# The statistical tests. Each is a function `method_<name>()` in a file of its
# own, and is found by that name.

# Both functions are given `pairs`, from `pair_facts()`.
#
# * `label` names the test, `title` does so in a sentence, and `estimate` says
#   what its estimate is.
# * `applies(pairs)` says for which pairs `test = "auto"` should choose it. Of
#   several that apply, the highest `priority` wins.
# * `run(pairs, value, alpha)` returns a tibble of `estimate`, `conf.low`,
#   `conf.high`, `statistic`, `p.value`, `direction` (+1 or -1), `note`,
#   `too_few` (no change could be significant) and `step` (in percent, where
#   the values' rounding may hide a change).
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
  list(
    name = name,
    label = label,
    title = title,
    estimate = estimate,
    applies = applies,
    run = run,
    priority = priority,
    textbook = textbook
  )
}

test_methods <- function() {
  find_parts("method_")
}

# What `test` may be.
named_tests <- function() {
  c("auto", names(Filter(\(method) method$textbook, test_methods())))
}

# One field, such as "label", of the methods named.
describe_methods <- function(names, field) {
  unname(vapply(test_methods(), `[[`, "", field)[names])
}

# What `run()` returns for a log ratio whose error follows a t distribution.
log_t_test <- function(log_ratio, std_error, df, alpha, note = NA_character_) {
  statistic <- finite_or_na(log_ratio / std_error)
  margin <- stats::qt(1 - alpha / 2, df) * std_error
  tibble(
    estimate = percent_from_log(log_ratio),
    conf.low = percent_from_log(log_ratio - margin),
    conf.high = percent_from_log(log_ratio + margin),
    statistic = statistic,
    p.value = 2 * stats::pt(-abs(statistic), df),
    direction = sign(log_ratio),
    note = note,
    too_few = FALSE,
    step = NA_real_
  )
}

# The `mean` and `sd` of the logs of each of `samples`.
moments_of_logs <- function(value, samples) {
  own <- sample_members(value, samples)
  sort_groups(log(own$value), own$sample, nrow(samples))[c("mean", "sd")]
}

sample_members <- function(value, samples) {
  list(
    value = value[sequence(samples$n, samples$start + 1L)],
    sample = rep(seq_len(nrow(samples)), samples$n)
  )
}

# Each value's rank within its group. Tied values share their mean rank.
mid_ranks <- function(x, group) {
  both <- vctrs::data_frame(group = group, x = x)
  (vctrs::vec_rank(both) + vctrs::vec_rank(both, ties = "max")) /
    2 -
    (vctrs::vec_rank(group) - 1)
}
