# The time that watch_runs() takes on runs with columns for job, host and
# kernel, beside version 0.2.0, which looked for no doubts in such columns.

source("bench/helpers.R")
source("tests/testthat/helper-watch.R")

# The median CPU seconds for a year of 1,000 nightly series. A job is either
# one run, or one night's run of every series.
watch_seconds <- function() {
  set.seed(1)
  runs <- nightly(100 + correlated_noise(365, 1000))
  runs$host <- sprintf("cn%03d", sample(64, nrow(runs), replace = TRUE))
  runs$kernel <- ifelse(runs$time < median(runs$time), "5.14", "6.1")
  jobs <- list(seq_len(nrow(runs)), rep(1:365, 1000))
  timed <- function(job) {
    runs$job <- as.character(job)
    watch <- \() suppressMessages(perfshift::watch_runs(runs))
    watch()
    median(replicate(7, sum(system.time(watch())[c("user.self", "sys.self")])))
  }
  vapply(jobs, timed, 0)
}

ratio <- watch_seconds() / in_release(watch_seconds, "61c6581")
show(
  "watch_runs() over version 0.2.0",
  target(c("A job for each run", "A job for each night"), ratio, 1.2)
)
