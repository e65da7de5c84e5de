# Simulated: two apps on 1, 2 and 4 nodes, once a day for ten days.
sweep <- vctrs::vec_expand_grid(
  time = as.Date("2026-03-01") + 0:9,
  app = c("wrf", "namd 2, cuda"),
  nodes = c(1, 2, 4)
)
sweep$value <- seq_len(nrow(sweep))

chosen <- function(..., runs = sweep) {
  result <- shell("read", runs_file(runs), "--format", "csv", ...)
  expect_equal(result$status, 0)
  read.csv(text = result$output)
}

test_that("--where keeps what base R would", {
  expect_kept <- function(kept, ...) {
    expect_equal(chosen(...)$value, sweep$value[kept])
  }
  expect_kept(sweep$app == "wrf", "--where", "app=wrf")
  expect_kept(sweep$app != "wrf", "--where", " App != wrf ")
  expect_kept(sweep$app != "wrf", "--where", "app=namd 2, cuda")
  expect_kept(sweep$app != "wrf", "--where", "app=na?d*")
  expect_kept(sweep$nodes != 2, "--where", "nodes=1,4.0")
  expect_kept(sweep$time < "2026-03-03", "--where", "time<2026-03-03")
  expect_kept(
    sweep$nodes >= 2 & sweep$app == "wrf",
    "--where=nodes>=2",
    "--where=app=w*"
  )
})

test_that("a condition is parsed, and one that matches nothing is an error", {
  errors <- \(...) shell("read", runs_file(sweep), "--where", ...)$errors
  expect_match(errors("app=WRF"), "matches no run.*namd 2, cuda.*wrf")
  expect_match(errors("app!=wfr"), "no run has \"wfr\"")
  expect_match(errors("host=a"), "names host, but the runs' columns are")
  expect_match(errors("app>3"), "holds text")
  expect_match(errors("app"), "needs a column, a sign and a value")
  marker <- withr::local_tempfile()
  expect_match(
    errors(sprintf("nodes>{file.create('%s')}", marker)),
    "is not a number"
  )
  expect_false(file.exists(marker))
})

test_that("--from and --until take times, days and durations", {
  days <- \(...) unique(substr(chosen(...)$time, 9, 10))
  expect_equal(days("--from", "2026-03-09"), c("09", "10"))
  expect_equal(days("--from", "2 days"), c("08", "09", "10"))
  expect_equal(days("--until", "1 week", "--from", "2026-03-02"), c("02", "03"))
  noon <- transform(sweep, time = paste(time, "12:00"))
  expect_equal(days("--until", "2026-03-02", runs = noon), c("01", "02"))
  expect_equal(days("--until", "2026-03-02 11:00", runs = noon), "01")
  mistyped <- sweep
  mistyped$time[1] <- as.Date("2926-03-01")
  expect_equal(days("--from", "1 day", runs = mistyped), c("01", "09", "10"))
  late <- shell("read", runs_file(sweep), "--from", "2027-01-01")
  expect_match(late$errors, "No run is in that period.*2026-03-10")
})

test_that("failed runs are chosen by the same rules, and counted", {
  runs <- tibble(
    app = c("a", "a", "b", "b", NA),
    value = c(1, 2, 3, 4, 5),
    exit_code = c(0, 1, 0, 1, 1)
  )
  kept <- chosen("--where", "app=a", runs = runs)
  expect_equal(kept$app, c("a", "a", ""))
  expect_equal(kept$failure, c("", "failed", "failed"))
  expect_match(
    shell("read", runs_file(runs), "--where", "app=a")$errors,
    "left out 2 of 5 runs, of which 1 had failed"
  )
})

test_that("files are excluded by name, folder or path", {
  folder <- withr::local_tempdir()
  files <- c("a.csv", "b.err", "tmp/c.csv", "old/warm1.csv", "new/warm2.csv")
  for (i in seq_along(files)) {
    local_file(c("value", i), files[i], folder)
  }
  values <- \(...) sort(quietly(read_runs(folder, exclude = c(...)))$value)
  expect_equal(values("*.err"), c(1, 3, 4, 5))
  expect_equal(values("*.err", "old/warm*"), c(1, 3, 5))
  expect_equal(values("warm[12].csv", "?.csv"), 2)
  expect_equal(values("old/", "new"), 1:3)
  expect_refused(read_runs(folder, exclude = "*"), "leaves no file")
  result <- shell("read", folder, "--exclude", "*.csv")
  expect_match(result$errors, "Passed over 4 files that fit `--exclude`")
})

test_that("--until takes a whole day only if it is given no time of day", {
  runs <- tibble(time = paste("2026-03-01", c("01:00", "09:00")), value = 1:2)
  until <- \(when) chosen("--until", when, runs = runs)$value
  times <- c(
    "20260301_0200",
    "20260301T02",
    "2026-03-01_02-00-00",
    "2026-03-01 02h00",
    "202603010200",
    "1 March 2026 2:00 am",
    "1772330400"
  )
  for (time in times) {
    expect_equal(until(time), 1, label = time)
  }
  for (day in c("20260301", "2026_03_01", "1 March 2026", "01.03.2026")) {
    expect_equal(until(day), 1:2, label = day)
  }
})
