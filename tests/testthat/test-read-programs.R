half_past_two <- at_utc("2018-01-31 14:30")

test_that("STREAM gives each kernel's best rate, once it has validated", {
  runs <- read_fixture("stream")
  expect_equal(runs$value, c(20000.5, 16000, 24000, 19200.5))
  expect_equal(runs$metric[4], "Triad Bandwidth")
  expect_equal(unique(paste(runs$unit, runs$better)), "MB/s higher")
  expect_equal(runs$config[1], "4 threads, 10000000 elements")
  expect_match(read_edited("stream", "uses 8", "uses 4")$config, "4-byte")
  expect_refused(
    read_edited("stream", "Solution Validates", "Failed Validation"),
    "Failed Validation",
    "failed"
  )
  lines <- fixture_lines("stream")
  expect_refused(read_text(lines[1:10]), "validation", "truncated")
  expect_refused(read_text(lines[1:5]), "its table", "truncated")
})

test_that("HPL gives a run for each test, and fails on a wrong answer", {
  runs <- read_fixture("hpl")
  expect_equal(runs$value, c(200.01, 225.02, 90, 80))
  expect_equal(runs$better, rep(c("higher", "lower"), each = 2))
  expect_equal(runs$time[1:2], half_past_two + c(0, 120))
  expect_equal(
    runs$config[2],
    "ranks: 8, N = 30000, NB = 256, grid 2 x 4, WR11C2R4"
  )
  gpu <- read_edited("hpl", "2.0001e+02", "2.0001e+02 ( 2.5001e+01)")
  expect_equal(gpu$value, runs$value)
  expect_refused(read_edited("hpl", "PASSED", "FAILED"), "Line 5", "failed")
  expect_refused(read_text(fixture_lines("hpl")[1:5]), "lacks", "truncated")
})

test_that("HPCC is not taken for the programs that it holds", {
  lines <- fixture_lines("hpcc")
  expect_match(lines, "^HPLinpack", all = FALSE)
  expect_equal(unique(read_text(c(lines, fixture_lines("stream")))$app), "HPCC")

  lines <- sub("(RandomlyOrderedRingLatency_usec)=.*", "\\1=1.5", lines)
  lines <- sub("(AvgPingPongBandwidth_GBytes)=.*", "\\1=9.25", lines)
  runs <- utils::tail(read_text(lines), 2)
  expect_equal(
    paste(runs$metric, runs$value, runs$unit, runs$better, runs$host),
    c(
      "Randomly Ordered Ring Latency 1.5 us lower node1",
      "Average Ping-Pong Bandwidth 9250 MByte per Second higher node1"
    )
  )
})

test_that("HPCG's two layouts agree, and an invalid result is a failure", {
  runs <- read_fixture("hpcg")
  expect_equal(
    stats::setNames(runs$value, runs$metric),
    c(Rating = 9.75, DDOT = 7.5, WAXPBY = 8.5, SpMV = 11.25, MG = 10.5)
  )
  expect_equal(runs$config[1], "ranks: 8, 2 threads, local grid 104 x 96 x 88")
  yaml <- sub("=", ": ", sub(".*::", "  ", fixture_lines("hpcg")))
  expect_equal(read_text(yaml), without_failures(runs[names(runs) != "source"]))
  expect_refused(
    read_edited(
      "hpcg",
      "is VALID with a GFLOP/s rating of=9.75",
      "is=INVALID."
    ),
    "INVALID",
    "failed"
  )
})

