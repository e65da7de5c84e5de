# Runs every analysis that a report shows, on one index. The other files of the
# report only lay these `results` out.

# An analysis that the runs do not allow is `NULL`. `said` has the messages and
# warnings that came up. `asked` has the other arguments of `render_report()`.
analyse_runs <- function(runs, rules, asked, call = caller_env()) {
  held <- hold_notices(analyse_all(runs, rules, asked, call))
  notices <- Filter(\(x) !any(x$class %in% told_by_status), held$notices)
  say_notices(notices)
  notice_text <- function(notice) {
    values <- list2env(notice$values, parent = baseenv())
    sentences(vapply(notice$template, plain_sentence, "", values))
  }
  c(held$value, list(said = unique(vapply(notices, notice_text, ""))))
}

# These messages are about short series and about the newest runs. The table of
# statuses says the same of each series, and knows more.
told_by_status <- c("short", "unsettled", "young")

analyse_all <- function(runs, rules, asked, call) {
  by <- asked$by
  if (!is.null(asked$targets)) {
    by <- targets_key(runs, asked$targets, by, call)
  }
  block <- if (!is.null(runs[["phase"]])) rules$block
  index <- index_runs(runs, by, call, block, rules$tolerance)
  results <- list(
    index = index,
    rules = rules_for_runs(rules, index$runs),
    events = asked$events,
    zone = asked$tz,
    catalogue = new_catalogue(index$key, index$better),
    drawn = runs_data(index, asked$tz)
  )
  if (sum(!is.na(index$phases)) > 1) {
    x <- worst_first(compare_index(index, asked$baseline, rules, call))
    results$comparison <- x
    results$curves <- list(size = size_curves(x), nodes = node_curves(x))
    results$trend <- steepest_trends(x, rules$alpha)
  }
  results$checks <- inspect_index(index, call)
  if (!is.null(asked$targets)) {
    targets <- targets_index(index, asked$targets, rules$alpha, call)
    results$targets <- missed_first(targets)
  }
  if (has_node_counts(index$key)) {
    speedup <- speedup_index(
      index,
      scaling = asked$scaling,
      efficiency = asked$efficiency,
      baseline = results$comparison$baseline_phase[1],
      alpha = rules$alpha,
      call = call
    )
    results$speedup <- if (!all(is.na(speedup$speedup))) speedup
  }
  if (!"host" %in% names(index$key) && has_hosts(index)) {
    tolerance <- asked$tolerance_now
    results$hosts <- nodes_index(index, "host", rules$alpha, tolerance, call)
  }
  if (has_history(results)) {
    results <- c(results, analyse_history(results, asked))
  }
  if (is.null(results$comparison) && is.null(results$status)) {
    results$summary <- summarise_index(index, call)
  }
  if (any(results$status$whole_machine)) {
    drawn <- with_machine_series(index, asked$tz, call)
    is_machine <- seq_len(nrow(drawn$key)) > nrow(index$key)
    results$catalogue <- new_catalogue(drawn$key, drawn$better, is_machine)
    results$drawn <- runs_data(drawn, asked$tz)
  }
  results
}

has_node_counts <- function(key) {
  nodes <- key[["nodes"]]
  is.numeric(nodes) &&
    all(nodes > 0, na.rm = TRUE) &&
    any(tabulate(vctrs::vec_group_id(key[names(key) != "nodes"])) > 1)
}

# The series with several node counts, the most surely growing cost first.
steepest_trends <- function(comparison, alpha) {
  if (!has_node_counts(key_of(comparison))) {
    return(NULL)
  }
  trend <- scaling_trend(comparison, alpha = alpha)
  trend <- trend[trend$n_points > 1, ]
  if (nrow(trend) > 0) {
    trend[order(-measured_loss(trend$statistic, trend$better)), ]
  }
}

# A history that is too short to search is mentioned only if the report has
# nothing else to say. Runs that are compared in blocks, such as host by host,
# are too unlike each other to be followed as one line.
has_history <- function(results) {
  series <- results$drawn$series
  answers <- results[c("comparison", "targets", "speedup", "hosts")]
  least <- if (any(lengths(answers) > 0)) 2 * usual_min_runs else 0
  in_blocks <- !is.null(results$comparison) && !is.null(results$rules$block)
  any(series$timed & series$n >= least) && !in_blocks
}

# The worst series and the largest shifts come first, and the newest alarms.
analyse_history <- function(results, asked) {
  index <- results$index
  events <- results$events
  zone <- results$zone
  alpha <- results$rules$alpha
  shifts <- find_shifts(index, alpha = alpha, events = events, tz = zone)
  shifts <- rank_changes(shifts)
  tolerance <- asked$tolerance_now
  index$tolerance <- tolerance_of(index$key, tolerance, monitor_tolerance)
  status <- current_status(
    index,
    reference = asked$reference,
    events = events,
    tz = zone,
    machine = is.null(results$comparison)
  )
  history <- list(status = rank_status(status), shifts = shifts)
  if (is.null(results$comparison)) {
    alarms <- watch_runs(index, events = events, tz = zone)
    newest <- order(alarms$time, alarms$whole_machine, decreasing = TRUE)
    history$alarms <- alarms[newest, ]
  } else {
    series <- find_series(results$catalogue, shifts)
    history$inner_shifts <- shifts[is_within_phase(shifts, series, index), ]
  }
  history
}

# A shift that falls where one phase gives way to the next is the change that
# the comparison shows. Noise can misplace it by this many runs.
misplaced_runs <- 2

is_within_phase <- function(shifts, series, index) {
  history <- history_of(index)
  phase_at <- function(run) {
    run <- pmin(pmax(run, 1), history$n[series])
    phase_of(index)[runs_after(history, series, run - 1)$row]
  }
  phase_at(shifts$index_low - 1 - misplaced_runs) ==
    phase_at(shifts$index_high + misplaced_runs)
}
