# The error rates and speed of find_shifts(), beside the three-sigma rule and
# PELT.

source("bench/helpers.R")
globalCallingHandlers(perfshift_message = rlang::cnd_muffle)
need("changepoint")

series <- 2000
# For each series, the runs at which a method sees a change.
methods <- list(
  `find_shifts()` = function(runs) {
    shifts <- find_shifts(runs)
    split(shifts$index, factor(shifts$app, unique(runs$app)))
  },
  `three sigmas` = function(runs) {
    chart <- subset(control_chart(runs), status == "worse")
    first <- chart[!duplicated(chart$app), ]
    split(first$index, factor(first$app, unique(runs$app)))
  },
  PELT = function(runs) lapply(split(runs$value, runs$app), pelt)
)
rates <- function(level, hit) {
  dplyr::bind_rows(lapply(names(noise_kinds), function(noise) {
    runs <- simulate_history(series, level, noise)
    percent <- lapply(methods, \(method) {
      100 * mean(vapply(method(runs), hit, NA))
    })
    tibble::tibble(noise, !!!percent)
  }))
}
show(
  "Steady series with a false alarm, %",
  rates(rep(100, 120), \(at) length(at) > 0)
)
show(
  "A 3% step placed within 3 runs, %",
  rates(mid_step, \(at) any(abs(at - 61) <= 3))
)

covering <- vapply(
  names(noise_kinds),
  function(noise) {
    shifts <- find_shifts(simulate_history(series, mid_step, noise))
    100 *
      length(unique(subset(shifts, index_low <= 61 & index_high >= 61)$app)) /
      series
  },
  0
)
show("The step lies in its interval, %", tibble::tibble(!!!covering))

levels <- list(
  steady = rep(100, 1000),
  `one step` = rep(c(100, 103), each = 500),
  `four steps` = rep(c(100, 104, 100, 105, 102), each = 200)
)
show(
  "Time over PELT's, for 1,000 series of 1,000 runs",
  dplyr::bind_rows(lapply(names(levels), function(name) {
    runs <- simulate_history(1000, levels[[name]])
    seconds <- function(method) measure(\() method(runs), 3)$seconds
    target(name, seconds(find_shifts) / seconds(methods$PELT), 1)
  }))
)
