# Units: what each one measures, and its size. Two units convert to each other
# when their `dimension` is the same.

time_sizes <- c(
  "fs|femtoseconds?" = 1e-15,
  "ps|picoseconds?" = 1e-12,
  "ns|nsecs?|nanoseconds?" = 1e-9,
  "[u\u00b5\u03bc]s(ecs?)?|microseconds?" = 1e-6,
  "ms|msecs?|milliseconds?" = 1e-3,
  "s|secs?|seconds?" = 1,
  "mins?|minutes?" = 60,
  "h|hrs?|hours?" = 3600,
  "d|days?" = 86400
)

decimal_sizes <- c(k = 1e3, m = 1e6, g = 1e9, t = 1e12, p = 1e15)
binary_sizes <- c(ki = 2^10, mi = 2^20, gi = 2^30, ti = 2^40, pi = 2^50)

# A bare "b" is left out on purpose: "mb/s" is written for bits and for bytes.
amounts <- data.frame(
  pattern = c(
    "B|(?i:bytes?)",
    "(?i:bits?)",
    "(?i:flops?)",
    "(?i:ops?|operations?|ios?)",
    "(?i:ups?|updates?)"
  ),
  dimension = c("byte", "byte", "flop", "operation", "update"),
  size = c(1, 1 / 8, 1, 1, 1)
)

# One side of a unit, such as "MiB" or "sec".
parse_quantity <- function(text) {
  for (i in seq_along(time_sizes)) {
    if (grepl(paste0("^(", names(time_sizes)[i], ")$"), lower_ascii(text))) {
      return(list(dimension = "time", size = time_sizes[[i]]))
    }
  }
  # In Turkish, "I" and "i" are not each other's case.
  plain <- chartr("I", "i", text)
  for (i in seq_len(nrow(amounts))) {
    pattern <- paste0("^((?i:[kmgtp]i?))?(?:", amounts$pattern[i], ")$")
    if (grepl(pattern, plain, perl = TRUE)) {
      prefix <- lower_ascii(sub(pattern, "\\1", plain, perl = TRUE))
      sizes <- c(decimal_sizes, binary_sizes)
      size <- amounts$size[i] * if (nzchar(prefix)) sizes[[prefix]] else 1
      return(list(dimension = amounts$dimension[i], size = size))
    }
  }
  list(dimension = paste0("<", text, ">"), size = 1)
}

unit_sides <- function(unit) {
  unit <- gsub("(?i)[ _]per[ _]", "/", unit, perl = TRUE)
  unit <- gsub("\\s", "", unit, perl = TRUE)
  unit <- sub("(?i)^(.?)(flop|up)s$", "\\1\\2/s", unit, perl = TRUE)
  unit <- sub("(?i)^(.?)[iI]ops$", "\\1io/s", unit, perl = TRUE)
  unit <- sub("^([kKMGT]?)bps$", "\\1bit/s", unit)
  unit <- sub("^([kKMGT]?i?)Bps$", "\\1B/s", unit)
  strsplit(unit, "/", fixed = TRUE)
}

# `top` and `bottom` are the seconds in either side, if that side is a time.
parse_units <- function(unit) {
  distinct <- unique(c(unit, NA))
  parsed <- lapply(unit_sides(distinct), function(sides) {
    sides <- lapply(sides, parse_quantity)
    dimension <- vapply(sides, `[[`, "", "dimension")
    size <- vapply(sides, `[[`, 0, "size")
    seconds <- ifelse(dimension == "time", size, NA_real_)
    vctrs::data_frame(
      dimension = paste(dimension, collapse = "/"),
      size = if (length(size) > 0) size[1] / prod(size[-1]) else 1,
      top = as.numeric(seconds[1]),
      bottom = as.numeric(seconds[2])
    )
  })
  vctrs::vec_slice(vctrs::list_unchop(parsed), match(unit, distinct))
}

# Picks each series' most used unit. Returns it, the factor that takes each
# element of `unit` there, and a note for series whose units do not convert.
common_units <- function(unit, weight, series, n) {
  target <- if (vctrs::vec_unique_count(unit) == 1) {
    rep(unit[1], n)
  } else {
    unit[group_first(series, n, -weight, unit)]
  }
  factor <- rep(1, length(unit))
  note <- rep(NA_character_, n)
  other <- which(!vctrs::vec_equal(unit, target[series], na_equal = TRUE))
  if (length(other) > 0) {
    from <- parse_units(unit[other])
    to <- parse_units(target[series[other]])
    factor[other] <- from$size / to$size
    clash <- other[from$dimension != to$dimension]
    note[series[clash]] <- sprintf(
      "Units that do not convert are not pooled: %s and %s.",
      target[series[clash]] %|% "none",
      unit[clash] %|% "none"
    )
    factor[!is.na(note[series])] <- NA
    target[!is.na(note)] <- NA
  }
  list(unit = target, factor = factor, note = note)
}

# Rounding keeps ties: 1100 ms must equal 1.1 s.
convert_values <- function(x, factor) {
  x <- as.double(x)
  other <- which(!is_true(factor == 1))
  if (length(other) > 0) {
    x[other] <- signif(x[other] * factor[other], 15)
  }
  x
}

# Whether the text is a unit of ours, or a rate.
is_unit <- function(text) {
  known <- grepl("/| per |^%$", text)
  at <- which(!is.na(text) & nzchar(text) & !known)
  if (length(at) > 0) {
    known[at] <- !startsWith(parse_units(text[at])$dimension, "<")
  }
  known
}
