command_run <- function() {
  new_command(
    "run",
    "Run commands in turn until it is known which is slower",
    c(
      "--output FILE: The CSV file to add each run to",
      "--runs N: Make exactly this many rounds (10 of one command)",
      "--max-runs N: Stop after this many rounds at the latest (60)",
      "--warmup N: Rounds to make first and not time (1)",
      "--timeout N: Seconds after which a run has failed",
      "--budget N: Seconds for everything",
      "--prepare COMMAND: Run this, untimed, before each run",
      "--resources: Record CPU time, memory and context switches",
      "--seed N: Fixes the random order",
      pattern_flag,
      "--set NAME=VALUE,...: Label the runs: app=hpl,nodes=4",
      "--baseline PHASE: The phase to compare with (before, or first)",
      tolerance_flag,
      alpha_flag,
      gate_layout_flags,
      gate_flag,
      margin_flag
    ),
    shell_measure,
    operands = "words",
    usage = "PHASE=COMMAND...",
    examples = c(
      "before='./old input' after='./new input' --output runs.csv",
      "before=./app --runs 10 --output runs.csv"
    )
  )
}

shell_measure <- function(given) {
  commands <- phase_commands(given$words)
  # These two mean something else to a comparison.
  showing <- given[!names(given) %in% c("output", "runs")]
  # Bad flags are refused before any command runs.
  write <- shell_writer(showing)
  gate_margin(given)
  check_rounds(given[["runs"]] %||% 1, "--runs", call = NULL)
  runs <- with_flags(measure_runs, given, commands = commands)
  if (length(unique(runs$phase[is.na(runs$failure)])) > 1) {
    return(shell_verdict(runs, showing))
  }
  alone <- summarise_alone(runs)
  write(alone)
  if (isTRUE(given[["resources"]]) && uses_launcher(runs)) {
    inform(launcher_warning, "resources")
  }
  inform(
    "There is nothing to compare with {.val {runs$phase[1]}} yet. After the
     change, measure another phase with the same {.arg output}.",
    "phase"
  )
  shell_gate(alone$gate_status, given)
}

# The summary of a phase that has no other to be compared with.
alone_shape <- list(
  columns = c("phase", "unit", "n", "sd", "median"),
  row = "phase",
  noun = "a summary of one phase",
  made_by = "summarise_runs"
)

summarise_alone <- function(runs) {
  summary <- summarise_runs(runs)
  explains <- seq_len(nrow(runs)) %in% explanatory_rows(runs)
  if (any(explains)) {
    resources <- summarise_runs(plain_tibble(runs)[explains, ])
    summary <- vctrs::vec_rbind(summary, resources)
  }
  key <- series_key(summary, NULL)
  own <- tibble(
    summary[setdiff(names(summary), key)],
    estimate = NA_real_,
    judge(
      "untested",
      lacking = "there is no other phase to compare with"
    )[judged_columns]
  )
  new_result("alone", summary[key], own)
}

#' @export
describe_result.perfshift_alone <- function(x) {
  new_description(
    paste("Runs of", x$phase[1]),
    key_of(x),
    list(
      Runs = result_column(x$n, x$n, short = "runs"),
      Median = number_column(x$median, short = "median"),
      SD = number_column(x$sd, short = "sd"),
      Unit = result_column(x$unit, short = "unit")
    ),
    rep(NA_character_, nrow(x))
  )
}

phase_commands <- function(words) {
  named <- grepl("^[^=/[:space:]]+=", words)
  if (length(words) == 0 || !all(named)) {
    abort_usage(paste(
      if (!all(named)) "{.val {words[!named][1]}} has no name.",
      "Name each command and quote it, as in {.code before='./app input'}."
    ))
  }
  split_pairs(words, FALSE)
}
