text_reader <- function(name = "solver", value = NULL, ...) {
  new_reader(
    name,
    \(file) startsWith(file$start_text, "Solver"),
    \(file) data.frame(value = value %||% as.double(file$lines[2]), unit = "s"),
    ...
  )
}

test_that("a user's readers of text, JSON and bytes work beside ours", {
  json <- new_reader(
    "json",
    \(file) endsWith(file$name, ".json"),
    function(file, options) {
      found <- jsonlite::parse_json(file$text)
      data.frame(value = found$took, time = as.POSIXct(found$at, options$tz))
    }
  )
  binary <- new_reader(
    "binary",
    \(file) identical(file$start[1:2], as.raw(c(0, 7))),
    \(file) data.frame(value = readBin(file$bytes[-(1:2)], "double", 9))
  )
  folder <- withr::local_tempdir()
  local_file(charToRaw("Solver 2\r\n1.5\r\n"), "a.log", folder)
  local_file('{"took": 2.5, "at": "2026-03-01 09:00"}', "b.json", folder)
  local_file(c(as.raw(c(0, 7)), writeBin(c(3.5, 4.5), raw())), "c.bin", folder)
  local_file(c("value", 5.5), "d.csv", folder)
  readers <- list(text_reader(), json, binary)
  runs <- read_runs(folder, format = readers, tz = "Asia/Tokyo")
  expect_equal(runs$value, 1:5 + 0.5)
  expect_equal(runs$better, c("lower", rep(NA, 4)))
  expect_equal(as.double(runs$time[2]), as.double(at_utc("2026-03-01")))
  expect_equal(basename(runs$source[3:4]), c("c.bin", "c.bin"))
})

test_that("the highest priority reads a file, and a tie is refused", {
  path <- local_file(c("Solver", 1))
  read <- \(...) read_runs(path, format = list(...))$value
  expect_equal(read(text_reader("a", 1), text_reader("b", 2, priority = 1)), 2)
  expect_refused(
    read(text_reader("a"), text_reader("b")),
    "a and b",
    "ambiguous"
  )
})

test_that("a reader's faults name it and the file, and can be skipped", {
  path <- local_file("Solver", "a.log")
  read <- function(read, detect = \(file) file$name == "a.log", ...) {
    read_runs(
      c(path, local_file(c("value", 1))),
      format = new_reader("mine", detect, read),
      ...
    )
  }
  expect_refused(read(\(file) stop("no {end}")), 'a.log.*"mine".*no \\{end\\}')
  expect_refused(read(identity, \(file) stop("oops")), '"mine".*oops', "reader")
  expect_refused(read(\(file) data.frame(value = "1")), "numbers", "reader")
  expect_refused(read(\(file) data.frame(value = 0[0])), "no measure", "empty")
  expect_warning(runs <- read(\(file) stop("oops"), on_error = "skip"), "oops")
  expect_equal(skipped_files(runs)$cause, "reader")
  expect_refused(new_reader("a", TRUE, identity), "detect", "argument")
  expect_refused(read_runs(path, format = identity), "new_reader", "argument")
})

test_that("companions are passed over in a folder", {
  folder <- dirname(local_file(c("Solver", 1), "a.log"))
  local_file("core dump", "a.aux", folder)
  reader <- text_reader(companions = \(paths) endsWith(paths, ".aux"))
  expect_message(runs <- read_runs(folder, format = reader), "1 file beside")
  expect_equal(runs$value, 1)
  expect_equal(nrow(skipped_files(runs)), 0)
})

test_that("what was left out survives our verbs, and follows new phases", {
  runs <- read_text(c(
    "app,time,job,value,exit_code",
    sprintf("a,2026-03-0%d,%1$d,1,%d", 1:4, c(0, 1, 0, 9))
  ))
  runs <- runs |>
    label_phases("2026-03-03") |>
    collapse_runs("job") |>
    as_runs()
  record <- skipped_files(runs)
  expect_equal(record$phase, c("before", "after"))
  expect_equal(runs$app[!is.na(runs$failure)], c("a", "a"))
  expect_equal(record$reason, c("exit_code is 1.", "exit_code is 9."))
})
