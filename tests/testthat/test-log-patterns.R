total <- "Total time = {value} {unit}"

# The runs that `patterns` find in `lines`, or `NULL` if no line matches.
matched <- function(lines, patterns, take = "each") {
  path <- local_file(lines, "run.log")
  patterns <- compile_patterns(patterns)
  if (any_match(lines, patterns)) {
    options <- c(table_options(), take = take)
    quietly(match_patterns(file_log(open_file(path)), patterns, options))
  }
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
    "1h 30m" = 5400,
    "1 day, 2:03:04" = 93784,
    "2 days 00:00:01.5" = 172801.5,
    "3 minutes and 4 seconds" = 184,
    "1 Hour, 2 Minutes, and 3 Seconds" = 3723,
    "0 days  0 hours  1 minutes 23.4 seconds." = 83.4,
    "0 days 0 hours 1 minutes 3 seconds 120 msec" = 63.12,
    "3 s 120 ms" = 3.12,
    "1d 2h 3m" = 93780,
    "1:30 h" = 5400,
    "1'234.5 s" = 1234.5,
    "12.5 +- 0.9 s" = 12.5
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

test_that("a value is read whole, or refused", {
  for (text in c(
    "2 weeks 3 days",
    "1 day, 2:03",
    "1h30",
    "1.5 x 10^3",
    "1_000"
  )) {
    expect_error(
      matched(paste("Total time =", text), "Total time = {value}"),
      class = "perfshift_error_cell",
      label = text
    )
  }
  expect_refused(matched("took 3 min 4 s", "took * {value} s"), "only a part")
  expect_equal(matched("took 3 min 4 s", "took {value} s")$value, 184)
  expect_equal(
    matched("in 3 minutes and 4 seconds", "{value} seconds")$value,
    184
  )
  expect_equal(matched("ran 2 days 5 errors", "ran {value} days")$value, 2)
  expect_null(matched("Started 12:30:45", "{value} seconds"))

  walls <- c("MAIN : 57.04s WALL", "MAIN : 1m10.55s WALL", "MAIN : 950ms WALL")
  runs <- matched(walls, "MAIN : {value} WALL")
  expect_equal(runs$value, c(57.04, 70.55, 950))
  expect_equal(runs$unit, c("s", "s", "ms"))
  expect_null(matched("took 12.5ms", "took {value} s"))
  # "12K" must not share a series with a plain 950.
  expect_equal(matched(c("n: 12K", "n: 950"), "n: {value}")$unit, c("K", NA))
})

test_that("durations survive any way of writing them", {
  withr::local_seed(1)
  n <- 40
  d <- sample(0:3, n, TRUE)
  h <- sample(0:23, n, TRUE)
  m <- sample(0:59, n, TRUE)
  s <- round(runif(n, 0, 59), 2)
  forms <- c(
    "%d-%02d:%02d:%05.2f",
    "%d days, %d:%02d:%05.2f",
    "%dd%2dh%2dm%5.2fs",
    "%d days %d hours %d minutes and %.2f seconds"
  )
  for (form in forms) {
    lines <- paste("took", sprintf(form, d, h, m, s), "in all")
    expect_equal(
      matched(lines, "took {value} in all")$value,
      86400 * d + 3600 * h + 60 * m + s,
      label = form
    )
  }
})

test_that("each star between blanks takes at least one word", {
  row <- " solver   1  0.503  0.6  24.978"
  taken <- \(pattern) matched(row, pattern)$value
  expect_equal(taken("solver 1 * {value}"), 0.6)
  expect_equal(taken("solver * * * {value}"), 24.978)
  expect_equal(taken("* * {value}"), 0.503)
  expect_equal(matched("a 2026-01-31 b 7", "a * {value}")$value, 7)
  expect_equal(matched("a x 2026-01-31 7", "a * {value}")$value, 7)
  expect_equal(matched(c("s 10 2 3", "s 1 4 5"), "s 1 * {value}")$value, 5)

  cases <- c("CaseSort  1000  49.9 ns", "CaseScan  1000  895.2 ns")
  for (pattern in c("Case{app} * {value} ns", "Case{app}* {value} ns")) {
    runs <- matched(cases, pattern)
    expect_equal(runs$app, c("Sort", "Scan"))
    expect_equal(runs$value, c(49.9, 895.2))
  }
})

test_that("a pattern can hold stars and braces", {
  rows <- c("| **alpha** | 3.28 | 2.91 |", "| **head** | **x** | **y** |")
  for (pattern in c(
    "| **{app}** | {value} |",
    "| \\*\\*{app}\\*\\* | {value}"
  )) {
    expect_equal(
      c(matched(rows, pattern)[c("app", "value")]),
      list(app = "alpha", value = 3.28)
    )
  }
  expect_equal(matched(c("a 1", "* a 2"), "\\* a {value}")$value, 2)
  expect_equal(matched('{"t": 3}', '\\{"t": {value}}')$value, 3)
})

test_that("a line that is cut short gives no value, even in the only log", {
  whole <- local_file(" CP2K  1  1.0  0.02  0.03  26.03  26.04", "whole.log")
  cut <- local_file(" CP2K  1  1.0  0.02  0.03", "cut.log")
  pattern <- "CP2K 1 1.0 * * * {value}"
  expect_refused(
    read_runs(cut, patterns = pattern),
    "No line matches.*at least one word",
    "failed"
  )
  expect_equal(shell("read", cut, "--pattern", pattern)$status, 2)

  both <- evaluate_promise(
    read_runs(c(cut, whole), patterns = pattern, on_error = "skip")
  )
  expect_equal(both$result$value, c(NA, 26.04))
  expect_match(squish(both$messages[1]), "whole.log.*26.03 >>26.04<<$")
})

test_that("a pattern that matches no log is an error, though another does", {
  lines <- c("Total time = 5 s", "Rate: 7 MB/s", "On 4 nodes")
  for (wrong in c("Rate: * {value} MB/s", "On {nodes} hosts")) {
    expect_refused(
      read_log(lines, c(total, wrong), on_error = "skip"),
      "No line of any log matches.*Correct the pattern",
      "pattern"
    )
  }
  table <- local_file(c("app,value", "x,7"))
  expect_equal(quietly(read_runs(table, patterns = total))$value, 7)
})

test_that("two message sizes are two series", {
  days <- sprintf("2026-02-%02d", 1:12)
  noise <- 1 + rep(c(-2, 1, 0, 2, -1, 0), 2) / 1000
  path <- local_file(
    sprintf(
      "%s bytes=%d t_avg_us=%.4f",
      rep(days, each = 2),
      c(8L, 1048576L),
      rbind(rep(c(2, 3), each = 6) * noise, 410 * noise)
    ),
    "bcast.log"
  )
  runs <- quietly(read_runs(
    path,
    patterns = "{time} bytes={size} t_avg_us={value}",
    set = list(unit = "us")
  ))
  comparison <- compare_runs(quietly(label_phases(runs, "2026-02-07")))
  expect_equal(comparison$size, c(8, 1048576))
  expect_equal(comparison$estimate, c(50, 0), tolerance = 1e-3)
  expect_equal(comparison$verdict, c("worse", "equivalent"))
})

test_that("a size joins a table's key only if it recurs within a phase", {
  runs <- two_phases(101:106, 111:116, app = "a")
  key <- \(size) series_key(cbind(runs, size = size), NULL)
  expect_equal(key(c(8, 1024)), c("app", "size"))
  expect_equal(key(rep(c(8, 1024), each = 6)), "app")
  expect_equal(key(1:12), "app")
  expect_equal(key(8), "app")
})

test_that("take makes one run of a job's matches", {
  lines <- c(
    "step 1 on a: 950 ms",
    "step 1 on b: 7 s",
    "step 2 on a: 2 s",
    "step 3 on a: 3 s"
  )
  taken <- \(take) matched(lines, "step {step} on {host}: {value}", take)
  expect_equal(taken("each")$value, c(950, 7, 2, 3))
  expect_equal(taken("first")$value, c(950, 7))
  expect_equal(taken("last")$value, c(3, 7))
  expect_equal(taken("sum")$value, c(5.95, 7))
  expect_equal(taken("sum")$unit, c("s", "s"))
  expect_equal(taken("sum")$matches, c(3, 1))
  expect_refused(
    matched(c("x 1 s", "x 2 MB"), "x {value}", "sum"),
    "cannot be added"
  )
})

test_that("each new time starts a job, and a night without a result failed", {
  night <- function(day, ...) c(sprintf("Date: 2026-01-%02d 02:00", day), ...)
  patterns <- c(total, "Date: {time}")
  took <- \(seconds) sprintf("Total time = %s s", seconds)
  lines <- c(
    night(1, took(10), took(11)),
    night(2, took(12)),
    night(3),
    night(4, took(1), "Segmentation fault"),
    night(5, took("NaN")),
    night(6, took(13))
  )
  runs <- matched(lines, patterns)
  expect_equal(runs$value, c(10, 11, 12, NA, NA, NA, 13))
  expect_equal(as.POSIXlt(runs$time)$mday, c(1, 1:6))
  expect_equal(vctrs::vec_unique_count(runs$job), 6)
  expect_equal(which(runs$failure == "failed"), 4:6)
  expect_equal(unique(runs$metric), "Total time")

  after <- matched(c(took(10), night(1), took(12), night(2)), patterns)
  expect_equal(as.POSIXlt(after$time)$mday, 1:2)
  expect_equal(vctrs::vec_unique_count(after$job), 2)
  around <- c(night(1, took(10)), night(2), night(3, took(12)), night(4))
  expect_equal(matched(around, patterns)$value, c(10, 12))

  stamps <- c("01 02:00", "01 02:01", "02 02:00")
  runs <- matched(sprintf("2026-01-%s took 5 s", stamps), "{time} took {value}")
  expect_equal(c(vctrs::vec_group_id(runs$job)), c(1, 1, 2))
})

test_that("a log without the line that every good run prints has failed", {
  patterns <- c("Clock = {value} s", "End")
  expect_equal(matched(c("Clock = 5 s", "End"), patterns)$value, 5)
  expect_refused(
    matched("Clock = 5 s", patterns),
    "No line matches \"End\"",
    "failed"
  )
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
  expect_equal(runs$value, c(1, 5, 2, 3, NA))
  lost <- runs[!is.na(runs$failure), ]
  expect_equal(
    c(lost$source, lost$phase, lost$metric),
    c(cut, "after", "Total time")
  )
})

test_that("one call reads patterns, tables and known programs", {
  folder <- withr::local_tempdir()
  local_file(c("Solver 1.0, double", "Total time = 5 s"), "a.log", folder)
  local_file(c("metric,value,unit", "Total time = 9 s,6,s"), "b.csv", folder)
  local_file(c("app,value", "x,7"), "c.txt", folder)
  osu <- c("# OSU MPI Latency Test v5.6.2", "# Size  Latency (us)", "1  8.00")
  path <- local_file(c("Total time = 1 s", osu), "d.out", folder)
  expect_equal(quietly(read_runs(folder, patterns = total))$value, 5:8)
  forced <- quietly(read_runs(path, patterns = total, format = "pattern"))
  expect_equal(forced$value, 1)
})

test_that("an unknown file is called so, with a pattern that reads it", {
  logs <- list(
    "111.19" = c("solver 1.0, double", "step 1 done", "Total time = 111.19 s"),
    "62.5" = c("a, b; c", "", "real\t1m2.500s", "user\t0m1.000s"),
    "3.5" = c("run 17 {x}: 2026-03-01 12:00:01, 'wall' time=3.5s", "ranks 4"),
    "8.25" = c("step\ttime", "1\t0.5", "Done", "[0] Elapsed ....... 8.25 ms")
  )
  for (value in names(logs)) {
    path <- local_file(logs[[value]], "run.log")
    expect_refused(read_runs(path), "not a known format.*patterns =", "format")
    pattern <- suggest_patterns(logs[[value]])$pattern[1]
    expect_equal(read_log(logs[[value]], pattern)$value, as.double(value))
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

test_that("only the last lines with a time or a rate are suggested", {
  lines <- c(
    '"min_time": 0.000025,',
    "Started 2026-03-01 12:00:01 with 4 GB",
    sprintf("step %d took 0.%d s", 1:9, 1:9),
    "Elapsed time (sec): 12.5",
    "Bandwidth: 80 MB/s",
    "3.5 seconds time elapsed"
  )
  found <- suggest_patterns(lines)
  expect_equal(gsub(">>|<<", "", found$line), utils::tail(lines, 4))
  values <- vapply(
    found$pattern,
    \(pattern) matched(lines, pattern, "last")$value,
    0
  )
  expect_equal(unname(values), c(0.9, 12.5, 80, 3.5))
  expect_equal(nrow(suggest_patterns(lines[1:2])), 0)
  expect_equal(nrow(suggest_patterns(character())), 0)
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

test_that("one call shows each first match once, and no cut log is misread", {
  folder <- withr::local_tempdir()
  cache <- withr::local_tempfile()
  local_file("solver 1 0.5", "0.log", folder)
  for (i in 1:25) {
    local_file(paste("solver 1 0.5", i), paste0(i, ".log"), folder)
  }
  for (reading in 1:2) {
    result <- evaluate_promise(read_runs(
      folder,
      patterns = "solver 1 * {value}",
      on_error = "skip",
      cache = cache
    ))
    expect_equal(sum(grepl("first matches", result$messages)), 1)
    expect_equal(result$result$value, c(NA, 1:25))
  }
})

test_that("the last total of a shorter log is doubted", {
  folder <- withr::local_tempdir()
  local_file(paste("Clock =", 1:9), "1.log", folder)
  local_file(paste("Clock =", 1:4), "2.log", folder)
  expect_warning(
    runs <- quietly(read_runs(
      folder,
      patterns = "Clock = {value}",
      take = "last"
    )),
    class = "perfshift_warning_matches"
  )
  expect_equal(runs$value, c(9, 4))
})

test_that("a sum of fewer lines than others of its phase gets a warning", {
  test <- environment()
  steps <- \(n) local_file(rep("step took 2 s", n), "a.log", env = test)
  read <- function(...) {
    quietly(read_runs(c(...), patterns = "step took {value} s", take = "sum"))
  }
  expect_warning(
    read(before = steps(9), after = steps(9), after = steps(4)),
    class = "perfshift_warning_matches"
  )
  expect_silent(runs <- read(before = steps(9), after = steps(4)))
  expect_equal(runs$value, c(18, 8))
  expect_equal(runs$matches, c(9, 4))
  expect_equal(runs$take, c("sum", "sum"))
})
