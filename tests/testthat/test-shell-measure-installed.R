# The installed command, started by a shell as on a cluster.

skip_on_os("windows")
skip_if(system.file("Meta", package = "perfshift") == "", "Not installed")

perfshift <- system.file("exec", "perfshift", package = "perfshift")

# Runs lines of bash in the current folder, where `perfshift` is the command.
in_bash <- function(...) {
  script <- c(sprintf("perfshift() { %s \"$@\"; }", shQuote(perfshift)), ...)
  # Bash would otherwise replace itself with the last program.
  script <- c(script, "exit $?")
  processx::run(
    "bash",
    c("-c", paste(script, collapse = "\n")),
    error_on_status = FALSE,
    timeout = 120
  )
}

# Prints what a process has inherited. `$_` only names the program itself.
probe <- c(
  "env | sort | grep -av '^_='",
  "grep -E 'Cpus_allowed_list|SigIgn|SigBlk' /proc/self/status",
  "ulimit -a; umask; nice; module list",
  "ls /proc/self/fd"
)

job_script <- c(
  "export HOME=$PWD OMP_PROC_BIND=true OMP_PLACES=cores OMP_NUM_THREADS=2",
  "export ODD=$'two\\nlines \\xff \"$x\"' LD_LIBRARY_PATH=/opt/mpi/lib",
  "unset R_HOME R_ARCH R_SHARE_DIR R_INCLUDE_DIR R_DOC_DIR SED R_ENVIRON_USER",
  "module() { echo \"module $*\"; }; export -f module",
  "echo OMP_NUM_THREADS=1 >.Renviron"
)

test_that("a command gets what the caller's shell would give it", {
  skip_if_not(dir.exists("/proc/self"), "Needs Linux")
  withr::local_dir(withr::local_tempdir())
  writeLines(probe, "probe.sh")
  writeLines("cat('noise'); stop('A broken profile')", ".Rprofile")
  run <- in_bash(
    job_script,
    "ulimit -S -s 4096; ulimit -S -n 100; umask 027; trap '' USR1",
    "exec 7<probe.sh 9<probe.sh",
    "bash probe.sh >direct",
    "perfshift run a='module load x &>loaded; bash probe.sh >measured' \\",
    "  --runs 1 --warmup 0 --resources --format json"
  )
  expect_identical(run$status, 0L)
  expect_true(jsonlite::validate(run$stdout))
  expect_identical(readLines("loaded"), "module load x")
  expect_identical(readLines("measured"), readLines("direct"))
  expect_contains(readLines("measured"), c("OMP_NUM_THREADS=2", "module list"))
})

test_that("without the shell script, only `run` is refused", {
  withr::local_dir(withr::local_tempdir())
  rscript <- function(...) {
    processx::run(
      file.path(R.home("bin"), "Rscript"),
      c(paste0(perfshift, ".R"), ...),
      error_on_status = FALSE
    )
  }
  run <- rscript("run", "a=touch ran", "--output", "runs.csv")
  expect_identical(run$status, 2L)
  expect_match(squish(run$stderr), "through `Rscript`.*exec/perfshift")
  expect_length(dir(), 0)

  path <- runs_file(two_phases(101:110, 201:210))
  expect_identical(rscript("compare", path, "--fail-on-worse")$status, 1L)
  expect_identical(rscript("run", "--help")$status, 0L)
})

test_that("a scheduler's warning signal is no success, and leaves nothing", {
  withr::local_dir(withr::local_tempdir())
  for (signal in c("USR1", "USR2")) {
    run <- in_bash(
      sprintf("perfshift run a='kill -%s $PPID; sleep 60'", signal),
      sprintf("echo $(($? - $(kill -l %s)))", signal)
    )
    expect_identical(run$stdout, "128\n")
  }
  expect_length(dir(all.files = TRUE, no.. = TRUE), 0)
})

test_that("jobs that were killed count as failed, and Ctrl-C does not", {
  withr::local_dir(withr::local_tempdir())
  dir.create("runs")
  # The command signals perfshift in run number `at`. The first is a warm-up.
  job <- function(name, signal, at) {
    command <- sprintf(
      "echo >>%s; [ $(wc -l <%1$s) -lt %d ] || { kill -%s %s; sleep 60; }",
      name,
      at,
      signal,
      "$(ps -o ppid= -p $PPID)"
    )
    path <- sprintf("runs/%s.csv", name)
    in_bash(sprintf("perfshift run after='%s' --output %s", command, path))
    if (file.exists(path)) read.csv(path)$state
  }
  expect_identical(job("a", "TERM", 3), c("COMPLETED", "FAILED"))
  expect_identical(job("b", "KILL", 1), "FAILED")
  expect_identical(job("c", "INT", 3), "COMPLETED")
  expect_null(job("d", "INT", 1))

  runs <- quietly(read_runs("runs"))
  expect_identical(runs$failure, c(NA, "failed", "failed", NA))
  expect_identical(unique(runs$phase), "after")
  expect_identical(unique(runs$metric), "wall time")
})

test_that("it starts from cron, through a link, with no R on the PATH", {
  withr::local_dir(withr::local_tempdir())
  dir.create("bin")
  # R's own start-up script needs these.
  tools <- Sys.which(c("readlink", "dirname", "uname", "sed", "which", "rm"))
  file.symlink(c(perfshift, tools[nzchar(tools)]), "bin")
  path <- runs_file(two_phases(101:110, 201:210))
  run <- in_bash(
    paste("env -i PATH=$PWD/bin perfshift compare", path, "--fail-on-worse")
  )
  expect_identical(run$status, 1L)
  expect_match(run$stdout, "worse")
})

test_that("compare loads neither dplyr nor readr, which are slow to load", {
  path <- runs_file(two_phases(101:110, 201:210))
  code <- c(
    sprintf(".libPaths(%s)", deparse1(.libPaths())),
    sprintf(
      "status <- perfshift:::run_shell(c('compare', %s))",
      deparse1(path)
    ),
    "writeLines(c(status, loadedNamespaces()))"
  )
  run <- processx::run(
    file.path(R.home("bin"), "Rscript"),
    c("--vanilla", "--default-packages=NULL", local_file(code, "compare.R"))
  )
  lines <- strsplit(run$stdout, "\n")[[1]]
  expect_contains(lines, c("0", "perfshift"))
  expect_length(intersect(lines, c("dplyr", "readr", "ggplot2")), 0)
})

test_that("SIGTERM during a forked read leaves no worker holding the output", {
  skip_if_not(dir.exists("/proc/self"), "Needs Linux")
  code <- c(
    sprintf(".libPaths(%s)", deparse1(.libPaths())),
    "parent <- Sys.getpid()",
    "work <- function(at) {",
    "  if (at == 2) tools::pskill(parent, tools::SIGTERM)",
    "  Sys.sleep(30)",
    "  cat('A worker was left.')",
    "  tools::pskill(Sys.getpid(), tools::SIGKILL)",
    "}",
    "perfshift:::in_parts(1:2, 2, work)"
  )
  rscript <- c(file.path(R.home("bin"), "Rscript"), local_file(code, "read.R"))
  # `cat` ends only when every process has closed the pipe.
  run <- in_bash(
    paste(shQuote(rscript[1]), "--vanilla", shQuote(rscript[2]), "| cat"),
    "echo ${PIPESTATUS[0]}"
  )
  expect_identical(run$stdout, "143\n")
})
