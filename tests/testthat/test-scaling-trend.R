comparison <- compare_summaries(study_summaries(cluster = "production"))

test_that("the production rows give the known trends", {
  trend <- scaling_trend(comparison)
  expect_equal(trend$app, c("ENZO", "GAMESS", "NAMD", "NWChem"))
  expect_equal(round(trend$estimate, 3), c(6.139, -2.894, 3.661, 6.725))
  expect_equal(round(trend$statistic, 2), c(6.17, -0.63, 10.86, 10.19))
  expect_equal(trend$p.value < 0.05, c(TRUE, FALSE, TRUE, TRUE))
  expect_equal(unlist(glance(trend), use.names = FALSE), c(4, 4, 3, 0))
})

test_that("95% intervals cover at least 93% of the time", {
  withr::local_seed(1)
  for (n in c(20, 50)) {
    runs <- simulate_runs(8000, n, ratio = rep_len(1.04^(0:3), 8000), cv = 0.05)
    runs$nodes <- 2^((runs$app - 1) %% 4)
    runs$app <- (runs$app - 1) %/% 4
    trend <- scaling_trend(compare_runs(runs, test = "welch"))
    expect_gte(covered(trend, 4), 0.93)
  }
})

test_that("`along` may be a column that was joined on", {
  memory <- data.frame(nodes = c(1, 2, 4, 8), gb_per_rank = c(8, 4, 2, 1))
  trend <- dplyr::left_join(comparison, memory, "nodes") |>
    scaling_trend(along = "gb_per_rank")
  expect_equal(trend$statistic, -scaling_trend(comparison)$statistic)
  expect_equal(trend$along[1], "gb_per_rank")
})

test_that("a series with one node count keeps its row", {
  trend <- scaling_trend(compare_runs(study_runs()))
  expect_equal(
    trend$app[is.na(trend$estimate)],
    c("IMB", "IOR.local", "MDTest.local")
  )
  expect_match(trend$note[is.na(trend$estimate)], "two values of nodes")
  expect_equal(
    trend$estimate[trend$app == "NAMD"],
    100 * (1.069 / 1.033 - 1),
    tolerance = 0.02
  )
})

test_that("times and rates are not pooled into one trend", {
  metrics <- compare_summaries(study_summaries("supplement", table = 5))
  expect_error(
    scaling_trend(metrics, by = "app"),
    class = "perfshift_error_direction"
  )
})
