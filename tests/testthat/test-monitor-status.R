# Simulated nights at these levels, with 2% noise.
status_at <- function(level, series = 1, ..., unit = "s") {
  noise <- 0.02 * correlated_noise(length(level), series)
  runs <- nightly(level * (1 + noise), unit)
  quietly(current_status(runs, ..., machine = FALSE))
}

share_of <- function(status, level) {
  mean(status_at(level, 400)$status == status)
}

test_that("losses, recoveries and steady series are told apart", {
  withr::local_seed(1)
  expect_gte(share_of("worse", rep(c(100, 108), each = 30)), 0.95)
  expect_gte(share_of("recovered", rep(c(100, 108, 100), each = 20)), 0.85)
  expect_gte(share_of("worse", rep(c(100, 130), c(57, 3))), 0.9)
  expect_lt(share_of("worse", rep(100, 60)), 0.05)
})

test_that("steps and drift add up, and are dated from the first", {
  withr::local_seed(1)
  steps <- status_at(rep(c(100, 120, 144), each = 20), 100)
  expect_equal(median(steps$estimate), 44, tolerance = 0.02)
  expect_gte(covered(steps, 44), 0.9)
  expect_equal(median(steps$time_start), at_utc("2026-01-21"))
  expect_gte(mean(steps$shape == "steps"), 0.9)

  drift <- status_at(seq(100, 115, length.out = 60), 100)
  expect_setequal(drift$status, "worse")
  expect_equal(median(drift$estimate), 15, tolerance = 0.1)
  expect_gte(mean(drift$shape == "drift"), 0.7)
})

test_that("a loss that only eased is still worse", {
  withr::local_seed(1)
  eased <- status_at(rep(c(100, 130, 110), each = 20))
  expect_equal(eased$status, "worse")
  expect_equal(c(eased$estimate, eased$peak), c(10, 30), tolerance = 0.1)
  expect_equal(eased$index_start, 21)

  again <- status_at(rep(c(100, 130, 100, 120), each = 20))
  expect_equal(again$index_start, 61)
  over <- status_at(rep(c(100, 130, 100), each = 20))
  expect_equal(c(over$index_start, over$index_back), c(21, 41))
  expect_match(
    over$gate_reason,
    "level since 2026-02-10, .*\\+[23]\\d.* from 2026-01-21"
  )
})

test_that("a series is not recovered while its runs allow the whole loss", {
  levels <- c(rep(100:101, 15), rep(130:131, 10))
  withr::local_seed(1)
  wild <- rbind(matrix(levels, 50, 100), matrix(rlnorm(600, log(100), 0.2), 6))
  wild <- current_status(nightly(wild), tolerance = 1)
  open <- wild$conf.low < 0 &
    wild$conf.high > wild$peak &
    wild$peak > 0 &
    abs(wild$estimate) > 1
  expect_setequal(wild$status[which(open)], "unclear")
  gain <- current_status(nightly(c(levels[1:48], rep(100:101, 10)), "GB/s"))
  expect_output(print(gain), "recovered.*has lost that gain")
})

test_that("the levels are trimmed geometric means, as in find_shifts()", {
  withr::local_seed(1)
  value <- rlnorm(60, rep(log(c(200, 100)), each = 30), 0.02)
  runs <- nightly(value, "GB/s")
  status <- current_status(runs)
  level <- function(x) exp(mean(log(x), trim = 0.1))
  expect_equal(status$level_reference, level(head(value, 30)))
  expect_equal(status$level_now, level(tail(value, 30)))
  expect_equal(status$status, "worse")
  same <- c("estimate", "conf.low", "conf.high")
  expect_equal(tidy(status)[same], tidy(find_shifts(runs))[same])
})

