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
      expect_true(all(tidy(fit)$std.error >= error * (1 - 1e-5)))
      expect_close(
        tidy(fit)$conf.high,
        expected$estimate + qt(0.975, df.residual(base)) * tidy(fit)$std.error,
        1e-5
      )
      expect_close(glance(fit)$statistic, deviance(base), 1e-6)
      expect_close(augment(fit)$.fitted, as.vector(fitted(base)), 1e-6)
    }
  }
})

# With one relative error at every node count, the errors are those of lm().
even <- tibble::tibble(
  nodes = 2^(0:4),
  n = 10,
  mean = c(230, 115, 74, 43, 34),
  sd = mean / 100,
  unit = "s"
)
even_lm <- lm(mean ~ I(1 / nodes), even, weights = 1 / mean^2)

test_that("errors and intervals agree with lm() where the noise is even", {
  fit <- fit_scaling(even)
  expect_equal(unname(vcov(fit)), unname(vcov(even_lm)))
  expect_equal(unname(confint(fit)), unname(confint(even_lm)))
  nodes <- data.frame(nodes = c(3, 12))
  base <- predict(even_lm, nodes, interval = "confidence", level = 0.8)
  ours <- predict(fit, nodes, level = 0.8)
  expect_equal(ours$.lower, unname(base[, "lwr"]))
})

test_that("a prediction interval borrows the 11% of other curves", {
  nodes <- data.frame(nodes = c(3, 32))
  even <- even[1:4, ]
  relative <- lm(mean ~ I(1 / nodes), even, weights = 1 / mean^2)
  variance <- (8 * 0.11^2 + sum(log(even$mean / fitted(relative))^2)) / 10
  line <- predict(lm(mean ~ log(nodes), even), nodes, se.fit = TRUE)
  leverage <- (line$se.fit / line$residual.scale)^2
  margin <- unname(qt(0.975, 10) * sqrt(variance * (1 + leverage)))
  miss <- log(even$mean / fitted(relative))
  centre <- unname(predict(relative, nodes)) *
    exp(approx(log(even$nodes), miss, log(nodes$nodes), rule = 2)$y)
  ours <- predict(fit_scaling(even), nodes, interval = "prediction")
  expect_equal(ours$.upper, centre * exp(margin))
  expect_equal(ours$.lower, centre / exp(margin))
})

test_that("long curves of many shapes are predicted one doubling further", {
  withr::local_seed(3)
  shapes <- list(
    \(p) p^-0.5,
    \(p) p^-0.7,
    \(p) 0.02 + 1 / p + 0.01 * log2(p),
    \(p) 0.03 + 1 / p + 0.001 * p
  )
  runs <- vctrs::vec_expand_grid(app = 1:100, nodes = 2^(0:6))
  for (shape in shapes) {
    runs$value <- shape(runs$nodes) * rlnorm(nrow(runs), 0, 0.03)
    for (model in c("amdahl", "power")) {
      fit <- fit_scaling(runs[runs$nodes < 64, ], model = model)
      rows <- augment(fit, runs[runs$nodes == 64, ], interval = "prediction")
      held <- rows$.lower <= rows$value & rows$value <= rows$.upper
      expect_gte(mean(held), 0.9)
    }
  }
})

test_that("a prediction interval holds noisy single runs, and `.fitted`", {
  withr::local_seed(2)
  runs <- vctrs::vec_expand_grid(app = 1:500, nodes = 2^(0:4), run = 1:10)
  runs$value <- (20 + 200 / runs$nodes) * rlnorm(nrow(runs), 0, 0.3)
  runs$unit <- "s"
  fit <- fit_scaling(runs[runs$nodes != 4, ])
  rows <- augment(fit, runs[runs$nodes == 4, ], interval = "prediction")
  expect_gte(mean(rows$.lower <= rows$value & rows$value <= rows$.upper), 0.93)
  expect_true(all(rows$.lower <= rows$.fitted & rows$.fitted <= rows$.upper))
})

