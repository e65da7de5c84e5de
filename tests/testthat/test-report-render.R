render <- function(runs, ..., env = parent.frame()) {
  skip_if_not_installed("xml2")
  path <- withr::local_tempfile(fileext = ".html", .local_envir = env)
  quietly(render_report(runs, path, ...))
  structure(list(page = xml2::read_html(path, options = "HUGE"), path = path))
}
texts <- function(report, xpath) {
  gsub(
    "\\s+",
    " ",
    trimws(xml2::xml_text(xml2::xml_find_all(report$page, xpath)))
  )
}
lead <- "//p[@class='lead']"

test_that("the report leads with the worst, and needs no other file", {
  report <- render(subset(study_runs(), app == "NAMD"))
  expect_match(
    texts(report, lead),
    "2 of 2 comparisons are worse.*worst is 2 nodes"
  )
  expect_equal(
    texts(report, "//h2"),
    c("Changes", "The runs", "Scaling", "Cautions", "Method")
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
  expect_length(texts(report, "//script | //b | //i"), 1)
})

test_that("any runs give a report", {
  withr::local_seed(1)
  expect_match(
    texts(render(data.frame(value = 1)), lead),
    "nothing is compared"
  )
  expect_match(texts(render(two_phases(NA, NA)), lead), "1 could not be tested")

  runs <- simulate_history(2, rep(c(100, 120), each = 20))
  runs$time <- rep(as.Date("2018-01-01") + 0:39, 2)
  report <- render(runs)
  expect_match(texts(report, lead), "2 of 2 series shifted.*2018-01-21")
  expect_contains(texts(report, "//h2"), "History")
  expect_match(texts(render(runs[1:20, c("time", "value")]), lead), "None of 1")
})

test_that("a warning is given once, and is among the cautions", {
  runs <- two_phases(1:6, 11:16, job = rep(1:4, each = 3))
  expect_length(capture_warnings(report <- render(runs)), 1)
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

test_that("in a browser, the page fits a phone and its table sorts", {
  skip_on_cran()
  skip_if(Sys.which("chromium") == "", "Chromium is absent")
  report <- render(subset(study_runs(), app %in% c("NAMD", "HPCC")))
  # A frame can be narrower than any window.
  probe <- "<iframe src='%s' width='%d' onload=\"
    const page = this.contentDocument, root = page.documentElement;
    const table = page.querySelector('table.sortable');
    table.querySelectorAll('button')[2].click();
    this.before(`[${root.scrollWidth <= root.clientWidth}; ` +
      table.tBodies[0].rows[0].cells[0].textContent + ']');\"></iframe>"
  page <- local_file(sprintf(probe, report$path, c(375L, 1280L)), "probe.html")
  dom <- system2(
    "chromium",
    c(
      "--headless --disable-background-networking --disable-component-update",
      "--allow-file-access-from-files --dump-dom",
      if (Sys.info()[["user"]] == "root") "--no-sandbox",
      paste0("--user-data-dir=", withr::local_tempdir()),
      paste0("file://", page)
    ),
    stdout = TRUE,
    stderr = FALSE,
    env = paste0("TMPDIR=", withr::local_tempdir()),
    timeout = 120
  )
  expect_length(grep("[true; HPCC, 1 node]", dom, fixed = TRUE), 2)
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
  page <- rmarkdown::render(draft, envir = new.env(), quiet = TRUE)
  expect_match(readLines(page), "13 comparisons", all = FALSE)
})

# The table that has the heading given, as a data frame of text.
shown_table <- function(report, heading) {
  table <- sprintf("(//table[.//th[normalize-space() = '%s']])[1]", heading)
  headings <- texts(report, paste0(table, "//th"))
  cells <- texts(report, paste0(table, "//td"))
  cells <- matrix(cells, ncol = length(headings), byrow = TRUE)
  stats::setNames(as.data.frame(cells), headings)
}

test_that("the report's tables have each figure under its heading", {
  before <- 97:103 + 0.5
  runs <- rbind(
    two_phases(before, 1.1 * before, nodes = 1),
    two_phases(before, 1.32 * before, nodes = 2)
  )
  report <- render(runs, test = "welch")
  changes <- shown_table(report, "Before")
  expect_equal(changes$Series, c("2 nodes", "1 node"))
  expect_equal(changes$Before, rep("100.5 \u00b1 2.16 (n = 7)", 2))
  expect_equal(changes$After[1], "132.7 \u00b1 2.85 (n = 7)")
  expect_equal(changes$Change, c("+32.0%", "+10.0%"))
  expect_equal(changes$Test, c("Welch", "Welch"))
  expect_equal(shown_table(report, "Growth per doubling")[[2]], "+20.0%")
  expect_equal(
    texts(report, "//*[@class='tile']/strong"),
    c("2", "0", "0", "0", sprintf("%+.1f%%", 100 * (sqrt(1.1 * 1.32) - 1)))
  )
  expect_match(shown_table(report, "Caution")$Caution, "^Drifts \\+6.2%")
})

test_that("the report lists shifts, and the files that were not read", {
  folder <- withr::local_tempdir()
  days <- as.Date("2018-01-01") + 0:39
  seconds <- rep(c(99, 101), 20) * rep(c(1, 1.2), each = 20)
  local_file(c("time,seconds", paste(days, seconds, sep = ",")), "a", folder)
  bad <- local_file("Segmentation fault", "b", folder)
  runs <- suppressWarnings(quietly(read_runs(folder, on_error = "skip")))

  report <- render(runs)
  shifts <- shown_table(report, "When")
  expect_equal(
    unlist(shifts[c("When", "Change", "Verdict")], use.names = FALSE),
    c("2018-01-21", "+20.0%", "worse")
  )
  skipped <- shown_table(report, "Not read")
  expect_equal(skipped$`Not read`, bad)
  expect_match(skipped$Reason, "neither a table")
})
