test_that("a wild interval or change is cut at the edge, and marked", {
  runs <- rbind(
    two_phases(100:105, 110:115, app = "a"),
    two_phases(100:105, 105:110, app = "b"),
    two_phases(100:105, 10000:10005, app = "far"),
    two_phases(10^(-3:2), 1.01 * 10^(-3:2), app = "wide")
  )
  comparison <- compare_runs(runs, test = "wilcoxon")
  plot <- plot_changes(comparison)
  expect_draws(plot)
  edges <- c(0, comparison$estimate[1]) +
    c(-1, 1) *
      max(
        comparison$estimate[1],
        2 * sort(comparison$conf.high - comparison$conf.low)[2]
      )
  lines <- drawn(plot, "linerange")
  expect_equal(lines$xmin, c(edges[2], comparison$conf.low[1:2], edges[1]))
  expect_equal(lines$xmax, c(edges[2], comparison$conf.high[1:2], edges[2]))
  expect_equal(drawn(plot, "point")$x, c(NA, comparison$estimate[c(1, 2, 4)]))
  arrows <- drawn(plot, "segment")
  expect_equal(arrows$xend, edges[c(1, 2, 2)])
  expect_equal(arrows$y, c(-4, -1, -4))
  expect_match(plot$labels$caption, "An arrow marks")
})

test_that("ordinary intervals are left whole", {
  comparison <- compare_runs(study_runs())
  plot <- plot_changes(comparison)
  expect_setequal(drawn(plot, "linerange")$xmax, comparison$conf.high)
  expect_no_match(plot$labels$caption, "arrow")
})

test_that("a sweep's arrow has room beyond a wild point", {
  runs <- rbind(
    two_phases(100:105, 110:115, size = 1),
    two_phases(100:105, 105:110, size = 2),
    two_phases(100:105, 10^(2:7), size = 4)
  )
  comparison <- compare_runs(runs, by = "size", test = "wilcoxon")
  arrows <- drawn(plot_sweep(comparison), "segment")
  expect_equal(arrows$y, comparison$estimate[3])
  expect_equal(arrows$yend, 1.2 * arrows$y)
})

test_that("the plot of a study's table has an arrow for each cut end", {
  plot <- autoplot(study_table(5, source = "supplement"))
  expect_draws(plot)
  withr::local_pdf(NULL)
  built <- ggplot2::ggplot_build(plot)
  edges <- built$layout$panel_params[[1]]$x.range
  lines <- drawn(plot, "linerange")
  arrows <- lapply(built$data[4:5], \(layer) layer[!is.na(layer$xend), ])
  expect_setequal(arrows[[1]]$y, lines$y[which(lines$xmin < edges[1])])
  expect_setequal(arrows[[2]]$y, lines$y[which(lines$xmax > edges[2])])
  expect_equal(unique(c(arrows[[1]]$xend, arrows[[2]]$xend)), edges)
})
