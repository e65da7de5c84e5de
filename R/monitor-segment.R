# Binary segmentation of all series at once. `series` has `start` (the count of
# values in front of each), `n` and `rho`. A cut is the count of values in
# front of a new level, from the start of `value`.

# Half a standard error is added to the estimate, and more in short series,
# since too low a one makes false shifts.
cautious_autocorrelation <- function(value, start, n) {
  rho <- rank_autocorrelation(value, start, n) + pmax(0.5 / sqrt(n), 6 / n)
  pmin(pmax(rho, 0), 0.8 * n / (n + 20))
}

# Takes from each value what the one before it predicts.
whiten <- function(value, series) {
  previous <- seq_along(value) - 1L
  first <- series$start[series$n > 0] + 1L
  previous[first] <- first
  value - rep(series$rho, series$n) * value[previous]
}

# Siegmund's correction for a walk that is seen only at whole steps.
overshoot <- function(x) {
  half <- x / 2
  (stats::pnorm(half) - 0.5) /
    half /
    (half * stats::pnorm(half) + stats::dnorm(half))
}

# The chances that a steady stretch of `n` runs has a cut, or a window, that
# scores `z` (Siegmund 1988; Olshen and others 2004). The integrals run over the
# logit of the share of runs in one part.
scan_p <- function(z, n, min_runs, window = FALSE) {
  reach <- log(pmax(n - min_runs, min_runs) / min_runs)
  grid <- seq(-15, 15, by = 2) / 16
  share <- stats::plogis(outer(reach, grid))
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
