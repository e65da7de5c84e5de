# Three runs around each of `values`.
sized <- function(values, nodes = 2^(seq_along(values) - 1), ..., unit = "s") {
  rows <- tibble::tibble(..., nodes = nodes, value = values, unit = unit)
  rows <- vctrs::vec_rep_each(rows, 3)
  rows$value <- rows$value * c(0.99, 1, 1.01)
  rows
}

test_that("speedup, efficiency and cost are against the smallest size", {
  result <- summarise_scaling(sized(c(3600, 2000, 1800), c(2, 4, 8)))
  expect_equal(result$speedup, c(1, 1.8, 2))
  expect_equal(result$efficiency, c(100, 90, 50))
  expect_equal(result$node_hours, c(2, 20 / 9, 4))
  expect_equal(result$efficient, c(TRUE, TRUE, FALSE))
  margin <- qt(0.975, 4) * 0.01 * sqrt(2 / 3)
  expect_equal(result$conf.low, c(100, c(90, 50) * exp(-margin)))
  expect_equal(
    result$node_hours_high[1],
    2 * exp(qt(0.975, 2) * 0.01 / sqrt(3))
  )
  expect_equal(glance(result)$largest, 4)
  expect_output(
    print(result),
    "Efficient up to 4 nodes \\(90%\\); not on 8 nodes \\(50%\\)"
  )
  expect_equal(
    glance(summarise_scaling(sized(c(36, 20, 18)), efficiency = 40))$largest,
    4
  )
  expect_error(summarise_scaling(sized(1:2), efficiency = 0.7), "percentage")
})

test_that("times and rates have their own ideal in strong and weak scaling", {
  last <- function(values, unit, scaling) {
    summarise_scaling(sized(values, c(1, 4), unit = unit), scaling = scaling)[
      2,
    ]
  }
  expect_equal(last(c(100, 125), "s", "weak")$efficiency, 80)
  expect_equal(last(c(100, 125), "s", "weak")$speedup, 3.2)
  expect_match(last(c(100, 125), "s", "strong")$note, "weak")
  expect_equal(last(c(10, 32), "GFLOP/s", "strong")$efficiency, 80)
  expect_equal(last(c(10, 32), "GFLOP/s", "weak")$efficiency, 80)
  expect_equal(last(c(10, 32), "ns/day", "strong")$efficiency, 80)
  expect_equal(last(c(10, 8), "ns/day", "weak")$efficiency, 80)
  cost <- last(c(10, 32), "ns/day", "strong")
  expect_equal(cost$node_hours, 4 * 24 / 32)
  expect_equal(cost$node_hours_per, "ns")
  unknown <- last(c(10, 32), "widgets", "strong")
  expect_equal(unknown$efficiency, NA_real_)
  expect_match(unknown$note, "lower or higher")
})

test_that("units, summaries, jobs and the order of rows change nothing", {
  runs <- sized(c(100, 60, 40))
  expected <- summarise_scaling(runs)$conf.low
  mixed <- rbind(
    runs[1:6, ],
    transform(runs[7:9, ], value = 1000 * value, unit = "ms")
  )
  jobs <- transform(runs, job = 1:9)[rep(1:9, 5), ]
  for (same in list(mixed, summarise_runs(runs), jobs, runs[9:1, ])) {
    expect_equal(suppressMessages(summarise_scaling(same))$conf.low, expected)
  }
})

test_that("another column may hold the size", {
  runs <- sized(c(100, 60, 40), nodes = c(1, 1, 2), ranks = c(32, 64, 128))
  result <- summarise_scaling(runs, along = "ranks")
  expect_equal(result$efficiency, 100 * c(1, 100 / 120, 100 / 160))
  expect_equal(result$node_hours, c(100, 60, 80) / 3600)
  expect_equal(glance(dplyr::rename(result, np = ranks))$largest, 64)
})

