# The run-to-run noise that pilot runs show.

# Ranks get a noise of their own where it is below this share of the standard
# deviation. A smaller gap may be chance.
rank_noise_share <- 0.85

# One row for each `series` and `change`. `cv` is the relative standard
# deviation, and `rank_cv` what ranks make of it. `noise` is the user's number.
pilot_noise <- function(index, change, noise, rules) {
  by_job <- rules$dependence != "none"
  caution <- join_notes(
    doubt_notes(index),
    if (!by_job) warn_repetitions(index)
  )
  announce_dropped(index, sort_samples(index))
  replicates <- if (by_job) phase_replicates(index) else index
  samples <- sort_groups(
    replicates$value,
    replicates$sample,
    sample_count(index)
  )
  pilot <- series_noise(index, samples)
  measured <- is_true(pilot$cv > 0)
  if (!is.null(noise)) {
    pilot$cv[!measured] <- noise / 100
  }
  pilot$note <- join_notes(
    note_if(
      !measured,
      if (is.null(noise)) {
        "The noise is unknown: it needs positive values that vary."
      } else {
        "The noise is assumed, not measured."
      }
    ),
    note_if(measured & pilot$df < 9, "The noise rests on under ten runs."),
    note_if(pilot$in_jobs, "These are separate jobs, not repetitions."),
    caution,
    index$note
  )
  pilot$series <- seq_len(nrow(pilot))
  plan <- vctrs::list_unchop(lapply(change, function(change) {
    ranked <- rank_noise(index, samples, change)
    helps <- is_true(ranked < rank_noise_share * pilot$cv)
    tibble(pilot, change = change, rank_cv = ifelse(helps, ranked, pilot$cv))
  }))
  plan[order(plan$series), ]
}

# For each series, the relative sd of normal runs that ranks would find as hard
# to tell apart as these. `NA` where the pilot does not show it.
rank_noise <- function(index, samples, change) {
  n_series <- nrow(index$key)
  used <- which(samples$n >= 2 & sample_value(samples, 1) > 0)
  series <- sample_grid(index)$series[used]
  own <- vctrs::data_frame(start = samples$start[used], n = samples$n[used])
  total <- function(x) group_sum(x, series, n_series)

  # Too few pairs of runs differ by less than a tiny change, so the share is
  # counted at half a standard deviation or more, and carried over.
  quartiles <- log(sample_quantile(samples, 0.75)[used]) -
    log(sample_quantile(samples, 0.25)[used])
  robust_sd <- total(own$n * quartiles) /
    total(own$n) /
    (2 * stats::qnorm(0.75))
  shift <- pmax(abs(ln_from_percent(change)), robust_sd / 2)

  runs <- sample_members(samples$value, own)
  value <- c(runs$value, runs$value * exp(shift)[series][runs$sample])
  plain <- list(start = cumsum(own$n) - own$n, n = own$n)
  shifted <- list(start = length(runs$value) + plain$start, n = own$n)
  wins <- rank_samples(value, shifted, plain)$w
  # A run always beats itself.
  pairs <- total(own$n * (own$n - 1))
  share <- total(wins - own$n) / pairs
  known <- is_true(share > 0.5 & share < 1 & total(own$n - 1) >= 9)
  shift / sqrt(2) / stats::qnorm(replace(share, !known, NA))
}

series_noise <- function(index, samples) {
  series <- sample_grid(index)$series
  total <- function(x) group_sum(x, series, nrow(index$key))
  df <- ifelse(is_true(samples$n > 1 & samples$mean > 0), samples$n - 1, 0)
  variance <- ifelse(df > 0, (samples$sd / samples$mean)^2, 0)
  timed <- series_of(index)[!is.na(times_or_na(index$runs))]
  smallest <- group_first(series, nrow(index$key), samples$n == 0, samples$n)
  tibble(
    cv = finite_or_na(sqrt(total(df * variance) / total(df))),
    df = total(df),
    timed = tabulate(timed, nrow(index$key)) > 0,
    n_now = samples$n[smallest],
    in_jobs = total(samples$n) < total(sort_samples(index)$n),
    coarse = total(is_coarse(sample_spread(samples)$step_pct)) > 0
  )
}
