# Why a row of a comparison cannot pass the gate, though it has no doubt and is
# not shown to be worse.

# A loss of over this many percent holds the gate even if no test confirms it.
notable_loss_pct <- 25

# For each row of `x`, the first such reason, or `NA`. Its `verdict` is still
# the test's own finding.
lacking_evidence <- function(x, margin, evidence) {
  # Without a margin, one stray run may move an inconclusive series' mean.
  has_sure_mean <- x$verdict != "inconclusive" | !is.null(margin)
  change <- percent_change(x$mean_before, x$mean_after)
  of_mean <- measured_loss(change, x$better)
  is_large <- of_mean > (margin %||% notable_loss_pct) + slack
  first_known(
    note_if(is_untested(x), untested_reason),
    note_if(x$verdict == "changed", open_findings[["changed"]]),
    if (is.null(margin)) evidence$large_loss else not_ruled_out(x, margin),
    note_if(has_sure_mean & is_large, "its mean lost %.0f%%", of_mean),
    evidence$blocks$loss
  )
}

# With a margin, an inconclusive series must rule out a loss of that size.
not_ruled_out <- function(x, margin) {
  open <- x$verdict == "inconclusive"
  # Two constant and equal phases have lost nothing, even if they are zero.
  same <- x$sd_before == 0 & x$sd_after == 0 & x$mean_before == x$mean_after
  most <- largest_loss_allowed(x$conf.low, x$conf.high, x$better)
  is_large <- most > margin + slack
  first_known(
    note_if(open & !is_true(same) & is.na(most), "its loss cannot be bounded"),
    note_if(open & is_large, "may have lost as much as %.0f%%", most)
  )
}

# The largest loss that each row's interval allows, in percent.
largest_loss_allowed <- function(low, high, better) {
  pmax(measured_loss(low, better), measured_loss(high, better))
}
