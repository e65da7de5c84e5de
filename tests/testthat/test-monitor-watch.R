# These tests are of the rules for single series, down to small shifts.
watch <- function(value, ..., unit = "s", tolerance = 1) {
  runs <- nightly(value, unit)
  quietly(watch_runs(runs, ..., tolerance = tolerance, machine = FALSE))
}

share_shifted <- function(value, ...) {
  alarms <- watch(value, ...)
  length(unique(alarms$app[alarms$kind == "shift"])) / ncol(value)
}

test_that("few steady series have a false shift in a year", {
  withr::local_seed(1)
  expect_lte(share_shifted(100 + 2 * correlated_noise(365, 1000)), 0.065)
  expect_lte(share_shifted(100 + 2 * correlated_noise(365, 1000, 0.6)), 0.11)
  expect_lte(share_shifted(100 + exp(correlated_noise(365, 1000))), 0.065)
})

test_that("rounding and constant stretches raise nothing", {
  withr::local_seed(1)
  noise <- correlated_noise(365, 100)
  expect_equal(nrow(watch(round(10 + 0.2 * noise))), 0)
  expect_equal(nrow(watch(5 * round(20 + 0.2 * noise), unit = "MB/s")), 0)
  expect_lte(share_shifted(round(10 + noise)), 0.065)
  expect_equal(nrow(watch(rep(5, 2000))), 0)
  expect_equal(nrow(watch(rep(0, 60), unit = "errors")), 0)
  expect_equal(watch(c(rep(5, 40), 15))$estimate, 200)
  expect_equal(watch(rep(c(5, 6), c(40, 60)))$index_start, 41)
})

test_that("a step of 2 sd is reported soon, once, and at its size", {
  withr::local_seed(1)
  alarms <- watch(rep(c(100, 104), each = 100) + 2 * correlated_noise(200, 400))
  alarms <- alarms[alarms$index > 100, ]
  first <- alarms[!duplicated(alarms$app), ]
  expect_gte(nrow(first), 396)
  expect_lte(nrow(alarms), 1.04 * nrow(first))
  expect_lte(median(first$index - 100), 8)
  expect_equal(median(first$index_start), 101)
  expect_equal(median(first$estimate), 4, tolerance = 0.1)
})

test_that("the CUSUM is the one that the help page describes", {
  first_alarm <- function(x) {
    z <- vapply(
      seq_along(x),
      function(t) {
        scores <- qnorm(seq_len(t) / (t + 1))
        if (t == 1) {
          0
        } else {
          qnorm(rank(x[1:t])[t] / (t + 1)) / sqrt(mean(scores^2))
        }
      },
      0
    )
    sums <- c(0, 0)
    for (t in 31:length(x)) {
      m <- max(30, t - 20)
      rho <- acf(z[1:m], 1, plot = FALSE)$acf[2] + 1 / m + 0.5 / sqrt(m)
      rho <- min(max(rho, 0), 0.8)
      e <- (z[t] - rho * z[t - 1]) / sqrt(1 - rho^2)
      sums <- pmax(0, sums + c(e, -e) - 0.5)
      if (any(sums > 7.1)) {
        return(t)
      }
    }
  }
  withr::local_seed(1)
  step <- outer(rep(0:1, each = 60), rep(c(-5, 5), 4))
  value <- round(100 + step + 2 * correlated_noise(120, 8, 0.2), 1)
  alarms <- watch(value)
  expect_equal(
    alarms$index[!duplicated(alarms$app)],
    apply(value, 2, first_alarm)
  )
})

