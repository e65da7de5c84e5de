# compare_runs() beside its peers, on series of 20 + 50 runs in shuffled rows.

source("bench/helpers.R")
need("broom", "data.table", "matrixTests", "rstatix")

shuffled_runs <- function(series) {
  runs <- tibble::tibble(
    app = rep(sprintf("app%06d", seq_len(series)), each = 70),
    phase = rep(rep(c("before", "after"), c(20, 50)), series),
    value = rnorm(70 * series, 100 + (phase == "after"), 2),
    unit = "s"
  )
  runs[sample(nrow(runs)), ]
}
runs <- shuffled_runs(1e4)
timed_runs <- runs
timed_runs$time <- .POSIXct(86400 * sample(nrow(runs)), "UTC")
# The same series told apart by `metric`, whose words give their direction.
by_metric <- dplyr::rename(runs, metric = app)
by_metric$metric <- sub("app", "Solver phase ", by_metric$metric)
few <- runs[runs$app <= "app000500", ]

# The quickest reshaping, which needs the same counts in every series.
matrix_tests <- function(test) {
  side <- function(name) {
    rows <- which(runs$phase == name)
    matrix(
      runs$value[rows[order(runs$app[rows], method = "radix")]],
      ncol = 1e4
    )
  }
  test(side("after"), side("before"))$pvalue
}
# Without knowing that all series have the same counts.
cast_tests <- function(test) {
  side <- function(name) {
    rows <- table[phase == name]
    wide <- data.table::dcast(
      rows,
      app ~ data.table::rowid(app),
      value.var = "value"
    )
    as.matrix(wide[, -1])
  }
  test(side("after"), side("before"))$pvalue
}
wilcox <- function(value, phase, ...) {
  wilcox.test(
    value[phase == "after"],
    value[phase == "before"],
    exact = FALSE,
    ...
  )
}
table <- data.table::as.data.table(runs)

timed <- list(
  perfshift = measure(\() compare_runs(runs), 15),
  `perfshift, Welch` = measure(\() compare_runs(runs, test = "welch"), 15),
  `perfshift, with times` = measure(\() compare_runs(timed_runs), 15),
  `perfshift, by metric` = measure(\() compare_runs(by_metric), 15),
  `one radix sort` = measure(
    \() with(runs, order(app, phase, value, method = "radix")),
    15
  ),
  `matrixTests, Welch` = measure(
    \() matrix_tests(matrixTests::col_t_welch),
    15
  ),
  `matrixTests, Wilcoxon` = measure(\() {
    matrix_tests(matrixTests::col_wilcoxon_twosample)
  }),
  `dcast() and matrixTests, Welch` = measure(
    \() cast_tests(matrixTests::row_t_welch),
    15
  ),
  `data.table, p-values only` = measure(
    \() table[, wilcox(value, phase)$p.value, keyby = app]$V1,
    3
  ),
  `dplyr and broom *` = measure(times = 1, function() {
    dplyr::group_by(few, app) |>
      dplyr::summarise(broom::tidy(wilcox(log(value), phase, conf.int = TRUE)))
  }),
  `rstatix *` = measure(times = 1, function() {
    dplyr::group_by(few, app) |>
      rstatix::wilcox_test(value ~ phase, exact = FALSE, detailed = TRUE)
  })
)

value <- lapply(timed, `[[`, "value")
ours <- value$perfshift
agree(ours$p.value, value$`perfshift, by metric`$p.value)
# The automatic test may improve on Wilcoxon's where the phases lie far apart.
ours <- compare_runs(runs, test = "wilcoxon")
agree(ours$p.value, value$`data.table, p-values only`)
agree(ours$p.value, value$`matrixTests, Wilcoxon`)
agree(value$`perfshift, Welch`$p.value, value$`matrixTests, Welch`)
agree(value$`perfshift, Welch`$p.value, value$`dcast() and matrixTests, Welch`)
agree(ours$statistic[1:500], unname(value$`rstatix *`$statistic))
# wilcox.test() searches for its estimate, to a tolerance.
for (column in c("estimate", "conf.low", "conf.high")) {
  agree(
    1 + ours[[column]][1:500] / 100,
    exp(value$`dplyr and broom *`[[column]]),
    5e-4
  )
}

seconds <- vapply(timed, `[[`, 0, "seconds") *
  ifelse(endsWith(names(timed), "*"), 20, 1)
show(
  "10,000 series. The answers agree. (* 500 series, with the time scaled up)",
  tibble::tibble(
    method = names(timed),
    seconds,
    `over perfshift's` = seconds / seconds[["perfshift"]],
    `peak MB` = vapply(timed, `[[`, 0, "megabytes")
  )
)
rm(timed, value, table)

# CPU times, taken in turns so that all four meet the same load on the machine.
rivals <- list(
  peer = \() matrix_tests(matrixTests::col_wilcoxon_twosample),
  by_app = \() compare_runs(runs),
  by_metric = \() compare_runs(by_metric),
  with_times = \() compare_runs(timed_runs)
)
cpu <- replicate(15, vapply(rivals, \(f) sum(system.time(f())[1:2]), 0))
over_peer <- apply(cpu, 1, median) / median(cpu["peer", ])

tenfold <- shuffled_runs(1e5)
# In turns, so that both sizes meet the same load on the machine.
seconds_for <- function(x, times) {
  measure(\() nrow(compare_runs(x)), times)$seconds
}
tenfold <- median(replicate(7, seconds_for(tenfold, 1) / seconds_for(runs, 5)))
huge <- shuffled_runs(ceiling(1e7 / 70))
input <- as.double(object.size(huge)) / 1e6
huge <- measure(\() nrow(compare_runs(huge)), 1)
long <- data.frame(
  phase = rep(c("before", "after"), each = 2e5),
  value = rnorm(4e5, 100)
)

over <- function(peer, ours = "perfshift") seconds[[ours]] / seconds[[peer]]
show(
  "Targets",
  rbind(
    target(
      "time over the p-values-only loop",
      over("data.table, p-values only"),
      0.1
    ),
    target("time over matrixTests, Wilcoxon", over_peer[["by_app"]], 1),
    target(
      "the same where series differ in metric",
      over_peer[["by_metric"]],
      1
    ),
    target("the same where runs have times", over_peer[["with_times"]], 2),
    target(
      "time over matrixTests, Welch",
      over("matrixTests, Welch", "perfshift, Welch"),
      1
    ),
    target("time over one sort (a goal)", over("one radix sort"), 3),
    target("time for ten times the rows", tenfold, 13),
    target(
      "10 million rows: memory with the input, over the input",
      1 + huge$megabytes / input,
      4
    ),
    target(
      "200,000 + 200,000 runs, seconds",
      measure(\() compare_runs(long))$seconds,
      2
    )
  )
)
