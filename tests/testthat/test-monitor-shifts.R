shifts_in <- function(value, ...) {
  quietly(find_shifts(tibble::tibble(value, unit = "s", ...)))
}

test_that("at most 5% of steady series show a shift", {
  withr::local_seed(1)
  for (noise in names(noise_kinds)) {
    shifts <- quietly(find_shifts(
      simulate_history(1000, noise = noise),
      tolerance = 0
    ))
    expect_lte(length(unique(shifts$app)), 50, label = noise)
  }
})

test_that("a 3% step is placed within 3 runs, and its intervals cover", {
  withr::local_seed(1)
  targets <- c(normal = 0.9, spikes = 0.85, autocorrelated = 0.85)
  for (noise in names(targets)) {
    shifts <- quietly(find_shifts(simulate_history(2000, mid_step, noise)))
    near <- dplyr::slice_min(
      shifts,
      abs(index - 61),
      by = app,
      with_ties = FALSE
    )
    expect_gte(sum(abs(near$index - 61) <= 3) / 2000, targets[[noise]])
    expect_gte(sum(near$index_low <= 61 & near$index_high >= 61) / 2000, 0.9)
    expect_gte(covered(near, 3), 0.9)
  }
})

test_that("a step and its recovery are both found, in any unit", {
  withr::local_seed(1)
  runs <- simulate_history(30, rep(c(100, 110, 100), c(50, 20, 50)), "rounded")
  shifts <- find_shifts(runs)
  expect_equal(shifts$index, rep(c(51, 71), 30), tolerance = 0.01)
  expect_equal(shifts$verdict, rep(c("worse", "better"), 30))
  same <- setdiff(shift_columns, c("level_before", "level_after"))
  for (factor in c(1e-9, 1 / 3, 1e9)) {
    scaled <- find_shifts(transform(runs, value = value * factor))
    expect_equal(scaled[same], shifts[same])
  }
})

test_that("constant stretches and single spikes give no trouble", {
  expect_equal(nrow(shifts_in(rep(5, 60))), 0)
  for (at in c(1, 7, 30, 60)) {
    expect_equal(nrow(shifts_in(replace(rep(5, 60), at, 50))), 0)
  }
  stairs <- shifts_in(rep(c(10, 11, 22), each = 20))
  expect_equal(stairs$index, c(21, 41))
  expect_equal(stairs$index_low, stairs$index_high)
  expect_equal(stairs$estimate, c(10, 100))
  expect_equal(
    find_shifts(nightly(rep(c(4, 0), each = 20), "MB/s"))$estimate,
    -100
  )
  expect_equal(shifts_in(rep(c(-2, -1), each = 20))$verdict, "worse")
  expect_message(
    none <- find_shifts(data.frame(value = c(1, NA)[1])),
    "too few"
  )
  expect_named(none, shift_columns)
  expect_output(print(none), "too few runs to tell")
  expect_output(print(shifts_in(rep(5, 60))), "No lasting shift")
  expect_equal(nrow(shifts_in(NA)), 0)
})

test_that("gaps, tied times and missing values keep their places", {
  withr::local_seed(1)
  value <- replace(rnorm(60, rep(c(100, 120), each = 30)), c(3, 40), NA)
  time <- at_utc("2018-01-01") + 86400 * c(rep(1:15, each = 2), 101:130)
  rows <- sample(60)
  shift <- shifts_in(value[rows], time = time[rows])
  expect_equal(shift$index, 31)
  expect_equal(shift$time, time[31])
  expect_output(print(shift), "2018-04-12 +step")
  expect_equal(glance(shift)$n_worse, 1)
  expect_message(
    find_shifts(data.frame(value = 1:11, time = c(time[1:10], NA))),
    "no time"
  )
})

test_that("a steady drift is one drift", {
  withr::local_seed(1)
  shifts <- quietly(find_shifts(simulate_history(
    200,
    seq(100, 115, length.out = 120)
  )))
  expect_gt(mean(tapply(shifts$shape == "drift", shifts$app, all)), 0.85)
  line <- shifts_in(100 * 1.01^(0:99))
  expect_equal(line$shape, "drift")
  expect_equal(line$estimate, 100 * (1.01^99 - 1), tolerance = 0.05)
})

