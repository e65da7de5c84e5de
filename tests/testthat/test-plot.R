production <- study_summaries(cluster = "production")
comparison <- compare_summaries(production)

test_that("plot_runs() draws every run, in 13 panels", {
  runs <- study_runs("all")
  plot <- plot_runs(runs)
  expect_draws(plot)
  points <- ggplot2::layer_data(plot, 2)
  expect_equal(nlevels(points$PANEL), 13)
  expect_equal(sort(points$x), sort(runs$value))
  expect_equal(plot$labels$x, "Wall Clock Time (Second)")
})

test_that("before is first and keeps its colour", {
  runs <- two_phases(1:3, 4:6)[6:1, ]
  runs$phase[1] <- "aardvark"
  points <- ggplot2::layer_data(plot_runs(runs), 2)
  expect_setequal(points$colour[points$x <= 3], "#0072B2")
  expect_setequal(points$colour[points$x %in% 4:5], "#E69F00")
  expect_gt(min(points$y[points$x <= 3]), max(points$y[points$x > 3]))
})

test_that("Figure 3 has the boxes as given and the percent labels", {
  plot <- plot_scaling(study_boxes(), labels = comparison)
  expect_draws(plot)
  boxes <- ggplot2::layer_data(plot, 1)
  expect_equal(sort(boxes$ymax), sort(study_boxes()$whisker_high))
  labels <- ggplot2::layer_data(plot, 2)
  namd <- labels[labels$PANEL == 3, ]
  expect_equal(
    namd$label[order(namd$x)],
    c("+3.1%", "+5.7%", "+11.3%", "+15.0%")
  )
})

test_that("plot_changes() puts the worst on top and says what it leaves out", {
  plot <- plot_changes(compare_runs(study_runs()), max_series = 2)
  expect_equal(plot$data$app, c("MDTest.local", "MDTest"))
  expect_match(plot$labels$caption, "top 2 of 13")
})

test_that("every kind of result draws", {
  expect_draws(autoplot(comparison))
  expect_draws(autoplot(fit_scaling(production, model = "power")))
  expect_draws(autoplot(scaling_trend(comparison)))
  expect_draws(plot_scaling(comparison))
  expect_draws(plot_scaling(study_runs()))
  expect_draws(plot_runs(study_boxes(), max_series = 4))
})

test_that("awkward data draw without complaint", {
  runs <- dplyr::bind_rows(
    two_phases(1, 2, app = "one", nodes = 1),
    two_phases(c(0, 0), NULL, app = "zero", nodes = 2, unit = "MB/s")
  )
  expect_draws(plot_runs(runs))
  expect_draws(plot_runs(data.frame(value = 1:3)))
  expect_draws(plot_changes(compare_runs(runs)))
  expect_draws(plot_scaling(runs))
  expect_draws(plot_scaling(compare_runs(runs)))
  expect_draws(plot_scaling(fit_scaling(runs)))
  expect_equal(
    levels(plot_runs(runs)$data$panel),
    c("one, 1 node (s)", "zero, 2 nodes (MB/s)")
  )
})

test_that("the alarms' legend has the verdicts before the kinds", {
  alarms <- quietly(watch_runs(subset(study_runs("all"), app == "NAMD")))
  withr::local_pdf(NULL)
  legends <- ggplot2::ggplot_build(plot_alarms(alarms))$plot$guides$params
  labels <- lapply(legends, \(legend) legend$key$.label)
  expect_equal(unname(unlist(labels)), c("worse", "shift"))
})
