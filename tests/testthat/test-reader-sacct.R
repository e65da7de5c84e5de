# The records here are made up. Slurm 22.05 wrote the fixtures sacct-real.txt
# and sacct-all-fields.txt.
dump <- c(
  "JobID|JobName|User|NNodes|NodeList|Start|Elapsed|State",
  "1|md|ann|2|cn[1-2]|2026-03-01T02:00:00|1-00:30:00|COMPLETED",
  "1.batch|batch||1|cn1|2026-03-01T02:00:00|1-00:30:00|COMPLETED",
  "1.0|md||2|cn[1-2]|2026-03-01T02:00:01|1-00:29:00|COMPLETED",
  "2_1|md|bob|1|cn3|2026-03-02T02:00:00|00:10:00|COMPLETED",
  "2_2|md|bob|1|cn4|2026-03-02T02:00:05|00:11:00|COMPLETED",
  "2_[3-9]|md|bob|1|None assigned|Unknown|00:00:00|PENDING",
  "3|md|ann|2|cn[1-2]|2026-03-03T02:00:00|00:00:20|OUT_OF_MEMORY",
  "4|md|ann|2|cn[1-2]|2026-03-04T02:00:00|00:00:20|COMPLETED",
  "4.0|md||2|cn[1-2]|2026-03-04T02:00:00|00:00:19|FAILED",
  "5|md|ann|2|cn[1-2]|2026-03-05T02:00:00|00:05:00|RUNNING",
  "6|md|ann|2|None assigned|None|00:00:00|CANCELLED by 1001"
)
fields <- do.call(rbind, strsplit(dump, "|", fixed = TRUE))
only <- function(...) {
  apply(fields[, match(c(...), fields[1, ])], 1, paste, collapse = "|")
}

good <- function(runs) {
  runs[is.na(failure_of(runs)), ]
}

# As sacct lays fields out: to the right, and cut short with a "+". It cuts
# a heading without that mark, and never cuts an elapsed time.
fixed_width <- function(widths) {
  cells <- lapply(seq_along(widths), function(i) {
    text <- append(fields[, i], strrep("-", widths[i]), 1)
    text[1] <- substr(text[1], 1, widths[i])
    long <- nchar(text) > widths[i] & fields[1, i] != "Elapsed"
    text[long] <- paste0(substr(text[long], 1, widths[i] - 1), "+")
    sprintf("%*s", if (i == 1) -widths[i] else widths[i], text)
  })
  paste0(do.call(paste, cells), " ")
}

test_that("completed jobs are runs, and the others are counted", {
  expect_message(read_runs(local_file(dump)), "may do different work") |>
    quietly()
  all <- quietly(read_runs(local_file(dump), tz = "Europe/Berlin"))
  runs <- good(all)
  expect_equal(runs$value, c(88200, 600, 660))
  expect_equal(runs$unit, rep("s", 3))
  expect_equal(runs$config, c("user ann", "user bob", "user bob"))
  expect_equal(runs$job, c("1", "2", "2"))
  expect_equal(runs$nodes, c(2, 1, 1))
  expect_equal(runs$host, c("cn[1-2]", "cn3", "cn4"))
  expect_equal(runs$node_hours, c(49, 1 / 6, 11 / 60))
  expect_equal(runs$time[1], at_utc("2026-03-01 01:00:00"))
  expect_equal(runs$time_end, runs$time + runs$value)
  expect_null(runs[["phase"]])
  expect_equal(all$job[all$failure %in% "failed"], c("3", "4"))
  expect_equal(all$job[all$failure %in% "cancelled"], "6")
  expect_equal(all$job[all$failure %in% "unfinished"], c("2", "5"))
  running <- all[all$job == "5", ]
  expect_equal(c(running$value, running$value_so_far), c(NA, 300))
  expect_true(is.na(running$time_end))
  expect_equal(
    all$failure_reason[all$job == "4"],
    "Its step on line 10 has State FAILED."
  )
})