test_that("several fits are predicted, and have a covariance, side by side", {
  fit <- fit_scaling(production)
  nodes <- data.frame(nodes = c(3, 16))
  expect_equal(nrow(predict(fit, nodes)), 16)
  expect_error(predict(fit, cbind(nodes, app = "X")), "No fit matches")
  expect_equal(
    sqrt(diag(vcov(fit))),
    setNames(tidy(fit)$std.error, names(coef(fit)))
  )
  expect_equal(vcov(fit)[1:2, 3:16], matrix(0, 2, 14), ignore_attr = TRUE)
})

test_that("95% intervals cover at least 92%, with and without offsets", {
  withr::local_seed(1)
  truths <- list(
    amdahl = list(c(20, 200), \(p) 20 + 200 / p),
    overhead = list(c(20, 200, 3), \(p) 20 + 200 / p + 3 * log2(p)),
    power = list(c(200, -0.7), \(p) 200 * p^-0.7)
  )
  means <- vctrs::vec_expand_grid(app = 1:2000, nodes = 2^(0:3))
  means$n <- 20
  for (offset in c(0, 0.05)) {
    for (noise in list(0.05, c(0.02, 0.035, 0.1, 0.05))) {
      for (model in names(truths)) {
        time <- truths[[model]][[2]](means$nodes) * rnorm(8000, 1, offset)
        means$mean <- time * rnorm(8000, 1, noise / sqrt(20))
        means$sd <- time * noise * sqrt(rchisq(8000, 19) / 19)
        terms <- tidy(fit_scaling(means, model = model))
        by_term <- split(terms, factor(terms$term, unique(terms$term)))
        expect_gte(min(mapply(covered, by_term, truths[[model]][[1]])), 0.92)
      }
    }
  }
})

test_that("the study's means are predicted from its other node counts", {
  means <- study_summaries("supplement", cluster = "production")
  rows <- dplyr::bind_rows(lapply(c(1, 2, 4, 8), function(nodes) {
    fit <- fit_scaling(means[means$nodes != nodes, ])
    left <- means[means$nodes == nodes, ]
    augment(fit, newdata = left, interval = "prediction")
  }))
  expect_gte(mean(rows$.lower <= rows$mean & rows$mean <= rows$.upper), 0.9)
  factor <- sqrt(rows$.upper / rows$.lower)
  expect_lte(median(factor), 1.6)
  expect_lte(quantile(factor, 0.9), 2.5)
})

test_that("a prediction carries the fit's doubts", {
  wanted <- data.frame(app = "NWChem", phase = "after", nodes = c(6, 16))
  notes <- predict(fit_scaling(production), wanted)$note
  expect_match(notes, "fits only roughly")
  expect_equal(grepl("slower than was measured on 8 nodes", notes), 1:2 == 2)

  turned <- transform(even, mean = c(230, 115, 74, 60, 80))
  upward <- \(...) grepl("upward after 8 nodes", predict(fit_scaling(...))$note)
  expect_true(all(upward(turned)))
  expect_true(all(upward(transform(
    turned,
    mean = 1 / mean,
    sd = 0,
    unit = "MB/s"
  ))))
  expect_false(any(upward(turned, model = "overhead")))
  expect_false(any(upward(transform(turned, sd = mean))))
})

test_that("augment() takes broom's data", {
  runs <- subset(study_runs(), app == "NAMD")
  rows <- augment(fit_scaling(runs), data = runs)
  expect_equal(rows[names(runs)], runs)
  expect_equal(rows$.fitted, ave(runs$value, runs$nodes, runs$phase))
})

test_that("negative terms and far predictions get a note", {
  weak <- fit_scaling(transform(even, mean = rev(mean)))
  expect_match(glance(weak)$note, "parallel term is negative")
  expect_no_match(glance(fit_scaling(even, model = "power"))$note, "negative")
  notes <- predict(fit_scaling(even), data.frame(nodes = c(0.25, 32, 33)))$note
  expect_equal(grepl("range of 1 to 16 nodes", notes), c(TRUE, FALSE, TRUE))
  two <- predict(fit_scaling(even[1:2, ]), interval = "prediction")
  expect_match(two$note, "No node count is left")
})

