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
    found <- list(index = index, checks = inspect_index(index, call))
    phased <- sum(!is.na(index$phases)) > 1
    timed <- !all(is.na(runs[["time"]]))
    if (phased) {
      found$comparison <- worst_first(compare_index(
        index,
        baseline,
        rules,
        call
      ))
      found$overall <- glance(found$comparison, conf.level = 1 - rules$alpha)
      found$trend <- steepest_trends(found$comparison, rules$alpha)
    }
    if (timed) {
      found$shifts <- search_index(
        index,
        rules$alpha,
        default_of(find_shifts, "min_runs"),
        call
      )
      found$chart <- chart_index(
        index,
        regions = NULL,
        default_of(control_chart, "training"),
        default_of(control_chart, "sigmas"),
        call
      )
    }
    if (!phased && !timed) {
      found$summary <- summarise_index(index, call)
    }
    if ((phased || !timed) && any(is.finite(index$value))) {
      found$boxes <- boxes_of_runs(index)
    }
  })
  c(found, list(said = said, skipped = skipped_files(runs)))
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
