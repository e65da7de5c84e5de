# What the first screen says of a comparison.

# A loss of this many percent is named even if it is not established. It is the
# default of the gate's --margin.
notable_loss <- 25

html_comparison_lead <- function(found) {
  comparison <- found$comparison
  worst <- which(found$rank == 1 & comparison$verdict == "worse")
  doubt <- row_doubts(found, worst)$text
  if (!any(comparison$testable)) {
    return(tagList(
      html_lead(found, untested_sentences(found)),
      html_advice(found)
    ))
  }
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
  change <- format_percent(dplyr::coalesce(one$estimate, one$change_pct))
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
  top[cost[top] > log1p(least / 100)]
}

tested_sentences <- function(found, worst) {
  comparison <- found$comparison
  count <- \(verdict) sum(comparison$verdict == verdict)
  worse <- count("worse")
  untested <- sum(!comparison$testable)
  open <- largest_loss(
    comparison,
    comparison$verdict == "inconclusive",
    notable_loss
  )
  if (worse > 0) {
    open <- open[
      change_cost(comparison)[open] > change_cost(comparison)[worst] %|% 0
    ]
  }
  c(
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
    if (worse > 0) paste0("The worst is ", row_phrase(found, worst), "."),
    if (count("changed") > 0) {
      paste(
        format_count(count("changed")),
        "changed, but it is not known if for the worse."
      )
    },
    if (untested > 0) {
      paste(format_count(untested), "more could not be tested.")
    },
    if (length(open) > 0) {
      paste0(
        "A large loss was seen, but is not established: ",
        row_phrase(found, open),
        "."
      )
    }
  )
}

untested_sentences <- function(found) {
  comparison <- found$comparison
  if (!any(comparison$n_before > 0 & comparison$n_after > 0)) {
    return("Nothing could be tested: no series has values in both phases.")
  }
  top <- largest_loss(comparison, TRUE, 0)
  c(
    "Nothing could be tested: there are too few independent runs to tell a
     change from noise.",
    if (length(top) > 0) {
      paste0(
        "The largest loss seen against ",
        quoted(found$baseline),
        " is ",
        row_phrase(found, top),
        "."
      )
    } else {
      "The tables show what was seen."
    }
  )
}

html_advice <- function(found) {
  tags$p(
    class = "doubt",
    tags$strong("What to run."),
    "Five separate jobs of each configuration, in each phase."
  )
}

html_app_costs <- function(found) {
  comparison <- found$comparison
  by <- app_columns(key_of(comparison))
  groups <- vctrs::vec_group_loc(plain_tibble(comparison)[c(by, "phase")])
  cost <- replace(change_cost(comparison), is.na(comparison$better), NA)
  over <- \(f) {
    vapply(
      groups$loc,
      \(rows) percent_from_log(f(cost[rows][is.finite(cost[rows])])),
      0
    )
  }
  apps <- tibble(
    estimate = over(mean),
    low = over(\(x) min(x, Inf)),
    high = over(\(x) max(x, -Inf))
  )
  rank <- order(-apps$estimate)
  apps <- apps[rank, ]
  groups <- groups[rank, ]
  names <- app_names(groups$key[by])
  if (length(unique(comparison$phase)) > 1) {
    names[[1]]$text <- paste0(names[[1]]$text, ": ", groups$key$phase)
  }
  html_app_table(
    c(
      names,
      list(
        `Typical cost` = result_column(
          format_percent(apps$estimate),
          apps$estimate
        ),
        Range = result_column(range_text(apps$low, apps$high), apps$low),
        Evidence = result_column(vapply(
          groups$loc,
          evidence_text,
          "",
          comparison
        )),
        `Reason for doubt` = prose_column(group_doubts(
          found,
          groups$loc,
          apps$estimate
        ))
      )
    ),
    vapply(groups$loc, \(rows) sum(comparison$verdict[rows] == "worse"), 0L),
    "A cost above zero is a loss: a doubled time and a halved rate both cost
     +100%. The typical cost is the geometric mean over the series, tested or
     not."
  )
}

# "3 worse, 1 inconclusive, 2 only observed"
evidence_text <- function(rows, comparison) {
  tested <- comparison$testable[rows]
  seen <- !is.na(comparison$change_pct[rows])
  counts <- c(
    "only observed" = sum(!tested & seen),
    "with nothing to compare" = sum(!tested & !seen)
  )
  toString(c(
    if (any(tested)) verdict_counts(comparison$verdict[rows][tested]),
    paste(format_count(counts), names(counts))[counts > 0]
  ))
}
