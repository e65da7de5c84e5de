lead <- "//p[@class='lead']"

test_that("the report leads with the worst, and needs no other file", {
  report <- render(subset(study_runs(), app == "NAMD"))
  expect_match(
    texts(report, lead),
    "2 of 2 series got worse: all of NAMD.* worst is 2 nodes \\(\\+7.0%"
  )
  expect_equal(
    texts(report, "//h2"),
    c("Changes", "Scaling", "Cautions", "Method")
  )
  expect_equal(texts(report, "//nav/a"), texts(report, "//h2"))
  expect_equal(
    texts(report, "//nav/a/@href"),
    paste0("#", texts(report, "//h2/@id"))
  )
  expect_match(texts(report, "//@src | //@srcset | //@href"), "^(data:|#)")
})

test_that("names stay text", {
  name <- "<script>alert(1)</script> **b** `r stop()` {stop()} </td>"
  runs <- two_phases(1:6, 11:16, app = name, unit = "<i>s")
  runs$phase[7:12] <- "<b>x</b>"
  report <- render(runs, title = name)
  expect_equal(texts(report, "//h1"), name)
  expect_contains(texts(report, "//td"), c(name, "<i>s"))
  expect_length(texts(report, "//b | //i"), 0)
  expect_equal(
    texts(report, "//script/@type"),
    c(rep("application/json", 2), "module")
  )
})

test_that("any runs give a report", {
  withr::local_seed(1)
  expect_match(
    texts(render(data.frame(value = 1)), lead),
    "nothing is compared"
  )
  expect_match(
    texts(render(two_phases(NA, NA)), lead),
    "^Cannot tell whether it is worse, because the runs failed"
  )

  runs <- simulate_history(2, rep(c(100, 120), each = 20))
  runs$time <- rep(as.Date("2018-01-01") + 0:39, 2)
  report <- render(runs)
  expect_match(texts(report, lead), "2 of 2 series are worse now.*2018-01-21")
  expect_contains(texts(report, "//h2"), "History")
  expect_match(
    texts(render(runs[1:20, c("time", "value")]), lead),
    "^No series is worse"
  )
})

test_that("a warning is given once, and is among the cautions", {
  runs <- two_phases(1:6, 11:16, job = rep(1:4, each = 3))
  expect_no_warning(render(runs))
  expect_length(capture_warnings(report <- render(runs, test = "welch")), 1)
  expect_match(texts(report, "//li"), "share a job")
})

test_that("2,000 series stay under 10 MB", {
  withr::local_seed(1)
  report <- render(simulate_runs(2000, 10, ratio = c(1, 1.1)))
  expect_lt(file.size(report$path), 1e7)
  expect_gte(length(texts(report, "//tr")), 2000)
})

test_that("a failure leaves the old file as it was", {
  path <- local_file("old", "report.html")
  expect_refused(
    render_report(two_phases(1:3, 2:4), path, baseline = "x"),
    "baseline"
  )
  expect_equal(readLines(path), "old")
  expect_equal(dir(dirname(path), all.files = TRUE, no.. = TRUE), "report.html")
  expect_refused(
    render_report(study_runs(), file.path(path, "x.html")),
    "folder"
  )
})

test_that("the R Markdown template knits", {
  skip_on_cran()
  skip_if_not(rlang::is_installed("rmarkdown") && rmarkdown::pandoc_available())
  draft <- file.path(withr::local_tempdir(), "draft.Rmd")
  template <- system.file(
    "rmarkdown/templates/comparison",
    package = "perfshift"
  )
  rmarkdown::draft(draft, template, edit = FALSE)
  text_of <- function(draft) {
    page <- rmarkdown::render(draft, envir = new.env(), quiet = TRUE)
    page <- xml2::read_html(page, options = "HUGE")
    squish(xml2::xml_text(xml2::xml_find_all(page, "//body//p | //th")))
  }
  expect_match(text_of(draft), "13 comparisons", all = FALSE)

  # The template's own example, on a folder of simulated logs.
  logs <- vctrs::vec_expand_grid(
    net = c("ofi", "ucx"),
    nodes = 2^(0:2),
    input = 1:6
  )
  seconds <- with(
    logs,
    100 * input / nodes * (1 + (net == "ucx") / 10) + input %% 2
  )
  files <- with(
    logs,
    file.path(
      dirname(draft),
      sprintf("logs/%s/a_%dnodes_case%d_1.OUTCAR", net, nodes, input)
    )
  )
  lapply(unique(dirname(files)), dir.create, recursive = TRUE)
  Map(writeLines, paste("Elapsed time (sec):", seconds), files)
  lines <- readLines(draft)
  lines <- sub("your-logs, eval = FALSE", "your-logs", lines)
  lines[lines == "block <- NULL"] <- "block <- 'input'"
  writeLines(lines, draft)
  text <- text_of(draft)
  expect_match(text, "baseline: 3 worse", all = FALSE)
  expect_contains(
    text,
    c("UCX", "A dot is the change within one block.")
  )
})

