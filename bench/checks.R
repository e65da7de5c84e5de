# How often check_runs() flags a phase of independent normal runs.

source("bench/helpers.R")
series <- 10000

flagged <- function(n) {
  runs <- expand.grid(run = seq_len(n), app = seq_len(series))
  runs$value <- rnorm(nrow(runs), 100, 2)
  flags <- c("outliers", "drift", "autocorrelated", "coarse", "flagged")
  data.frame(runs = n, lapply(check_runs(runs)[flags], \(x) 100 * mean(x)))
}

show(
  "Percent of clean phases that are flagged",
  do.call(rbind, lapply(c(5, 8, 10, 20, 50, 100), flagged))
)
