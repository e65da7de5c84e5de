command_compare <- function() {
  new_command(
    "compare",
    "Say what got worse, by how much and how surely",
    vctrs::vec_rbind(
      reading_flags(),
      phase_flags(),
      alpha_flag(),
      layout_flag(),
      output_flag(),
      flag("fail-on-worse", "", "Make the exit status a gate")
    ),
    shell_compare
  )
}

shell_compare <- function(given) {
  write <- shell_writer(given)
  runs <- shell_runs(given)
  if (is.null(runs[["phase"]])) {
    abort_usage(
      "The runs have no phases. Add a column {.field phase}, name the paths as
       in {.code before=old/ after=new/}, or give {.code --at}."
    )
  }
  comparison <- with_flags(compare_runs, given, runs)
  write(comparison, worst_first(comparison))
  if (isTRUE(given[["fail_on_worse"]])) gate_status(comparison) else 0L
}

gate_status <- function(comparison) {
  open <- sum(!comparison$testable | comparison$verdict == "changed")
  if (any(comparison$verdict == "worse")) {
    1L
  } else if (open > 0) {
    inform("Nothing is worse, but {open} series could not be judged.", "gate")
    3L
  } else {
    0L
  }
}