test_that("a very slow run is a spike that night, whatever came before", {
  withr::local_seed(1)
  value <- 100 + 2 * correlated_noise(90, 200)
  value[c(1, 25, 90), ] <- 3 * value[c(1, 25, 90), ]
  value[25, 1:100] <- value[25, 1:100] / 3
  value[1, 101:200] <- value[1, 101:200] / 3
  spikes <- subset(watch(value), kind == "spike")
  expect_equal(as.vector(table(spikes$index)), c(100, 200))
  expect_equal(median(spikes$estimate), 200, tolerance = 0.02)

  steady <- value[2:24, 1]
  expect_equal(nrow(watch(c(steady, 30))), 0)
  expect_equal(watch(c(steady, 30), unit = "MB/s")$verdict, "worse")
  expect_equal(watch(c(steady, 0), unit = "MB/s")$estimate, -100)
  expect_equal(watch(c(steady, 30), unit = "widgets")$verdict, "changed")
  expect_equal(watch(c(steady, 300) - 200)$verdict, "worse")
  expect_equal(nrow(watch(c(steady, rep(0, 30)))), 0)
  twice <- cbind(c(steady, 300), c(steady, 300))
  expect_equal(watch(twice, tolerance = c(`1` = 250))$app, 2)
})

test_that("a large fall is a spike, then a shift, and the watch goes on", {
  withr::local_seed(1)
  level <- rep(c(200, 120, 40, 120, 200), c(100, 6, 1, 5, 30))
  alarms <- watch(level * rnorm(142, 1, 0.01), unit = "GB/s")
  expect_equal(alarms$kind, c("spike", "shift", "spike", "shift"))
  expect_equal(alarms$index, c(101, 103, 107, 115))
  expect_equal(alarms$index_start, c(101, 101, 107, 113))
  expect_equal(alarms$estimate, c(-40, -40, -66.7, 66.7), tolerance = 0.03)
  expect_equal(alarms$verdict, c("worse", "worse", "worse", "better"))
})

test_that("shifts within the tolerance are not reported until they add up", {
  withr::local_seed(1)
  value <- rep(c(100, 100.7, 101.4), each = 80) + rnorm(240, 0, 0.05)
  expect_equal(nrow(watch(value[1:160])), 0)
  expect_equal(watch(value)$estimate, 1.4, tolerance = 0.1)
  shifts <- subset(watch(value, tolerance = 0.5), kind == "shift")
  expect_equal(shifts$index_start, c(81, 161))
})

test_that("adding runs never changes an earlier shift or spike", {
  withr::local_seed(1)
  value <- replicate(30, {
    level <- rep(100 * exp(rnorm(6, 0, 0.2)), each = 40)
    noise <- rt(240, 2) * sample(c(0.2, 2, 5), 1)
    value <- round(level + noise, sample(0:2, 1))
    replace(value, sample(240, 3), c(NA, 0, -5))
  })
  runs <- nightly(value, "MB/s", system = rep(c("a", "b"), each = 15 * 240))
  all <- tidy(quietly(watch_runs(runs[sample(nrow(runs)), ])))
  expect_gt(min(table(all$kind)), 30)
  for (night in as.list(sample(unique(runs$time), 12))) {
    so_far <- tidy(quietly(watch_runs(runs[runs$time <= night, ])))
    earlier <- all[all$time <= night, ]
    # Runs that fail nearby may take the verdict from a gain.
    fixed <- setdiff(names(all), c("verdict", "note"))
    expect_identical(so_far[fixed], earlier[fixed], ignore_attr = TRUE)
    expect_equal(so_far$verdict == "worse", earlier$verdict == "worse")
  }
})

test_that("batches of whole series give the same alarms and shifts", {
  withr::local_seed(1)
  runs <- nightly(rep(c(100, 120), each = 50) + correlated_noise(100, 6))
  runs <- runs[runs$app != 2 | runs$time < "2026-03-20", ]
  stored <- routes$database(runs, environment())
  alarms <- tidy(watch_runs(stored))
  expect_contains(alarms$kind, c("shift", "spike", "silent"))
  expect_equal(alarms, tidy(watch_runs(runs)))
  expect_equal(tidy(find_shifts(stored)), tidy(find_shifts(runs)))
})

test_that("a series that stops is named, and is new on one night", {
  runs <- nightly(matrix(100, 60, 2))
  runs <- runs[runs$app == 1 | runs$time <= at_utc("2026-02-19"), ]
  silent <- watch_runs(runs)
  expect_equal(silent$app, 2)
  expect_equal(silent$kind, "silent")
  expect_equal(silent$time_start, at_utc("2026-02-19"))
  expect_equal(silent$time, at_utc("2026-02-23"))
  new <- vapply(
    at_utc("2026-02-20") + 86400 * 0:8,
    function(night) {
      nrow(watch_runs(runs[runs$time <= night, ], since = "1 day"))
    },
    0
  )
  expect_equal(new, c(0, 0, 0, 1, 0, 0, 0, 0, 0))
})

