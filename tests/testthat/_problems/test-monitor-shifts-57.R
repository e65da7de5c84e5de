# Extracted from test-monitor-shifts.R:57

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "perfshift", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
shifts_in <- function(value, ...) {
  quietly(find_shifts(tibble::tibble(value, unit = "s", ...)))
}

# test -------------------------------------------------------------------------
expect_equal(nrow(shifts_in(rep(5, 60))), 0)
for (at in c(1, 7, 30, 60)) {
  expect_equal(nrow(shifts_in(replace(rep(5, 60), at, 50))), 0)
}
stairs <- shifts_in(rep(c(10, 11, 22), each = 20))
expect_equal(stairs$index, c(21, 41))
expect_equal(stairs$index_low, stairs$index_high)
expect_equal(stairs$estimate, c(10, 100))
expect_equal(shifts_in(rep(c(4, 0), each = 20))$estimate, -100)
expect_equal(shifts_in(rep(c(-2, -1), each = 20))$verdict, "worse")
expect_message(
  none <- find_shifts(data.frame(value = c(1, NA)[1])),
  "too few"
)