test_that("direction, tolerance, zeros and noise-free values are handled", {
  status <- function(value, unit = "s", ...) {
    quietly(current_status(nightly(value, unit), ...))
  }
  step <- rep(c(100, 110), c(20, 19))
  expect_equal(status(step, "MB/s")$status, "better")
  expect_equal(status(step, "widgets")$status, "changed")
  expect_equal(status(step, tolerance = 10)$status, "steady")
  expect_equal(status(rep(c(100, 100.7, 101.4), each = 20))$estimate, 1.4)
  expect_equal(status(rep(c(4, 0), each = 20), "MB/s")$estimate, -100)
  expect_equal(status(rep(c(0, 4), c(20, 19)), "MB/s")$status, "better")
  expect_equal(status(rep(5, 40))$level_now, 5)
  both <- status(cbind(step, step), tolerance = c(1, `1` = 20))
  expect_equal(both$status, c("steady", "worse"))
})

test_that("the last nights count: one is a doubt, and three are a loss", {
  withr::local_seed(1)
  nights <- lapply(1:3, \(bad) status_at(rep(c(100, 200), c(40, bad))))
  nights <- vctrs::list_unchop(lapply(nights, tidy))
  expect_equal(nights$status, c("unclear", "unclear", "worse"))
  expect_equal(nights$gate_status, c(3, 3, 1))
  expect_equal(nights$n_now[3], 3)
  past <- status_at(rep(c(100, 200, 100), c(40, 1, 1)))
  expect_equal(past$gate_status, 0)
  expect_equal(status_at(c(rep(100, 40), 150, 900, 300))$status, "worse")
  expect_equal(status_at(rep(c(100, 200), c(6, 3)))$status, "worse")
})

test_that("a reference accepts a change, and not the next one", {
  withr::local_seed(1)
  accepted <- function(level, date) status_at(level, reference = date)
  for (date in c("2026-01-20", "2026-01-21", "2026-02-01")) {
    second <- accepted(rep(c(100, 120, 144), each = 20), date)
    expect_equal(second$estimate, 20, tolerance = 0.1)
    expect_equal(second$index_start, 41)
  }
  fresh <- accepted(rep(c(100, 150), c(40, 4)), "2026-02-13")
  expect_equal(fresh$status, "steady")
  expect_equal(fresh$level_reference, 150, tolerance = 0.03)
  drift <- current_status(nightly(100 * 1.01^(0:99)), reference = "2026-02-17")
  expect_equal(drift$estimate, 100 * (1.01^50 - 1), tolerance = 0.05)

  expect_refused(accepted(1:20, "soon"), "one date or time", "argument")
  expect_refused(
    current_status(data.frame(value = 1:20), reference = "2026-01-01"),
    "needs the runs' times"
  )
})

test_that("silent and young series are named, and the gate says why", {
  runs <- nightly(matrix(100:101, 40, 3))
  runs <- runs[-c(71:80, 81:115), ]
  status <- current_status(runs)
  expect_equal(status$status, c("steady", "silent", "too young"))
  expect_equal(status$gate_status, c(0, 3, 0))
  expect_match(status$gate_reason[2], "last good run was on 2026-01-30")
  expect_equal(current_status(runs[runs$app == 3, ])$gate_status, 3)
  expect_equal(
    unlist(glance(status)[c("n_series", "n_silent", "n_young")]),
    c(n_series = 3, n_silent = 1, n_young = 1)
  )
})

test_that("the command leads with the worst series, and gates on it", {
  value <- cbind(
    100:101,
    rep(c(100, 110), each = 20),
    rep(c(100, 150), each = 20)
  )
  path <- runs_file(nightly(value))
  events <- local_file(c("time,label", "2026-01-20,BIOS"))
  status <- function(...) {
    shell("status", path, "--fail-on-worse", "--until=2026-02-09", ...)
  }
  result <- status("--events", events)
  expect_equal(result$status, 1)
  expect_match(result$output[1], "2 of 3 series are worse now: 3 \\(\\+50.0%")
  expect_contains(result$output, "# The others: 1 steady.")
  rows <- grep("^\\d", result$output, value = TRUE)
  expect_match(rows[1], "^3 +worse +\\+50.0% .*2026-01-21")
  expect_match(result$output, "BIOS", all = FALSE)
  expect_lte(max(nchar(result$output)), 80)
  expect_equal(status("--reference=2026-01-21")$status, 0)
  expect_equal(shell("status", path)$status, 0)
  csv <- read.csv(text = status("--format=csv")$output)
  expect_equal(csv$estimate, c(0, 10, 50))
})

