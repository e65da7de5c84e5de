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
      flag("all", "", "List each size of a sweep"),
      flag(
        "summary",
        "COLUMN,...",
        "Write only the roll-up by these, or by 'phase'"
      ),
      flag("weight", "COLUMN", "Weigh --summary by this: node_hours"),
      gate_flags()
    ),
    shell_compare,
    examples = c(
      "before=old/ after=new/ --fail-on-worse",
      "timings.csv --block host --tolerance 2,IOR=5",
      "jobs.txt --at 2026-03-09 --summary app"
    )
  )
}

gate_flags <- function() {
  vctrs::vec_rbind(
    flag("fail-on-worse", "", "Make the exit status a gate"),
    flag("margin", "N", "Percent loss that the gate must rule out (25)")
  )
}

shell_compare <- function(given) {
  # Bad flags are refused before any file is read.
  shell_writer(given)
  gate_margin(given)
  if (!is.null(given[["weight"]]) && is.null(given[["summary"]])) {
    abort_usage("{.code --weight} needs {.code --summary}.")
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
  comparison <- with_flags(compare_runs, given, runs)
  if (is.null(given[["summary"]])) {
    write(comparison, worst_first(comparison))
  } else {
    write(summarise_changes(
      comparison,
      by = given$summary,
      weight = given[["weight"]]
    ))
  }
  if (isTRUE(given[["fail_on_worse"]])) {
    gate_status(comparison, gate_margin(given))
  } else {
    0L
  }
}

gate_margin <- function(given) {
  margin <- given[["margin"]]
  if (!is.null(margin) && !isTRUE(given[["fail_on_worse"]])) {
    abort_usage("{.code --margin} needs {.code --fail-on-worse}.")
  }
  check_number(margin %||% usual_margin, arg = "margin", call = NULL)
  margin %||% usual_margin
}

gate_status <- function(comparison, margin) {
  if (any(comparison$verdict == "worse")) {
    return(1L)
  }
  reasons <- gate_reasons(comparison, margin)
  open <- which(!is.na(reasons))
  if (length(open) == 0) {
    return(0L)
  }
  labels <- row_labels(key_of(comparison), comparison$phase)
  shown <- utils::head(open, 10)
  lines <- paste0(labels[shown], ": ", reasons[shown], ".")
  bullets <- sprintf("{lines[%d]}", seq_along(lines))
  inform(
    c(
      "Nothing is shown to be worse, but {length(open)} series cannot pass:",
      rlang::set_names(bullets, "*"),
      if (length(open) > length(shown)) {
        "And {length(open) - length(shown)} more."
      }
    ),
    "gate"
  )
  3L
}
