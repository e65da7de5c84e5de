# What the first screen says of a comparison, in sentences.

# A loss of this many percent is named even if it is not established. It is the
# default of the gate's --margin.
notable_loss <- usual_margin

html_comparison_lead <- function(found) {
  comparison <- found$comparison
  if (all(is_untested(comparison))) {
    return(tagList(
      html_lead(found, untested_sentences(found)),
      html_advice(comparison, "What to run.", "doubt")
    ))
  }
  worse <- which(comparison$verdict == "worse")
  worst <- utils::head(worse[order(-change_cost(comparison)[worse])], 1)
  doubt <- row_doubts(found, worst)$text
  tagList(
    html_lead(found, tested_sentences(found, worst)),
    if (!all(is.na(doubt))) {
      tags$p(class = "doubt", tags$strong("Doubt the worst figure."), doubt)
    }
  )
}

# The name of a row, with its change and interval.
row_phrase <- function(found, row) {
  comparison <- found$comparison
  one <- comparison[row, ]
  change <- format_percent(shown_change(one))
  interval <- format_interval(one$conf.low, one$conf.high)
  paste0(
    found$catalogue$name[find_series(found$catalogue, one)],
    if (length(unique(comparison$phase)) > 1) paste(" in", quoted(one$phase)),
    if (nzchar(change)) paste(", at", change),
    if (nzchar(interval)) {
      sprintf(" (%g%% interval %s)", 100 * (1 - found$rules$alpha), interval)
    }
  )
}

# Of these rows, the one that lost most, if that is over `least` percent.
largest_loss <- function(comparison, rows, least) {
  cost <- replace(change_cost(comparison), !rows | is.na(comparison$better), NA)
  top <- which.max(cost)
  top[cost[top] > log_from_percent(least)]
}

tested_sentences <- function(found, worst) {
  comparison <- found$comparison
  count <- \(verdict) sum(comparison$verdict == verdict)
  worse <- count("worse")
  untested <- sum(is_untested(comparison))
  open <- largest_loss(
    comparison,
    comparison$verdict == "inconclusive",
    max(notable_loss, 100 * expm1(change_cost(comparison)[worst]), na.rm = TRUE)
  )
  few_tested <- untested > nrow(comparison) / 2
  c(
    if (few_tested) {
      paste(
        format_count(untested),
        "of",
        format_count(nrow(comparison)),
        "comparisons could not be tested."
      )
    },
    sprintf(
      "%s of %s %s worse than %s.",
      if (worse == 0) "None" else format_count(worse),
      count_of(
        nrow(comparison) - untested,
        if (untested > 0) "tested comparison" else "comparison"
      ),
      c("is shown to be", "is", "are")[1 + min(worse, 2)],
      quoted(found$baseline)
    ),
    if (worse > 0) {
      paste0("The worst is ", row_phrase(found, worst), ".")
    } else {
      unsettled_sentences(found)
    },
    if (count("changed") > 0) {
      paste(
        format_count(count("changed")),
        "changed, but it is not known if for the worse."
      )
    },
    if (untested > 0 && !few_tested) {
      paste(format_count(untested), "more could not be tested.")
    },
    if (length(open) > 0) {
      paste0(
        "A large loss was seen, but is not established: ",
        row_phrase(found, open),
        "."
      )
    } else if (worse == 0) {
      reservation_sentence(found)
    }
  )
}

# Without these, "none is worse" would be read as "nothing happened".
unsettled_sentences <- function(found) {
  open <- sum(filter_verdicts(found$comparison) == "inconclusive")
  shifts <- found$shifts
  shifted <- if (!is.null(shifts)) {
    unique(find_series(found$catalogue, shifts[shifts$verdict == "worse", ]))
  }
  c(
    if (open > 0) paste(count_of(open, "is", "are"), "inconclusive."),
    if (length(shifted) > 0) {
      paste(
        "Over time,",
        format_count(length(shifted)),
        "series shifted for the worse."
      )
    }
  )
}

# That nothing is worse is no all-clear if the gate would not pass it.
reservation_sentence <- function(found) {
  comparison <- found$comparison
  reasons <- gate_reasons(comparison, notable_loss)
  open <- which(
    !is.na(reasons) &
      filter_verdicts(comparison) %in% c("inconclusive", "equivalent", "better")
  )
  if (length(open) > 0) {
    sprintf(
      "But a large loss is not ruled out in %s%s (%s).",
      if (length(open) > 1) {
        paste(count_of(length(open), "comparison"), "such as ")
      } else {
        ""
      },
      found$catalogue$name[find_series(found$catalogue, comparison[open[1], ])],
      reasons[open[1]]
    )
  }
}

all_failing <- function(comparison) {
  all(too_many_lost(comparison$lost_pct) & comparison$failed_after > 0)
}

untested_sentences <- function(found) {
  comparison <- found$comparison
  if (all_failing(comparison)) {
    return(
      "Nothing could be tested: too many of the later runs failed or gave no
       usable value."
    )
  }
  if (!any(is_paired(comparison))) {
    return(
      "Nothing could be tested: no series has values in both phases. See the
       cautions."
    )
  }
  top <- largest_loss(comparison, TRUE, 0)
  c(
    "Nothing could be tested: there are too few independent runs to tell a
     change from noise.",
    if (length(top) > 0) {
      sprintf(
        "The largest loss seen against %s is %s.",
        quoted(found$baseline),
        row_phrase(found, top)
      )
    } else {
      "The tables show what was seen."
    }
  )
}

html_advice <- function(comparison, heading, class) {
  advice <- comparison_advice(comparison)
  if (all_failing(comparison)) {
    advice <- "Find out why the runs failed, and repeat them."
  } else if (length(advice) == 0 && all(is_untested(comparison))) {
    advice <- "Run each series in both phases, as five or more separate jobs."
  }
  if (length(advice) > 0) {
    tags$p(class = class, tags$strong(heading), sentences(advice))
  }
}
