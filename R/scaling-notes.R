# The notes of scaling fits. Too few or poor runs upset a fit in many ways at
# once. So a note names only the gravest problem, with its advice, and then one
# thing that was left out or assumed.

# Each fit's gravest `problem`, and its whole `note`.
fit_notes <- function(fit) {
  runs <- fit$runs
  too_few <- note_if(
    fit$quality$n_points < ncol(fit$coef),
    "Cannot tell the terms: the model needs %d node counts, and this has %d.",
    ncol(fit$coef),
    fit$quality$n_points
  )
  problem <- first_known(too_few, runs$doubt, fit$problem, runs$remark)
  left_out <- left_out_note(runs$failed, runs$unused)
  note <- join_notes(problem, first_known(left_out, runs$assumed, fit$note))
  list(problem = runs$clash %|% problem, note = runs$clash %|% note)
}

# The notes of compare_terms(), whose tests are in `changes`. `pairs` has the
# numbers of the fits `before` and `after`, and their `baseline` and `phase`.
terms_notes <- function(runs, changes, pairs) {
  in_phase <- function(notes) {
    phase <- ifelse(is.na(notes[pairs$after]), pairs$baseline, pairs$phase)
    note <- notes[pairs$after] %|% notes[pairs$before]
    note_if(!is.na(note), "In phase \"%s\": %s", phase, note)
  }
  absent <- ifelse(is.na(pairs$before), pairs$baseline, pairs$phase)
  is_absent <- is.na(pairs$before + pairs$after)
  problem <- first_known(
    note_if(is_absent, "Cannot tell: phase \"%s\" has no runs.", absent),
    runs$clash[pairs$after],
    replace(changes$note, !is.na(changes$df), NA),
    in_phase(runs$doubt),
    in_phase(runs$remark),
    changes$note
  )
  total <- \(count) (count[pairs$before] %|% 0) + (count[pairs$after] %|% 0)
  left_out <- left_out_note(total(runs$failed), total(runs$unused))
  join_notes(problem, left_out %|% runs$assumed[pairs$after])
}

# For each fit, the gravest problem of its curve, or `NA`. `points` has the
# fitted `curve` and its `variance` at each node count, in order.
curve_problems <- function(points, coef, quality, terms) {
  n <- nrow(coef)
  first <- points[match(seq_len(n), points$fit), ]
  last <- points[group_first(points$fit, n, -points$nodes), ]
  best <- points[group_first(points$fit, n, points$time), ]
  is_real <- function(ratio, variance) {
    log(ratio) > pmax(2 * sqrt(variance), usual_tolerance / 100)
  }
  # Times such as 100, 55, 35 and 45 s rise again, and Amdahl's law only falls.
  turns <- is_real(last$time / best$time, best$noise + last$noise)
  # An exact fit can miss zero by a rounding error.
  negative <- coef < -slack * rowSums(abs(coef)) & !"exponent" %in% terms
  term <- terms[max.col(negative, "last")]
  term[!is_true(rowSums(negative) > 0)] <- NA
  # Noise alone can make a term negative, so the times must bear out a cause.
  slowdown <- last$time / first$time
  variance <- first$variance + last$variance
  first_known(
    note_if(
      turns & last$curve <= best$curve,
      "The times turn upward after %s, and the model cannot follow. %s",
      size_text(best$nodes, "nodes"),
      "Fit only the node counts up to there."
    ),
    note_if(
      term == "parallel" & is_real(slowdown, variance),
      paste(
        "The parallel term is negative, since the time rises with node count.",
        "If the problem grows too, use summarise_scaling(scaling = \"weak\")."
      )
    ),
    note_if(
      term == "serial" & is_real(first$nodes / last$nodes / slowdown, variance),
      paste(
        "The serial term is negative, since the time falls faster than the",
        "node count rises. Try model = \"power\"."
      )
    ),
    note_if(
      quality$n_points == length(terms),
      paste(
        "No node count is left to check the fit, so its errors may be too",
        "small. Measure one more."
      )
    ),
    note_if(
      !is.na(term),
      "The %s term is negative, which no time can be. Do not rely on it.",
      term
    ),
    note_if(quality$p.value < 0.05, "The model fits only roughly.")
  )
}

# For each of `n` fits, the first of its `points`' `doubts`, or `NA`.
first_doubts <- function(doubts, points, n) {
  at <- group_first(points$fit, n, is.na(doubts))
  several <- tabulate(points$fit[!is.na(doubts)], n) > 1
  size <- size_text(points$nodes[at], "nodes")
  place <- paste0(size, ifelse(several, ", among others", ""))
  note_if(!is.na(doubts[at]), "On %s: %s", place, doubts[at])
}

# `unused` counts the runs that did not fail, but could not be fitted.
left_out_note <- function(failed, unused) {
  why <- "which failed or had no node count or positive mean"
  text <- sprintf("Left out %.0f of the runs, %s.", failed + unused, why)
  ifelse(unused > 0, text, failed_note(failed))
}