test_that("no method of a fit ignores an argument", {
  fit <- fit_scaling(even)
  methods <- list(
    tidy,
    glance,
    augment,
    predict,
    coef,
    confint,
    vcov,
    fitted,
    residuals,
    summary,
    autoplot,
    plot_scaling,
    print
  )
  for (method in methods) {
    expect_error(
      method(fit, unheard_of = 1),
      class = "perfshift_error_argument"
    )
  }
  at_80 <- unname(confint(even_lm, level = 0.8)[, 1])
  expect_equal(unname(confint(fit, conf.level = 0.8)[, 1]), at_80)
  expect_equal(summary(fit, conf.level = 0.8)$conf.low, at_80)
  expect_equal(predict(fit, level = 0.8), predict(fit, conf.level = 0.8))
  expect_error(predict(fit, level = 0.8, conf.level = 0.9), "only one")
  expect_error(augment(fit, conf.level = 0.8), "no interval")
  expect_equal(tidy(fit, conf.int = TRUE), tidy(fit))
  expect_false("conf.low" %in% names(tidy(fit, conf.int = FALSE)))

  rows <- augment(fit, newdata = data.frame(nodes = 3, value = 90, mine = "x"))
  expect_equal(
    rows$.resid,
    90 - unname(predict(even_lm, data.frame(nodes = 3)))
  )
  expect_equal(rows$mine, "x")
  expect_error(augment(fit, newdata = transform(even, unit = "ms")), "ms")
})

test_that("crashes and times of zero are not fitted, from runs or summaries", {
  runs <- tibble::tibble(
    nodes = rep(c(1, 2, 4, 8, 16, 32), each = 3),
    value = (10 + 80 / nodes) * c(0.99, 1, 1.01),
    unit = "s",
    exit_code = ifelse(nodes == 16, 139, 0)
  )
  runs$value[13:18] <- rep(1:0, each = 3)
  fit <- suppressMessages(fit_scaling(runs))
  expect_equal(unname(coef(fit)), c(10, 80))
  expect_match(
    glance(fit)$note,
    "6 of the runs, which failed or had no node count or positive mean"
  )
  means <- dplyr::summarise(
    runs,
    n = 3,
    mean = mean(value),
    sd = sd(value),
    .by = c(nodes, unit, exit_code)
  )
  expect_equal(unname(coef(suppressMessages(fit_scaling(means)))), c(10, 80))
})

test_that("the runs of one job count once", {
  withr::local_seed(1)
  runs <- tibble::tibble(nodes = rep(2^(0:3), 3), job = 1:12, unit = "s")
  runs$value <- (10 + 80 / runs$nodes) * rnorm(12, 1, 0.05)
  expect_equal(
    tidy(fit_scaling(runs[rep(1:12, 20), ])),
    tidy(fit_scaling(runs))
  )
})

test_that("the axis has a tick at each node count", {
  plot <- plot_scaling(fit_scaling(transform(even, nodes = c(1, 3, 6, 12, 20))))
  withr::local_pdf(NULL)
  expect_equal(
    ggplot2::get_guide_data(plot, "x")$.label,
    c("1", "3", "6", "12", "20")
  )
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
    expect_match(terms$note[terms$app == "b"], "node counts, and this has 1")
    none <- fit_scaling(rows[rows$app == "c", ], model = model)
    expect_true(all(is.na(tidy(none)$estimate)))
  }
})

test_that("bad node counts are refused", {
  expect_error(fit_scaling(exact[-1]), "nodes", class = "perfshift_error")
  expect_error(fit_scaling(transform(exact, nodes = 0:2)), "Row 1 has 0")
  expect_error(fit_scaling(rbind(exact, exact)), "several summaries")
})

test_that("each fit's note names its own node counts", {
  fit <- fit_scaling(dplyr::bind_rows(a = even[1:3, ], b = even, .id = "app"))
  notes <- predict(fit, data.frame(nodes = 100))$note
  expect_match(notes[1], "range of 1 to 4 nodes")
  expect_match(notes[2], "range of 1 to 16 nodes")
})
