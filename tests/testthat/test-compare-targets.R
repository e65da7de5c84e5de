runs_of <- function(value, ..., app = "solve", unit = "s") {
  tibble::tibble(app = app, ..., value = value, unit = unit)
}
verdict_of <- function(value, ..., unit = "s", tolerance = 5) {
  runs <- runs_of(value, ..., unit = unit)
  suppressMessages(compare_targets(
    runs,
    runs_of(100, unit = unit),
    tolerance = tolerance
  ))$verdict
}

test_that("the difference and its interval are those of the trimmed mean", {
  value <- c(119, 121, 120.4)
  result <- compare_targets(runs_of(value), runs_of(100))
  expect_equal(result$estimate, mean(value) - 100)
  margin <- diff(t.test(value)$conf.int) / 2
  expect_equal(result$conf.high, mean(value) * exp(margin / mean(value)) - 100)

  value <- c(118, 119, 120, 121, 123, 124, 125, 127, 128, 900)
  result <- compare_targets(runs_of(value), runs_of(100))
  expect_equal(result$typical, mean(value, trim = 0.2))
  error <- sqrt(var(pmin(pmax(value, 120), 127)) * 9 / (6 * 5))
  expect_equal(
    100 + result$conf.low,
    result$typical * exp(-qt(0.975, 5) * error / result$typical)
  )
})

test_that("verdicts follow the direction and the tolerance", {
  near <- c(-0.1, 0, 0.1)
  expect_equal(verdict_of(104 + near), "met")
  expect_equal(verdict_of(106 + near), "missed")
  expect_equal(verdict_of(105 + near), "unclear")
  expect_equal(verdict_of(50 + near), "met")
  expect_equal(verdict_of(96 + near, unit = "MB/s"), "met")
  expect_equal(verdict_of(94 + near, unit = "MB/s"), "missed")
  expect_equal(verdict_of(c(0, 0, 0), unit = "MB/s"), "missed")
  expect_equal(verdict_of(101 + near, unit = "widgets"), "met")
  expect_equal(verdict_of(150 + near, unit = "widgets"), "unclear")
  expect_equal(verdict_of(106 + near, tolerance = c(1, solve = 10)), "met")
  expect_equal(verdict_of(c(150, 200)), "missed")
  expect_equal(verdict_of(c(99, 100, 100, 101, 400)), "unclear")
})

test_that("a single run or job is judged by its value, and says so", {
  expect_equal(verdict_of(105), "met")
  expect_equal(verdict_of(105.1), "missed")
  result <- compare_targets(runs_of(c(119, 120, 125), job = 7), runs_of(100))
  expect_equal(result$estimate, 20)
  expect_equal(result$method, "single run")
  expect_equal(result$conf.low, NA_real_)
  expect_match(result$note, "single run")
})

test_that("crashes and times of zero never meet a target", {
  expect_equal(
    verdict_of(c(90, 91, 92, 1, 1), exit_code = c(0, 0, 0, 139, 139)),
    "unclear"
  )
  expect_equal(verdict_of(c(90, 91, 92, 0, 0)), "unclear")
  expect_equal(verdict_of(c(0, 0, 0)), "unclear")
  expect_equal(
    verdict_of(c(120, 121, 122, 1), exit_code = c(0, 0, 0, 1)),
    "missed"
  )
  runs <- runs_of(c(90, 1), host = c("a", "b"), exit_code = 0:1)
  result <- suppressMessages(compare_targets(runs, runs_of(100), by = "host"))
  expect_equal(result$verdict, c("met", "unclear"))
  expect_equal(result$gate_reason[2], "no run succeeded")
})

