test_that("many logs give what each gives alone", {
  withr::local_seed(1)
  folder <- withr::local_tempdir()
  pieces <- list(
    c("Date: 2026-03-01 10:00", "Date: 13/03/2026", "Date: 02/03/2026", ""),
    c("on 4 nodes", "on 8 nodes", "on 2 nodes\non 1 nodes"),
    c(
      paste("took", c("1.5 s", "950 ms", "1m10s", "1,234 s", "NaN s", "2,5 s")),
      "took 1 s\ntook 2 s",
      "no result"
    ),
    c("Done", "Done\nSegmentation fault", "")
  )
  # Each log differs from a plain one in one piece at most.
  for (i in 1:300) {
    lines <- vapply(pieces, `[`, "", 1)
    odd <- sample(4, 1)
    lines[odd] <- sample(pieces[[odd]], 1)
    lines <- c(paste("job", i), lines[if (i %% 2) 1:4 else c(3, 1, 2, 4)])
    writeLines(lines, file.path(folder, paste0(i, ".log")))
  }
  patterns <- c("took {value}", "on {nodes} nodes", "Date: {time}", "Done")
  read <- function(take) {
    suppressWarnings(quietly(
      read_runs(folder, patterns = patterns, on_error = "skip", take = take)
    ))
  }
  together <- lapply(c("each", "sum"), read)
  local_mocked_bindings(most_bytes_at_once = 0)
  expect_equal(together, lapply(c("each", "sum"), read))
  expect_gt(sum(!is.na(together[[1]]$value)), 150)
})

test_that("a log that matches more often than the others is pointed out", {
  folder <- withr::local_tempdir()
  for (i in 1:4) {
    lines <- paste("took", i + 0:(i == 2) * 10, "s")
    writeLines(lines, file.path(folder, paste0(i, ".log")))
  }
  read <- \(...) quietly(read_runs(folder, patterns = "took {value} s", ...))
  expect_warning(read(), "2.log.* several matching lines.*take")
  expect_no_warning(expect_equal(read(take = "first")$value, 1:4))
})

test_that("a pattern that matches is used in a file that looks like a table", {
  path <- withr::local_tempfile(
    lines = c("Test,Result", "lat,1.70 us"),
    fileext = ".csv"
  )
  runs <- quietly(read_runs(path, patterns = "{app},{value} {unit}"))
  expect_equal(paste(runs$app, runs$value, runs$unit), "lat 1.7 us")
})

test_that("a line that does not match never ends the search", {
  fields <- paste0("{", letters[1:8], "}")
  for (gap in c(" ", " | ")) {
    pattern <- paste(c(fields, "{value} s"), collapse = gap)
    padded <- paste0(strrep(" ", 12), gap)
    lines <- c(strrep(paste0("x", padded), 60), strrep(paste0("y", padded), 8))
    path <- withr::local_tempfile(lines = paste0(lines, c("none", "12.5 s")))
    runs <- quietly(read_runs(path, patterns = pattern))
    expect_equal(paste(runs$a, runs$h, runs$value), "y y 12.5")
  }
})

test_that("a suggested pattern reads only the lines that it was made from", {
  lines <- paste0(c(50, 90, 99), ".00 percentile latency (ns) : ", 1:3)
  expect_equal(
    suggest_patterns(lines)$pattern,
    paste0(c(50, 90, 99), ".00 percentile latency (ns) : {value}")
  )
  expect_equal(
    suggest_patterns(c("time = 3 s", "CPU time = 5 s"))$pattern,
    "CPU time = {value} {unit}"
  )
})

test_that("a field of a path ends where the text after it first occurs", {
  taken <- \(path, template) unlist(path_columns(path, path_pattern(template)))
  expect_equal(taken("io_c32_2018_write.log", "_c{ranks}_"), c(ranks = "32"))
  expect_equal(
    taken("wrf16/out", "{app}{nodes}/"),
    c(app = "wrf", nodes = "16")
  )
  expect_equal(taken("a/my_app_n4", "{app}_n{nodes}")[["app"]], "my_app")
  expect_equal(taken("wrf_nest_n4/", "{app}_n{ranks}/")[["ranks"]], "4")
  expect_equal(taken("ompi-4.1.2.log", "ompi-{version}.*")[[1]], "4.1.2")
  expect_equal(taken("CaseSort.log", "Case{app}.log")[[1]], "Sort")
  expect_equal(taken("cn01.12345.out", "{host}.*.out")[[1]], "cn01")
  expect_equal(taken("wrf.32.7.out", "{app}.{ranks}.{job}.out")[[2]], "32")
  expect_equal(taken("v_1.2", "v_{version}"), c(version = "1.2"))
})
