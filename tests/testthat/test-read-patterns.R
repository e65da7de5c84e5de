total <- "Total time = {value} {unit}"

matched <- function(lines, patterns) {
  quietly(match_patterns(lines, compile_patterns(patterns)))
}

read_log <- function(lines, patterns = total, ...) {
  quietly(read_runs(local_file(lines, "run.log"), patterns = patterns, ...))
}

test_that("a pattern takes the whole number, however it is written", {
  written <- c(
    "12.5 s" = 12.5,
    "   12.5s" = 12.5,
    "1.25e+01 s." = 12.5,
    "1.25D+01 s" = 12.5,
    "12. s" = 12,
    ".5 s" = 0.5,
    "1,234.5 s, of which 3 s in I/O" = 1234.5,
    "12,5 s" = 12.5,
    "1:02:03" = 3723,
    "1-00:00:01 (wall)" = 86401,
    "1m2.5s" = 62.5,
    "2 min 3 s" = 123,
    "1h 30m" = 5400
  )
  for (text in names(written)) {
    for (pattern in c(total, "Total time = {value}")) {
      runs <- matched(paste("Total time =", text), pattern)
      expect_equal(runs$value, written[[text]], label = text)
      expect_equal(runs$unit, "s", label = text)
    }
  }
  expect_refused(matched("Total time = 1,234 s", total), "decimal", "ambiguous")
  expect_null(matched("took 12.5 ms", "took {value} s"))
  expect_null(matched("took 12.5 steps", "took {value} s"))
  expect_null(matched("took 12.5 s", "took {value}.5 ms"))
  expect_null(matched("SubTotal time = 1 s", total))
})

test_that("text is literal, but for blanks and stars", {
  expect_equal(
    matched("a.b (x|y) [1]+ $: 7", "a.b (x|y) [1]+ $: {value}")$value,
    7
  )
  expect_null(matched("aXb: 7", "a.b: {value}"))
  expect_equal(matched("t\\E\t=7", "t\\E = {value}")$value, 7)
  expect_equal(matched("step 10 of 20: -35.5", "step *{value}")$value, 10)
  expect_equal(matched("step 10 of 20: -35.5", "step *: {value}")$value, -35.5)
  expect_equal(matched('{"t": 3}', '"t": {value}')$value, 3)
  expect_equal(matched("4,12.5,x", "{nodes},{value},")$value, 12.5)
  for (bad in c("time", "{value", "{value} {value}", "on {nodes} nodes")) {
    expect_refused(compile_patterns(bad), "pattern", "argument")
  }
})

test_that("patterns name metrics, and capture any column", {
  lines <- c(
    "Started 2026-03-01 14:30:00",
    "Running on 2 nodes",
    "Set up took 950 ms on cn1.",
    "Running on 4 nodes",
    "Set up took 1.2 s on cn2.",
    "Rate (MB/s): 5"
  )
  runs <- read_log(
    lines,
    c(
      "{metric} took {value} * on {host}",
      "Rate (MB/s): {value}",
      "Running on {nodes} nodes",
      "Started {time}"
    )
  )
  expect_equal(runs$metric, c("Set up", "Set up", "Rate"))
  expect_equal(runs$value, c(950, 1.2, 5))
  expect_equal(runs$unit, c("ms", "s", "MB/s"))
  expect_equal(runs$better, c("lower", "lower", "higher"))
  expect_equal(runs$nodes, c(2, 4, 4))
  expect_equal(runs$host, c("cn1", "cn2", NA))
  expect_equal(runs$time, rep(at_utc("2026-03-01 14:30:00"), 3))
  expect_equal(runs$job, runs$source)
  expect_equal(matched(lines, c(setup = "took {value}"))$metric[1], "setup")
})

test_that("a pattern that pools unlike lines is pointed out", {
  lines <- c("CPU time = 1 s", "Wall time = 9 s")
  expect_warning(matched(lines, "time = {value}"), "CPU time.*Wall time")
  expect_silent(matched(c("[1] time = 1", "[2] time = 2"), "time = {value}"))
  twice <- c("Wall time = {value}", "Wall time = {value} s")
  expect_refused(matched(lines, twice), "Two patterns")
})

