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
