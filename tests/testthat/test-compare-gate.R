steady <- function(n, level = 100) {
  level * (1 + seq(-4, 4, length.out = n) / 1e3)
}

gate <- function(runs, ...) {
  shell("compare", runs_file(runs), "--fail-on-worse", ...)
}

expect_held <- function(result, reason) {
  testthat::expect_equal(result$status, 3)
  testthat::expect_match(result$errors, reason, fixed = TRUE)
}

test_that("without a margin, the gate holds only a loss that the runs show", {
  expect_both_ways <- function(before, after, reason) {
    runs <- two_phases(before, after)
    rates <- transform(runs, value = 1 / value, unit = "MB/s")
    for (runs in list(runs, rates, transform(rates, unit = "W"))) {
      result <- compare_runs(runs)
      expect_equal(result$verdict, "inconclusive")
      expect_equal(result$gate_status, if (is.na(reason)) 0 else 3)
      expect_identical(
        grepl(reason, result$gate_reason) %in% TRUE,
        !is.na(reason)
      )
    }
  }
  expect_both_ways(c(100, 150, 220), c(130, 200, 230), "its best run")
  expect_both_ways(steady(5), c(99, 100, 175, 180, 190), "any earlier run")
  expect_both_ways(
    steady(20),
    c(steady(12, 99), steady(8, 200)),
    "several runs"
  )
  expect_both_ways(steady(20), c(steady(18), 2000, 2000), "several runs")
  expect_both_ways(steady(20), c(steady(19), 2000), NA)
  expect_both_ways(c(100, 150, 220), c(110, 170, 260), NA)
})

test_that("a worse that rests on one new run asks for another", {
  once <- two_phases(steady(6), 200)
  expect_equal(compare_runs(once)$verdict, "worse")
  expect_held(gate(once), "run it again")
  expect_equal(gate(once, "--noise", "2")$status, 1)
  expect_equal(gate(once, "--margin", "25")$status, 1)
  expect_equal(gate(two_phases(steady(6), c(200, 230)))$status, 1)
})

test_that("with a margin, a series must rule the loss out", {
  strict <- function(...) gate(..., "--margin", "25")
  noisy <- two_phases(steady(5), c(99, 100, 175, 180, 190), app = "{solver}")
  expect_held(strict(noisy), "{solver}: may have lost as much as 9")
  expect_equal(gate(noisy, "--margin", "200")$status, 0)
  expect_held(
    strict(transform(noisy, value = 1 / value, unit = "MB/s")),
    "lost"
  )
  expect_equal(strict(transform(noisy, unit = "MB/s"))$status, 0)

  tail <- two_phases(steady(20), c(steady(16), steady(4, 1000)))
  expect_held(strict(tail), "its mean lost 180%")
  expect_held(strict(tail, "--test", "wilcoxon"), "its mean lost 180%")
  expect_held(strict(two_phases(-3:3, -2:4)), "cannot be bounded")
  expect_equal(strict(two_phases(rep(0, 6), rep(0, 6)))$status, 0)
  expect_refused(compare_runs(noisy, margin = -1), "margin", "argument")
  expect_equal(gate(two_phases(rep(0, 6), rep(0, 6)))$status, 0)

  pooled <- two_phases(
    c(steady(6), steady(6, 104)),
    c(steady(6), steady(6, 105))
  )
  pooled$case <- rep(c("a", "b"), each = 6, times = 2)
  expect_held(gate(pooled), "differ in case")
  expect_equal(shell("compare", runs_file(pooled), "--margin", "5")$status, 2)
})

