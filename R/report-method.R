# The section that says how a report's results were reached.

html_method <- function(results) {
  rules <- results$rules
  paragraphs <- c(
    if (!is.null(results$targets)) {
      "A target is met or missed when the runs' whole interval lies on one side
       of it, allowing for its tolerance. A single run is judged by its value."
    },
    if (!is.null(results$comparison)) {
      c(tests_paragraph(results$comparison, rules), verdicts_paragraph(rules))
    },
    if (!is.null(results$status)) {
      sprintf(
        "A shift is a lasting change in a series' level. It is found from the
         ranks of the values, allowing for successive runs that resemble each
         other, and it must be larger than %s. A steady series shows a false
         shift with a chance of at most %g%%. To say how a series stands now,
         its runs since the last shift are compared with its reference: its
         first level, or a better one held for 20 runs, since any reference
         date. Its newest runs are checked as well. The whole machine's value on
         a day is the median over the series, each against its usual level.",
        tolerance_text(rules$tolerance),
        100 * rules$alpha
      )
    },
    if (!is.null(results$alarms)) {
      "An alarm judges a run only by the runs before it, so a steady series
       raises a false one now and then."
    },
    if (!is.null(results$hosts)) {
      "A host is flagged if its newest runs are slower than the noise, and in a
       sweep the spread among the hosts, explain. A normal job clears all its
       hosts. With two phases, each host's own change is judged."
    },
    "The runs of each series and phase are checked for outliers, for drift, for
     successive runs that resemble each other, and for values that are rounded
     too coarsely."
  )
  lapply(paragraphs, tags$p)
}

# Only what was done to these runs is described.
tests_paragraph <- function(comparison, rules) {
  used <- vctrs::vec_count(comparison$method[!is.na(comparison$method)])
  widened <- sum(comparison$widening > 1, na.rm = TRUE)
  sentences(
    sprintf(
      "%s compared by %s, and the change is %s.",
      count_of(used$count, "series is", "series are"),
      test_field(used$key, "title"),
      test_field(used$key, "estimate")
    ),
    if (rules$dependence == "none") {
      "Runs are taken as independent."
    } else {
      "The runs of one job in one phase count once, by their median."
    },
    if (widened > 0) {
      widened <- count_of(widened, "interval")
      sprintf("The order of the runs is allowed for, which widens %s.", widened)
    },
    if (!is.null(rules$block)) {
      paste0("Runs are paired by ", toString(rules$block), ".")
    },
    if (!is.null(rules$noise)) {
      sprintf("The run-to-run noise was given as %g%%.", rules$noise)
    }
  )
}

# Gives text such as "1% (5% for IOR)".
tolerance_text <- function(tolerance) {
  named <- nzchar(rlang::names2(tolerance))
  own <- sprintf("%g%% for %s", tolerance[named], names(tolerance)[named])
  paste0(
    sprintf("%g%%", c(tolerance[!named], usual_tolerance)[[1]]),
    if (any(named)) paste0(" (", toString(own), ")")
  )
}

verdicts_paragraph <- function(rules) {
  rule <- if (rules$in_rounds) {
    "its whole interval, which allows for the repeated looks at the rounds,"
  } else {
    sprintf(
      "p <= %g (adjustment: %s) and the change",
      rules$alpha,
      rules$adjust
    )
  }
  tolerance <- tolerance_text(rules$tolerance)
  sentences(
    sprintf(
      "A series is worse or better when %s is beyond %s.",
      rule,
      tolerance
    ),
    "It is equivalent when its whole interval lies within that tolerance.",
    if (rules$test == "auto" && !rules$in_rounds) {
      "The interval of its means must lie within it too."
    },
    "For any other series, the runs cannot tell. The tables call it untested if
     they allow no test, and otherwise inconclusive. No test can tell the change
     that you made from another that was made at the same time."
  )
}
