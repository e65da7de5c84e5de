# A run that took no time did no work. It counts as failed, in every analysis.

# Which of the index's rows hold a time of zero or less that is no measurement.
#
# Zeros are real where the baseline, or without one the whole series, shows that
# they are ordinary:
# * it has negative values, as a clock's offset has;
# * it has nothing but zeros, as the timer of an unused step has;
# * it has zeros, and the series reaches down to the timer's last digit, as in
#   0, 1 and 2 seconds.
find_zero_times <- function(index) {
  # These values are in each row's own unit.
  value <- index$runs[[if (is_summary(index$runs)) "mean" else "value"]]
  if (!is.numeric(value) || min(value, 1, na.rm = TRUE) > 0) {
    return(integer())
  }
  series <- series_of(index)
  n <- nrow(index$key)
  is_time <- measures_time(index$unit, index$better)
  baseline <- match(index$baseline %||% "before", index$phases)
  in_baseline <- (is.na(baseline) | phase_of(index) %in% baseline) &
    !is.na(value)
  baseline_has <- \(found) tabulate(series[in_baseline & found], n) > 0
  positive <- which(value > 0)
  smallest <- -group_max(-value[positive], series[positive], n)
  is_last_digit <- is_true(smallest <= 1 & abs(log10(smallest) %% 1) < slack)
  ordinary <- baseline_has(value < 0) |
    (baseline_has(value == 0) & (!baseline_has(value > 0) | is_last_digit))
  which(value <= 0 & (is_time & !ordinary)[series])
}

# Without a unit, a series in which lower is better is taken for a time.
measures_time <- function(unit, better) {
  sides <- parse_units(unit)
  is_time <- !is.na(sides$top) & is.na(sides$bottom)
  ifelse(is.na(unit), better %in% "lower", is_time)
}
