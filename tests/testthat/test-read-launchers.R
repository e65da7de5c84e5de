# Other text does no harm in a log, but does in these.
not_logs <- c("table", "sacct", "measured-1.csv", "akrr.txt", "xdmod.txt")
not_logs <- c(not_logs, "reframe-3.txt", "reframe-4.txt")

# Each line of `outputs`, a list by label, in turn, as a launcher mixes them.
interleaved <- function(outputs, format) {
  label <- rep(names(outputs), lengths(outputs))
  lines <- sprintf(format, label, unlist(outputs))
  lines[order(sequence(lengths(outputs)))]
}

read_output <- function(lines, ...) {
  path <- withr::local_tempfile(lines = lines)
  suppressWarnings(quietly(read_runs(path, ...)))
}

test_that("every format reads the same behind labels and indents", {
  skip_if_not_installed("xml2")
  paths <- c(
    dir(test_path("fixtures", "logs"), "txt$", full.names = TRUE),
    test_path("fixtures", "measured-1.csv")
  )
  others <- list(
    sacct = c(
      "JobID|JobName|User|NNodes|Elapsed|State|ExitCode",
      "1|wrf|ann|2|00:01:40|COMPLETED|0:0",
      "2|wrf|ann|2|00:01:50|COMPLETED|0:0"
    ),
    table = c("app,value,unit", "wrf,100,s", "wrf,110,s")
  )
  outputs <- c(lapply(rlang::set_names(paths, basename), readLines), others)
  for (name in names(outputs)) {
    lines <- outputs[[name]]
    facts <- \(runs) runs[!names(runs) %in% c("source", "job", "host")]
    plain <- facts(read_output(lines))
    noise <- rep("Warning: no GPU on this rank", 3)
    ranks <- list(`0` = lines, `1` = if (!name %in% not_logs) noise)
    forms <- list(
      pdsh = paste("cn01:", lines),
      srun = interleaved(ranks, "%3s: %s"),
      mpirun = interleaved(ranks, "[1,%s]<stdout>:%s"),
      prterun = interleaved(ranks, "[prterun-n1-77@1,%s]<stdout>: %s"),
      mpiexec = interleaved(ranks, "[%s] %s"),
      indented = paste0("    ", lines),
      markdown = c("# Results", "", paste0("    ", lines), "", "That is all."),
      ansible = c(
        "ok: [cn01] =>",
        "  out: |-",
        paste0("    ", lines),
        "  rc: 0"
      )
    )
    if (name %in% not_logs) {
      forms[c("markdown", "ansible")] <- NULL
    }
    for (form in names(forms)) {
      read <- tryCatch(
        facts(read_output(forms[[form]])),
        error = conditionMessage
      )
      expect_equal(read, plain, label = paste(name, form))
    }
    two <- read_output(interleaved(list(ada = lines, bob = lines), "%s: %s"))
    expect_equal(two$value, rep(plain$value, 2), label = name)
  }
})

test_that("one pdsh command is a sweep, in which a dead host has failed", {
  stream <- readLines(test_path("fixtures", "logs", "stream.txt"))
  outputs <- rep(list(stream), 8)
  names(outputs) <- paste0("cn", 1:8)
  outputs$cn3 <- sub("^(Triad: +)\\d+", "\\1100", stream)
  outputs$cn5 <- stream[1:4]
  lines <- c(
    "Sweep of the cluster",
    interleaved(outputs, "%s: %s"),
    "pdsh@login: cn9: ssh exited with exit code 255"
  )
  nodes <- quietly(find_slow_nodes(read_output(lines)))
  expect_equal(glance(nodes)$hostlist, "cn3")
  expect_setequal(nodes$host[nodes$status == "not judged"], c("cn5", "cn9"))
})

