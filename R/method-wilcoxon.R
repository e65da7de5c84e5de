# The Wilcoxon rank-sum test and the Hodges-Lehmann ratio, for all rows at once.
# They do not call wilcox.test(), whose handling of ties depends on R's version.
# `before` and `after` have the columns `start` and `n`, which point to `value`.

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

rank_statistics <- function(value, before, after) {
  ranks <- vctrs::new_data_frame(rank_samples(value, after, before))
  ranks$m <- as.double(after$n)
  ranks$n <- as.double(before$n)
  ranks$exact <- ranks$m < 50 & ranks$n < 50 & ranks$ties == 0
  ranks
}

rank_sd <- function(m, n, ties) {
  total <- m + n
  sqrt(pmax(0, m * n / 12 * (total + 1 - ties / (total * (total - 1)))))
}

# With `w = 0`, this is the smallest p-value that the samples' sizes allow.
wilcoxon_p <- function(ranks, w = ranks$w) {
  pairs <- ranks$m * ranks$n
  tail <- pmin(w, pairs - w)
  z <- pmin(0, tail + 0.5 - pairs / 2) / rank_sd(ranks$m, ranks$n, ranks$ties)
  one_sided <- replace(stats::pnorm(z), is.na(ranks$step), 1)
  exact <- ranks$exact
  one_sided[exact] <- for_distinct(
    stats::pwilcox,
    q = tail[exact],
    m = ranks$m[exact],
    n = ranks$n[exact]
  )
  pmin(1, 2 * one_sided)
}

# Where the interval starts among the sorted ratios; below 1 if it is unbounded.
# The interval holds the shifts that the test would not reject. Shifting one
# sample breaks its ties with the other, so only ties within a sample count
# here.
interval_position <- function(ranks, alpha) {
  sd <- rank_sd(ranks$m, ranks$n, ranks$ties_within)
  middle <- ranks$m * ranks$n / 2
  position <- floor(middle - stats::qnorm(1 - alpha / 2) * sd + 0.5)
  exact <- ranks$exact
  position[exact] <- for_distinct(
    function(m, n) stats::qwilcox(alpha / 2, m, n),
    m = ranks$m[exact],
    n = ranks$n[exact]
  )
  position
}

wilcoxon_test <- function(
  pairs,
  value,
  alpha,
  low = interval_position(pairs$ranks, alpha)
) {
  ranks <- pairs$ranks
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
