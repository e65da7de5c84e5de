# The error rates, delays and speed of watch_runs(), beside find_shifts() run
# every night and the three-sigma rule; and the error rates of
# find_slow_nodes(). It ends with a replay of real runs, if they are at hand.

source("bench/helpers.R")
source("tests/testthat/helper-watch.R")

# Each method gives its alarms: the series `app`, and the run `index` at which
# someone would have been told. The steps here are of 4%, so the tolerance is
# lowered. bench/scenarios.R measures the defaults and the whole machine.
alarms_of <- function(runs, kinds) {
  alarms <- suppressMessages(watch_runs(runs, tolerance = 1, machine = FALSE))
  alarms[alarms$kind %in% kinds, c("app", "index")]
}

# A shift is new if none was reported within five runs of it before.
nightly_shifts <- function(runs) {
  night <- sequence(rle(runs$app)$lengths)
  told <- data.frame(app = integer(), index = integer(), at = integer())
  for (tonight in 10:max(night)) {
    so_far <- runs[night <= tonight, c("app", "value", "unit")]
    shifts <- suppressMessages(find_shifts(so_far))
    is_old <- function(app, at) any(told$app == app & abs(told$at - at) <= 5)
    new <- shifts[!as.logical(Map(is_old, shifts$app, shifts$index)), ]
    told <- rbind(
      told,
      data.frame(app = new$app, index = rep(tonight, nrow(new)), at = new$index)
    )
  }
  told
}

three_sigmas <- function(runs) {
  chart <- control_chart(runs)
  chart[chart$status %in% c("worse", "better"), c("app", "index")]
}

# `series` is how many are simulated. A search every night is slow.
methods <- list(
  `watch_runs()` = list(series = 5000, alarms = alarms_of),
  `nightly find_shifts()` = list(series = 200, alarms = \(runs, ...) {
    nightly_shifts(runs)
  }),
  `three sigmas` = list(series = 5000, alarms = \(runs, ...) three_sigmas(runs))
)

# `value` makes that many series, and `figures` sums up their alarms.
for_each_method <- function(value, figures, kinds = "shift") {
  dplyr::bind_cols(lapply(names(methods), function(name) {
    method <- methods[[name]]
    alarms <- method$alarms(nightly(value(method$series)), kinds)
    stats::setNames(data.frame(figures(alarms, method$series)), name)
  }))
}

percent_hit <- function(alarms, series) {
  100 * length(unique(alarms$app)) / series
}

year <- function(series, rho = 0) correlated_noise(365, series, rho)
steady <- list(
  independent = \(n) 100 + 2 * year(n),
  `lag-1 correlation 0.6` = \(n) 100 + 2 * year(n, 0.6),
  `5% of runs 50% slower` = \(n) {
    100 + 2 * year(n) + 50 * (runif(365 * n) < 0.05)
  },
  `rounded to 1 sd` = \(n) 100 + 2 * round(year(n)),
  `nearly constant` = \(n) round(10 + 0.2 * year(n))
)
false_shifts <- dplyr::bind_rows(
  lapply(steady, for_each_method, percent_hit),
  .id = "noise"
)
show("Steady series with a false shift in 365 runs, %", false_shifts)

# `level` has 2% noise, and changes last after run `at`.
step_figures <- function(level, at) {
  figures <- for_each_method(
    \(n) level * (1 + 0.02 * correlated_noise(length(level), n)),
    function(alarms, series) {
      alarms <- alarms[alarms$index > at, ]
      first <- alarms$index[match(seq_len(series), alarms$app)]
      c(median(replace(first - at, is.na(first), Inf)), nrow(alarms) / series)
    }
  )
  cbind(figure = c("median delay, runs", "alarms per series"), figures)
}
steps <- dplyr::bind_rows(
  `2 sd after 100 runs` = step_figures(rep(c(100, 104), c(100, 60)), 100),
  `2 sd after 40 runs` = step_figures(rep(c(100, 104), c(40, 60)), 40),
  `20 sd after 100 runs` = step_figures(rep(c(100, 140), c(100, 60)), 100),
  `2 sd, undone after 20 runs` = step_figures(
    rep(c(100, 104, 100), c(100, 20, 60)),
    120
  ),
  `20 sd, undone after 10 runs` = step_figures(
    rep(c(100, 140, 100), c(100, 10, 60)),
    110
  ),
  `doubling after 10 runs` = step_figures(rep(c(100, 200), c(10, 60)), 10),
  .id = "step"
)
show("Steps in 2% noise, over the next 60 runs", steps)

slow_run <- for_each_method(
  \(n) rep(c(100, 300), c(29, 1)) * (1 + 0.02 * correlated_noise(30, n)),
  \(alarms, series) percent_hit(alarms[alarms$index == 30, ], series),
  kinds = "spike"
)
show("A 30th run three times as slow is reported that night, %", slow_run)

