# Why a figure should be doubted, in a sentence with advice.

# What each flag of `check_runs()` means for a figure, the gravest first.
flag_meanings <- c(
  drift = paste(
    "The figure depends on when the runs were made:",
    "compare again once they have settled."
  ),
  outliers = paste(
    "A few runs lie far from the rest:",
    "open the series, and find out what happened to them."
  ),
  coarse = paste(
    "Rounding can hide or inflate a change:",
    "print more digits, or run for longer."
  ),
  autocorrelated = paste(
    "They hold less evidence than their number suggests:",
    "spread more runs over more days."
  ),
  too_few = "Their spread is hardly known: run at least five jobs."
)

# For each row of the checks, the meaning of its gravest flag.
explain_checks <- function(checks) {
  flags <- plain_tibble(checks)[names(flag_meanings)]
  dplyr::coalesce(!!!unname(Map(note_if, flags, flag_meanings)))
}

# For these rows of the comparison, the `text` of the gravest doubt, and its
# `kind` as a number that is lower if graver. A flag counts only if its effect
# is beyond the tolerance, half the row's change, and half the `figure` at
# stake.
row_doubts <- function(found, rows, figure = 0) {
  x <- found$comparison[rows, ]
  least <- pmax(
    abs(shown_change(x)) / 2,
    abs(figure) / 2,
    tolerance_of(key_of(x), found$rules$tolerance),
    na.rm = TRUE
  )
  # The checks know nothing of blocks, within which the runs were compared.
  matters <- \(effect) is_true(abs(effect) > least) & !x$method %in% "paired"
  sides <- lapply(list(x$phase, found$baseline), function(phase) {
    check_doubts(x, checks_of(found, x, phase), matters)
  })
  doubts <- c(
    comparison_doubts(x),
    Map(dplyr::coalesce, sides[[1]], sides[[2]])
  )
  kinds <- Map(
    \(text, kind) replace(rep(kind, length(text)), is.na(text), NA),
    doubts,
    seq_along(doubts)
  )
  list(text = dplyr::coalesce(!!!doubts), kind = dplyr::coalesce(!!!kinds))
}

# The checks of each row's series in `phase`.
checks_of <- function(found, x, phase) {
  sample <- \(rows, phase) {
    tibble(series = find_series(found$catalogue, rows), phase)
  }
  checks <- plain_tibble(found$checks)
  checks[vctrs::vec_match(sample(x, phase), sample(checks, checks$phase)), ]
}

comparison_doubts <- function(x) {
  failures <- ifelse(
    x$failed_after > 0,
    sprintf(
      "More runs failed or gave no usable value (%d, against %d before).",
      x$failed_after,
      x$failed_before
    ),
    "Runs of an unknown phase failed."
  )
  list(
    note_if(
      too_many_lost(x$lost_pct),
      "%s Those that are left may be the lucky ones: find the cause first.",
      failures
    ),
    pooling_doubts(x$pooled),
    note_if(
      is.na(x$better) & is_paired(x),
      paste(
        "It is not known if lower or higher is better, so there is no cost:",
        "say which in a column `better`."
      )
    )
  )
}

# `column` names what splits each series, or is `NA`.
pooling_doubts <- function(column) {
  advice <- paste("keep them apart with", in_terms("`by`.", "--by."))
  note_if(
    !is.na(column),
    paste("Runs that differ in %s are pooled:", advice),
    column
  )
}

check_doubts <- function(x, checks, matters) {
  of_means <- ratio_percent(x$mean_after / x$mean_before)
  # How far the interval would reach if the runs counted for less.
  reach <- (x$conf.high - x$conf.low) /
    2 *
    sqrt((1 + checks$autocorrelation) / (1 - checks$autocorrelation))
  told <- function(flag, effect, finding, ...) {
    text <- paste(finding, flag_meanings[[flag]])
    note_if(checks[[flag]] & matters(effect), text, ...)
  }
  checks$outliers <- checks$outliers |
    of_means < x$conf.low |
    of_means > x$conf.high
  list(
    told(
      "outliers",
      of_means - x$estimate,
      "The mean changed by %s.",
      format_percent(of_means)
    ),
    told(
      "drift",
      checks$drift_pct,
      "The values kept moving within %s, by %s from first to last.",
      quoted(checks$phase),
      format_percent(checks$drift_pct)
    ),
    told(
      "coarse",
      checks$step_pct,
      "Values move in steps of %.1f%%.",
      checks$step_pct
    ),
    told(
      "autocorrelated",
      reach * (x$widening == 1),
      "Successive runs resemble each other."
    )
  )
}

# The checks flag a few percent of sound series, so a doubt is held against an
# application only if it concerns this share of its series. Failures always are.
doubted_share <- 0.2

# `groups` has the rows of the comparison for each row of the roll-up `apps`.
group_doubts <- function(found, groups, apps) {
  comparison <- found$comparison
  figure <- rep(apps$estimate, lengths(groups))[order(unlist(groups))]
  doubts <- row_doubts(found, seq_along(figure), figure)
  tolerance <- tolerance_of(key_of(comparison), found$rules$tolerance)
  shown <- comparison$verdict %in% c("worse", "better")
  tested <- !is_untested(comparison)
  one <- function(rows, cost) {
    kind <- doubts$kind[rows]
    n <- tabulate(kind)
    common <- which(
      n >= doubted_share * length(rows) | (n > 0 & seq_along(n) == 1)
    )
    if (length(common) > 0) {
      affected <- rows[which(kind == common[1])]
      share <- paste(
        format_count(length(affected)),
        "of",
        format_count(length(rows)),
        "series:"
      )
      sentences(if (length(rows) > 1) share, doubts$text[affected[1]])
    } else if (!any(tested) || !is_true(abs(cost) > min(tolerance[rows]))) {
      NA_character_
    } else if (mean(tested[rows]) < 0.5) {
      "Most of this was seen but not tested, and may be noise: run more jobs."
    } else if (!any(shown[rows])) {
      "No series' change is established, so this may be noise: run more jobs."
    } else {
      NA_character_
    }
  }
  unlist(Map(one, groups, apps$estimate))
}
