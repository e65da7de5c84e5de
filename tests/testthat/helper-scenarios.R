# The shapes of loss that test-monitor-scenarios.R and bench/scenarios.R plant.
# Each gives the factor on a run's cost, from how many nights `ago` the run was
# and the count `n` of nights. A factor of `Inf` is a crash, and `NA` is no run.
scenarios <- list(
  nothing = \(ago, n) 1 + 0 * ago,
  `a step of 10%` = \(ago, n) 1 + (ago < n / 3) / 10,
  `a step to double` = \(ago, n) 1 + (ago < n / 3),
  `a drift to double` = \(ago, n) 2^(1 - ago / n),
  `a gain, then double that` = \(ago, n) {
    ifelse(ago < n * 2 / 9 | ago >= n * 5 / 6, 2, 1)
  },
  `every third night double` = \(ago, n) {
    1 + (ago %% 3 == 1 & ago < min(30, n / 2))
  },
  `every third night double, for long` = \(ago, n) {
    1 + (ago %% 3 == 1 & ago < n * 2 / 3)
  },
  `every seventh night double` = \(ago, n) {
    1 + (ago %% 7 == 0 & ago < max(8, n / 2))
  },
  `every seventh night double, until three nights ago` = \(ago, n) {
    1 + (ago %% 7 == 3 & ago < n / 2)
  },
  `double from the fifth night` = \(ago, n) 1 + (ago < n - 4),
  `the last run double` = \(ago, n) 1 + (ago < 1),
  `the last two double` = \(ago, n) 1 + (ago < 2),
  `the last three double` = \(ago, n) 1 + (ago < 3),
  `the last four double` = \(ago, n) 1 + (ago < 4),
  `the last four 15% slower` = \(ago, n) 1 + 0.15 * (ago < 4),
  `the last run crashed` = \(ago, n) ifelse(ago < 1, Inf, 1),
  `the last five crashed` = \(ago, n) ifelse(ago < 5, Inf, 1),
  `silent for five nights` = \(ago, n) ifelse(ago < 5, NA, 1)
)

# The names of the doublings that show in two runs or more of so many nights.
doublings <- function(nights) {
  slow <- vapply(scenarios, \(f) sum(f(seq_len(nights) - 1, nights) > 1), 0)
  grep("double", names(scenarios)[slow >= 2], value = TRUE)
}

slowed <- function(runs, factor) {
  runs$value <- runs$value * factor^ifelse(runs$better == "higher", -1, 1)
  runs$success <- is.finite(factor)
  runs[!is.na(factor), ]
}

# The percent of series that pass each command once the `scenario` is planted.
# `runs` has each run's `app`, `night`, `time`, `value` and `better`.
share_passed <- function(scenario, runs) {
  nights <- max(runs$night)
  factor <- scenario(nights - runs$night, nights)
  # A target has 5% to spare on the best level that the series has held.
  best <- min(factor[is.finite(factor)])
  usual <- slowed(runs, rep(best * 1.05, nrow(runs)))
  targets <- aggregate(value ~ app, usual, median)
  # One series goes on, so that the others can be seen to have stopped.
  witness <- transform(runs[runs$app == runs$app[1], ], app = "witness")
  planted <- rbind(slowed(runs, factor), slowed(witness, rep(1, nights)))
  planted$night <- NULL

  quiet <- \(x) suppressWarnings(suppressMessages(x))
  apps <- unique(runs$app)
  passing <- \(x) 100 * mean(!apps %in% x$app[x$gate_status > 0])
  # Only what is raised once the loss has begun counts against `watch`.
  began <- min(runs$time[!factor %in% best], max(runs$time) - 4)
  alarms <- quiet(watch_runs(planted, since = began, machine = FALSE))
  data.frame(
    status = passing(quiet(current_status(planted, machine = FALSE))),
    # The command also gives 3 for a failed run, and while all series are young.
    watch = (nights > 20) *
      passing(rbind(
        as.data.frame(alarms)[c("app", "gate_status")],
        data.frame(
          app = c(attr(alarms, "parts")$left_out$key$app, ""),
          gate_status = 3
        )
      )),
    targets = passing(quiet(compare_targets(planted, targets)))
  )
}
