measure <- function(...) quietly(measure_runs(...))
verdicts <- function(runs) {
  comparison <- quietly(compare_runs(runs))
  stats::setNames(comparison$verdict, comparison$phase)
}

test_that("old rounds do not drown a fresh loss", {
  local_simulated_commands()
  path <- withr::local_tempfile()
  commands <- c(before = "1", after = "1")
  measure(commands, output = path, runs = 30)
  measure(commands, output = path)

  runs <- measure(c(before = "1", after = "1.05"), output = path)
  expect_equal(unique(runs$round), 36:40)
  expect_identical(verdicts(runs), c(after = "worse"))
  expect_identical(nrow(read.csv(path)), 80L)
  expect_message(compare_runs(read_runs(path)), "3 calls")
})

test_that("a call that came to its end is not continued", {
  local_simulated_commands()
  commands <- c(before = "1", after = "1")
  for (options in list(list(), list(runs = 3), list(budget = 9))) {
    options <- c(list(commands, output = withr::local_tempfile()), options)
    first <- do.call(measure, options)
    second <- do.call(measure, options)
    expect_equal(unique(second$round), max(first$round) + unique(first$round))
  }
})

test_that("a call that was cut short is continued by the same call only", {
  local_simulated_commands()
  commands <- c(before = "1", after = "1.1")
  whole <- withr::local_tempfile()
  measure(commands, output = whole)
  # Three rounds and a half.
  cut_short <- readLines(whole, 8)

  path <- local_file(cut_short)
  said <- capture_messages(runs <- measure_runs(commands, output = path))
  expect_match(said, "cut short after 3 rounds", all = FALSE)
  expect_equal(as.vector(table(runs$round)), c(2, 2, 2, 1, 2, 2))
  expect_length(unique(runs$invocation), 1)
  expect_identical(verdicts(runs), c(after = "worse"))
  expect_equal(unique(measure(commands, output = path)$round), 7:11)

  other <- c(before = "1", after = "1.2")
  expect_equal(min(measure(other, output = local_file(cut_short))$round), 5)
  runs <- measure(commands, output = local_file(cut_short), tolerance = 2)
  expect_equal(min(runs$round), 5)
})

test_that("a call that was killed is continued, and keeps its failure", {
  commands <- c(before = "1", after = "1.1")
  path <- withr::local_tempfile()
  killed <- withr::local_tempfile()
  # The eighth run is the second of round 3.
  local_simulated_commands(fails = \(count) {
    count == 8 && !file.copy(path, killed)
  })
  measure(commands, output = path, runs = 5)
  said <- capture_messages(
    runs <- measure_runs(commands, output = killed, runs = 5)
  )
  expect_match(said, "cut short after 2 rounds", all = FALSE)
  expect_equal(runs$round, rep(1:6, each = 2))
  expect_identical(which(runs$failure == "failed"), 6L)
})

test_that("other phases and benchmarks still come from the file", {
  local_simulated_commands()
  path <- withr::local_tempfile()
  measure(c(before = "1", a = "1.2"), output = path)
  runs <- measure(c(before = "2", b = "1.6"), output = path)
  comparison <- quietly(compare_runs(runs))
  expect_equal(
    comparison$estimate[order(comparison$phase)],
    c(20, -20),
    tolerance = 0.03
  )

  path <- withr::local_tempfile()
  measure(c(before = "1"), output = path)
  measure(c(a = "1", b = "1"), output = path)
  runs <- measure(c(a = "1.2", b = "0.8"), output = path)
  expect_mapequal(verdicts(runs), c(a = "worse", b = "better"))
  expect_equal(as.vector(table(runs$phase)), c(10, 10, 10))

  path <- withr::local_tempfile()
  commands <- c(before = "1", after = "1")
  for (app in c("x", "y", "y")) {
    set <- list(app = app, nodes = 2)
    runs <- measure(commands, output = path, set = set, runs = 3)
  }
  expect_equal(unique(runs$round), c(1:3, 7:9))
})
