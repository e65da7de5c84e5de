production <- study_summaries(cluster = "production")
apps <- c("NAMD", "NWChem", "GAMESS", "ENZO")

test_that("the production rows give the known Amdahl terms", {
  terms <- tidy(fit_scaling(production))
  terms <- terms[order(terms$term, match(terms$app, apps)), ]
  expect_equal(
    round(terms$estimate, 3),
    c(
      267.202,
      264.086,
      48.236,
      41.950,
      235.596,
      255.328,
      3352.281,
      2924.186,
      41.758,
      54.829,
      30.544,
      40.008,
      50.805,
      34.077,
      1559.744,
      2055.887
    )
  )
})

test_that("each model agrees with lm() or nls()", {
  formulas <- list(
    amdahl = mean ~ I(1 / nodes),
    overhead = mean ~ I(1 / nodes) + log2(nodes),
    power = mean ~ scale * nodes^exponent
  )
  for (model in names(formulas)) {
    for (rows in split(production, ~ app + phase)) {
      base <- if (model == "power") {
        start <- list(scale = rows$mean[1], exponent = -0.5)
        nls(formulas$power, rows, start, list(tol = 1e-7), weights = n / sd^2)
      } else {
        lm(formulas[[model]], rows, weights = n / sd^2)
      }
      fit <- fit_scaling(rows, model = model)
      expected <- broom::tidy(base)
      error <- expected$std.error * max(1, 1 / sigma(base))
      expect_close(tidy(fit)$estimate, expected$estimate, 1e-6)
      expect_close(tidy(fit)$std.error, error, 1e-5)
      expect_close(
        tidy(fit)$conf.high,
        expected$estimate + qt(0.975, sum(rows$n - 1)) * error,
        1e-5
      )
      expect_close(glance(fit)$statistic, deviance(base), 1e-6)
      expect_close(augment(fit)$.fitted, as.vector(fitted(base)), 1e-6)
    }
  }
})

test_that("predictions carry the fit's errors", {
  rows <- production[production$app == "NAMD" & production$phase == "after", ]
  nodes <- data.frame(nodes = c(3, 16))
  base <- lm(mean ~ I(1 / nodes), rows, weights = n / sd^2) |>
    predict(nodes, se.fit = TRUE)
  fit <- fit_scaling(production)
  ours <- predict(fit, cbind(nodes, app = "NAMD", phase = "after"))
  expect_close(ours$.fitted, unname(base$fit))
  expect_close(
    ours$.upper,
    unname(base$fit + qt(0.975, sum(rows$n - 1)) * base$se.fit)
  )
  expect_equal(nrow(predict(fit, nodes)), 16)
  expect_error(predict(fit, cbind(nodes, app = "X")), "No fit matches")
})

test_that("95% intervals cover at least 93% of the time", {
  withr::local_seed(1)
  truths <- list(
    amdahl = list(c(20, 200), \(p) 20 + 200 / p),
    overhead = list(c(20, 200, 3), \(p) 20 + 200 / p + 3 * log2(p)),
    power = list(c(200, -0.7), \(p) 200 * p^-0.7)
  )
  for (n in c(20, 50)) {
    runs <- vctrs::vec_expand_grid(app = 1:2000, nodes = 2^(0:3), run = 1:n)
    for (model in names(truths)) {
      runs$value <- truths[[model]][[2]](runs$nodes) *
        rnorm(nrow(runs), 1, 0.05)
      terms <- tidy(fit_scaling(runs, model = model))
      by_term <- split(terms, factor(terms$term, unique(terms$term)))
      expect_gte(min(mapply(covered, by_term, truths[[model]][[1]])), 0.93)
    }
  }
})

exact <- tibble::tibble(
  nodes = c(1, 2, 4),
  n = 5,
  mean = 10 + 40 / nodes,
  sd = 1,
  unit = "s"
)

test_that("a rate is fitted as its reciprocal and predicted as a rate", {
  fit <- fit_scaling(transform(
    exact,
    mean = 1 / mean,
    sd = 1e-3,
    unit = "op/s"
  ))
  expect_equal(tidy(fit)$estimate, c(10, 40))
  expect_equal(tidy(fit)$unit, rep("1/(op/s)", 2))
  predicted <- predict(fit, data.frame(nodes = 8))
  expect_equal(predicted$.fitted, 1 / 15)
  expect_true(predicted$.lower < 1 / 15 && 1 / 15 < predicted$.upper)
})

test_that("runs, their summaries and mixed units give one fit", {
  runs <- study_runs()
  expect_equal(tidy(fit_scaling(runs)), tidy(fit_scaling(summarise_runs(runs))))
  mixed <- exact
  mixed[3, c("mean", "sd", "unit")] <- list(20000, 1000, "ms")
  expect_equal(
    tidy(suppressMessages(fit_scaling(mixed))),
    tidy(fit_scaling(exact))
  )
})

test_that("a zero or missing sd falls back, with a note", {
  for (sds in list(c(1, 0, 1), c(1, NA, 1), c(0, 0, 0), NA)) {
    terms <- tidy(fit_scaling(transform(exact, sd = sds)))
    expect_equal(terms$estimate, c(10, 40))
    expect_match(terms$note, "sd")
  }
  single <- tibble::tibble(nodes = 2^(0:3), value = c(51, 29, 21, 15))
  base <- lm(value ~ I(1 / nodes), single, weights = 1 / value^2)
  expect_close(tidy(fit_scaling(single))$conf.low, unname(confint(base)[, 1]))
})

test_that("too few node counts give NA and a note, for that series alone", {
  rows <- dplyr::bind_rows(
    a = exact,
    b = exact[1, ],
    c = transform(exact, mean = NA),
    .id = "app"
  )
  for (model in c("amdahl", "overhead", "power")) {
    terms <- tidy(expect_silent(fit_scaling(rows, model = model)))
    expect_equal(is.na(terms$estimate), terms$app != "a")
    expect_match(terms$note[terms$app == "b"], "node counts; has 1")
    none <- fit_scaling(rows[rows$app == "c", ], model = model)
    expect_true(all(is.na(tidy(none)$estimate)))
  }
})

test_that("bad node counts are refused", {
  expect_error(fit_scaling(exact[-1]), "nodes", class = "perfshift_error")
  expect_error(fit_scaling(transform(exact, nodes = 0:2)), "Row 1 has 0")
  expect_error(fit_scaling(rbind(exact, exact)), "several summaries")
})
