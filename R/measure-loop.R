# Makes the rounds of one call to measure_runs(). `task` is an environment
# with its settings, each command's `successes` and `failures` in a row, and the
# rounds that were `done` by an earlier call which it continues.

# A command that fails this often in a row is broken, not unlucky.
most_failures <- 3

# Quick rounds are not each worth a line of progress.
progress_seconds <- 2

make_rounds <- function(task, warmup, orders) {
  is_new <- !file.exists(task$path)
  # The lock tells readers that the last row's run is still under way.
  task$lock <- lock_file(path.expand(task$path))
  # Ctrl-C and the end of the budget come this way, and are no failures. SIGTERM
  # and SIGKILL do not, so they leave the row that was stored in advance.
  on.exit(suspendInterrupts({
    withdraw_row(task)
    unlock_file(task$lock)
    if (is_new && is_true(file.size(task$path) == 0)) {
      file.remove(task$path)
    }
  }))
  for (i in seq_len(warmup)) {
    inform("Warm-up {i} of {warmup}.", "progress")
    if (!make_round(task, seq_along(task$commands), NA)) {
      return()
    }
  }
  start <- steady_seconds()
  shown <- -Inf
  for (round in (task$done + 1):task$rounds) {
    if (!make_round(task, orders[[round]], round)) {
      return()
    }
    last <- round == task$rounds
    look <- round %in% task$looks
    if (last || look || steady_seconds() > shown + progress_seconds) {
      answered <- review_round(task, round)
      shown <- steady_seconds()
      if (last || (look && answered)) {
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

# Shows the progress, and returns whether the answer is known.
review_round <- function(task, round) {
  comparison <- if (task$paired && round > 1 && all(task$successes > 0)) {
    rounds_so_far(task)
  }
  if (NROW(comparison) == 0) {
    of <- if (length(task$looks) > 0) "of at most" else "of"
    inform(paste("Round {round}", of, "{task$rounds}."), "progress")
    return(FALSE)
  }
  # The largest change is shown, among those that are open if there are any.
  settled <- is_settled(comparison)
  shown <- comparison[order(settled, -abs(comparison$estimate))[1], ]
  interval <- format_interval(shown$conf.low, shown$conf.high)
  inform(
    paste0(
      "Round {round} of at most {task$rounds}: {series_labels(key_of(shown))},
       {shown$phase} {format_percent(shown$estimate)}",
      if (nzchar(interval)) " ({interval})",
      if (length(settled) > 1) "; {sum(!settled)} of {length(settled)} open"
    ),
    "progress"
  )
  all(settled)
}

# Returns whether to go on. `round` is `NA` in a warm-up.
make_round <- function(task, order, round) {
  for (i in order) {
    phase <- names(task$commands)[i]
    store <- function(metrics, time, state, exit_code, ...) {
      facts <- list(
        phase = phase,
        time = time,
        # A warm-up that is stored belongs to the round which it precedes.
        round = task$rounds_before + max(1, round - task$done, na.rm = TRUE),
        invocation = task$id,
        baseline = task$baseline,
        exit_code = exit_code,
        state = state,
        command = task$commands[[i]]
      )
      store_rows(tibble(metrics, !!!facts, !!!context), task, ...)
    }
    context <- run_context()
    no_value <- label_metrics(wall_time(NA_real_), task$set)
    store(no_value, Sys.time(), "FAILED", NA, in_advance = TRUE)
    sync_file(task$lock)
    start <- steady_seconds()
    run <- if (prepare_run(task)) {
      withCallingHandlers(
        run_in_budget(task, task$commands[[i]], task$resources),
        # A run whose supervisor was killed has failed, so its row stays.
        perfshift_error = \(error) task$advance <- NULL
      )
    }
    took <- steady_seconds() - start
    if (is.null(run)) {
      # A run that hangs must not vanish, so its row stays.
      has_hung <- took > (1 + notable_loss_pct / 100) * max(task$longest, 0)
      task$advance <- if (!has_hung) task$advance
      warn(
        "The {.arg budget} ran out before a run of {.val {phase}} had ended.
         That run {if (has_hung) 'counts as failed' else 'is not recorded'}.",
        "budget"
      )
      return(FALSE)
    }
    task$longest <- max(task$longest, took)
    result <- read_run(task, run)
    # A job that never gets past its warm-ups must not vanish.
    gives_up <- !is.null(result$problem) &&
      task$failures[i] == most_failures - 1
    if (!is.na(round) || gives_up) {
      store(result$metrics, run$time, result$state, result$exit_code)
    }
    if (!count_result(task, i, round, result$problem)) {
      return(FALSE)
    }
  }
  TRUE
}

# What run_result() returns. A warning about one run's output would be the same
# for every run's, so each is said only once.
read_run <- function(task, run) {
  if (!is.null(task$patterns) && is.null(exit_problem(run))) {
    task$unshown <- show_first_matches(
      task$unshown %||% task$patterns,
      log_for_patterns(
        open_file("output", copy = task$log),
        choose_readers("pattern", task$patterns)
      ),
      "output"
    )
  }
  held <- hold_notices(run_result(run, task$log, task$patterns, task$set))
  warnings <- Filter(\(notice) notice$severity == "warning", held$notices)
  fresh <- warnings[!vctrs::vec_in(as.list(warnings), task$warnings)]
  if (length(fresh) > 0) {
    say_notices(fresh)
    task$warnings <- c(task$warnings, fresh)
  }
  held$value
}

# What time_command() returns, or `NULL` if the budget ran out first.
run_in_budget <- function(task, command, resources = FALSE) {
  left <- task$deadline - steady_seconds()
  if (left <= 0) {
    return(NULL)
  }
  limit <- min(left, task$timeout)
  run <- time_command(command, limit, task$log, task$caller, resources)
  if (!is.na(run$exit_code) || left >= task$timeout) run
}

# Returns `FALSE` if the budget ran out. A run that was not prepared, with a
# warm cache for instance, would measure something else, so a failure is an
# error.
prepare_run <- function(task) {
  if (is.null(task$prepare)) {
    return(TRUE)
  }
  run <- run_in_budget(task, task$prepare)
  problem <- if (!is.null(run)) exit_problem(run)
  if (!is.null(problem)) {
    end <- log_tail(task$log)
    opening <- "The {.arg prepare} command failed. {problem}"
    abort(failure_message(opening, end), "command", call = NULL)
  }
  !is.null(run)
}

# The message must be raised where `end`, the last lines of output, has that
# name.
failure_message <- function(opening, end) {
  c(
    paste(opening, if (length(end) > 0) "Its output ends:"),
    rlang::set_names(sprintf("{end[%d]}", seq_along(end)), ">")
  )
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
  opening <- paste(
    "{.val {names(task$commands)[i]}} failed in",
    if (is.na(round)) "a warm-up." else "round {round}.",
    "{problem}"
  )
  warn(
    c(
      failure_message(opening, end),
      x = if (broken) "That is {most_failures} in a row, so measuring stops."
    ),
    "command"
  )
  !broken
}
