# Why a figure should be doubted, in a sentence with advice.

# What each flag of `check_runs()` means for a figure, the gravest first.
flag_meanings <- gsub(
  "\\s+",
  " ",
  c(
    drift = "The figure depends on when the runs were made: compare again once
    they have settled.",
    outliers = "A few runs lie far from the rest: open the series, and find out
    what happened to them.",
    coarse = "Rounding can hide or inflate a change: print more digits, or run
    for longer.",
    autocorrelated = "They hold less evidence than their number suggests: spread
    more runs over more days.",
    too_few = "Their spread is hardly known: run at least five jobs."
  )
)

# For each row of the checks, the meaning of its gravest flag.
explain_checks <- function(checks) {
  meanings <- Map(
    note_if,
    plain_tibble(checks)[names(flag_meanings)],
    flag_meanings
  )
  dplyr::coalesce(!!!unname(meanings))
}

# For these rows of the comparison, the `text` of the gravest doubt, and its
# `kind` as a number that is lower if graver. A flag counts only if its effect
# is beyond the tolerance, half the row's change, and half the `figure` in
# question.
row_doubts <- function(found, rows, figure = 0) {
  comparison <- found$comparison[rows, ]
  series <- find_series(found$catalogue, comparison)
  change <- dplyr::coalesce(comparison$estimate, comparison$change_pct)
  least <- pmax(
    abs(change) / 2,
    abs(figure) / 2,
    min(found$rules$tolerance),
    na.rm = TRUE
  )
  matters <- \(effect) is_true(abs(effect) > least)
  checked <- tibble(
    series = find_series(found$catalogue, found$checks),
    phase = found$checks$phase
  )
  sides <- lapply(list(comparison$phase, found$baseline), function(phase) {
    plain_tibble(found$checks)[
      vctrs::vec_match(tibble(series, phase), checked),
    ]
  })
  either <- function(f) dplyr::coalesce(f(sides[[1]]), f(sides[[2]]))
  pooled <- warn_pooling(found$index)[series]

  doubts <- list(
    note_if(
      !is.na(pooled),
      "%s The figure mixes unlike things: keep them apart with %s.",
      pooled,
      rep(in_terms("`by`", "--by"), length(pooled))
    ),
    either(function(side) {
      note_if(
        side$drift & matters(side$drift_pct),
        paste(
          "The values kept moving within %s, by %s from first to last.",
          flag_meanings[["drift"]]
        ),
        quoted(side$phase),
        format_percent(side$drift_pct)
      )
    }),
    either(function(side) {
      note_if(
        side$outliers & matters(comparison$change_pct - change),
        paste("The mean changed by %s.", flag_meanings[["outliers"]]),
        format_percent(comparison$change_pct)
      )
    }),
    either(function(side) {
      note_if(
        side$coarse & matters(side$step_pct),
        paste("Values move in steps of %.1f%%.", flag_meanings[["coarse"]]),
        side$step_pct
      )
    }),
    either(function(side) {
      # How far the interval would reach if the runs counted for less.
      reach <- (comparison$conf.high - comparison$conf.low) /
        2 *
        sqrt((1 + side$autocorrelation) / (1 - side$autocorrelation))
      note_if(
        side$autocorrelated & matters(reach),
        paste(
          "Successive runs resemble each other.",
          flag_meanings[["autocorrelated"]]
        )
      )
    })
  )
  kinds <- Map(
    \(text, kind) ifelse(is.na(text), NA_integer_, kind),
    doubts,
    seq_along(doubts)
  )
  list(text = dplyr::coalesce(!!!doubts), kind = dplyr::coalesce(!!!kinds))
}

# The checks flag a few percent of sound series, so a doubt is held against an
# application only if it concerns this share of its series.
doubted_share <- 0.2

# `groups` is a list of rows of the comparison, and `cost` each one's figure.
group_doubts <- function(found, groups, cost) {
  comparison <- found$comparison
  figure <- rep(cost, lengths(groups))[order(unlist(groups))]
  doubts <- row_doubts(found, seq_along(figure), figure)
  shown <- comparison$verdict %in% c("worse", "better")
  one <- function(rows, cost) {
    kind <- doubts$kind[rows]
    common <- which(tabulate(kind) >= doubted_share * length(rows))[1]
    if (!is.na(common)) {
      affected <- rows[which(kind == common)]
      share <- sprintf(
        "%s of %s series:",
        format_count(length(affected)),
        format_count(length(rows))
      )
      sentences(if (length(rows) > 1) share, doubts$text[affected[1]])
    } else if (
      any(shown[rows]) || !is_true(abs(cost) > min(found$rules$tolerance))
    ) {
      NA_character_
    } else if (any(comparison$testable[rows])) {
      "No series differs by more than its noise could explain: run more jobs."
    } else if (any(comparison$testable)) {
      "Seen but not tested, so it may be noise: run more jobs in each phase."
    } else {
      NA_character_
    }
  }
  unlist(Map(one, groups, cost))
}
