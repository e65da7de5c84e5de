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
    "^a +\\+300.0% .* 3 untested",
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
    capture.output(compare_runs(runs)),
    paste0("all runs +", format_percent(cost)),
    all = FALSE
  )
  flags <- c("--summary", "phase", "--weight", "node_hours", "--format", "csv")
  output <- shell("compare", runs_file(runs), flags)$output
  expect_equal(read.csv(text = output)$estimate, cost)
})

test_that("a sweep is one line, or its sizes in order", {
  comparison <- compare_runs(sweep(rep(c(0.95, 0.7, 0.47), c(5, 4, 2))))
  expect_equal(comparison$size, 4^(0:10))
  lines <- capture.output(comparison)
  expect_match(lines, "-5% up to 256 B, -53% from 256 KiB", all = FALSE)
  expect_length(grep("untested", lines), 1)
  expect_match(lines, "noise = 2", all = FALSE)

  listed <- shell("compare", runs_file(sweep(11:1)), "--all")$output
  listed <- grep("bytes", listed, value = TRUE)
  expect_equal(as.double(sub(".*, (\\d+) bytes.*", "\\1", listed)), 4^(0:10))
  expect_match(listed[1], "1.000 +11.00 +\\(\\+1000.0%\\)")
})

test_that("a sweep that is worse at some sizes says so", {
  comparison <- compare_runs(sweep(rep(1:2, c(8, 3))), noise = 2)
  lines <- capture.output(comparison)
  expect_match(lines, "partly worse", all = FALSE)
  expect_match(lines, "(3 worse, 8 inconclusive)", fixed = TRUE, all = FALSE)
})

test_that("a sweep's line keeps a peak in its middle", {
  expect_equal(
    sweep_text(2^(0:8), c(0, 0, 0, 0, 80, 0, 0, 0, 0)),
    "0.0% up to 8 B, +80% at 16 B, 0.0% from 32 B"
  )
  expect_match(sweep_text(1:3, c(97, 107, 100)), "between \\+97% and \\+107%")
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

test_that("a long table leads with the roll-up, and no word is broken", {
  withr::local_seed(1)
  runs <- simulate_runs(24, 5, ratio = rep(c(1, 1.5), 12))
  runs$metric <- paste("a_long_name_of_a_metric with_a_number", runs$app)
  runs$app <- c("same", "slower")[2 - runs$app %% 2]
  for (width in c(50, 80)) {
    lines <- capture.output(print(compare_runs(runs), width = width))
    expect_match(grep("^(same|slower)", lines, value = TRUE)[1], "^slower")
    expect_length(grep("a_long_name_of_a_metric", lines), 24)
    expect_length(grep("with_a_number", lines), 24)
  }
  expect_lte(max(nchar(lines)), 80)
})

test_that("the jobs advised would settle the question", {
  withr::local_seed(2)
  noise <- qnorm(ppoints(6), sd = 4)
  comparison <- compare_runs(two_phases(100 + noise, 103 + noise))
  expect_match(capture.output(comparison), "more jobs", all = FALSE)
  runs <- simulate_runs(500, comparison$n_needed, 1.03, sd(noise) / 100)
  power <- mean(compare_runs(runs, adjust = "none")$verdict == "worse")
  expect_gt(power, 0.75)
  expect_lt(power, 0.97)
})

test_that("a comparison saved by the first release still works", {
  comparison <- compare_runs(study_runs())
  saved <- as.data.frame(tidy(comparison))[1:match("note", names(comparison))]
  expect_equal(summarise_changes(saved), summarise_changes(comparison))
  expect_equal(format_comparison(saved), format_comparison(comparison))
})