test_that("weekends, weekly runs and one-off tests are no silence", {
  days <- at_utc("2026-01-05") + 86400 * 0:69
  weekdays <- days[0:69 %% 7 < 5]
  times <- list(
    nightly = days,
    weekdays = weekdays,
    office = rep(weekdays, each = 8) + 3600 * 9:16,
    weekly = days[0:69 %% 7 == 0],
    once = days[1] + 60 * 1:50
  )
  runs <- tibble(
    app = rep(names(times), lengths(times)),
    time = do.call(c, unname(times)),
    value = 1
  )
  for (night in days[63:70] + 3600 * 8) {
    expect_equal(nrow(quietly(watch_runs(runs[runs$time <= night, ]))), 0)
  }
})

test_that("young series are counted", {
  runs <- data.frame(app = rep(1:3, c(20, 30, 31)), value = 1)
  expect_message(alarms <- watch_runs(runs), "2 of 3 series, which have too")
  expect_equal(glance(alarms)$n_series, 3)
  expect_equal(glance(alarms)$n_young, 2)
  expect_output(print(alarms), "No alarm")
  expect_named(alarms, c("app", alarms_shape$columns))
  expect_equal(glance(watch(NA))$n_young, 1)
})

test_that("a slow job is one run, however many values it gave", {
  withr::local_seed(1)
  level <- rep(c(rnorm(40, 100, 2), 103), each = 20)
  runs <- data.frame(job = rep(1:41, each = 20), value = rnorm(820, level, 0.1))
  expect_message(alarms <- watch_runs(runs), "count as one")
  expect_equal(nrow(alarms), 0)
  runs$value[801:820] <- 300
  expect_equal(quietly(watch_runs(runs))$index, 801)
})

test_that("since counts back from the newest run, or starts at a time", {
  value <- c(rep(100:101, 20), 300, 100)
  count <- function(since, ...) nrow(watch(value, since = since, ...))
  expect_equal(count("1 day"), 0)
  expect_equal(count("25 hours"), 1)
  expect_equal(count(as.difftime(1, units = "weeks")), 1)
  expect_equal(count(as.Date("2026-02-10")), 1)
  expect_equal(count("2026-02-10", tz = "America/Chicago"), 0)
  for (bad in list(1, 0, "soon", NA, c("1 day", "2 days"))) {
    expect_refused(count(bad), "length of time", "argument")
  }
  expect_refused(watch_runs(data.frame(value), since = "1 day"), "times")
})

test_that("alarms on one system within a few days are one incident", {
  value <- matrix(100:101, 60, 4)
  value[cbind(c(40, 42, 50, 41), 1:4)] <- 300
  runs <- nightly(value, system = rep(c("a", "b"), c(180, 60)))
  events <- data.frame(
    time = c("2026-02-11", "2026-02-01", "2026-02-08", "2026-02-11"),
    label = c("kernel", "power", "firmware", "MPI"),
    system = c("a", NA, "b", NA)
  )
  alarms <- watch_runs(runs, events = events)
  expect_equal(
    format(alarms$incident),
    paste0("2026-02-", c("09", "09", "19", "10"))
  )
  expect_equal(
    alarms$event,
    c("power", "kernel; MPI", "kernel; MPI", "firmware")
  )
  expect_equal(glance(alarms)$n_incidents, 3)
  expect_output(
    print(alarms),
    "4 alarms: 4 worse, in 3 incidents .dates in UTC"
  )
  expect_s3_class(dplyr::filter(alarms, system == "b"), "perfshift_alarms")

  events$system[1] <- "c"
  expect_message(watch_runs(runs, events = events), "\"c\" are not used")
  expect_refused(watch_runs(runs, events = events[-2]), "no column label")
  events$time[3] <- NA
  expect_refused(watch_runs(runs, events = events), "row 3")
})

