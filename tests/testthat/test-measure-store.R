# Made-up runs in format 1. Every release must read this file: never change it.
format_1 <- test_path("fixtures", "measured-1.csv")

test_that("format 1 is read", {
  runs <- quietly(read_runs(format_1))
  wall <- runs[runs$metric == "wall time", ]
  expect_equal(
    wall$value[wall$phase == "after"],
    c(11, 11.2, 10.9, 11.1, 11, NA)
  )
  expect_equal(wall$round[wall$phase == "before"], 1:6)
  expect_equal(
    runs$time[1],
    at_utc("2026-03-02 09:00:00.25"),
    tolerance = 1e-12
  )
  expect_identical(unique(runs$config), c(NA, "-O2"))
  expect_identical(skipped_files(runs)$phase, "after")
  expect_identical(measured_block(runs), "round")
  expect_identical(readLines(format_1, 1), stored_header)
})

test_that("a copy that a spreadsheet saved gives the same comparison", {
  compared <- function(path) {
    comparison <- quietly(compare_runs(read_runs(path)))
    as.list(comparison[
      order(comparison$metric),
      c("estimate", "conf.low", "verdict", "failed_after")
    ])
  }
  expected <- compared(format_1)
  expect_identical(expected$verdict, c("worse", "worse"))
  expect_identical(
    compared(local_file(paste0(readLines(format_1), "\r"))),
    expected
  )
  copy <- withr::local_tempfile(fileext = ".csv")
  readr::write_excel_csv2(read.csv(format_1), copy, na = "")
  expect_identical(compared(copy), expected)
})

test_that("a later format is refused", {
  lines <- sub(",1$", ",2", readLines(format_1))
  expect_refused(read_text(lines), "Update perfshift", "version")
})

test_that("a torn last line loses only itself, to reading and to adding", {
  withr::local_seed(1)
  lines <- readLines(format_1)[1:4]
  bytes <- charToRaw(paste(lines, collapse = "\n"))
  kept <- c(nchar(lines[4]) - c(1, 2, 4), sample(nchar(lines[4]) - 1, 4))
  torn <- lapply(length(bytes) - nchar(lines[4]) + kept, \(n) bytes[seq_len(n)])
  # A power cut can leave zeros where data should be.
  for (content in c(torn, list(c(torn[[4]], raw(50))))) {
    path <- local_file(content)
    expect_warning(runs <- quietly(read_runs(path)), "cut short")
    expect_equal(runs$value, c(11, 90.9))
    expect_warning(open_store(path), "cut short")
    expect_identical(readLines(path), lines[1:3])
  }

  path <- local_file(bytes)
  expect_equal(expect_no_warning(read_runs(path))$value, c(11, 90.9, 10))
  expect_identical(nrow(open_store(path)), 3L)
  expect_identical(expect_no_warning(readLines(path)), lines)
})

test_that("a torn header is started again", {
  path <- local_file(charToRaw("system,app,co"))
  expect_warning(earlier <- open_store(path), "cut short")
  expect_identical(nrow(earlier), 0L)
  expect_equal(file.size(path), 0)
})

test_that("another table is never added to", {
  path <- local_file(c("phase,value", "before,1"))
  expect_refused(open_store(path), "other than measured runs", "file")
  expect_identical(readLines(path), c("phase,value", "before,1"))
})

test_that("a write that stops halfway is an error, and is taken back", {
  path <- local_file(readLines(format_1))
  local_mocked_bindings(append_bytes = function(path, bytes) {
    cat(rawToChar(bytes[1:5]), file = path, append = TRUE)
  })
  expect_refused(append_text(path, "one more line\n"), "disk full", "file")
  expect_identical(readLines(path), readLines(format_1))
})

test_that("text stays text, on one line", {
  path <- withr::local_tempfile()
  rows <- tibble::tibble(
    phase = "-o2",
    value = 1,
    time = at_utc("2026-01-01"),
    command = "=a \"b\",\n\u00e9"
  )
  store_rows(rows, rlang::env(path = path))
  expect_length(readLines(path), 2)
  expect_identical(read.csv(path)$phase, "'-o2")
  runs <- read_runs(path)
  expect_identical(runs$phase, "-o2")
  expect_identical(runs$command, "=a \"b\", \u00e9")
})

test_that("a file that was edited or saved elsewhere is read and added to", {
  local_simulated_commands()
  lines <- readLines(format_1)
  noted <- paste0(lines, c(",note", rep(",", length(lines) - 1)))
  saved <- list(
    note = paste(noted, collapse = "\n"),
    crlf = paste0(lines, "\r\n", collapse = ""),
    crlf_unended = paste(lines, collapse = "\r\n"),
    crlf_torn = paste0(lines, "\r", collapse = "\n"),
    marked = paste0("\ufeff", paste(lines, collapse = "\r\n"))
  )
  values <- quietly(read_runs(format_1))$value
  for (text in saved) {
    path <- local_file(charToRaw(text))
    expect_equal(expect_no_warning(quietly(read_runs(path)))$value, values)
    runs <- quietly(measure_runs(c(later = "5"), output = path, runs = 2))
    expect_equal(runs$value, c(values, 5, 5), tolerance = 0.01)
    bytes <- readBin(path, "raw", file.size(path))
    expect_in(sum(bytes == as.raw(13)), c(0, length(lines) + 2))
  }
})

test_that("a run is stored as failed, and reads as unfinished while it lasts", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux", "Needs Linux's locks")
  path <- local_file(readLines(format_1))
  copy <- withr::local_tempfile()
  seen <- NULL
  # This is called in the middle of each run.
  local_simulated_commands(fails = function(count) {
    file.copy(path, copy, overwrite = TRUE)
    seen <<- quietly(read_runs(path))
    expect_refused(open_store(path), "Another job is measuring", "file")
    FALSE
  })
  earlier <- quietly(read_runs(format_1))
  runs <- quietly(measure_runs(c(later = "5"), output = path, runs = 1))
  expect_equal(runs$value, c(earlier$value, 5), tolerance = 0.01)
  expect_identical(seen$failure, c(earlier$failure, "unfinished"))
  expect_lt(seen$value_so_far[nrow(seen)], 60)

  # The copy is what a kill at that moment would have left.
  killed <- quietly(read_runs(copy))
  expect_identical(killed$failure, c(earlier$failure, "failed"))
  expect_match(killed$failure_reason[nrow(killed)], "No end of the run")
  local_simulated_commands()
  runs <- quietly(measure_runs(c(later = "5"), output = copy, runs = 1))
  expect_identical(runs$failure, c(earlier$failure, "failed", NA))
})

test_that("rows that someone else adds during a run are not cut off", {
  lines <- readLines(format_1)
  path <- local_file(lines[1:2])
  local_simulated_commands(fails = function(count) {
    write(lines[3], path, append = TRUE)
    FALSE
  })
  set <- list(app = "solver", nodes = 2)
  quietly(measure_runs(c(a = "5"), output = path, runs = 1, set = set))
  expect_contains(readLines(path), lines[1:3])
})
