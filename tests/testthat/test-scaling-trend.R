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
  ratio <- 100 + subset(compare_runs(study_runs()), app == "NAMD")$estimate
  expect_equal(
    trend$estimate[trend$app == "NAMD"],
    100 * (ratio[2] / ratio[1] - 1)
  )
})

test_that("times and rates are not pooled into one trend", {
  metrics <- compare_summaries(study_summaries("supplement", table = 5))
  expect_error(
    scaling_trend(metrics, by = "app"),
    class = "perfshift_error_direction"
  )
})

test_that("a trend over blocks is as sure as its comparison", {
  withr::local_seed(1)
  runs <- vctrs::vec_expand_grid(
    app = 1:400,
    nodes = 2^(0:3),
    input = 1:7,
    phase = c("before", "after")
  )
  growth <- ifelse(runs$phase == "after", 1.03^log2(runs$nodes), 1)
  runs$value <- 100 *
    runs$input /
    runs$nodes *
    growth *
    rnorm(nrow(runs), 1, 0.002)
  runs$unit <- "s"
  for (alpha in c(0.05, 0.2)) {
    comparison <- compare_runs(runs, block = "input", alpha = alpha)
    trend <- scaling_trend(comparison)
    expect_equal(scaling_trend(tidy(comparison)), trend)
    expect_gte(covered(trend, 3), 0.92)
    expect_lt(median(trend$conf.high - trend$conf.low), 0.3)
  }
})

test_that("a trend predicts from its line, and borrows the 3% of others", {
  rows <- vctrs::vec_expand_grid(nodes = 2^(0:3), phase = c("before", "after"))
  ratio <- c(1.02, 1.09, 1.1, 1.25)
  rows$mean <- 100 * c(rbind(1, ratio))
  rows <- transform(rows, n = 20, sd = mean / 100, unit = "MB/s")
  trend <- scaling_trend(compare_summaries(rows))
  wanted <- data.frame(nodes = c(3, 16, 64))
  line <- lm(log(ratio) ~ log2(nodes), data.frame(nodes = 2^(0:3)))
  scale <- sqrt((4 * 0.03^2 + deviance(line)) / 6)
  base <- predict(
    line,
    wanted,
    interval = "prediction",
    scale = scale,
    df = 6,
    level = 0.9
  )
  ours <- predict(trend, wanted, conf.level = 0.9)
  expect_equal(
    as.matrix(ours[c(".fitted", ".lower", ".upper")]),
    100 * expm1(base),
    ignore_attr = TRUE
  )
  expect_equal(ours$cost_pct, unname(100 * expm1(-base[, 1])))
  expect_equal(grepl("range of 1 to 8 nodes", ours$note), 1:3 == 3)
  expect_error(predict(trend), class = "perfshift_error_argument")
  expect_error(predict(trend, data.frame(nodes = 0)), "positive")
})

test_that("the study's changes are predicted from its other node counts", {
  x <- study_summaries("supplement", cluster = "production") |>
    subset(app != "GAMESS") |>
    compare_summaries()
  held <- lapply(c(1, 2, 4, 8), function(nodes) {
    left <- tidy(x[x$nodes == nodes, ])
    rows <- predict(scaling_trend(x[x$nodes != nodes, ]), left)
    rows$.lower <= left$estimate & left$estimate <= rows$.upper
  })
  expect_length(unlist(held), 60)
  expect_gte(mean(unlist(held)), 0.9)
})

test_that("two node counts do not take their offsets for a trend", {
  withr::local_seed(1)
  phases <- c("before", "after")
  runs <- expand.grid(run = 1:10, phase = phases, nodes = 1:2, app = 1:300)
  offset <- rep(rnorm(1200, 1, 0.02), each = 10)
  runs$value <- 100 * offset * rnorm(nrow(runs), 1, 0.01)
  found <- \(runs) mean(scaling_trend(compare_runs(runs))$p.value < 0.05)
  expect_lt(found(runs), 0.07)
  grown <- runs$phase == "after" & runs$nodes == 2
  runs$value[grown] <- 1.25 * runs$value[grown]
  expect_gt(found(runs), 0.95)
})
