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
new_method <- function(name, label, title, estimate, applies, run, priority) {
  list(
    name = name,
    label = label,
    title = title,
    estimate = estimate,
    applies = applies,
    run = run,
    priority = priority
  )
}

test_methods <- function() {
  find_parts("method_")
}

# One field, such as "label", of the methods named.
describe_methods <- function(names, field) {
  unname(vapply(test_methods(), `[[`, "", field)[names])
}
