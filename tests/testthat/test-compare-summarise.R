once_each <- dplyr::bind_rows(
  two_phases(10, 20, app = "a", metric = "time"),
  two_phases(100, 12.5, app = "a", metric = "rate", unit = "MB/s"),
  two_phases(1, 9, app = "a", metric = "power", unit = "W"),
  two_phases(10, 9, app = "b", metric = "time")
)

sweep <- function(ratio, sizes = 4^(0:10)) {
  latency <- 1 + sizes / 1e4
  runs <- two_phases(latency, latency * ratio, app = "OSU", unit = "us")
  runs$size <- rep(sizes, 2)
  runs$config <- sprintf("ranks: 2, %.0f bytes", runs$size)
  runs
}

test_that("the roll-up is a geometric mean of costs, tested or not", {
  comparison <- compare_runs(once_each)
  changes <- summarise_changes(comparison)
  expect_equal(changes$app, c("a", "b"))
  expect_equal(changes$estimate, c(300, -10))
  expect_equal(c(changes$cost_min[1], changes$cost_max[1]), c(100, 700))
  expect_equal(changes$n_series, c(3, 1))
  expect_equal(changes$n_untested, c(3, 1))
  expect_equal(changes$n_matched, c(2, 1))
  expect_match(changes$note, "nothing was tested")
  expect_match(
    capture.output(changes),
    "^a +\\+100.0 to \\+700.0% +3 untested",
    all = FALSE
  )

  comparison$share <- c(5, 1, 2, 0)
  weighted <- summarise_changes(comparison, by = NULL, weight = "share")
  expect_equal(weighted$estimate, 100 * ((8 * 2^2)^(1 / 3) - 1))
  expect_equal(
    summarise_changes(dplyr::group_by(comparison, metric), by = NULL),
    summarise_changes(comparison, by = "metric")
  )
  expect_equal(
    summarise_changes(comparison, by = "unit")$unit,
    c("MB/s", "W", "s")
  )
  expect_refused(
    summarise_changes(comparison, weight = -1),
    "weight",
    "argument"
  )
  expect_refused(summarise_changes(comparison, by = "rack"), "rack", "column")
})

test_that("the roll-up counts the study's verdicts", {
  comparison <- compare_runs(study_runs())
  changes <- summarise_changes(comparison)
  worse <- tapply(comparison$verdict == "worse", comparison$app, sum)
  expect_equal(changes$n_worse, as.vector(worse[changes$app]))
})

test_that("node-hours weigh the cost to the machine", {
  runs <- once_each[once_each$metric == "time", ]
  runs$node_hours <- runs$value * ifelse(runs$app == "a", 1, 9)
  cost <- 100 * (2^0.1 * 0.9^0.9 - 1)
  expect_match(
    printed(compare_runs(runs, noise = 0.2)),
    paste("whole machine is", format_percent(cost))
  )
  expect_no_match(printed(compare_runs(runs)), "whole machine")
  flags <- c("--summary", "phase", "--weight", "node_hours", "--format", "csv")
  output <- shell("compare", runs_file(runs), flags)$output
  expect_equal(read.csv(text = output)$estimate, cost)
})

test_that("a sweep is one line, or its sizes in order", {
  comparison <- compare_runs(sweep(rep(c(0.95, 0.7, 0.47), c(5, 4, 2))))
  expect_equal(comparison$size, 4^(0:10))
  lines <- capture.output(comparison)
  expect_match(
    printed(comparison),
    "-5% up to 256 B, -30% from 1 KiB to 64 KiB, -53% from 256 KiB"
  )
  expect_length(grep("^OSU.*untested", lines), 1)
  expect_match(lines, "block = .config", all = FALSE)

  listed <- shell("compare", runs_file(sweep(11:1)), "--all")$output
  listed <- grep("^[^#].*byte", listed, value = TRUE)
  expect_equal(as.double(sub(".*, (\\d+) byte.*", "\\1", listed)), 4^(0:10))
  expect_match(listed[1], "1.000 +11.00 +\\(\\+1000.0%\\)")
})

