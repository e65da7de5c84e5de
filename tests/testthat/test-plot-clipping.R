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
