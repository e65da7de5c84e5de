skip_on_os("windows")

run_once <- function(command, limit = Inf, ...) {
  log <- withr::local_tempfile()
  c(time_command(command, limit, log, ...), list(output = log_tail(log)))
}

# A command that starts two sleepers and writes their ids to `path`. Where the
# system can, one of them leaves the process group, as mpirun's ranks do.
sleepers <- function(path) {
  apart <- if (nzchar(Sys.which("setsid")) && dir.exists("/proc")) "setsid"
  start <- sprintf("sh -c 'echo $$ >> %s; exec sleep 60' &", path)
  wait <- sprintf("until [ $(wc -l < %s) -eq 2 ]; do sleep 0.05; done;", path)
  paste(": >", path, ";", start, apart, start, wait)
}

still_running <- function(path) {
  ids <- readLines(path)
  expect_length(ids, 2)
  arguments <- c("-o", "stat=", "-p", paste(ids, collapse = ","))
  states <- processx::run("ps", arguments, error_on_status = FALSE)$stdout
  grepl("(?m)^\\s*[^Z\\s]", states, perl = TRUE)
}

test_that("a run gives its time, its exit code and the end of its output", {
  run <- run_once(
    "sleep 0.05; seq 9; printf 'a\\0\\377\\033[31m{b}' >&2; exit 7"
  )
  expect_gte(run$seconds, 0.05)
  expect_identical(run$exit_code, 7L)
  expect_identical(run$output, c("6", "7", "8", "9", "a?{b}"))
  expect_identical(run_once("kill -KILL $$")$exit_code, 137L)
  expect_gt(run_once("echo 'unclosed")$exit_code, 0)
  expect_identical(run_once("cat; echo $#")$output, "0")
})

test_that("a missing or killed program, or a failed stage, fails the run", {
  problem <- \(command) exit_problem(run_once(command)) %||% "none"
  crash <- "sh -c 'kill -SEGV $$'"
  expect_match(problem(paste(crash, "| cat")), "killed by a signal.*139")
  expect_match(problem(paste(crash, "; echo done")), "killed by a signal")
  missing <- c(
    "./missing | cat",
    "./missing; true",
    "./missing | cat && echo done # a comment",
    "(cd /; ./missing | cat)",
    "x=$(./missing | cat)",
    "f() { ./missing | cat; }; f",
    "trap 'echo bye' EXIT; ./missing | cat"
  )
  for (command in missing) {
    expect_match(problem(command), "could not be started.*127", info = command)
  }
  set_up <- paste(".", local_file("if echo a | grep -q b; then :; fi"))
  failing <- c(
    "(exit 3) | cat",
    "true | (exit 3) |& cat",
    "true | (exit 3); true",
    "false; (exit 3) | (cat)",
    "(exit 3) | cat && echo done",
    "x=$(sh -c 'exit 3' | cat)",
    "f() { (exit 3) | cat; }; f",
    paste(set_up, "; (exit 3) | cat")
  )
  for (command in failing) {
    expect_match(problem(command), "exited with 3", info = command)
  }
  good <- c(
    "yes | head -1",
    "./missing || true",
    paste(set_up, "; echo a | cat"),
    "(grep x /dev/null || true) | wc -l",
    "sleep 9 & kill $!; wait $!; true"
  )
  for (command in good) {
    expect_identical(problem(command), "none", info = command)
  }
})

test_that("watching a command's stages does not change what it does", {
  commands <- c(
    "yes | head -1 && echo next",
    "false | true; echo ${PIPESTATUS[@]} $?; echo a b; echo $_",
    "set -euo pipefail; echo $# $0 | cat",
    "f() { false | true; return 3; }; f; echo $?",
    "echo hidden &> /dev/null; cat <<END | cat\nshown\nEND"
  )
  for (command in commands) {
    plain <- processx::run("bash", c("-c", command))$stdout
    expect_identical(run_once(command)$output, strsplit(plain, "\n")[[1]])
  }
})

