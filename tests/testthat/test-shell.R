slower <- two_phases(100 + 1:8 / 10, 110 + 1:8 / 10, app = "a")
same <- two_phases(100 + 1:8 / 10, 100.05 + 1:8 / 10, app = "b")

test_that("the gate passes only on evidence", {
  status <- function(runs, ...) shell("compare", runs_file(runs), ...)$status
  gate <- function(runs, ...) status(runs, "--fail-on-worse", ...)
  untested <- two_phases(1, 2, app = "c")
  expect_equal(status(slower), 0)
  expect_equal(gate(same), 0)
  expect_equal(gate(rbind(slower, untested)), 1)
  expect_equal(gate(slower, "--tolerance=20"), 0)
  expect_equal(gate(rbind(same, untested)), 3)
  expect_equal(gate(slower[names(slower) != "unit"]), 3)
  expect_equal(gate(two_phases(1:3, 11:13), "--test", "wilcoxon"), 3)
})

test_that("bad input gives status 2 and a plain message", {
  path <- runs_file(slower)
  refusals <- list(
    "Start with a command" = character(),
    "at least one file" = "compare",
    "does not exist" = c("compare", "absent.csv"),
    "no option `--tolerence`" = c("compare", path, "--tolerence", "2"),
    "`--alpha` needs a number" = c("compare", path, "--alpha", "low"),
    "`--alpha` must be a number between" = c("compare", path, "--alpha", "2"),
    "`--by` needs a value" = c("compare", path, "--by"),
    "`--baseline`" = c("compare", path, "--baseline", "old"),
    "`--format` must be" = c("compare", path, "--format", "xml"),
    "overwrite the input" = c("report", path, "--output", path),
    "`--columns value=a`" = c("compare", local_file(c("phase,a,b", "x,1,2"))),
    "`--decimal-mark ,`" = c("compare", local_file(c("app;value", "x;1,234"))),
    "no phases" = c("compare", local_file(c("value", "1")))
  )
  for (message in names(refusals)) {
    result <- shell(refusals[[message]])
    expect_equal(result$status, 2)
    expect_match(result$errors, message, fixed = TRUE)
    expect_length(result$output, 0)
  }
})

test_that("every format has the result, and text stays text", {
  name <- "=SUM(A1)|<b>*x*"
  runs <- transform(slower, app = name, value = 1 / value)
  compare <- function(format) {
    shell("compare", runs_file(runs), "--format", format)$output
  }
  estimate <- compare_runs(runs)$estimate

  csv <- read.csv(text = compare("csv"))
  expect_equal(csv$app, paste0("'", name))
  expect_equal(csv$estimate, estimate)
  json <- jsonlite::fromJSON(compare("json"))
  expect_equal(json$app, name)
  expect_equal(json$estimate, estimate)
  expect_match(
    compare("markdown")[5],
    "| =SUM(A1)\\|\\<b\\>\\*x\\* | better",
    fixed = TRUE
  )

  withr::local_envvar(COLUMNS = 72)
  expect_lte(max(nchar(shell("compare", runs_file(study_runs()))$output)), 72)
})

test_that("flags reach the functions", {
  withr::local_seed(1)
  table <- data.frame(
    day = rep(as.Date("2018-01-01") + 0:39, each = 2),
    task = rep(1:40, each = 2),
    secs = rnorm(80, rep(c(100, 120), each = 40))
  )
  reading <- c(
    runs_file(table),
    "--columns",
    "time=day,value=secs",
    "--collapse",
    "task"
  )
  json <- function(...) {
    jsonlite::fromJSON(shell(..., reading, "--format=json")$output)
  }
  result <- json("compare", "--at", "new=2018-01-21", "--settle", "2 days")
  expect_equal(
    c(result$phase, result$n_before, result$n_after),
    c("new", 20, 18)
  )
  expect_equal(json("shifts")$time, "2018-01-21T00:00:00Z")
  expect_match(shell("shifts", reading, "--format=markdown")$output[5], "worse")

  paths <- c(
    runs_file(table[1:40, 3, FALSE]),
    runs_file(table[41:80, 3, FALSE])
  )
  output <- withr::local_tempfile()
  expect_equal(
    shell(
      "report",
      paste0(c("before=", "after="), paths),
      "--output",
      output
    )$status,
    0
  )
  expect_match(readLines(output), "It got worse", all = FALSE)
})