test_that("targets match on their own columns, and the most particular holds", {
  runs <- runs_of(110, nodes = c(1L, 2L, 2L), sku = c("old", "old", "new"))
  targets <- tibble::tibble(
    app = c("solve", "solve", "solve", "mesh"),
    nodes = c(NA, "2", "2", "4"),
    sku = c(NA, NA, "new", NA),
    target = c(2, 100, 100, 1),
    unit = c("min", "s", "s", "h"),
    tolerance = c(NA, NA, 15, NA)
  )
  result <- compare_targets(runs, targets)
  expect_equal(result$sku, c("old", "new", "old", NA))
  expect_equal(result$nodes, c(1, 2, 2, 4))
  expect_equal(result$target, c(120, 100, 100, 1))
  expect_equal(result$verdict, c("met", "met", "missed", "no runs"))
  expect_equal(result$gate_status, c(0, 0, 1, 3))
  expect_equal(unlist(glance(result), use.names = FALSE), c(4, 2, 1, 0, 1))
  expect_output(
    print(result),
    "1 of 4 targets is missed; 1 has no runs; 2 are met"
  )
  expect_draws(autoplot(result))
  expect_equal(drawn(autoplot(result), "point")$x, c(10, NA, 10, -100 / 12))
})

test_that("a unit picks the metric that a target is for", {
  runs <- runs_of(
    c(50, 2500),
    metric = c("Time", "Rate"),
    unit = c("s", "GFLOP/s")
  )
  expect_message(
    result <- compare_targets(runs, runs_of(2, unit = "TFLOP/s")),
    "1 series with no target"
  )
  expect_equal(result$estimate, 25)
  expect_equal(
    compare_targets(runs, runs_of(100, unit = NA))$verdict,
    rep("unclear", 2)
  )
  result <- compare_targets(runs[1, ], runs_of(100, unit = "GB/s"))
  expect_match(result$note, "target is in GB/s and the runs are in s")
  expect_equal(result$estimate, NA_real_)
})

test_that("a series that is absent from the latest phase has no runs there", {
  runs <- runs_of(
    90,
    app = c("a", "a", "b"),
    phase = c("before", "after", "before")
  )
  result <- compare_targets(runs, data.frame(value = 100))
  expect_equal(result$verdict, c("met", "met", "met", "no runs"))
})

test_that("targets that all lack runs still get their rows", {
  targets <- runs_of(1:2, app = c("a", "b"))
  result <- suppressMessages(compare_targets(runs_of(1:3), targets))
  expect_equal(result$verdict, rep("no runs", 2))
  expect_equal(
    lapply(result, typeof),
    lapply(compare_targets(targets, targets), typeof)
  )
  expect_output(print(result), "All 2 targets have no runs")
  expect_draws(autoplot(result))
})

test_that("faulty targets are refused", {
  runs <- runs_of(1:3)
  expect_error(
    compare_targets(runs, runs_of(1, nodes = 1:2)),
    "differ in nodes"
  )
  expect_error(compare_targets(runs, runs_of(c(1, 2))), "rows 1 and 2 differ")
  expect_error(compare_targets(runs, runs_of(c(1, NA))), "row 2 has no value")
  expect_error(compare_targets(runs, runs_of(1, tolerance = -1)), "negative")
  expect_error(
    compare_targets(runs, runs["app"]),
    class = "perfshift_error_column"
  )
  expect_warning(
    compare_targets(runs, runs_of(1, nodes = 4)),
    "no column nodes"
  )
})

test_that("a series right at its limit is rarely called either way", {
  withr::local_seed(1)
  for (n in c(2, 5, 20)) {
    runs <- runs_of(rnorm(1000 * n, 105, 3), app = rep(1:1000, n))
    verdicts <- compare_targets(
      runs,
      data.frame(value = 100),
      tolerance = 5
    )$verdict
    expect_gt(mean(verdicts == "unclear"), 0.92)
  }
})

test_that("the shell reads a table of targets, and gates on it", {
  folder <- withr::local_tempdir()
  write <- function(name, ...) {
    writeLines(c(...), file.path(folder, name))
    file.path(folder, name)
  }
  runs <- write(
    "runs.csv",
    "app,nodes,value,unit",
    sprintf("solve,4,%d,s", 119:121)
  )
  status <- function(...) {
    words <- c(
      "compare",
      runs,
      "--targets",
      write("targets.csv", ...),
      "--fail-on-worse"
    )
    capture.output(capture.output(code <- run_shell(words), type = "message"))
    code
  }
  expect_equal(status("app,nodes,value,unit", "solve,4,100,s"), 1)
  expect_equal(status("app,target,tolerance", "solve,100,25"), 0)
  expect_equal(
    status("Benchmark;Time (s);Tolerance (%)", "solve;100,5;25,5"),
    0
  )
  expect_equal(status("app,value,unit,tolerance", "solve,100,s,25%"), 0)
  expect_equal(status("app,value,unit", "solve,3,min", "mesh,1,s"), 3)
  expect_equal(status("app,value,unit", "solve,3,min", "mesh,,s"), 2)
})

