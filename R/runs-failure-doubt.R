# When more runs fail than before, those that are left may be the lucky ones.

# A share of failed runs that rises by more than this many points matters.
most_lost_points <- 10

# From the runs that were lost and kept on each side of a change: the percents
# that failed `before` and `after`, the `rise` in points, and how many runs were
# `tried` before. One crashed log may stand for many lost runs, so `failures`
# counts the separate failures after the change.
failure_shares <- function(
  lost_before,
  kept_before,
  lost_after,
  kept_after,
  failures = lost_after
) {
  share <- \(lost, kept) 100 * lost / pmax(lost + kept, slack, na.rm = TRUE)
  before <- share(lost_before, kept_before)
  after <- share(lost_after, kept_after)
  vctrs::data_frame(
    before = before,
    after = after,
    rise = after - before,
    tried = as.double(lost_before + kept_before),
    failures = as.double(failures)
  )
}

too_many_lost <- function(rise) {
  is_true(rise > most_lost_points + slack)
}

# A rise in `shares` withholds good news. It holds the gate only if it is also
# beyond chance, by a one-sided binomial test that is adjusted for all the rows
# of `whole`, which has the shares of every series.
#
# The test's rate of failure is the series' own before the change, or that of
# all the series if it is larger. Where 15% of all jobs fail, a series with no
# failure among its ten earlier jobs was only lucky.
#
# `counts` words the two sides of each row, as in "0 before, 14 after".
failure_doubt <- function(
  shares,
  counts = sprintf("%.0f%% before, %.0f%% after", shares$before, shares$after),
  alpha = 0.05,
  adjust = "BH",
  whole = shares
) {
  risen <- too_many_lost(shares$rise)
  if (!any(risen)) {
    return(no_doubts(nrow(shares)))
  }
  # A target has no runs before it, and so no mean.
  usual <- stats::weighted.mean(whole$before, whole$tried %|% 0)
  usual <- finite_or_na(usual) %|% 0
  rate <- pmax(shares$before, usual)[risen] / 100
  failures <- shares$failures[risen]
  successes <- failures * (100 / shares$after[risen] - 1)
  # This is the binomial's upper tail, for counts that need not be whole.
  p <- stats::pbeta(rate, failures, successes + 1)
  p <- stats::p.adjust(p, adjust, n = max(nrow(whole), length(p)))
  is_sure <- replace(risen, risen, p <= alpha)
  note <- paste(
    "More runs failed or have no usable value: %s.",
    "Those that are left may be the lucky ones."
  )
  reason <- "more runs failed or have no usable value: %s"
  reason <- note_if(is_sure, reason, counts)
  new_doubt(note_if(risen, note, counts), reason, overrules = "good")
}

# The losses of the samples `before` and `after` in each of the `pairs`. Runs of
# an unknown phase are `unplaced`, and are held against the later phase.
compare_losses <- function(index, pairs, losses = sample_losses(index)) {
  before <- vctrs::vec_slice(losses, pairs$before)
  after <- vctrs::vec_slice(losses, pairs$after)
  lost <- after$weight + after$unplaced_weight
  failed <- after$failed + after$unplaced
  shares <- failure_shares(before$weight, before$kept, lost, after$kept, failed)
  vctrs::data_frame(
    failed_before = before$failed,
    failed_after = after$failed,
    unplaced = after$unplaced,
    shares = shares
  )
}

# `failure_doubt()` for those `losses`.
pair_failure_doubt <- function(losses, alpha, adjust) {
  after <- losses$failed_after + losses$unplaced
  counts <- sprintf("%d before, %d after", losses$failed_before, after)
  failure_doubt(losses$shares, counts, alpha, adjust)
}
