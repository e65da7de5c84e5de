test_that("the columns are the same whatever the arguments", {
  expected <- c(
    "system",
    "app",
    "nodes",
    "metric",
    "phase",
    "unit",
    "better",
    "n_before",
    "mean_before",
    "sd_before",
    "median_before",
    "n_after",
    "mean_after",
    "sd_after",
    "median_after",
    "change_pct",
    "estimate",
    "conf.low",
    "conf.high",
    "method",
    "statistic",
    "p.value",
    "p.adjusted",
    "significant",
    "verdict",
    "note",
    "testable",
    "replicates_before",
    "replicates_after",
    "failed_before",
    "failed_after",
    "lost_pct",
    "widening",
    "pooled",
    "n_needed",
    "size",
    "node_hours",
    "baseline_phase",
    "tolerance_pct",
    "change_formula",
    "value_before",
    "value_after",
    "gate_status",
    "gate_reason",
    "drift_before",
    "bend_before",
    "drift_after",
    "bend_after",
    "doubt",
    "more_failed",
    "cost_pct",
    "conf_level"
  )
  expect_named(compare_runs(study_runs()), expected)
  expect_identical(
    vctrs::vec_ptype(compare_summaries(study_summaries())),
    vctrs::vec_ptype(compare_runs(study_runs(), test = "wilcoxon"))
  )
})

test_that("summaries give what Welch's test on the runs gives", {
  # A summary has no order, in which the runs could be seen to drift.
  runs <- dplyr::select(study_runs(), -run)
  expect_equal(
    compare_summaries(summarise_runs(runs)),
    compare_runs(runs, test = "welch")
  )
})

test_that("only phase and value are needed", {
  result <- compare_runs(
    data.frame(phase = rep(c("old", "new"), each = 5), value = c(1:5, 11:15)),
    baseline = "old"
  )
  expect_equal(names(result)[1], "phase")
  expect_equal(result$change_pct, 1000 / 3)
})

test_that("every later phase is set against the baseline", {
  runs <- tibble::tibble(
    app = rep(c("a", "b"), c(6, 4)),
    phase = rep(c("before", "patched", "off", "before", "off"), each = 2),
    value = c(9, 11, 19, 21, 10, 12, 1, 3, 2, 4)
  )
  result <- compare_runs(runs)
  expect_equal(result$phase, c("patched", "off", "patched", "off"))
  expect_equal(result$change_pct, c(100, 10, NA, 50))
  expect_equal(glance(result)$phase, c("patched", "off"))
})

test_that("`by` replaces the key, and NA is a key like any other", {
  runs <- dplyr::bind_rows(
    two_phases(1:2, 3:4, queue = "x"),
    two_phases(1:2, 6:9, queue = NA)
  )
  result <- compare_runs(runs, by = "queue")
  expect_equal(result$queue, c("x", NA))
  expect_equal(compare_runs(runs, by = c(queue)), result)
  expect_equal(summarise_changes(result, by = queue)$queue, c("x", NA))
  expect_equal(result$mean_after, c(3.5, 7.5))
  expect_equal(
    compare_runs(dplyr::group_by(runs, phase), by = "queue"),
    result
  )
})

test_that("rows without a phase are counted as they are left out", {
  runs <- rbind(two_phases(1:3, 4:6), list(NA, 99, "s"))
  expect_message(result <- compare_runs(runs), "1 row with no phase")
  expect_equal(c(result$mean_before, result$mean_after), c(2, 5))
})

test_that("results survive dplyr verbs", {
  result <- compare_runs(study_runs()) |>
    dplyr::filter(nodes == 2) |>
    dplyr::mutate(mine = 1) |>
    dplyr::arrange(estimate)
  expect_equal(glance(result)$n_series, 6)
  expect_output(print(result), "mine")
  expect_output(print(dplyr::select(result, app, estimate)), "tibble: 6")
  expect_equal(nrow(format_comparison(dplyr::group_by(result, app))), 6)
  expect_equal(nrow(format_comparison(result[0, ])), 0)
  expect_identical(class(tidy(result)), class(tibble::tibble()))
})

test_that("augment() gives each run its series' outcome", {
  runs <- two_phases(10:15, 20:25)
  result <- augment(compare_runs(runs), runs)
  expect_equal(result$.verdict, rep(c(NA, "worse"), each = 6))
})

test_that("errors name the cause and the call", {
  runs <- two_phases(1:3, 4:6, app = "{stop()}")
  summaries <- summarise_runs(runs)
  expect_snapshot(error = TRUE, {
    compare_runs(1:3)
    compare_runs(runs[0, ])
    compare_runs(runs["value"])
    compare_runs(transform(runs, value = as.character(value)))
    compare_runs(runs, baseline = "old")
    compare_runs(runs[1:3, ])
    compare_runs(runs, by = "queue")
    compare_runs(runs, by = "phase")
    compare_runs(runs, alpha = 5)
    compare_runs(runs, tolerance = -1)
    compare_runs(transform(runs, better = "up"))
    compare_runs(transform(runs, better = c("lower", "higher")))
    compare_runs(transform(runs, method = "a"), by = "method")
    compare_summaries(summaries, test = "wilcoxon")
    compare_summaries(rbind(summaries, summaries))
    compare_summaries(transform(summaries, sd = -1))
    format_comparison(runs)
  })
  expect_error(compare_runs(runs, tset = 1), class = "perfshift_error")
  expect_error(compare_runs(runs, adjust = "x"), class = "perfshift_error")
})