test_that("no row of a table of targets is taken for a failure or a total", {
  targets <- \(...) quietly(shell_targets(list(targets = local_file(c(...)))))
  ends <- list(
    status = c("failed", "passed"),
    state = c("RUNNING", "COMPLETED"),
    exit_code = 1:0,
    passed = c(FALSE, TRUE),
    failure = c("failed", "")
  )
  for (name in names(ends)) {
    rows <- paste0(c("app,value,", "a,100,", "b,90,"), c(name, ends[[name]]))
    expect_equal(
      c(targets(rows)[1:2]),
      list(app = c("a", "b"), value = c(100, 90))
    )
  }
  rows <- c("app,value,unit", "a,100,s", "b,100,s")
  expect_equal(targets(rows, "total,200,s")$value, c(100, 100, 200))
  expect_equal(targets(rows, ",200,s")$value, c(100, 100, 200))
  expect_refused(targets(rows, "total,200"), "Line 4 has 2 cells")

  # Nor is it matched on how some earlier run ended.
  runs <- data.frame(app = "a", value = 119:121, unit = "s", status = "ok")
  sheet <- data.frame(app = "a", target = 100, value = 150, status = "failed")
  result <- quietly(compare_targets(runs, sheet))
  expect_equal(list(result$target, result$verdict), list(100, "missed"))
})

test_that("a heading such as max_seconds or target holds the targets", {
  targets <- function(...) {
    found <- quietly(shell_targets(list(targets = local_file(c(...)))))
    column <- \(name) column_or(found, name, NA)
    paste(column("metric"), found$value, column("unit"))
  }
  expect_equal(targets("target", "100"), "NA 100 NA")
  expect_equal(targets("app,value,target", "a,150,100"), "NA 100 NA")
  expect_equal(targets("app;Target (s);Time (s)", "a;99,5;150"), "NA 99.5 s")
  for (heading in c("max_seconds", "Time limit (s)", "target_time_s")) {
    header <- paste0("app,max_threads,", heading)
    expect_equal(targets(header, "a,8,100"), "NA 100 s")
    expect_refused(targets(paste0(header, ",value"), "a,8,100,150"), "Either")
  }
  for (heading in c("promised", "spec")) {
    expect_refused(
      targets(paste0("app,time_limit,", heading), "a,9,1"),
      "Either"
    )
  }
  expect_equal(targets("app,promised,unit", "a,90,s"), "NA 90 s")
  expect_equal(targets("app,value,max,limit", "a,100,,max"), "NA 100 NA")
  expect_equal(
    targets("app,bandwidth (MB/s),max latency (us)", "a,900,3"),
    c("bandwidth 900 MB/s", "latency 3 us")
  )
  path <- local_file(c("app,latency_us,max_latency_us", "a,1.5,10"))
  runs <- quietly(read_runs(path))
  own <- quietly(shell_targets(list(targets = path), runs))
  expect_equal(own$metric, c("latency_us", "max_latency_us"))
  expect_equal(targets("app,value,max_error", "a,100,0.5"), "NA 100 NA")
  expect_equal(targets("app,min_MB_s,max_nodes", "a,900,4"), "NA 900 MB/s")
  expect_equal(
    targets("app,max_latency_us,Min bandwidth (GB/s)", "a,2,20"),
    c("latency_us 2 us", "bandwidth 20 GB/s")
  )
  expect_equal(targets("app,min Triad MB/s", "a,9"), "Triad MB/s 9 MB/s")
  expect_equal(targets("metric,max_ms", "solve,100"), "solve 100 ms")
  expect_refused(targets("app,value,target", "a,150,tbd"), "not a number")
})