test_that("lost runs are counted, and leave no good verdict", {
  later <- function(...) two_phases(steady(10), c(steady(6), ...))
  for (runs in list(later(Inf, NA), later(0, 0))) {
    result <- quietly(compare_runs(runs))
    expect_equal(c(result$failed_after, result$lost_pct), c(2, 25))
    expect_equal(result$verdict, "inconclusive")
    expect_held(gate(runs), "0 before, 2 after")
  }
  expect_equal(
    compare_runs(later(0, 0) |> transform(unit = "MB/s"))$lost_pct,
    0
  )

  runs <- two_phases(steady(10), c(steady(6, 120), 1, 1, 1, 1))
  runs$exit_code <- as.integer(runs$value == 1)
  result <- quietly(compare_runs(runs))
  expect_equal(c(result$n_after, result$failed_after), c(6, 4))
  expect_equal(result$change_pct, 20)
  expect_equal(gate(runs)$status, 1)

  runs$exit_code <- as.integer(runs$phase == "after")
  expect_held(gate(runs), "0 before, 10 after")

  # A share that was as high before is the machine's usual.
  runs <- transform(two_phases(steady(12), steady(12)), exit_code = c(0, 0, 1))
  expect_equal(gate(runs)$status, 0)
})

test_that("a failure is counted against its own series only", {
  runs <- rbind(
    two_phases(steady(8), steady(8), app = "a", state = "COMPLETED"),
    two_phases(steady(8), steady(8), app = "b", state = "COMPLETED")
  )
  runs$state[c(17, 30:32)] <- "TIMEOUT"
  result <- quietly(compare_runs(runs))
  expect_equal(c(result$failed_before, result$failed_after), c(0, 1, 0, 3))
  expect_equal(result$lost_pct, c(0, 25))
  expect_match(capture.output(print(result)), "1, 3", all = FALSE)
})

test_that("a failed file costs each series its share of the files", {
  runs <- dplyr::bind_rows(lapply(1:4, function(nodes) {
    two_phases(steady(5), steady(5), nodes = nodes)
  }))
  runs$source <- paste0(seq_len(40), ".log")
  crash <- tibble::tibble(
    phase = "after",
    source = "41.log",
    failure = "failed"
  )
  result <- quietly(compare_runs(dplyr::bind_rows(runs, crash)))
  expect_equal(result$failed_after, rep(1, 4))
  expect_equal(result$lost_pct, rep(100 / 21, 4))

  crash[c("failure", "failure_reason")] <- list("format", "It is not a log.")
  result <- quietly(compare_runs(dplyr::bind_rows(runs, crash)))
  expect_equal(result$failed_after, rep(0, 4))
})

test_that("once many more runs fail, no test says better or equivalent", {
  withr::local_seed(2)
  runs <- simulate_runs(200, 20, ratio = c(1, 0.8), cv = 0.002)
  crashes <- runs$phase == "after" & runif(nrow(runs)) < runs$app / 250
  runs$exit_code <- 139 * crashes
  share <- as.vector(tapply(crashes, runs$app, sum)) / 20
  summaries <- quietly(summarise_runs(runs))
  summaries$n_failed <- 20 - summaries$n
  results <- c(
    lapply(named_tests(), \(test) quietly(compare_runs(runs, test = test))),
    list(compare_summaries(summaries))
  )
  for (x in results) {
    expect_equal(x$lost_pct, 100 * share)
    expect_setequal(x$verdict[share > 0.1], "inconclusive")
    expect_setequal(x$gate_status[share > 0.1], 3)
    expect_setequal(x$verdict[share <= 0.1], c("better", "equivalent"))
  }
})

test_that("a changed mix of work overrules every test", {
  runs <- two_phases(
    c(steady(16), steady(4, 200)),
    c(steady(4), steady(16, 200))
  )
  runs$user <- ifelse(runs$value > 150, "bo", "al")
  for (test in named_tests()) {
    expect_warning(x <- compare_runs(runs, test = test), "user")
    expect_true(x$significant)
    expect_equal(x$verdict, "inconclusive")
    expect_match(x$doubt, "user")
  }
  expect_held(gate(runs), "differ in user")
})

test_that("the cases of mixed work and of iterations get their verdicts", {
  withr::local_dir(shared_path("cases", "open", "verdicts"))
  compared <- function(...) {
    read.csv(text = shell("compare", ..., "--format", "csv")$output)
  }
  files <- c(
    "partial-fix",
    "one-new",
    "two-new",
    "three-runs",
    "user-mix",
    "abba-runs"
  )
  x <- lapply(paste0(files, ".csv"), compared)
  expect_equal(
    vapply(x, `[[`, "", "verdict"),
    rep(c("worse", "inconclusive"), c(4, 2))
  )
  expect_equal(vapply(x, `[[`, 0, "gate_status")[1:5], c(1, 3, 1, 1, 3))
  expect_match(compared("cpu-differs.csv")$note, "cpu_model")
  energy <- shell("compare", "sacct-energy.txt", "--at", "2026-02-15")
  expect_no_match(c(energy$output, energy$errors), "--block")
})

