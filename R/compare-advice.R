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
  n <- 2 / (1 / before + 1 / after)
  n <- n * (reach * width / 2 / critical / distance)^2
  n <- pmax(ceiling(n), pmin(before, after) + 1, fewest_to_predict)
  known <- is_true(width > 0 & n < .Machine$integer.max)
  replace(needed, at[known], as.integer(n[known]))
}

# Single runs of blocks whose losses differ by more points are not paired.
most_uneven_pct <- 10

# An archive may have one run at each size or node count. No series can then be
# tested, but the sizes can be paired as blocks. Returns the `block` with which
# most series get a test, or `NULL`. Each candidate is tried, since sizes that
# ran in one job count as one block, and would settle nothing.
settling_block <- function(x, index, rules) {
  is_single <- is_untested(x) & x$n_before > 0 & x$n_after > 0
  if (rules$test != "auto" || mean(is_single) <= 0.5) {
    return(NULL)
  }
  key <- names(index$key)
  cost <- measured_loss(percent_from_ln(ln_change(x)), x$better)
  settles <- function(block) {
    rest <- index$key[setdiff(key, block)]
    if (fewest_sizes * vctrs::vec_unique_count(rest) > nrow(index$key)) {
      return(FALSE)
    }
    # One verdict on all the blocks would hide a large loss in only a few.
    group <- rank_rows(tibble(key_of(x)[names(rest)], .phase = x$phase))
    typical <- group_median(cost, group, max(group))[group]
    is_uneven <- cost > x$tolerance_pct & cost - typical > most_uneven_pct
    if (any(is_uneven, na.rm = TRUE)) {
      return(FALSE)
    }
    rules$block <- union(rules$block, block)
    paired <- index_runs(index$runs, names(rest))
    pairs <- pair_samples(paired, x$baseline_phase[1])
    trial <- gather_evidence(paired, pairs, rules)
    is_tested <- trial$blocks$n >= fewest_sizes & !is.na(trial$tests$p.value)
    mean(is_tested & !overrules_any(trial$doubts)) > 0.5
  }
  # Readers write a message's size in `config`.
  blocks <- intersect(c("size", "nodes", "host", "config"), key)
  block <- hold_notices(null_if_refused(Find(settles, blocks)))$value
  if (!is.null(block)) union(rules$block, block)
}

# As from Slurm's record of users' jobs.
many_thin_series <- 200
few_replicates <- 20

# The one piece of advice that helps most, and then what the runs rule out.
comparison_advice <- function(x, with_command = FALSE) {
  fewest <- pmin(x$replicates_before, x$replicates_after)
  once <- sum(is_untested(x) & fewest == 1 & !x$more_failed)
  block <- result_part(x, "block")
  is_thin <- nrow(x) >= many_thin_series &&
    stats::median(fewest) < few_replicates
  is_settled <- once > 0 && !is.null(block)
  advice <- if (is_settled) {
    "To get verdicts, pair the runs of the same {block}:
     {setting('block', block)}"
  } else if (is_thin) {
    "Most of these series have few runs, so a loss that they all share is hard
     to see in any one. If the runs have times,
     {in_terms('summarise_machine()', '--machine')} gives one number for the
     whole machine."
  } else if (once > 0 && all(x$unit %in% machine_unit)) {
    "The whole machine has one value a day, so it needs several days in each
     phase."
  } else if (once > 0) {
    "To test {once} series with one run or job in a phase, run
     {fewest_to_predict} separate jobs in each phase."
  }
  c(
    if (!is.null(advice)) plain_sentence(advice),
    if (is_settled && with_command) command_with("block", block),
    ruled_out_sentence(x)
  )
}

# Nobody is reassured to hear that a loss is no larger than this many percent.
largest_useful_bound <- 50

# An inconclusive series still tells how large its loss can be at most. One that
# holds the gate, has a doubt or lost more runs is left out, since its interval
# may not be the whole story.
ruled_out_sentence <- function(x) {
  interval <- shown_interval(x)
  most <- largest_loss_allowed(interval$low, interval$high, x$better)
  bounded <- shown_verdict(x) == "inconclusive" &
    is_true(interval$high > interval$low & most <= largest_useful_bound) &
    !x$gate_status %in% 3L &
    is.na(x$doubt) &
    !too_many_lost(x$lost_pct)
  if (!any(bounded)) {
    return(NULL)
  }
  limit <- pmax(0, ceiling(10 * most[bounded]) / 10)
  half <- stats::quantile(limit, 0.5, type = 1, names = FALSE)
  paste0(
    "In ",
    format_count(sum(bounded)),
    " series where the runs cannot tell, they still rule out a typical loss ",
    sprintf("of over %.1f%%", max(limit)),
    if (length(limit) > 2 && half < max(limit)) {
      sprintf(", and in half of those one of over %.1f%%", half)
    },
    "."
  )
}
