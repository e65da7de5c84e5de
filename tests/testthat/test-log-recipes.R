# The patterns that ?patterns gives for common programs. Each log is made up, in
# the layout that the program writes, and holds lines that a careless pattern
# would take.

# Each program's flags, from the table in the help page.
recipe_rows <- function() {
  help <- readLines(checkout_path("R", "read-patterns.R"))
  rows <- capture(help, "^#' \\| (?<program>[^|]+) \\| (?<flags>`--.*`) \\|$")
  rows[!is.na(rows$program), ]
}

expect_recipe <- function(program, lines, value, unit = "s") {
  path <- local_file(lines, "run.log")
  rows <- recipe_rows()
  flags <- gsub("`", "", rows$flags[rows$program == program])
  words <- c(scan(text = flags, what = "", quiet = TRUE), path)
  runs <- quietly(shell_runs(command_values(words, shell_command("read"))))
  expect_equal(runs$value, value, label = program)
  expect_equal(unique(runs$unit), unit, label = program)
  expect_false(anyNA(runs$better), label = program)
  invisible(runs)
}

test_that("the patterns for simulation programs take the wall time", {
  expect_recipe(
    "VASP",
    c(
      "      LOOP:  cpu time    2.1000: real time    2.2000",
      "                  Total CPU time used (sec):      410.250",
      "                         Elapsed time (sec):      415.375"
    ),
    415.375,
    "sec"
  )
  expect_recipe(
    "CP2K",
    c(
      " CP2K| version string:                              CP2K version 9.1",
      " CP2K                      1  1.0    0.480    0.550   26.030   26.040",
      " qs_forces                11  3.9    0.002    0.003   24.100   24.110"
    ),
    26.04
  )
  walls <- c(
    "    57.04s" = 57.04,
    "  1m 5.20s" = 65.2,
    "     2h 5m" = 7500,
    "  1d 2h 3m" = 93780
  )
  for (wall in names(walls)) {
    lines <- c(
      "     electrons    :     40.10s CPU     41.20s WALL (       1 calls)",
      sprintf("     PWSCF        :   1m 2.00s CPU %s WALL", wall)
    )
    expect_recipe("Quantum ESPRESSO", lines, walls[[wall]])
  }
  expect_recipe(
    "CASTEP",
    c("Calculation time    =     32.50 s", "Total time          =     44.10 s"),
    44.1
  )
})

test_that("the patterns for stepping programs need the run's end", {
  foam <- sprintf(
    "ExecutionTime = %.2f s  ClockTime = %d s",
    1:9 * 9.5,
    1:9 * 10
  )
  expect_recipe("OpenFOAM", c(foam, "End"), 90)
  expect_refused(expect_recipe("OpenFOAM", foam, 90), "End", "failed")

  step <- paste(
    "Timing for main%s: time 2026-01-01_00:03:00 on domain %3d:",
    "%10.5f elapsed seconds"
  )
  wrf <- c(
    "Timing for Writing wrfout_d01 for domain 1: 9.00000 elapsed seconds",
    sprintf(
      step,
      c("", "", " (dt= 20.50)", ""),
      c(2, 1, 1, 11),
      c(0.5, 2.5, 1.25, 7)
    )
  )
  end <- "d01 2026-01-01_00:06:00 wrf: SUCCESS COMPLETE WRF"
  expect_recipe("WRF", c(wrf, end), 3.75)
  expect_refused(expect_recipe("WRF", wrf, 3.75), "SUCCESS", "failed")
})

test_that("the patterns for timing tools take the elapsed time", {
  expect_recipe(
    "GNU time",
    "60.10user 0.20system 1:02.50elapsed 96%CPU (0avgtext+0avgdata)k",
    62.5
  )
  verbose <- "\tElapsed (wall clock) time (h:mm:ss or m:ss): 1:02:03"
  expect_recipe("GNU time -v", c("\tUser time (seconds): 9.00", verbose), 3723)
  once <- c(
    "  12.500000000 seconds time elapsed",
    "  12.100000000 seconds user"
  )
  expect_recipe("perf stat", once, 12.5, "seconds")
  repeated <- "  12.615 +- 0.977 seconds time elapsed  ( +-  7.75% )"
  expect_recipe("perf stat", repeated, 12.615, "seconds")
})

test_that("the pattern for ib_write_bw takes the average of each size", {
  lines <- c(
    " Number of qps   : 1\t\tTransport type : IB",
    " local address: LID 0x04 QPN 0x021c PSN 0x3c8f30",
    " #bytes  #iterations  BW peak[Gb/sec]  BW average[Gb/sec]  MsgRate[Mpps]",
    "Conflicting CPU frequency values detected: 800.00 != 2000.00. CPU is",
    " 2          5000           0.150000      0.120000      7.500000",
    " 65536      5000             97.50              92.25  \t\t   0.175953"
  )
  runs <- expect_recipe("ib_write_bw", lines, c(0.12, 92.25), "Gb/sec")
  expect_equal(runs$size, c(2, 65536))
})

test_that("the command line takes each name in the manual for a name", {
  flags <- paste(recipe_rows()$flags, collapse = " ")
  typed <- all_matches(flags, "(?<=--pattern ')[^']+")
  expect_equal(
    sub("=.*", "", grep(pattern_name, typed, perl = TRUE, value = TRUE)),
    c("wall time (s)", "wall time", "step time (s)", "wall time")
  )
})