test_that("the patch is found in the study, without its labels", {
  runs <- study_runs("all")
  shifts <- find_shifts(runs[names(runs) != "phase"])
  patches <- aggregate(run ~ app + nodes, runs[runs$phase == "after", ], min)
  near <- subset(merge(shifts, patches), abs(index - run) <= 3)
  expect_gte(nrow(unique(near[c("app", "nodes")])), 8)
  expect_contains(shifts$shape[shifts$app == "MDTest.local"], "drift")
})

test_that("Cori's known incidents are found", {
  path <- shared_path("samples", "tables", "nersc-alcf-daily-io.csv")
  runs <- quietly(read_runs(path))
  shifts <- find_shifts(runs, by = c("system", "app", "op", "access"))
  cori <- shifts[startsWith(shifts$system, "cori"), ]
  within <- function(x, from, to) x$verdict[x$time >= from & x$time <= to]
  hacc <- cori[cori$app == "hacc_io_write", ]
  expect_equal(within(hacc, "2017-03-20", "2017-03-31"), "worse")
  expect_equal(within(hacc, "2017-08-07", "2017-08-14"), "better")
  ior <- subset(cori, app == "ior" & op == "read" & access == "shared")
  expect_equal(within(ior, "2017-08-01", "2017-08-31"), "worse")
})

test_that("the compiled scan agrees with plain R", {
  withr::local_seed(1)
  for (n in c(15L, 16L, 40L, 200L)) {
    x <- round(rnorm(n), 1)
    score <- (rank(x) - (n + 1) / 2) / sd(seq_len(n))
    z <- function(from, to) {
      abs(sum(score[(from + 1):to])) / sqrt((to - from) * (n - to + from) / n)
    }
    scan <- scan_stretches(c(9, x), 1L, n, 5L, TRUE)
    expect_close(scan$cut_z, max(mapply(z, 0, 5:(n - 5))))
    expect_close(scan$cut_z, z(0, scan$cut))
    expect_close(scan$window_z, z(scan$from, scan$to))
    expect_gte(scan$window_z + 1e-9, max(mapply(z, 5:(n - 10), 10:(n - 5))))

    spread <- function(lag) {
      d <- diff(score, lag)
      squares <- sort((d - sort(d)[length(d) %/% 2 + 1])^2)
      mean(head(squares, -max(lag, length(d) %/% 20)))
    }
    expect_equal(rank_autocorrelation(x, 0L, n), spread(2) / spread(1) - 1)
  }
})

test_that("a step's levels are trimmed geometric means, which spikes leave", {
  withr::local_seed(1)
  for (n in c(20, 30, 50)) {
    value <- rlnorm(2 * n, rep(log(c(100, 150)), each = n), 0.02)
    value[c(4, 2 * n - 3)] <- 1000
    level <- function(x) exp(mean(log(x), trim = 0.1))
    levels <- c(level(head(value, n)), level(tail(value, n)))
    shift <- shifts_in(value)
    expect_equal(shift$index, n + 1)
    expect_equal(c(shift$level_before, shift$level_after), levels)
    expect_equal(shift$estimate, 100 * (levels[2] / levels[1] - 1))
  }
})

test_that("turning times into rates mirrors a step, and keeps its verdict", {
  withr::local_seed(1)
  times <- simulate_history(50, mid_step)
  rates <- transform(times, value = 1 / value, unit = "MB/s")
  both <- merge(find_shifts(times), find_shifts(rates), c("app", "index"))
  expect_gte(nrow(both), 45)
  expect_equal(
    (100 + both$estimate.x) * (100 + both$estimate.y),
    rep(1e4, nrow(both))
  )
  expect_equal(both$verdict.x, both$verdict.y)
})

test_that("a larger step is placed more surely, and a lower alpha less", {
  width <- function(size, alpha = 0.05) {
    withr::local_seed(1)
    level <- rep(c(100, 100 + size), each = 60)
    shifts <- find_shifts(simulate_history(100, level), alpha = alpha)
    with(shifts, median(index_high - index_low))
  }
  expect_equal(width(20), 0)
  expect_lt(width(4), width(2))
  expect_lt(width(2), width(2, alpha = 0.001))
})

test_that("a ramp between two levels is one drift, from its start to its end", {
  withr::local_seed(1)
  level <- c(rep(100, 60), seq(100, 130, length.out = 60), rep(130, 60))
  shifts <- find_shifts(simulate_history(50, level))
  expect_gte(mean(tapply(shifts$shape == "drift", shifts$app, all)), 0.8)
  drifts <- shifts[shifts$shape == "drift", ]
  expect_lt(abs(median(drifts$index_low) - 61), 6)
  expect_lt(abs(median(drifts$index_high) - 120), 6)
  expect_equal(median(drifts$estimate), 30, tolerance = 0.05)
})

