command_shifts <- function() {
  new_command(
    "shifts",
    "Find when performance changed; needs no phases",
    c(
      reading_flags,
      alpha_flag,
      "--min-runs N: Fewest runs that make a level (5)",
      tolerance_flag,
      events_flag,
      layout_flags,
      output_flag
    ),
    function(given) {
      write <- shell_writer(given)
      given$events <- shell_events(given)
      shifts <- with_flags(find_shifts, given, shell_history(given))
      write(shifts, rank_changes(shifts))
    },
    usage = "PATH...",
    examples = "daily.csv --events maintenance.csv"
  )
}
