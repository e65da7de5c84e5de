# Simulated: 20 series of all sizes with 1% noise, of which half are rates. They
# cost `level` times their usual on each night.
suite <- function(level, noise = 0.01, series = 20) {
  cost <- level * exp(noise * correlated_noise(length(level), series))
  runs <- nightly(cost, system = "alpha")
  is_rate <- runs$app %% 2 == 0
  runs$value <- 10 * runs$app * ifelse(is_rate, 1 / runs$value, runs$value)
  runs$unit[is_rate] <- "GB/s"
  runs
}
loss <- rep(c(1, 1.02), c(45, 15))

test_that("a day's value is the typical series' cost against its usual", {
  runs <- suite(loss, noise = 0)
  machine <- summarise_machine(runs)
  expect_equal(machine$value, 100 * loss)
  expect_equal(machine$time, runs$time[1:60])

  # A few slow series, or many runs of one, do not move it.
  slow <- runs$app %in% c(1, 3, 5) & runs$time > runs$time[20]
  runs$value[slow] <- 3 * runs$value[slow]
  many <- rbind(runs, runs[rep(which(runs$app == 1), 50), ])
  expect_equal(summarise_machine(many)$value, 100 * loss)

  two <- rbind(runs, transform(suite(rev(loss), 0), system = "beta"))
  expect_equal(summarise_machine(two)$value, 100 * c(loss, rev(loss) / 1.02))
  weeks <- summarise_machine(runs, every = "week", tz = "Asia/Tokyo")
  expect_setequal(format(weeks$time, "%u %R", tz = "Asia/Tokyo"), "1 00:00")
  expect_error(summarise_machine(runs[runs$app < 5, ]), "5 series")
  expect_error(summarise_machine(runs[names(runs) != "time"]), "time")
})

test_that("series that join a slow machine do not make it recover", {
  level <- rep(c(1, 1.05), c(20, 100))
  runs <- suite(level, noise = 0, series = 30)
  night <- rep(1:120, 30)
  kept <- ifelse(runs$app <= 10, night <= 60, night > 30 + runs$app)
  expect_equal(summarise_machine(runs[kept, ])$value, 100 * level)
})

test_that("later days change no earlier value, in any order of the rows", {
  withr::local_seed(1)
  runs <- suite(loss, noise = 0.05)
  runs <- runs[sample(nrow(runs), 800), ]
  whole <- summarise_machine(runs)
  for (days in c(3, 8, 31, 50)) {
    part <- summarise_machine(runs[runs$time <= whole$time[days], ])
    expect_equal(part, whole[seq_len(days), ])
  }
})

test_that("status, watch and the report lead with a loss that all share", {
  withr::local_seed(1)
  runs <- suite(loss)
  status <- current_status(runs)
  expect_equal(status$whole_machine, 1:21 == 1)
  expect_equal(status$gate_status, rep(1:0, c(1, 20)))
  expect_equal(status$estimate[1], 2, tolerance = 0.15)
  expect_equal(glance(status)$n_series, 20)
  expect_match(
    capture.output(status)[1],
    "^# The whole machine is worse: \\+\\d.\\d% since 2026-02-15"
  )
  expect_equal(tidy(current_status(runs, machine = FALSE)), tidy(status)[-1, ])
  expect_draws(autoplot(status))

  events <- data.frame(time = "2026-02-15 09:00", label = "patch")
  alarms <- watch_runs(runs, events = events)
  expect_equal(c(alarms$app, alarms$event), c(NA, "patch"))
  expect_lte(alarms$index, 50)
  expect_equal(
    drawn(plot_alarms(alarms, runs), "point")$y,
    summarise_machine(runs)$value
  )

  report <- withr::local_tempfile(fileext = ".html")
  render_report(runs, report)
  page <- xml2::read_html(report)
  text <- \(path) xml2::xml_text(xml2::xml_find_first(page, path))
  expect_match(text("//p[@class='lead']"), "^\\s*The whole machine is worse")
  series <- jsonlite::fromJSON(text("//script[@id='report-data']"))$series
  values <- jsonlite::fromJSON(text("//script[@id='report-runs']"))$value
  expect_equal(series$label[21], "whole machine")
  expect_equal(
    values[series$start[21] + 1:60],
    summarise_machine(runs)$value,
    tolerance = 1e-6
  )
})

test_that("the series' alarms are one count, except the much larger ones", {
  withr::local_seed(1)
  runs <- suite(rep(c(1, 1.08), c(45, 15)))
  hit <- runs$app == 7 & runs$time >= runs$time[46]
  runs$value[hit] <- 1.5 * runs$value[hit]
  alarms <- watch_runs(runs)
  expect_setequal(alarms$app, c(NA, 1:20))
  for (lines in list(
    capture.output(alarms),
    shell("watch", runs_file(runs), "--since=30 days")$output
  )) {
    rows <- grep("^[^#]* (shift|spike) ", lines, value = TRUE)
    expect_equal(unique(gsub("^app |  .*", "", rows)), c("whole machine", "7"))
    expect_match(lines, "alarms of single series go with this one", all = FALSE)
  }
  all <- shell("watch", runs_file(runs), "--all")$output
  expect_length(grep("^[^#]* (shift|spike) ", all), nrow(alarms))
})