doubled <- rep(c(100, 200), c(10, 110)) *
  (1 + 0.02 * correlated_noise(120, 5000))
doubled <- subset(alarms_of(nightly(doubled), "shift"), index <= 20)
false_spikes <- alarms_of(nightly(steady$independent(5000)), "spike")
false_flags <- function(hosts, sweeps) {
  nodes <- find_slow_nodes(simulate_sweeps(sweeps, hosts))
  percent_hit(nodes[nodes$status != "ok", ], sweeps)
}
lost <- find_slow_nodes(simulate_sweep_pairs(2000, 100), tolerance = 2)
ours <- function(table) table[["watch_runs()"]]
show(
  "Targets",
  rbind(
    target("false shifts, independent, %", ours(false_shifts)[1], 6.5),
    target("false shifts, correlated, %", ours(false_shifts)[2], 11),
    target("false spikes, independent, %", percent_hit(false_spikes, 5000), 1),
    target("median delay of a 2 sd step", ours(steps)[1], 8),
    target(
      "doublings at run 11 missed, %",
      100 - percent_hit(doubled, 5000),
      10
    ),
    target("very slow runs missed, %", 100 - ours(slow_run), 0),
    target("false suspects, 16 hosts, %", false_flags(16, 20000), 6),
    target("false suspects, 100 hosts, %", false_flags(100, 10000), 6),
    target("false suspects, 1,000 hosts, %", false_flags(1000, 4000), 6),
    target(
      "3% losses missed, %",
      100 * mean(lost$status[lost$host == "cn0001"] == "ok"),
      5
    )
  )
)

cpu_seconds <- function(f, value) {
  runs <- nightly(value)
  gc()
  sum(system.time(suppressMessages(f(runs)))[c("user.self", "sys.self")])
}
growth <- function(f, level, runs) {
  seconds <- function(n) {
    cpu_seconds(f, rep_len(level, n) + correlated_noise(n, 10))
  }
  seconds(10 * runs) / seconds(runs)
}
alternating <- rep(c(100, 110), each = 50)
large <- 100 + correlated_noise(1000, 10000)
seconds <- cpu_seconds(watch_runs, large)
show(
  "Time for ten times the runs",
  rbind(
    target("watch_runs(), steady", growth(watch_runs, 100, 2e4), 13),
    target(
      "watch_runs(), alternating",
      growth(watch_runs, alternating, 2e4),
      13
    ),
    target(
      "find_shifts(), alternating",
      growth(find_shifts, alternating, 5e3),
      13
    )
  )
)
cat(sprintf(
  "\n10,000 series of 1,000 runs: %.1f s of CPU, %.1f times find_shifts().\n",
  seconds,
  seconds / cpu_seconds(find_shifts, large)
))

# A year of daily I/O benchmarks on Cori and Mira, from NERSC's tokio-abcutils.
# The script's argument may give its path.
path <- c(
  commandArgs(trailingOnly = TRUE),
  "../shared/samples/tables/nersc-alcf-daily-io.csv"
)[1]
if (file.exists(path)) {
  runs <- suppressMessages(read_runs(path))
  key <- c("system", "app", "op", "access")
  midnights <- seq(
    trunc(min(runs$time), "days"),
    max(runs$time) + 86400,
    "day"
  )[-1]
  told <- dplyr::bind_rows(lapply(as.list(midnights), function(midnight) {
    so_far <- runs[runs$time < midnight, ]
    tidy(suppressMessages(watch_runs(
      so_far,
      by = key,
      since = midnight - 86400,
      machine = FALSE
    )))
  }))
  at_once <- watch_runs(runs, by = key, machine = FALSE)
  lasting <- \(alarms) {
    dplyr::arrange(alarms[alarms$kind != "silent", ], time, app)
  }
  stopifnot(all.equal(
    lasting(told),
    lasting(tidy(at_once)),
    check.attributes = FALSE
  ))

  years <- dplyr::summarise(
    runs,
    years = as.double(diff(range(time)), "days") / 365.25,
    .by = dplyr::all_of(key)
  )$years
  counts <- dplyr::summarise(
    told,
    alarms = dplyr::n(),
    `per series-year` = dplyr::n() / sum(years),
    nights = length(unique(as.Date(time))),
    .by = kind
  )
  show(
    sprintf(
      "%d nights and %.1f series-years; %d nights had an alarm",
      length(midnights),
      sum(years),
      length(unique(as.Date(told$time)))
    ),
    counts
  )
  show(
    "Shifts that began on Cori on 11 August 2017",
    told[
      told$system == "cori-knl" & as.Date(told$time_start) == "2017-08-11",
      c(key, "time", "estimate")
    ] |>
      dplyr::mutate(time = format(time, "%F"))
  )
}
