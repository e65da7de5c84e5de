clean <- c(
  "app,phase,value",
  "caf\u00e9,before,1234.5",
  "caf\u00e9,after,12.25",
  "b,after,7"
)
expected <- tibble::tibble(
  app = c("caf\u00e9", "caf\u00e9", "b"),
  phase = c("before", "after", "after"),
  value = c(1234.5, 12.25, 7)
)
encode <- function(lines, to = "UTF-8", end = "\n") {
  iconv(paste0(lines, end, collapse = ""), "UTF-8", to, toRaw = TRUE)[[1]]
}

test_that("tables as people save them read as the clean one", {
  european <- chartr(",.", ";,", clean)
  saved <- list(
    clean = clean,
    tabs = chartr(",", "\t", clean),
    pipes = chartr(",", "|", clean),
    european = european,
    grouped = sub("1234", "1.234", european),
    spaced = sub("1234", "1\u00a0234", european),
    quoted_thousands = sub("1234.5", "\"1,234.5\"", clean),
    stated = c("sep=:", chartr(",", ":", clean)),
    stated_wide = c("sep=\u00a6", chartr(",", "\u00a6", clean)),
    all_quoted = paste0("\"", gsub(",", "\",\"", clean), "\""),
    padded = gsub(",", " , ", clean),
    trailing = paste0(clean, ","),
    bom = c(as.raw(c(0xef, 0xbb, 0xbf)), encode(clean)),
    windows = encode(clean, end = "\r\n"),
    old_mac = encode(clean, end = "\r"),
    decomposed = gsub("\u00e9", "e\u0301", clean),
    titled = c(
      "Timings, \"new kernel",
      "# by ops",
      "Date:,2018-01-01,",
      "",
      clean
    ),
    gaps = append(
      clean,
      c("", "  ", ",,", "# a comment, with, many, commas"),
      2
    ),
    joined = append(clean, paste0("\ufeff", toupper(clean[1])), 2),
    total = c(clean, "Total,,1253.75"),
    shouting = c(" APP , Phase,VALUE", sub("after", " AFTER ", clean[-1])),
    synonyms = c("application,state,result", clean[-1]),
    markdown = append(
      paste0("| ", gsub(",", " | ", clean), " |"),
      "|---|---|---|",
      1
    )
  )
  for (name in names(saved)) {
    expect_equal(read_text(saved[[name]]), expected, label = name)
  }
  withr::local_locale(LC_CTYPE = "C")
  expect_equal(read_text(saved$windows), expected)
  for (encoding in c("UTF-16LE", "UTF-16BE")) {
    marked <- encode(c(paste0("\ufeff", clean[1]), clean[-1]), encoding)
    expect_equal(read_text(marked, encoding = encoding), expected)
  }
  latin <- encode(clean, "CP1252")
  expect_equal(read_text(latin, encoding = "CP1252"), expected)
  expect_refused(read_text(latin), "Line 2", "encoding")
})

test_that("compressed files are read, unless they are cut short", {
  path <- local_file("", "runs.csv.gz")
  lines <- c("value", seq_len(5000))
  connection <- gzfile(path, "w")
  writeLines(lines, connection)
  close(connection)
  expect_equal(read_runs(path)$value, 1:5000)
  expect_refused(read_bytes(path, limit = 15000), "limit", "size")

  bytes <- readBin(path, "raw", file.size(path))
  for (size in length(bytes) - c(1, 9, 1000)) {
    expect_refused(read_text(bytes[seq_len(size)]), "cut short|damaged")
  }
})

test_that("a file over the limit is refused before it is read", {
  path <- local_file("value")
  local_mocked_bindings(max_text_bytes = 3)
  expect_refused(read_runs(path), "runs.csv.*limit", "size")
})

test_that("workbooks keep their numbers and dates", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("writexl")
  table <- tibble::tibble(expected, time = at_utc("2018-01-31 14:30:05") + 0:2)
  path <- writexl::write_xlsx(table, withr::local_tempfile(fileext = ".xlsx"))
  expect_equal(read_runs(path)[names(table)], table)

  writexl::write_xlsx(list(old = expected, new = expected[1, ]), path)
  expect_refused(read_runs(path), "sheet = \"old\"", "ambiguous")
  expect_equal(read_runs(path, sheet = "new")$value, 1234.5)
  expect_refused(read_text(readBin(path, "raw", 500)), "not a whole xlsx")

  durations <- data.frame(value = at_utc("1899-12-31 01:02:03"))
  expect_equal(cell_text(list(durations$value)), "1:02:03.000")
})

