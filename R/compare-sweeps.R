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
    strip <- function(config, size) {
      parts <- strsplit(config, ", ", fixed = TRUE)
      rest <- Map(setdiff, parts, sprintf("%.15g bytes", size))
      rest <- vapply(rest, toString, "")
      replace(rest, !nzchar(rest) | is.na(config), NA)
    }
    config <- key$config[at]
    key$config[at] <- for_distinct(strip, config = config, size = size[at])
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

# Findings first, and the costliest first among those of one verdict.
worst_first <- function(x) {
  rank <- urgency_rank(x)
  # A sweep stays together, in order of size, where its worst size would stand.
  sweep <- find_sweeps(x)$sweep
  at <- which(!is.na(sweep))
  worst <- group_first(sweep[at], max(0, sweep[at]), rank[at])
  rank[at] <- rank[at][worst][sweep[at]]
  x[order(rank, x$size), ]
}

# One row for each sweep of a comparison: its `key` and `phase`, its `rows` of
# `x`, and the row of its `worst` size. `verdict`, `counts` and `text` are for
# people.
sweep_changes <- function(x) {
  sweeps <- find_sweeps(x)
  rows <- unname(split(seq_len(nrow(x)), sweeps$sweep))
  each <- function(f) vapply(rows, f, "")
  rank <- urgency_rank(x)
  told <- shown_verdict(x)
  why <- why_unknown(x)
  change <- shown_change(x)
  vctrs::data_frame(
    key = sweeps$key,
    phase = sweeps$phase,
    rows = rows,
    worst = vapply(rows, \(at) at[which.min(rank[at])], 0L),
    verdict = each(\(at) sweep_verdict(told[at])),
    counts = each(\(at) tally_sentence(x$verdict[at], verdicts, why[at])),
    text = each(\(at) sweep_text(x$size[at], change[at]))
  )
}

sweep_verdict <- function(verdict) {
  urgency <- c("worse", "changed", "better", "untested", "inconclusive")
  found <- intersect(c(urgency, "equivalent"), verdict)
  if (length(found) == 1) found else paste("partly", found[1])
}

# "-5% up to 512 B, -53% from 1 KiB", for one sweep. Every size is in one of the
# stretches, and a stretch whose sizes differ gives its least and its most.
sweep_text <- function(size, change) {
  known <- which(is.finite(change))
  known <- known[order(size[known])]
  if (length(known) == 0) {
    return("no size was measured in both phases")
  }
  change <- change[known]
  size <- format_bytes(size[known])
  # A fall to zero has no logarithm, so it is placed as a fall of 99%.
  ln_ratio <- ln_from_percent(pmax(change, -99))
  stretches <- find_stretches(ln_ratio)
  texts <- vapply(stretches, FUN.VALUE = "", function(at) {
    ends <- format_rough(range(change[at]))
    amount <- if (ends[1] == ends[2]) {
      ends[1]
    } else if (is_flat(ln_ratio[at]) && length(stretches) > 1) {
      paste("about", format_rough(stats::median(change[at])))
    } else {
      paste("between", ends[1], "and", ends[2])
    }
    paste(amount, sizes_text(size, min(at), max(at)))
  })
  toString(texts)
}

sizes_text <- function(size, first, last) {
  if (first == last) {
    paste("at", size[first])
  } else if (first == 1 && last == length(size)) {
    paste0("at every size, ", size[first], " to ", size[last])
  } else if (first == 1) {
    paste("up to", size[last])
  } else if (last == length(size)) {
    paste("from", size[first])
  } else {
    paste("from", size[first], "to", size[last])
  }
}

# More stretches than this are no summary.
most_stretches <- 4

# Cuts a curve into stretches of like values, each time where the cut explains
# most. Returns a list of positions.
find_stretches <- function(x) {
  stretches <- list(seq_along(x))
  squares <- function(at) sum((x[at] - mean(x[at]))^2)
  while (length(stretches) < most_stretches) {
    uneven <- which(!vapply(stretches, \(at) is_flat(x[at]), NA))
    if (length(uneven) == 0) {
      break
    }
    i <- uneven[which.max(vapply(stretches[uneven], squares, 0))]
    at <- stretches[[i]]
    halves <- lapply(at[-1], \(cut) list(at[at < cut], at[at >= cut]))
    left <- vapply(halves, \(two) squares(two[[1]]) + squares(two[[2]]), 0)
    stretches <- append(stretches[-i], halves[[which.min(left)]], i - 1)
  }
  stretches
}

# Ratios within about 5% of each other are told as one. So are those within 10%,
# if that is under a fifth of the change itself.
is_flat <- function(ln_ratio) {
  diff(range(ln_ratio)) < min(0.1, max(0.05, abs(mean(ln_ratio)) / 5))
}

format_bytes <- function(size) {
  units <- c("B", "KiB", "MiB", "GiB", "TiB")
  power <- pmin(floor(log2(pmax(size, 1)) / 10), length(units) - 1)
  blank_missing(sprintf("%.4g %s", size / 1024^power, units[power + 1]), size)
}
