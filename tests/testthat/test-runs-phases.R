daily <- tibble::tibble(time = at_utc("2018-01-01") + 86400 * 0:9, value = 1:10)

test_that("each time starts a phase, after its settling period", {
  expect_equal(
    label_phases(daily, "2018-01-04")$phase,
    rep(c("before", "after"), c(3, 7))
  )
  at <- c(off = "2018-01-08", on = "2018-01-03")
  expect_message(runs <- label_phases(daily, at, settle = "2 days"), "4 runs")
  expect_equal(runs$value, c(1, 2, 5, 6, 7, 10))
  expect_equal(runs$phase, rep(c("before", "on", "off"), c(2, 3, 1)))
  west <- label_phases(daily, as.Date("2018-01-04"), tz = "America/Denver")
  expect_equal(sum(west$phase == "before"), 4)
})

test_that("run numbers can stand for times", {
  runs <- quietly(label_phases(
    data.frame(run = 1:6, value = 1),
    c(3, 5),
    settle = 1
  ))
  expect_equal(runs$phase, c("before", "before", "after 1", "after 2"))
})

test_that("unclear phases are refused or announced", {
  expect_refused(label_phases(daily, "2018-01-04", settle = 2), "2 days")
  expect_refused(label_phases(daily, "01/04/2018"), "which part is the day")
  expect_refused(label_phases(daily["value"], "2018-01-04"), "no column time")
  expect_warning(label_phases(daily, "2019-01-01"), "No run falls")
})

test_that("a third phase can be equivalent to the first", {
  withr::local_seed(1)
  runs <- tibble::tibble(
    run = 1:90,
    value = rnorm(90, rep(c(100, 110, 100), each = 30), 0.5),
    unit = "s"
  )
  result <- compare_runs(label_phases(runs, c(patched = 31, disabled = 61)))
  expect_equal(result$verdict, c("worse", "equivalent"))
})

test_that("collapsing keeps one median per job, series and phase", {
  runs <- tibble::tibble(
    app = c("a", "a", "a", "b", "a", "a"),
    job = c(1, 1, 1, 1, NA, NA),
    run = 6:1,
    rep = 1:6,
    value = c(1, 2000, 30, 5, 7, 8),
    unit = c("s", "ms", "s", "s", "s", "s")
  )
  messages <- capture_messages(collapsed <- collapse_runs(runs, "job"))
  expect_match(messages, "Dropped rep", all = FALSE)
  expect_equal(collapsed$value, c(2, 5, 7, 8))
  expect_equal(collapsed$run, 4:1)
  expect_equal(unique(collapsed$unit), "s")
  expect_refused(collapse_runs(runs, "task"), "no column task")
})

test_that("a column that splits a series is named, and noise is not", {
  withr::local_seed(1)
  runs <- simulate_runs(50, 10)
  runs$host <- sample(letters[1:3], nrow(runs), TRUE)
  runs$kernel <- runs$phase
  runs$grid <- rep(1:2, length.out = nrow(runs))
  expect_silent(compare_runs(runs))

  runs$value <- runs$value * ifelse(runs$app == 7, runs$grid, 1)
  expect_warning(result <- compare_runs(runs), "grid.*app 7")
  expect_equal(which(grepl("pooled", result$note)), 7)
  expect_warning(summarise_runs(runs), class = "perfshift_warning_pooling")
  expect_warning(fit_scaling(cbind(runs, nodes = 1)), "grid")
  expect_silent(compare_runs(runs, by = c("app", "grid")))
})

test_that("phases that the caller names keep their spelling", {
  files <- withr::local_tempfile(
    fileext = c(".csv", ".csv"),
    pattern = c("a", "b")
  )
  writeLines(c("seconds", 10, 11), files[1])
  writeLines(c("phase,seconds", "Ucx,20", "UCX,21"), files[2])
  runs <- quietly(read_runs(c(OFI = files[1], UCX = files[2])))
  expect_equal(runs$phase, rep(c("OFI", "UCX"), each = 2))
  expect_equal(quietly(compare_runs(runs))$baseline_phase, "OFI")
  expect_equal(compare_runs(runs, baseline = "ucx")$phase, "OFI")
  expect_equal(quietly(compare_runs(as_runs(runs)))$phase, "ucx")
  expect_equal(quietly(read_runs(c(Before = files[1])))$phase[1], "before")
  expect_equal(
    quietly(read_runs(files[1], set = c(phase = "OFI")))$phase[1],
    "OFI"
  )
})

test_that("inputs that share a series are named even without an app", {
  folder <- withr::local_tempdir()
  Map(
    writeLines,
    c("took 1 s", "took 2 s"),
    file.path(folder, c("a.log", "b.log"))
  )
  expect_warning(
    read_runs(
      folder,
      patterns = "took {value} {unit}",
      from_path = "{input}.log"
    ),
    "one program with different inputs"
  )
})
