test_that("units of one kind convert", {
  cases <- tibble::tribble(
    ~from, ~to, ~factor,
    "ms", "s", 1e-3,
    "usec", "\u00b5s", 1,
    "Minutes", "Second", 60,
    "MiB/s", "GB/s", 2^20 / 1e9,
    "Mbyte / s", "MByte per Second", 1,
    "Gbps", "MB/sec", 125,
    "GFLOPS", "MFLOP per Second", 1000,
    "GUP/s", "MUpdate / s", 1000,
    "kIOPS", "Operations/Second", 1000,
    "ns/day", "Second per Day", 1e-9,
    "ms/step", "s/step", 1e-3
  )
  from <- parse_units(cases$from)
  to <- parse_units(cases$to)
  expect_equal(from$dimension, to$dimension)
  expect_close(from$size / to$size, cases$factor)
})

test_that("a series is converted to its most used unit, keeping ties", {
  runs <- two_phases(
    c(1.1, 2.3, 0.7),
    c(1100, 2300),
    unit = rep(c("s", "ms"), 3:2)
  )
  expect_message(
    result <- compare_runs(runs, test = "wilcoxon"),
    "ms to s",
    class = "perfshift_message_units"
  )
  expect_identical(
    result,
    compare_runs(two_phases(c(1.1, 2.3, 0.7), c(1.1, 2.3)), test = "wilcoxon")
  )
})

test_that("summaries are converted too", {
  summaries <- tibble::tibble(
    phase = c("before", "after"),
    unit = c("s", "ms"),
    n = 9,
    mean = c(1, 2000),
    sd = c(0.1, 100)
  )
  result <- suppressMessages(compare_summaries(summaries))
  expect_equal(result$estimate, 100)
  expect_equal(result$sd_after, result$sd_before)
})

test_that("units that do not convert are never pooled", {
  for (other in c("s", "mb/s", NA)) {
    runs <- rbind(
      two_phases(1:3, 4:6, app = "a", unit = rep(c("MB/s", other), each = 3)),
      two_phases(1:3, 4:6, app = "b")
    )
    expect_warning(
      result <- compare_runs(runs),
      class = "perfshift_warning_units"
    )
    expect_equal(result$change_pct, c(NA, 150))
    expect_match(result$note[1], "do not convert")
  }
})

test_that("the direction is inferred only where it is clear", {
  cases <- tibble::tribble(
    ~unit, ~metric, ~better,
    "Second per Day", "Simulation Performance", "higher",
    "ns/day", NA, "higher",
    "days/ns", NA, "lower",
    "us", "Max bandwidth test", "lower",
    "s/step", NA, "lower",
    "Operations/Second", NA, "higher",
    "TFLOPS", NA, "higher",
    "Percent", "LINPACK Efficiency", "higher",
    NA, "wall_time", "lower",
    NA, "Read Bandwidth", "higher",
    NA, "bandwidth at low latency", NA,
    NA, "timesteps", NA,
    "%", "CPU time", NA,
    "errors/s", NA, NA,
    "h", "Time between failures", NA,
    "h/day", NA, NA,
    "MB", "size", NA,
    "", NA, NA,
    NA, NA, NA
  )
  expect_equal(infer_better(cases$unit, cases$metric), cases$better)
})

test_that("units may clash in the only series", {
  runs <- two_phases(1:6, 7:12, unit = rep(c("s", "MB/s"), 6))
  for (f in list(compare_runs, check_runs, summarise_runs, control_chart)) {
    expect_warning(result <- f(runs), class = "perfshift_warning_units")
    expect_gt(nrow(result), 0)
  }
  expect_equal(suppressWarnings(compare_runs(runs))$verdict, "inconclusive")
})

test_that("only a rate of work is a speed, and a cost per work is a cost", {
  better <- function(unit = NA, metric = NA) {
    unique(do.call(infer_better, vctrs::df_list(unit = unit, metric = metric)))
  }
  speeds <- c("MB/s", "gbit/s", "ops/ms", "timesteps/s", "katom-step/s")
  expect_equal(better(c(speeds, "img/sec", "GTEPS/s", "jobs/h")), "higher")
  expect_equal(better("1/s", c("File creation", "Throughput")), "higher")
  expect_equal(better(metric = c("Message rate", "BW", "Speedup")), "higher")
  costs <- c("B/op", "allocs/op", "user-ns/op", "ns/iter")
  expect_equal(better(c(costs, "J/token", "s/MB")), "lower")
  expect_equal(better("s", c("GC pause", "Swap time", "Stall time")), "lower")

  events <- c("timeouts", "context switches", "interrupts", "request timeouts")
  expect_equal(better("1/min", events), NA_character_)
  expect_equal(better(c("restarts/day", "J/s", "$/h", "s/h")), NA_character_)
  expect_equal(better("MB/s", c("memory leak", "Bandwidth sd")), NA_character_)
  expect_equal(better("s", c("Time saved", "Simulated time")), NA_character_)
  names <- c("timeout rate", "interrupt rate", "1/time", "latency reduction")
  expect_equal(better(metric = c(names, "inverse throughput")), NA_character_)
})
