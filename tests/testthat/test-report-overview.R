costs_of <- function(report) shown_table(report, "Application")
steady <- c(100, 101, 99, 100.5, 99.5, 100.2)

test_that("the first screen gives each app's cost, the date and the scope", {
  runs <- vctrs::vec_expand_grid(
    app = c("a", "b", "c"),
    nodes = 1:2,
    day = 1:40
  )
  cost <- c(a = 1.1, b = 1.5, c = 1)[runs$app]^(runs$nodes * (runs$day > 20))
  runs <- tibble::tibble(
    runs[1:2],
    time = as.Date("2024-01-01") + runs$day - 1,
    phase = ifelse(runs$day > 20, "after", "before"),
    value = rep(steady[1:5], 48) * ifelse(runs$app == "b", 1 / cost, cost),
    unit = ifelse(runs$app == "b", "MiB/s", "s")
  )
  report <- render(runs)
  expect_equal(
    lead_of(report),
    paste(
      "4 of 6 series got worse: all of b (2 series), down by 33% to 56%;",
      "all of a",
      "(2 series), by 10% to 21%. The worst is b, 2 nodes (-55.6%).",
      "6 comparisons by Wilcoxon's test: 4 worse, 2 equivalent."
    )
  )
  expect_match(findings_of(report)[1], "56%, since 2024-01-21; all of a")
  expect_equal(
    findings_of(report)[-1],
    "Of the 4 series that are worse now, 4 got worse on 2024-01-21 (UTC)."
  )
  expect_match(
    texts(report, "//p[@class='scope small']"),
    paste(
      "240 runs in 6 series (a, b, c; 1 to 2 nodes;",
      "run 2024-01-01 to 2024-02-09; baseline \u201cbefore\u201d)."
    ),
    fixed = TRUE
  )
  # The shifts are the change itself, so a history would add nothing.
  expect_equal(
    texts(report, "//h2"),
    c("Changes", "Scaling", "Cautions", "Method")
  )
  costs <- costs_of(report)
  expect_equal(costs$Application, c("b", "a", "c"))
  expect_equal(
    costs$`Typical cost`,
    format_percent(100 * c(1.5, 1.1, 1)^1.5 - 100)
  )
  expect_equal(costs$Range[1:2], c("+50.0 to +125.0%", "+10.0 to +21.0%"))
  expect_equal(costs$Verdicts, c("2 worse", "2 worse", "2 equivalent"))
  expect_null(costs$Doubt)
})

test_that("where nothing was tested, that comes first, then what was seen", {
  folder <- withr::local_tempdir()
  local_file(
    c("phase,app,seconds", "before,a,10", "after,a,20"),
    "a.csv",
    folder
  )
  local_file("Dear user, your quota is full", "notes", folder)
  runs <- suppressWarnings(quietly(read_runs(folder, on_error = "skip")))
  report <- render(runs)
  expect_match(
    lead_of(report),
    "^Cannot tell .* too few. Without a test, the loss seen is \\+100.0%\\.$"
  )
  expect_match(
    texts(report, "//p[@class='doubt']"),
    "^What to run.*5 separate jobs"
  )
  expect_equal(
    tiles_of(report),
    c("2 runs used", "0 runs failed", "0 runs set aside", "1 file not used")
  )
  expect_equal(costs_of(report)$Verdicts, "1 untested")
  expect_equal(
    unlist(shown_table(report, "Verdict")[2:3], use.names = FALSE),
    c("untested", "(+100.0%)")
  )
  expect_match(lead_of(render(runs, noise = 2)), "^It got worse")
})

test_that("the headline gives the good news, and names a series that stopped", {
  runs <- rbind(
    two_phases(steady, 0.9 * steady, app = "a"),
    two_phases(steady, 2 * steady, app = "b", unit = "MB/s"),
    two_phases(steady, NULL, app = "gone")
  )
  report <- suppressWarnings(render(runs))
  expect_match(
    lead_of(report),
    "2 of 3 series got better: b (+100.0%); a (-10.0%).",
    fixed = TRUE
  )
  expect_equal(
    findings_of(report),
    "1 of 3 series has no usable run after \u201cbefore\u201d: gone."
  )
})

