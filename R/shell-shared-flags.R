# The flags that several commands share.

reading_flags <- function() {
  vctrs::vec_rbind(
    flag(
      "pattern",
      "[METRIC=]TEXT...",
      "Read any log: 'Total time = {value} {unit}'",
      "patterns"
    ),
    flag("columns", "OURS=YOURS,...", "Say which column is which: value=secs"),
    flag("where", "CONDITION...", "Keep only some runs: 'metric=wall time'"),
    flag("by", "COLUMN,...", "The columns that identify a series"),
    flag("on-error", "WHAT", "stop at a bad file, or skip it (stop)"),
    rare_flags(
      flag("from", "WHEN", "Keep runs from a time on, or the last '30 days'"),
      flag("until", "WHEN", "Keep runs up to a time, or to '7 days' back"),
      flag("exclude", "GLOB...", "Pass over files such as '*.err'"),
      flag("ignore", "COLUMN,...", "Drop columns that do not matter"),
      flag("take", "WHICH", "each, first, last or sum of a file's matches"),
      flag("set", "NAME=VALUE,...", "Add or override columns: unit=s"),
      flag(
        "from-path",
        "PATTERN",
        "Take columns from paths: '{app}/n{nodes}/'"
      ),
      flag("cache", "FILE", "Keep what was read here, and read only new files"),
      flag("input-format", "NAME", "Read every file in this format"),
      flag("tz", "ZONE", "Zone of times that name none (this machine's)"),
      flag("date-order", "ORDER", "dmy, mdy or ymd"),
      flag("decimal-mark", "MARK", "'.' or ','"),
      flag("sheet", "NAME", "The sheet of a workbook"),
      flag(
        "encoding",
        "NAME",
        "Of text that is not UTF-8: UTF-16, latin2, ..."
      ),
      flag("collapse", "COLUMN,...", "Keep one median per job or other group")
    )
  )
}

time_flags <- function() {
  vctrs::vec_rbind(
    flag("at", "[PHASE=]TIME,...", "Label phases by when changes were made"),
    rare_flags(
      flag("settle", "DURATION", "Leave out this long after each: '2 days'")
    )
  )
}

phase_flags <- function() {
  vctrs::vec_rbind(
    time_flags(),
    flag("baseline", "PHASE", "The phase to compare with (before)"),
    flag("block", "COLUMN,...", "Pair runs that share these, such as host"),
    tolerance_flag(),
    rare_flags(
      flag("test", "NAME", "auto, wilcoxon or welch (auto)"),
      flag(
        "dependence",
        "NAME",
        "auto, serial or none: allow for order (auto)"
      ),
      flag("noise", "N", "Run-to-run sd in percent, to test single runs"),
      flag("difference", "NAME", "baseline or symmetric (baseline)"),
      flag("adjust", "METHOD", "For many tests: BH, holm, none, ... (BH)")
    )
  )
}

tolerance_flag <- function(help = "Percent change that does not matter (1)") {
  flag("tolerance", "[NAME=]N,...", help)
}

# For the commands that follow runs up to the present.
monitor_flags <- function() {
  vctrs::vec_rbind(
    tolerance_flag("Percent change that does not matter (5)"),
    flag(
      "no-machine",
      "",
      "Leave out the row for the whole machine",
      rare = TRUE
    )
  )
}

alpha_flag <- function() {
  rare_flags(flag("alpha", "N", "Significance level (0.05)"))
}

layout_flag <- function(formats = "table, csv, json or markdown (table)") {
  vctrs::vec_rbind(
    flag("format", "NAME", formats),
    flag("all", "", "List every series, not only the worst")
  )
}

# For a command whose result has a status for the gate in each row.
gate_layout_flag <- function() {
  layout_flag("table, csv, json, markdown, junit or prometheus")
}

output_flag <- function() {
  flag("output", "FILE", "Where to write (standard output)")
}

targets_flag <- function() {
  flag("targets", "FILE", "Judge by this table of targets; needs no phases")
}
