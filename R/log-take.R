# Makes one run of the lines that a pattern matched in a job: `take` in
# read_runs().

# Fields that count the lines of one job. Any other field, such as `host` or
# `domain`, says that two lines measure different things.
step_fields <- c("time", "run", "step", "iter", "iteration", "cycle", "epoch")

# `take` is "each", "first", "last" or "sum". With the last two, the column
# `matches` counts the lines behind each value. The column `take` marks a sum,
# which a comparison doubts if those counts differ between the phases.
take_matches <- function(runs, take) {
  if (take == "each") {
    return(runs)
  }
  labels <- setdiff(names(runs), c(step_fields, "value", "unit"))
  group <- vctrs::vec_group_id(runs[labels])
  n <- attr(group, "n")
  kept <- !duplicated(group, fromLast = take == "last")
  taken <- runs[kept, ][order(group[kept]), ]
  if (take == "sum") {
    unit <- vctrs::vec_group_id(runs$unit)
    units <- common_units(runs$unit, tabulate(unit)[unit], group, n)
    clash <- which(!is.na(units$note))
    if (length(clash) > 0) {
      abort_file(
        "The values of {.val {taken$metric[clash[1]]}} cannot be added, since
         they have the units {.val {unique(runs$unit[group == clash[1]])}}.",
        "units"
      )
    }
    taken$value <- group_sum(convert_values(runs$value, units$factor), group, n)
    taken$unit <- units$unit
    taken$take <- "sum"
  }
  if (take != "first") {
    taken$matches <- replace(tabulate(group, n), is.na(taken$value), NA)
  }
  taken
}

# The last total of a run that died halfway, or the sum of its steps, would pass
# for a gain. A solver may also need fewer steps, so this only warns. Sums that
# differ between the phases are left to the comparison, which doubts them.
warn_fewer_matches <- function(runs) {
  if (is.null(runs[["matches"]])) {
    return()
  }
  alike <- c(series_columns, if (!is.null(runs[["take"]])) "phase")
  series <- vctrs::vec_group_id(runs[intersect(alike, names(runs))])
  most <- stats::ave(runs$matches %|% 0L, series, FUN = max)
  fewer <- which(runs$matches < most)
  if (length(fewer) > 0) {
    fewer <- fewer[order(runs$matches[fewer] / most[fewer])]
    warn(
      c(
        "{length(fewer)} run{?s} ha{?s/ve} fewer matching lines than others, and
         may have stopped early.",
        x = "{.file {runs$job[fewer[1]]}} has {runs$matches[fewer[1]]}, where
             another has {most[fewer[1]]}.",
        i = "To count such runs as failed, add a pattern for a line that only a
             finished run prints, as in {setting('patterns', 'End')}."
      ),
      "matches"
    )
  }
}

# A job that was restarted may have added a second result to its log. Where most
# logs have one, that is unlikely to be a second run.
warn_extra_matches <- function(runs) {
  runs <- runs[!is.na(runs$value), ]
  own <- vctrs::vec_group_id(runs[setdiff(names(runs), c("value", "unit"))])
  count <- tabulate(own)
  jobs <- unique(runs$job[count[own] > 1])
  if (length(jobs) > 0 && mean(count == 1) >= 0.5) {
    warn(
      c(
        "{.file {first_few(printable(jobs))}} {cli::qty(length(jobs))}ha{?s/ve}
         several matching lines, where other logs have one. Each counts as a
         run.",
        i = "To keep one line of each log, give {setting('take', 'last')} or
             {setting('take', 'first')}."
      ),
      "matches"
    )
  }
}
