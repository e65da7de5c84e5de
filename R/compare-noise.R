# The run-to-run noise that pilot runs show.

# Ranks get a noise of their own where it is below this share of the standard
# deviation. A smaller gap may be chance.
rank_noise_share <- 0.85

# One row for each `series` and `change`. `cv` is the relative standard
# deviation, and `rank_cv` what ranks make of it. `noise` is the user's number.
pilot_noise <- function(index, change, noise, rules) {
  by_job <- rules$dependence != "none"
  doubts <- doubt_notes(index)
  repetitions <- if (!by_job) warn_repetitions(index)
  announce_dropped(index, sort_samples(index))
  runs <- if (by_job) phase_replicates(index) else index
  samples <- sort_groups(runs$value, runs$sample, sample_count(index))
  pilot <- series_noise(index, samples)
  measured <- is_true(pilot$cv > 0)
  unmeasured <- "The noise is unknown: it needs positive values that vary."
  if (!is.null(noise)) {
    pilot$cv[!measured] <- noise / 100
    unmeasured <- "The noise is assumed, not measured."
  }
  pilot$note <- join_notes(
    note_if(!measured, unmeasured),
    note_if(measured & pilot$df < 9, "The noise rests on under ten runs."),
    note_if(pilot$in_jobs, "These are separate jobs, not repetitions."),
    doubts,
    repetitions,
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
  used <- which(samples$n >= 2 & sample_value(samples, 1) > 0)
  series <- sample_grid(index)$series[used]
  own <- vctrs::data_frame(start = samples$start[used], n = samples$n[used])
  total <- function(x) group_sum(x, series, nrow(index$key))

  # Too few pairs of runs differ by less than a tiny change, so the share is
  # counted at half a standard deviation or more, and carried over.
  ln_quantile <- \(p) log(sample_quantile(samples, p)[used])
  iqr <- total(own$n * (ln_quantile(0.75) - ln_quantile(0.25))) / total(own$n)
  robust_sd <- iqr / (2 * stats::qnorm(0.75))
  shift <- pmax(abs(ln_from_percent(change)), robust_sd / 2)

  runs <- sample_members(samples$value, own)
  value <- c(runs$value, runs$value * exp(shift)[series][runs$sample])
  plain <- list(start = cumsum(own$n) - own$n, n = own$n)
  shifted <- list(start = length(runs$value) + plain$start, n = own$n)
  wins <- rank_samples(value, shifted, plain)$w
  # A run always beats itself.
  share <- total(wins - own$n) / total(own$n * (own$n - 1))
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