test_that("the plot shows each change, worst first", {
  value <- cbind(rep(c(100, 110), each = 20), rep(c(100, 150), each = 20), 100)
  plot <- autoplot(quietly(current_status(head(nightly(value), 85))))
  expect_draws(plot)
  expect_equal(drawn(plot, "point")$x, c(50, 10, NA))
})

test_that("a gain that has held for 20 runs is the new reference", {
  withr::local_seed(1)
  status <- \(levels, nights, ...) status_at(rep(levels, nights), ...)
  expect_equal(status(c(200, 100), c(15, 19))$status, "better")
  expect_equal(status(c(200, 100), c(15, 20))$status, "steady")
  lost <- status(c(200, 100, 180), c(15, 55, 20))
  expect_equal(c(lost$estimate, lost$index_start), c(80, 71), tolerance = 0.03)
  rate <- status(c(100, 200, 150), c(15, 55, 20), unit = "GB/s")
  expect_equal(rate$estimate, -25, tolerance = 0.05)
  # A loss does not become the reference, however short the first level was.
  expect_equal(status(c(100, 120), c(8, 80))$status, "worse")
  accepted <- status(c(200, 100, 180), c(15, 55, 20), reference = "2026-03-12")
  expect_equal(accepted$status, "steady")
  expect_refused(
    status(100, 20, reference = "2026-02-20"),
    "after the newest",
    "argument"
  )
})

test_that("a small shift is measured, and counted in the headline", {
  status <- current_status(nightly(rep(c(100, 103), each = 30) + 0:1 / 10))
  expect_equal(c(status$gate_status, round(status$estimate)), c(0, 3))
  expect_output(
    print(status),
    "1 shifted by less than the tolerance.*newest good run was on 2026-03-01"
  )
})

test_that("a failed newest run counts, unless failures are usual", {
  gate <- function(failed, nights = 40) {
    runs <- nightly(rep_len(100:101, nights), success = !1:nights %in% failed)
    quietly(current_status(rbind(
      runs,
      transform(runs, app = 2, success = TRUE)
    )))$status[1]
  }
  expect_equal(
    c(gate(40), gate(39), gate(c(1:8 * 4, 40))),
    c("unclear", "steady", "steady")
  )
  expect_equal(c(gate(6, 6), gate(5, 5)), c("unclear", "too young"))
})

test_that("a young series' newest runs are checked from its sixth on", {
  status <- \(n) current_status(nightly(c(rep_len(100:101, n - 1), 200)))$status
  expect_equal(c(status(5), status(6)), c("too young", "unclear"))
})

test_that("the command judges silence by the clock, or by --until", {
  gate <- function(value, ...) {
    shell("status", runs_file(nightly(value)), "--fail-on-worse", ...)$status
  }
  steady <- rep(100:101, 20)
  expect_equal(gate(steady), 3)
  expect_equal(gate(steady, "--until=2026-02-10"), 0)
  expect_equal(gate(steady, "--until=2026-03-10"), 3)
  expect_equal(gate(steady, "--until=3 days"), 0)
  expect_equal(gate(c(steady, 2 * steady)), 1)
})

test_that("failures of long ago do not excuse the newest run's", {
  runs <- nightly(100 + sin(1:90))
  runs$success <- !seq_len(90) %in% c(1:11, 90)
  expect_equal(quietly(current_status(runs))$gate_status, 3)
})

