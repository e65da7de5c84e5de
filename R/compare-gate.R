# What keeps a comparison from passing the gate, when nothing is shown to be
# worse.

usual_margin <- 25

# For each row, the first reason, or `NA`. `margin` is the loss, in percent,
# that an inconclusive series must rule out.
gate_reasons <- function(comparison, margin) {
  x <- as_comparison(comparison)
  sign <- cost_sign(x$better)
  loss <- function(change) first_known(sign * change, abs(change))
  limit <- margin + slack
  open <- x$verdict == "inconclusive"
  # Two constant and equal phases have lost nothing, even if they are zero.
  same <- is_true(
    x$sd_before == 0 & x$sd_after == 0 & x$mean_before == x$mean_after
  )
  most <- pmax(loss(x$conf.low), loss(x$conf.high))
  of_mean <- loss(percent_change(x$mean_before, x$mean_after))

  first_known(
    note_if(
      too_many_lost(x$lost_pct),
      "more runs failed or have no usable value: %d before, %d after",
      x$failed_before,
      x$failed_after
    ),
    note_if(!x$testable, "could not be tested"),
    note_if(x$verdict == "changed", "changed in an unknown direction"),
    note_if(!is.na(x$pooled), "pools runs that differ in %s", x$pooled),
    note_if(open & !same & is.na(most), "its loss cannot be bounded"),
    note_if(open & most > limit, "may have lost as much as %.0f%%", most),
    note_if(of_mean > limit, "its mean lost %.0f%%", of_mean)
  )
}