test_that("every layout of sacct gives the same runs", {
  layouts <- list(
    trailing = paste0(dump, "|"),
    own_delimiter = gsub("|", "|#", dump, fixed = TRUE),
    semicolon = chartr("|", ";", dump),
    quoted = apply(fields, 1, \(x) paste0('"', x, '"', collapse = ",")),
    quoted_bars = apply(fields, 1, \(x) paste0('"', x, '"', collapse = "|")),
    spreadsheet = c(
      "Jobs;;;;;;;",
      sub("^(\\d)\\.0;", "\\1;", chartr("|", ";", dump)),
      ";;;;;;;"
    ),
    capitals = c(toupper(dump[1]), dump[-1]),
    pasted = paste0(
      gsub(" ", "\u00a0", fixed_width(c(12, 10, 9, 8, 15, 19, 10, 10))),
      "  "
    ),
    new_field = paste0(c("Novelty", rep("x", length(dump) - 1)), "|", dump),
    narrow = fixed_width(c(12, 10, 9, 4, 15, 19, 5, 10)),
    prompt = c("$ sacct -P", dump),
    joined = append(dump, dump[1], 4),
    reversed = only(rev(fields[1, ])),
    counted = only(setdiff(fields[1, ], "NNodes")),
    fixed = fixed_width(c(12, 10, 9, 8, 15, 19, 10, 10)),
    cut_ids = fixed_width(c(5, 10, 9, 8, 15, 19, 10, 10))
  )
  columns <- c("app", "config", "nodes", "value", "time", "job", "host")
  for (limit in c(0, large_bytes)) {
    local_mocked_bindings(large_bytes = limit)
    clean <- read_text(dump, tz = "Asia/Kolkata")
    expect_equal(clean$time[1], at_utc("2026-02-28 20:30:00"))
    for (name in names(layouts)) {
      runs <- read_text(layouts[[name]], tz = "Asia/Kolkata")
      expect_equal(good(runs)[columns], good(clean)[columns], label = name)
      expect_equal(runs$failure, clean$failure, label = name)
      expect_equal(nrow(skipped_files(runs)), 5, label = name)
    }
  }
})

test_that("any fields will do, if they give the elapsed time", {
  expect_equal(
    read_text(only("JobName", "User", "Elapsed", "State"))$value,
    c(88200, 600, 660, rep(NA, 5))
  )
  runs <- read_text(c(
    "JobIDRaw|Cluster|AllocTRES|NCPUS|Start|End|State",
    "7|alpha|cpu=8,node=1.50K|8|2026-03-01T02:00|2026-03-01T02:01|COMPLETED"
  ))
  expect_equal(
    as.list(runs[c("system", "config", "nodes", "value")]),
    list(system = "alpha", config = "8 CPUs", nodes = 1536, value = 60),
    ignore_attr = TRUE
  )
  other <- c("JobID|ElapsedRaw|TotalCPU|State", "1|90|01:02.5|COMPLETED")
  expect_equal(read_text(other)$value, 90)
  expect_equal(read_text(other, columns = c(value = "TotalCPU"))$value, 62.5)
  expect_warning(read_text(only("JobID", "Elapsed")), "Without the field State")
  expect_refused(
    read_text(only("JobID", "State")),
    "no field Elapsed.*sacct -aP"
  )
  expect_refused(read_text(dump[-1]), "no header.*sacct -aP")
  expect_refused(read_text(dump[c(1, 8)]), "None of the 1 run", "failed")
  expect_refused(read_text(dump[c(1, 11)]), "has finished", "unfinished")
  expect_refused(read_text(sub("|2|", "|2e0|", dump, fixed = TRUE)), "2e0")
  expect_refused(read_text(c(dump, "7|md|an")), "Line 13", "table")
  expect_refused(read_text(sub("RUNNING", "RUNN", dump)), "line 11", "cell")
})

test_that("users' text may hold quotes, delimiters and line ends", {
  runs <- read_text(c(
    "JobID|JobName|Elapsed|Constraints|Comment|State|SubmitLine",
    "1|\"a|00:00:01||5\" disk|COMPLETED|x",
    "2|a|b|00:00:02|||COMPLETED|x",
    "3|c|00:00:03|amd|intel|two",
    "lines|COMPLETED|sbatch --wrap 'a",
    "b'",
    "4|d\"|00:00:04|||COMPLETED|a | b"
  ))
  expect_equal(runs$app, c("\"a", "a|b", "c", "d\""))
  expect_equal(runs$value, 1:4)
})

