# Three runs around each of `times`, on 1, 2, 4 and more nodes.
curve_runs <- function(times, spread = 0.01, ...) {
  tibble::tibble(
    nodes = rep(2^(seq_along(times) - 1), each = 3),
    value = rep(times, each = 3) * (1 + spread * rep(-1:1, length(times))),
    unit = "s",
    ...
  )
}

fit_note <- function(runs, ...) {
  glance(suppressMessages(fit_scaling(runs, ...)))$note
}

test_that("a fit's note names one problem, and one thing to do", {
  expect_equal(fit_note(curve_runs(10 + 80 / 2^(0:3))), NA_character_)
  expect_equal(
    fit_note(curve_runs(100)),
    "Cannot tell the terms: the model needs 2 node counts, and this has 1."
  )
  expect_match(fit_note(curve_runs(c(90, 50))), "^No node count.*one more\\.$")
  expect_match(fit_note(curve_runs(c(50, 90))), "^The parallel term is neg")
  expect_match(
    fit_note(curve_runs(c(100, 55, 35, 45))),
    "^The times turn upward after 4 nodes.*up to there\\.$"
  )
  expect_match(
    fit_note(curve_runs(c(50, 60, 70, 80))),
    "^The parallel term is negative, since the time rises.*weak"
  )
  expect_match(
    fit_note(curve_runs(c(100, 42, 17, 7))),
    "^The serial term is negative, since the time falls faster.*power"
  )
})

test_that("noise on a flat curve is not called a rise", {
  expect_equal(
    fit_note(curve_runs(c(48, 53, 49, 54), spread = 0.2)),
    "The parallel term is negative, which no time can be. Do not rely on it."
  )
})

test_that("notes stay short where everything is wrong at once", {
  runs <- rbind(
    curve_runs(c(50, 90, 60), phase = "before"),
    curve_runs(c(40, 99, 70), phase = "after")
  )
  runs$unit <- NULL
  runs$success <- !seq_len(18) %in% c(1, 2, 10)
  fit <- suppressMessages(fit_scaling(runs, model = "overhead"))
  problem <- paste(
    "No node count is left to check the fit, so its errors may be too small.",
    "Measure one more."
  )
  expect_equal(glance(fit)$note, paste(problem, failed_note(2:1)))
  far <- predict(fit, data.frame(nodes = 0.4, phase = "after"))$note
  expect_match(far, paste0("^[^.]+\\. ", problem, "$"))
  expect_equal(
    unique(compare_terms(fit)$note),
    paste("Cannot tell: each phase needs 4 node counts.", failed_note(3))
  )
})

test_that("a doubt that many node counts share is told once", {
  both <- function(phase) {
    rbind(
      curve_runs(c(100, 50, 25), sku = "old", phase = phase),
      curve_runs(c(50, 25, 12), sku = "new", phase = phase)
    )
  }
  fit <- suppressWarnings(fit_scaling(rbind(both("before"), both("after"))))
  expect_match(glance(fit)$note, "^On 1 node, among others: .*sku")
  expect_no_match(glance(fit)$note, "2 nodes|4 nodes")
  expect_match(compare_terms(fit)$note, "^In phase \"after\": On 1 node")
  expect_no_match(compare_terms(fit)$note, "In phase \"before\"")
})

test_that("a size's note counts its failures once, and does not blame noise", {
  runs <- curve_runs(c(100, 50), success = 1:6 < 5)
  note <- suppressMessages(summarise_scaling(runs))$note[2]
  expect_match(note, "^More runs failed.*2 here")
  expect_no_match(note, "Left out")
  noisy <- summarise_scaling(curve_runs(c(100, 104), spread = 0.2))
  expect_equal(noisy$note, c(NA_character_, NA))
})

test_that("a finding gives no bound that is of no use", {
  finding <- function(after) {
    runs <- rbind(
      curve_runs(c(100, 50, 25), phase = "before"),
      curve_runs(after, phase = "after")
    )
    glance(summarise_scaling(runs))$finding[2]
  }
  expect_match(
    finding(c(100, 150, 25)),
    "Cannot tell if a loss grows with size: the runs vary too much.$"
  )
  expect_match(finding(c(100, 150, 225)), "doubling \\(at least \\+[0-9.]+%\\)")
})
