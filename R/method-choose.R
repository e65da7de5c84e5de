# Chooses each pair of samples' test, and runs it.

# One row for each pair:
# * `before` and `after`, whose `start` and `n` point into the sorted values;
# * `ranks`, from `rank_statistics()`;
# * `step`, the values' rounding in percent, and `too_few`, whether even the most
#   extreme ranks would not be significant.
pair_facts <- function(value, before, after, rules) {
  ranks <- rank_statistics(value, before, after)
  smallest_p <- wilcoxon_p(ranks, w = 0)
  vctrs::data_frame(
    before = before,
    after = after,
    ranks = ranks,
    step = step_percent(ranks$ties > 0, ranks$step, ranks$centre),
    too_few = smallest_p > lone_alpha(rules, nrow(ranks)) & !is.na(ranks$step)
  )
}

test_samples <- function(value, before, after, rules) {
  pairs <- pair_facts(value, before, after, rules)
  methods <- test_methods()
  chosen <- rep(rules$test, nrow(pairs))
  for (method in methods) {
    chosen[chosen == "auto" & method$applies(pairs)] <- method$name
  }
  rows <- lapply(methods, \(method) which(chosen == method$name))
  tests <- Map(
    function(method, rows) {
      own <- vctrs::vec_slice(pairs, rows)
      tibble(method$run(own, value, rules$alpha), method = method$name)
    },
    methods,
    rows
  )
  vctrs::list_unchop(unname(tests), indices = unname(rows))
}

# The p-value that one change among `n` tests needs to stay significant.
lone_alpha <- function(rules, n) {
  tiny <- 2^-100
  # Hommel's method takes quadratic time, and treats a lone change as Holm's.
  adjust <- if (rules$adjust == "hommel") "holm" else rules$adjust
  rules$alpha * tiny / stats::p.adjust(tiny, adjust, n = max(n, 1))
}