test_that("a log that is unmatched, cut, killed or NaN is a failed run", {
  expect_refused(read_log("step 1 done"), "run.log.*No line matches", "failed")
  expect_refused(
    read_log(c("step,time", "1,0.5", "2,0.6")),
    "No line",
    "failed"
  )
  expect_refused(read_log("Total time = NaN s"), "line 1", "failed")
  killed <- "slurmstepd: error: *** JOB 7 ON cn1 CANCELLED AT 2026-03-01 ***"
  expect_refused(read_log(c("Total time = 1 s", killed)), "Line 2", "failed")
  expect_refused(
    read_log(charToRaw("Total time = 11"), "Total time = {value}"),
    "cut short",
    "truncated"
  )
})

test_that("a log that ends between two metrics fails for the second", {
  folder <- withr::local_tempdir()
  local_file(c("Setup = 1 s", "Total time = 5 s"), "1.log", folder)
  cut <- local_file("Setup = 2 s", "2.log", folder)
  local_file("Other program: 3 s", "3.log", folder)
  patterns <- c("Setup = {value}", total, "Other program: {value}")
  runs <- quietly(read_runs(c(after = folder), patterns = patterns))
  expect_equal(runs$value, c(1, 5, 2, 3))
  record <- skipped_record(runs)
  expect_equal(c(record$source, record$phase), c(cut, "after"))
  expect_equal(record$labels$metric, "Total time")
})

test_that("one call reads patterns, tables and known programs", {
  folder <- withr::local_tempdir()
  local_file(c("Solver 1.0, double", "Total time = 5 s"), "a.log", folder)
  local_file(c("metric,value,unit", "Total time = 9 s,6,s"), "b.csv", folder)
  local_file(c("app,value", "x,7"), "c.txt", folder)
  osu <- c("# OSU MPI Latency Test v5.6.2", "# Size  Latency (us)", "1  8.00")
  path <- local_file(c("Total time = 1 s", osu), "d.out", folder)
  expect_equal(quietly(read_runs(folder, patterns = total))$value, 5:8)
  expect_equal(read_runs(path, patterns = total, format = "pattern")$value, 1)
  expect_equal(read_lines(osu)$value, 8)
  expect_equal(read_lines("Total time = 2 s", compile_patterns(total))$value, 2)
})

test_that("an unknown file is called so, with a pattern that reads it", {
  logs <- list(
    "111.19" = c("solver 1.0, double", "step 1 done", "Total time = 111.19 s"),
    "62.5" = c("a, b; c", "", "real\t1m2.500s", "user\t0m1.000s"),
    "3.5" = c("run 17 {x}: 2026-03-01 12:00:01, 'wall' time=3.5", "ranks 4"),
    "8.25" = c("step\ttime", "1\t0.5", "Done", "[0] Elapsed ....... 8.25 ms")
  )
  for (value in names(logs)) {
    path <- local_file(logs[[value]], "run.log")
    expect_refused(read_runs(path), "not a known format.*patterns =", "format")
    pattern <- suggest_pattern(logs[[value]])
    expect_equal(read_runs(path, patterns = pattern)$value, as.double(value))
  }
  timers <- c("# size count time algbw time algbw", "8 2 1.5 3 1.5 3", "8 x")
  expect_refused(read_text(c(timers, timers[2])), "not a known", "format")
  path <- local_file(logs[[1]], "run.log")
  hint <- "--pattern 'Total time = {value} {unit}'"
  expect_match(shell("read", path)$errors, hint, fixed = TRUE)
  expect_match(
    shell("read", path, "--on-error=skip")$errors,
    hint,
    fixed = TRUE
  )
})

test_that("perfshift read prints the runs, and --pattern may be named", {
  path <- local_file(c("n=2, t=1.25", "n=4, t=0.75", "Total time = 3 s"), "x")
  printed <- shell("read", path, "--pattern", "n={nodes}, t={value}")
  expect_equal(printed$output[1], "# 2 runs in 2 series")
  expect_match(utils::tail(printed$output, 1), "^ +4 +0.75 +-$")
  result <- shell(
    c("read", path, "--format=csv"),
    c("--pattern", "wall=Total time = {value}", "--pattern", "step=t={value}")
  )
  runs <- read.csv(text = result$output)
  expect_equal(runs$metric, c("step", "step", "wall"))
  expect_equal(runs$value, c(1.25, 0.75, 3))
})
