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
  if (
    baseline == "before" &&
      !"before" %in% labelled &&
      any(find(index$baseline) %in% labelled)
  ) {
    baseline <- find(index$baseline)
    inform("The baseline is {.val {baseline}}, which was named first.", "phase")
  }
  if (!baseline %in% labelled || length(labelled) == 1) {
    refuse_left_out_phase(index, baseline, labelled, call)
  }
  if (!baseline %in% labelled) {
    abort(
      c(
        "No phase is called {.val {baseline}}.",
        i = if (length(labelled) > 0) "Found {.val {first_few(labelled)}}.",
        i = "Say which is the {.arg baseline}."
      ),
      "phase",
      call = call
    )
  }
  if (length(labelled) == 1) {
    abort(
      c(
        "There is nothing to compare with {.val {baseline}}, the only phase.",
        i = "Add the runs from after the change."
      ),
      "phase",
      call = call
    )
  }
  if (anyNA(index$runs$phase)) {
    inform(
      "Left out {sum(phase_of(index) > length(labelled))} row{?s} with no
       phase.",
      "dropped"
    )
  }
  first <- match(baseline, labelled)
  pairs <- vctrs::vec_expand_grid(
    series = seq_len(nrow(index$key)),
    phase = seq_along(labelled)[-first]
  )
  pairs$before <- sample_number(index, pairs$series, first)
  pairs$after <- sample_number(index, pairs$series, pairs$phase)
  pairs
}

# The baseline, or every later phase, may have jobs and yet no runs, as when all
# its jobs were cancelled or are still running.
refuse_left_out_phase <- function(index, baseline, labelled, call) {
  phase <- as.character(index$left_out[["phase"]] %||% NA)
  is_lacking <- index$left_out$failure %in%
    pending_causes &
    !phase %in% c(labelled, NA) &
    (baseline %in% labelled | phase == baseline)
  if (any(is_lacking)) {
    abort(
      c(
        "Every run of {.val {unique(phase[is_lacking])}} was left out, so there
         is nothing to compare.",
        i = "In the first: {index$left_out$failure_reason[is_lacking][1]}"
      ),
      "phase",
      call = call
    )
  }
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
  can_pair <- length(apart) > 0 && length(rest) > 0
  command <- if (can_pair) command_with("by", rest)
  warn(
    c(
      "No series was measured in both phases.",
      x = if (length(apart) > 0) {
        "{.field {apart}} keep{?s/} them apart:
         {.val {full_labels(key[before, apart])[1]}} against
         {.val {full_labels(key[after, apart])[1]}}."
      },
      i = if (can_pair) {
        "If they do the same work, pair them with {setting('by', rest)}."
      } else if (length(apart) > 0) {
        "If they do the same work, give both the same {.field {apart}}."
      },
      " " = if (!is.null(command)) "{command}"
    ),
    "unpaired"
  )
}
