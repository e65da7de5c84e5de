# One run a night from 2026-01-01. Each of `...` is a series' level by night.
nightly <- function(..., unit = "s") {
  levels <- list(...)
  level <- unlist(levels, use.names = FALSE)
  tibble::tibble(
    app = rep(names(levels), lengths(levels)),
    time = as.Date("2026-01-01") + sequence(lengths(levels)) - 1,
    value = 100 *
      level *
      rep_len(c(1, 1.002, 0.998, 1.001, 0.999), length(level)),
    unit = unit
  )
}

test_that("a history leads with what is worse now, and then what is over", {
  report <- render(nightly(
    eased = rep(c(1, 1.3, 1.15), each = 20),
    twice = rep(c(1, 1.2, 1.44), each = 20),
    over = rep(c(1, 1.6, 1), each = 20),
    faster = rep(c(1, 0.8), c(45, 15)),
    stopped = rep(1, 40),
    steady = rep(1, 60)
  ))
  expect_match(
    lead_of(report),
    paste(
      "^The whole machine is back .* 2 of 6 series are worse now:",
      "twice .\\+44.0% since 2026-01-21.; eased .\\+15.0% since 2026-01-21.\\.",
      "A change that came in steps or as a drift is the total since it began.",
      "1 of 6 series has stopped giving results:",
      "stopped .no good run after 2026-02-09.\\.",
      "1 of 6 series is better now: faster .-20.0% since 2026-02-15.\\.",
      "The others: 1 recovered, 1 steady\\. The newest good run"
    )
  )
  expect_equal(
    findings_of(report),
    paste(
      "1 of 6 series is back to normal, after a change:",
      "over (+60.0% from 2026-01-21 until 2026-02-10)."
    )
  )
  first <- shown_table(report, "Status")
  expect_equal(first$Series, c("twice", "eased", "stopped"))
  expect_equal(first$Change[1:2], c("+44.0%", "+15.0%"))
  expect_equal(texts(report, "//h2")[1:3], c("Now", "History", "Alarms"))
  expect_equal(nrow(titled_table(report, "Now")), 7)
  # To the checks, each of these steps looks like drift.
  expect_no_match(texts(report, "//main"), "Drifts|settle")
})

test_that("a history in which everything recovered says so at once", {
  report <- render(nightly(a = rep(c(1, 1.3, 1), each = 20)))
  expect_match(lead_of(report), "^No series is worse now. In all: 1 recovered.")
})

test_that("three bad nights are a loss, and one is a doubt", {
  expect_match(
    lead_of(render(nightly(a = rep(c(1, 1.3), c(57, 3))))),
    "^1 of 1 series is worse now: a \\(\\+(29|30).\\d% since 2026-02-27"
  )
  report <- render(nightly(a = rep(c(1, 1.3), c(59, 1))))
  expect_match(lead_of(report), "^Cannot tell .* the runs are in doubt")
  expect_match(shown_table(report, "Status")$Doubt, "newest run is far from")
})

test_that("a loss is dated by when it began, however late its alarm", {
  runs <- nightly(a = rep(c(1, 1.035), c(35, 25)))
  runs$value <- runs$value * withr::with_seed(3, rnorm(60, 1, 0.015))
  report <- render(runs, tolerance = 1)
  began <- format(current_status(runs, tolerance = 1)$time_start, "%F")
  expect_match(lead_of(report), paste0("since ", began, ")."), fixed = TRUE)
  expect_gt(titled_table(report, "Alarms")$Raised[1], began)
})

test_that("tolerances, the zone and a reference reach the history", {
  runs <- nightly(A = rep(c(1, 1.1), each = 40), B = rep(c(1, 1.1), each = 40))
  report <- render(runs, tolerance = c(1, A = 20), tz = "America/Los_Angeles")
  expect_match(lead_of(report), "^1 of 2 .* B \\(\\+10.0% since 2026-02-09")
  expect_equal(titled_table(report, "Shifts")$Series, "B")
  expect_setequal(titled_table(report, "Alarms")$Series, "B")
  expect_match(
    lead_of(render(runs, reference = "2026-02-15")),
    "^No series is worse now"
  )
})

test_that("a series' chart marks its shifts, alarms, reference and events", {
  runs <- nightly(
    a = rep(c(1, 1.2, 3.6), c(35, 24, 1)),
    b = rep(c(1, 2, 1), each = 20)
  )
  events <- data.frame(time = "2026-02-04", label = "<new> kernel")
  output <- withr::local_tempfile(fileext = ".html")
  shell(
    "report",
    runs_file(runs),
    "--output",
    output,
    "--events",
    runs_file(events)
  )
  noted <- browse(
    r"---(
    const page = await visit(`${report}#series=a&verdict=worse`);
    noted.facts = page.facts();
    noted.marks = page.texts("dialog :is(.event, .shift) text");
    noted.titles = page.all("dialog :is(.alarm, .reference) title")
      .map((title) => title.textContent);
    noted.worse = page.names("Shifts");
    )---",
    report = list(path = output)
  )
  expect_contains(noted$facts, "Last event: <new> kernel, 2026-02-04")
  expect_equal(noted$marks, c("+20.0% step", "<new> kernel"))
  alarms <- quietly(watch_runs(runs[runs$app == "a", ]))
  expect_setequal(
    noted$titles,
    c(
      paste("Alarm:", alarms$kind, format_percent(alarms$estimate)),
      "Reference: 100.0"
    )
  )
  # The series "b" was worse once, but is not now.
  expect_equal(noted$worse, "a")
})