test_that("systems are ranked at each size, within one app", {
  runs <- rbind(
    sized(c(100, 50), system = "A", app = "x"),
    sized(c(100100, 70000), system = "B", app = "x", unit = "ms"),
    sized(c(5, 3), system = "B", app = "y")
  )
  result <- summarise_scaling(runs)
  expect_equal(result$rank, c(1, 1, 2, 2, NA, NA))
  expect_equal(result$rank_clear, c(FALSE, TRUE, FALSE, TRUE, NA, NA))
  own <- summarise_scaling(
    dplyr::rename(runs, cloud = system),
    by = c("cloud", "app")
  )
  expect_equal(own$rank, result$rank)
  expect_equal(own$ranked_by[1], "cloud")
  expect_output(print(result), "3 of 3 curves")

  plot <- autoplot(result[1:4, ])
  expect_draws(plot)
  expect_equal(2^drawn(plot, "point")$y, c(1, 2, 1, 1.43))
  ideal <- drawn(plot, "line")
  expect_equal(ideal$y, ideal$x)
})

test_that("with phases, the growth of the loss is that of scaling_trend()", {
  times <- c(100, 60, 40, 30)
  runs <- rbind(
    sized(times, phase = "before"),
    sized(times * 1.1^(0:3), phase = "after")
  )
  result <- summarise_scaling(runs)
  expect_equal(result$growth, rep(c(NA, 10), each = 4))
  expect_equal(result$growth_low[5], scaling_trend(compare_runs(runs))$conf.low)
  expect_match(glance(result)$finding[2], "loss grows by \\+10.0% per doubling")
  rates <- summarise_scaling(transform(runs, value = 1 / value, unit = "op/s"))
  expect_equal(rates$growth[5], 10)

  runs$phase <- ifelse(runs$phase == "before", "old", "new")
  expect_message(summarise_scaling(runs), "baseline")
  expect_equal(summarise_scaling(runs, baseline = "old")$growth[5], 10)
})

test_that("crashed runs never make a size efficient", {
  runs <- sized(c(100, 50, 25, 1), exit_code = c(0, 0, 0, 139))
  runs$value[7] <- 0
  result <- suppressMessages(summarise_scaling(runs))
  expect_equal(result$failed, c(0, 0, 1, 3))
  expect_equal(result$efficient, c(TRUE, TRUE, NA, NA))
  expect_equal(result$speedup[4], NA_real_)
  expect_match(glance(result)$finding, "up to 2 nodes.*4 nodes are in doubt")
})

test_that("runs that are not alike raise a doubt", {
  pooled <- rbind(sized(c(100, 50), sku = "old"), sized(c(50, 25), sku = "new"))
  expect_warning(result <- summarise_scaling(pooled), "sku")
  expect_equal(result$efficient, c(NA, NA))
  expect_match(glance(result)$finding, "Cannot tell if it is efficient.*sku")
  grown <- sized(c(100, 90), problem = c("small", "large"), ranks = c(8, 16))
  notes <- summarise_scaling(grown)$note
  expect_equal(notes, c(NA, "problem differs from the smallest size's too."))
})

test_that("a column that keeps the sizes apart is named", {
  runs <- sized(c(100, 110), app = "hpl", config = c("N 1000", "N 2000"))
  expect_warning(
    result <- summarise_scaling(runs),
    "config keeps the sizes apart"
  )
  expect_equal(result$efficiency, c(NA_real_, NA))
  expect_error(autoplot(result), class = "perfshift_error_empty")
})

test_that("95% intervals of the efficiency cover at least 92%", {
  withr::local_seed(1)
  for (n in c(3, 5, 12)) {
    runs <- vctrs::vec_expand_grid(
      app = 1:1000,
      nodes = c(1, 4),
      repeats = 1:n
    )[1:2]
    runs$value <- ifelse(runs$nodes == 1, 100, 40) * rlnorm(nrow(runs), 0, 0.05)
    result <- summarise_scaling(transform(runs, unit = "s"))
    expect_gte(covered(result[result$nodes == 4, ], 62.5), 0.92)
  }
})

test_that("the shell gives the same numbers", {
  path <- withr::local_tempfile(fileext = ".csv")
  write.csv(sized(c(100, 110, 125)), path, row.names = FALSE)
  words <- c("scaling", path, "--scaling", "weak", "--efficiency", "85")
  table <- read.csv(
    text = capture.output(invisible(run_shell(c(words, "--format", "csv"))))
  )
  expect_equal(table$efficiency, c(100, 100 / 1.1, 80))
  expect_output(run_shell(words), "Efficient up to 2 nodes")
})
