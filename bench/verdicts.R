# How often verdicts and the gate are wrong, at the counts of runs that people
# have. The real runs are NERSC's and ALCF's daily I/O tests and Azure's nightly
# benchmarks, from ../shared. All others are simulated. Rates are for one series
# at a time, unless they are said to be for suites.

source("bench/helpers.R")
source("tests/testthat/helper-dependence.R")

sizes <- data.frame(
  n = c(3, 5, 7, 9, 10, 20, 20, 20, 20, 50),
  m = c(3, 5, 7, 9, 10, 20, 2, 4, 7, 3)
)
folder <- "../shared/samples/tables"
has_real <- dir.exists(folder)

alone <- function(runs, ...) compare_runs(runs, ..., adjust = "none")
percent <- function(x) 100 * mean(x)
is_verdict <- function(x) x$verdict %in% c("worse", "better")

# The share of suites whose overall interval holds "no change".
coverage <- function(comparison) {
  overall <- glance(dplyr::group_by(comparison, .data$suite))
  percent(overall$conf.low <= 0 & overall$conf.high >= 0)
}

real_rates <- function(n, m) {
  x <- alone(daily_runs(folder, n, m), by = c("suite", "system", "test"))
  c(
    `real, 5%` = percent(is_verdict(x)),
    `worse machine` = max(tapply(is_verdict(x), x$system, percent)),
    `real, 0.1%` = percent(is_verdict(x) & x$p.value <= 0.001),
    `glance, real` = coverage(x)
  )
}

# With and without times, whichever errs more.
simulated_rates <- function(n, m) {
  runs <- simulate_serial(20000, n, 0, m = m)
  timed <- alone(runs)
  p <- cbind(timed$p.value, alone(runs, dependence = "none")$p.value)
  timed$suite <- (timed$app - 1) %/% 10
  step <- alone(simulate_partial_fix(1000, n, m))
  c(
    `normal, 5%` = 100 * max(colMeans(p <= 0.05)),
    `normal, 0.1%` = 100 * max(colMeans(p <= 0.001)),
    `step found` = percent(step$verdict == "worse"),
    `glance, normal` = coverage(timed[timed$suite < 500, ])
  )
}

required <- rbind(
  `real, 5%` = c(0, 5),
  `real, 0.1%` = c(0, 1),
  `glance, real` = c(92, 99),
  `normal, 5%` = c(0, 5.5),
  `normal, 0.1%` = c(0, 0.3),
  `step found` = c(100, 100),
  `glance, normal` = c(92, 99)
)
set.seed(1)
rates <- t(mapply(
  \(n, m) c(if (has_real) real_rates(n, m), simulated_rates(n, m)),
  sizes$n,
  sizes$m
))
required <- required[rownames(required) %in% colnames(rates), ]
missed <- apply(rates[, rownames(required)], 1, function(rate) {
  toString(names(rate)[rate < required[, 1] | rate > required[, 2]])
})
show(
  "False verdicts, steps found and glance()'s coverage, in percent",
  data.frame(
    runs = paste(sizes$n, "+", sizes$m),
    rates,
    missed,
    check.names = FALSE
  )
)
show("Required", data.frame(from = required[, 1], to = required[, 2]))

# Three nights before and three after every tenth day, for each of Azure's six
# machines. A `suite` is one machine on one such day.
nightly_runs <- function() {
  runs <- read.csv(file.path(folder, "azure-nightly.csv.gz"))
  runs$time <- as.POSIXct(runs$time, "UTC", "%Y-%m-%dT%H:%M:%S")
  runs$test <- runs$app
  runs <- runs[order(runs$time), ]
  days <- seq(min(runs$time), max(runs$time), 10 * 86400)
  windows <- lapply(split(runs, runs[c("system", "test")]), function(own) {
    earlier <- findInterval(days, own$time)
    fits <- which(earlier >= 3 & earlier + 3 <= nrow(own))
    own <- own[c(outer(-2:3, earlier[fits], "+")), ]
    own$suite <- paste(own$system, rep(fits, each = 6))
    own$phase <- rep(c("before", "after"), each = 3, times = length(fits))
    own
  })
  dplyr::bind_rows(windows)
}

# Compares a suite as it is, and again with a 10% loss in one series. That
# series is drawn from those in which the loss leaves a gap between the phases
# of over twice the range of each.
judge_suite <- function(runs) {
  verdicts <- function(runs) compare_runs(runs, by = "test")
  factor <- ifelse(runs$better == "lower", 1.1, 1 / 1.1)
  slowed <- runs$value * ifelse(runs$phase == "after", factor, 1)
  cost <- split(ifelse(runs$better == "lower", slowed, -slowed), runs$test)
  is_plain <- vapply(cost, FUN.VALUE = NA, function(x) {
    min(x[4:6]) - max(x[1:3]) >
      2 * max(diff(range(x[1:3])), diff(range(x[4:6])))
  })
  unchanged <- is_verdict(verdicts(runs))
  missed <- NA
  if (any(is_plain)) {
    hit <- sample(names(cost)[is_plain], 1)
    runs$value[runs$test == hit] <- slowed[runs$test == hit]
    x <- verdicts(runs)
    missed <- x$verdict[x$test == hit] != "worse"
  }
  data.frame(series = length(unchanged), false = sum(unchanged), missed)
}

