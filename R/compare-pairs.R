# Which samples are compared with which.

# One row per series and later phase, with the samples that it compares.
pair_samples <- function(index, baseline, call = caller_env()) {
  check_string(baseline, call = call)
  labelled <- index$phases[!is.na(index$phases)]
  # A table's phases are read in lower case, so "UCX" also finds "ucx".
  find <- \(name) {
    alike <- labelled[clean_phases(labelled) %in% clean_phases(name)]
    if (length(alike) == 1) alike else name
  }
  baseline <- find(baseline)
  lacks_default <- baseline == "before" && !"before" %in% labelled
  if (lacks_default && any(find(index$baseline) %in% labelled)) {
    baseline <- find(index$baseline)
    inform("The baseline is {.val {baseline}}, which was named first.", "phase")
  }
  if (!baseline %in% labelled || length(labelled) == 1) {
    refuse_phases(index$left_out, baseline, labelled, call)
  }
  if (anyNA(index$runs$phase)) {
    text <- "Left out {sum(phase_of(index) > length(labelled))} row{?s} with no
      phase."
    inform(text, "dropped")
  }
  first <- match(baseline, labelled)
  pairs <- sample_grid(index)
  pairs <- vctrs::vec_slice(pairs, pairs$phase %in% seq_along(labelled)[-first])
  pairs$before <- sample_number(index, pairs$series, first)
  pairs$after <- sample_number(index, pairs$series, pairs$phase)
  pairs
}

# Says why the `labelled` phases allow no comparison with `baseline`.
refuse_phases <- function(left_out, baseline, labelled, call) {
  # The baseline, or every later phase, may have jobs and yet no runs, as when
  # all its jobs were cancelled or are still running.
  phase <- as.character(left_out[["phase"]] %||% NA)
  is_lacking <- (left_out$failure %in% pending_causes) &
    !phase %in% c(labelled, NA) &
    (baseline %in% labelled | phase == baseline)
  problem <- if (any(is_lacking)) {
    c(
      "Every run of {.val {unique(phase[is_lacking])}} was left out, so there is
       nothing to compare.",
      i = "In the first: {left_out$failure_reason[is_lacking][1]}"
    )
  } else if (!baseline %in% labelled) {
    c(
      "No phase is called {.val {baseline}}.",
      i = if (length(labelled) > 0) "Found {.val {first_few(labelled)}}.",
      i = "Say which is the {.arg baseline}."
    )
  } else {
    c(
      "There is nothing to compare with {.val {baseline}}, the only phase.",
      i = "Add the runs from after the change."
    )
  }
  abort(problem, "phase", call = call)
}

# A side is one phase of one pair: pair i has the sides 2i - 1 (the baseline)
# and 2i.
pair_of <- function(side) {
  (side + 1L) %/% 2L
}

is_later <- function(side) {
  side %% 2L == 0L
}

# Two partitions, say, are two systems, and so never one series.
warn_unpaired <- function(index, pairs) {
  sorted <- sort_samples(index)
  lost <- lost_runs(index)
  failed <- sample_number(index, lost$series, lost$phase)
  present <- sorted$n > 0 | seq_along(sorted$n) %in% failed
  before <- present[pairs$before]
  after <- present[pairs$after]
  if (any(before & after) || !any(before) || !any(after)) {
    return(invisible())
  }
  key <- vctrs::vec_slice(index$key, pairs$series)
  meets <- function(columns) {
    any(vctrs::vec_in(key[before, columns], key[after, columns]))
  }
  apart <- Filter(\(column) meets(setdiff(names(key), column)), names(key))
  if (length(apart) == 0) {
    apart <- Filter(Negate(meets), names(key))
  }
  rest <- setdiff(names(key), apart)
  why <- if (length(apart) > 0) {
    "{.field {apart}} keep{?s/} them apart:
     {.val {full_labels(key[before, apart])[1]}} against
     {.val {full_labels(key[after, apart])[1]}}."
  }
  hint <- if (length(apart) > 0 && length(rest) > 0) {
    command <- command_with("by", rest)
    c(
      i = "If they do the same work, pair them with {setting('by', rest)}.",
      " " = if (!is.null(command)) "{command}"
    )
  } else if (length(apart) > 0) {
    c(i = "If they do the same work, give both the same {.field {apart}}.")
  }
  problem <- "No series was measured in both phases."
  warn(c(problem, x = why, hint), "unpaired")
}