test_that("names that sacct cut short are pointed out", {
  lines <- c(
    "   JobName    Elapsed      State ",
    "---------- ---------- ---------- ",
    "long_name+   00:00:01  COMPLETED ",
    "     caf\u00e9   00:00:02  COMPLETED "
  )
  expect_warning(runs <- read_text(lines), "long_name\\+")
  expect_equal(runs$app, c("long_name+", "caf\u00e9"))
})

test_that("a table that borrows sacct's headings stays a table", {
  runs <- read_text(c("JobName|State|Elapsed", "a|before|1:00", "a|after|2:00"))
  expect_equal(runs$phase, c("before", "after"))
})

test_that("a job fails however its step's bad end is recorded", {
  runs <- read_fault("sacct-step-signal.txt")
  expect_equal(good(runs)$job, as.character(7000:7005))
  expect_equal(skipped_files(runs)$cause, rep("failed", 6))

  is_run <- function(...) {
    lines <- c(
      "JobID|Elapsed|State|ExitCode",
      "1|00:10:00|COMPLETED|0:0",
      "2|00:10:00|COMPLETED|0:0",
      paste0("2.", c(...))
    )
    without_codes <- sub("\\|[^|]*$", "", lines)
    !c(anyNA(read_text(lines)$value), anyNA(read_text(without_codes)$value))
  }
  ends <- c(
    "CANCELLED|0:11",
    "CANCELLED by 7|0:9",
    "TIMEOUT|0:15",
    "FAILED|1:0"
  )
  for (end in ends) {
    expect_equal(is_run(paste0("0|00:09:59|", end)), c(FALSE, FALSE))
  }
  expect_equal(is_run("0|00:09:59|COMPLETED|1:0"), c(FALSE, TRUE))
  expect_equal(is_run("0|00:09:59|CANCELLED|0:0"), c(TRUE, FALSE))
  expect_equal(is_run("extern|00:10:00|CANCELLED|0:9"), c(TRUE, TRUE))
  # A monitor in the background is killed when the script ends. With neither
  # its signal nor its CPUs, nothing shows that the step was a monitor.
  work <- "1|00:09:50|COMPLETED|0:0"
  expect_equal(is_run("0|00:10:00|CANCELLED|0:15", work), c(TRUE, FALSE))
  expect_equal(is_run("0|00:00:10|CANCELLED|0:9", work), c(FALSE, FALSE))

  derived <- paste0(1:3, "|00:10:00|COMPLETED|", c("0:0", "0:11", "2:0"))
  runs <- read_text(c("JobID|Elapsed|State|DerivedExitCode", derived))
  expect_equal(good(runs)$job, "1")
})

test_that("no part of a requeued or resized job is a run or a failure", {
  for (name in c("sacct-requeued.txt", "sacct-resized.txt")) {
    runs <- read_fault(name)
    expect_equal(good(runs)$job, "1")
    expect_equal(
      skipped_files(runs)$cause,
      rep("partial", length(fault_lines(name)) - 2)
    )
  }
  joined <- paste0("1|", c("00:05:00|RUNNING", "00:10:00|COMPLETED"))
  runs <- read_text(c("JobID|Elapsed|State", joined))
  expect_equal(
    list(runs$failure, runs$value),
    list(c("partial", NA), c(NA, 600))
  )
  restarts <- paste0(1:2, "|00:10:00|COMPLETED|", 0:1)
  runs <- read_text(c("JobID|Elapsed|State|Restarts", restarts))
  expect_equal(runs$failure, c(NA, "partial"))
  two_clusters <- c(
    "JobID|Cluster|Elapsed|State",
    "1|a|00:01:00|NODE_FAIL",
    "1|b|00:10:00|COMPLETED"
  )
  expect_equal(read_text(two_clusters)$failure, c("failed", NA))
})

test_that("time_end is End, or else allows for a suspension", {
  lines <- c(
    "JobID|Start|Elapsed|Suspended|State|End",
    "1|2026-03-01T02:00:00|00:10:00|00:05:00|COMPLETED|2026-03-01T02:15:01"
  )
  expect_equal(read_text(lines)$time_end, at_utc("2026-03-01 02:15:01"))
  runs <- read_text(sub("\\|[^|]*$", "", lines))
  expect_equal(runs$time_end, at_utc("2026-03-01 02:15:00"))
})

