test_that("results print as digests", {
  production <- study_summaries(cluster = "production")
  expect_snapshot({
    print(compare_runs(study_runs(), test = "wilcoxon"), n = 4)
    scaling_trend(compare_summaries(production))
    print(fit_scaling(production), n = 2)
  })
})

test_that("long names are kept whole and within the width", {
  metrics <- compare_summaries(study_summaries("supplement", table = 3))
  lines <- capture.output(print(metrics, n = Inf, width = 72))
  expect_lte(max(nchar(lines)), 72)
  expect_match(paste(lines, collapse = ""), metrics$metric[1], fixed = TRUE)
})

test_that("formatting rounds, and ignores options", {
  withr::local_options(OutDec = ",", scipen = -5, digits = 3)
  text <- format_comparison(compare_runs(study_runs()))
  namd <- text[text$app == "NAMD" & text$nodes == 1, ]
  expect_equal(namd$before, "306.6 \u00b1 1.44 (n = 24)")
  expect_equal(
    c(namd$change_pct, namd$interval, namd$p.adjusted),
    c("+3.3%", "+2.9 to +3.6%", "<0.001")
  )
  expect_equal(
    format_number(c(7.67e-10, 0, 999.96, 61832.2, NA)),
    c("7.670e-10", "0", "1000", "61832", "")
  )
})
