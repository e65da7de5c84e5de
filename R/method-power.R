# The chance that a test finds a change, from n runs in each phase.
#
# `plan` has a row for each question: the `change` in percent, the noise as `cv`
# and `rank_cv`, whether values are `coarse`, and whether the test will allow
# for the runs being `in_order`.

# Power may dip where the automatic test changes its rules, at five runs and at
# seven. From this count on, it only grows.
steady_from <- 12

# The fewest runs that have the power, as does every larger count.
smallest_n <- function(plan, test, alpha, power) {
  enough <- \(n, at = TRUE) test_power(n[at], plan[at, ], test, alpha) >= power
  n <- rep(steady_from, nrow(plan))
  low <- n
  few <- enough(n)
  n[!few] <- 1e6
  reachable <- enough(n)
  while (any(open <- n - low > 1)) {
    middle <- ceiling((low + n) / 2)
    passes <- replace(open, open, enough(middle, open))
    n[passes] <- middle[passes]
    low[open & !passes] <- middle[open & !passes]
  }
  # A t-test is erratic with two runs in each phase, so three is the least.
  for (fewer in seq(steady_from - 1, 3)) {
    few[few] <- enough(n - 1, few)
    n[few] <- fewer
  }
  as.integer(replace(n, !reachable, NA))
}

planned_method <- function(n, plan, test) {
  if (test != "auto") {
    return(rep(test, length(n)))
  }
  method <- ifelse(enough_for_ranks(n, n), "wilcoxon", "log-t")
  replace(method, plan$coarse, "welch")
}

# From about this t statistic on, 3 + 3 runs lie far enough apart to get
# Student's degrees of freedom. It was found by simulation.
far_apart_t <- 8

test_power <- function(n, plan, test, alpha) {
  method <- planned_method(n, plan, test)
  ranked <- method == "wilcoxon"
  ratio <- 1 + plan$change / 100
  worth <- ifelse(ranked, 3 / pi, 1) * n
  cv <- ifelse(ranked, plan$rank_cv, plan$cv)

  # The automatic test works on logs, where both phases have the same spread.
  on_logs <- test == "auto" & method != "welch"
  spread <- ifelse(on_logs, 1, ratio)
  gap <- ifelse(on_logs, abs(log(ratio)), abs(ratio - 1))
  shift <- gap / (cv * sqrt((1 + spread^2) / worth))
  df <- (n - 1) * (1 + spread^2)^2 / (1 + spread^4)
  # Welch's estimated degrees of freedom fall short of that in a few runs.
  df <- ifelse(method == "log-t", df * (n + 1) / (n + 2), df)

  # The significance level that Wilcoxon's test of n + n runs really has. It is
  # 0 if the test cannot reject.
  exact <- which(ranked & n < 50)
  rank_alpha <- function(n) {
    2 * stats::pwilcox(stats::qwilcox(alpha / 2, n, n) - 1, n, n)
  }
  reached <- rep(alpha, length(n))
  reached[exact] <- on_distinct(n[exact], rank_alpha)
  critical <- stats::qt(reached / 2, df, lower.tail = FALSE)
  power <- stats::pt(critical, df, shift, lower.tail = FALSE)
  at <- which(method == "log-t" & n == 3)
  needed <- max(critical_t(alpha, student_df), far_apart_t)
  far_apart <- stats::pt(needed, student_df, shift[at], lower.tail = FALSE)
  power[at] <- pmax(power[at], far_apart)
  at <- which(plan$in_order & n >= fewest_in_order)
  power[at] <- power_in_order(n[at], shift[at], df[at], critical[at], alpha)
  pmax(power, ifelse(on_logs, separation_power(n, gap / plan$cv, alpha), 0))
}

# Independent runs look alike by chance, and their test is then widened. This
# averages the power over 13 such chances, spread evenly (a Fibonacci lattice).
power_in_order <- function(n, shift, df, critical, alpha) {
  both <- function(x) rbind(x, x)
  waves <- count_waves(n)
  lag_sd <- (n - 2) / (n * sqrt(2 * (n - 1)))
  power <- 0
  for (point in 0:12) {
    chance <- (c(point, (5 * point) %% 13) + 0.5) / 13
    rho <- unbiased_rho(stats::qnorm(chance[1], -1 / n, lag_sd), n)
    swing <- stats::qchisq(chance[2], 2 * waves) / (2 * waves)
    order <- inflation_of_both(both(n), both(rho), both(swing))
    widened <- critical_t(alpha, pmin(df, order$df)) * sqrt(order$factor)
    needed <- pmax(critical, widened)
    power <- power + stats::pt(needed, df, shift, lower.tail = FALSE) / 13
  }
  power
}

# The chance that even the nearest of n later runs lies outside the baseline's
# prediction interval, where the change is `gap` standard deviations.
separation_power <- function(n, gap, alpha) {
  # The mean (by Blom's formula) and rough variance of the least of n normals.
  nearest <- gap - stats::qnorm((n - 0.375) / (n + 0.25))
  sd <- sqrt(1 / (1 + 0.8 * log(n)) + 1 / n)
  needed <- critical_t(alpha, n - 1) * sqrt(1 + 1 / n)
  stats::pt(needed / sd, n - 1, pmax(nearest, 0) / sd, lower.tail = FALSE)
}
