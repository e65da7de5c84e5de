# Neighbouring runs share the machine's load, so they tell less than their count
# suggests. This widens a test by what their order shows. ?compare_runs has the
# method in words.

# Fewer replicates than this show too little of their order.
fewest_in_order <- 10

# Beyond this, the estimate of the autocorrelation is mostly its own error.
most_autocorrelation <- 0.9

# For each pair, the `factor` by which its variance grows and the `df` to use.
# Both are `NA` where too few replicates can be put in order.
order_inflation <- function(replicates, runs, rules, n_pairs) {
  if (is.character(runs[["time"]]) || is.factor(runs[["time"]])) {
    inform(
      c(
        "Column {.field time} holds text, so it gives the runs no order.",
        i = "{.fn as_runs} converts it."
      ),
      "order"
    )
  }
  position <- times_or_na(runs)[replicates$row]
  run <- if (is.numeric(runs[["run"]])) as.double(runs$run[replicates$row])
  if (rules$dependence == "serial") {
    untimed <- tabulate(replicates$side[!is.na(position)], 2L * n_pairs) == 0
    position[untimed[replicates$side]] <- 0
  }
  # Runs of equal times keep the order that they are handed over in.
  if (!is.null(run) || anyNA(position)) {
    at <- order_within_sides(replicates$side, run)
    at <- at[!is.na(position[at])]
    replicates <- vctrs::vec_slice(replicates, at)
    position <- position[at]
  }
  n <- tabulate(replicates$side, 2L * n_pairs)
  waves <- pmax(2L, as.integer(0.4 * n^(2 / 3) + slack))
  moments <- serial_moments(replicates$value, position, replicates$side, waves)
  both <- function(x) x[c(TRUE, FALSE)] + x[c(FALSE, TRUE)]

  # From one run to the next, corrected for the bias of a short series.
  rho <- both(n * moments$lag + 1 + 4 * moments$lag) / both(n)
  rho <- pmin(pmax(rho, 0), most_autocorrelation)
  near <- (1 + rho) / (1 - rho)
  near_df <- pmax(2, (both(n) - 2) / (2 * near - 1))

  # In slow swings, which one lag does not see. The shorter phase weighs more.
  weight <- 1 / n / rep(both(1 / n), each = 2)
  slow <- pmax(1, both(weight * moments$swing))
  slow_df <- 1 / both(weight^2 / waves)

  short <- both(n < fewest_in_order) > 0
  vctrs::data_frame(
    factor = replace(pmax(near, slow), short, NA),
    df = replace(pmin(near_df, 4 * slow_df), short, NA)
  )
}

# By run number where a side's numbers tell its runs apart, else as they stand.
order_within_sides <- function(side, run) {
  if (is.null(run)) {
    return(seq_along(side))
  }
  faulty <- is.na(run) | vctrs::vec_duplicate_detect(data.frame(side, run))
  order(replace(run, side %in% side[faulty], 0), method = "radix")
}

# Adds `widening`: how many times wider each interval became, on logs.
allow_for_order <- function(tests, order, blocked, alpha) {
  tests$widening <- replace(rep(1, nrow(tests)), is.na(tests$p.value), NA)
  at <- if (!is.null(order)) {
    which(!is.na(order$factor) & !is.na(tests$p.value) & !blocked)
  }
  if (length(at) == 0) {
    return(tests)
  }
  own <- vctrs::vec_slice(tests, at)
  order <- vctrs::vec_slice(order, at)
  z <- stats::qnorm(1 - alpha / 2)
  estimate <- log_from_percent(own$estimate)
  width <- log_from_percent(own$conf.high) - log_from_percent(own$conf.low)
  std_error <- width / (2 * z)

  # Without an interval, the usual p-value stands in for the usual error.
  sized <- is_true(std_error > 0 & is.finite(estimate))
  score <- abs(estimate) / std_error
  score[!sized] <- stats::qnorm(own$p.value[!sized] / 2, lower.tail = FALSE)
  p_value <- 2 * stats::pt(-score / sqrt(order$factor), order$df)

  own$widening <- stats::qt(1 - alpha / 2, order$df) * sqrt(order$factor) / z
  own$conf.low <- percent_from_log(estimate - own$widening * width / 2)
  own$conf.high <- percent_from_log(estimate + own$widening * width / 2)
  own$p.value <- pmax(own$p.value, p_value)
  own$note <- join_notes(
    own$note,
    rep("Widened, since neighbouring runs tend to be alike.", length(at))
  )
  vctrs::vec_assign(tests, at, own)
}
