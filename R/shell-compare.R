command_compare <- function() {
  # These say how to compare two phases, which targets do not do.
  statistics <- c("test", "block", "dependence", "noise", "adjust", "margin")
  layouts <- c("machine", "difference", "summary", "weight")
  new_command(
    "compare",
    "Say what got worse, by how much and how surely",
    c(
      reading_flags,
      phase_flags,
      "--machine: Give one number for the whole machine",
      alpha_flag,
      gate_layout_flags,
      output_flag,
      "--summary COLUMN,...: Write only the roll-up by these, or by 'phase'",
      rare = "--weight COLUMN: Weigh --summary by this: node_hours",
      targets_flag,
      gate_flag,
      margin_flag
    ),
    shell_compare,
    examples = c(
      "before=old/ after=new/ --fail-on-worse",
      "timings.csv --block host --tolerance 2,IOR=5",
      "jobs.txt --at 2026-03-09 --machine",
      "runs.csv --targets promised.csv --tolerance 5"
    ),
    excludes = list(
      targets = c("baseline", statistics, layouts),
      machine = c("block", "noise", "summary")
    )
  )
}

shell_compare <- function(given) {
  if (!is.null(given[["targets"]])) {
    return(shell_compare_targets(given))
  }
  # Bad flags are refused before any file is read.
  shell_writer(given)
  gate_margin(given)
  if (!is.null(given[["weight"]]) && is.null(given[["summary"]])) {
    abort_usage("{.code --weight} needs {.code --summary}.")
  }
  format <- output_format(given)
  if (!is.null(given[["summary"]]) && format %in% c("junit", "prometheus")) {
    abort_usage(
      "{.code --format {format}} lists each series, so leave out
       {.code --summary}."
    )
  }
  runs <- shell_runs(given)
  if (is.null(runs[["phase"]])) {
    abort_usage(
      "The runs have no phases. Add a column {.field phase}, name the paths as
       in {.code before=old/ after=new/}, or give {.code --at}."
    )
  }
  shell_verdict(runs, given)
}

# Writes the comparison as the flags ask, and returns the exit status.
shell_verdict <- function(runs, given) {
  write <- shell_writer(given)
  compare <- if (isTRUE(given[["machine"]])) compare_machine else compare_runs
  comparison <- with_flags(compare, given, runs)
  ranked <- worst_first(comparison)
  by <- given[["summary"]]
  weight <- given[["weight"]]
  if (is.null(by)) {
    write(comparison, ranked)
  } else {
    changes <- summarise_changes(comparison, by = by, weight = weight)
    write(changes, changes[order(changes$n_worse == 0, -changes$estimate), ])
  }
  labels <- row_labels(key_of(ranked), ranked$phase)
  shell_gate(ranked$gate_status, given, ranked$gate_reason, labels)
}

gate_margin <- function(given) {
  margin <- given[["margin"]]
  if (!is.null(margin) && !isTRUE(given[["fail_on_worse"]])) {
    abort_usage("{.code --margin} needs {.code --fail-on-worse}.")
  }
  check_number(margin %||% 0, arg = "margin", call = NULL)
}
