# Options and endings of each program that once misled its reader.

# A report of fio's job "reads", `seconds` after the job started.
fio_report <- function(seconds, ios, eta = 0, start = 1000, bs = "4k") {
  sprintf(
    '{\n"fio version" : "fio-3.33",\n"timestamp" : %d,\n"jobs" : [{
    "jobname" : "reads", "groupid" : 0, "error" : 0,
    "eta" : %d, "elapsed" : %d, "job options" : {\n"bs" : "%s"\n},
    "read" : {\n"bw" : %d,\n"runtime" : %d,\n"total_ios" : %d}}]\n}',
    start + floor(seconds),
    eta,
    floor(seconds) + 1,
    bs,
    ios,
    1000 * seconds,
    ios
  )
}

test_that("fio's series do not depend on which options its version prints", {
  runs <- read_fault("fio-group-reporting-3.33.json")
  expect_equal(paste(runs$value, runs$unit)[1], "8000 KiB/s")
  old <- read_fault("fio-flag-3.33.json")
  new <- read_fault("fio-flag-3.41.json")
  expect_equal(unique(c(old$config, new$config)), "reads, runtime=1 rw=read")
  expect_equal(new$switches[1], "time_based")
  with_option <- function(option) {
    read_edited("fio", "\"direct\"", sprintf('"%s" : "9", "direct"', option))
  }
  expect_match(with_option("latency_percentile")$config, "percentile=9")
  for (idle in c("http_s3_key", "percentile_list", "write_iolog")) {
    expect_equal(with_option(idle)$config, read_fixture("fio")$config)
  }
  expect_refused(read_edited("fio", '"2"', '"3"'), "2 of a job's 3 copies")
})

test_that("only the last of fio's interim reports is a run", {
  expect_equal(read_fault("fio-status-interval.json")$value, c(4020, 1000))
  unknown <- 2^31 - 1
  runs <- read_text(c(
    fio_report(0.875, 175, unknown),
    fio_report(1.875, 375),
    fio_report(1.875 + 1 / 8, 400),
    fio_report(0.875, 170, unknown, start = 1003),
    fio_report(1.5, 300, unknown, start = 1003)
  ))
  expect_equal(runs$value, c(400, 300))
})

test_that("runs of fio that start together are not taken for interim reports", {
  same_time <- c(fio_report(30, 500), fio_report(30, 600))
  same_data <- c(fio_report(20, 500), fio_report(30, 500))
  other_job <- c(fio_report(0.25, 500), fio_report(0.5, 600, bs = "1m"))
  for (reports in list(same_time, same_data, other_job)) {
    expect_equal(nrow(read_text(reports)), 2)
  }
})

test_that("a run of fio that was stopped fails, and the next one does not", {
  expect_refused(read_fault("fio-terminated.json"), "signal 15", "failed")
  both <- c(fault_lines("fio-terminated.json"), fixture_lines("fio"))
  expect_warning(runs <- read_text(both, on_error = "skip"), "1 of")
  expect_equal(runs$value, c(NA, read_fixture("fio")$value))
})

test_that("a restart of GROMACS has a speed, and a rerun has none", {
  for (name in c("gromacs-appended.log", "gromacs-restart-terminal.txt")) {
    runs <- read_fault(name)
    expect_equal(paste(runs$value, runs$unit), "691.2 ns/day")
  }
  lines <- fault_lines("gromacs-appended.log")
  stopped <- append(lines, "Received the TERM signal, stopping", 15)
  expect_equal(
    read_text(stopped)$config,
    "ranks: 1 per node, 8 threads, 512 atoms, 2000 steps, time step 2 fs"
  )
  moved <- read_text(replace(
    lines,
    max(grep("MPI thread", lines)),
    "Using 4 MPI processes"
  ))
  expect_match(moved$config, "^ranks: 4, ")
  expect_refused(read_text(lines[1:34]), "lacks", "truncated")
  rerun <- fault_lines("gromacs-rerun.log")
  expect_refused(read_text(rerun), "rerun", "format")
  expect_refused(read_text(rerun[!startsWith(rerun, "Rerun")]), "rerun")
})

