# A phase whose runs drift, or step to another level, has no one value to be
# compared. This doubt is shown beside the verdict, and overrules nothing.

# Searching for steps is slow, so it is done only in a phase that drifts, or
# whose slow swings are this many times those of steady noise. About one steady
# phase in twenty has such swings.
swing_to_search <- 2.2

# For each pair, the largest drift or step within either of its phases: its
# `size` in percent, and a `note`. Both are `NA` if there is none. The result is
# `NULL` unless the runs have a `time` or a `run` number to give them an order.
find_unsteady <- function(index, pairs) {
  if (!any(c("time", "run") %in% names(index$runs))) {
    return(NULL)
  }
  is_numbered <- is.numeric(index$runs[["run"]]) &&
    is.null(index$runs[["time"]])
  dependence <- if (is_numbered) "serial" else "auto"
  # What there is to say about the order is said where a test uses it.
  trends <- hold_notices(phase_trends(index, dependence))$value
  phase <- index$phases[sample_grid(index)$phase]
  size <- replace(trends$drift_pct, !trends$drifts, NA)
  drifts <- paste(
    "The runs in phase \"%s\" drift by %+.1f%%,",
    "so the result depends on when they were made."
  )
  note <- note_if(!is.na(size), drifts, phase, size)
  # A clean step looks like a drift, so it takes the drift's place.
  searched <- trends$drifts | is_true(trends$swing > swing_to_search)
  if (any(searched)) {
    steps <- phase_steps(index, order_phases(index, dependence), searched)
    size[steps$sample] <- steps$size
    note[steps$sample] <- steps$note
  }
  is_later <- abs(size[pairs$after] %|% 0) >= abs(size[pairs$before] %|% 0)
  sample <- ifelse(is_later, pairs$after, pairs$before)
  vctrs::data_frame(size = size[sample], note = note[sample])
}

# The steps that find_shifts() would find within the samples that are
# `searched`, the largest last. `rows` has each sample's runs in order.
phase_steps <- function(index, rows, searched) {
  rows <- rows[searched[index$sample[rows]]]
  value <- index$value[rows]
  if (!is.null(index$runs[["job"]] %||% iterated_run(index$runs))) {
    replicates <- phase_replicates(index)
    rows <- rows[rows %in% replicates$row]
    value <- replicates$value[match(rows, replicates$row)]
  }
  owner <- match(index$sample[rows], which(searched))
  n <- tabulate(owner, sum(searched))
  runs <- list(series = owner, value = as.double(value))
  history <- list(runs = runs, n = n, start = cumsum(n) - n)
  search <- search_values(history, alpha = 0.05, usual_min_runs)
  steps <- search$shifts
  steps <- steps[!steps$is_drift & search$series$on_ln[steps$series], ]
  steps <- steps[order(abs(steps$after - steps$before)), ]
  row <- rows[history$start[steps$series] + steps$at + 1]
  day <- format(utc(times_or_na(index$runs)[row]), "on %Y-%m-%d")
  size <- percent_from_ln(steps$after - steps$before)
  when <- day %|% sprintf("after %d runs", steps$at)
  stepped <- paste(
    "It stepped by %s %s, in the middle of phase \"%s\".",
    "Compare the runs on either side of that step."
  )
  phase <- index$phases[phase_of(index)[row]]
  note <- sprintf(stepped, format_percent(size), when, phase)
  list(sample = index$sample[row], size = size, note = note)
}

# A drift or a step counts only if it is beyond the tolerance, and over half as
# large as the `change`. Runs that are paired in blocks share their drift.
unsteady_doubt <- function(unsteady, change, tolerance, is_paired) {
  least <- pmax(tolerance, abs(change) / 2, na.rm = TRUE)
  counts <- is_true(abs(unsteady$size) > least) & !is_paired
  new_doubt(replace(unsteady$note, !counts, NA))
}
