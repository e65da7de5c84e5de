# A sample is one phase of one series. They are numbered series by series, over
# every phase, so that an absent phase is an empty sample.

sample_number <- function(index, series, phase) {
  (series - 1L) * length(index$phases) + phase
}

# Each row's series, and the position of its phase in `index$phases`.
series_of <- function(index) {
  sample_grid(index)$series[index$sample]
}

phase_of <- function(index) {
  sample_grid(index)$phase[index$sample]
}

sample_grid <- function(index) {
  series <- seq_len(nrow(index$key))
  vctrs::vec_expand_grid(series = series, phase = seq_along(index$phases))
}

sample_count <- function(index) {
  nrow(index$key) * length(index$phases)
}

# The finite values, sorted within each sample (`value`). Per sample: `start`
# (the count of values in front of it), `n`, `dropped`, `mean` and `sd`.
sort_samples <- function(index) {
  once(index, "sorted", {
    sort_groups(index$value, index$sample, sample_count(index))
  })
}

# The value at each sample's `position`, counted from 1.
sample_value <- function(samples, position) {
  samples$value[replace(samples$start + position, samples$n == 0, NA)]
}

sample_quantile <- function(samples, probability) {
  position <- 1 + (samples$n - 1) * probability
  below <- sample_value(samples, floor(position))
  below + (position %% 1) * (sample_value(samples, ceiling(position)) - below)
}

# For each group, the median of its finite `x`; `NA` if it has none.
group_median <- function(x, group, n) {
  sample_quantile(sort_groups(x, group, n), 0.5)
}

sample_boxes <- function(samples) {
  q1 <- sample_quantile(samples, 0.25)
  q3 <- sample_quantile(samples, 0.75)
  sample <- rep(seq_along(samples$n), samples$n)
  beyond <- function(outside) tabulate(sample[outside], length(samples$n))
  low <- beyond(samples$value < (q1 - 1.5 * (q3 - q1))[sample])
  high <- beyond(samples$value > (q3 + 1.5 * (q3 - q1))[sample])
  tibble(
    whisker_low = pmin(q1, sample_value(samples, 1 + low)),
    q1 = q1,
    median = sample_quantile(samples, 0.5),
    q3 = q3,
    whisker_high = pmax(q3, sample_value(samples, samples$n - high))
  )
}
