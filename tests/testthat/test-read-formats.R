skip_if_not_installed("xml2")

values <- function(runs) stats::setNames(runs$value, runs$metric)
half_past_two <- at_utc("2018-01-31 14:30")

test_that("IOR gives a run per iteration, and keeps invocations apart", {
  runs <- read_fixture("ior-4")
  rates <- runs[runs$unit == "MiB/s", ]
  expect_equal(rates$value, c(100.25, 200.5, 110.75, 210, 50.5))
  expect_equal(
    unique(sub(" Aggregate Throughput", "", rates$metric)),
    c(
      "POSIX N-to-N Write",
      "POSIX N-to-N Read",
      "HDF5 Independent N-to-1 Write"
    )
  )
  expect_equal(runs$value[runs$better == "lower"], 1:5 / 1000)
  expect_equal(unique(runs$nodes), 2)
  expect_equal(unique(runs$time), half_past_two + c(0, 60))
  expect_equal(runs$config[1], "ranks: 4 per node, xfer 1 MiB, block 8 MiB, -e")
  expect_equal(nrow(quietly(collapse_runs(runs, "job"))), 6)

  old <- read_fixture("ior-2", tz = "America/New_York")
  expect_equal(old$value, c(320.5, 640.25))
  expect_match(old$metric, "^MPIIO Collective N-to-1")
  expect_equal(old$time[1], half_past_two + 5 * 3600)
  expect_refused(
    read_text(fixture_lines("ior-4")[1:25]),
    "cut short",
    "truncated"
  )
  expect_refused(
    read_text(c(fixture_lines("ior-2"), "ior ERROR: full")),
    "full"
  )
})

test_that("mdtest gives its means, without phases that did not run", {
  runs <- read_fixture("mdtest")
  expect_equal(runs$value, c(1000.5, 50.25, 0.805))
  expect_equal(runs$metric[1], "File creation (single directory per process)")
  expect_equal(runs$better, c("higher", "higher", "lower"))
  expect_equal(runs$time[1], at_utc("2018-02-01 14:30"))
  expect_equal(runs$config[1], "ranks: 4 per node, -F -n 100")
})

test_that("IO500's three forms agree", {
  for (name in c("io500-2017", "io500", "io500-ini")) {
    runs <- read_fixture(name)
    runs <- runs[order(runs$value), ]
    expect_equal(
      paste(runs$metric, runs$value, runs$unit),
      c(
        "bandwidth score 0.5 GiB/s",
        "total score 2 score",
        "ior-easy-write 2.5 GiB/s",
        "metadata score 8 kIOPS",
        "mdtest-easy-write 12.25 kIOPS"
      )
    )
  }
  folder <- withr::local_tempdir()
  local_file(fixture_lines("io500"), "result_summary.txt", folder)
  local_file(fixture_lines("io500-ini"), "result.txt", folder)
  expect_equal(nrow(quietly(read_runs(folder))), 5)
})

test_that("HPCC gives the study's metrics, and no node count", {
  runs <- read_fixture("hpcc")
  expect_equal(
    runs$value,
    c(
      2589.22,
      3037.72,
      2633.67,
      0.0165713,
      46.6168,
      7555.55,
      77744.9,
      50507.7,
      57597.6,
      60286
    )
  )
  expect_in(runs$metric, published()$metric)
  expect_null(runs[["nodes"]])
  failed <- sub("Success=1", "Success=0", fixture_lines("hpcc"))
  expect_refused(read_text(failed), "Success=0", "failed")
})

test_that("IMB and OSU keep sizes, ranks and modes apart", {
  messages <- capture_messages(runs <- read_runs(fixture("imb")))
  expect_match(messages, "lines 8 and 10", all = FALSE)
  expect_equal(runs$value, c(1.25, 2.5, 409.6, 4.25, 6.75, 0.5, 8, 2, 2))
  expect_equal(anyDuplicated(runs[c("config", "metric")]), 0)
  expect_equal(runs$config[4:5], c("ranks: 4, 1024 bytes", "ranks: 8"))
  old <- read_text(sub("s 2021.3", " Suite V3.2.4", fixture_lines("imb")))
  expect_equal(c(runs$unit[3], old$unit[3]), c("MB/s", "MiB/s"))

  runs <- read_fixture("osu")
  expect_equal(runs$value, c(1.25, 1.75, 80.5, 10062500, 3.25))
  expect_equal(runs$better, c("lower", "lower", "higher", "higher", "lower"))
  expect_equal(runs$config[3], "4 pairs, window 64, 8 bytes")
  expect_warning(read_fixture("osu", set = list(config = "x")), "pools")
})

