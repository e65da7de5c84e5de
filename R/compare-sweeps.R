# A sweep is one benchmark run over several message sizes. Each size is a
# series, but people read them as one curve.

# Each series' `size`, where all its runs have the same.
series_size <- function(index) {
  size <- index$runs[["size"]]
  n <- nrow(index$key)
  if (!is.numeric(size) || is.object(size)) {
    return(rep(NA_real_, n))
  }
  series <- series_of(index)
  own <- as.double(group_rows(size, series, n))
  replace(own, series[!is_true(size == own[series])], NA)
}

# The key without the size. Readers write that in `config` too, as "8 bytes".
sweep_key <- function(key, size) {
  key <- key[names(key) != "size"]
  at <- which(!is.na(size))
  if (is.character(key[["config"]]) && length(at) > 0) {
    key$config[at] <- for_distinct(
      function(config, size) {
        parts <- strsplit(config, ", ", fixed = TRUE)
        rest <- Map(setdiff, parts, sprintf("%.15g bytes", size))
        rest <- vapply(rest, toString, "")
        replace(rest, !nzchar(rest) | is.na(config), NA)
      },
      config = key$config[at],
      size = size[at]
    )
  }
  key
}

# As text, "1024 bytes" would sort before "128 bytes".
in_size_order <- function(evidence) {
  if (all(is.na(evidence$size)) || "size" %in% names(evidence$key)) {
    return(evidence)
  }
  sweep <- rank_rows(sweep_key(evidence$key, evidence$size))
  vctrs::vec_slice(evidence, order(sweep, evidence$size, method = "radix"))
}

# Two sizes are no curve.
fewest_sizes <- 3

# For a comparison: each row's `sweep` (a number, or `NA`), and each sweep's
# `key` and `phase`. Sweeps are numbered as they first appear.
find_sweeps <- function(x) {
  size <- if (is.numeric(x[["size"]])) x$size else rep(NA_real_, nrow(x))
  key <- sweep_key(key_of(x), size)
  at <- which(!is.na(size))
  group <- vctrs::vec_group_id(tibble(key = key[at, ], phase = x$phase[at]))
  long <- group_distinct(size[at], group, attr(group, "n")) >= fewest_sizes
  sweep <- rep(NA_integer_, nrow(x))
  sweep[at] <- ifelse(long, cumsum(long), NA)[group]
  first <- match(seq_len(sum(long)), sweep)
  list(sweep = sweep, key = key[first, ], phase = x$phase[first])
}

# The change that people are shown: the test's, or else that of the means.
shown_change <- function(x) {
  ratio <- ifelse(x$mean_before > 0, x$mean_after / x$mean_before, NA_real_)
  as.double(x$estimate) %|% ratio_percent(as.double(ratio))
}

# "-5% up to 512 B, -53% from 256 KiB", for one sweep.
sweep_text <- function(size, change) {
  known <- which(is.finite(log_from_percent(change)))
  known <- known[order(size[known])]
  size <- size[known]
  change <- log_from_percent(change[known])
  n <- length(change)
  if (n == 0) {
    return("no size was measured in both phases")
  }
  typical <- \(at) format_rough(percent_from_log(mean(change[at])))
  spread <- diff(range(change))
  if (spread < max(flat_sweep, abs(mean(change)) / 5)) {
    return(sprintf(
      "between %s and %s at every size, %s to %s",
      typical(which.min(change)),
      typical(which.max(change)),
      format_bytes(size[1]),
      format_bytes(size[n])
    ))
  }
  # Each end reaches as far as the change stays near the end's own level.
  reach <- function(change) {
    level <- stats::median(utils::head(change, min(3, n %/% 3 + 1)))
    near <- abs(change - level) <= max(spread / 5, flat_sweep / 2)
    max(1, match(FALSE, c(TRUE, near[-1], FALSE)) - 1)
  }
  small <- seq_len(min(reach(change), n - 1))
  large <- seq(max(n + 1 - reach(rev(change)), max(small) + 1), n)
  between <- setdiff(seq_len(n), c(small, large))
  ends <- range(mean(change[small]), mean(change[large]))
  beyond <- pmax(ends[1] - change[between], change[between] - ends[2])
  peak <- between[which.max(beyond)][any(beyond > spread / 5)]
  toString(c(
    sprintf("%s up to %s", typical(small), format_bytes(size[max(small)])),
    if (length(peak) > 0) {
      sprintf("%s at %s", typical(peak), format_bytes(size[peak]))
    },
    sprintf("%s from %s", typical(large), format_bytes(size[large[1]]))
  ))
}

# Changes that lie within about five points of each other, or within a fifth of
# their own size, are told as one.
flat_sweep <- 0.05

format_rough <- function(percent) {
  ifelse(abs(percent) < 2, format_percent(percent), sprintf("%+.0f%%", percent))
}

format_bytes <- function(size) {
  units <- c("B", "KiB", "MiB", "GiB", "TiB")
  power <- pmin(floor(log2(pmax(size, 1)) / 10), length(units) - 1)
  blank_missing(sprintf("%.4g %s", size / 1024^power, units[power + 1]), size)
}