test_that("among 50 series, the gate passes no change and stops a noisy one", {
  withr::local_seed(1)
  passes <- function(slow) {
    runs <- simulate_runs(50, 5)
    runs$value[6:10] <- if (slow) rnorm(5, 200, 50) else runs$value[6:10]
    exit_status(compare_runs(runs)$gate_status) == 0
  }
  expect_gte(mean(replicate(30, passes(FALSE))), 0.9)
  expect_false(any(replicate(30, passes(TRUE))))
})

test_that("the made-up cases get their statuses", {
  withr::local_dir(shared_path("cases", "verdicts"))
  status <- function(...) shell("compare", ..., "--fail-on-worse")$status
  files <- dir(pattern = "csv$")
  worse <- c("exit-codes.csv", "twice-as-slow.csv", "two-runs-each.csv")
  expected <- ifelse(files %in% worse, 1, 3 * (files != "no-change.csv"))
  expect_equal(unname(vapply(files, status, 0)), unname(expected))
  limited <- c("before=time-limit/old", "after=time-limit/new")
  expect_equal(status(limited, "--on-error", "skip"), 3)
})

test_that("the column that keeps the phases apart is named", {
  runs <- transform(two_phases(1:3, 4:6, app = "a"), system = phase)
  warning <- expect_warning(
    compare_runs(runs),
    class = "perfshift_warning_unpaired"
  )
  expect_match(conditionMessage(warning), "system keeps them apart")
  expect_match(gate(runs)$errors, "`--by app`", fixed = TRUE)
})

test_that("of two named paths, the first is the baseline", {
  paths <- c(
    z = runs_file(data.frame(value = steady(6), unit = "s")),
    a = runs_file(data.frame(value = steady(6, 150), unit = "s"))
  )
  expect_equal(quietly(compare_runs(read_runs(paths)))$change_pct, 50)
  named <- paste0(names(paths), "=", paths)
  expect_equal(shell("compare", named, "--fail-on-worse")$status, 1)
  expect_equal(shell("compare", rev(named), "--fail-on-worse")$status, 0)
})

test_that("an interrupt is 130", {
  local_mocked_bindings(run_command = function(words) rlang::interrupt())
  expect_equal(shell("compare")$status, 130)
})

test_that("the output can be a pipe", {
  skip_on_os("windows")
  path <- runs_file(two_phases(steady(6), steady(6)))
  pipe <- withr::local_tempfile()
  reader <- fifo(pipe, "w+")
  withr::defer(close(reader))
  expect_equal(shell("compare", path, "--output", pipe)$status, 0)
  expect_equal(readLines(reader), shell("compare", path)$output)
})

test_that("a failed write to standard output is 2", {
  skip_if_not(is_stream("/dev/full"), "Needs /dev/full")
  skip_if(system.file("Meta", package = "perfshift") == "", "Not installed")
  path <- runs_file(two_phases(steady(6), steady(6)))
  script <- system.file("exec", "perfshift.R", package = "perfshift")
  rscript <- file.path(R.home("bin"), "Rscript")
  expect_equal(
    system2(rscript, c(script, "compare", path), "/dev/full", FALSE),
    2
  )
})

# Simulated runs of twelve sizes, of which size 8 later changes by `factor`.
sweep_runs <- function(runs_each, factor = 1, unit = "s", noise = 0.003) {
  runs <- expand.grid(
    size = 2^(1:12),
    run = seq_len(runs_each),
    phase = c("before", "after"),
    stringsAsFactors = FALSE
  )
  change <- ifelse(runs$phase == "after" & runs$size == 8, factor, 1)
  runs$value <- runs$size * change * exp(rnorm(nrow(runs), 0, noise))
  runs$unit <- unit
  runs
}

by_size <- function(runs, ...) {
  suppressMessages(compare_runs(runs, block = "size", ...))
}

