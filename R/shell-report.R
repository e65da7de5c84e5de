command_report <- function() {
  new_command(
    "report",
    "Write an HTML report",
    c(
      reading_flags,
      phase_flags,
      alpha_flag,
      events_flag,
      rare = reference_flag,
      targets_flag,
      rare = scaling_flags,
      "--title TEXT: The report's title",
      "--output FILE: Where to write (perfshift-report.html)"
    ),
    function(given) {
      given$output <- given[["output"]] %||% "perfshift-report.html"
      check_not_input(given)
      check_html_output(given$output, pdf_hint)
      given$events <- shell_events(given)
      runs <- shell_history(given)
      given$targets <- shell_targets(given, runs)
      with_flags(render_report, given, runs, given$output)
      inform("Wrote {.file {given$output}}.", "file")
      0L
    },
    examples = c(
      "before=old/ after=new/ --output report.html",
      "nightly/ --events maintenance.csv",
      "acceptance/ --targets promised.csv"
    )
  )
}
