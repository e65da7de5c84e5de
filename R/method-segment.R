# Binary segmentation of all series at once. `series` has `start` (the count of
# values in front of each), `n` and `rho`. A cut is the count of values in
# front of a new level, from the start of `value`.

# Too low an autocorrelation makes false shifts, so the estimate is raised: by
# half its standard error of 1 / sqrt(n), or in a short series by its bias,
# which falls as 1 / n. Too high a one would hide real shifts, so it is capped,
# the more tightly the shorter the series. These values are tuned, not derived,
# and bench/shifts.R measures the error rates that they give.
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
  below <- stats::pnorm(half)
  (below - 0.5) / half / (half * below + stats::dnorm(half))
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

# A tibble of `series` and `cut`, sorted. `value` has been whitened.
find_cuts <- function(value, series, alpha, min_runs) {
  search <- function(open, chop) {
    split_stretches(open, value, series, alpha, min_runs, chop)
  }
  whole <- new_stretches(seq_len(nrow(series)), series$start, series$n)
  found <- search(whole, chop = TRUE)
  cuts <- found$cuts
  if (nrow(found$seams) > 0) {
    # A shift near a seam could not be seen from either side of it, so the
    # stretches from cut to cut that hold a seam are searched again.
    edges <- sort(unique(c(cuts$cut, series$start, series$start + series$n)))
    at <- findInterval(found$seams$cut, edges)
    rest <- new_stretches(found$seams$series, edges[at], diff(edges)[at])
    rest <- vctrs::vec_unique(rest)
    cuts <- vctrs::vec_rbind(cuts, search(rest, chop = FALSE)$cuts)
  }
  prune_cuts(cuts[order(cuts$cut), ], value, series, alpha, min_runs)
}

# `id` is the stretch's series, and `peels` the number of times in a row that
# only a sliver was cut from it.
new_stretches <- function(id, start, n, peels = 0L) {
  vctrs::data_frame(id = id, start = start, n = n, peels = peels)
}

new_cuts <- function(series = integer(), cut = integer()) {
  vctrs::data_frame(series = series, cut = cut)
}

# Where levels alternate, each scan of a long stretch finds just one of them, so
# the time would grow with the square of its length. After this many such
# slivers in a row, the stretch is chopped into pieces that hold a few each.
# Stretches of up to about a year of nightly runs are quick as they are.
peels_before_chop <- 3
slivers_per_piece <- 8L
longest_unchopped <- 400
# Shorter pieces would have too few runs to show their shifts.
shortest_piece <- 200L

# The `cuts` in the `open` stretches, and the `seams` where any were chopped.
split_stretches <- function(open, value, series, alpha, min_runs, chop) {
  cuts <- seams <- list(new_cuts())
  repeat {
    open <- vctrs::vec_slice(open, open$n >= 2 * min_runs)
    if (nrow(open) == 0) {
      break
    }
    # The stretches of a series share its alpha.
    level <- alpha * open$n / series$n[open$id]
    best <- best_splits(value, open, level, min_runs)
    open <- vctrs::vec_slice(open, best$splits)
    first <- open$start + best$first[best$splits]
    second <- open$start + best$second[best$splits]
    cuts <- c(cuts, list(new_cuts(rep(open$id, 2), c(first, second))))

    start <- c(open$start, first, second)
    n <- c(first, second, open$start + open$n) - start
    shorter_end <- pmin(first - open$start, open$start + open$n - first)
    sliver <- ifelse(second > first, second - first, shorter_end)
    piece <- rep(slivers_per_piece * sliver, 3)
    peels <- ifelse(n > piece, rep(open$peels, 3) + 1L, 0L)
    open <- new_stretches(rep(open$id, 3), start, n, peels)
    long <- chop & peels >= peels_before_chop & n > longest_unchopped
    if (any(long)) {
      pieces <- chop_stretches(open[long, ], pmax(piece[long], shortest_piece))
      seams <- c(seams, list(new_cuts(pieces$id, pieces$start)))
      open <- vctrs::vec_rbind(vctrs::vec_slice(open, !long), pieces)
    }
  }
  cuts <- vctrs::vec_unique(vctrs::list_unchop(cuts))
  list(cuts = cuts, seams = vctrs::list_unchop(seams))
}

# Whether each stretch `splits` at its `level` of significance, and where: at
# the `first` and `second` end of a window, which are equal for a lone cut.
best_splits <- function(value, open, level, min_runs) {
  scan <- scan_stretches(value, open$start, open$n, min_runs, TRUE)
  lone <- scan_p(scan$cut_z, open$n, min_runs) / cut_share
  pair <- scan_p(scan$window_z, open$n, min_runs, TRUE) / (1 - cut_share)
  # A cut far beyond doubt is taken even if a window scores higher.
  is_lone <- lone <= pair | lone < level^2
  list(
    splits = pmin(lone, pair) <= level & scan$cut_z > 0,
    first = ifelse(is_lone, scan$cut, scan$from),
    second = ifelse(is_lone, scan$cut, scan$to)
  )
}

# Pieces of `size` runs. The last of each stretch takes what is left over.
chop_stretches <- function(open, size) {
  count <- open$n %/% size
  owner <- rep(seq_along(count), count)
  offset <- (sequence(count) - 1L) * size[owner]
  is_last <- sequence(count) == count[owner]
  n <- ifelse(is_last, open$n[owner] - offset, size[owner])
  new_stretches(open$id[owner], open$start[owner] + offset, n)
}

# A cut made early may be explained by those made later. Each must stand between
# its neighbours. One that does not goes first if it is weaker than they are.
prune_cuts <- function(cuts, value, series, alpha, min_runs) {
  settled <- cuts[0, ]
  while (nrow(cuts) > 0) {
    own <- series[cuts$series, ]
    start <- pmax(own$start, dplyr::lag(cuts$cut, default = 0L))
    end <- pmin(own$start + own$n, dplyr::lead(cuts$cut), na.rm = TRUE)
    scan <- scan_stretches(value, start, end - start, min_runs, FALSE)
    p <- scan_p(scan$cut_z, end - start, min_runs)
    neighbour <- function(move) {
      ifelse(is_true(move(cuts$series) == cuts$series), move(p), 0)
    }
    weak <- p > alpha & p > neighbour(dplyr::lag) & p >= neighbour(dplyr::lead)
    open <- cuts$series %in% cuts$series[weak]
    settled <- vctrs::vec_rbind(settled, cuts[!open, ])
    cuts <- cuts[open & !weak, ]
  }
  settled[order(settled$cut), ]
}
