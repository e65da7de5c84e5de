#' Run commands until the answer is known
#'
#' @description
#' Is the new build slower than the old one? Give both commands, and perfshift
#' runs them in turn until it can tell:
#'
#' ```sh
#' $ perfshift run before='sleep 1' after='sleep 1.05' --output runs.csv
#' ...
#' series     before  after  change       interval   p.adj  verdict
#' wall time   1.005  1.064   +5.9%  +3.7 to +8.2%  <0.001  worse
#' ```
#'
#' In R, give the result of `measure_runs()` to [compare_runs()]. Each *round*
#' runs every command once, in random order, so whatever else the machine is
#' doing falls on all the commands alike. This needs a Unix-like system with
#' bash.
#'
#' # When it stops
#'
#' perfshift looks at the comparison after 5, 10, 20, 40 and 60 rounds. It stops
#' when the interval lies wholly beyond `tolerance`, or wholly within it, for
#' every command and metric. With another `max_runs`, it looks after the last
#' five of 5, 10, 20, 40, 80 and so on, and `max_runs` itself.
#'
#' The interval is a t interval of the logarithm of each round's ratio to the
#' baseline. Its confidence is `1 - alpha / 4`, or 98.75%, to allow for the five
#' looks. With `k` comparisons it is `1 - alpha / (4 k)`. The verdict of
#' [compare_runs()] comes from the same interval.
#'
#' # Using a file again
#'
#' Each run is added to `output`, and no earlier run is removed from it.
#'
#' * **Two or more commands** are judged by this call's rounds alone, so a CI
#'   job can keep one file. Other phases and benchmarks still come from the
#'   file. [read_runs()] and `perfshift compare` take all of a file's rounds.
#' * **A call that was cut short**, by a time limit for instance, is continued
#'   if you repeat it with the same commands and settings, kernel and modules. A
#'   call with a `budget` always starts afresh, as does one that follows a
#'   failed run. The run that was cut off still counts as failed.
#' * **One command alone** is run 10 times, or `runs` times, and adds to the
#'   earlier runs of its phase. Such runs are never paired, and those of one
#'   batch job count once: see `vignette("maintenance-window")`.
#'
#' # What a command gets
#'
#' Each command is run as by `bash -c`, in the current folder, with no input and
#' no terminal. Under `perfshift run` it gets the caller's environment, exported
#' functions such as `module`, CPUs, limits and open files, and nothing of R's.
#'
#' In an R session, a command gets the session's environment, less the folders
#' that R adds to `LD_LIBRARY_PATH`.
#'
#' A command that would time the wait in Slurm's queue is refused: one that
#' starts `salloc` or `sbatch --wait`, or `srun` outside an allocation. Use
#' `salloc -N 2 perfshift run ...`, or `perfshift job-script`. Only the
#' command's own text is searched, and not the scripts that it calls.
#'
#' When a run ends, or perfshift is interrupted or killed, the run's remaining
#' processes get `SIGTERM`, and `SIGKILL` three seconds later.
#'
#' # What is recorded
#'
#' The wall time is recorded, and so are the numbers that `patterns` or one of
#' the known [formats] finds in the output. If one run prints a number several
#' times, the median is kept.
#'
#' With `resources = TRUE`, each run also gets the five metrics below, and a
#' comparison says where the extra time went. More system time, for example,
#' points to the price of system calls.
#'
#' | Metric | Unit | In GNU time |
#' |---|---|---|
#' | `resource: user time` | s | `%U` |
#' | `resource: system time` | s | `%S` |
#' | `resource: peak memory`, of the largest process | KiB | `%M` |
#' | `resource: voluntary context switches` | count | `%w` |
#' | `resource: involuntary context switches` | count | `%c` |
#'
#' These only explain. They get no verdict beside other metrics, and never
#' affect the stopping or the gate. To test them, filter the runs to these
#' metrics alone. **Under `srun` they describe only the launcher**, unless
#' perfshift runs inside the step, as in `srun -n 1 perfshift run ...`.
#'
#' # When a run fails
#'
#' A run fails if:
#'
#' * its exit code is not 0, or it reaches `timeout`;
#' * any stage of a pipeline fails, other than by `SIGPIPE`. So
#'   `./app | tee log` fails if the app does, and `yes | head -1` does not. To
#'   let a stage fail, write it as in `(grep x log || true) | wc -l`;
#' * one of its programs was not found, or was killed by a signal, as in
#'   `./crash; echo done`. Any exit code from 126 up is taken for that;
#' * its output says that it failed, or `patterns` find nothing;
#' * perfshift is killed during it or during a warm-up, as at a job's time
#'   limit, by `scancel`, or when its node fails. Ctrl-C is no failure.
#'
#' A pipeline may fail unnoticed in the background, in a script that the command
#' calls or sources, and in nested subshells such as `( (./app) | cat)`.
#' Watching a pipeline slows each command that bash itself runs by some
#' microseconds, so put a long shell loop in a script of its own.
#'
#' A failed run has no value, and a warning shows the end of its output.
#' Measuring stops when one command has failed three times in a row. It is an
#' error if a command never succeeds.
#'
#' A run is stored as failed before it starts, and its result then replaces that
#' row. Meanwhile perfshift holds a lock on the file, by which [read_runs()]
#' knows that the run is unfinished and has not failed. A run that is under way
#' does read as failed in a copy of the file, and on a file system that does not
#' share locks between nodes, such as Lustre mounted with `localflock`.
#'
#' # The stored table
#'
#' `output` is a CSV file in UTF-8, with one line for each metric of each run.
#' Later releases will read it, and you may add columns of your own. A last line
#' that was cut short is left out with a warning. Nothing in the file is ever
#' run. Jobs that may run at the same time each need their own file.
#'
#' | Column | Holds |
#' |---|---|
#' | `system`, `app`, `config`, `nodes` | From `set` or the program's output |
#' | `size` | The message size in bytes, where the program has one |
#' | `metric` | `wall time`, or the name of another number |
#' | `phase` | The command's name |
#' | `value`, `unit`, `better` | As in [runs]. A failed run has no value |
#' | `time` | When the run started, in UTC |
#' | `job` | The id of the Slurm, PBS, LSF or Flux job that measured |
#' | `round` | The round, counted through the file |
#' | `invocation` | An id of the call. Only rounds of one call are paired |
#' | `baseline` | The phase that the others are compared with |
#' | `exit_code` | Of the command or its failed stage; empty if it did not end |
#' | `state` | `COMPLETED`, `FAILED` or `TIMEOUT` |
#' | `host`, `kernel` | The Slurm job's list of nodes, or else the machine's name; and its kernel's release |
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
#' @param patterns Character, or `NULL`. Lines to take numbers from, as in
#'   `"Total time = {value} {unit}"`: see [read_runs()]. With these, no other
#'   reader is asked.
#' @param runs Whole number, or `NULL`. Make this many rounds, and do not stop
#'   when the answer is known.
#' @param warmup Whole number. Rounds to make first. A warm-up is recorded only
#'   if its failure ends the measuring.
#' @param timeout Number. The seconds after which a run is stopped, and has
#'   failed.
#' @param budget Number. The seconds for everything. No round is started that
#'   is not expected to fit, and a run that overstays is stopped and not
#'   recorded. But it has failed if it had already taken 25% longer than every
#'   other run or warm-up.
#' @param seed Whole number that fixes the order, or `NULL` to draw it from R's
#'   random numbers.
#' @param set Named list, or `NULL`. The `system`, `app`, `config` or `nodes` of
#'   these runs, which keep several benchmarks apart in one file.
#' @param baseline String, or `NULL` for `"before"` if there is such a phase,
#'   and otherwise the first that was measured.
#' @param alpha Number. The significance level.
#' @param resources `TRUE` or `FALSE`. Whether to record each run's CPU time,
#'   peak memory and context switches too.
#' @param prepare String, or `NULL`. A command to run before each run, warm-ups
#'   included, such as `"rm -rf out"`. It is not timed, and must succeed.
#' @returns A tibble of [runs], as [read_runs()] gives for the stored table. It
#'   has the earlier runs in `output` too, except the rounds that this call
#'   replaces. A failed run is a row with no `value`.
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
  tolerance = 1,
  resources = FALSE,
  prepare = NULL
) {
  check_dots()
  named <- c(printable(rlang::names2(commands)), baseline)
  commands <- check_commands(commands)
  check_rounds(max_runs)
  check_rounds(runs %||% 1, "runs")
  check_number(warmup, whole = TRUE)
  check_number(timeout, 0.001, infinite = TRUE)
  check_number(budget, 0.001, infinite = TRUE)
  is_seed <- rlang::is_scalar_integerish(seed, TRUE) && abs(seed) < 2^31
  if (!is.null(seed) && !is_seed) {
    abort_argument(seed, "a whole number", "seed", environment())
  }
  check_probability(alpha)
  check_tolerance(tolerance)
  check_flag(resources)
  if (!is.null(prepare)) {
    check_string(prepare)
  }
  set <- check_labels(set)
  patterns <- check_patterns(patterns)

  scratch <- tempfile(c("runs", "log"))
  on.exit(unlink(scratch))
  path <- output %||% scratch[1]
  earlier <- open_store(path)
  baseline <- choose_baseline(baseline, names(commands), earlier)
  paired <- length(commands) > 1 && baseline %in% names(commands)
  rounds <- runs %||% if (paired) max_runs else min(max_runs, unpaired_rounds)

  plan <- list(
    commands = commands,
    prepare = prepare,
    resources = resources,
    set = set,
    baseline = baseline,
    alpha = alpha,
    tolerance = tolerance,
    rounds = as.double(rounds),
    looks = if (paired && is.null(runs)) look_rounds(rounds)
  )
  same <- same_benchmark(earlier, set)
  context <- run_context()[c("kernel", "mitigations", "modules")]
  task <- rlang::env(
    !!!plan,
    id = invocation_id(list(plan, context)),
    caller = read_caller(),
    path = path,
    log = scratch[2],
    patterns = patterns,
    paired = paired,
    timeout = timeout,
    earlier_calls = unique(same$invocation),
    done = 0,
    warnings = list(),
    deadline = steady_seconds() + budget,
    rounds_before = max(0, strtoi(earlier$round, 10), na.rm = TRUE),
    failures = integer(length(commands)),
    successes = integer(length(commands))
  )
  own <- same[same$phase %in% stored_text(names(commands)), ]
  continue_earlier(task, own)
  announce_earlier(task, earlier, own)
  orders <- draw_orders(length(commands), rounds, seed)
  make_rounds(task, warmup, orders)

  unmeasured <- names(commands)[task$successes == 0]
  if (length(unmeasured) > 0) {
    abort("No run of {.val {unmeasured}} succeeded.", "command")
  }
  measured <- deciding_runs(task)
  phases <- c("phase", "baseline")
  measured[phases] <- lapply(measured[phases], spell_phases, named)
  if (is.null(output)) {
    measured$source <- NULL
  }
  measured
}

# With nothing to compare, there is no answer to stop at. Ten runs are the
# fewest from which compare_runs() allows for their order.
unpaired_rounds <- 10
