# All records here are made up.
dump <- c(
  "JobID|JobName|User|NNodes|NodeList|Start|Elapsed|State",
  "1|md|ann|2|cn[1-2]|2026-03-01T02:00:00|1-00:30:00|COMPLETED",
  "1.batch|batch||1|cn1|2026-03-01T02:00:00|1-00:30:00|COMPLETED",
  "1.0|md||2|cn[1-2]|2026-03-01T02:00:01|1-00:29:00|CANCELLED",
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

# As sacct lays fields out: to the right, and cut short with a "+".
fixed_width <- function(widths) {
  cells <- lapply(seq_along(widths), function(i) {
    text <- append(fields[, i], strrep("-", widths[i]), 1)
    long <- nchar(text) > widths[i]
    text[long] <- paste0(substr(text[long], 1, widths[i] - 1), "+")
    formatC(text, width = widths[i], flag = if (i == 1) "-" else "")
  })
  paste0(do.call(paste, cells), " ")
}

test_that("completed jobs are runs, and the others are counted", {
  expect_message(read_runs(local_file(dump)), "may do different work") |>
    quietly()
  runs <- quietly(read_runs(local_file(dump), tz = "Europe/Berlin"))
  expect_equal(runs$value, c(88200, 600, 660))
  expect_equal(runs$unit, rep("s", 3))
  expect_equal(runs$config, c("user ann", "user bob", "user bob"))
  expect_equal(runs$job, c("1", "2", "2"))
  expect_equal(runs$nodes, c(2, 1, 1))
  expect_equal(runs$host, c(NA, "cn3", "cn4"))
  expect_equal(runs$node_hours, c(49, 1 / 6, 11 / 60))
  expect_equal(runs$time[1], at_utc("2026-03-01 01:00:00"))
  expect_null(runs[["phase"]])
  record <- skipped_record(runs)
  failed <- record$cause %in% failure_causes
  expect_equal(record$labels$job[failed], c("3", "4", "6"))
  expect_equal(record$labels$job[!failed], c("2", "5"))
})

test_that("every layout of sacct gives the same runs", {
  layouts <- list(
    trailing = paste0(dump, "|"),
    own_delimiter = gsub("|", "|#", dump, fixed = TRUE),
    semicolon = chartr("|", ";", dump),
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
      expect_equal(
        runs[columns],
        clean[columns],
        label = name,
        ignore_attr = "skipped"
      )
      expect_equal(nrow(skipped_files(runs)), 5, label = name)
    }
  }
})

test_that("any fields will do, if they give the elapsed time", {
  expect_equal(
    read_text(only("JobName", "User", "Elapsed", "State"))$value,
    c(88200, 600, 660)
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

test_that("lists of hosts are counted", {
  lists <- c("a", "a[01-03,07],b2", "r[1-2]n[1-4]", "a[1-+", "None assigned")
  expect_equal(hostlist_size(lists), c(1, 5, 8, NA, NA))
})

test_that("real dumps of every field are understood", {
  real <- function(name) read_runs(shared_path("samples", "sacct", name))
  expect_refused(real("gcm-2020-all-fields.txt"), "only their steps")
  expect_refused(real("gcm-2023-two-char-delimiter.txt"), "State is FAILED")
  expect_refused(real("xdmod-no-header-job-arrays.log"), "no header")
})
