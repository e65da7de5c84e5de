# All figures here are made up.
from <- function(..., columns = NULL) {
  without_failures(quietly(as_runs(tibble(...), columns = columns)))
}

test_that("a rate in a heading is never taken for a time", {
  units <- c(
    gbit_s = "gbit/s",
    GB_s = "GB/s",
    mbyte_sec = "mbyte/s",
    ops_ms = "ops/ms",
    ops_per_us = "ops/us",
    `img s` = "img/s",
    ns_day = "ns/day",
    ns_per_op = "ns/op",
    solve_s = "s",
    `time (ms)` = "ms",
    step_time_s = "s",
    step_s = NA,
    throughput_s = NA,
    write_rate_s = NA
  )
  expect_equal(name_unit(names(units)), unname(units))
  expect_message(as_runs(tibble(gbit_s = 1.5)), "gbit_s in gbit/s") |> quietly()
})

test_that("a setting or a code is not taken for the value", {
  ns <- c(1002000000, 1011000000)
  expect_equal(from(`time (ns)` = ns, threads = 8)$value, ns)
  expect_equal(from(`time (s)` = ns, bandwidth = 1.5)$time, utc(ns))
  expect_refused(from(time = ns, threads = 8), 'value = "time"', "column")
  expect_refused(from(score = 1:2, threads = 8), "score and threads")
  expect_refused(from(result = 0, seconds = 1.5), "seconds and result")
  expect_equal(from(result = 7, unit = "MB/s", seconds = 1.5)$value, 7)
  expect_equal(from(result = "ok", seconds = 1.5)$value, 1.5)
  targets <- from(target = 100, `Tolerance (%)` = 2.5)
  expect_equal(c(targets), list(value = 100, `Tolerance (%)` = 2.5))
  junk <- c("1.5 (slow)", "2 or so", "3")
  expect_refused(from(latency = junk, size = 1:3), "latency and size")
})

test_that("units in cells are read if every cell has one", {
  runs <- from(threads = 8, took = c("950 ms", "1.2s", "1m2s", "", "1e3 us"))
  expect_equal(runs$value, c(950, 1.2, 62, NA, 1000))
  expect_equal(runs$unit, c("ms", "s", "s", NA, "us"))
  expect_equal(from(bandwidth = "1,234.5 MB/s")$value, 1234.5)
  expect_refused(from(value = c("1 ms", "2")), "row 1", "cell")
  expect_refused(from(value = c("1 ms", "2 apples")), "not a number", "cell")
  expect_refused(
    from(value = c("1 us", "2 us", "3.5, 240 us")),
    "row 3",
    "cell"
  )
})

test_that("forms that contradict each other in a series are refused", {
  thousands <- c("990", "991", "1.501")
  expect_refused(from(value = thousands), "1.501.*990", "ambiguous")
  expect_refused(from(before = "990", after = "1.501"), "1.501.*990")
  read <- \(mark) as_runs(tibble(value = thousands), decimal_mark = mark)$value
  expect_equal(c(read(",")[3], read(".")[3]), c(1501, 1.501))
  expect_equal(from(value = thousands, app = c(1, 1, 2))$value[3], 1.501)
  expect_equal(from(value = c("2", "1.501"))$value[2], 1.501)
  expect_equal(from(value = c(thousands, "0.25"))$value[3], 1.501)
  local_mocked_bindings(large_bytes = 0)
  expect_refused(read_text(c("value", rep("990", 600), "1.501")), "line 602")

  expect_refused(from(value = c("0:59:10", "1:32")), "1:32.*0:59:10")
  expect_equal(from(value = c("59:10", "1:00:05"))$value, c(3550, 3605))
})

test_that("a time limit among short runs is read, with a warning", {
  for (cells in list(
    c("12.345", "12.401", "600"),
    c("1.234", "1.301", "600")
  )) {
    expect_warning(
      runs <- from(value = cells),
      "thousands",
      class = "perfshift_warning_ambiguous"
    )
    expect_equal(runs$value, as.double(cells))
  }
  expect_warning(
    runs <- from(value = c("4:58", "1:02:03")),
    "hours and minutes"
  )
  expect_equal(runs$value, c(298, 3723))
})

test_that("versions are labels, not measurements", {
  seconds <- c(10.5, 10.7, 11.2, 11.4)
  versions <- rep(c("5.14", "6.1"), each = 2)
  for (kernel in list(factor(versions), versions, as.double(versions))) {
    runs <- from(kernel, seconds)
    expect_equal(runs$value, seconds)
    expect_equal(runs$kernel, kernel)
  }
  expect_equal(
    from(build = factor(c(1.1, 1.2, 1.3, 1.4)), seconds)$value,
    seconds
  )
  expect_equal(from(mpi_version = 4.1, seconds = 2.5)$value, 2.5)
  expect_equal(
    from(kernel = seconds, copy = seconds / 2)$metric,
    rep(c("kernel", "copy"), each = 4)
  )
  score <- factor(seconds)
  expect_refused(from(score), "No column holds", "column")
  expect_equal(from(score, columns = c(value = "score"))$value, seconds)
})