test_that("a sweep that is worse at some sizes says so", {
  comparison <- compare_runs(sweep(rep(1:2, c(8, 3))), noise = 2)
  lines <- capture.output(comparison)
  expect_match(lines, "\\+100.0% .* worse", all = FALSE)
  expect_equal(sweep_changes(comparison)$verdict, "partly worse")
  expect_match(lines, "(3 worse; cannot tell for 8,", fixed = TRUE, all = FALSE)
})

test_that("a sweep's line keeps a peak in its middle", {
  expect_equal(
    sweep_text(2^(0:8), c(0, 0, 0, 0, 80, 0, 0, 0, 0)),
    "0.0% up to 8 B, +80% at 16 B, 0.0% from 32 B"
  )
  expect_match(sweep_text(1:3, c(97, 107, 100)), "between \\+97% and \\+107%")
  expect_equal(
    sweep_text(2^(0:8), c(0, 0, 75, 80, 82, 79, 0, 0, 0)),
    "0.0% up to 2 B, about +80% from 4 B to 32 B, 0.0% from 64 B"
  )
})

test_that("a sweep's worst size is its row, however ragged the curve", {
  withr::local_seed(3)
  for (worst in c(1, 6, 11)) {
    ratio <- replace(runif(11, 0.5, 2), worst, 37)
    text <- printed(compare_runs(sweep(ratio)))
    size <- format_bytes(4^(worst - 1))
    expect_match(text, paste("at", size, "[0-9. ]+\\(\\+3600.0%\\)"))
    expect_match(text, paste("+3,600% at", size), fixed = TRUE)
  }
})

test_that("the two values of a row are measured ones", {
  withr::local_seed(4)
  samples <- c(random_samples(60), list(list(before = 2, after = 3)))
  geometric <- \(x) exp(mean(log(x)))
  for (test in named_tests()) {
    x <- compare_runs(many_series(samples), test = test)
    typical <- function(side) {
      by_method <- \(sample, method) {
        switch(method, welch = mean, `log-t` = geometric, median)(sample[[
          side
        ]])
      }
      mapply(by_method, samples, x$method %|% "welch")
    }
    expect_close(x$value_before, typical("before"))
    expect_close(x$value_after, typical("after"))
    change <- percent_change(x$value_before, x$value_after)
    expect_equal(
      grepl("outside the interval", x$note),
      is_true(change < x$conf.low - 1e-6 | change > x$conf.high + 1e-6)
    )
  }

  # Each input took 10% longer, but the longest has no later run.
  blocks <- two_phases(
    c(100, 620, 680, 900, 950),
    c(110, 683, 747, 990, 1045),
    input = rep(1:5, 2)
  )
  x <- compare_runs(blocks[-10, ], block = "input")
  expect_equal(c(x$value_before, x$value_after), c(680, 715))
  expect_equal(round(x$estimate), 10)
  expect_match(x$note, "medians, and their ratio lies outside the interval")

  runs <- two_phases(
    c(100, 100, 130) + rep(c(0, 0, 1), each = 3),
    rep(109:111, each = 3)
  )
  runs$job <- rep(1:6, each = 3)
  runs$phase <- ifelse(runs$phase == "before", "4.18", "5.14")
  text <- printed(compare_runs(runs, baseline = "4.18"))
  expect_match(text, "series 4.18 5.14 change", fixed = TRUE)
  expect_match(text, "100.3 110.0 +9.6%", fixed = TRUE)
})

test_that("the symmetric formula is what is printed and drawn", {
  preprint <- compare_runs(
    study_runs("preprint"),
    test = "welch",
    difference = "symmetric"
  )
  expect_match(printed(preprint), "6.696 +56.4%", fixed = TRUE)
  expect_equal(round(drawn(plot_changes(preprint), "point")$x[1], 1), 56.4)
})

