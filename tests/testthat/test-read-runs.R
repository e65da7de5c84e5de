test_that("folders and globs are read, and their names become phases", {
  folder <- withr::local_tempdir()
  local_file(c("value", 10), "old/run10.csv", folder)
  local_file(c("value", 2), "old/run2.csv", folder)
  local_file(c("value", 3), "new [x]/deep/{a}.csv", folder)
  local_file("junk", "new [x]/.hidden", folder)
  paths <- file.path(folder, c("old/*.csv", "new [x]/"))
  runs <- read_runs(stats::setNames(paths, c("Before", "after")))
  expect_equal(runs$value, c(2, 10, 3))
  expect_equal(runs$phase, c("before", "before", "after"))
  expect_equal(basename(runs$source), c("run2.csv", "run10.csv", "{a}.csv"))

  expect_message(again <- read_runs(c(folder, paths)), "named twice")
  expect_equal(nrow(again), 3)
  expect_refused(read_runs(c(a = folder, b = paths[1])), "more than one phase")
  expect_refused(read_runs(file.path(folder, "none")), "does not exist")
})

test_that("a path's name does not override other phases in silence", {
  path <- local_file(c("phase,value", "before,1", "after,2"))
  expect_refused(read_runs(c(before = path)), "own phases", "phase")
})

test_that("columns can be set, also from the path", {
  path <- local_file(c("app,value", "x,1"), "a.b/namd/n16/out-3.csv")
  runs <- read_runs(
    path,
    set = list(system = "alpha", time = "2018-01-31"),
    from_path = "{app}/n{nodes}/*-{run}.csv"
  )
  expect_equal(
    as.list(runs[c("system", "app", "nodes", "time", "run")]),
    list(
      system = "alpha",
      app = "namd",
      nodes = 16,
      time = at_utc("2018-01-31"),
      run = 3
    )
  )
  expect_refused(read_runs(path, from_path = "z{app}/"), "does not match")
  expect_refused(read_runs(path, from_path = "{app"), "pattern", "argument")
  expect_refused(read_runs(path, set = list(nodes = 1:2)), "single", "argument")
  expect_refused(read_runs(path, set = list(nodes = "x")), "not a number")
})

test_that("bad files stop the read, or are skipped and listed", {
  folder <- withr::local_tempdir()
  local_file(c("value", 1), "good.csv", folder)
  bad <- local_file(c("value", "{oops}"), "bad.csv", folder)
  expect_refused(read_runs(folder), "bad.csv.*oops.*on_error")
  expect_warning(runs <- read_runs(folder, on_error = "skip"), "1 of 2 files")
  expect_equal(runs$value, c(NA, 1))
  expect_equal(skipped_files(runs)$source, bad)
  expect_match(skipped_files(runs)$reason, "line 2.*not a number")
  expect_refused(read_runs(bad, on_error = "skip"), "No file could be read")
})

test_that("what many files have to say is said once", {
  folder <- withr::local_tempdir()
  for (i in 1:3) {
    local_file(
      c("state,value,size", paste0("before,1,", c(1, 2, "x")[i])),
      i,
      folder
    )
  }
  messages <- capture_messages(runs <- read_runs(folder))
  expect_length(messages, 1)
  expect_match(gsub("\\s+", " ", messages), "and 2 more: Read state as phase")
  expect_equal(runs$size, c("1", "2", "x"))
})

test_that("a flood of messages is cut short, and counted", {
  folder <- withr::local_tempdir()
  for (i in 1:5) {
    local_file(c("value,app", rep("1,a", i), ",a"), i, folder)
  }
  messages <- capture_messages(read_runs(folder))
  expect_length(messages, 3)
  expect_match(messages[3], "2 more messages")
})

test_that("a path may be in any script", {
  skip_if_not(l10n_info()$`UTF-8`)
  path <- local_file(c("value", 1), "caf\u00e9-\u8001/run.csv")
  expect_equal(read_runs(dirname(dirname(path)))$source, path)
})

test_that("two cores give the runs, messages and errors of one", {
  folder <- withr::local_tempdir()
  for (i in 1:210) {
    heading <- if (i %% 3 == 0) "value" else paste0("seconds_", i %% 2)
    cell <- if (i %in% c(60, 170)) "oops" else i
    local_file(
      c(paste0("app,", heading), paste0("a,", cell)),
      paste0(1000 + i, ".csv"),
      folder
    )
  }
  read <- function(cores, ...) {
    withr::local_options(mc.cores = cores, cli.progress_show_after = Inf)
    evaluate_promise(read_runs(folder, ...))
  }
  expect_identical(read(2, on_error = "skip"), read(1, on_error = "skip"))
  expect_refused(read(2), "1060.csv")
})