test_that("targets are read from a workbook", {
  skip_if_not_installed("writexl")
  skip_if_not_installed("readxl")
  targets <- function(tolerance) {
    sheet <- data.frame(
      Benchmark = c("a", "b", "total"),
      `Max time (s)` = c(1.5, 2, 3.5),
      Status = "failed",
      `Tolerance (%)` = tolerance,
      check.names = FALSE
    )
    path <- writexl::write_xlsx(sheet, withr::local_tempfile(fileext = ".xlsx"))
    quietly(shell_targets(list(targets = path)))
  }
  found <- targets(5)
  expect_equal(
    paste(found$app, found$value, found$unit, found$tolerance),
    c("a 1.5 s 5", "b 2 s 5", "total 3.5 s 5")
  )
  expect_warning(targets(0.05), "If the cell shows 5%")
})

test_that("a target is judged on the current level of each phase", {
  target <- data.frame(value = 100, unit = "s")
  nights <- \(levels, n) nightly(rep(levels, n) + rep_len(0:1, sum(n)))
  slow <- compare_targets(nights(c(90, 180), c(83, 7)), target)
  expect_equal(c(slow$verdict, slow$n), c("missed", 7))
  expect_equal(slow$time_start, at_utc("2026-03-25"))
  expect_match(slow$note, "its shift on 2026-03-25")

  # The failures of a level that has ended no longer count.
  mended <- nights(c(180, 90), c(70, 20))
  mended$success <- !1:90 %in% (1:30 * 2)
  expect_equal(quietly(compare_targets(mended, target))$verdict, "met")
  mended$phase <- rep(c("before", "after"), c(40, 50))
  expect_equal(
    quietly(compare_targets(mended, target))$verdict,
    c("missed", "met")
  )

  # A loss that stays within a generous target is no reason to doubt it.
  expect_equal(
    compare_targets(nights(c(30, 60), c(40, 2)), target)$verdict,
    "met"
  )
  untimed <- nights(c(90, 180), c(83, 7))[c("value", "unit")]
  expect_equal(compare_targets(untimed, target)$n, 90)
})

test_that("failed runs hold the gate of a target", {
  runs <- data.frame(value = 100, unit = "s", success = 1:20 > 16)
  x <- quietly(compare_targets(runs, data.frame(value = 200)))
  expect_equal(c(x$verdict, x$gate_status), c("unclear", 3))
})

test_that("good hosts late in a sweep do not undo the bad ones before them", {
  sweep <- function(minutes_apart, host = 1:100, bad = 70) {
    runs <- data.frame(
      host = paste0("cn", host),
      time = as.POSIXct("2026-01-01", tz = "UTC") + 60 * minutes_apart * 1:100,
      value = rep(c(150, 205), c(bad, 100 - bad)) + sin(1:100),
      unit = "GB/s"
    )
    quietly(compare_targets(runs, data.frame(value = 200)))
  }
  expect_equal(sweep(1)$n, 100)
  # Over eight days, either the hosts differ or the machine was repaired.
  expect_equal(sweep(120)$verdict, "unclear")
  expect_match(sweep(120, bad = 30)$note, "30 of them last ran before")
  expect_equal(sweep(1440)$verdict, "met")
  repaired <- sweep(120, host = 1:10)
  expect_equal(c(repaired$verdict, repaired$n), c("met", 30))
  expect_match(repaired$note, "not on the 70 before")
})

test_that("one host's good nights do not undo a whole sweep's misses", {
  day <- c(1:30, rep(31, 60), 32:45)
  runs <- data.frame(
    host = paste0("cn", c(rep(1, 30), 1:60, rep(1, 14))),
    time = at_utc("2026-01-01") + 86400 * day + 1:104,
    value = ifelse(day > 31, 220, 150) + sin(1:104),
    unit = "GB/s"
  )
  x <- quietly(compare_targets(runs, data.frame(value = 200)))
  expect_equal(c(x$verdict, x$n), c("unclear", 14))
  expect_match(x$note, "59 of them last ran before")
  again <- transform(runs[31:90, ], time = time + 15 * 86400, value = 220)
  x <- quietly(compare_targets(rbind(runs, again), data.frame(value = 200)))
  expect_equal(x$verdict, "met")
})