test_that("cut headings and long cells of the fixed layout are understood", {
  runs <- read_fault("sacct-fixed-narrow-nnodes.txt")
  expect_equal(runs$nodes, rep(c(2, 4), each = 6))
  expect_equal(read_fault("sacct-fixed-long-cputime.txt")$value, c(3600, 7200))
  lines <- fault_lines("sacct-fixed-narrow-nnodes.txt")
  expect_warning(read_text(sub("NNod", "Allo", lines)), "Allo.*-P")
  expect_refused(read_text(sub("ann", "annabel", lines)), "Line 3", "table")
  cut_ids <- c(
    "       JobID    JobName    Elapsed      State ",
    "------------ ---------- ---------- ---------- ",
    "31415926_10+       wave   00:09:55  COMPLETED ",
    "31415926_10+      batch   00:09:55  COMPLETED "
  )
  expect_warning(read_text(cut_ids), "`-P`")
})

test_that("a dump with steps is sacct's, whatever columns were added", {
  expect_equal(read_fault("sacct-newfield-first.txt")$value, 3600)
  added <- paste0(dump, "|", c("Phase", rep("before", length(dump) - 1)))
  expect_equal(read_text(added)$phase, rep("before", 8))
})

test_that("forms that cannot be read get the advice that mends them", {
  expect_refused(read_fault("sacct-relative.txt"), "SLURM_TIME_FORMAT")
  json <- '{"jobs": [{"job_id": 1, "allocation_nodes": 2}]}'
  expect_refused(read_text(json), "JSON.*sacct -aP")
})

test_that("lists of hosts are counted", {
  lists <- c("a", "a[01-03,07],b2", "r[1-2]n[1-4]", "a[1-+", "None assigned")
  expect_equal(count_hosts(lists), c(1, 5, 8, NA, NA))
})

test_that("real dumps of every field are understood", {
  real <- function(name) read_runs(shared_path("samples", "sacct", name))
  expect_refused(real("gcm-2020-all-fields.txt"), "only their steps")
  expect_refused(real("gcm-2023-two-char-delimiter.txt"), "State is FAILED")
  expect_refused(real("xdmod-no-header-job-arrays.log"), "no header")
})

test_that("a cancelled job keeps its time, though its steps were killed", {
  runs <- read_text(c(
    "JobID|JobName|User|Elapsed|State|ExitCode",
    "1|md|ann|00:10:00|COMPLETED|0:0",
    "2|md|ann|00:04:00|CANCELLED by 1001|0:0",
    "2.batch|batch||00:04:01|CANCELLED|0:15",
    "2.0|md||00:04:01|CANCELLED|0:9",
    "3|md|ann|00:05:00|CANCELLED|0:15",
    "3.0|md||00:05:00|FAILED|1:0",
    "4|md|ann|00:01:00|COMPLETED|0:0",
    "4.0|md||00:00:59|CANCELLED|0:9"
  ))
  expect_equal(runs$value, c(600, NA, NA, NA))
  expect_equal(runs$failure, c(NA, "cancelled", "cancelled", "failed"))
  expect_equal(runs$value_so_far, c(NA, 240, 300, NA))
})

test_that("what Slurm 22.05 wrote of monitors and crashes is understood", {
  runs <- read_fault("sacct-real.txt")
  expect_equal(good(runs)$job, c("1", "2", "3", "8", "9", "10", "10"))
  expect_equal(good(runs)$value, c(1, 6, 4, 6, 8, 7, 6))
  expect_equal(
    runs$job[runs$failure %in% "failed"],
    c("4", "4", "6", "6", "11", "13", "13", "15")
  )
})

