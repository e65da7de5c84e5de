# One change to a machine raises an alarm in one series after another, for a
# week or two. People are shown the machine's alarm, and a count of the others.

# A series is named even so if it lost this many points more than the machine.
most_points_folded <- 5

# Leaves out of the `alarms` those that go with an alarm of the whole machine.
# `all` has every alarm, also the old ones, with its `key`. Returns the `alarms`
# that are left, where the machine's have the counts in their notes, and the
# sentences that are `told` of the machine's alarms that are not among them.
fold_alarms <- function(alarms, all) {
  machine <- all[all$whole_machine, ]
  machine$system <- system_of(machine$key)
  system <- system_of(key_of(alarms))
  size <- \(x) 100 * expm1(abs(ln_from_percent(x$estimate)))
  folded <- logical(nrow(alarms))
  told <- character()
  show_all <- in_terms("print(n = Inf)", "--all, without --state,")
  for (i in order(machine$time, decreasing = TRUE)) {
    one <- machine[i, ]
    days <- if (one$kind == "shift") incident_days else 1
    # A series' second step comes on top of what the machine lost.
    shifts <- all[is_true(all$kind == "shift" & all$time >= one$time_start), ]
    first <- shifts$time[vctrs::vec_match(key_of(alarms), shifts$key)]
    goes <- !folded &
      !is_true(first < alarms$time_start) &
      !alarms$whole_machine &
      system %in% one$system &
      alarms$verdict == one$verdict &
      (one$kind == "shift" | alarms$kind == "spike") &
      is_true(alarms$time_end >= one$time_start) &
      is_true(alarms$time_start < one$time + days * day_seconds) &
      is_true(size(alarms) <= size(one) + most_points_folded)
    if (!any(goes)) {
      next
    }
    folded <- folded | goes
    count <- cli::pluralize("{sum(goes)} alarm{?s} of single series go{?es/}")
    is_machine <- alarms$whole_machine & system %in% one$system
    own <- which(is_machine & alarms$time == one$time)
    note <- paste(count, "with this one.", show_all, "lists them.")
    alarms$note[own] <- join_notes(alarms$note[own], note)
    if (length(own) == 0) {
      told[length(told) + 1] <- sprintf(
        "%s with that of the whole machine%s: %s since %s. %s lists them.",
        count,
        note_if(!is.na(one$system), " (%s)", one$system) %|% "",
        format_percent(one$estimate),
        format_day(one$time_start),
        show_all
      )
    }
  }
  list(alarms = alarms[!folded, ], told = told)
}
