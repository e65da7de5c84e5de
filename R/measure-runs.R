#' Run commands until the answer is known
#'
#' Runs named commands in rounds, in random order within each round, and stops
#' when it is clear whether they differ. Whatever else the machine is doing then
#' falls on all the commands alike. Give the result to [compare_runs()], which
#' pairs the rounds. This needs a Unix-like system.
#'
#' # When it stops
#'
#' Each round gives the log of a command's value over the baseline's. After 5,
#' 10, 20, 40 and 60 rounds, measuring stops if the t interval of these lies
#' wholly beyond `tolerance`, or wholly within it, for every command and metric.
#' With another `max_runs`, the looks are the last five of 5, 10, 20, 40, 80 and
#' so on, and `max_runs` itself.
#'
#' The interval has the level `1 - alpha / 4`, or 98.75%, to allow for the five
#' looks. With `k` comparisons it is `1 - alpha / (4 k)`. The verdict of
#' [compare_runs()] comes from the same interval. Each further call that adds to
#' a file is more looks, which the interval does not allow for.
#'
#' # Before and after a reboot
#'
#' One command alone is run 10 times, or `runs` times. Measure `before` into a
#' file, make the change, and measure `after` into the same file. These rounds
#' were not interleaved and are never paired. Runs made inside one batch job
#' count as one replicate, so submit several jobs: see
#' `vignette("maintenance-window")`.
#'
#' # Commands and failures
#'
#' Each command is given to `/bin/sh` in the current folder, with no input, and
#' without the folders that R adds to `LD_LIBRARY_PATH`. Its wall time is
#' recorded, and so are the figures that `patterns` or one of the known
#' [formats] finds in its output. Of a figure that one run prints several times,
#' the median is kept.
#'
#' A run fails if its exit code is not 0, if it reaches `timeout`, if its output
#' says that it failed, or if `patterns` find nothing. It then has no value, and
#' a warning shows the end of its output. Measuring stops when one command has
#' failed three times in a row. It is an error if a command never succeeds.
#'
#' When a run ends, or R is interrupted or killed, the run's remaining processes
#' get `SIGTERM`, and `SIGKILL` three seconds later.
#'
#' # The stored table
#'
#' `output` is a CSV file in UTF-8, with one line for each figure of each run,
#' added as the run ends. Later releases will read it. A last line that was cut
#' short is left out with a warning. Nothing in it is ever run. Jobs that may
#' run at the same time each need their own file.
#'
#' | Column | Holds |
#' |---|---|
#' | `system`, `app`, `config`, `nodes` | From `set` or the program's output |
#' | `size` | The message size in bytes, where the program has one |
#' | `metric` | `wall time`, or the name of the program's figure |
#' | `phase` | The command's name |
#' | `value`, `unit`, `better` | As in [runs]. A failed run has no value |
#' | `time` | When the run started, in UTC |
#' | `job` | The id of the Slurm, PBS, LSF or Flux job that measured |
#' | `round` | The round, counted through the file |
#' | `invocation` | An id of the call. Only rounds of one call are paired |
#' | `baseline` | The phase that the others are compared with |
#' | `exit_code` | As in the shell; empty after a time-out |
#' | `state` | `COMPLETED`, `FAILED` or `TIMEOUT` |
#' | `host`, `kernel` | The machine's name and its kernel's release |
#' | `mitigations` | Each CPU vulnerability as `name=state`, joined by a bar |
#' | `modules` | The loaded modules, joined by `:` |
#' | `command` | The command as given, so keep passwords out of it |
#' | `perfshift_format` | The version of this table: 1 |
#'
#' A cell is empty where the system does not tell. Text that a spreadsheet would
#' take for a formula has an apostrophe in front. `job`, `host`, `kernel`,
#' `mitigations` and `modules` describe where perfshift itself runs. To record a
#' compute node's, measure inside a batch job, not from a login node.
#'
#' @inheritParams compare_runs
#' @param commands Named character. Shell commands, whose names become the
#'   phases.
#' @param output String, or `NULL`. A CSV file to add each run to.
#' @param max_runs Whole number, up to 10,000. The most rounds to make.
#' @param patterns Character, or `NULL`. Lines to take figures from, as in
#'   `"Total time = {value} {unit}"`: see [read_runs()]. With these, no other
#'   reader is asked.
#' @param runs Whole number, or `NULL`. Make this many rounds, and do not stop
#'   when the answer is known.
#' @param warmup Whole number. Rounds to make first and not record.
#' @param timeout Number. The seconds after which a run is stopped, and has
#'   failed.
#' @param budget Number. The seconds for everything. No round is started that
#'   is not expected to fit, and a run that overstays is stopped and not
#'   recorded.
#' @param seed Whole number that fixes the order, or `NULL` to draw it from R's
#'   random numbers.
#' @param set Named list, or `NULL`. The `system`, `app`, `config` or `nodes` of
#'   these runs, which keep several benchmarks apart in one file.
#' @param baseline String, or `NULL` for `"before"` if there is such a phase,
#'   and otherwise the first that was measured.
#' @param alpha Number. The significance level.
#' @returns A tibble of [runs], as [read_runs()] gives for the stored table, so
#'   with the earlier runs in `output` too. [skipped_files()] lists the failed
#'   runs.
#' @export
#' @examplesIf .Platform$OS.type == "unix"
#' commands <- c(before = "sleep 0.02", after = "sleep 0.04")
#' runs <- measure_runs(commands, max_runs = 5)
#' compare_runs(runs)
measure_runs <- function(
  commands,
  ...,
  output = NULL,
  max_runs = 60,
  patterns = NULL,
  runs = NULL,
  warmup = 1,
  timeout = Inf,
  budget = Inf,
  seed = NULL,
  set = NULL,
  baseline = NULL,
  alpha = 0.05,
  tolerance = 1
) {
  check_dots()
  commands <- check_commands(commands)
  check_rounds(max_runs)
  if (!is.null(runs)) {
    check_rounds(runs)
  }
  check_number(warmup, whole = TRUE)
  check_number(timeout, 0.001, infinite = TRUE)
  check_number(budget, 0.001, infinite = TRUE)
  if (
    !is.null(seed) &&
      !(rlang::is_scalar_integerish(seed, TRUE) && abs(seed) < 2^31)
  ) {
    abort_argument(seed, "a whole number", "seed", environment())
  }
  check_probability(alpha)
  check_tolerance(tolerance)
  set <- check_labels(set)
  patterns <- check_patterns(patterns)

  scratch <- tempfile(c("runs", "log"))
  on.exit(unlink(scratch))
  path <- output %||% scratch[1]
  earlier <- open_store(path)
  baseline <- choose_baseline(baseline, names(commands), earlier)
  announce_earlier(earlier, commands, set, path)
  paired <- length(commands) > 1 && baseline %in% names(commands)
  rounds <- runs %||% if (paired) max_runs else min(max_runs, unpaired_rounds)

  task <- rlang::env(
    id = invocation_id(),
    commands = commands,
    path = path,
    log = scratch[2],
    patterns = patterns,
    set = set,
    baseline = baseline,
    alpha = alpha,
    tolerance = tolerance,
    paired = paired,
    timeout = timeout,
    deadline = steady_seconds() + budget,
    rounds_before = max(0, strtoi(earlier$round, 10), na.rm = TRUE),
    failures = integer(length(commands)),
    successes = integer(length(commands))
  )
  looks <- if (paired && is.null(runs)) look_rounds(rounds)
  orders <- draw_orders(length(commands), rounds, seed)
  without_repeats(make_rounds(task, warmup, orders, looks))

  unmeasured <- names(commands)[task$successes == 0]
  if (length(unmeasured) > 0) {
    abort("No run of {.val {unmeasured}} succeeded.", "command")
  }
  measured <- read_runs(path)
  if (is.null(output)) {
    measured$source <- NULL
  }
  measured
}

# With nothing to compare, there is no answer to stop at. Ten runs are the
# fewest from which compare_runs() allows for their order.
unpaired_rounds <- 10

invocation_id <- function() {
  start <- format(Sys.time(), "%Y%m%dT%H%M%SZ", tz = "UTC")
  # Unlike sample(), tempfile() differs between calls whatever the seed.
  paste0(start, "-", substr(rlang::hash(list(Sys.info(), tempfile())), 1, 8))
}
