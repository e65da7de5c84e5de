wobble <- c(1, 1.002, 0.998, 1.001, 0.999)

# Nightly runs from 2026-03-01 of two apps on 1 to 3 nodes. `level()` is given
# the table, and returns each run's level.
suite_runs <- function(level) {
  runs <- vctrs::vec_expand_grid(
    app = c("cp2k", "wrf"),
    nodes = 1:3,
    day = 1:60
  )
  tibble::tibble(
    runs[c("app", "nodes")],
    time = as.Date("2026-02-28") + runs$day,
    phase = ifelse(runs$day > 30, "after", "before"),
    value = 100 * level(runs) * rep_len(wobble, nrow(runs)),
    unit = "s"
  )
}

wrf_loss <- \(runs) ifelse(runs$app == "wrf" & runs$day > 30, 1.08, 1)

status_lead <- function(level) {
  runs <- suite_runs(level)
  printed(current_status(runs[names(runs) != "phase"], machine = FALSE))
}

test_that("a lead sums up by application, and claims no more than is shown", {
  expect_match(
    status_lead(wrf_loss),
    "now: all of wrf (3 series), by about 8%, since 2026-03-31.",
    fixed = TRUE
  )
  expect_match(
    status_lead(\(runs) wrf_loss(runs)^(runs$nodes > 1)),
    "now: wrf (2 of 3 series), by about 8%, since 2026-03-31.",
    fixed = TRUE
  )
  uneven <- function(runs) {
    1 + (runs$app == "wrf" & runs$day > 30 + runs$nodes) * runs$nodes / 10
  }
  expect_match(
    status_lead(uneven),
    paste(
      "all of wrf (3 series), by 10% to 30%, since times between 2026-04-01",
      "and 2026-04-03. The worst is wrf, 3 nodes (+30.0% since 2026-04-03)."
    ),
    fixed = TRUE
  )
  expect_equal(
    date_range("since", c("run 12", "run 9")),
    "since times between run 9 and run 12"
  )

  # A series without a verdict, and another system, are not "all of wrf".
  runs <- suite_runs(wrf_loss)
  unknown <- two_phases(100, 100, app = "wrf", nodes = 4L)
  expect_match(
    printed(compare_runs(dplyr::bind_rows(runs, unknown))),
    "^3 of 7 series got worse: wrf \\(3 of 4 series\\), by about 8%\\."
  )
  both <- list(x = runs, y = suite_runs(\(runs) 1))
  expect_match(
    printed(compare_runs(dplyr::bind_rows(both, .id = "system"))),
    "^3 of 12 series got worse: all of x, wrf \\(3 series\\)"
  )
})

test_that("the report leads as the console does, with each loss' own date", {
  runs <- suite_runs(function(runs) {
    wrf_loss(runs) * ifelse(runs$app == "cp2k" & runs$day %in% 8:17, 1.2, 1)
  })
  report <- render(runs)
  expect_true(startsWith(printed(compare_runs(runs)), lead_of(report)))
  expect_equal(
    findings_of(report),
    paste(
      "Going by the history too, 3 of 6 series are worse now:",
      "all of wrf (3 series), by about 8%, since 2026-03-31."
    )
  )
  # An opened series shows its row's cells.
  course <- titled_table(report, "Changes")$`Over time`
  expect_equal(course[1:3], rep("Worse: +8.0% since 2026-03-31.", 3))
  expect_match(course[4:6], "^Back .* since 2026-03-18, .* from 2026-03-08")

  runs$phase <- NULL
  expect_true(startsWith(printed(current_status(runs)), lead_of(render(runs))))
})

test_that("a gain is said as a gain", {
  gain <- two_phases(100 * wobble, 40 * wobble, app = "a")
  expect_match(printed(compare_runs(gain)), "^It got better: -60.0%\\. 1 comp")
  runs <- rbind(gain, two_phases(100 * wobble, 100 * wobble, app = "b"))
  expect_match(
    printed(compare_runs(runs)),
    "^1 of 2 series got better: a \\(-60.0%\\)\\. Nothing is shown to be worse"
  )
})

test_that("where it cannot tell, a lead says why, and gives no useless bound", {
  runs <- rbind(
    two_phases(c(1, 1000), c(1, 1000), app = "wild"),
    two_phases(c(97, 100, 103), c(97, 100, 103), app = "noisy"),
    two_phases(100, 100, app = "once")
  )
  x <- compare_runs(runs)
  expect_match(
    printed(x),
    "cannot tell for 3, because the runs are too few (2) or vary too much (1).",
    fixed = TRUE
  )
  expect_gt(x$conf.high[x$app == "wild"], 1e4)
  bound <- ceiling(10 * x$conf.high[x$app == "noisy"]) / 10
  expect_match(printed(x), sprintf("In 1 series .* of over %.1f%%\\.", bound))
})