test_that("IMB and OSU give each size as a number, and each output a job", {
  runs <- read_fixture("imb")
  sized <- grepl("bytes$", runs$config)
  expect_equal(is.na(runs$size), !sized)
  expect_true(all(endsWith(runs$config, paste(runs$size, "bytes"))[sized]))
  expect_equal(unique(runs$job), fixture("imb"))

  runs <- read_fixture("osu")
  expect_equal(runs$size[3:4], c(8, 8))
  expect_equal(match(runs$job, unique(runs$job)), c(1, 1, 2, 2, 3))
})

test_that("applications give their wall time and the study's timers", {
  runs <- lapply(c("namd", "nwchem", "gamess", "enzo"), read_fixture)
  expect_close(runs[[1]]$value, c(25.5, 2e-9))
  expect_equal(runs[[1]]$better, c("lower", "higher"))
  expect_equal(runs[[2]]$value, c(0.1, 0))
  expect_equal(runs[[3]]$value, c(33, 10.25, 20.5))
  expect_equal(runs[[4]]$value, c(12.75, 3, 1.25, 10))
  expect_equal(lapply(runs, \(x) x[["nodes"]][1]), list(2, NULL, 2, NULL))
  all <- dplyr::bind_rows(runs)
  expect_in(paste(all$app, all$metric), with(published(), paste(app, metric)))
})

test_that("ReFrame's failed tests have no value, unless they were only slow", {
  runs <- read_fixture("reframe-3")
  expect_equal(values(runs), c(triad = 950.5, wall = 12.25))
  expect_equal(runs$unit, c("MB/s", "s"))
  expect_equal(runs$nodes, c(NA, 2))
  expect_equal(runs$time[1], half_past_two)

  lines <- fixture_lines("reframe-4")
  runs <- quietly(read_runs(local_file(lines, "Stream.log.h0")))
  expect_equal(runs$value, c(980.5, 700.25, 10.5, 14.75, 20.5, NA))
  expect_equal(runs$nodes, c(2, 2, 2, 2, NA, 2))
  expect_equal(unique(runs$system), "alpha:cpu")
  expect_equal(
    unique(runs$config),
    c("%size=2, gnu, ranks: 4 per node", "%size=4, gnu, ranks: 8")
  )
})

test_that("XDMoD's blocks are read, and daily averages get a warning", {
  runs <- read_fixture("xdmod")
  expect_equal(runs$value, c(175.5, 187.25, 9.75))
  expect_equal(runs$better, c("lower", "lower", "higher"))
  expect_equal(runs$nodes, c(2, 2, NA))
  expect_equal(runs$system[1], "alpha, old")
  lines <- fixture_lines("xdmod")
  expect_warning(read_text(sub("14:30", "00:00", lines)), "daily averages")
  expect_refused(
    read_text(sub("App Kernel Data", "Jobs", lines)),
    "Jobs",
    "format"
  )
})

test_that("AKRR's folders give system, app and time", {
  lines <- fixture_lines("akrr")
  folder <- withr::local_tempdir()
  task <- "alpha/namd/2018/01/2018.01.31.14.30.00.123456/"
  local_file(lines, paste0(task, "result.xml"), folder)
  local_file(fixture_lines("namd"), paste0(task, "jobfiles/appstdout"), folder)
  runs <- quietly(read_runs(folder))
  expect_close(runs$value, c(1.5e-9, 175.5))
  expect_equal(
    as.list(runs[1, c("system", "app", "nodes", "time", "better", "version")]),
    list(
      system = "alpha",
      app = "NAMD",
      nodes = 2,
      time = half_past_two,
      better = "higher",
      version = "2.10"
    )
  )
  local_file(
    sub("1200", "600", lines),
    paste0(sub("123456", "2", task), "result.xml"),
    folder
  )
  expect_warning(quietly(read_runs(folder)), "different inputs")
  expect_refused(read_text(sub("true", "false", lines)), "failed", "failed")
})

test_that("AKRR's parameters come before its folders", {
  ids <- c("resource", "app", "App:NNodes", "RunEnv:Script Start Time")
  parameters <- sprintf(
    "<parameter><ID>%s</ID><value>%s</value></parameter>",
    ids,
    c("beta", "namd.big", 8, "2018-01-31 14:30:00")
  )
  lines <- append(fixture_lines("akrr"), parameters, 4)
  path <- local_file(lines, "alpha/namd/2017.01.01.00.00.00.1/result.xml")
  expect_equal(
    as.list(read_runs(path, tz = "Asia/Tokyo")[
      1,
      c("system", "app", "nodes", "time")
    ]),
    list(system = "beta", app = "namd.big", nodes = 8, time = half_past_two)
  )
  expect_refused(read_text(sub("175.5", "17x", lines)), "Wall Clock Time.*17x")
  expect_refused(read_text(lines[!grepl("<units>", lines)]), "no statistic")
})

