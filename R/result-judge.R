# Each analysis finds, and this file judges. `judge()` makes every verdict, gate
# status and reason from a finding and its doubts, and `exit_status()` makes the
# exit status from those. The outputs only show them.

# The findings that give the gate's status 1, and those that give 3, with the
# reason for each. Any other finding passes, unless it has a doubt.
bad_findings <- c(worse = "is worse", missed = "misses its target")
open_findings <- c(
  changed = "changed in an unknown direction",
  unclear = "is unclear",
  silent = "has stopped",
  doubted = "may be slow",
  `not judged` = "could not be judged",
  `no runs` = "has no runs"
)

# These reasons give no cause, which the row's note has.
untested_reason <- "could not be tested"
vague_reasons <- c(open_findings[c("unclear", "not judged")], untested_reason)

good_findings <- c("better", "equivalent", "recovered", "met")

# These say that there are no runs to judge, which no doubt can change.
empty_findings <- c("silent", "no runs")

# * `finding` has the word that each row's runs would get, such as "better".
# * `doubts` is a list of `new_doubt()`s, of which some may be `NULL`.
# * `lacking` has the analysis' own reason why a row cannot pass, or `NA`.
# * `unconfirmed` has its reason why a bad finding gives only 3, or `NA`.
# * `unsure` is the verdict that takes the place of an overruled finding.
#
# Returns each row's `verdict`, whether it was `overruled`, its `gate_status`
# and `gate_reason`, and its doubts as a `note` and a `remark`.
judge <- function(
  finding,
  doubts = list(),
  lacking = NA_character_,
  unconfirmed = NA_character_,
  unsure = "inconclusive"
) {
  is_good <- finding %in% good_findings
  doubts <- lapply(Filter(Negate(is.null), doubts), function(doubt) {
    # A doubt that can only withhold good news has nothing to say of the rest.
    at <- which(doubt$overrules == overruling[["good"]])
    doubt$note[at[is.na(doubt$reason[at]) & !is_good[at]]] <- NA
    doubt
  })
  doubts <- rlang::exec(join_doubts, no_doubts(length(finding)), !!!doubts)
  overruled <- (overrules_any(doubts) & !finding %in% empty_findings) |
    (is_good & doubts$overrules == overruling[["good"]])
  verdict <- replace(finding, overruled, unsure)

  reason <- first_known(doubts$reason, lacking)
  open <- which(is.na(reason) & finding %in% names(open_findings))
  reason[open] <- open_findings[finding[open]]
  status <- 3L * !is.na(reason)
  bad <- which(verdict %in% names(bad_findings))
  unconfirmed <- rep_len(unconfirmed, length(verdict))[bad]
  reason[bad] <- unconfirmed %|% unname(bad_findings[verdict[bad]])
  status[bad] <- 1L + 2L * !is.na(unconfirmed)
  vctrs::data_frame(
    verdict = verdict,
    overruled = overruled,
    gate_status = status,
    gate_reason = reason,
    doubts[c("note", "remark")]
  )
}

# The columns of `judge()` that go into a result as they are.
judged_columns <- c("verdict", "gate_status", "gate_reason")

# The exit status that the rows' `gate_status` call for. One row that is worse
# outweighs any number that cannot be passed.
exit_status <- function(gate_status) {
  if (any(gate_status == 1L)) 1L else max(0L, gate_status)
}

# The verdicts on a change, the most urgent first.
verdicts <- c("worse", "better", "changed", "equivalent", "inconclusive")

# Tables tell apart the inconclusive series that had no test.
shown_verdicts <- c(verdicts, "untested")

# The word for a real change in `direction`, which is +1 or -1.
change_verdict <- function(direction, better) {
  cost <- direction * cost_sign(better)
  c("worse", "better", "changed")[match(cost, c(1, -1), nomatch = 3)]
}

# "10 worse, 3 inconclusive", from the named `counts` or from the `verdict`s.
tally_text <- function(counts) {
  toString(paste(format_count(c(counts)), names(counts))[counts > 0])
}

verdict_counts <- function(verdict, words = verdicts) {
  tally_text(table(factor(verdict, words)))
}