test_that("GROMACS's timers that were reset at other steps are kept apart", {
  reset_at <- function(step) {
    line <- sprintf("step %d: resetting all time and cycle counters", step)
    sub(
      ".*, ",
      "",
      read_text(append(fixture_lines("gromacs"), line, 11))$config
    )
  }
  expect_equal(reset_at(25000)[1], "timers reset")
  expect_equal(reset_at(40000)[1], "timers reset at step 40000")
})

test_that("LAMMPS fails at its time limit or with nan, but may quit", {
  expect_refused(read_fault("lammps-timeout.log"), "Wall time limit", "failed")
  expect_refused(read_fault("lammps-nan.log"), "Line 5", "failed")
  lines <- fault_lines("lammps-quit.log")
  expect_equal(read_text(lines)$value, c(1.01, 286574.257, 663.366))
  expect_refused(read_text(sub("quit", "quit 1", lines)), "quit 1", "failed")
  multi <- "TotEng   =           -nan KinEng   =         2.1400"
  expect_refused(read_text(append(lines, multi, 4)), "nan", "failed")
  own_column <- sub("-5.02", "-nan", sub("Press", "f_mean", lines))
  expect_equal(nrow(read_text(own_column)), 3)
})

test_that("NVIDIA's HPL is read", {
  expect_equal(read_fault("hpl-nvidia-wc0.out")$value, c(43130, 12.1))
})

test_that("NCCL keeps groups and modes apart, and may run in place only", {
  lines <- fault_lines("nccl-split.log")
  config <- \(lines) read_text(lines)$config[1]
  expect_match(config(lines), "groups of 2 across nodes")
  whole <- sub("Group  1", "Group  0", lines)
  expect_no_match(config(whole), "groups")
  by_node <- sub("Group  0(.*g02)", "Group  1\\1", whole)
  expect_match(config(by_node), "groups of 2 within nodes")
  expect_equal(read_text(lines)$host[1], "g[01-02]")
  modes <- paste(
    "# Blocking Enabled: wait",
    c("and barrier", "after each, no barrier", "after each outer iteration")
  )
  expect_length(unique(lapply(modes, \(x) config(append(whole, x, 3)))), 3)

  runs <- read_fault("nccl-rccl-inplace.log")
  expect_equal(
    unique(paste(runs$metric, runs$value)),
    c("Latency (in place) 50.25", "Bus Bandwidth (in place) 31.3")
  )
})

test_that("ReFrame's copies for each node share a series", {
  lines <- fault_lines("reframe-distribute.log")
  newer <- sub("%$nid", "%.part=alpha:cpu %.nid", lines, fixed = TRUE)
  unlisted <- sub("\\|cn0.\\|", "||", lines)
  for (runs in lapply(list(lines, newer, unlisted), read_text)) {
    expect_equal(unique(runs$config), "gnu, ranks: 1 per node")
    expect_equal(runs$host, c("cn01", "cn02", "cn03"))
  }
  runs <- read_fault("reframe-tuple.log")
  expect_equal(list(runs$value, runs$config), list(200, "%shape=(1, 2), gnu"))
})

test_that("IOR's and mdtest's flags are in config if they change the work", {
  expect_equal(count_series(read_fault("ior-overwrite.txt")), 4)
  expect_equal(count_series(read_fault("mdtest-print-flag.txt")), 1)
  flags <- function(text) {
    lines <- sub("-w -E", text, fault_lines("ior-overwrite.txt")[1:24])
    sub(".*8 MiB,? ?", "", read_text(lines)$config[1])
  }
  expect_equal(flags("-wkCE"), "-C -E")
  expect_equal(flags("-wEs 4"), "-E -s 4")
  expect_equal(flags("-O useExistingTestFile=1"), "-O useExistingTestFile=1")
  expect_equal(flags("--hdf5.showHints --S3-libs3.secret-key=abc"), "")
  expect_equal(flags("--mpiio.hintsFileName=/j/7"), "--mpiio.hintsFileName")
})