test_that("faults name the file and the line", {
  expect_refused(
    read_text(c(clean, "", "b,after,12 s")),
    "runs.csv.*line 6.*12 s"
  )
  expect_refused(read_text(c(clean, "\"a\nb\",after,1", "b,after,x")), "line 7")
  expect_refused(read_text(c(clean, "b,after,1,5")), "Line 5 has 4 cells")
  expect_refused(read_text(c(clean, "b,aft")), "Line 5 has 2 cells")
  expect_refused(read_text(c(clean, "5\" disk,after,1")), "Line 5 has a stray")
  expect_refused(read_text(c(clean, "phase,app,value")), "another order")
  expect_refused(read_text(clean[1]), "no rows", "empty")
  expect_refused(read_text(clean[-1]), "no header")
  expect_refused(read_text(raw()), "empty", "empty")
  expect_refused(read_text(c(encode(clean), as.raw(0))), "line 5", "format")
  expect_refused(read_text("Nothing to report"), "neither a table", "format")
  expect_refused(read_text(c("value,VALUE", "1,2")), "two columns")
})

test_that("what is skipped, renamed or missing is announced", {
  read <- function(...) read_runs(local_file(c(...)))
  expect_message(read("Title", clean), "1 line above")
  expect_message(read("nnodes,value", "2,1"), "nnodes as nodes")
  expect_message(read(clean, "b,after,n/a"), "line 5")
  expect_warning(read(clean, "B,after,1"), class = "perfshift_warning_labels")
})

test_that("other columns are kept, and names stay names", {
  runs <- read_text(c("value,size,version,id", "1,4,4.1,007", "2,8,4.10,008"))
  expect_equal(runs$size, c(4, 8))
  expect_equal(runs$version, c("4.1", "4.10"))
  expect_equal(runs$id, c("007", "008"))
})

test_that("another site's repetitions are inconclusive once collapsed", {
  path <- shared_path("samples", "tables", "csd3-benchio.csv")
  expect_refused(read_runs(path), "value = \"mib_per_s\"", "ambiguous")
  columns <- c(value = "mib_per_s", nodes = "writers", job = "job_stamp")
  runs <- quietly(read_runs(path, columns = columns))

  result <- compare_runs(quietly(collapse_runs(runs, "job")))
  jobs <- aggregate(
    mib_per_s ~ job_stamp + writers + state,
    read.csv(path),
    median
  )
  means <- tapply(jobs$mib_per_s, jobs[c("writers", "state")], mean)
  expect_close(
    result$change_pct,
    100 * (means[, "after"] / means[, "before"] - 1)
  )
  expect_equal(result$verdict, rep("inconclusive", 6))
  expect_equal(result$better, rep("higher", 6))
  expect_match(result$note, "One run in phase \"after\"")
})

