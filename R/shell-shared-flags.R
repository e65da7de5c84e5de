# The flags that several commands share. `flag_table()` explains their form.

pattern_flag <-
  "--pattern [METRIC=]TEXT...: Read any log: 'Total time = {value} {unit}'"

reading_flags <- c(
  pattern_flag,
  "--columns OURS=YOURS,...: Say which column is which: value=secs",
  "--where CONDITION...: Keep only some runs: 'metric=wall time'",
  "--by COLUMN,...: The columns that identify a series",
  "--on-error WHAT: stop at a bad file, or skip it (stop)",
  rare = c(
    "--from WHEN: Keep runs from a time on, or the last '30 days'",
    "--until WHEN: Keep runs up to a time, or to '7 days' back",
    "--exclude GLOB...: Pass over files such as '*.err'",
    "--ignore COLUMN,...: Drop columns that do not matter",
    "--take WHICH: each, first, last or sum of a file's matches",
    "--set NAME=VALUE,...: Add or override columns: unit=s",
    "--from-path PATTERN: Take columns from paths: '{app}/n{nodes}/'",
    "--cache FILE: Keep what was read here, and read only new files",
    "--input-format NAME: Read every file in this format",
    "--tz ZONE: Zone of times that name none (this machine's)",
    "--date-order ORDER: dmy, mdy or ymd",
    "--decimal-mark MARK: '.' or ','",
    "--sheet NAME: The sheet of a workbook",
    "--encoding NAME: Of text that is not UTF-8: UTF-16, latin2, ...",
    "--collapse COLUMN,...: Keep one median per job or other group",
    "--verbose: Also say how each heading was read"
  )
)

time_flags <- c(
  "--at [PHASE=]TIME,...: Label phases by when changes were made",
  rare = "--settle DURATION: Leave out this long after each: '2 days'"
)

baseline_flag <- "--baseline PHASE: The phase to compare with (before)"

tolerance_flag <-
  "--tolerance [NAME=]N,...: Percent change that does not matter (1)"

test_flags <- c(
  "--test NAME: auto, wilcoxon or welch (auto)",
  "--dependence NAME: auto, serial or none: allow for order (auto)",
  "--adjust METHOD: For many tests: BH, holm, none, ... (BH)"
)

phase_flags <- c(
  time_flags,
  baseline_flag,
  "--block COLUMN,...: Pair runs that share these, such as host",
  tolerance_flag,
  rare = c(
    test_flags,
    "--noise N: Run-to-run sd in percent, to test single runs",
    "--difference NAME: baseline or symmetric (baseline)"
  )
)

# For the commands that follow runs up to the present.
monitor_flags <- c(
  "--tolerance [NAME=]N,...: Percent change that does not matter (5)",
  rare = "--no-machine: Leave out the row for the whole machine"
)

scaling_flags <- c(
  "--scaling NAME: strong, or weak if the problem grows too (strong)",
  "--efficiency N: Least efficiency that is enough, in percent (70)"
)

layout_flags <- c(
  "--format NAME: table, csv, json or markdown (table)",
  "--all: List every series, not only the worst"
)

# For a command whose result has a status for the gate in each row.
gate_layout_flags <- c(
  "--format NAME: table, csv, json, markdown, junit or prometheus",
  layout_flags[2]
)

alpha_flag <- c(rare = "--alpha N: Significance level (0.05)")
events_flag <- "--events FILE: A table of time and label: a maintenance log"
gate_flag <- "--fail-on-worse: Make the exit status a gate"
margin_flag <- "--margin N: Pass only series that rule out a loss of N percent"
options_flag <- "--options FILE: Take more options from this file"
output_flag <- "--output FILE: Where to write (standard output)"
reference_flag <- "--reference DATE: Accept the changes up to this date"
targets_flag <-
  "--targets FILE: Judge by this table of targets; needs no phases"
