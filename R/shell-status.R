command_status <- function() {
  new_command(
    "status",
    "Say what is slow now, by how much and since when",
    vctrs::vec_rbind(
      reading_flags(),
      flag("reference", "DATE", "Accept the changes up to this date"),
      tolerance_flag(),
      events_flag(),
      gate_layout_flag(),
      output_flag(),
      flag("fail-on-worse", "", "Exit with 1 if worse, or 3 if unclear")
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
  status <- with_flags(current_status, given, shell_history(given))
  write(status, rank_status(status))
  shell_gate(status$gate_status, given)
}