test_that("a spreadsheet's day numbers are dates, or are asked about", {
  days <- c(46083.1, 46084.5)
  dates <- at_utc(c("2026-03-02 02:24", "2026-03-03 12:00"))
  expect_refused(from(time = days, `GB/s` = 3.5), "count of days", "ambiguous")
  expect_equal(
    from(time = days, `GB/s` = 3.5, columns = c(time = "time"))$time,
    dates
  )
  expect_equal(from(date = days, value = 3.5)$time, dates)
  expect_equal(from(time = days, value = 3.5)$time, dates)
  expect_equal(from(time = days)$value, days)
})

test_that("a column of node names is the host, and `columns` can name it", {
  runs <- from(Node = c("cn01", "cn02"), value = 1:2)
  expect_equal(runs$host, runs$Node)
  expect_named(from(node = 1:2, value = 1:2), c("value", "node"))
  runs <- from(
    box = 7,
    bytes = 8,
    value = 1,
    columns = c(host = "box", size = "bytes")
  )
  expect_equal(c(runs), list(value = 1, host = "7", size = 8))
})

test_that("the usual wide layouts give two phases", {
  layouts <- list(
    c("old (s)", "new (s)"),
    c("pre_s", "post_s"),
    c("Pre-patch [s]", "Post-patch [s]"),
    c("baseline_time_s", "candidate_time_s"),
    c("Time before (s)", "Time after (s)"),
    c("unpatched seconds", "patched seconds")
  )
  for (names in layouts) {
    table <- stats::setNames(
      tibble(3:4, 1:2, 2, 50),
      c(rev(names), "Diff", "%")
    )
    runs <- quietly(as_runs(table))
    expect_equal(split(runs$value, runs$phase), list(after = 3:4, before = 1:2))
    expect_equal(unique(parse_units(runs$unit)$top), 1, label = names[1])
    expect_in(
      names(without_failures(runs)),
      c("metric", "phase", "value", "unit")
    )
  }
  runs <- from(timeBefore = 1, timeAfter = 2, bw_before = 3, bw_after = 4)
  expect_equal(runs$metric, c("time", "time", "bw", "bw"))
  expect_equal(runs$phase, rep(c("before", "after"), 2))
  expect_equal(from(`before (s)` = 1, `after (ms)` = 2)$unit, c("s", "ms"))

  stages <- from(pre_s = 1, solve_s = 2, post_s = 3)
  expect_equal(stages$metric, c("pre_s", "solve_s", "post_s"))
  named <- c(after = local_file(c("pre_s,post_s", "1,2")))
  expect_equal(quietly(read_runs(named))$metric, c("pre_s", "post_s"))
})

test_that("rows that sum up others are left out", {
  x <- c(10, 12, 17)
  shown <- c(
    Total = 39,
    `Mean:` = 13,
    `**Average**` = 13,
    `Std. dev.` = 3.61,
    `Total (s)` = 39,
    max = 17
  )
  for (word in names(shown)) {
    trial <- c(paste("run", 1:3), word)
    expect_equal(
      from(trial, value = c(x, shown[[word]]))$value,
      x,
      label = word
    )
    expect_warning(
      kept <- from(trial, value = c(x, 99)),
      "Kept row 4",
      class = "perfshift_warning_totals"
    )
    expect_equal(kept$value, c(x, 99), label = word)
  }
  for (total in c(39, 27)) {
    runs <- from(
      app = c(1:3, "Sum"),
      value = c(x, total),
      exit_code = c(0, 1, 0, 0)
    )
    expect_equal(runs$value, replace(x, 2, NA))
  }
  # The runs were rounded after they were added up.
  rounded <- c(100.2, 101.1, 99.4)
  expect_equal(
    from(run = c(1:3, "Total"), value = c(rounded, 300.8))$value,
    rounded
  )
  expect_equal(
    from(run = c(1:3, "Total"), value = paste(c(x, 39), "ms"))$value,
    x
  )
  expect_equal(
    read_text(c("app,value", "a,1", "b,2", "Total: 2 runs"))$value,
    1:2
  )
  expect_equal(from(run = c(1:3, "median"), value = c(x, 12))$run, 1:3)
  expect_equal(from(app = c("a", "b", "c", "Sum"), value = c(x, 39))$value, x)
  expect_equal(from(app = c("a", "b", "c", NA), value = c(x, 39))$value, x)
  subtotals <- from(
    app = rep(c("a", "a", "a", "mean"), 2),
    phase = rep(c("before", "after"), each = 4),
    value = c(x, 13, 2 * x, 26)
  )
  expect_equal(subtotals$value, c(x, 2 * x))
})