test_that("strays that are usual, over or accepted seldom hold the gate", {
  withr::local_seed(1)
  passing <- function(factor, ...) {
    runs <- nightly(factor * exp(0.02 * correlated_noise(200, 1000)))
    mean(current_status(runs, machine = FALSE, ...)$gate_status == 0)
  }
  expect_gte(passing(1.6^(runif(2e5) < 0.05)), 0.85)
  expect_gte(passing(1.6^(1:200 %in% 174:175)), 0.98)
  last <- max(nightly(1:200)$time)
  expect_gte(passing(2^(1:200 > 180 & 1:200 %% 3 == 0), reference = last), 0.95)
})

test_that("an old stray, a quiet week or a tiny shift hides no doubling", {
  withr::local_seed(1)
  night <- 1:90
  factors <- cbind(
    2^(night %in% c(10, 80, 89)),
    3^(night %in% c(62, 66, 69, 73, 75, 79, 82)),
    2^(night %in% c(66, 73, 80, 87)) * 0.97^(night > 80)
  )
  runs <- nightly(100 * factors * rnorm(270, 1, 0.001))
  expect_equal(current_status(runs)$status, rep("unclear", 3))
  targets <- compare_targets(runs, data.frame(value = 120))
  expect_equal(targets$verdict, rep("unclear", 3))
})

test_that("a small gain hides no fresh loss", {
  withr::local_seed(1)
  runs <- nightly(rep(c(100, 96, 108.5), c(60, 12, 2)) * rnorm(74, 1, 0.003))
  expect_equal(current_status(runs)$status, "unclear")
})

test_that("no shift, large or small, hides a loss that comes and goes", {
  withr::local_seed(1)
  night <- 1:90
  weekly <- 2^(night > 45 & night %% 7 == 3)
  factors <- cbind(
    weekly * 0.9^(night > 53),
    weekly * 0.88^(night > 82),
    weekly * 0.95^(night > 39) * 1.03^(night > 67),
    # Each of these spells is long enough to be a level.
    3^(night > 40 & night %% 18 %in% 1:7)
  )
  runs <- nightly(100 * factors * rnorm(360, 1, 0.005))
  status <- current_status(runs)
  expect_equal(status$status, rep("unclear", 4))
  expect_match(status$doubt, "come and gone")
  expect_match(status$doubt[1], "newest 39 runs.* \\+(99|10[0-3])\\.")
  targets <- compare_targets(runs, data.frame(value = 120))
  expect_equal(targets$verdict, rep("unclear", 4))
})

test_that("spells count only while they are new, and have not stopped", {
  shown <- \(...) max(new_spells(1:100 %in% c(...), 100), 0)
  expect_equal(shown(3, 10), 10)
  expect_equal(shown(3:10), 0)
  expect_equal(shown(12, 15), 0)
  expect_equal(shown(12, 15, 24), 24)
  expect_equal(shown(3, 40), 0)
  expect_equal(shown(19, 21, 65), 0)
  expect_equal(shown(3, 10, 50), 10)
  # Long pauses between the spells do not make the earlier ones usual.
  for (age in list(c(2, 9, 16, 51 + 7 * 0:14), 2 + 31 * 0:4)) {
    expect_equal(new_spells(1:365 %in% age, 365), age)
  }
  expect_equal(shown(seq(3, 100, 7)), 0)
})

test_that("earlier spells hide neither larger ones nor a relapse", {
  status <- \(factor) current_status(nightly(100 * factor))$status
  night <- 1:365
  wobble <- 1 + sin(night) / 200
  factor <- replace(wobble[1:90], c(5, 15, 25), 1.8)
  expect_equal(status(replace(factor, c(73, 80, 87), 10)), "unclear")
  is_slow <- (night < 100 | night > 335) & night %% 7 == 3
  expect_equal(status(wobble * 2^is_slow), "unclear")
})