test_that("NCCL gives a sweep, without bandwidths that are mostly rounding", {
  runs <- read_fixture("nccl")
  expect_equal(runs$value, c(20.5, 50, 20.97, 20.25, 40, 26.21))
  expect_equal(runs$size, 1024^c(1, 2, 2, 1, 2, 2))
  expect_equal(runs$metric[3], "all_reduce Bus Bandwidth")
  expect_equal(
    runs$config[1],
    "ranks: 2 per node, 2 GPUs per thread, float, sum, 1024 bytes"
  )
  expect_equal(unique(paste(runs$host, runs$nodes)), "gpu1 1")
  two <- read_edited("nccl", "gpu1 device  1", "gpu2 device  0")
  expect_equal(list(two[["host"]], two$nodes[1]), list(rep("gpu[1-2]", 6), 2))

  lines <- fixture_lines("nccl")
  both <- read_text(c(lines, lines[-(1:2)]))
  expect_equal(c(count_series(both), length(unique(both$job))), c(12, 2))
  expect_message(read_runs(local_file(lines[-(1:2)])), "its collective")
  noisy <- read_edited(
    "nccl",
    "-1    20.50",
    "-1gpu1:1:1 [0] NCCL INFO x\n 20.50"
  )
  expect_equal(noisy$value, c(50, 20.97, 40, 26.21))
  expect_equal(nrow(read_edited("nccl", "11.82", "11.82 FAILED")), 6)
  expect_refused(read_edited("nccl", "0 OK", "3 FAILED"), "bounds", "failed")
})

test_that("GROMACS gives no wall time for a run of unknown length", {
  runs <- read_fixture("gromacs")
  expect_equal(runs$value, c(40, 216))
  expect_equal(runs$better, c("higher", "lower"))
  expect_equal(
    runs$config[1],
    "ranks: 4 per node, 2 threads, 20000 atoms, 50000 steps, time step 2 fs"
  )
  expect_equal(list(runs$host[1], runs$time[1]), list("node1", half_past_two))
  with_line <- function(line) {
    read_text(append(fixture_lines("gromacs"), line, 11))
  }
  expect_equal(with_line("Step 9: Run time exceeded 0.990 hours")$value, 40)
  expect_match(
    with_line(
      "Overriding nsteps with value passed on the command line: 70 steps"
    )$config,
    " 70 steps"
  )
  expect_refused(
    with_line("Received the TERM signal, stopping"),
    "TERM",
    "failed"
  )
  expect_refused(
    read_text(fixture_lines("gromacs")[1:11]),
    "lacks",
    "truncated"
  )
})

test_that("LAMMPS keeps the stages of a script apart", {
  runs <- read_fixture("lammps")
  expect_equal(runs$value, c(20, 25, 8.64, 6.912, 50, 40))
  expect_equal(unique(runs$unit), c("Second", "ns/day", "steps/s"))
  stage <- "ranks: 4, 2 threads, 32000 atoms, 1000 steps, time step 2"
  expect_equal(runs$config[1:2], paste0(stage, c("", ", run 2")))
  lines <- fixture_lines("lammps")
  expect_equal(read_text(lines[2:11])$value, c(20, 8.64, 50))
  expect_refused(read_text(lines[1:11]), "last line", "truncated")
  expect_refused(read_text(lines[2:13]), "no loop time", "truncated")
  expect_refused(
    read_text(c(lines[1:13], "ERROR: Lost atoms")),
    "Lost",
    "failed"
  )
})

test_that("fio adds up the copies of a job", {
  runs <- read_fixture("fio")
  expect_equal(runs$value, c(20000, 5000, 400, 2000))
  expect_equal(runs$better, rep(c("higher", "lower"), each = 2))
  expect_equal(runs$config[1], "small, bs=4k direct=1 numjobs=2 rw=read")
  expect_equal(
    list(runs$directory[1], runs$time[1]),
    list("/scratch", half_past_two)
  )
  expect_refused(
    read_edited("fio", "\"error\" : 0", "\"error\" : 5"),
    "error 5",
    "failed"
  )

  lines <- fixture_lines("fio")
  expect_refused(read_text(lines[1:20]), "cut short", "truncated")
  expect_equal(nrow(read_text(c(lines, lines))), 8)
  interim <- sub("0, \"elapsed\" : 11", "5, \"elapsed\" : 6", lines)
  interim <- sub("1517409000", "1517408995", sub(": 4000,", ": 1,", interim))
  expect_equal(read_text(c(interim, lines))$value, runs$value)
})