test_that("ReFrame's one-variable rows are read, beside a table", {
  folder <- withr::local_tempdir()
  header <- "job_completion_time,name,perf_var,perf_value,perf_unit"
  local_file(
    c(header, "2018-01-31T14:30:00,Stream,triad,9.5,GB/s"),
    "a",
    folder
  )
  local_file(c("app,value,unit", "solver,3,s"), "b", folder)
  runs <- read_runs(folder)
  expect_equal(
    paste(runs$app, runs$value, runs$better),
    c("Stream 9.5 higher", "solver 3 lower")
  )
  expect_refused(read_text(header), "no measurement", "empty")
})

test_that("XML cannot bring in another file", {
  secret <- local_file("12345")
  entity <- sprintf("<!DOCTYPE r [<!ENTITY x SYSTEM \"file://%s\">]>", secret)
  lines <- append(sub("175.5", "&x;", fixture_lines("akrr")), entity, 1)
  expect_refused(read_text(lines), "DOCTYPE", "format")
})

test_that("a terminal's colours and pasted spaces change nothing", {
  lines <- fixture_lines("ior-4")
  lines[2] <- paste0("\033[1m", sub(" ", "\u00a0", lines[2]), "\033[0m")
  expect_equal(read_text(lines)$value, read_fixture("ior-4")$value)
  spaced <- read_text(paste0(fixture_lines("reframe-4"), " "))
  expect_equal(spaced$unit, read_fixture("reframe-4")$unit)
})

test_that("two programs in one file are not read as one", {
  both <- c(fixture_lines("ior-2"), fixture_lines("mdtest"))
  expect_refused(read_text(both), "ior and mdtest", "ambiguous")
  expect_equal(nrow(read_text(both, format = "mdtest")), 3)
  expect_refused(read_text(both, format = "namd"), "does not start")
})

test_that("half a number or half a heading is not read as a whole one", {
  lines <- fixture_lines("osu")
  split <- sub("  3.25 ", "  3.srun: error: lost\n25 ", lines, fixed = TRUE)
  expect_refused(read_text(split), "no results")
  expect_refused(read_text(sub("Max Lat", "Max#Lat", lines)), "heading")
})

test_that("other sites' files are read, and their bad ones refused", {
  folder <- shared_path("samples")
  tools <- setdiff(
    dir(folder),
    c("LICENSES", "MANIFEST.csv", "sacct", "tables")
  )
  runs <- suppressWarnings(quietly(read_runs(
    file.path(folder, tools),
    on_error = "skip"
  )))
  expect_setequal(
    basename(skipped_files(runs)$source),
    c(
      "hpcc-failed.xml",
      "hpcc-ookami.xml",
      "v1.5.0-cirrus-truncated.txt",
      "2019u6-alltoallv-truncated.txt",
      "v1.9.3-archer-failed.txt",
      "jobs-timeseries.csv",
      "intel-mkl-no-result-line.txt",
      "fio-3.13-with-error.txt"
    )
  )
  runs <- runs[is.na(runs$failure), ]
  expect_false(anyNA(runs[c("value", "better")]))
  of <- function(name) runs[basename(runs$source) == name, ]
  ior <- of("v3.2.0-akrr.txt")
  expect_setequal(
    ior$metric[ior$unit == "MiB/s"],
    grep("Throughput", published()$metric, value = TRUE)
  )
  first <- c(
    "stream-5.10-arm.log" = 108180.5,
    "stream-gpu-variant.out" = 745.654,
    "stream-microsoft-variant.txt" = 144,
    "hpl-2.3-intel.out" = 1016.54,
    "hpcg-3.0-yaml.txt" = 0.773896,
    "hpcg-3.1.txt" = 1.94783,
    "hpcg-nvidia-2017.txt" = 202.6,
    "nccl-alltoall.log" = 1.63,
    "nccl-pkb.txt" = 2410,
    "gromacs-2016.4-mpi.log" = 34.244,
    "lammps-2024-08.log" = 1.7472,
    "lammps-no-banner.log" = 250.611,
    "fio-2.1.4.json" = 68118,
    "fio-3.26-readwrite.json" = 145843,
    "one-command.json" = 0.03001672162,
    "ior-3.3.0.json" = 866.3597
  )
  expect_equal(vapply(names(first), \(name) of(name)$value[1], 0), first)
  expect_equal(of("v4.1dev-helios-nosummary.txt")$value[1], 361270)
  expect_equal(
    of("v4.1dev-helios.txt")$value,
    c(66621.419, 67.7, 373.819, 0.015)
  )
  expect_setequal(
    of("isc20-result.txt")$metric,
    of("isc24-result_summary.txt")$metric
  )
})
