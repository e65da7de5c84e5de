# Simulated rounds of one call to measure_runs().
one_invocation <- function(invocation, phases, round = 1:3, ...) {
  tibble::tibble(
    vctrs::vec_expand_grid(round = round, phase = phases),
    value = 1,
    invocation = invocation,
    baseline = phases[1],
    ...,
    perfshift_format = 1L
  )
}

test_that("only rounds that were interleaved are paired", {
  both <- one_invocation("a", c("before", "after"))
  expect_identical(measured_block(both), "round")
  expect_identical(measured_block(both[-1, ]), "round")
  expect_null(measured_block(both[names(both) != "perfshift_format"]))

  apart <- rbind(one_invocation("a", "before"), one_invocation("b", "after"))
  expect_null(measured_block(apart))
  expect_null(measured_block(rbind(both, one_invocation("b", "later", 4:6))))

  again <- one_invocation("b", c("before", "after"))
  expect_identical(measured_block(rbind(both, again)), c("invocation", "round"))
  again$round <- again$round + 3L
  expect_identical(measured_block(rbind(both, again)), "round")
})

test_that("the baseline is the recorded one, whichever row comes first", {
  runs <- one_invocation("a", c("old", "new"))
  expect_identical(measured_baseline(runs[6:1, ]), "old")
  expect_null(measured_baseline(rbind(runs, one_invocation("b", "other"))))
  expect_null(measured_baseline(two_phases(1:3, 1:3)))
})

test_that("the interval of rounds is t.test()'s at the stricter level", {
  withr::local_seed(1)
  for (comparisons in c(1, 3)) {
    x <- rnorm(10, 0.05, 0.04)
    ours <- rounds_interval(10, mean(x), sd(x), 0.05, comparisons)
    theirs <- t.test(x, conf.level = 1 - 0.0125 / comparisons)
    expect_close(
      c(ours$conf.low, ours$conf.high),
      100 * expm1(c(theirs$conf.int))
    )
    expect_close(ours$p.adjusted, 4 * comparisons * theirs$p.value)
  }
})

test_that("an outcome needs the whole interval on one side of the tolerance", {
  interval <- rounds_interval(
    n = c(20, 20, 20, 20, 1, 20, 20),
    mean = c(0.05, -0.05, 0, 0.012, 0.5, 0, 0.2),
    sd = c(0.01, 0.01, 0.005, 0.01, NA, 0, 0),
    alpha = 0.05
  )
  expect_identical(rounds_outcome(interval, 1), c(1, -1, 0, NA, NA, NA, 1))
  expect_lt(interval$p.adjusted[4], 0.05)
})

test_that("the differences in context name the item that changed", {
  invocation <- function(phase, kernel, meltdown, modules) {
    mitigations <- paste0("mds=Not affected | meltdown=", meltdown)
    runs <- one_invocation(phase, phase)
    tibble::tibble(runs, host = "cn1", kernel, mitigations, modules)
  }
  runs <- rbind(
    invocation("before", "3.10.0-514", "Vulnerable", "gcc/12:ucx/1"),
    invocation("after", "3.10.0-693", "Mitigation: {PTI}", "gcc/12")
  )
  expect_identical(
    context_differences(runs),
    tibble::tibble(
      column = c("kernel", "kernel", "mitigations", "mitigations", "modules"),
      phase = c("before", "after", "before", "after", "before"),
      value = c(
        "3.10.0-514",
        "3.10.0-693",
        paste0("meltdown=", c("Vulnerable", "Mitigation: {PTI}")),
        "ucx/1"
      )
    )
  )
  expect_message(announce_context(runs), "{PTI}", fixed = TRUE)
  expect_message(announce_context(runs), "not interleaved")

  same <- one_invocation("a", c("before", "after"), host = "cn1")
  expect_silent(announce_context(same))
  expect_identical(nrow(context_differences(two_phases(1, 2, host = 1:2))), 0L)
})