test_that("the plot shades each series' tolerance", {
  withr::local_pdf(NULL)
  comparison <- compare_runs(study_runs(), tolerance = c(2, MDTest.local = 5))
  plot <- plot_changes(comparison)
  labels <- ggplot2::get_guide_data(plot, "y")$.label
  expect_equal(labels[1:2], c("MDTest.local, 1 node", "MDTest, 1 node"))
  band <- drawn(plot, "rect")
  expect_equal(band$xmax, rep(c(5, 2), c(1, 12)))
  expect_equal(band$xmin, -band$xmax)
})

test_that("untested means the same in the table, the roll-up and the gate", {
  x <- compare_runs(two_phases(101:103, 201:203), test = "wilcoxon")
  expect_match(printed(x), "^Cannot tell .* runs are too few.* untested")
  expect_equal(summarise_changes(x)$n_untested, 1)
  expect_equal(x$gate_reason, "could not be tested")
})

test_that("a roll-up whose sign may be noise gives no typical cost", {
  production <- compare_summaries(study_summaries(cluster = "production"))
  changes <- summarise_changes(production)
  expect_equal(changes$app[changes$unclear], "GAMESS")
  expect_match(printed(changes), "GAMESS cannot tell")
})

test_that("the worst series come first, unless the user sorted them", {
  comparison <- compare_runs(study_runs())
  first_row <- function(x) grep("^[A-Z]", capture.output(x), value = TRUE)[1]
  expect_match(printed(comparison), "^11 of 13 series got worse")
  expect_match(first_row(comparison), "^MDTest.local")
  expect_match(first_row(dplyr::arrange(comparison, estimate)), "^IOR, 2")
})

test_that("a sweep is drawn against size", {
  ratio <- seq(1, 2, 0.1)
  plot <- plot_sweep(compare_runs(sweep(ratio)))
  expect_draws(plot)
  expect_equal(drawn(plot, "point")$y, 100 * (ratio - 1))
  expect_equal(expm1(drawn(plot, "point")$x), 4^(0:10))
  by_size <- compare_runs(sweep(ratio), by = "size")
  expect_equal(drawn(plot_sweep(by_size), "point")$y, 100 * (ratio - 1))
  expect_refused(plot_sweep(compare_runs(once_each)), "no sweep")
})

test_that("a long table says which apps got worse", {
  withr::local_seed(1)
  runs <- simulate_runs(24, 5, ratio = rep(c(1, 1.5), 12))
  runs$metric <- paste("metric", runs$app)
  runs$app <- c("same", "slower")[2 - runs$app %% 2]
  expect_match(
    printed(compare_runs(runs, tolerance = 10)),
    "^12 of 24 series got worse: all of slower \\(12 series\\), by about 51%\\."
  )
})

test_that("the jobs advised would settle the question", {
  withr::local_seed(2)
  noise <- qnorm(ppoints(6), sd = 4)
  comparison <- compare_runs(two_phases(100 + noise, 103 + noise))
  most <- ceiling(10 * comparison$conf.high) / 10
  expect_match(
    printed(comparison),
    sprintf("rule out a typical loss of over %.1f%%", most)
  )
  runs <- simulate_runs(500, comparison$n_needed, 1.03, sd(noise) / 100)
  power <- mean(compare_runs(runs, adjust = "none")$verdict == "worse")
  expect_gt(power, 0.75)
  expect_lt(power, 0.97)
})

test_that("cost_pct ranks times and rates together", {
  runs <- dplyr::bind_rows(
    time = two_phases(c(99, 101), c(99, 101) * 1.8),
    rate = two_phases(c(99, 101), c(99, 101) / 2, unit = "MB/s"),
    gain = two_phases(c(99, 101), c(99, 101) * 4, unit = "MB/s"),
    unknown = two_phases(c(99, 101), c(99, 101) * 9, unit = "widgets"),
    single = two_phases(100, 110),
    .id = "app"
  )
  x <- quietly(compare_runs(runs, difference = "symmetric"))
  expect_equal(
    stats::setNames(x$cost_pct, x$app),
    c(gain = -75, rate = 100, single = 10, time = 80, unknown = NA)
  )
  expect_equal(dplyr::slice_max(x, cost_pct)$app, "rate")
})