test_that("Google Benchmark's statistics are left out, and its unit is used", {
  x <- c(251, 244, 250)
  runs <- from(
    name = paste0(
      "BM_find/10",
      c("", "", "", "_mean", "_median", "_stddev", "_cv")
    ),
    real_time = c(x, 248.333, 250, 3.786, 0.015),
    time_unit = "ns",
    iterations = 1000,
    columns = c(value = "real_time")
  )
  expect_equal(runs$value, x)
  expect_equal(runs$unit, rep("ns", 3))
})

test_that("a series that is called total or max is kept", {
  withr::local_seed(1)
  sweep <- vctrs::vec_expand_grid(
    freq = c("2.0GHz", "2.4GHz", "max"),
    run = 1:8
  )
  sweep$value <- round(rnorm(24, 100), 2)
  expect_equal(expect_silent(as_runs(sweep))$freq, sweep$freq)
  last <- c("freq,note,value", "low,a,3", "mid,b,2", "max,,1")
  expect_warning(kept <- read_text(last), class = "perfshift_warning_totals")
  expect_equal(kept$value, 3:1)
  expect_equal(nrow(from(app = c("a", "b", "b_max"), value = c(5, 7, 7))), 3)

  parts <- c("io", "compute", "total")
  expect_equal(from(metric = parts, value = c(1, 2, 3))$metric, parts)
  expect_equal(nrow(from(part = rep(parts, 3), value = rep(1:3, 3))), 9)
  expect_equal(nrow(from(app = c("a", "b", "mean"), value = c(1, 2, 7))), 3)
  expect_equal(nrow(from(config = c("min", "max"), value = 1:2)), 2)
  expect_equal(nrow(from(note = c("x", "y", NA), value = c(1, 2, 7))), 3)
})

test_that("summaries are not taken for runs", {
  expect_refused(
    from(mean = 1.5, stddev = 0.1, min = 1),
    "summaries",
    "summary"
  )
  runs <- from(mean = 1.5, stddev = 0.1, columns = c(value = "mean"))
  expect_equal(runs$value, 1.5)
})

test_that("control characters in labels are written out", {
  path <- local_file(
    c("app,value,note\a", "a\u001b[2Jb,1,\u009b", "\"c\nd\",2,\u202ex"),
    "runs\033.csv"
  )
  runs <- read_runs(path)
  expect_equal(runs$app, c("a<U+001B>[2Jb", "c d"))
  expect_equal(runs[["note<U+0007>"]], c("<U+009B>", "<U+202E>x"))
  for (format in c("table", "csv", "json", "markdown")) {
    output <- shell("read", path, "--format", format)$output
    expect_no_match(output, control_regex, perl = TRUE)
  }
})

test_that("a date is read whole, or not at all", {
  expect_equal(
    from(date = c("31/01/69", "1 Feb 68", "2018-3-4"), value = 1)$time,
    at_utc(c("1969-01-31", "2068-02-01", "2018-03-04"))
  )
  for (date in c("2018-01-311", "2018-02-30", "31 3 Jan", "soon")) {
    expect_refused(from(date, value = 1), "not a date", "cell")
  }
})

test_that("`columns` can name the column that says how each run ended", {
  table <- tibble(
    check = c("CD", "CD", "TO"),
    value = c("1.5", "2", "none yet")
  )
  columns <- c(state = "check")
  runs <- quietly(as_runs(table, columns = columns, keep_failed = TRUE))
  expect_equal(runs$value, c(1.5, 2, NA))
  expect_equal(runs$failure, c(NA, NA, "failed"))
})

test_that("a heading's unit is found whatever follows it", {
  units <- c(
    `MiB/s [last]` = "MiB/s",
    `time ms [first]` = "ms",
    `IOPS (read)` = "IOPS",
    `Bandwidth (MB/s) [last]` = "MB/s",
    `Time (ms) avg` = "ms",
    `GB/s read` = "GB/s",
    `latency_us (p99)` = "us",
    `CPU(s) used` = NA,
    `MB/s (% change)` = NA,
    `Time (s) ratio` = NA,
    `Read (MB) per second` = NA,
    `score [last]` = NA
  )
  expect_equal(name_unit(names(units)), unname(units))
  runs <- from(`MiB/s [first]` = 2.5, `MiB/s [last]` = 1.5)
  expect_equal(runs$metric, c("MiB/s [first]", "MiB/s [last]"))
  expect_equal(infer_better(runs$unit, runs$metric), c("higher", "higher"))
})
