# Makes the rounds of one call to measure_runs(). `task` is an environment
# with its settings, and each command's `successes` and `failures` in a row.

# A command that fails this often in a row is broken, not unlucky.
most_failures <- 3

# Quick rounds are not each worth a line of progress.
progress_seconds <- 2

make_rounds <- function(task, warmup, orders, looks) {
  for (i in seq_len(warmup)) {
    inform("Warm-up {i} of {warmup}.", "progress")
    if (!make_round(task, seq_along(task$commands), NA)) {
      return()
    }
  }
  start <- steady_seconds()
  shown <- -Inf
  for (round in seq_along(orders)) {
    if (!make_round(task, orders[[round]], round)) {
      return()
    }
    last <- round == length(orders)
    if (
      last || round %in% looks || steady_seconds() > shown + progress_seconds
    ) {
      settled <- review_round(task, round, length(orders))
      shown <- steady_seconds()
      if (last || (settled && round %in% looks)) {
        return()
      }
    }
    now <- steady_seconds()
    if (now + (now - start) / round > task$deadline) {
      inform(
        "Stopped after {round} round{?s}: another would not fit in the
         {.arg budget}.",
        "budget"
      )
      return()
    }
  }
}

# What a reader has to say of one run's output, it would say of every run's.
without_repeats <- function(expr) {
  said <- rlang::env(warnings = character())
  withCallingHandlers(expr, perfshift_warning = function(warning) {
    text <- conditionMessage(warning)
    if (text %in% said$warnings) {
      rlang::cnd_muffle(warning)
    }
    rlang::env_poke(said, "warnings", c(said$warnings, text))
  })
}

# Shows the progress, and returns whether the answer is known. The runs are read
# from the file, so that it is the answer which a comparison of the file gives.
review_round <- function(task, round, rounds) {
  estimates <- if (task$paired && all(task$successes > 0)) {
    suppressWarnings(suppressMessages(round_estimates(
      read_runs(task$path),
      task$id,
      task$baseline,
      task$alpha,
      task$tolerance
    )))
  }
  if (!any(estimates$current)) {
    inform("Round {round} of {rounds}.", "progress")
    return(FALSE)
  }
  estimates <- estimates[estimates$current, ]
  announce_round(round, rounds, estimates)
  all(is_settled(estimates))
}

# Returns whether to go on. `round` is `NA` in a warm-up.
make_round <- function(task, order, round) {
  for (i in order) {
    phase <- names(task$commands)[i]
    context <- run_context()
    left <- task$deadline - steady_seconds()
    run <- if (left > 0) {
      time_command(
        task$commands[[i]],
        min(left, task$timeout),
        task$log
      )
    }
    if (is.null(run) || (is.na(run$exit_code) && left < task$timeout)) {
      warn(
        "The {.arg budget} ran out before a run of {.val {phase}} had ended.
         That run is not recorded.",
        "budget"
      )
      return(FALSE)
    }
    result <- run_result(run, task$log, task$patterns, task$set)
    if (!is.na(round)) {
      facts <- list(
        phase = phase,
        time = run$time,
        round = task$rounds_before + round,
        invocation = task$id,
        baseline = task$baseline,
        exit_code = run$exit_code,
        state = result$state,
        command = task$commands[[i]]
      )
      store_rows(tibble(result$figures, !!!facts, !!!context), task$path)
    }
    if (!count_result(task, i, round, result$problem)) {
      return(FALSE)
    }
  }
  TRUE
}

# Returns whether to go on.
count_result <- function(task, i, round, problem) {
  if (is.null(problem)) {
    task$failures[i] <- 0L
    task$successes[i] <- task$successes[i] + !is.na(round)
    return(TRUE)
  }
  task$failures[i] <- task$failures[i] + 1L
  broken <- task$failures[i] == most_failures
  end <- log_tail(task$log)
  warn(
    c(
      paste(
        "{.val {names(task$commands)[i]}} failed in",
        if (is.na(round)) "a warm-up." else "round {round}.",
        "{problem}",
        if (length(end) > 0) "Its output ends:"
      ),
      rlang::set_names(sprintf("{end[%d]}", seq_along(end)), ">"),
      x = if (broken) "That is {most_failures} in a row, so measuring stops."
    ),
    "command"
  )
  !broken
}