test_that("a block that tripled holds the gate, unless it is one stray run", {
  withr::local_seed(1)
  runs <- sweep_runs(2, 3, noise = 0)
  lesser <- runs$phase == "after" & runs$size == 2
  runs$value[lesser] <- runs$value[lesser] * 1.3
  reason <- "in the block \"size 8\", every later run lost 200% or more"
  expect_equal(by_size(runs)$gate_reason, reason)
  expect_equal(by_size(runs, margin = 50)$gate_reason, reason)
  expect_equal(by_size(runs, margin = 250)$gate_status, 0)
  one_baseline <- subset(sweep_runs(10, 3), phase == "after" | run == 1)
  expect_equal(by_size(one_baseline)$gate_status, 3)
  expect_equal(by_size(sweep_runs(5, 1 / 3, "MB/s"))$gate_status, 3)
  expect_equal(by_size(sweep_runs(5, 1 / 3))$gate_status, 0)
  expect_equal(by_size(sweep_runs(1, 3))$gate_status, 0)
})

test_that("noise and unlabelled runs are not taken for a block that lost", {
  withr::local_seed(1)
  noisy <- lapply(1:200, \(app) cbind(app, sweep_runs(3, noise = 0.1)))
  reasons <- by_size(do.call(rbind, noisy))$gate_reason
  expect_lt(mean(grepl("in the block", reasons)), 0.02)

  runs <- sweep_runs(3)
  runs$size[runs$size == ifelse(runs$phase == "before", 2, 64)] <- NA
  expect_equal(by_size(runs)$gate_status, 0)

  # Some of many blocks exceed a small margin by chance.
  hosts <- expand.grid(size = 1:100, phase = rep(c("before", "after"), 2))
  hosts$value <- exp(rnorm(400, 0, 0.02))
  hosts$unit <- "s"
  expect_equal(by_size(hosts, margin = 2)$gate_status, 0)

  one_job <- transform(sweep_runs(3, 3), job = paste(phase, size))
  expect_equal(by_size(one_job)$gate_status, 0)
  one_job$job <- NA
  expect_equal(by_size(one_job)$gate_status, 3)
  # A job that measured both phases has its luck in both.
  one_job$job <- 1
  expect_equal(by_size(one_job)$gate_status, 3)
  one_run <- transform(sweep_runs(3, 3), iteration = run, run = 1)
  expect_equal(by_size(one_run)$gate_status, 0)
})

test_that("a block that crashes in every later run holds the gate", {
  withr::local_seed(1)
  runs <- sweep_runs(10, NA)
  expect_equal(by_size(runs[!is.na(runs$value), ])$gate_status, 0)
  runs$failure <- ifelse(is.na(runs$value), "failed", NA)
  reason <- "in the block \"size 8\", every later run failed"
  expect_equal(by_size(runs)$gate_reason, reason)

  unnamed <- transform(runs, size = replace(size, is.na(value), NA))
  expect_equal(by_size(unnamed)$gate_reason, reason)
  one_slow <- runs
  one_slow[which(is.na(runs$value))[1], c("value", "failure")] <- list(24, NA)
  expect_match(by_size(one_slow)$gate_reason, "size 8.* lost")
  expect_error(compare_runs(runs, block = "failure"), "cannot name failure")

  # Crashes in other blocks neither hide that, nor count against a retired one.
  crash <- function(runs, phase) {
    at <- runs$phase == phase & runs$size == 64 & runs$run <= 9
    runs$value[at] <- NA
    runs$failure[at] <- "failed"
    runs
  }
  expect_equal(by_size(crash(runs, "before"))$gate_reason, reason)
  expect_equal(
    by_size(crash(runs[!is.na(runs$value), ], "after"))$gate_status,
    0
  )

  # Where each run is a block, two crashes in forty are weighed as elsewhere.
  runs <- two_phases(steady(40), c(NA, NA, steady(38)))
  runs$day <- rep(1:40, 2)
  runs$failure <- ifelse(is.na(runs$value), "failed", NA)
  by_day <- suppressMessages(compare_runs(runs, block = "day"))
  expect_equal(by_day$gate_status, 0)
})
