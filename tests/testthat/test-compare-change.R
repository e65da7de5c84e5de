test_that("both formulas give known answers", {
  expect_equal(percent_change(100, c(50, 103)), c(-50, 3))
  expect_equal(percent_change(100, 50, difference = "symmetric"), -200 / 3)
  expect_equal(
    percent_change(2000000000L, 1000000000L, difference = "symmetric"),
    -200 / 3
  )
})

test_that("a rise is positive for negative values too", {
  expect_equal(percent_change(-10, -5), 50)
})

test_that("there is no Inf or NaN", {
  expect_identical(
    percent_change(c(0, 0, NA, Inf), c(1, 0, 1, 1)),
    rep(NA_real_, 4)
  )
})

test_that("bad arguments are refused", {
  class <- "perfshift_error_argument"
  expect_error(percent_change("1", 2), "`before`", class = class)
  expect_error(percent_change(1:2, 1:3), "recycle", class = class)
  expect_error(percent_change(1, 2, "symmetric"), "empty", class = class)
  expect_error(percent_change(1, 2, difference = "sym"), class = class)
})
