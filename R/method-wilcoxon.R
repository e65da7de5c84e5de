# The Wilcoxon rank-sum test and the Hodges-Lehmann ratio, for all rows at once.
# They do not call wilcox.test(), whose handling of ties depends on R's version.

method_wilcoxon <- function() {
  new_method(
    "wilcoxon",
    label = "Wilcoxon",
    title = "Wilcoxon's rank-sum test",
    estimate = "the Hodges-Lehmann ratio",
    applies = suits_ranks,
    run = wilcoxon_test,
    priority = 1,
    textbook = TRUE
  )
}

# A t-test needs spread, so only ranks can judge two constants.
suits_ranks <- function(pairs) {
  enough <- enough_for_ranks(pairs$before$n, pairs$after$n)
  pairs$replicated & (pairs$constant | (enough & !is_coarse(pairs$step)))
}

# Replicates that can be put in this many orders can reach a p-value of 0.001:
# 7 + 7 can, as can 20 + 4, but 6 + 6 cannot.
fewest_orders <- 2000
fewest_to_rank <- 4

enough_for_ranks <- function(n, m) {
  pmin(n, m) >= fewest_to_rank & choose(n + m, n) >= fewest_orders
}

rank_sd <- function(m, n, ties) {
  total <- m + n
  sqrt(pmax(0, m * n / 12 * (total + 1 - ties / (total * (total - 1)))))
}

# With `w = 0`, this is the smallest p-value that the samples' sizes allow.
wilcoxon_p <- function(ranks, w = ranks$w) {
  m <- ranks$m
  n <- ranks$n
  tail <- pmin(w, m * n - w)
  z <- pmin(0, tail + 0.5 - m * n / 2) / rank_sd(m, n, ranks$ties)
  one_sided <- replace(stats::pnorm(z), is.na(ranks$step), 1)
  at <- ranks$exact
  exact <- for_distinct(stats::pwilcox, q = tail[at], m = m[at], n = n[at])
  pmin(1, 2 * replace(one_sided, at, exact))
}

# Where the interval starts among the sorted ratios; below 1 if it is unbounded.
# The interval holds the shifts that the test would not reject. Shifting one
# sample breaks its ties with the other, so only ties within a sample count
# here.
interval_position <- function(ranks, alpha) {
  sd <- rank_sd(ranks$m, ranks$n, ranks$ties_within)
  middle <- ranks$m * ranks$n / 2
  position <- floor(middle - stats::qnorm(1 - alpha / 2) * sd + 0.5)
  at <- ranks$exact
  lowest <- \(m, n) stats::qwilcox(alpha / 2, m, n)
  position[at] <- for_distinct(lowest, m = ranks$m[at], n = ranks$n[at])
  position
}

wilcoxon_test <- function(pairs, value, alpha, low = NULL) {
  ranks <- pairs$ranks
  low <- low %||% interval_position(ranks, alpha)
  n_ratios <- ranks$m * ranks$n
  middle <- (n_ratios + 1) / 2
  position <- cbind(floor(middle), ceiling(middle), low, n_ratios + 1 - low)
  ln_ratio <- select_ln_ratios(value, pairs$after, pairs$before, position)
  all_equal <- is.na(ranks$step)
  vctrs::data_frame(
    estimate = percent_from_ln((ln_ratio[, 1] + ln_ratio[, 2]) / 2),
    conf.low = percent_from_ln(ln_ratio[, 3]),
    conf.high = percent_from_ln(ln_ratio[, 4]),
    statistic = ranks$w,
    p.value = wilcoxon_p(ranks),
    pair_medians(pairs, value),
    df = ranks$m + ranks$n - 2,
    direction = sign(ranks$w - n_ratios / 2),
    # Values that are all equal were tested, and showed no change.
    smallest_p = replace(wilcoxon_p(ranks, w = 0), all_equal, 0),
    step = pairs$step,
    note = join_notes(
      note_if(!pairs$positive, no_ratio_note),
      note_if(pairs$positive & low < 1, "Too few runs for a rank interval.")
    )
  )
}
