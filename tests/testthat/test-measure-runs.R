measure <- function(...) quietly(measure_runs(...))

test_that("the stopping rule is seldom wrong, and seldom slow", {
  withr::local_seed(1)
  expect_lte(mean(simulate_trials(2000, 1, 0.03)$found), 0.02)
  slower <- simulate_trials(2000, 1.05, 0.03)
  expect_gte(mean(slower$found), 0.99)
  expect_lte(mean(slower$rounds), 20)
  quiet <- simulate_trials(2000, 1, 0.005)
  expect_gte(mean(quiet$equivalent), 0.99)
  expect_lte(mean(quiet$rounds), 14)
  expect_gte(mean(simulate_trials(1000, 1.05, 0.03, later = 4)$covered), 0.95)
})

test_that("there are at most five looks, and the last round is one", {
  expect_equal(look_rounds(60), c(5, 10, 20, 40, 60))
  expect_equal(look_rounds(10), c(5, 10))
  expect_equal(look_rounds(3), 3)
  expect_equal(look_rounds(200), c(20, 40, 80, 160, 200))
})

test_that("measuring stops at the first look that settles every command", {
  made <- local_simulated_commands()
  runs <- measure(
    c(old = "0.010", New = "0.012", same = "0.0100"),
    tolerance = 5
  )
  expect_equal(as.vector(table(runs$phase, runs$round)), rep(1, 15))
  expect_setequal(runs$phase, c("old", "New", "same"))
  expect_identical(measured_baseline(runs), "old")
  expect_length(made$commands, 3 + 15)

  # A change just at the tolerance is never settled.
  unclear <- c(before = "0.01", after = "0.0101")
  expect_equal(max(measure(unclear, max_runs = 7)$round), 7)
  expect_equal(max(measure(c(a = "0.01", b = "0.02"), runs = 6)$round), 6)
})

test_that("progress shows the interval of the rounds so far", {
  local_simulated_commands(cv = 0.01)
  said <- capture_messages(
    runs <- measure_runs(c(before = "0.01", after = "0.02"))
  )
  value <- split(runs$value, runs$phase)
  test <- t.test(log(value$after / value$before), conf.level = 0.9875)
  ends <- 100 * expm1(test$conf.int)
  expect_match(
    said[length(said)],
    sprintf("(%+.1f to %+.1f%%)", ends[1], ends[2]),
    fixed = TRUE
  )
})

test_that("a seed fixes the order, and leaves R's random numbers alone", {
  withr::local_seed(1)
  state <- .Random.seed
  orders <- draw_orders(2, 400, seed = 5)
  expect_identical(.Random.seed, state)
  expect_identical(draw_orders(2, 400, seed = 5), orders)
  expect_false(identical(draw_orders(2, 400, seed = 6), orders))
  expect_equal(mean(vapply(orders, `[`, 0L, 1)), 1.5, tolerance = 0.05)

  local_simulated_commands()
  runs <- measure(c(a = "0.01", b = "0.01"), runs = 6, seed = 5)
  expect_identical(runs$phase, c("a", "b")[unlist(orders[1:6])])
})

test_that("running again adds to the file, and is not paired with before", {
  local_simulated_commands()
  path <- withr::local_tempfile()
  measure(c(before = "0.01"), output = path)
  runs <- measure(c(after = "0.02"), output = path, runs = 3)
  expect_identical(runs$phase, rep(c("before", "after"), c(10, 3)))
  expect_equal(read.csv(path)$round, 1:13)
  expect_null(measured_block(runs))

  expect_warning(
    measure(c(after = "0.03"), output = path, runs = 1),
    "from another command"
  )
  expect_no_warning(
    measure(c(after = "0.04"), output = path, runs = 1, set = list(app = "b"))
  )
})

test_that("a failed run has no value, and its output is shown", {
  local_simulated_commands(fails = \(count) count == 3)
  path <- withr::local_tempfile()
  expect_warning(
    runs <- measure(c(a = "0.01 no {licence}"), output = path, runs = 3),
    "(?s)round 2.*exit code was 1.*no \\{licence\\}",
    perl = TRUE
  )
  expect_equal(runs$round[!is.na(runs$value)], c(1, 3))
  expect_identical(skipped_files(runs)$cause, "failed")
  expect_identical(is.na(read.csv(path)$value), c(FALSE, TRUE, FALSE))
})

test_that("three failures in a row end the measuring", {
  local_simulated_commands()
  path <- withr::local_tempfile()
  suppressWarnings(expect_refused(
    measure(c(a = "0.01", b = "9"), output = path, timeout = 0.1),
    "No run of \"b\" succeeded",
    "command"
  ))
  stored <- read.csv(path)
  expect_identical(stored$state[stored$phase == "b"], rep("TIMEOUT", 2))
  expect_true(all(is.na(stored$value[stored$phase == "b"])))
})

test_that("the budget holds, and a run that it cuts short has not failed", {
  made <- local_simulated_commands()
  runs <- measure(c(a = "10"), budget = 45)
  expect_equal(runs$round, 1:3)
  expect_lt(made$clock, 45)

  path <- withr::local_tempfile()
  expect_warning(
    expect_refused(measure(c(a = "10"), budget = 15, output = path), "No run"),
    "budget"
  )
  expect_false(file.exists(path))

  # A run that takes far longer than the others has hung.
  hangs <- c(a = "1", b = "99")
  expect_warning(
    expect_refused(measure(hangs, budget = 15, output = path), "No run"),
    "counts as failed"
  )
  expect_equal(utils::read.csv(path)$state, "FAILED")
})

