production <- study_summaries(cluster = "production")

test_that("a term's change is the regression of the difference", {
  enzo <- split(production[production$app == "ENZO", ], ~phase)
  level <- (enzo$before$mean + enzo$after$mean) / 2
  nodes <- enzo$before$nodes
  fitted <- \(y) lm(y ~ I(1 / nodes), weights = 1 / level^2)
  base <- fitted(enzo$after$mean - enzo$before$mean)
  # With this little noise, the scatter alone sets the errors.
  quiet <- transform(do.call(rbind, enzo), sd = 1)
  terms <- compare_terms(fit_scaling(quiet))
  expect_equal(terms$estimate, unname(coef(base)))
  expect_equal(terms$before, unname(coef(fitted(enzo$before$mean))))
  expect_equal(terms$after - terms$before, terms$estimate)
  expect_equal(cbind(terms$conf.low, terms$conf.high), unname(confint(base)))
  swapped <- compare_terms(fit_scaling(quiet), baseline = "after")
  expect_equal(swapped$estimate, -terms$estimate)
  noisy <- compare_terms(fit_scaling(transform(quiet, sd = mean)))
  expect_true(all(noisy$std.error > 2 * terms$std.error))
})

test_that("the patches raised the serial part of three applications", {
  terms <- compare_terms(fit_scaling(production))
  rose <- subset(terms, term == "serial" & conf.low > 0)
  expect_equal(rose$app, c("ENZO", "NAMD", "NWChem"))
  expect_equal(signif(rose$estimate, 3), c(501, 11.9, 9.8))
  expect_equal(signif(rose$conf.low, 2), c(56, 8.4, 6.6))
})

test_that("false findings stay under 6%, with and without offsets", {
  withr::local_seed(1)
  means <- vctrs::vec_expand_grid(
    app = 1:4000,
    phase = c("before", "after"),
    nodes = 2^(0:3)
  )
  # Both phases stray from every model in the same way.
  time <- (20 + 200 / means$nodes) * c(1, 1.15, 0.9, 1.05)
  means$n <- 5
  means$sd <- time * 0.03 * sqrt(rchisq(nrow(means), 4) / 4)
  for (offset in c(0, 0.05)) {
    means$mean <- time * rnorm(nrow(means), 1, sqrt(offset^2 + 0.03^2 / 5))
    for (model in c("amdahl", "power")) {
      fit <- fit_scaling(transform(means, unit = "s"), model = model)
      terms <- compare_terms(fit)
      expect_lt(max(tapply(terms$p.value < 0.05, terms$term, mean)), 0.06)
    }
  }
})

test_that("node counts that the phases do not share are not compared", {
  namd <- production[production$app == "NAMD", ]
  three <- compare_terms(fit_scaling(namd[-7, ]))
  shared <- compare_terms(fit_scaling(namd[1:6, ]))
  expect_equal(three$conf.low, shared$conf.low)
  expect_match(three$note, "only one phase has")

  fit <- fit_scaling(namd[-c(1, 8), ])
  apart <- compare_terms(fit)
  expect_equal(apart$estimate, unname(coef(fit)[3:4] - coef(fit)[1:2]))
  variances <- matrix(diag(vcov(fit)), 2)
  expect_equal(apart$std.error, sqrt(rowSums(variances)))

  two <- compare_terms(fit_scaling(namd[1:4, ]))
  expect_equal(two$estimate, c(11.1, -1.6))
  expect_equal(two$p.value, c(NA_real_, NA))
  expect_match(two$note, "needs 3 node counts")
})

test_that("an unchanged term is rarely found, and a doubled one is", {
  withr::local_seed(1)
  means <- vctrs::vec_expand_grid(
    app = 1:1000,
    phase = c("before", "after"),
    nodes = 2^(0:4)
  )
  serial <- ifelse(means$phase == "after", 40, 20)
  means$mean <- (serial + 200 / means$nodes) * rnorm(nrow(means), 1, 0.05)
  terms <- compare_terms(fit_scaling(transform(
    means,
    n = 20,
    sd = mean / 50,
    unit = "s"
  )))
  found <- tapply(terms$p.value < 0.05, terms$term, mean)
  expect_lt(found[["parallel"]], 0.07)
  expect_gt(found[["serial"]], 0.9)
})

test_that("a series that lacks a phase keeps its rows", {
  rows <- production[production$app != "ENZO" | production$phase == "after", ]
  terms <- compare_terms(fit_scaling(rows))
  expect_equal(is.na(terms$p.value), terms$app == "ENZO")
  expect_match(terms$note[1], "phase \"before\" has no runs")
  expect_error(compare_terms(production), class = "perfshift_error_argument")
  one <- fit_scaling(production[production$phase == "before", ])
  expect_error(compare_terms(one), class = "perfshift_error_phase")
})