test_that("patterns get each host's and each rank's own lines", {
  patterns <- c("took {value} s", "on {nodes} nodes")
  outputs <- list(c("on 1 nodes", "took 10 s"), c("on 2 nodes", "took 20 s"))
  ranks <- interleaved(rlang::set_names(outputs, 0:1), "%s: %s")
  expect_equal(read_output(ranks, patterns = patterns)$nodes, 1:2)
  hosts <- interleaved(rlang::set_names(outputs, c("n1", "n2")), "%s: %s")
  runs <- read_output(hosts, patterns = patterns)
  expect_equal(paste(runs$host, runs$nodes), c("n1 1", "n2 2"))
  mixed <- c("1: host b", "0: on 2 nodes", "0: host a", "1: took 2 s")
  runs <- read_output(
    c(mixed, "0: took 1 s"),
    patterns = c(patterns, "host {host}")
  )
  expect_equal(paste(runs$host, runs$nodes, runs$value), c("b 2 2", "a 2 1"))
  one <- c("0: on 1 nodes", "1: took 1 s", "0: on 2 nodes", "1: took 2 s")
  expect_equal(read_output(one, patterns = patterns)$nodes, 1:2)
  script <- c("on 1 nodes", "0: took 1 s", "1: took 2 s")
  script <- c(script, "on 2 nodes", "0: took 3 s", "1: took 4 s")
  expect_equal(read_output(script, patterns = patterns)$nodes, c(1, 1, 2, 2))
})

test_that("a log's own words are no labels", {
  summed <- \(...) {
    read_output(c(...), patterns = "took {value} s", take = "sum")
  }
  expect_equal(summed("step1: took 1 s", "step2: took 2 s")$value, 3)
  expect_equal(summed("conv1: took 1 s", "conv2: took 2 s")$value, 3)
  expect_equal(summed("1: took 1 s", "2: took 2 s")$value, 3)
  table <- read_text(c("metric,value", paste0("MPI: call", 1:4, ",3")))
  expect_equal(table$metric, paste0("MPI: call", 1:4))
  runs <- read_output(rep("INFO: took 1 s", 4), patterns = "took {value} s")
  expect_null(runs[["host"]])
  runs <- read_output(
    c("p50: 1 s", "p99: 2 s"),
    patterns = "{metric}: {value} s"
  )
  expect_equal(runs$metric, c("p50", "p99"))
})

test_that("a number that was cut short stays so when its line is moved", {
  path <- withr::local_tempfile()
  cat("0: start\n1: took 123\n0: took 12", file = path)
  expect_refused(
    quietly(read_runs(path, patterns = "took {value}")),
    "cut short"
  )
})

test_that("a program's own indents stay", {
  runs <- read_output(c(
    "          Northwest Computational Chemistry Package (NWChem) 7.2.2",
    "    input           = a.nw",
    "    nproc           =       16",
    " Total times  cpu:      410.0s     wall:      412.0s"
  ))
  expect_equal(unique(runs$config), "ranks: 16, a.nw")
})

test_that("a host is known by its lines or by pdsh's word, not by its name", {
  stream <- readLines(test_path("fixtures", "logs", "stream.txt"))
  outputs <- list(ada = stream, test01 = stream, cn1 = stream, cn2 = stream)
  runs <- read_output(c(
    rep("Date: 2026-03-01", 3),
    stream,
    interleaved(outputs, "%s: %s"),
    "cn3: out of luck",
    "bob: Segmentation fault",
    "pdsh@login: cn2: ssh exited with exit code 139",
    "clush: gpu[08-09] (2): exited with exit code 255"
  ))
  runs <- runs[runs$metric == runs$metric[1], ]
  failed <- !is.na(runs$failure)
  expect_equal(runs$host[!failed], c("ada", "cn1", "test01", NA))
  expect_setequal(runs$host[failed], c("cn2", "cn3", "bob", "gpu08", "gpu09"))
})