test_that("copies of STREAM that wrote at once all count", {
  lines <- fault_lines("stream-interleaved.txt")
  expect_equal(read_text(lines)$value, rep(10010, 8))
  larger <- sub("1000 ", "2000 ", lines)
  expect_equal(
    read_text(c(lines, larger))$config,
    rep(c("1000 elements", "2000 elements"), each = 8)
  )
  expect_refused(read_text(c(lines[1], lines)), "its table", "truncated")
  expect_refused(read_text(replace(lines, 3, larger[3])), "told apart")
  expect_equal(read_fault("stream-windows.txt")$value, 1000 * 1:4 + 100)
})

test_that("a program that prints when it ended gives time_end", {
  seconds <- function(name) {
    runs <- read_fixture(name)
    expect_s3_class(runs$time_end, "POSIXct")
    as.double(runs$time_end[1]) - as.double(runs$time[1])
  }
  expect_equal(seconds("gromacs"), 216)
  expect_equal(seconds("io500-ini"), 3600)
  expect_equal(seconds("fio"), 0)
  expect_equal(seconds("reframe-3"), 0)
  expect_equal(round(seconds("nwchem"), 1), 0.1)
  later <- function(name) with(read_fault(name), as.double(time_end - time))
  expect_equal(later("ior-overwrite.txt"), rep(9, 4))
  expect_equal(later("mdtest-print-flag.txt"), c(5, 5))
  expect_equal(
    read_fault("hpl-nvidia-wc0.out", tz = "Europe/Berlin")$time_end[1],
    at_utc("2026-03-01 01:01")
  )
})

test_that("ReFrame's and XDMoD's tables survive a spreadsheet", {
  columns <- c("system", "app", "config", "metric", "value", "time")
  resave <- function(lines, delimiter, ...) {
    cells <- utils::read.table(
      text = lines,
      sep = delimiter,
      quote = "\"",
      fill = TRUE,
      col.names = seq_len(max(lengths(strsplit(
        lines,
        delimiter,
        fixed = TRUE
      )))),
      colClasses = "character"
    )
    capture.output(write.table(
      cells,
      row.names = FALSE,
      col.names = FALSE,
      ...
    ))
  }
  for (name in c("reframe-4", "xdmod")) {
    lines <- fixture_lines(name)
    delimiter <- if (name == "xdmod") "," else "|"
    european <- resave(lines, delimiter, sep = ";", quote = FALSE)
    saved <- list(
      quoted = resave(lines, delimiter, sep = ","),
      tabs = resave(lines, delimiter, sep = "\t", quote = FALSE),
      european = gsub("(\\d)\\.(\\d+(;|$))", "\\1,\\2", european),
      title = c("Nightly tests", lines)
    )
    for (form in names(saved)) {
      expect_equal(
        c(read_text(saved[[form]])[columns]),
        c(read_fixture(name)[columns]),
        label = paste(name, form)
      )
    }
  }
  total <- paste0("Total", strrep("|", 15))
  expect_refused(read_text(c(fixture_lines("reframe-4"), total)), "no test")
})

test_that("STREAM keeps types, sizes and layouts of its arrays apart", {
  table <- utils::head(utils::tail(fixture_lines("stream"), 6), 5)
  banner <- " STREAM Benchmark implementation in CUDA"
  config <- \(...) read_text(c(banner, ..., table))$config[1]
  double <- " Array size (double)=1000*8*8 (1 MB)"
  float <- " Array size (float)=1000*4*8 (1 MB)"
  expect_equal(config(double), "arrays of 1000*8*8 (1 MB), CUDA")
  expect_equal(config(float), "arrays of 1000*4*8 (1 MB), float, CUDA")
  single <- " Array elements 9 Array size (single precision) = 536.87 MB"
  expect_equal(
    config(single, " using 192 threads per block, 9 blocks"),
    "arrays of 536.87 MB, single precision, CUDA"
  )
  expect_match(config(single, " using 64 threads per block"), "64 threads per")
  expect_refused(config(double, banner, float, table), "told apart")
  shifted <- read_edited("stream", "Offset = 0", "Offset = 64")
  expect_equal(shifted$config[1], "4 threads, 10000000 elements, offset 64")
})

