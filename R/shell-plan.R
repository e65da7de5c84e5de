# From a change that few would notice to one that all would.
planned_changes <- c(2, 5, 10)

command_plan <- function() {
  new_command(
    "plan",
    "Say how many runs would find a change, from pilot runs or --noise",
    c(
      "--change N,...: Percent changes to find (2,5,10)",
      "--noise N: Run-to-run sd in percent, in place of pilot runs",
      "--power N: The chance of finding each (0.8)",
      alpha_flag,
      rare = test_flags,
      reading_flags,
      time_flags,
      layout_flags,
      output_flag
    ),
    shell_plan,
    operands = "words",
    usage = "[PATH...]",
    examples = c("--noise 3 --change 2", "pilot.csv")
  )
}

shell_plan <- function(given) {
  write <- shell_writer(given)
  paths <- given$words
  if (length(paths) == 0 && is.null(given[["noise"]])) {
    abort_usage("Name a file of pilot runs, or give {.code --noise}.")
  }
  runs <- if (length(paths) > 0) {
    shell_runs(c(given, list(path = split_pairs(paths, file.exists(paths)))))
  }
  given$change <- given[["change"]] %||% planned_changes
  write(with_flags(runs_needed, given, runs = runs))
}
