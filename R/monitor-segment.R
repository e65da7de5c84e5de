# Binary segmentation of all series at once. `series` has `start` (the count of
# values in front of each), `n` and `rho`. A cut is the count of values in
# front of a new level, from the start of `value`.

# Too low an autocorrelation makes false shifts, so the estimate is raised: by
# half its standard error of 1 / sqrt(n), or in a short series by its bias, which
# falls as 1 / n. Too high a one would hide real shifts, so it is capped, the more
# tightly the shorter the series. These values are tuned, not derived, and
# bench/shifts.R measures the error rates that they give.
rho_caution <- 0.5
rho_bias_runs <- 6
rho_cap <- 0.8
rho_half_cap_runs <- 20

cautious_autocorrelation <- function(value, start, n) {
  rho <- rank_autocorrelation(value, start, n) +
    pmax(rho_caution / sqrt(n), rho_bias_runs / n)
  pmin(pmax(rho, 0), rho_cap * n / (n + rho_half_cap_runs))
}

# Takes from each value what the one before it predicts.
whiten <- function(value, series) {
  previous <- seq_along(value) - 1L
  first <- series$start[series$n > 0] + 1L
  previous[first] <- first
  value - rep(series$rho, series$n) * value[previous]
}

# The formulas below are for a continuous path. One that is seen only at whole
# runs crosses a threshold less often, by this factor of Siegmund's.
overshoot <- function(x) {
  half <- x / 2
  (stats::pnorm(half) - 0.5) /
    half /
    (half * stats::pnorm(half) + stats::dnorm(half))
}

integration_points <- 16

# The chances that a steady stretch of `n` runs has a cut, or a window, that
# scores `z` (Siegmund 1988; Olshen and others 2004). The integrals run over the
# logit of the share of runs in one part, by the midpoint rule.
scan_p <- function(z, n, min_runs, window = FALSE) {
  reach <- log(pmax(n - min_runs, min_runs) / min_runs)
  grid <- (2 * seq_len(integration_points) - 1) / integration_points - 1
  share <- stats::plogis(outer(reach, grid))
  # The approximation is for the tail, and a lower score is never significant.
  z <- pmax(z, 1)
  slowed <- overshoot(z / sqrt(n * share * (1 - share)))
  density <- if (window) z^3 / 2 * slowed^2 / share else z * slowed
  2 * stats::pnorm(-z) + stats::dnorm(z) * 2 * reach * rowMeans(density)
}

# The share of alpha that is spent on a lone cut; a window has the rest.
cut_share <- 0.7

# A tibble of `series` and `cut`, sorted.
find_cuts <- function(value, series, alpha, min_runs) {
  value <- whiten(value, series)
  open <- tibble(id = seq_len(nrow(series)), series[c("start", "n")])
  cuts <- tibble(series = integer(), cut = integer())
  repeat {
    open <- open[open$n >= 2 * min_runs, ]
    if (nrow(open) == 0) {
      break
    }
    scan <- scan_stretches(value, open$start, open$n, min_runs, TRUE)
    # The stretches of a series share its alpha.
    level <- alpha * open$n / series$n[open$id]
    lone <- scan_p(scan$cut_z, open$n, min_runs) / cut_share
    pair <- scan_p(scan$window_z, open$n, min_runs, TRUE) /
      (1 - cut_share)
    # A cut far beyond doubt is taken even if a window scores higher.
    is_lone <- lone <= pair | lone < level^2
    split <- pmin(lone, pair) <= level & scan$cut_z > 0

    first <- (open$start + ifelse(is_lone, scan$cut, scan$from))[split]
    second <- (open$start + ifelse(is_lone, scan$cut, scan$to))[split]
    open <- open[split, ]
    cuts <- vctrs::vec_rbind(
      cuts,
      tibble(series = rep(open$id, 2), cut = c(first, second))
    )
    start <- c(open$start, first, second)
    end <- c(first, second, open$start + open$n)
    open <- tibble(id = rep(open$id, 3), start = start, n = end - start)
  }
  cuts <- vctrs::vec_unique(cuts)
  prune_cuts(cuts[order(cuts$cut), ], value, series, alpha, min_runs)
}

# A cut made early may be explained by those made later. Each must stand between
# its neighbours; the weakest of a series goes first.
prune_cuts <- function(cuts, value, series, alpha, min_runs) {
  settled <- cuts[0, ]
  while (nrow(cuts) > 0) {
    own <- series[cuts$series, ]
    start <- pmax(own$start, dplyr::lag(cuts$cut, default = 0L))
    end <- pmin(own$start + own$n, dplyr::lead(cuts$cut), na.rm = TRUE)
    scan <- scan_stretches(value, start, end - start, min_runs, FALSE)
    p <- scan_p(scan$cut_z, end - start, min_runs)
    weakest <- group_first(cuts$series, nrow(series), -p)
    weak <- weakest[is_true(p[weakest] > alpha)]
    open <- cuts$series %in% cuts$series[weak]
    settled <- vctrs::vec_rbind(settled, cuts[!open, ])
    cuts <- cuts[replace(open, weak, FALSE), ]
  }
  settled[order(settled$cut), ]
}