test_that("the installed script runs through a link", {
  skip_on_os("windows")
  script <- system.file("exec", "perfshift", package = "perfshift")
  skip_if(system.file("Meta", package = "perfshift") == "", "Not installed")
  link <- file.path(withr::local_tempdir(), "perfshift")
  file.symlink(script, link)
  run <- function(...) system2(link, c(...), stdout = FALSE)
  expect_equal(run("--help"), 0)
  expect_equal(run("compare", runs_file(slower), "--fail-on-worse"), 1)
})

test_that("the help lists every flag, within 80 columns", {
  for (command in names(shell_commands())) {
    expect_lte(length(shell(command, "--help")$output), 40)
    help <- shell(command, "--help-all")$output
    expect_length(grep("^  --", help), nrow(shell_commands()[[command]]$flags))
    expect_equal(help[nchar(help) > 80], character())
  }
  expect_lte(length(shell("--help")$output), 40)
  expect_match(shell("--version")$output, "^perfshift \\d")
})

test_that("phases can come from run numbers, and output can go to a file", {
  path <- runs_file(data.frame(run = 1:16, slower[c("value", "unit")]))
  output <- withr::local_tempfile()
  flags <- c("--at=9", "--settle=2", "--format=csv", "--output", output)
  expect_length(shell("compare", flags, "--", path)$output, 0)
  expect_equal(
    unlist(read.csv(output)[c("n_before", "n_after")]),
    c(n_before = 8, n_after = 6)
  )
})

test_that("advice on grouping is a command that can be pasted", {
  pasted <- function(lines) {
    line <- grep("^ *perfshift compare ", lines, value = TRUE)
    expect_length(line, 1)
    shell(scan(text = line, what = "", quiet = TRUE)[-1], "--format=csv")
  }
  runs <- expand.grid(nodes = 2^(0:7), phase = c("before", "after"), unit = "s")
  runs$value <- 1000 /
    runs$nodes *
    (1 + 0.2 * (runs$phase == "after")) *
    (1 + sin(1:16) / 100)
  path <- file.path(withr::local_tempdir(), "old runs.csv")
  readr::write_csv(runs, path)
  settled <- pasted(shell("compare", path, "--by", "nodes")$output)
  expect_equal(utils::read.csv(text = settled$output)$verdict, "worse")

  runs <- expand.grid(run = 1:6, phase = c("before", "after"), app = "a")
  runs$config <- runs$phase
  runs$seconds <- 100 + 20 * (runs$phase == "after") + sin(1:12)
  readr::write_csv(runs, path)
  warned <- capture.output(type = "message", {
    invisible(capture.output(run_shell(c("compare", path, "--by=app,config"))))
  })
  expect_equal(utils::read.csv(text = pasted(warned)$output)$verdict, "worse")
})

test_that("only a guess is told, unless all is asked for", {
  rows <- paste0(rep(c("before", "after"), each = 5), ",wrf,", 100 + 1:10 %% 3)
  told <- function(header, command = "compare", ...) {
    shell(command, local_file(c(header, rows)), ...)$errors
  }
  plain <- "phase,application,seconds"
  expect_equal(told(plain), "")
  expect_match(told(plain, "read"), "seconds as value")
  expect_match(told(plain, "compare", "--verbose"), "seconds in s")
  expect_match(told("state,app,seconds"), "state as phase")
  expect_match(told("phase,jobname,seconds"), "jobname as app")
  expect_match(told("phase,app,limit (s)"), "limit (s) as value", fixed = TRUE)
  expect_match(told("phase,app,score2"), "score2 as value")
  expect_match(told("phase,app,time_ms"), "time_ms in ms")

  # One file's guess is not lost among the others' confirmations.
  headers <- c("seconds", "elapsed", "runtime", "walltime", "score2")
  folder <- withr::local_tempdir()
  for (i in 1:5) {
    lines <- c(paste0("phase,app,", headers[i]), paste0(rows, i))
    writeLines(lines, file.path(folder, paste0(i, ".csv")))
  }
  expect_match(shell("compare", folder)$errors, "score2 as value")
})

test_that("no block is offered that would hide a loss at one size", {
  runs <- expand.grid(nodes = 2^(0:7), phase = c("before", "after"), unit = "s")
  runs$value <- 1000 / runs$nodes * c(rep(1, 15), 3) * (1 + sin(1:16) / 100)
  output <- shell("compare", runs_file(runs))$output
  expect_match(paste(output, collapse = " "), "largest loss seen is .*\\+19")
  expect_no_match(output, "--block")

  runs$value <- c(rep(100, 8), 70, 71, 69, 70, 72, 68, 70, 109)
  expect_no_match(shell("compare", runs_file(runs))$output, "--block")
})