test_that("the short cut for large tables changes no result", {
  withr::local_seed(1)
  n <- 700
  lines <- c(
    "Application,nodes,State,date,version,seconds",
    paste(
      sample(c("a", " b", "\"c,d\""), n, TRUE),
      sample(1:4, n, TRUE),
      sample(c("Before", "after"), n, TRUE),
      format(at_utc("2018-01-01") + 1e4 * 1:n, "%Y-%m-%dT%H:%M:%SZ"),
      sample(c("4.1", "4.10"), n, TRUE),
      round(rlnorm(n), 5),
      sep = ","
    )
  )
  outcome <- function(path) {
    tryCatch(
      evaluate_promise(read_runs(path)),
      perfshift_error = conditionMessage
    )
  }
  start <- "a,1,after,2018-01-01,4.1,"
  late_rows <- c(
    paste0(
      start,
      c(
        "1",
        "",
        "n/a",
        "12s",
        "1d2",
        "1e",
        "0x10",
        "1:02",
        "\"1,234\"",
        "1,2",
        "\"1"
      )
    ),
    "a,1,after,31/01/2018,4.1,1",
    "a,1,after,2018-02-30,4.1,1",
    "a,1.5,after,2018-01-01,4.1,1",
    "caf\xe9,1,after,2018-01-01,4.1,1",
    "a,1,after",
    "",
    ",,,,,",
    "# note",
    "Total,,,,,9",
    lines[1]
  )
  for (row in late_rows) {
    for (after in c(600, n + 1)) {
      path <- local_file(append(lines, row, after))
      quick <- with_mocked_bindings(outcome(path), large_bytes = 0)
      expect_equal(quick, outcome(path), label = encodeString(row))
    }
  }
  for (saved in list(
    c("Title", lines),
    c("# note", lines),
    paste0(",", lines),
    sub("seconds", "result", sub("version", "val", lines)),
    sub("([0-9]+)\\.([0-9]+)$", "0:01.\\2", lines),
    charToRaw(paste(lines, collapse = "\r\n"))
  )) {
    path <- local_file(saved)
    expect_equal(
      with_mocked_bindings(outcome(path), large_bytes = 0),
      outcome(path)
    )
  }
  local_mocked_bindings(large_bytes = 0, body_rows = function(...) stop("slow"))
  expect_equal(nrow(read_text(lines)), n)
})

test_that("what perfshift read writes is read back as the same runs", {
  path <- local_file(c(
    "app,phase,seconds,state,start,time_end",
    "a,before,10.5,COMPLETED,2026-01-01 02:00,2026-01-01 03:00",
    "a,after,crash,FAILED,2026-01-02 02:00,2026-01-02 02:01",
    "a,after,99,RUNNING,2026-01-03 02:00,",
    "a,after,11.5,COMPLETED,2026-01-04 02:00,2026-01-04 03:00"
  ))
  runs <- quietly(read_runs(path, keep_failed = TRUE))
  expect_equal(runs$value, c(10.5, NA, NA, 11.5))
  expect_equal(runs$failure, c(NA, "failed", "unfinished", NA))
  expect_equal(runs$value_so_far, c(NA, NA, 99, NA))
  expect_equal(runs$time_end[1], at_utc("2026-01-01 03:00"))
  for (format in c("csv", "json")) {
    written <- local_file(shell("read", path, "--format", format)$output, "out")
    again <- expect_silent(read_runs(written, keep_failed = TRUE))
    expect_equal(again[names(runs)], runs, label = format)
  }
  only_failed <- local_file(c("app,seconds,exit_code", "a,,1", "a,oops,139"))
  both <- quietly(read_runs(c(path, only_failed), keep_failed = TRUE))
  expect_equal(both$failure[5:6], c("failed", "failed"))
})

test_that("a small table is read without readr or dplyr", {
  script <- sprintf(
    "x <- perfshift::read_runs(%s)
     cat(intersect(c('readr', 'dplyr'), loadedNamespaces()), nrow(x))",
    deparse1(local_file(c("app,value,time", "\"a,b\",1.5,31/01/2026")))
  )
  rscript <- file.path(R.home("bin"), "Rscript")
  skip_if(system.file("Meta", package = "perfshift") == "", "Not installed")
  libraries <- c(
    "current",
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
  )
  result <- processx::run(
    rscript,
    c("--vanilla", "-e", script),
    env = libraries
  )
  expect_equal(trimws(result$stdout), "1")
})

test_that("a large table's times are those of a small one, in any zone", {
  time <- at_utc("2026-10-31") + 3600 * 1:300
  wall <- format(time, "%F %T")
  zoned <- format(time, "%FT%TZ")
  skipped <- c(wall[-300], "2026-03-08 02:30:00")
  read <- function(time) {
    path <- runs_file(data.frame(time, value = 1.5))
    tryCatch(
      quietly(read_runs(path, tz = "America/Chicago"))$time,
      perfshift_error = \(error) "refused"
    )
  }
  columns <- list(wall, zoned, c(wall, zoned), c(zoned, wall), skipped)
  small <- lapply(columns, read)
  expect_equal(small[[1]][1], time[1] + 5 * 3600)
  expect_equal(small[c(2, 5)], list(time, "refused"))
  local_mocked_bindings(large_bytes = 0)
  expect_equal(lapply(columns, read), small)
})