test_that("only a stopped monitor leaves its job a run", {
  # Each step is its CPUs, the minute of its start, its minutes and its end.
  step <- \(cpus, start, minutes, end = "COMPLETED|0:0") {
    time <- sprintf("2026-03-01T02:%02d:00|00:%02d:00", start, minutes)
    paste(cpus, time, end, sep = "|")
  }
  is_run <- function(..., cpus = "NCPUS") {
    lines <- c(
      paste0("JobID|", cpus, "|Start|Elapsed|State|ExitCode"),
      paste0(c("1|", "2|", "2.batch|"), step(64, 0, 10)),
      paste0("2.", seq_along(c(...)), "|", c(...))
    )
    !anyNA(read_text(lines)$value)
  }
  expect_true(is_run(step(64, 4, 6, "CANCELLED|0:15")))
  expect_false(is_run(step(64, 0, 6, "CANCELLED|0:15")))
  # A step that is larger than the script's own is the application.
  expect_false(is_run(step(128, 0, 10, "CANCELLED|0:15")))
  expect_false(is_run(step(64, 0, 10, "CANCELLED by 7|0:15")))
  expect_false(is_run(step(64, 0, 1), step(64, 1, 9, "CANCELLED by 7|0:15")))
  monitor <- step(4, 0, 10)
  expect_false(is_run(step(124, 0, 10, "CANCELLED by 7|0:15"), monitor))
  expect_false(is_run(step(1, 0, 10, "CANCELLED|0:2")))

  for (end in c("CANCELLED|0:2", "CANCELLED|0:15", "CANCELLED by 7|0:9")) {
    expect_true(is_run(step(1, 0, 3, end), step(64, 0, 4)))
    expect_true(is_run(step(64, 0, 3, end), step(64, 0, 4)))
    expect_false(is_run(step(64, 0, 3, end), step(1, 0, 10)))
    expect_false(is_run(step(64, 4, 3, end), step(64, 0, 4)))
    expect_false(is_run(step(64, 0, 3, end), step(64, 1, 0)))
  }
  for (end in c("CANCELLED|0:9", "CANCELLED|0:11", "CANCELLED by 7|0:6")) {
    expect_false(is_run(step(1, 0, 10, end), step(64, 0, 10)))
  }

  with_tres <- function(stopped, completed) {
    is_run(
      step(sprintf("cpu=%s,node=1", stopped), 0, 3, "CANCELLED|0:2"),
      step(sprintf("cpu=%s,node=1", completed), 0, 4),
      cpus = "AllocTRES"
    )
  }
  expect_equal(c(with_tres(2, "1.50K"), with_tres("1.50K", 2)), c(TRUE, FALSE))
})

test_that("the parts of a heterogeneous job fail together", {
  failure <- function(...) {
    failure_of(read_text(c(
      "JobID|NCPUS|Elapsed|State|ExitCode",
      "1+0|1|00:10:00|COMPLETED|0:0",
      "1+1|8|00:10:00|COMPLETED|0:0",
      "3+0|1|00:10:00|COMPLETED|0:0",
      ...
    )))
  }
  both <- c(NA, NA, "failed", "failed")
  expect_equal(failure("3+1|8|00:10:00|NODE_FAIL|0:0"), both)
  expect_equal(failure("3+1|8|00:10:00|CANCELLED|0:9"), both)
  part <- "3+1|8|00:10:00|COMPLETED|0:0"
  expect_equal(failure(part, "3+1.0|8|00:10:00|CANCELLED|0:11"), both)
  # The monitor is in one part, and the application in the other.
  monitor <- "3+0.0|1|00:10:00|CANCELLED|0:2"
  work <- "3+1.1|8|00:10:00|COMPLETED|0:0"
  expect_equal(failure(monitor, part, work), rep(NA_character_, 4))
})

test_that("a phase whose jobs were all left out is said to be so", {
  compare <- function(...) {
    days <- sprintf("%d|2026-03-0%1$dT02:00:00|00:10:00|", 1:4)
    runs <- read_text(c("JobID|Start|Elapsed|State", paste0(days, c(...))))
    runs$phase <- rep(c("before", "after"), each = 2)
    quietly(compare_runs(runs))
  }
  ended <- rep("COMPLETED", 2)
  expect_refused(
    compare(ended, "CANCELLED by 7", "RUNNING"),
    "Every run of \"after\" was left out.*CANCELLED by 7",
    "phase"
  )
  expect_refused(
    compare("RUNNING", "RUNNING", ended),
    "Every run of \"before\" was left out",
    "phase"
  )
})

test_that("every field at once is read, with delimiters in users' text", {
  lines <- fault_lines("sacct-all-fields.txt")
  runs <- expect_no_warning(quietly(read_runs(local_file(lines))))
  expect_equal(runs$app, c("mon", "a|b", "pipe"))
  expect_equal(runs$config, rep("user ann, 1 CPUs", 3))
  expect_equal(runs$value, c(6, 3, 4))
})