test_that("hyperfine's runs that crashed are failures, not quick runs", {
  runs <- read_fixture("hyperfine")
  expect_equal(runs$value, c(1.25, 1.5, 1.75))
  expect_equal(unique(paste(runs$app, runs$config)), "solve --size 2 size=2")
  path <- local_file(sub(
    "[0, 0, 0]",
    "[1, 0, null]",
    fixture_lines("hyperfine"),
    fixed = TRUE
  ))
  runs <- quietly(read_runs(c(after = path)))
  expect_equal(runs$value, c(1.5, NA, NA))
  skipped <- skipped_files(runs)
  expect_equal(
    paste(skipped$phase, skipped$cause, skipped$reason),
    paste(
      "after failed Run",
      c("1 ended with exit code 1.", "3 ended with a signal.")
    )
  )
  expect_refused(
    read_edited("hyperfine", "[0, 0, 0]", "[1, 1, 1]"),
    "None",
    "failed"
  )
})

test_that("IOR's JSON joins the series of its text", {
  json <- read_fixture("ior-json")
  columns <- c(
    "config",
    "nodes",
    "metric",
    "value",
    "unit",
    "time",
    "directory"
  )
  expect_equal(json[columns], read_fixture("ior-4")[c(1, 2, 5, 6), columns])
  expect_equal(
    read_edited("ior-json", "\"nodes\": 2", "\"nodes\": 1")$host[1],
    "node1"
  )
  expect_refused(
    read_edited("ior-json", "a task was slow", "Incorrect data on read"),
    "Incorrect",
    "failed"
  )
  expect_equal(read_fault("ior-summary.json")$value, 900)
})

test_that("IOR's CSV is read as it is written, and as a spreadsheet saves it", {
  runs <- read_fault("ior-summary.csv")
  expect_equal(paste(runs$value, runs$unit), c("900 MiB/s", "0.001 Second"))
  expect_equal(runs$config[1], "ranks: 2, xfer 1 MiB, block 8 MiB")
  lines <- readLines(runs$source[1])
  saved <- read_text(chartr(",.", ";,", lines))
  expect_equal(saved[c("config", "value")], runs[c("config", "value")])
  turned <- vapply(strsplit(lines, ","), \(x) toString(rev(x)), "")
  expect_equal(read_text(turned)$value, runs$value)
  expect_equal(read_text(lines, columns = c(value = "total(s)"))$value, 0.012)
  more <- read_text(c(lines, sub("1024.0", "4.0", lines[2], fixed = TRUE)))
  expect_match(more$config[3], "xfer 4096 bytes")
  expect_refused(read_text(c(lines, "read,90")), "Line 3")
})

test_that("a run's only host is kept, and is no part of its series", {
  info <- "Info: 1 NAMD  2.14  Linux-x86_64-MPI  32    %s  user"
  lines <- fixture_lines("namd")
  expect_null(read_text(c(lines, sprintf(info, "a")))[["host"]])
  lines <- sub("2 physical", "1 physical", lines)
  runs <- read_text(c(lines, sprintf(info, "a"), lines, sprintf(info, "b")))
  expect_equal(runs$host, c("a", "a", "b", "b"))
  expect_equal(count_series(runs), 2)

  gamess <- sub("2 NODES", "1 NODES", fixture_lines("gamess"))
  runs <- read_text(c("This job is running on host a", gamess, gamess))
  expect_equal(runs$host, rep(c("a", NA), each = 3))
})

test_that("an impossible start is refused, and an impossible end is left out", {
  expect_refused(read_edited("hpl", "Jan 31", "Feb 31"), "not a date")
  runs <- read_edited("gromacs", "Jan 31 14:33:36", "Feb 31 14:33:36")
  expect_equal(list(runs$value, runs[["time_end"]]), list(c(40, 216), NULL))
})
