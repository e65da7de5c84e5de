# The typical value of each sample, with its error: the mean of the replicates
# without their lowest and highest fifth. One stalled job in five then moves
# nothing, and with four replicates or fewer it is their plain mean.

trimmed_share <- 0.2

# For each sample of the index: the counts `n`, `replicates` and `failed`, the
# share of runs that were lost (`lost_pct`), and what `trimmed_means()` gives.
# A run of unknown phase is held against every phase. A summary has only its
# mean to offer.
typical_samples <- function(index) {
  if (is_summary(index$runs)) {
    given <- sample_summaries(index)
    n <- given$n %|% 0L
    typical <- tibble(
      replicates = n,
      typical = given$mean,
      std_error = given$sd / sqrt(n),
      df = replace(n - 1, n < 2, NA)
    )
  } else {
    n <- sort_samples(index)$n
    typical <- trimmed_means(replicates_in_order(index), sample_count(index))
  }
  losses <- sample_losses(index)
  lost <- losses$weight + losses$unplaced_weight
  failed <- losses$failed + losses$unplaced
  tibble(n, failed, lost_pct = 100 * lost / pmax(lost + n, slack), typical)
}

# The replicates, sample by sample, with their `position` in time, or else by
# run number. It is `NA` in a sample whose order is not known.
replicates_in_order <- function(index) {
  replicates <- phase_replicates(index)
  when <- times_or_na(index$runs)[replicates$row]
  if (!all(is.na(when))) {
    position <- match(replicates$row, order_runs(index))
  } else {
    run <- index$runs[["run"]]
    position <- when <- if (is.numeric(run)) run[replicates$row] else when
  }
  sample <- replicates$sample
  size <- sample_count(index)
  known <- group_distinct(when, sample, size) >= fewest_in_order &
    tabulate(sample[is.na(when)], size) == 0
  replicates$position <- replace(as.double(position), !known[sample], NA)
  replicates[order(sample, replicates$position), ]
}

# For each sample, the lag-1 autocorrelation of the ranks of its `replicates`.
# It is `NA` if their order is not known.
lag_one <- function(replicates, n_samples) {
  placed <- replicates[!is.na(replicates$position), ]
  n <- tabulate(placed$sample, n_samples)
  lag <- order_moments(placed$value, n)$lag
  replace(unbiased_rho(lag, n), n < fewest_in_order, NA)
}

# How many times the variance of a sample's mean grows because neighbouring
# `replicates` are alike. Under ten of them, one sample's estimate is too rough.
serial_factor <- function(replicates, n_samples) {
  rho <- believable_rho(lag_one(replicates, n_samples)) %|% 0
  rho[tabulate(replicates$sample, n_samples) < 10] <- 0
  (1 + rho) / (1 - rho)
}

# `replicates` is as from `replicates_in_order()`. Returns, for each
# of `n_samples`, the count of `replicates`, their `typical` value with its
# `std_error` and `df` (Yuen 1974), and their `mean`, `least` and `most`.
trimmed_means <- function(replicates, n_samples) {
  sorted <- sort_groups(replicates$value, replicates$sample, n_samples)
  n <- sorted$n
  sample <- rep(seq_len(n_samples), n)
  cut <- floor(trimmed_share * n)
  kept <- n - 2 * cut
  low <- sample_value(sorted, cut + 1)
  high <- sample_value(sorted, n - cut)
  pulled_in <- pmin(pmax(sorted$value, low[sample]), high[sample])
  pulled_in <- sort_groups(pulled_in, sample, n_samples)
  std_error <- pulled_in$sd * sqrt((n - 1) / (kept * (kept - 1)))
  # In 46, 47, 47, 47, 48 the middle is tied, but the runs do vary.
  tied <- which(std_error == 0)
  std_error[tied] <- (sorted$sd / sqrt(n))[tied]

  factor <- serial_factor(replicates, n_samples)
  tibble(
    replicates = n,
    typical = (n * pulled_in$mean - cut * (low + high)) / kept,
    std_error = std_error * sqrt(factor),
    df = replace(pmax(1, (kept - 1) / (2 * factor - 1)), n < 2, NA),
    mean = sorted$mean,
    least = sample_value(sorted, 1),
    most = sample_value(sorted, n)
  )
}

# The interval of `estimate`, from the standard error of its logarithm.
ln_interval <- function(estimate, ln_error, df, alpha) {
  margin <- critical_t(alpha, df) * ln_error
  list(low = estimate * exp(-margin), high = estimate * exp(margin))
}

# The interval of each sample's typical value. That of a positive value is
# symmetric on logarithms, so that it never reaches below zero.
typical_interval <- function(samples, alpha) {
  typical <- samples$typical
  ends <- ln_interval(typical, samples$std_error / typical, samples$df, alpha)
  plain <- t_inference(typical, samples$std_error, samples$df, 1 - alpha)
  list(
    low = ifelse(typical > 0, ends$low, plain$conf.low),
    high = ifelse(typical > 0, ends$high, plain$conf.high)
  )
}

failed_note <- function(failed) {
  several <- "Left out %d runs that failed or have no value."
  one <- "Left out 1 run that failed or has no value."
  join_notes(note_if(failed == 1, one), note_if(failed > 1, several, failed))
}