suite_rates <- function(runs, timed) {
  runs <- runs[c(
    "suite",
    "test",
    "phase",
    "value",
    "better",
    if (timed) "time"
  )]
  set.seed(1)
  suites <- lapply(split(runs[-1], runs$suite), judge_suite)
  suites <- dplyr::bind_rows(suites)
  data.frame(
    times = timed,
    suites = nrow(suites),
    planted = sum(!is.na(suites$missed)),
    missed = percent(stats::na.omit(suites$missed)),
    false = 100 * sum(suites$false) / sum(suites$series),
    `suites with a false verdict` = percent(suites$false > 0),
    `false, alone` = percent(is_verdict(alone(runs, by = c("suite", "test")))),
    check.names = FALSE
  )
}

if (has_real) {
  real <- list(
    Azure = nightly_runs(),
    `I/O` = transform(daily_runs(folder, 3, 3), better = "higher")
  )
  rates <- lapply(real, \(x) rbind(suite_rates(x, TRUE), suite_rates(x, FALSE)))
  rates <- dplyr::bind_rows(rates, .id = "runs")
  rates$met <- rates$missed < 5 & rates$false < 5
  show("Real suites of 3 + 3 runs: missed and false must be under 5%", rates)
}

# Ten of the sixteen real series, around each day on which ten can be had.
real_suites_passed <- function(slowdown) {
  runs <- daily_runs(folder, 10, 10)
  passed <- vapply(split(runs, runs$day), FUN.VALUE = NA, function(runs) {
    if (length(unique(runs$test)) < 10) {
      return(NA)
    }
    tests <- sample(unique(runs$test), 10)
    hit <- runs$test == tests[1] & runs$phase == "after"
    runs$value[hit] <- runs$value[hit] / slowdown
    suite <- runs[
      runs$test %in% tests,
      c("test", "phase", "time", "value", "unit")
    ]
    all(compare_runs(suite, by = "test")$gate_status == 0)
  })
  percent(passed[!is.na(passed)])
}

# Of 20 + 20 runs with 1% noise, `count` later ones take `slowdown` times as
# long. Half the series are given as rates.
quiet_passed <- function(count, slowdown) {
  runs <- simulate_serial(2000, 20, 0)
  slow <- replicate(2000, 1:40 %in% sample(21:40, count))
  time <- rnorm(nrow(runs), 100, 1) * ifelse(c(slow), slowdown, 1)
  is_rate <- runs$app %% 2 == 0
  runs$value <- ifelse(is_rate, 1 / time, time)
  runs$unit <- ifelse(is_rate, "MB/s", "s")
  percent(alone(runs)$gate_status == 0)
}

requirement <- function(case, now, from, to) {
  data.frame(case, now, from, to, met = now >= from & now <= to)
}
found <- alone(simulate_serial(20000, 9, 0, 1.5))$verdict == "worse"
show(
  "Power and the gate, in percent",
  rbind(
    requirement("1.5 sd found in 9 + 9 timed runs", percent(found), 58, 100),
    if (has_real) {
      rbind(
        requirement(
          "Unchanged real suites pass",
          real_suites_passed(1),
          70,
          100
        ),
        requirement("With one series doubled", real_suites_passed(2), 0, 2)
      )
    },
    requirement("Passes with 8 of 20 doubled", quiet_passed(8, 2), 0, 0),
    requirement("Passes with 2 of 20 at 20 times", quiet_passed(2, 20), 0, 0)
  )
)

# Runs of 2% noise, in the count that is planned for 80% power.
plans <- expand.grid(
  change = c(1, 2, 3, 5, 10, 20),
  alpha = c(0.05, 0.001),
  dependence = c("none", "auto"),
  stringsAsFactors = FALSE
)
planned_power <- function(change, alpha, dependence) {
  n <- runs_needed(
    change = change,
    noise = 2,
    alpha = alpha,
    dependence = dependence
  )$n_needed
  runs <- simulate_serial(2000, n, 0)
  level <- ifelse(runs$phase == "after", 1 + change / 100, 1)
  runs$value <- level * rnorm(nrow(runs), 100, 2)
  x <- alone(runs, alpha = alpha, dependence = dependence)
  data.frame(runs = n, power = percent(x$significant))
}
show(
  "The power of the runs that runs_needed() plans, in percent",
  cbind(plans, dplyr::bind_rows(do.call(Map, c(planned_power, plans))))
)

# The limits: noise for which the rate of false verdicts is above 5%.
wider_later <- function(n, m) {
  runs <- phased(10000, n, m)
  runs$value <- rnorm(nrow(runs), 100, ifelse(runs$phase == "after", 8, 2))
  runs
}
limits <- mapply(sizes$n, sizes$m, FUN = function(n, m) {
  false <- function(runs) percent(alone(runs)$significant)
  correlated <- simulate_serial(10000, n, 0.6, m = m)
  c(
    `lag-1 correlation 0.3` = false(simulate_serial(10000, n, 0.3, m = m)),
    `0.6` = false(correlated),
    `0.6, no times` = false(correlated[names(correlated) != "time"]),
    `four times the sd later` = false(wider_later(n, m))
  )
})
show(
  "False verdicts on harder noise, in percent",
  data.frame(
    runs = paste(sizes$n, "+", sizes$m),
    t(limits),
    check.names = FALSE
  )
)
