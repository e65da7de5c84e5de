test_that("summaries agree with base R", {
  withr::local_seed(1)
  runs <- many_series(random_samples(60))
  runs$value <- runs$value * rlnorm(nrow(runs), 0, 0.1)
  expected <- dplyr::summarise(
    runs,
    n = length(value),
    mean = mean(value),
    sd = sd(value),
    q1 = quantile(value, 0.25, names = FALSE),
    median = median(value),
    q3 = quantile(value, 0.75, names = FALSE),
    whisker_low = min(q1, value[value >= q1 - 1.5 * (q3 - q1)]),
    whisker_high = max(q3, value[value <= q3 + 1.5 * (q3 - q1)]),
    .by = c(app, phase)
  )
  ours <- summarise_runs(runs)
  expect_equal(ours$phase, expected$phase)
  for (column in c("n", "mean", "sd", box_columns)) {
    expect_close(ours[[column]], expected[[column]])
  }
})

test_that("whiskers stop at the last run within 1.5 IQR", {
  box <- summarise_runs(data.frame(value = c(-50, 1:7, 50)))
  expect_equal(unlist(box[box_columns], use.names = FALSE), c(1, 2, 4, 6, 7))
  expect_identical(box$phase, NA_character_)
})

test_that("a large offset costs no precision", {
  expect_equal(summarise_runs(data.frame(value = 1e12 + 1:3))$sd, 1)
})

test_that("values that are not finite are counted", {
  expect_message(
    result <- summarise_runs(two_phases(c(1, NA, 3), Inf)),
    "Left out 2 values"
  )
  expect_equal(result$n, c(2, 0))
  expect_equal(result$mean, c(2, NA))
})

test_that("the compiled grouping agrees with plain R", {
  withr::local_seed(1)
  n <- 20000
  labels <- tibble::tibble(
    a = sample(c(letters, NA), n, TRUE),
    b = sample(c(1:20 / 3, NA), n, TRUE),
    c = factor(sample(3, n, TRUE)),
    d = sample(c(TRUE, NA), n, TRUE),
    e = as.list(sample(2, n, TRUE))
  )
  text <- do.call(paste, labels)
  expect_equal(
    distinct_rows(labels),
    list(id = match(text, unique(text)), first = which(!duplicated(text)))
  )
})

test_that("one name in two encodings is one series", {
  app <- c("caf\u00e9", iconv("caf\u00e9", "UTF-8", "latin1"))
  expect_equal(
    summarise_runs(data.frame(app, nodes = c(0, -0), value = 1))$n,
    2
  )
})

test_that("the compiled sort agrees with sort(), however values are spread", {
  withr::local_seed(1)
  for (n in c(7, 8, 50, 3000)) {
    samples <- list(
      rnorm(n),
      rlnorm(n, 0, 9),
      round(rnorm(n)),
      rep(1, n),
      runif(n, -1, 1) * 1.7e308,
      5e-324 * 1:n
    )
    for (x in samples) {
      expect_identical(sort_groups(x, rep(1L, n), 1L)$value, sort(x))
    }
  }
})

test_that("sums by group are those of base R", {
  withr::local_seed(1)
  group <- sample(c(1:3, 5), 200, replace = TRUE)
  x <- replace(rnorm(200), match(2, group), NA)
  expected <- tapply(x, factor(group, 1:6), sum, default = 0)
  expect_equal(group_sum(x, group, 6), as.vector(expected))
})