test_that("the report shows the change and the verdict that the console does", {
  row <- function(...) {
    unlist(
      titled_table(render(...), "Changes")[c("Verdict", "Change")],
      use.names = FALSE
    )
  }
  expect_equal(
    row(two_phases(100, 200), difference = "symmetric"),
    c("untested", "(+66.7%)")
  )
  few <- two_phases(c(99, 100, 101), c(199, 200, 201))
  shown <- row(few, test = "wilcoxon")
  printed <- capture.output(quietly(compare_runs(few, test = "wilcoxon")))
  for (text in shown) {
    expect_match(printed, text, fixed = TRUE, all = FALSE)
  }
})

test_that("phases with names of their own head their columns", {
  runs <- two_phases(steady, 2 * steady)
  runs$phase <- rep(c("old", "Change"), each = 6)
  shown <- titled_table(render(runs, baseline = "old"), "Changes")
  expect_equal(
    unlist(
      shown[c("\u201cold\u201d", "\u201cChange\u201d", "Change")],
      use.names = FALSE
    ),
    c("100.0", "200.1", "+100.0%")
  )
})

test_that("a loss within a phase is not passed off as no change", {
  runs <- two_phases(rep(steady, 5), rep(steady, 5) * rep(c(1, 1.1), c(18, 12)))
  runs$time <- as.Date("2024-01-01") + 0:59
  runs$app <- "a"
  report <- render(runs)
  expect_match(lead_of(report), "^Nothing is shown to be worse")
  expect_match(
    findings_of(report),
    "^Going by the history alone.* worse now: a \\(\\+10.0% since 2024-02-18"
  )
  expect_equal(titled_table(report, "Shifts")$When, "2024-02-18")
  expect_match(
    titled_table(report, "Changes")$Doubt,
    "stepped by +10.0% on 2024-02-18, in the middle of phase",
    fixed = TRUE
  )
  expect_no_match(texts(report, "//main"), "settle|drift by")
})

test_that("the runs that were used, failed or set aside add up", {
  runs <- two_phases(steady, c(steady, 1, 1, 1, Inf, 0, 5), app = "a")
  runs$state <- rep(
    c("COMPLETED", "FAILED", "COMPLETED", "RUNNING"),
    c(12, 3, 2, 1)
  )
  report <- suppressWarnings(render(runs))
  expect_equal(
    tiles_of(report),
    c("12 runs used", "5 runs failed", "1 run set aside")
  )
  expect_match(lead_of(report), "many more runs failed.* 5 of 18 runs failed")
  expect_match(costs_of(report)$Doubt, "0 before, 5 after")
  expect_match(titled_table(report, "Changes")$Doubt, "0 before, 5 after")
  left_out <- titled_table(report, "Left out")
  expect_equal(left_out$Cause, c("failed", "zero", "unfinished", "missing"))
  expect_equal(left_out$Count, c("3", "1", "1", "1"))

  runs$state[runs$phase == "after"] <- "FAILED"
  expect_match(
    lead_of(suppressWarnings(render(runs))),
    "^Cannot tell .* the runs failed. In 1 series, many more runs failed"
  )
})

test_that("a doubt stands in its series' row, and on the first screen", {
  report <- render(study_runs())
  costs <- costs_of(report)
  doubt <- "The runs in phase .after. drift by \\+166.7%"
  expect_match(costs$Doubt[1], doubt)
  expect_match(texts(report, "//p[@class='doubt']"), doubt)
  expect_match(titled_table(report, "Changes")$Doubt[1], doubt)
  expect_equal(costs$Doubt[costs$Application == "HPCC"], "")

  pooled <- two_phases(c(steady, 2 * steady), c(steady, 2 * steady), app = "a")
  pooled$queue <- rep(c("x", "y"), each = 6, times = 2)
  report <- suppressWarnings(render(pooled))
  expect_match(titled_table(report, "Changes")$Doubt, "queue")
  expect_match(costs_of(report)$Doubt, "queue")

  unknown <- two_phases(steady, 2 * steady, app = "a", unit = "widgets")
  expect_match(costs_of(render(unknown))$Doubt, "unknown direction")
  expect_match(
    lead_of(render(two_phases(c(90, 110), c(150, 900), app = "a"))),
    "But look at a \\(\\+269.3%\\): .* cannot tell for 1"
  )
})