test_that("two clear steps in one direction are not taken for a drift", {
  withr::local_seed(1)
  level <- rep(c(100, 115, 130), each = 40)
  shifts <- find_shifts(simulate_history(50, level))
  expect_setequal(shifts$shape, "step")
  expect_equal(sum(shifts$index %in% c(41, 81)), 100)
})

test_that("a fall too young to be a level is not dated earlier", {
  withr::local_seed(1)
  for (age in 2:5) {
    # The runs before the fall are a little low, which draws the cut to them.
    level <- rep(c(200, 197, 120), c(24, 4, age))
    shifts <- quietly(find_shifts(simulate_history(100, level)))
    large <- shifts[shifts$estimate < -5, ]
    expect_equal(large$index, rep(29L, if (age == 5) nrow(large) else 0))
  }
  expect_gt(nrow(large), 90)
  expect_message(
    find_shifts(simulate_history(20, head(level, -1))),
    "stand apart"
  )
})

test_that("no shift is worse or better while its interval holds zero", {
  withr::local_seed(1)
  level <- rep(c(100, 150, 100), c(20, 3, 20))
  shifts <- quietly(find_shifts(simulate_history(300, level), alpha = 0.3))
  holds_zero <- shifts$conf.low <= 0 & shifts$conf.high >= 0
  expect_gt(sum(holds_zero), 0)
  expect_equal(shifts$verdict == "inconclusive", holds_zero)
})

test_that("shifts within the tolerance are left out, and counted", {
  runs <- data.frame(value = rep(c(100, 100.5, 110), each = 20))
  expect_message(shifts <- find_shifts(runs), "Left out 1 shift within")
  expect_equal(shifts$index, 41)
  expect_equal(find_shifts(runs, tolerance = 0)$index, c(21, 41))
})

test_that("every shift of a long alternating series is found", {
  withr::local_seed(1)
  level <- rep(c(100, 120), each = 50, times = 50)
  shifts <- quietly(find_shifts(simulate_history(3, level)))
  expect_equal(shifts$index, rep(seq(51, 4951, 50), 3))
})

test_that("a shift names the event before it, and the plot marks that", {
  runs <- nightly(rep(c(100, 110), each = 20))
  events <- data.frame(
    time = as.Date("2026-01-19") + c(0, 5),
    label = c("BIOS", "MPI")
  )
  shifts <- find_shifts(runs, events = events)
  expect_equal(shifts$event, "BIOS")
  expect_output(print(shifts, width = 100), "BIOS, 2026-01-19")
  labels <- function(...) {
    plot <- plot_history(runs, shifts = shifts, ...)
    unlist(lapply(ggplot2::ggplot_build(plot)$data, `[[`, "label"))
  }
  expect_setequal(labels(), c("+10.0%", "BIOS"))
  expect_setequal(labels(events = events), c("+10.0%", "BIOS", "MPI"))
})

test_that("a large step is found in a few runs, near either end", {
  withr::local_seed(1)
  for (before in c(3, 7)) {
    value <- rep(c(100, 130), c(before, 10 - before)) + rnorm(10)
    shift <- find_shifts(nightly(value), min_runs = 3)
    expect_equal(shift$index, before + 1)
    expect_equal(shift$estimate, 30, tolerance = 0.1)
  }
  expect_message(none <- find_shifts(nightly(value)), "stand apart")
  expect_output(print(none), "too few to tell")
})

test_that("a shift names the labels that are new at its first run", {
  runs <- data.frame(
    build = 1001:1040,
    commit = sprintf("c%03x", 1:40),
    kernel = rep(c("5.14", "6.1"), c(10, 30)),
    joules = 1:40 * 1.5,
    value = rep(c(100, 110), each = 20)
  )
  expect_equal(
    find_shifts(runs)$note,
    "New at that run: build 1021, commit c015."
  )
})

test_that("a spell of slow runs that vary widely is found", {
  withr::local_seed(1)
  value <- exp(0.1 * correlated_noise(200, 50, 0.3))
  value[101:118, ] <- value[101:118, ] * exp(runif(900, 0.4, 2))
  shifts <- subset(quietly(find_shifts(nightly(value))), verdict == "worse")
  # Whitening the raw values, and not their logarithms, finds 32 of the 50.
  expect_gte(length(unique(shifts$app[abs(shifts$index - 101) < 3])), 45)
})
