# The error rates of find_slow_nodes() on faults that are planted in real noise,
# and its time and memory on a million simulated jobs.
#
#   Rscript bench/nodes.R [RUNS.csv]
#
# The file has real runs, with `system`, `app`, `value` and `better`.

source("bench/helpers.R")
source("tests/testthat/helper-nodes.R")

large <- simulate_node_jobs(1e6, 10000, slow = c(17, 4242, 9000))
started <- proc.time()
timed <- measure(\() find_slow_nodes(large), times = 1)
seconds <- sum((proc.time() - started)[1:2])
stopifnot(glance(timed$value)$hostlist == "n[00017,04242,09000]")
megabytes <- timed$megabytes + as.double(object.size(large)) / 1e6
rm(large)

cat("\nA million jobs took", round(seconds), "seconds of CPU time.\n")
show(
  "A million jobs on 10,000 hosts",
  target("MB, the input included", megabytes, 2000)
)

file <- c(commandArgs(TRUE), "../shared/samples/tables/azure-nightly.csv.gz")[1]
if (!file.exists(file)) {
  message("Skipped the rest of bench/nodes.R, which needs a file of real runs.")
  quit()
}
real <- suppressMessages(read_runs(file))
real <- real[is.finite(real$value) & real$value > 0, ]
cost <- log(real$value) * ifelse(real$better == "higher", -1, 1)
series <- split(cost, paste(real$system, real$app))

# Each trial draws its noise from the runs of one real series.
real_noise <- function(n) {
  cost <- series[[sample(length(series), 1)]]
  sample(cost - median(cost), n, replace = TRUE)
}
rates <- lapply(node_cases, node_outcomes, real_noise, trials = 500)
rates <- dplyr::bind_rows(rates, .id = "case")
show("Percent of 500 trials", rates)

missed <- \(case, outcome) 100 - rates[[outcome]][rates$case == case]
show(
  "Targets, in percent",
  rbind(
    target("a sound host is listed, at worst", max(rates$listed), 5),
    target(
      "one host is not flagged",
      missed("one host, 30% slow", "flagged"),
      5
    ),
    target("nor from pairs", missed("three rounds of pairs", "flagged"), 5),
    target(
      "two hosts are not both flagged",
      missed("two such hosts, four apart", "flagged"),
      25
    ),
    target(
      "one that is slow lately is not flagged",
      missed("one host, twice as slow lately", "flagged"),
      25
    ),
    target(
      "one of 200 is not suspected",
      missed("one of 200 hosts, 20% slow", "suspected"),
      10
    )
  )
)