test_that("a block is advised only where it gives verdicts", {
  runs <- two_phases(2^(1:5), 1.1 * 2^(1:5) * wobble, app = "a")
  for (column in c("size", "nodes")) {
    sized <- tibble::tibble(runs, !!column := rep(1:5, 2))
    advice <- comparison_advice(compare_runs(sized))
    expect_match(advice, sprintf(": `block = \"%s\"`$", column))
    expect_equal(compare_runs(sized, block = !!column)$verdict, "worse")
  }
  report <- render(sized)
  expect_equal(texts(report, "//p[@class='doubt']/code"), "block = \"nodes\"")

  # Sizes that ran in one job share its luck.
  sized$job <- sized$phase
  expect_match(comparison_advice(compare_runs(sized)), "run 5 separate jobs")
})

test_that("a column that splits a series gets the one grouping that suits it", {
  advice <- function(labels, analyse = compare_runs) {
    value <- 10 * (1 + labels %% 7) * rep_len(wobble, 120)
    runs <- two_phases(value[1:60], value[61:120], app = "a")
    runs$rack <- paste0("r", labels)
    said <- capture_warnings(analyse(runs))
    expect_length(said, 1)
    all_matches(squish(cli::ansi_strip(said)), "`[^`]+`")
  }
  expect_equal(advice(rep(1:2, 60)), "`by = c(\"app\", \"rack\")`")
  expect_equal(advice(rep(1:6, 20)), "`block = \"rack\"`")
  expect_equal(advice(rep(1:6, each = 20)), "`collapse_runs(runs, \"rack\")`")
  expect_equal(advice(rep(1:6, 20), check_runs), "`by = c(\"app\", \"rack\")`")
})

test_that("sacct's NodeList raises no second doubt beside host", {
  value <- rep(c(100, 200), 10) * rep(wobble, 4)
  runs <- two_phases(value, value, host = rep(c("cn1", "cn2"), 20))
  runs$NodeList <- runs$host
  said <- capture_warnings(x <- compare_runs(runs))
  expect_length(said, 1)
  expect_equal(x$doubt, "Runs that differ in host are pooled.")
  runs$host <- "login"
  expect_match(suppressWarnings(compare_runs(runs))$doubt, "NodeList")
})

test_that("a report says that the worst come first only if they do", {
  hints <- \(runs) toString(texts(render(runs), "//section/p[@class='small']"))
  pair <- \(ratio, ...) two_phases(100 * wobble, 100 * ratio * wobble, ...)
  expect_match(hints(pair(2)), "worst series come first")
  gain <- rbind(pair(0.5, app = "a"), pair(1.005, app = "b"))
  expect_no_match(hints(gain), "worst series")
  sweep <- dplyr::bind_rows(lapply(1:3, \(size) pair(1 + size, size = size)))
  expect_no_match(hints(sweep), "worst series")
})

test_that("a lead says nothing of rows that were filtered out", {
  x <- compare_runs(suite_runs(\(runs) wrf_loss(runs)^(runs$nodes > 1)))
  expect_match(
    printed(dplyr::filter(x, verdict == "worse")),
    "^2 of 2 series got worse: wrf \\(2 series\\), by about 8%"
  )
  expect_match(printed(dplyr::arrange(x, app)), "wrf \\(2 of 3 series\\)")
})

test_that("an amount says which way the values went", {
  expect_equal(amount_text(c(-99.7, -99.7)), "down by about 99.7%")
  expect_equal(amount_text(c(-50, 100)), "by 50% to 100%")
  expect_equal(amount_text(c(7.9, 8.2)), "by about 8%")
})

test_that("older losses of other apps do not crowd out a loss' own date", {
  runs <- suite_runs(\(runs) wrf_loss(runs))
  older <- suite_runs(\(runs) ifelse(runs$day > 10, 1.4, 1))
  older <- older[older$app == "wrf", ]
  others <- lapply(c("a", "b", "c"), \(name) dplyr::mutate(older, app = name))
  expect_match(
    findings_of(render(dplyr::bind_rows(runs, others)))[1],
    "too, 3 of 15 .*: all of wrf \\(3 series\\), by about 8%, since 2026-03-31"
  )
})

test_that("a sure change near the tolerance is not blamed on noise", {
  before <- 100 + seq(-0.5, 0.5, length.out = 12)
  result <- compare_runs(two_phases(before, before * 1.009))
  expect_equal(result$verdict, "inconclusive")
  expect_match(shown_counts(result), "put the change near the tolerance")
  before <- 100 + seq(-15, 15, length.out = 12)
  noisy <- compare_runs(two_phases(before, before * 1.11), tolerance = 15)
  expect_gt(noisy$conf.low, 0)
  expect_match(shown_counts(noisy), "vary too much")
})