test_that("alarms and events are drawn where they happened", {
  runs <- nightly(c(rep(100:101, 20), 300, 100))
  alarms <- watch_runs(
    runs,
    events = data.frame(time = "2026-02-08", label = "MPI")
  )
  plots <- list(plot_alarms(alarms, runs), autoplot(alarms))
  for (plot in plots) {
    expect_draws(plot)
    expect_equal(drawn(plot, "linerange")$xmax, as.double(runs$time[41]))
    expect_equal(drawn(plot, "vline")$xintercept, as.double(runs$time[39]))
  }
  expect_equal(drawn(plots[[1]], "linerange")$y, 300)
  zoned <- watch_runs(runs, tz = "Asia/Tokyo")
  events <- data.frame(time = "2026-02-08", label = "MPI")
  expect_silent(plot_alarms(zoned, runs, events = events))
  untimed <- runs["value"]
  expect_draws(plot_alarms(watch_runs(untimed), untimed))
  expect_refused(plot_alarms(alarms[0, ]), "no alarm")
  expect_refused(plot_alarms(alarms, transform(runs, app = 2L)), "lacks")
})

test_that("Cori's fall of 11 August is reported within three runs", {
  path <- shared_path("samples", "tables", "nersc-alcf-daily-io.csv")
  runs <- quietly(read_runs(path))
  alarms <- watch_runs(runs, by = c("system", "app", "op", "access"))
  fall <- subset(alarms, system == "cori-knl" & app == "ior" & op == "read")
  expect_equal(format_day(fall$time_start), "2017-08-11")
  expect_lte(fall$index - fall$index_start, 2)
  expect_lt(fall$estimate, -80)
})

test_that("a doubling in a young series is a shift on its third night", {
  withr::local_seed(1)
  for (noise in c(0.02, 0.05)) {
    level <- rep(c(100, 200), c(10, 110))
    alarms <- watch(level * (1 + noise * correlated_noise(120, 200)))
    found <- subset(alarms, kind == "shift" & index_start == 11)
    expect_gte(sum(found$index == 13 & found$verdict == "worse"), 180)
  }
  expect_equal(watch(rep(c(100, 200), c(10, 3)))$estimate, 100)
  expect_equal(watch(c(500, rep(100:101, 5), 200:202))$index_start, 12)
})

test_that("an alarm is new when its run has ended", {
  runs <- nightly(cbind(c(rep(100:101, 20), 900, 100), 100))
  runs$time_end <- runs$time + 36 * runs$value
  # The job runs at 07:00, when the slow run has two hours to go.
  new_on <- function(day) {
    ended <- runs$time_end < at_utc(day) + 7 * 3600
    watch_runs(runs[ended, ], since = "1 day")
  }
  expect_equal(nrow(new_on("2026-02-10")), 0)
  late <- new_on("2026-02-11")
  expect_equal(late$time, at_utc("2026-02-10"))
  expect_equal(late$time_end, at_utc("2026-02-10") + 9 * 3600)
})

test_that("a run dated in the future is named, and hides nothing", {
  runs <- nightly(cbind(c(rep(100:101, 20), 300), 100))
  runs$time[50] <- at_utc("2999-01-15")
  expect_message(
    alarms <- watch_runs(runs, since = "1 day"),
    "1 run dated in the future.*app 2.*2999-01-15"
  )
  expect_equal(alarms$kind, "spike")
  status <- quietly(current_status(runs))
  expect_equal(status$n_runs, c(41, 40))
  expect_match(status$gate_reason[2], "dated in the future")

  runs$time[50] <- Sys.time() + 86400
  expect_no_message(watch_runs(runs), class = "perfshift_message_future")
})

test_that("the series that were watched follow a filter", {
  alarms <- watch(cbind(c(rep(100:101, 20), 300), 100, 100))
  expect_equal(glance(alarms)$n_series, 3)
  expect_equal(glance(dplyr::filter(alarms, app == 1))$n_series, 1)
  expect_equal(glance(dplyr::filter(alarms, kind == "spike"))$n_series, 3)
})