test_that("compare --machine gives one number, and heeds failures", {
  withr::local_seed(1)
  compare <- function(runs) {
    csv <- shell(
      "compare",
      runs_file(runs),
      "--at=2026-02-15",
      "--machine",
      "--format=csv"
    )
    read.csv(text = csv$output)
  }
  x <- compare(suite(loss))
  expect_equal(c(x$verdict, x$n_before, x$n_after), c("worse", 45, 15))
  expect_true(x$conf.low < 2 && 2 < x$conf.high && x$conf.high - x$conf.low < 1)

  runs <- suite(1 / loss)
  runs$success <- !(runs$app > 12 & runs$time >= runs$time[46])
  x <- compare(runs)
  expect_equal(
    c(x$verdict, x$gate_status, x$failed_after),
    c("inconclusive", 3, 120)
  )

  # Nothing ties the phases together if every series was replaced.
  runs <- suite(loss)
  runs$app <- runs$app + 100 * (runs$time >= runs$time[46])
  expect_equal(compare(runs)$gate_status, 3)
  expect_match(
    comparison_advice(compare_runs(simulate_runs(200, 3))),
    "summarise_machine",
    all = FALSE
  )
})

test_that("Prometheus names the machine, the file and the newest run", {
  runs <- suite(loss, noise = 0)
  files <- file.path(withr::local_tempdir(), c("cpu.prom", "gpu.prom"))
  gauges <- lapply(files, function(file) {
    shell("status", runs_file(runs), "--format=prometheus", "--output", file)
    grep("^perfshift", readLines(file), value = TRUE)
  })
  expect_equal(anyDuplicated(sub(" \\S+$", "", unlist(gauges))), 0)
  expect_match(gauges[[1]][1], 'output="cpu.prom".*scope="whole machine"} 1$')
  newest <- grep("newest_run", gauges[[1]], value = TRUE)
  expect_setequal(as.double(sub(".* ", "", newest)), as.double(max(runs$time)))
})

test_that("the machine is not steady after two bad days, or while all crash", {
  withr::local_seed(1)
  status <- current_status(suite(rep(c(1, 1.09), c(58, 2)), 0.005))
  expect_equal(status$gate_status, rep(c(3, 0), c(1, 20)))
  runs <- suite(rep(1, 60))
  runs$success <- runs$time < runs$time[59]
  expect_no_match(capture.output(quietly(current_status(runs)))[1], "steady")
})

test_that("a night's first few runs are not taken for the machine", {
  withr::local_seed(1)
  runs <- suite(rep(1, 60))
  tonight <- runs$time == max(runs$time)
  runs$value[tonight & runs$app < 12 & runs$unit == "s"] <- 2 *
    runs$value[tonight & runs$app < 12 & runs$unit == "s"]
  so_far <- runs[!tonight | (runs$app < 12 & runs$unit == "s"), ]
  expect_equal(watch_runs(so_far)$app, c(1, 3, 5, 7, 9, 11))
})

test_that("a series' second step is not folded into the machine's alarm", {
  withr::local_seed(1)
  runs <- suite(rep(c(1, 1.08), c(45, 15)), 0.003)
  hit <- runs$app == 3 & runs$time >= runs$time[52]
  runs$value[hit] <- 1.1 * runs$value[hit]
  expect_match(
    capture.output(watch_runs(runs)),
    "^(app )?3 .* shift ",
    all = FALSE
  )
})

test_that("compare --machine refuses to pass over a system", {
  runs <- rbind(suite(loss), transform(suite(loss, series = 4), system = "gpu"))
  result <- shell("compare", runs_file(runs), "--at=2026-02-15", "--machine")
  expect_equal(result$status, 2)
  expect_match(result$errors, "gpu.* has no day", all = FALSE)
  expect_match(result$errors, "'system!=gpu'", all = FALSE)
})

test_that("an alarm of a day with few runs is new on the next night", {
  withr::local_seed(1)
  runs <- suite(rep(c(1, 1.1), c(58, 2)), 0.003)
  day <- runs$time[59]
  alarms <- watch_runs(
    runs[runs$time != day | runs$app <= 6, ],
    since = "1 day"
  )
  expect_true(any(alarms$whole_machine & alarms$time == day))
})

test_that("one sweep does not speak for the whole machine", {
  withr::local_seed(1)
  nights <- as.Date("2026-01-01") + 0:59
  apps <- expand.grid(app = letters[1:8], size = NA, time = nights)
  sweep <- expand.grid(app = "osu", size = 2^(0:19), time = nights)
  runs <- tibble(dplyr::bind_rows(apps, sweep), unit = "s")
  runs$config <- note_if(!is.na(runs$size), "%.0f bytes", runs$size)
  is_slow <- runs$app == "osu" & runs$time > nights[45]
  runs$value <- rnorm(nrow(runs), 100 + 20 * is_slow)
  expect_lt(max(abs(summarise_machine(runs)$value - 100)), 2)
  runs$value <- runs$value * ifelse(runs$time > nights[45], 1.03, 1)
  machine <- summarise_machine(runs)
  expect_equal(median(tail(machine$value, 15)), 103, tolerance = 0.005)

  expect_equal(current_status(machine)$status, "worse")
  expect_equal(current_status(machine, tolerance = 5)$status, "steady")
  expect_contains(watch_runs(machine)$verdict, "worse")
  flags <- c("--until", format(nights[60]), "--tz=UTC", "--fail-on-worse")
  expect_equal(shell("status", runs_file(machine), flags)$status, 1)

  events <- tibble(
    time = paste(nights[c(40, 46)], "09:00"),
    label = c("a", "b")
  )
  expect_equal(current_status(machine, events = events)$event, "b")
  expect_equal(find_shifts(machine, events = events)$event, "b")
})