test_that("the report's tables have each figure under its heading", {
  before <- 97:103 + 0.5
  runs <- rbind(
    two_phases(before, 1.1 * before, nodes = 1),
    two_phases(before, 1.32 * before, nodes = 2)
  )
  report <- render(runs, test = "welch")
  changes <- shown_table(report, "Before")
  expect_equal(changes$Series, c("2 nodes", "1 node"))
  expect_equal(changes$Before, rep("100.5", 2))
  expect_equal(changes$After[1], "132.7")
  expect_equal(changes$Runs[1], "7 + 7")
  expect_equal(changes$Change, c("+32.0%", "+10.0%"))
  expect_equal(changes$Test, c("Welch", "Welch"))
  expect_equal(shown_table(report, "Growth per doubling")[[2]], "+20.0%")
  expect_equal(
    shown_table(report, "Typical cost")$`Typical cost`,
    sprintf("%+.1f%%", 100 * (sqrt(1.1 * 1.32) - 1))
  )
  expect_match(shown_table(report, "Caution")$Caution, "^Drifts \\+6.2%")
})

test_that("the report lists shifts, and the files that were not read", {
  folder <- withr::local_tempdir()
  days <- as.Date("2018-01-01") + 0:39
  seconds <- rep(c(99, 101), 20) * rep(c(1, 1.2), each = 20)
  local_file(c("time,seconds", paste(days, seconds, sep = ",")), "a", folder)
  bad <- local_file("Dear user, your quota is full", "b", folder)
  runs <- suppressWarnings(quietly(read_runs(folder, on_error = "skip")))

  report <- render(runs)
  shifts <- shown_table(report, "When")
  expect_equal(
    unlist(shifts[c("When", "Change", "Verdict")], use.names = FALSE),
    c("2018-01-21", "+20.0%", "worse")
  )
  skipped <- shown_table(report, "Cause")
  expect_equal(skipped$File, bad)
  expect_match(skipped$Reason, "neither a table|known format")
})

test_that("a name that promises another format is refused", {
  folder <- withr::local_tempdir()
  runs <- two_phases(1:6, 11:16)
  for (name in c("r.pdf", "r.DOCX", "r.html.csv")) {
    expect_refused(
      render_report(runs, file.path(folder, name)),
      "is HTML",
      "file"
    )
  }
  refusal <- shell(
    "report",
    runs_file(runs),
    "--output",
    file.path(folder, "r.pdf")
  )
  expect_equal(refusal$status, 2)
  expect_length(dir(folder), 0)
  quietly(render_report(runs, file.path(folder, "r.HTM")))
  expect_equal(dir(folder), "r.HTM")
})

test_that("one report indexes and orders the runs once", {
  runs <- withr::with_seed(1, simulate_runs(4, 40, ratio = 1.2))
  runs$nodes <- 2^runs$app
  runs$app <- "a"
  runs$time <- rep(as.Date("2018-01-01") + 1:80, 4)
  runs$host <- rep(paste0("cn", 1:10), 32)
  calls <- character()
  counted <- function(name) {
    f <- get(name)
    function(...) {
      calls <<- c(calls, name)
      f(...)
    }
  }
  local_mocked_bindings(
    new_index = counted("new_index"),
    order_rows = counted("order_rows")
  )
  expect_contains(
    texts(render(runs), "//h2"),
    c("Changes", "Scaling")
  )
  expect_equal(sum(calls == "new_index"), 1)

  # A comparison orders each phase by itself, but all the rest share one order.
  calls <- character()
  expect_contains(texts(render(runs[names(runs) != "phase"]), "//h2"), "Now")
  expect_equal(calls, c("new_index", "order_rows"))
})

embedded <- function(report, id) {
  jsonlite::fromJSON(texts(report, sprintf("//script[@id='report-%s']", id)))
}

test_that("many runs are thinned but for extremes, and the report says so", {
  local_mocked_bindings(most_runs_embedded = 100)
  runs <- withr::with_seed(
    1,
    rbind(
      simulate_runs(1, 500),
      two_phases(1:5, 6:10, app = 2)
    )
  )
  report <- render(runs)
  series <- embedded(report, "data")$series
  values <- embedded(report, "runs")$value
  expect_equal(series$n, c(1000, 10))
  expect_in(series$kept[1], 90:94)
  expect_equal(utils::tail(values, 10), 1:10)
  expect_in(
    signif(unlist(tapply(runs$value[1:1000], runs$phase[1:1000], range)), 7),
    values
  )
  expect_equal(
    embedded(report, "data")$boxes$median[1],
    signif(median(runs$value[1:500]), 7)
  )
  expect_match(
    texts(report, "//p"),
    sprintf("Above 100 runs.* draws %d of 1,010 runs", length(values)),
    all = FALSE
  )
  expect_no_match(texts(render(runs[1001:1010, ]), "//p"), "draws only some")
})

test_that("times are embedded as the clocks of the report's zone show them", {
  time <- at_utc("2024-03-10 09:59:30") + c(0, 60, NA)
  expect_equal(
    format(utc(clock_seconds(time, "America/Los_Angeles")), "%H:%M:%S"),
    c("01:59:30", "03:00:30", NA)
  )
})
