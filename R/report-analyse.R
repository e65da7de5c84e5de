# Everything that a report shows, computed once and from one index. The report's
# sections only draw it.

# A part that the runs do not allow is `NULL`. `said` has the messages and
# warnings that came up.
analyse_runs <- function(runs, by, baseline, rules, call = caller_env()) {
  said <- character()
  record <- function(condition) {
    text <- paste(c(condition$message, condition$body), collapse = " ")
    said <<- c(said, gsub("\\s+", " ", cli::ansi_strip(text)))
  }
  withCallingHandlers(perfshift_message = record, perfshift_warning = record, {
    index <- index_runs(runs, by, call)
    found <- list(
      index = index,
      rules = rules,
      zone = "UTC",
      catalogue = new_catalogue(index$key),
      checks = inspect_index(index, call),
      skipped = skipped_record(runs)
    )
    found <- c(
      found,
      if (sum(!is.na(index$phases)) > 1) {
        analyse_phases(index, baseline, rules, call)
      } else {
        list(summary = summarise_index(index, call))
      },
      if (!all(is.na(runs[["time"]]))) analyse_times(index, rules, call)
    )
    found$drawn <- runs_data(index, found$zone)
  })
  c(found, list(said = said))
}

# The comparison is worst first, but for the points of a sweep: they follow its
# worst point, in order. `rank` is each row's place when strictly worst first.
analyse_phases <- function(index, baseline, rules, call) {
  ranked <- worst_first(compare_index(index, baseline, rules, call))
  nodes <- node_curves(ranked)
  swept <- on_curve(nodes, least_swept_nodes)
  place <- ifelse(swept, match(nodes$curve, nodes$curve), seq_along(swept))
  rank <- order(place, nodes$at)
  comparison <- ranked[rank, ]
  list(
    comparison = comparison,
    baseline = setdiff(index$phases, c(comparison$phase, NA)),
    rank = rank,
    swept = swept[rank],
    curves = list(nodes = node_curves(comparison)),
    trend = steepest_trends(comparison, rules$alpha)
  )
}

analyse_times <- function(index, rules, call) {
  min_runs <- default_of(find_shifts, "min_runs")
  shifts <- search_index(index, rules$alpha, min_runs, call)
  size <- abs(log(abs(shifts$estimate / 100 + 1)))
  list(
    shifts = shifts[order(shifts$verdict == "better", -size), ],
    least_searched = 2 * min_runs
  )
}

default_of <- function(f, argument) {
  formals(f)[[argument]]
}

# The series with several node counts, the most surely growing cost first.
steepest_trends <- function(comparison, alpha) {
  nodes <- key_of(comparison)[["nodes"]]
  if (!is.numeric(nodes) || any(nodes <= 0, na.rm = TRUE)) {
    return(NULL)
  }
  trend <- scaling_trend(comparison, alpha = alpha)
  trend <- trend[trend$n_points > 1, ]
  if (nrow(trend) > 0) {
    trend[order(-trend$statistic * (cost_sign(trend$better) %|% 1)), ]
  }
}