test_that("a sweep is one line and a curve, and its rows stay in order", {
  sizes <- 4^(0:5)
  runs <- dplyr::bind_rows(Map(
    function(size, after) {
      two_phases(
        10,
        after,
        app = "OSU",
        config = paste(size, "bytes"),
        size = size
      )
    },
    sizes,
    c(11, 11, 11, 20, 20, 20)
  ))
  report <- render(runs)
  expect_equal(texts(report, "//h2")[1:2], c("Sweeps", "Changes"))
  expect_equal(
    unlist(shown_table(report, "By size"), use.names = FALSE),
    c(
      "OSU",
      "cannot tell for 6, because the runs are too few",
      "(+100.0%)",
      "64 B",
      "+10% up to 16 B, +100% from 64 B"
    )
  )
  sizes <- c("1 byte", paste(sizes[-1], "bytes"))
  expect_equal(shown_table(report, "Verdict")$Series, sizes)
  noted <- browse(
    r"---(
    const page = await visit(report);
    noted.points = page.all("[data-chart=curves] .mark title")
      .map((title) => title.textContent.trim());
    noted.ranked = page.seen("[data-chart=changes]").length;
    page.all("[data-chart=curves] .mark")[4].dispatchEvent(new Event("click"));
    noted.opened = page.texts("dialog h2");
    )---",
    report = report
  )
  expect_equal(
    noted$points,
    paste0(sizes, rep(c(": (+10.0%)", ": (+100.0%)"), each = 3))
  )
  expect_equal(noted$ranked, 0)
  expect_equal(noted$opened, "OSU, 256 bytes")
})

test_that("slow hosts are named, and blocks and tolerances reach the report", {
  level <- withr::with_seed(1, rnorm(20, 100, 3))
  noise <- withr::with_seed(2, rnorm(20, 1, 0.002))
  runs <- two_phases(
    level,
    1.02 * level * noise * replace(rep(1, 20), 17, 1.3),
    app = "a",
    host = rep(sprintf("cn%02d", 1:20), 2)
  )
  expect_no_warning(report <- render(runs, block = "host"))
  expect_match(lead_of(report), "^It got worse")
  expect_match(findings_of(report), "^1 of 20 hosts .*cn17")
  expect_equal(shown_table(report, "Host")$Host, "cn17")
  expect_equal(shown_table(report, "Test")$Test, "Paired")
  lenient <- render(runs, block = "host", tolerance = c(a = 10))
  expect_match(lead_of(lenient), "^Nothing is shown to be worse")
  expect_match(
    texts(lenient, "//section/p"),
    "beyond 1% \\(10% for a\\)",
    all = FALSE
  )
  expect_refused(render(runs, tolerance = c(b = 10)), "no app or metric")
})

test_that("the lead names a series that holds the gate, beside a loss", {
  withr::local_seed(1)
  small <- two_phases(rnorm(10, 100, 0.3), rnorm(10, 103, 0.3), app = "b")
  tripled <- render(rbind(two_phases(100, 300, app = "a"), small))
  expect_match(lead_of(tripled), "b \\(\\+.* a test, .* is \\+200.0%, in a\\.")
  quick <- two_phases(rnorm(10, 100, 0.3), rnorm(10, 10, 0.1), app = "a")
  expect_match(lead_of(render(rbind(quick, small))), "did the same work")
  dead <- two_phases(rnorm(10, 100, 0.3), rep(NA, 10), app = "a")
  dead <- suppressWarnings(render(rbind(dead, small)))
  expect_match(lead_of(dead), "more runs failed than before: a\\.")
})
