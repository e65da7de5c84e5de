# What each plot draws, against numbers worked out without perfshift.

# Series "up" takes 10, 20 and 40% longer on 1, 2 and 4 nodes. "down" halves.
summaries <- tibble::tibble(
  app = rep(c("down", "up"), each = 6),
  nodes = rep(c(1, 2, 4), each = 2, times = 2),
  phase = rep(c("before", "after"), 6),
  unit = "s",
  n = 20,
  mean = c(100, 50, 60, 30, 40, 20, 100, 110, 60, 72, 40, 56),
  sd = 1
)
comparison <- compare_summaries(summaries)
by_place <- function(rows) rows[order(rows$PANEL, rows$x), ]

test_that("plot_changes() draws each estimate and interval at its label", {
  plot <- plot_changes(comparison[4:6, ])
  points <- dplyr::arrange(drawn(plot, "point"), -y)
  expect_equal(points$x, c(40, 20, 10))
  lines <- dplyr::arrange(drawn(plot, "linerange"), -y)
  expect_equal(lines$xmin, comparison$conf.low[6:4])
  expect_equal(lines$xmax, comparison$conf.high[6:4])

  withr::local_pdf(NULL)
  left <- dplyr::arrange(ggplot2::get_guide_data(plot, "y"), -y)
  right <- dplyr::arrange(ggplot2::get_guide_data(plot, "y.sec"), -y)
  expect_equal(left$.label, c("4 nodes", "2 nodes", "1 node"))
  expect_equal(right$.label, c("+40.0%", "+20.0%", "+10.0%"))

  points <- drawn(plot_changes(comparison), "point")
  expect_equal(points$colour, ifelse(points$x > 0, "#D55E00", "#009E73"))
})

test_that("plot_scaling() draws a comparison's estimates by node count", {
  plot <- plot_scaling(comparison)
  points <- by_place(drawn(plot, "point"))
  expect_equal(2^points$x, c(1, 2, 4, 1, 2, 4))
  expect_equal(points$y, c(-50, -50, -50, 10, 20, 40))
  expect_equal(by_place(drawn(plot, "linerange"))$ymin, comparison$conf.low)
})

test_that("plot_scaling() draws a fit's curves through its means", {
  plot <- plot_scaling(fit_scaling(summaries[1:6, ]))
  curves <- drawn(plot, "line")
  share <- ifelse(curves$colour == "#0072B2", 1, 0.5)
  expect_equal(curves$y, share * (20 + 80 / 2^curves$x))
  expect_setequal(drawn(plot, "point")$y, summaries$mean[1:6])
  bars <- drawn(plot, "errorbar")
  means <- sqrt(bars$ymin * bars$ymax)
  expect_equal(sort(means), sort(summaries$mean[1:6]))
  expect_equal(log(bars$ymax / means), qt(0.975, 19) / sqrt(20) / means)
})

test_that("a noisy fit on seven node counts survives a logarithmic axis", {
  noisy <- tibble::tibble(nodes = 2^(0:6), n = 3, mean = 1000 / nodes^1.2)
  fit <- fit_scaling(transform(noisy, sd = mean, unit = "s"))
  expect_draws(plot_scaling(fit) + ggplot2::scale_y_log10())
  study <- fit_scaling(study_summaries(cluster = "production"))
  expect_draws(plot_scaling(study) + ggplot2::scale_y_log10())
})

test_that("labels over boxes show the change that the comparison prints", {
  # One stalled run raises the mean before, so the mean falls.
  runs <- two_phases(c(100:108, 900), 110:119, nodes = 2)
  x <- compare_runs(runs, test = "wilcoxon")
  expect_lt(x$change_pct, 0)
  plot <- plot_scaling(runs, labels = x)
  expect_equal(drawn(plot, "text")$label, format_percent(x$estimate))
  expect_draws(plot + ggplot2::scale_y_log10())
})

