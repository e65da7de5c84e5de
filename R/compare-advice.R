# What would settle the questions that a comparison leaves open.

# The chance that the replicates advised do settle it.
advised_power <- 0.8

# For the `open` pairs, about how many replicates each phase needs. An estimate
# beyond the tolerance must be told from zero, and one within it from its edge.
replicates_to_settle <- function(x, open, rules) {
  needed <- rep(NA_integer_, nrow(x))
  n_tests <- sum(!is.na(x$p.value))
  at <- which(open)
  tests <- vctrs::vec_slice(x[c("estimate", "conf.low", "conf.high")], at)
  before <- x$replicates_before[at]
  after <- x$replicates_after[at]

  width <- ln_from_percent(tests$conf.high) - ln_from_percent(tests$conf.low)
  # Fieller's interval can reach below a ratio of zero.
  upper <- ln_from_percent(tests$conf.high) - ln_from_percent(tests$estimate)
  width <- finite_or_na(width) %|% (2 * upper)
  critical <- critical_t(rules$alpha, pmax(1, before + after - 2))
  size <- abs(ln_from_percent(tests$estimate))
  edge <- ln_from_percent(x$tolerance_pct[at])
  beyond <- size > edge
  # Near the edge, no count of runs would settle it for certain.
  distance <- ifelse(beyond, size, pmax(edge - size, edge / 2))
  alpha <- ifelse(beyond, lone_alpha(rules, n_tests), rules$alpha)
  reach <- stats::qnorm(1 - alpha / 2) + stats::qnorm(advised_power)
  n <- 2 /
    (1 / before + 1 / after) *
    (reach * width / 2 / critical / distance)^2
  n <- pmax(ceiling(n), pmin(before, after) + 1, fewest_to_predict)
  known <- is_true(width > 0 & n < .Machine$integer.max)
  replace(needed, at[known], as.integer(n[known]))
}

# As from Slurm's record of users' jobs.
many_thin_series <- 200
few_replicates <- 20

# Sentences, for any rows of a comparison.
comparison_advice <- function(x) {
  fewest <- pmin(x$replicates_before, x$replicates_after)
  once <- sum(is_untested(x) & fewest == 1 & !x$more_failed)
  pooled <- unique(x$pooled[!is.na(x$pooled)])
  advice <- c(
    if (nrow(x) >= many_thin_series && stats::median(fewest) < few_replicates) {
      "Most of these series have few runs, so a loss that they all share is hard
       to see in any one. If the runs have times,
       {in_terms('summarise_machine()', '--machine')} gives one number for the
       whole machine."
    },
    if (once > 0 && all(x$unit %in% machine_unit)) {
      "The whole machine has one value a day, so it needs several days in each
       phase."
    } else if (once > 0) {
      "To test {once} series with one run or job in a phase, run
       {fewest_to_predict} separate jobs in each phase. Or give the run-to-run
       noise in percent, if you know it: {setting('noise', 2)}."
    },
    if (length(pooled) > 0) {
      "{setting('block', pooled[1])} would compare like with like, and sees
       smaller changes."
    }
  )
  env <- environment()
  c(
    vapply(advice, \(text) plain_sentence(text, env), "", USE.NAMES = FALSE),
    ruled_out_sentence(x)
  )
}

# An inconclusive series still tells how large its loss can be at most. One that
# holds the gate or lost more runs is left out, since its interval may not be
# the whole story.
ruled_out_sentence <- function(x) {
  interval <- shown_interval(x)
  most <- largest_loss_allowed(interval$low, interval$high, x$better)
  open <- shown_verdict(x) == "inconclusive"
  bounded <- open &
    is_true(interval$high > interval$low) &
    !x$gate_status %in% 3L &
    !too_many_lost(x$lost_pct)
  if (!any(bounded)) {
    return(NULL)
  }
  limit <- pmax(0, ceiling(10 * most[bounded]) / 10)
  half <- stats::quantile(limit, 0.5, type = 1, names = FALSE)
  paste0(
    "In ",
    if (sum(bounded) < sum(open)) paste(format_count(sum(bounded)), "of "),
    "the ",
    if (sum(open) > 1) paste0(format_count(sum(open)), " "),
    sprintf(
      "inconclusive series, the runs rule out a loss of over %.1f%%",
      max(limit)
    ),
    if (length(limit) > 2 && half < max(limit)) {
      sprintf(", and in half of them one of over %.1f%%", half)
    },
    "."
  )
}

plain_sentence <- function(text, env) {
  text <- cli::format_inline(text, .envir = env, keep_whitespace = FALSE)
  cli::ansi_strip(text)
}