test_that("resources are those that GNU time finds", {
  version <- suppressWarnings(system2(
    "env",
    c("time", "--version"),
    TRUE,
    TRUE
  ))
  skip_if_not(any(grepl("GNU", version)), "GNU time is absent")
  path <- withr::local_tempfile()
  work <- paste(
    "dd if=/dev/zero of=/dev/null bs=20M count=20;",
    "for i in {1..20}; do sleep 0; done;",
    "awk 'BEGIN { for (i = 0; i < 3e6; i++) s += i }'"
  )
  # Both watch the same run, so the machine's load does not matter.
  command <- paste(
    "env time -f '%U %S %M %w %c' -o",
    path,
    "bash -c",
    shQuote(work)
  )
  ours <- run_once(command, resources = TRUE)$resources
  theirs <- scan(path, quiet = TRUE)
  expect_lt(max(abs(ours[1:2] - theirs[1:2])), 0.05)
  expect_equal(ours[3], theirs[3])
  expect_gt(ours[3], 20 * 1024)
  expect_true(all(ours[4:5] >= theirs[4:5] & ours[4:5] < theirs[4:5] + 50))
  # R's own memory, some 100 MB, is no part of a small command's.
  expect_lt(run_once("true", resources = TRUE)$resources[3], 15 * 1024)
})

test_that("R's own libraries do not come before the user's", {
  home <- withr::local_tempdir()
  ldpaths <- "LD_LIBRARY_PATH=/r/lib:/usr/lib"
  local_file(ldpaths, "etc/ldpaths", home)
  seen <- function(path) {
    withr::local_envvar(R_HOME = home, R_ARCH = "", LD_LIBRARY_PATH = path)
    run_once("echo ${LD_LIBRARY_PATH-unset}")$output
  }
  expect_identical(seen("/r/lib:/usr/lib:/opt/mpi"), "/opt/mpi")
  expect_identical(seen("/r/lib:/usr/lib"), "unset")
  expect_identical(seen("/opt/mpi:/usr/lib"), "/opt/mpi:/usr/lib")
})

test_that("no process outlives a time-out or an interrupt", {
  skip_if_not(nzchar(Sys.which("ps")))
  path <- withr::local_tempfile()
  run <- run_once(paste("trap '' TERM;", sleepers(path), "wait"), limit = 2)
  expect_identical(run$exit_code, NA_integer_)
  expect_false(still_running(path))

  ended <- tryCatch(
    run_once(paste(sleepers(path), "kill -INT $PPID; wait")),
    interrupt = \(condition) "interrupted"
  )
  expect_identical(ended, "interrupted")
  expect_false(still_running(path))
})

test_that("a killed R leaves its runs, the last as failed, and no process", {
  skip_on_cran()
  skip_if_not(nzchar(Sys.which("ps")))
  path <- withr::local_tempfile()
  output <- withr::local_tempfile()
  command <- paste(
    sprintf("grep -q ,COMPLETE[D], %s || exit 0;", output),
    sleepers(path),
    "kill -KILL $(ps -o ppid= -p $PPID); wait"
  )
  home <- getNamespaceInfo("perfshift", "path")
  code <- c(
    if (dir.exists(file.path(home, "Meta"))) {
      sprintf("library(perfshift, lib.loc = %s)", deparse1(dirname(home)))
    } else {
      sprintf("pkgload::load_all(%s, helpers = FALSE)", deparse1(home))
    },
    deparse1(call("measure_runs", c(a = command), output = output, warmup = 0))
  )
  ended <- processx::run(
    file.path(R.home("bin"), "Rscript"),
    local_file(code, "measure.R"),
    error_on_status = FALSE,
    env = c("current", TMPDIR = withr::local_tempdir(), R_TESTS = "")
  )
  expect_identical(ended$status, -9L)
  for (attempt in 1:100) {
    if (!still_running(path)) {
      break
    }
    Sys.sleep(0.1)
  }
  expect_false(still_running(path))
  expect_identical(read.csv(output)$state, c("COMPLETED", "FAILED"))
})

test_that("the context is what the system tells", {
  withr::local_envvar(SLURM_JOB_ID = "77", LOADEDMODULES = "gcc/13:ucx/1")
  context <- run_context()
  expect_identical(context$job, "77")
  expect_identical(context$modules, "gcc/13:ucx/1")
  expect_identical(context$kernel, system("uname -r", intern = TRUE))

  folder <- withr::local_tempdir()
  expect_identical(read_mitigations(folder), NA_character_)
  local_file("Mitigation: PTI", "meltdown", folder)
  local_file("Not affected", "mds", folder)
  expect_identical(
    read_mitigations(folder),
    "mds=Not affected | meltdown=Mitigation: PTI"
  )
})