test_that("a sweep that patterns read keeps its hosts, and is one job", {
  night <- \(day) {
    took <- paste0("cn", 1:6, ": took ", c(20, 10, 10.1, 9.9, 10, 10), " s")
    c(paste0("Date: 2026-03-0", day), "mlx5_0: link up", took)
  }
  patterns <- c("took {value} s", "Date: {time}")
  runs <- read_output(unlist(lapply(1:3, night)), patterns = patterns)
  expect_equal(
    c(table(runs$host)),
    rlang::set_names(rep(3, 6), paste0("cn", 1:6))
  )
  missed <- replace(
    night(2),
    3,
    "pdsh@login: cn1: ssh exited with exit code 255"
  )
  runs <- read_output(c(night(1), missed, night(3)), patterns = patterns)
  expect_equal(sort(runs$value[runs$host == "cn1"]), c(20, 20))
  expect_true("failed" %in% runs$failure[runs$host == "cn1"])
  runs <- read_output(night(1), patterns = patterns, take = "last")
  expect_length(unique(runs$job), 1)
  expect_equal(glance(find_slow_nodes(runs))$hostlist, "cn1")
  expect_equal(suggest_patterns(night(1))$pattern, "took {value} {unit}")
})

test_that("ranks' own times fail no run, but a host's crash fails its job", {
  lines <- c(
    paste0(0:2, ": start 2026-03-01 02:00:0", 0:2),
    paste0(0:2, ": took 1", 0:2, " s")
  )
  runs <- read_output(lines, patterns = c("took {value} s", "start {time}"))
  expect_equal(runs$value, 10:12)
  lines <- c(
    paste0("cn", c(1, 1, 2, 2), ": took ", c(9, 9, 2, 2), " s"),
    "pdsh@login: cn2: ssh exited with exit code 1"
  )
  runs <- read_output(lines, patterns = "took {value} s")
  expect_equal(paste(runs$host, runs$value), c("cn1 9", "cn1 9", "cn2 NA"))
})

test_that("in a log that grows, each result and crash belongs to its night", {
  dated <- \(rank, day) sprintf("%sat 2026-03-0%d 02:00:00", rank, day)
  read <- \(...) {
    read_output(c(...), patterns = c("at {time}", "took {value} s"))
  }
  ends <- \(day) {
    c(rbind(paste0(0:1, ": took ", day, " s"), dated(c("0: ", "1: "), day)))
  }
  runs <- read(ends(1), ends(2))
  expect_equal(match(runs$job, runs$job), c(1, 1, 3, 3))

  starts <- \(day) {
    c(dated(c("0: ", "1: "), day), paste0(0:1, ": took ", day, " s"))
  }
  runs <- read(starts(1), dated("1: ", 2), "1: Segmentation fault", starts(3))
  expect_equal(runs$value, c(1, 1, NA, 3, 3))
  runs <- read(
    c(dated("", 1), "took 1 s", dated("", 2), "Segmentation fault"),
    c(dated("", 3), "took 3 s")
  )
  expect_equal(paste(runs$time, runs$value)[2], "2026-03-02 02:00:00 NA")
  expect_equal(runs$value, c(1, NA, 3))
})

test_that("a date after each run as well makes no job and no failure", {
  at <- \(day, clock) sprintf("at 2026-03-0%d %s", day, clock)
  took <- \(day) sprintf("took %d s", day)
  night <- \(day) c(at(day, "02:00:00"), took(day), at(day, "02:10:00"))
  read <- \(...) {
    read_output(c(...), patterns = c("at {time}", "took {value} s"))
  }
  crash <- "Segmentation fault"
  runs <- read(night(1), at(2, "02:00:00"), crash, night(3))
  expect_equal(runs$value, c(1, NA, 3))
  expect_equal(read(night(1), night(2), crash, night(3))$value, c(1, NA, 3))

  job <- function(n, ranks = 0:1, end = took(n)) {
    paste0(
      ranks,
      ": ",
      rep(c(at(1, sprintf("02:%d0:00", n)), end), each = length(ranks))
    )
  }
  runs <- read(job(1), job(2, 1, crash), job(3))
  expect_equal(runs$value, c(1, 1, NA, 3, 3))

  for (order in list(1:6, c(1, 4, 2, 3, 5, 6))) {
    ranks <- function(day) {
      later <- sub(":00$", ":01", night(day))
      c(paste("0:", night(day)), paste("1:", later))[order]
    }
    runs <- read(ranks(1), ranks(2), ranks(3))
    expect_equal(runs$value, rep(1:3, each = 2))
    expect_equal(match(runs$job, unique(runs$job)), rep(1:3, each = 2))
  }
})
