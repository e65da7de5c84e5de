# Sets the curves of summarise_scaling() against each other: which is the
# fastest at each size, and whether a later phase's loss grows with size.

# The columns of the curves' `key` whose values are ranked.
rival_columns <- function(key, among, call) {
  if (!is.null(among) && !(is.character(among) && all(among %in% names(key)))) {
    abort(
      c(
        "{.arg among} must name columns that identify a series.",
        i = "Those are {.field {names(key)}}. {.arg by} changes them."
      ),
      "argument",
      call = call
    )
  }
  varying <- names(key)[vapply(key, vctrs::vec_unique_count, 0L) > 1]
  own <- setdiff(varying, series_columns)
  among %||%
    if ("system" %in% varying) {
      "system"
    } else if (length(own) == 1) {
      own
    }
}

# Numbers the groups of `rows` that are ranked against each other: those that
# differ only in the columns `among`. A node with more cores runs more ranks, so
# such counts do not keep the rivals apart, unless all rivals ran each of them.
find_races <- function(rows, among) {
  shared <- rows[setdiff(names(rows), among)]
  exact <- rank_rows(shared)
  if (is.null(among)) {
    return(exact)
  }
  shared <- shared[!grepl(allocation_regex, heading_keys(names(shared)))]
  if (!is.null(shared[["config"]])) {
    shared$config <- problem_of(shared$config)
  }
  wide <- rank_rows(shared)
  rival <- rank_rows(rows[among])
  rivals <- \(race) group_distinct(rival, race, max(race))[race]
  is_uneven <- wide %in% wide[rivals(exact) < rivals(wide)]
  rank_rows(tibble(wide, exact = replace(exact, is_uneven, 0L)))
}

# A rank is not clear for a point that is `doubted`, or for its neighbours.
rank_columns <- function(points, key, among, doubted, alpha) {
  unit <- parse_units(points$unit)
  rows <- tibble(key[points$curve, ], .size = points$size)
  rows[c(".dimension", ".better")] <- list(unit$dimension, points$better)
  race <- find_races(rows, among)
  value <- replace(points$typical * unit$size, !is_true(points$typical > 0), NA)
  cost <- cost_sign(points$better) * log(value)
  ranked <- which(!is.na(cost))
  ranked <- ranked[vctrs::vec_duplicate_detect(race[ranked])]
  ranked <- ranked[order(race[ranked], cost[ranked])]
  place <- vctrs::vec_rank(tibble(race, cost)[ranked, ], ties = "min")
  place <- place - match(race[ranked], race[ranked]) + 1L

  ahead <- utils::head(ranked, -1)
  behind <- ranked[-1]
  gap <- ratio_error(points[ahead, ], points[behind, ])
  margin <- critical_t(alpha, gap$df) * gap$error
  apart <- is_true(cost[behind] - cost[ahead] > margin)
  close <- race[ahead] == race[behind] &
    (!apart | doubted[ahead] | doubted[behind])

  rank <- replace(rep(NA_integer_, nrow(points)), ranked, place)
  unclear <- seq_along(rank) %in% c(ahead[close], behind[close])
  by <- c(among, if (length(unique(points$phase)) > 1) "phase")
  tibble(
    rank = rank,
    rank_clear = replace(!unclear, is.na(rank), NA),
    ranked_by = note_if(!is.na(rank), paste(by, collapse = " and "))
  )
}

# The trend of each later curve, turned so that above zero is a growing cost. It
# has no interval if a point of either phase is `doubted`. `lines` has the key
# and phase of each point's curve.
growth_columns <- function(trend, lines, points, doubted) {
  if (is.null(trend)) {
    none <- rep(NA_real_, nrow(points))
    return(tibble(growth = none, growth_low = none, growth_high = none))
  }
  trend <- trend[vctrs::vec_match(lines, trend[names(lines)]), ]
  as_cost <- \(x) cost_percent(ln_from_percent(x), points$better)
  ends <- cbind(as_cost(trend$conf.low), as_cost(trend$conf.high))
  ends[points$curve %in% points$curve[doubted], ] <- NA
  tibble(
    growth = as_cost(trend$estimate),
    growth_low = pmin(ends[, 1], ends[, 2]),
    growth_high = pmax(ends[, 1], ends[, 2])
  )
}

# The trend of the later phases' losses, or `NULL` if the runs have no baseline.
loss_trend <- function(index, key, along, baseline, alpha, call) {
  phases <- index$phases[!is.na(index$phases)]
  if (is.null(baseline) && length(phases) < 2) {
    return(NULL)
  }
  if (is.null(baseline) && !any(c("before", index$baseline) %in% phases)) {
    inform(
      "To learn whether a loss grows with size, say which phase came first, as
       in {setting('baseline', phases[1])}.",
      "phase"
    )
    return(NULL)
  }
  baseline <- baseline %||% "before"
  rules <- comparison_rules("auto", "baseline", "BH", alpha, usual_tolerance)
  comparison <- if (is_summary(index$runs)) {
    compare_summaries(index$runs, baseline = baseline, by = names(index$key))
  } else {
    compare_index(index, baseline, rules, call)
  }
  plain_tibble(trend_along(comparison, key, along, alpha, call))
}