test_that("an old sweep hides neither a lasting miss nor a repair", {
  judged <- function(sweep, nights, unit = "GB/s") {
    day <- c(rep(0, 20), seq_along(nights))
    runs <- data.frame(
      host = paste0("cn", c(1:20, rep(1, length(nights)))),
      time = at_utc("2026-01-01") + 86400 * day + seq_along(day),
      value = c(rep(sweep, 20), nights) + (-1)^seq_along(day),
      unit = unit
    )
    target <- data.frame(value = 200, better = "higher")
    quietly(compare_targets(runs, target))$verdict
  }
  expect_equal(judged(180, rep(c(210, 194), c(200, 60))), "missed")
  expect_equal(judged(170, rep(c(170, 230, 180), c(30, 300, 60))), "missed")
  expect_equal(judged(260, rep(c(260, 190), c(30, 10)), unit = NA), "missed")
  expect_equal(judged(220, rep(c(220, 150, 223), c(30, 60, 10))), "met")
})

test_that("runs that are dated in the future let no target be met", {
  value <- rep(c(90, 120), c(200, 20)) + (-1)^(1:220)
  runs <- data.frame(time = Sys.Date() + -199:20, value = value, unit = "s")
  x <- quietly(compare_targets(runs, data.frame(value = 100)))
  expect_equal(x$verdict, "unclear")
  expect_match(x$note, "dated in the future")
})

test_that("no target is met while most hosts missed it when they last ran", {
  judged <- function(bad_days, good_nights) {
    day <- c(bad_days, max(bad_days) + seq_len(good_nights))
    is_bad <- seq_along(day) <= length(bad_days)
    runs <- data.frame(
      host = paste0("cn", ifelse(is_bad, 1:20, 1)),
      time = at_utc("2026-01-01") + 86400 * day + seq_along(day),
      value = ifelse(is_bad, 170, 220) + (-1)^seq_along(day),
      unit = "GB/s"
    )
    target <- data.frame(value = 200)
    expect_warning(x <- quietly(compare_targets(runs, target)), "host seems")
    x
  }
  # After the sweep, four hosts a day run again, and miss again.
  rerun <- judged(c(rep(0, 20), rep(1:5, each = 4)), 14)
  expect_equal(c(rerun$verdict, rerun$gate_status), c("unclear", 3))
  outvoted <- judged(rep(0:2, each = 20), 100)
  expect_equal(outvoted$verdict, "unclear")
  expect_match(outvoted$note, "19 of them last ran before")
})

test_that("neither a few fast hosts nor a blank run hides the absent hosts", {
  judged <- function(swept, host, value, blank = NULL) {
    runs <- rbind(
      data.frame(host = 1:20, day = rep(1:3, each = 20), value = swept),
      if (length(blank) > 0) data.frame(host = blank, day = 4, value = NA),
      data.frame(host, day = rep(5:44, each = length(host)), value)
    )
    runs <- tibble(
      host = paste0("cn", runs$host),
      time = at_utc("2026-01-01") + 86400 * runs$day + seq_along(runs$day),
      value = runs$value + sin(seq_along(runs$day)),
      unit = "GB/s"
    )
    target <- data.frame(value = 200)
    suppressWarnings(quietly(compare_targets(runs, target)))$note
  }
  expect_match(judged(190, 1:8, 220), "12 of them last ran before")
  expect_match(judged(150, 1, 205, blank = 2:20), "19 of them last ran before")
})

test_that("an old spell that met the target hides no fresh miss", {
  value <- replace(rep(c(100, 115), c(78, 12)), 89:90, 168)
  value[seq(42, 77, 7)] <- 156
  runs <- nightly(value * (1 + sin(1:90) / 200))
  x <- compare_targets(runs, data.frame(value = 160))
  expect_equal(x$verdict, "unclear")
})

test_that("a log in place of the targets is called no table of targets", {
  runs <- runs_file(two_phases(1:3, 1:3))
  log <- withr::local_tempfile(lines = c("Starting", "Total time = 3 s"))
  result <- shell("compare", runs, "--targets", log)
  expect_equal(result$status, 2)
  expect_match(result$errors, "not a table of targets")
})
