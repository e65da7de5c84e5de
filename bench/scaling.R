# How often the intervals of scaling fits, efficiencies and targets hold.
#
#   Rscript bench/scaling.R [CHECKOUT]
#
# The first tables use simulated runs. The last two predict real measurements:
# the study's, and those in a CHECKOUT of converged-computing/performance-study.

source("bench/helpers.R")
series <- 2000

# Runs of `time(nodes)`. `noise` is the sd of a run at each node count, and
# `offset` that of a whole node count, both as shares of the time.
simulate_sizes <- function(time, nodes, n, noise, offset) {
  points <- vctrs::vec_expand_grid(app = seq_len(series), nodes = nodes)
  points$value <- time(points$nodes) * rlnorm(nrow(points), 0, offset)
  points$noise <- rep_len(noise, nrow(points))
  runs <- vctrs::vec_rep_each(points, n)
  value <- runs$value * rnorm(nrow(runs), 1, runs$noise)
  data.frame(runs[c("app", "nodes")], value = value, unit = "s")
}

amdahl <- \(nodes) 20 + 200 / nodes
holds <- \(low, truth, high) {
  100 * mean((low <= truth & truth <= high) %in% TRUE)
}
each_row <- \(cases, f) {
  cbind(cases, vctrs::list_unchop(do.call(Map, c(f, cases))))
}

noises <- list(even = 0.05, uneven = c(0.02, 0.035, 0.1, 0.05))
cases <- vctrs::vec_expand_grid(
  noise = names(noises),
  n = c(3, 20),
  offset = c(0, 0.01, 0.05)
)
show(
  "Percent of 95% intervals that hold, from 1, 2, 4 and 8 nodes (target: 92)",
  each_row(cases, function(noise, n, offset) {
    fit <- fit_scaling(simulate_sizes(
      amdahl,
      2^(0:3),
      n,
      noises[[noise]],
      offset
    ))
    terms <- split(tidy(fit), ~term)
    new <- simulate_sizes(amdahl, 6, 1, 0.05, offset)
    predicted <- predict(fit, new, interval = "prediction")
    data.frame(
      serial = with(terms$serial, holds(conf.low, 20, conf.high)),
      parallel = with(terms$parallel, holds(conf.low, 200, conf.high)),
      `a run on 6 nodes` = holds(predicted$.lower, new$value, predicted$.upper),
      check.names = FALSE
    )
  })
)

cases <- vctrs::vec_expand_grid(serial = c(20, 40), offset = c(0, 0.05))
show(
  "Percent found at 5%, where a serial term of 20 becomes `serial`",
  each_row(cases, function(serial, offset) {
    phase <- \(time) simulate_sizes(time, 2^(0:3), 20, 0.05, offset)
    runs <- dplyr::bind_rows(
      before = phase(amdahl),
      after = phase(\(nodes) serial + 200 / nodes),
      .id = "phase"
    )
    terms <- split(compare_terms(fit_scaling(runs)), ~term)
    trend <- scaling_trend(compare_runs(runs))
    found <- \(x) 100 * mean(x$p.value < 0.05)
    data.frame(
      serial_term = found(terms$serial),
      parallel_term = found(terms$parallel),
      trend = found(trend)
    )
  })
)

show(
  "Efficiency on 8 nodes, and targets, with 5% noise, in percent",
  each_row(data.frame(n = c(2, 3, 5, 10, 30)), function(n) {
    runs <- simulate_sizes(amdahl, c(1, 8), n, 0.05, 0)
    sizes <- subset(summarise_scaling(runs), nodes == 8)
    share <- function(target, verdict) {
      result <- compare_targets(
        subset(runs, nodes == 1),
        data.frame(value = target),
        tolerance = 0
      )
      100 * mean(result$verdict == verdict)
    }
    data.frame(
      `interval holds` = holds(
        sizes$conf.low,
        100 * 220 / 45 / 8,
        sizes$conf.high
      ),
      `missed at the limit` = share(220, "missed"),
      `met at the limit` = share(220, "met"),
      `missed 20% beyond it` = share(220 / 1.2, "missed"),
      check.names = FALSE
    )
  })
)

# Predicts each mean of `summaries` from the other node counts of its `curve`.
leave_one_out <- function(summaries, model) {
  means <- subset(summaries, mean > 0, c(curve, nodes, better, n, mean, sd))
  means <- dplyr::filter(means, dplyr::n() >= 4, .by = curve)
  means$app <- seq_len(nrow(means))
  others <- vctrs::list_unchop(lapply(means$app, function(i) {
    transform(means[means$curve == means$curve[i] & means$app != i, ], app = i)
  }))
  fit <- fit_scaling(others, model = model)
  rows <- augment(fit, newdata = means, interval = "prediction")
  factor <- sqrt(rows$.upper / rows$.lower)
  factors <- quantile(factor, c(0.5, 0.9, 1), na.rm = TRUE)
  data.frame(
    curves = length(unique(means$curve)),
    predictions = nrow(rows),
    held = holds(rows$.lower, rows$mean, rows$.upper),
    `no interval` = 100 * mean(is.na(rows$.lower + rows$.upper)),
    `median factor` = factors[[1]],
    `90th percentile` = factors[[2]],
    worst = factors[[3]],
    check.names = FALSE
  )
}

study <- study_summaries("supplement", cluster = "production")
real <- list(study = transform(study, curve = paste(app, metric, phase)))
checkout <- commandArgs(TRUE)[1]
if (!is.na(checkout)) {
  files <- Sys.glob(file.path(checkout, "analysis/*/data/*-results.csv"))
  rows <- dplyr::bind_rows(lapply(files, read.csv))
  rates <- c("fom_overall", "matom_steps_per_second")
  times <- c("wall_time", "workload_manager_wrapper_seconds")
  rows <- subset(rows, metric %in% c(rates, times))
  runs <- with(
    rows,
    data.frame(
      curve = paste(application, experiment, problem_size, metric),
      nodes = nodes,
      value = value,
      better = ifelse(metric %in% rates, "higher", "lower")
    )
  )
  real$`performance-study` <- summarise_runs(runs, by = c("curve", "nodes"))
}
show(
  "One node count left out (targets: 90% held, factors of 1.6 and 2.5)",
  each_row(
    vctrs::vec_expand_grid(data = names(real), model = c("amdahl", "power")),
    \(data, model) leave_one_out(real[[data]], model)
  )
)

changes <- compare_summaries(subset(study, app != "GAMESS"))
left_out <- dplyr::bind_rows(lapply(unique(changes$nodes), function(size) {
  left <- tidy(changes[changes$nodes == size, ])
  trend <- scaling_trend(changes[changes$nodes != size, ])
  cbind(predict(trend, left), measured = left$estimate)
}))
show(
  "One node count's change left out, and predicted from the trend",
  with(
    left_out,
    data.frame(
      predictions = length(measured),
      held = holds(.lower, measured, .upper),
      `median half-width` = median(.upper - .lower) / 2,
      check.names = FALSE
    )
  )
)
