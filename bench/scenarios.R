# Plants each shape of loss in real noise, and counts how often `status`,
# `watch` and `--targets` pass it. It also measures the whole machine's alarm.
#
#   Rscript bench/scenarios.R [RUNS.csv]
#
# The file has real nightly runs, with `system`, `app`, `time`, `value` and
# `better`. The losses, and the jobs of the last table, are simulated.

source("bench/helpers.R")
source("tests/testthat/helper-scenarios.R")

file <- c(commandArgs(TRUE), "../shared/samples/tables/azure-nightly.csv.gz")[1]
if (!file.exists(file)) {
  message("Skipped bench/scenarios.R, which needs a file of real nightly runs.")
  quit()
}
real <- suppressMessages(read_runs(file))
real <- real[order(real$system, real$app, real$time), ]
real <- real[c("system", "app", "time", "value", "better")]
real <- real[is.finite(real$value) & real$value > 0, ]

# Up to 2,000 histories of so many runs in a row, which all end on one night. A
# series gives a new one every 30 runs.
histories <- function(nights) {
  rows <- split(seq_len(nrow(real)), paste(real$system, real$app))
  first <- unlist(lapply(rows, \(own) {
    own[seq_along(own) %% 30 == 1 & seq_along(own) + nights <= length(own) + 1]
  }))
  first <- first[sample.int(length(first), min(length(first), 2000))]
  night <- rep(seq_len(nights), length(first))
  data.frame(
    app = rep(as.character(first), each = nights),
    night = night,
    time = as.Date("2025-01-01") + night,
    real[rep(first, each = nights) + night - 1, c("value", "better")]
  )
}

passed <- lapply(rlang::set_names(c(12, 30, 90, 365)), function(nights) {
  runs <- histories(nights)
  if (nrow(runs) > 0) {
    dplyr::bind_rows(lapply(scenarios, share_passed, runs), .id = "planted")
  }
})
passed <- dplyr::bind_rows(passed, .id = "nights")
for (command in c("status", "watch", "targets")) {
  wide <- tapply(passed[[command]], passed[c("planted", "nights")], identity)
  wide <- wide[names(scenarios), unique(passed$nights)]
  show(
    paste("Percent of series that pass", command, "after so many nights"),
    data.frame(
      planted = rownames(wide),
      wide,
      row.names = NULL,
      check.names = FALSE
    )
  )
}

# Stretches of 60 nights of one machine, with runs on 55 of them or more.
real$day <- as.integer(as.Date(real$time))
stretches <- dplyr::bind_rows(lapply(split(real, real$system), function(runs) {
  starts <- seq(min(runs$day), max(runs$day) - 60, by = 10)
  dplyr::bind_rows(lapply(starts, function(start) {
    runs <- transform(
      runs,
      night = day - start + 1,
      system = paste(system, start)
    )
    runs <- runs[runs$night %in% 1:60, ]
    runs$time <- as.Date("2025-01-01") + runs$night
    if (length(unique(runs$night)) >= 55) runs
  }))
}))

# The percent of stretches whose machine has an alarm in the five nights `from`.
alarmed <- function(runs, from = 56, verdicts = c("worse", "better")) {
  alarms <- suppressMessages(watch_runs(runs[
    !names(runs) %in% c("day", "night")
  ]))
  alarms <- alarms[alarms$whole_machine & alarms$verdict %in% verdicts, ]
  night <- as.integer(as.Date(alarms$time) - as.Date("2025-01-01"))
  mean(vapply(
    from,
    function(first) {
      100 *
        mean(unique(runs$system) %in% alarms$system[night %in% (first + 0:4)])
    },
    0
  ))
}
sixth <- as.integer(factor(stretches$app)) %% 6
churned <- stretches[
  !(sixth == 0 & stretches$night <= 50) & !(sixth == 1 & stretches$night > 50),
]

# 100,000 jobs of 4,000 kinds in 60 days. Each kind runs for `life` days.
job_interval <- function(noise, life) {
  kind <- sample(4000, 1e5, TRUE, (1:4000)^-0.6)
  day <- (runif(4000, 0, 60)[kind] + runif(1e5, 0, life)) %% 60
  spread <- noise * runif(4000, 0.3, 1.7)[kind]
  jobs <- data.frame(
    app = kind,
    time = as.POSIXct("2025-01-01", tz = "UTC") + 86400 * day,
    phase = ifelse(day > 30.3, "after", "before"),
    value = ceiling(
      rlnorm(4000, 7)[kind] * rlnorm(1e5, 0, spread) * (1 + (day > 30.3) / 20)
    ),
    unit = "s"
  )
  x <- compare_runs(summarise_machine(jobs))
  c(
    missed = x$conf.low > 5 || x$conf.high < 5,
    half = (x$conf.high - x$conf.low) / 2
  )
}
cases <- expand.grid(noise = c(0.1, 0.3), life = c(60, 15))
jobs <- Map(
  \(noise, life) rowMeans(replicate(200, job_interval(noise, life))),
  cases$noise,
  cases$life
)
jobs <- cbind(cases, do.call(rbind, jobs))
show(
  "The interval of a 5% loss on all jobs: share missed, and half-width",
  jobs
)

at <- \(planted, nights) {
  max(passed$status[passed$planted %in% planted & passed$nights == nights])
}
doubled <- vapply(
  as.integer(unique(passed$nights)),
  \(n) at(doublings(n), n),
  0
)
show(
  sprintf(
    "Targets, in percent (%d stretches of a machine)",
    length(unique(stretches$system))
  ),
  rbind(
    target(
      "nothing planted, yet no pass at 90 nights",
      100 - at("nothing", 90),
      4
    ),
    target(
      "a lasting 10% loss passes at 90 nights",
      at("a step of 10%", 90),
      7
    ),
    target("a doubling passes, at worst", max(doubled), 1),
    target(
      "a 2% loss in all has no machine alarm in five nights",
      100 -
        alarmed(
          slowed(stretches, 1 + 0.02 * (stretches$night > 55)),
          56,
          "worse"
        ),
      10
    ),
    target(
      "false machine alarms in five nights",
      alarmed(stretches, seq(31, 56, 5)),
      2
    ),
    target("the same as a third join or stop", alarmed(churned, c(51, 56)), 3),
    target("the jobs' interval misses 5%", 100 * max(jobs$missed), 10),
    target("its half-width, in points", max(jobs$half), 1.5)
  )
)
