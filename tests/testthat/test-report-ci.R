# Simulated: a series that is worse, one that passes and one that is untested,
# under names that each format must escape.
awkward_names <- c("a <b> & \"c\"", "back\\slash, \u00e9\u8001", "x]]>{y}")
runs <- dplyr::bind_rows(
  two_phases(100 + 1:8 / 100, 120 + 1:8 / 100, app = awkward_names[1]),
  two_phases(100 + 1:8 / 100, 100 + 1:8 / 100, app = awkward_names[2]),
  two_phases(100, 100, app = awkward_names[3])
)
runs$`CPU model` <- "m"

written <- function(format) {
  flags <- c("--by", "app,CPU model", "--format", format)
  as_utf8(shell("compare", runs_file(runs), flags)$output)
}

test_that("JUnit has a failure for status 1 and an error for status 3", {
  skip_if_not_installed("xml2")
  document <- xml2::read_xml(paste(written("junit"), collapse = "\n"))
  cases <- xml2::xml_find_all(document, "/testsuites/testsuite/testcase")
  expect_equal(
    xml2::xml_attr(cases, "name"),
    paste0(awkward_names, ", m, after")
  )
  first <- xml2::xml_name(xml2::xml_find_first(cases, "*"))
  expect_equal(first, c("failure", "system-out", "error"))
  expect_match(xml2::xml_text(cases[[1]]), "^is worse\nworse \\+20.0%")
  expect_equal(
    xml2::xml_attrs(document)[c("tests", "failures", "errors")],
    c(tests = "3", failures = "1", errors = "1")
  )
})

test_that("Prometheus gets each series' status and change", {
  lines <- written("prometheus")
  values <- function(name) {
    as.double(sub(".* ", "", lines[startsWith(lines, paste0(name, "{"))]))
  }
  expect_equal(values("perfshift_gate_status"), c(1, 0, 3))
  expect_equal(values("perfshift_change_percent"), c(20, 0), tolerance = 0.01)
  expect_match(lines[3], 'app="a <b> & \\"c\\"",cpu_model="m"', fixed = TRUE)

  skip_if(Sys.which("promtool") == "", "promtool is not installed")
  checked <- processx::run(
    "promtool",
    c("check", "metrics"),
    stdin = local_file(lines),
    error_on_status = FALSE
  )
  expect_equal(checked[c("status", "stderr")], list(status = 0L, stderr = ""))
})

test_that("a result that cannot pass or fail is refused", {
  result <- shell("shifts", runs_file(runs), "--format", "junit")
  expect_equal(result$status, 2)
  expect_match(result$errors, "results that can pass or fail")
})

test_that("a heading's markup stays text in Markdown", {
  path <- local_file(c("value,<img src=x>|y", "1,a", "2,b"))
  heading <- shell("read", path, "--format", "markdown")$output[3]
  expect_match(heading, "\\<img src=x\\>\\|y", fixed = TRUE)
})

test_that("the manual's rules fire on a loss, crashes, silence and no file", {
  skip_if(Sys.which("promtool") == "", "promtool is not installed")
  manual <- readLines(checkout_path("vignettes", "monitoring.Rmd"))
  manual <- manual[-seq_len(which(manual == "groups:") - 1)]
  rules <- local_file(manual[seq_len(match("```", manual) - 1)])
  file <- file.path(withr::local_tempdir(), "cpu.prom")
  now <- as.double(Sys.time())

  # Checks the `alerts` that fire once the gauges of these `runs` have been
  # scraped for two days. promtool's clock then shows 172,800 seconds.
  expect_alerts <- function(runs, alerts, written_ago = 0) {
    unlink(file)
    file.create(file)
    if (!is.null(runs)) {
      shell("status", runs_file(runs), "--format=prometheus", "--output", file)
    }
    gauges <- grep("^perfshift", readLines(file), value = TRUE)
    value <- as.double(sub(".* ", "", gauges)) -
      grepl("_timestamp", gauges) * (now - 172800) -
      grepl("_written", gauges) * written_ago
    test <- list(
      interval = "1m",
      input_series = data.frame(
        series = sub(" \\S+$", "", gauges),
        values = sprintf("%.0f+0x2880", value)
      ),
      promql_expr_test = list(list(
        expr = 'group by (alertname) (ALERTS{alertstate="firing"})',
        eval_time = "48h",
        exp_samples = lapply(alerts, function(alert) {
          list(labels = sprintf('{alertname="%s"}', alert), value = 1)
        })
      ))
    )
    # JSON is YAML too.
    tests <- local_file(jsonlite::toJSON(
      list(rule_files = list(rules), tests = list(test)),
      auto_unbox = TRUE
    ))
    checked <- processx::run(
      "promtool",
      c("test", "rules", tests),
      error_on_status = FALSE
    )
    expect_equal(checked[c("status", "stderr")], list(status = 0L, stderr = ""))
  }

  ago <- 39:0
  sound <- data.frame(
    app = "wrf",
    time = Sys.Date() - ago,
    seconds = 100 + sin(ago^2),
    success = TRUE
  )
  dead <- c("BenchmarkUnclear", "BenchmarksStopped")
  expect_alerts(sound, NULL)
  expect_alerts(
    transform(sound, seconds = seconds + 30 * (ago < 9)),
    "BenchmarkSlow"
  )
  expect_alerts(transform(sound, success = ago > 1), "BenchmarkUnclear")
  expect_alerts(transform(sound, success = ago > 5), dead)
  expect_alerts(sound[ago > 5, ], dead)
  expect_alerts(sound, "BenchmarkStatusStale", written_ago = 4 * 3600)
  expect_alerts(NULL, "BenchmarkStatusMissing")
})