test_that("with blocks, boxes show each block's own change", {
  times <- c(100, 400, 900, 1600, 2500)
  runs <- two_phases(times, times * (1 + 1:5 / 100), input = rep(1:5, 2))
  plot <- plot_runs(runs, block = input)
  expect_equal(sort(drawn(plot, "point")$x), 1:5)
  expect_equal(drawn(plot, "boxplot")$xmiddle, 3)
  plot <- plot_scaling(transform(runs, nodes = 2), block = "input")
  expect_equal(drawn(plot, "boxplot")$middle, 3)
  expect_message(plot_runs(runs[-1, ], block = "input"), "Left out 1 block")
  expect_error(plot_runs(runs[c(1, 7), ], block = "input"), "No block")
})

test_that("a wild interval is cut, and ends in an arrow", {
  wild <- comparison[4:6, ]
  wild$conf.high[3] <- 6000
  plot <- plot_scaling(wild)
  expect_equal(max(drawn(plot, "linerange")$ymax), 80)
  expect_equal(drawn(plot, "segment")$yend, 80)
})

test_that("plot() draws whatever autoplot() does", {
  withr::local_pdf(NULL)
  fit <- fit_scaling(summaries)
  for (x in list(comparison, scaling_trend(comparison), fit, study_table(1))) {
    expect_equal(
      ggplot2::get_layer_data(plot(x), 3),
      ggplot2::get_layer_data(autoplot(x), 3)
    )
  }
})

test_that("a trend is drawn with its sign", {
  trend <- scaling_trend(comparison[4:5, ])
  expect_equal(drawn(autoplot(trend), "point")$x, 100 * (1.2 / 1.1 - 1))
})

test_that("boxes have the quartiles of their own phase", {
  runs <- two_phases(c(1:8, 50), 11:19, nodes = 2)
  boxes <- dplyr::arrange(drawn(plot_runs(runs), "boxplot"), -y)
  expect_equal(boxes$xlower, c(3, 13))
  expect_equal(boxes$xmiddle, c(5, 15))
  expect_equal(boxes$xupper, c(7, 17))
  expect_equal(boxes$xmax, c(8, 19))
  expect_equal(by_place(drawn(plot_scaling(runs), "boxplot"))$middle, c(5, 15))
})

history <- tibble::tibble(
  value = rep(c(99, 101), 20) * rep(c(1, 1.2), each = 20),
  unit = "s"
)

test_that("plot_history() draws the runs, the limits and each shift", {
  plot <- plot_history(history, shifts = find_shifts(history))
  expect_equal(drawn(plot, "point")$y, history$value)
  band <- drawn(plot, "ribbon")
  expect_equal(unique(c(band$ymin, band$ymax)), c(97, 103))
  expect_equal(drawn(plot, "line")$y[5], mean(history$value[1:5]))
  shading <- drawn(plot, "rect")
  expect_equal(c(shading$xmin, shading$xmax), c(21, 21))
  label <- drawn(plot, "text")
  expect_equal(paste(label$x, label$label), "21 +20.0%")
  expect_equal(drawn(autoplot(find_shifts(history)), "point")$x, 20)
})

test_that("plot_status() colours each run by its status", {
  tiles <- by_place(drawn(plot_status(history), "tile"))
  expect_equal(tiles$fill, rep(c("#56B4E9", "#D55E00"), each = 20))
})

test_that("checks, needs and impacts are drawn as they are", {
  tiles <- drawn(autoplot(check_runs(tibble::tibble(value = 1:3))), "tile")
  expect_equal(tiles$fill[order(tiles$x)] == "#D55E00", 1:5 == 1)

  needs <- runs_needed(history[1:20, ], 2)
  dots <- ggplot2::get_layer_data(autoplot(needs), 2)
  expect_equal(10^dots$x, needs$n_needed)

  profile <- data.frame(activity = "MPI", share_pct = 40, loss_pct = 25)
  expect_equal(drawn(autoplot(project_impact(profile)), "col")$xmax, 10)
})
