trained <- rep(c(98, 102), each = 10)

test_that("the chart follows XDMoD's rule", {
  chart <- control_chart(data.frame(
    value = c(trained, 106, 109, 91),
    unit = "s"
  ))
  expect_equal(unique(c(chart$lower, chart$upper)), c(94, 106))
  expect_equal(chart$score[21:23], c(0, -0.25, 0.25))
  expect_equal(
    chart$status[20:23],
    c("training", "in control", "worse", "better")
  )
  expect_equal(chart$running_mean[c(1, 11, 23)], c(98, 98.8, 102))
  expect_equal(control_chart(chart), chart)
})

test_that("direction, constant training and missing values are handled", {
  last <- function(value, ...) {
    tail(control_chart(tibble::tibble(value, ...)), 1)
  }
  expect_equal(last(c(trained, 109), unit = "MiB/s")$score, 0.25)
  expect_equal(last(c(trained, 109))$status, "changed")
  expect_equal(last(c(rep(5, 20), 7), unit = "s")$score, -2)
  expect_equal(last(c(NA, trained))$status, "training")
  expect_equal(last(c(trained, NA))$status, NA_character_)
  expect_equal(last(c(trained, 106) / 1000)$status, "in control")
})

test_that("each region and series trains on its own first runs", {
  withr::local_seed(1)
  runs <- simulate_history(3, rep(100, 40))
  runs$time <- rep(at_utc("2018-01-01") + 86400 * 0:39, 3)
  chart <- control_chart(
    runs[sample(120), ],
    regions = "2018-01-21",
    training = 8,
    sigmas = 2
  )
  expect_equal(chart$value, runs$value)
  upper <- apply(matrix(runs$value, 20)[1:8, ], 2, function(x) {
    mean(x) + 2 * sqrt(mean((x - mean(x))^2))
  })
  expect_close(chart$upper, rep(upper, each = 20))
  by_position <- control_chart(runs, regions = 21, training = 8, sigmas = 2)
  expect_equal(by_position, chart)
  expect_refused(control_chart(runs[1:3], regions = "2018-01-21"), "positions")
})

test_that("histories and maps are drawn", {
  withr::local_seed(1)
  runs <- simulate_history(2, mid_step)
  expect_draws(plot_history(runs, shifts = find_shifts(runs)))
  expect_draws(autoplot(find_shifts(runs)))
  expect_draws(plot_status(runs))
  expect_draws(plot_history(data.frame(value = 1)))

  runs$time <- rep(at_utc("2018-01-01") + 43200 * 0:119, 2)
  runs$version <- rep(c("1.0", "1.1"), each = 60, times = 2)
  chart <- control_chart(runs, regions = 61)
  plot <- autoplot(chart, shifts = find_shifts(runs))
  expect_draws(plot)
  texts <- unlist(lapply(ggplot2::ggplot_build(plot)$data, `[[`, "label"))
  expect_equal(sum(texts == "1.1"), 2)

  chart$status[41:42] <- c("in control", "worse")
  map <- plot_status(chart)$data
  expect_equal(nrow(map), 120)
  expect_equal(
    map$status[map$day == "2018-01-21" & map$series == "app 1"],
    "worse"
  )
})

test_that("a user's own columns are neither lost nor misread", {
  runs <- data.frame(value = trained, status = "ok")
  expect_message(chart <- control_chart(runs), "status_original")
  expect_equal(unique(chart$status_original), "ok")
  expect_refused(control_chart(cbind(runs[1], time = "noon")), "as_runs")
})

test_that("a training run outside the limits is shown as such", {
  value <- c(replace(trained, 7, 130), 100, 140, NA)
  chart <- control_chart(data.frame(value, unit = "s"))
  expect_equal(chart$outside, replace(seq_along(value) %in% c(7, 22), 23, NA))
  expect_equal(chart$status[7], "training")
  expect_match(plot_history(chart)$labels$caption, "Crosses")
  expect_draws(plot_history(chart))
})