test_that("a known program's metrics are kept, one value for each run", {
  skip_on_os("windows")
  log <- test_path("fixtures", "logs", "osu.txt")
  theirs <- quietly(read_runs(log))
  runs <- measure(c(a = paste("cat", log, log)), runs = 1, warmup = 0)
  expect_identical(runs$metric, c("wall time", theirs$metric))
  for (column in c("value", "unit", "better", "config", "size")) {
    expect_equal(runs[[column]][-1], theirs[[column]])
  }
})

test_that("patterns take a run's own metrics, and their absence is a failure", {
  local_simulated_commands()
  patterns <- c(solve = "took {value} s", "rate: {value} MB/s")
  command <- c(a = "0.01 took 4 s\ntook 5 s\ntook 9 s\nrate: 70 MB/s\n")
  runs <- measure(command, runs = 1, patterns = patterns)
  expect_identical(runs$metric, c("wall time", "solve", "rate"))
  expect_equal(runs$value[-1], c(5, 70))
  expect_identical(runs$better, c("lower", "lower", "higher"))

  said <- capture_warnings(
    measure(c(a = "0.01 took 4 s\n"), runs = 3, patterns = patterns)
  )
  expect_length(said, 1)
  expect_match(said, "no line like \"rate")

  for (output in c("", "no licence\n", "took nan s\n")) {
    log <- local_file(charToRaw(output))
    run <- list(seconds = 1, exit_code = 0L)
    result <- run_result(run, log, check_patterns(patterns), NULL)
    expect_identical(result$state, "FAILED")
  }
  expect_refused(measure(command, patterns = "{n}: {value}"), "no place for n")
})

test_that("a label never pools a program's metrics", {
  metrics <- tibble::tibble(app = c(NA, "x", "x"), config = c(NA, "1", "2"))
  expect_identical(
    label_metrics(metrics, list(app = "y", config = "big")),
    tibble::tibble(app = "y", config = c("big", "big, 1", "big, 2"))
  )
})

test_that("output that says the run failed outweighs an exit code of 0", {
  lines <- readLines(test_path("fixtures", "logs", "namd.txt"))
  log <- local_file(c(lines[1:5], "FATAL ERROR: out of memory"))
  result <- run_result(list(seconds = 1, exit_code = 0L), log, NULL, NULL)
  expect_identical(result$state, "FAILED")
  expect_identical(result$metrics$value, NA_real_)
})

test_that("bad arguments are refused before anything runs", {
  made <- local_simulated_commands()
  one <- c(a = "1")
  expect_refused(measure("1"), "named commands")
  expect_refused(measure(c(a = "1", A = "2")), "Two commands are called")
  expect_refused(measure(c(a = "1", b = " ")), "\"b\" is empty")
  expect_refused(measure(c(a = NA_character_)), "\"a\" is empty")
  expect_refused(measure(one, runs = 0), "from 1 to 10,000")
  expect_refused(measure(one, max_runs = Inf), "from 1 to 10,000")
  expect_refused(measure(one, timeout = 0), "timeout")
  expect_refused(measure(one, seed = 0.5), "whole number")
  expect_refused(measure(one, baseline = "b"), "baseline")
  expect_refused(measure(one, set = list(unit = "s")), "can give only")
  expect_refused(measure(one, output = tempdir()), "folder")
  expect_length(made$commands, 0)
})

test_that("a stage that is missing or fails is stored with its exit code", {
  skip_on_os("windows")
  path <- withr::local_tempfile()
  once <- \(command) {
    measure(c(a = command), output = path, runs = 2, warmup = 0)
  }
  suppressWarnings(expect_refused(once("./missing | cat"), "No run"))
  expect_identical(
    unique(read.csv(path)[c("value", "exit_code", "state")]),
    data.frame(value = NA, exit_code = 127L, state = "FAILED")
  )
  unlink(path)
  suppressWarnings(expect_refused(once("false | cat"), "No run"))
  expect_identical(
    unique(read.csv(path)[c("value", "exit_code", "state")]),
    data.frame(value = NA, exit_code = 1L, state = "FAILED")
  )
})

test_that("a command that never gets past its warm-ups leaves a failed run", {
  local_simulated_commands(fails = \(count) TRUE)
  path <- withr::local_tempfile()
  suppressWarnings(expect_refused(
    measure(c(a = "1"), output = path, warmup = 5),
    "No run"
  ))
  expect_identical(read.csv(path)$exit_code, 1L)
})

test_that("a command that would wait in Slurm's queue is refused", {
  skip_on_os("windows")
  check <- \(command) check_commands(c(a = command))
  steps <- c(
    "srun ./app",
    "cd run && /usr/bin/srun -n 4 ./app | tee log",
    "OMP_NUM_THREADS=4 timeout 60 srun ./app",
    "for i in 1 2; do srun ./app; done",
    "module load x\nbash -c 'srun ./app'"
  )
  jobs <- c("salloc -N 2 srun ./app", "sbatch -N 2 --wait job.sh")
  withr::local_envvar(SLURM_JOB_ID = NA)
  for (command in c(steps, jobs)) {
    expect_refused(check(command), "queue.*salloc.*job-script")
  }
  for (command in c("grep srun log", "./mysrun x", "srun --jobid=7 ./app")) {
    expect_no_error(check(command))
  }
  withr::local_envvar(SLURM_JOB_ID = 7)
  for (command in steps) {
    expect_no_error(check(command))
  }
  for (command in jobs) {
    expect_refused(check(command), "queue")
  }
})