test_that("NCCL names its collective whatever the program's suffix", {
  lines <- fault_lines("nccl-split.log")
  lines <- lines[grep("^# nThread", lines):length(lines)]
  metric <- \(above) read_text(c(above, lines))$metric[1]
  programs <- paste0("alltoall", c("_perf", "_perf_mpi", "_perf-cuda12", ""))
  for (above in paste("# Collective test starting:", programs)) {
    expect_equal(metric(above), "alltoall Latency")
  }
  expect_equal(metric("+ srun ./gather_perf_mpi -b 8"), "gather Latency")
  expect_equal(metric("+ sh run_perf_tests.sh"), "Latency")
  expect_equal(metric("# Collective test concluded: gather_perf"), "Latency")

  config <- function(layout) {
    read_text(sub("nThread \\d+ nGpus \\d+", layout, lines))$config[1]
  }
  expect_no_match(config("nThread 1 nGpus 1"), "thread")
  expect_match(config("nThread 1 nGpus 2"), "2 GPUs per thread")
  expect_match(config("nThread 2 nGpus 1"), "2 threads per process")
})

test_that("fio's config has the options that held for the job", {
  config <- function(global, own, list = "jobs") {
    jobs <- sprintf(
      '{"jobname": "%s", "hostname": "cn2", "job options": {%s},
      "read": {"bw": 5}}',
      names(own),
      own
    )
    read_text(sprintf(
      '{"fio version": "fio-3.41", "global options": %s, "%s": [%s]}',
      global,
      list,
      toString(jobs)
    ))$config
  }
  twice <- '"bs": "4k", "bs": "1m"'
  global <- sprintf("{%s}", twice)
  expect_equal(config('{"bs": "8k"}', c(a = twice)), "a, bs=1m")
  expect_equal(config(global, c(a = "")), "a, bs=1m")
  expect_equal(config("{}", c(a = twice, b = "")), c("a, bs=1m", "b"))
  expect_equal(
    config(global, c(a = "", b = '"bs": "8k"')),
    c("a, bs=4k then 1m", "b, bs=8k")
  )
  clients <- '[{"hostname": "cn1", "port": 8765, "bs": "4k"},
    {"hostname": "cn2", "port": 8765, "bs": "1m"}]'
  expect_equal(config(clients, c(a = ""), "client_stats"), "a, bs=1m")
})

test_that("fio's percentile of the total latency is a metric of its own", {
  runs <- read_fault("fio-lat-percentiles.json")
  tail <- runs[grep("99th", runs$metric), ]
  expect_equal(tail$metric, "Read 99th Percentile Total Latency")
  expect_equal(list(tail$value, tail$unit), list(3981.312, "us"))
})

test_that("reports in an array are read, and wrapped ones are named so", {
  for (name in c("fio", "hyperfine", "ior-json")) {
    lines <- fixture_lines(name)
    lines <- lines[match("{", lines):length(lines)]
    first <- replace(lines, length(lines), paste0(lines[length(lines)], ","))
    expect_equal(
      read_text(c("[", first, lines, "]"))$value,
      rep(read_fixture(name)$value, 2)
    )
    expect_refused(read_text(c('{"data": [', lines, "]}")), "wrapped", "format")
  }
})

test_that("JSON is read up to its limit of nesting, and refused beyond it", {
  nested <- \(n) paste0(strrep('{"a": ', n), '"[[{{"', strrep("}", n))
  table <- \(n) read_text(sprintf('{"value": 1.5, "x": %s}', nested(n)))
  report <- function(n) {
    member <- sprintf('"x": %s, "fio version"', nested(n))
    read_edited("fio", '"fio version"', member)
  }
  expect_equal(table(48)$value, 1.5)
  expect_equal(report(49)$value, read_fixture("fio")$value)
  for (n in c(50, 1e4)) {
    expect_refused(table(n), "more than 50 levels", "format")
    expect_refused(report(n), "more than 50 levels", "format")
  }
})

test_that("LAMMPS fails if `fix halt` stopped it, in any version's words", {
  lines <- fault_lines("lammps-quit.log")
  for (words in c(
    "Fix halt condition for fix-id h met on step 290 with value 1.04",
    "WARNING: Fix halt condition for fix-id h met on step 290 with value 1",
    "Fix halt h condition met on step 290 with value 1",
    "Fix halt condition triggered"
  )) {
    expect_refused(read_text(append(lines, words, 4)), "Fix halt", "failed")
  }
})
