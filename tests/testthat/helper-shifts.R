# src/shifts.cpp in plain R, for one series. The method is explained there.

describe_shifts <- function(x, cuts, inflation, alpha, min_runs) {
  edges <- c(0, cuts, length(x))
  part <- function(i) x[(edges[i] + 1):edges[i + 1]]
  places <- matrix(0, length(cuts), 3)
  for (i in seq_along(cuts)) {
    places[i, ] <- edges[i] +
      place_step(part(i), part(i + 1), inflation, alpha, min_runs)
    edges[i + 1] <- places[i, 1]
  }
  levels <- vapply(
    seq_along(edges[-1]),
    \(i) trimmed_level(part(i)),
    numeric(4)
  )
  last <- ncol(levels)
  steps <- cbind(
    at = places[, 1],
    low = places[, 2],
    high = places[, 3],
    drift = 0,
    before = levels["level", -last],
    after = levels["level", -1],
    error = sqrt(
      inflation * (levels["variance", -last] + levels["variance", -1])
    ),
    df = pmin(levels["df", -last], levels["df", -1])
  )
  rising <- rle(steps[, "after"] > steps[, "before"])$lengths
  flights <- split(seq_along(cuts), rep(seq_along(rising), rising))
  tamed <- tame_spikes(x)
  do.call(
    rbind,
    lapply(flights, merge_drift, steps, tamed, edges, inflation, min_runs)
  )
}

trimmed_level <- function(x) {
  n <- length(x)
  trim <- max(n %/% 10, n >= 5)
  limits <- sort.int(x, partial = c(trim + 1, n - trim))[c(trim + 1, n - trim)]
  held <- pmin.int(pmax.int(x, limits[1]), limits[2])
  kept <- n - 2 * trim
  variance <- sum((held - sum(held) / n)^2) / (kept * (kept - 1))
  level <- (sum(held) - trim * sum(limits)) / kept
  c(level = level, variance = variance, df = kept - 1, sd = sqrt(variance * n))
}

place_step <- function(before, after, inflation, alpha, min_runs) {
  x <- c(before, after)
  n <- length(x)
  a <- trimmed_level(before)
  b <- trimmed_level(after)
  size <- abs(b[["level"]] - a[["level"]])
  if (size == 0) {
    return(c(length(before), 1, n - 1))
  }
  sd <- sqrt((length(before) * a[["sd"]]^2 + length(after) * b[["sd"]]^2) / n)
  scale <- 5 * max(0.9 * sd, size / 100)^2
  cost <- 6 *
    cumsum(log((scale + (x - a[["level"]])^2) / (scale + (x - b[["level"]])^2)))
  allowed <- cost[min_runs:(n - min_runs)]
  weight <- cumsum(exp((min(allowed) - allowed) / (2 * inflation)))
  best <- min_runs + sum(weight < max(weight) / 2)
  limit <- -2 * log(1 - sqrt(1 - alpha)) * inflation
  c(best, range(best, which(cost[-n] <= min(allowed) + limit)))
}

merge_drift <- function(flight, steps, x, edges, inflation, min_runs) {
  if (length(flight) == 0) {
    return(NULL)
  }
  own <- edges[min(flight):(max(flight) + 2)]
  y <- x[(own[1] + 1):max(own)]
  y <- y - mean(y)
  n <- length(y)
  sums <- diff(c(0, cumsum(y))[own - own[1] + 1])
  stairs <- max(0, sum(y^2) - sum(sums^2 / diff(own)))
  penalty <- log(n) * inflation / n
  ramp <- fit_ramp(y, penalty)
  shortest <- max(2 * min_runs - 1, if (length(flight) == 1) n / 4)
  gradual <- ramp[["to"]] - ramp[["from"]] >= shortest
  if (
    gradual &&
      log(ramp[["rss"]]) <
        log(stairs) + penalty * (2 * length(flight) - 2 - ramp[["knots"]])
  ) {
    base <- mean(x[(own[1] + 1):max(own)]) + ramp[["base"]]
    return(c(
      at = own[1] + ramp[["from"]],
      low = own[1] + ramp[["from"]],
      high = own[1] + ramp[["to"]] - 1,
      drift = 1,
      before = base,
      after = base + ramp[["rise"]],
      error = ramp[["error"]] * sqrt(inflation),
      df = n - 2
    ))
  }
  sizes <- abs(steps[flight, "after"] - steps[flight, "before"])
  largest <- flight[which.max(sizes)]
  side <- function(flight) {
    merge_drift(flight, steps, x, edges, inflation, min_runs)
  }
  rbind(
    side(flight[flight < largest]),
    steps[largest, ],
    side(flight[flight > largest])
  )
}

fit_ramp <- function(y, penalty) {
  n <- length(y)
  grid <- unique(round(1 + (n - 1) * (0:24) / 24))
  from <- rep(grid, length(grid))
  to <- rep(grid, each = length(grid))
  rising <- to > from
  from <- from[rising]
  to <- to[rising]
  width <- to - from

  sum_y <- cumsum(y)
  sum_ty <- cumsum(y * seq_len(n))
  cross <- (sum_ty[to] - sum_ty[from] - from * (sum_y[to] - sum_y[from])) /
    width -
    sum_y[to]
  total <- (width + 1) / 2 + n - to
  squares <- (width + 1) * (2 * width + 1) / (6 * width) + n - to - total^2 / n
  rss <- pmax.int(sum(y^2) - cross^2 / squares, 1e-12 * sum(y^2))
  knots <- width < n - 1
  best <- which.min(log(rss) + penalty * knots)
  rise <- cross[best] / squares[best]
  c(
    from = from[best],
    to = to[best],
    knots = knots[best],
    rss = rss[best],
    base = -rise * total[best] / n,
    rise = rise,
    error = sqrt(rss[best] / (n - 2) / squares[best])
  )
}

tame_spikes <- function(x) {
  n <- length(x)
  reach <- pmin(3, 1:n - 1, n - 1:n)
  centre <- vapply(1:n, \(i) median(x[i + (-reach[i]:reach[i])]), 0)
  end <- function(i) {
    median(c(x[i[1]], centre[i[2]], 3 * centre[i[2]] - 2 * centre[i[3]]))
  }
  centre[c(1, n)] <- c(end(1:3), end(n - 0:2))
  limit <- 2.4 * sort(abs(x - centre))[ceiling(0.8 * n)]
  centre + pmin(pmax(x - centre, -limit), limit)
}
