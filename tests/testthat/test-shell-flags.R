# Each flag is passed once, on input where ignoring it would show.

compared <- function(path, ...) {
  jsonlite::fromJSON(shell("compare", path, ..., "--format=json")$output)
}

test_that("the flags for reading change what is read", {
  path <- local_file(
    c("phase;value", "before;1,000", "before;1,200", "after;2,000"),
    "solver/n4/runs.csv"
  )
  result <- compared(
    path,
    c("--decimal-mark", ","),
    c("--set", "unit=s,system=alpha"),
    c("--from-path", "{app}/n{nodes}/")
  )
  expect_equal(
    as.list(result[c("system", "app", "nodes", "unit", "mean_before")]),
    list(
      system = "alpha",
      app = "solver",
      nodes = 4,
      unit = "s",
      mean_before = 1.1
    )
  )
  expect_equal(compared(path, "--decimal-mark=.")$mean_before, 1100)
  expect_match(
    shell("compare", path, "--input-format", "osu")$errors,
    "does not start as its format should"
  )

  good <- runs_file(two_phases(1:3, 4:6))
  both <- c(good, local_file("Segmentation fault"))
  expect_equal(shell("compare", both)$status, 2)
  expect_equal(compared(both, "--on-error", "skip")$mean_after, 5)
})

test_that("the flags for times change when runs were made", {
  path <- local_file(c("time,value", sprintf("0%d/06/2018 23:00,%1$d", 1:6)))
  n_before <- function(...) {
    compared(path, "--at", "2018-06-04T00:00Z", ...)$n_before
  }
  expect_equal(n_before("--date-order=dmy"), 3)
  expect_equal(n_before("--date-order=mdy"), 5)
  expect_equal(n_before("--date-order=dmy", "--tz=America/Chicago"), 2)
})

test_that("--sheet chooses the sheet", {
  skip_if_not_installed("writexl")
  sheets <- list(a = two_phases(1:3, 4:6), b = two_phases(1:3, 7:9))
  path <- writexl::write_xlsx(sheets, withr::local_tempfile(fileext = ".xlsx"))
  expect_equal(compared(path, "--sheet", "b")$mean_after, 8)
})

test_that("the flags for comparing change the comparison", {
  before <- 100 + 1:8 / 7
  runs <- rbind(
    two_phases(before, before + 50, queue = "a"),
    two_phases(before, before + 0.31, queue = "b")
  )
  path <- runs_file(runs)
  by_queue <- function(...) compared(path, "--by", "queue", ...)
  expect_equal(by_queue()$queue, c("a", "b"))
  expect_equal(
    by_queue("--baseline", "after")$mean_before[1],
    mean(before) + 50
  )
  expect_equal(
    by_queue("--difference", "symmetric")$change_pct[1],
    100 * 50 / (mean(before) + 25)
  )
  welch <- t.test(before + 0.31, before)$p.value
  result <- by_queue("--test", "welch", "--adjust", "bonferroni")
  expect_equal(result$p.adjusted[2], 2 * welch)
  expect_equal(
    by_queue("--test", "welch", "--alpha", "0.2")$significant,
    c(TRUE, TRUE)
  )
})

test_that("the flags of shifts change what is found", {
  path <- runs_file(data.frame(value = c(1:8 %% 3, 11:18 %% 3 + 10) + 100))
  found <- function(...) {
    length(jsonlite::fromJSON(
      shell("shifts", path, ..., "--format=json")$output
    ))
  }
  expect_gt(found("--alpha", "0.3"), 0)
  expect_equal(found("--alpha", "0.3", "--min-runs", "9"), 0)
  expect_equal(found("--alpha", "1e-9"), 0)
})

test_that("the flags of report reach the page", {
  path <- runs_file(two_phases(1:6, 11:16))
  output <- withr::local_tempfile(fileext = ".html")
  shell(
    c("report", path, "--output", output, "--title", "New kernel"),
    c("--baseline=after", "--test=welch", "--adjust=holm"),
    c("--alpha=0.1", "--tolerance=3")
  )
  page <- gsub("\\s+", " ", paste(readLines(output), collapse = " "))
  expect_match(page, "<h1>New kernel</h1>", fixed = TRUE)
  expect_match(page, "baseline .{1,3}after")
  expect_match(page, "compared by Welch")
  expect_match(
    page,
    "0.1 (adjustment: holm) and the change is beyond 3%",
    fixed = TRUE
  )
})

parse_with <- function(flags, ..., operands = "words") {
  parse_flags(c(...), list(name = "test", flags = flags, operands = operands))
}

test_that("a command says what its other words are", {
  flags <- flag_table("--noise N: ")
  expect_identical(parse_with(flags, "--noise", "3")$noise, 3)
  expect_refused(parse_with(flags, operands = "paths"), "one file", "usage")
  words <- c("before=srun ./app x=1", "-", "a/b=c")
  expect_identical(parse_with(flags, words, operands = "words")$words, words)
  expect_identical(
    parse_with(flags, "-", "after=-", operands = "paths")$path,
    c("-", after = "-")
  )
})

test_that("a repeated flag keeps its commas", {
  flags <- flag_table("--where TEXT...: ")
  expect_identical(
    parse_with(flags, "--where", "a, b = {value}", "--where=c=d")$where,
    c("a, b = {value}", "c=d")
  )
})

test_that("--tolerance takes a number, or numbers by name", {
  tolerance <- function(...) {
    parse_with(
      flag_table(tolerance_flag),
      paste0("--tolerance=", c(...))
    )$tolerance
  }
  expect_identical(tolerance("2.5"), 2.5)
  expect_identical(
    tolerance("2,hpl=1", "Wall Clock Time=5,MB/s=3"),
    c(2, hpl = 1, `Wall Clock Time` = 5, `MB/s` = 3)
  )
  for (bad in c("", "x", "hpl=", "hpl=1%", "1.000.000", "0x10")) {
    expect_refused(tolerance(bad), "needs a number", "usage")
  }
  expect_refused(tolerance("2,5"), "one plain number", "usage")
})
