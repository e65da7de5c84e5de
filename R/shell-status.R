command_status <- function() {
  new_command(
    "status",
    "Say what is slow now, by how much and since when",
    c(
      reading_flags,
      reference_flag,
      monitor_flags,
      events_flag,
      gate_layout_flags,
      output_flag,
      "--fail-on-worse: Exit with 1 if worse, or 3 if it cannot tell"
    ),
    shell_status,
    usage = "PATH...",
    examples = c(
      "logs/ --events maintenance.csv",
      "logs/ --reference 2026-03-01 --fail-on-worse"
    )
  )
}

shell_status <- function(given) {
  write <- shell_writer(given)
  given$events <- shell_events(given)
  given$machine <- !isTRUE(given[["no_machine"]])
  runs <- shell_history(given)
  # The present is the clock's, or that of --until. A duration there counts back
  # from the newest run, and so names no time by which a run could be overdue.
  until <- period_bound(given[["until"]], "until", -Inf, given$tz)
  now <- min(clock_time(), until)
  status <- with_flags(find_status, given, runs, now = now)
  write(status, rank_status(status))
  shell_gate(status$gate_status, given)
}
