# A doubt is a reason not to take a finding at its word. It is a table with one
# row for each finding, such as each series. `judge()` says what follows from
# it, and CONTRIBUTING.md how to add one.

# How far a doubt reaches: to no verdict, to good news such as "better", or to
# any verdict.
overruling <- c(nothing = 0L, good = 1L, any = 2L)

# * `note` has the doubt as a sentence, and `NA` where it is not raised.
# * `reason` has it as a phrase, where it is to give the gate's status 3.
# * `overrules` is one of the names of `overruling`.
# * `pooled` names a column that splits the series.
#
# A doubt that neither holds the gate nor overrules becomes a `remark`.
new_doubt <- function(note, reason = NA, overrules = "nothing", pooled = NA) {
  raised <- which(!is.na(note))
  if (length(raised) == 0) {
    return(no_doubts(length(note)))
  }
  where_raised <- function(x, otherwise) {
    x <- if (length(x) == 1) x else x[raised]
    replace(rep(otherwise, length(note)), raised, x)
  }
  reason <- where_raised(reason, NA_character_)
  overrules <- where_raised(unname(overruling[overrules]), 0L)
  is_remark <- is.na(reason) & overrules == 0L
  vctrs::new_data_frame(list(
    note = replace(note, is_remark, NA),
    remark = replace(note, !is_remark, NA),
    reason = reason,
    overrules = overrules,
    pooled = where_raised(pooled, NA_character_)
  ))
}

no_doubts <- function(n) {
  none <- rep(NA_character_, n)
  vctrs::new_data_frame(list(
    note = none,
    remark = none,
    reason = none,
    overrules = integer(n),
    pooled = none
  ))
}

# Several doubts about the same findings, as one. Some may be `NULL`. The first
# reason is the one that the gate gives.
join_doubts <- function(...) {
  doubts <- Filter(Negate(is.null), list(...))
  is_raised <- \(doubt) !identical(doubt, no_doubts(nrow(doubt)))
  doubts <- c(doubts[1], Filter(is_raised, doubts[-1]))
  join <- \(name, f) do.call(f, lapply(doubts, `[[`, name))
  vctrs::new_data_frame(list(
    note = join("note", join_notes),
    remark = join("remark", join_notes),
    reason = join("reason", first_known),
    overrules = join("overrules", pmax),
    pooled = join("pooled", first_known)
  ))
}

overrules_any <- function(doubts) {
  doubts$overrules == overruling[["any"]]
}

# All the sentences of each row, the graver ones first.
doubt_text <- function(doubts) {
  join_notes(doubts$note, doubts$remark)
}
