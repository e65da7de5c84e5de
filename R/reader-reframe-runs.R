# From the rows of a ReFrame log to runs, with a row for each test that failed.

reframe_blanks <- c("", "null", "None", "<undefined>")

reframe_runs <- function(rows, options) {
  field <- function(...) {
    text <- lapply(c(...), column_or, data = rows, default = NA_character_)
    text <- lapply(text, unless_usual, reframe_blanks)
    stats::setNames(Reduce(`%|%`, text), rows$line)
  }
  number <- function(...) log_numbers(field(...))
  info <- reframe_info(field("info", "display_name", "name", "unique_name"))
  is_nameless <- is.na(info$name) & !all(is.na(info$name))
  if (any(is_nameless)) {
    abort_file("Line {rows$line[is_nameless][1]} names no test.", "cell")
  }
  hosts <- hosts_or_na(field("job_nodelist") %|% info$host)
  tasks <- abs(number("num_tasks"))
  nodes <- number("num_nodes") %|%
    ceiling(tasks / number("num_tasks_per_node")) %|%
    count_hosts(hosts)
  nodes[!is_true(nodes >= 1 & nodes < 2^31)] <- NA
  partition <- sub(", ", ":", join_config(field("system"), field("partition")))
  labels <- vctrs::data_frame(
    system = partition %|% info$system,
    app = info$name,
    config = join_config(
      info$parameters,
      field("environ") %|% info$environ,
      ranks_config(tasks, nodes),
      phrase("%s cores per rank", field("num_cpus_per_task")),
      field("settings")
    ),
    nodes = as.integer(nodes)
  )
  # `job_completion_time` is local, and by default does not name its zone.
  time <- utc(floor(number("job_completion_time_unix")))
  local <- is.na(time)
  time[local] <- log_time(field("job_completion_time")[local], options)

  value <- number("perf_value")
  cause <- reframe_causes(field, number, value, rows$line)
  announce_unmeasured(rows$line[is.na(value) & is.na(cause)], "no value")
  runs <- new_runs(
    labels$app,
    field("perf_var"),
    replace(value, !is.na(cause), NA),
    field("perf_unit"),
    system = labels$system,
    config = labels$config,
    nodes = nodes,
    time = time,
    job = field("jobid"),
    version = field("spack_spec"),
    host = hosts,
    time_end = time
  )
  # A test has a row for each of its variables, but fails only once.
  gone <- which(!is.na(cause) & !duplicated(rows$line))
  result <- field("result")
  reason <- sprintf("The test on line %s has the result %s.", rows$line, result)
  crashes <- if (length(gone) > 0) {
    failed_runs(
      cause[gone],
      reason[gone],
      !!!lapply(labels[gone, ], unname),
      time = time[gone],
      time_end = time[gone],
      host = unname(hosts[gone])
    )
  }
  join_runs(list(runs, crashes))
}

# A test's name, as in "Copy %size=2 /0a1b2c3d @alpha:cpu+gnu".
reframe_info <- function(text) {
  # --repeat and --distribute tell their copies of a test apart by these
  # parameters, which do not change its work: see frontend/testgenerators.py.
  shared <- gsub(" %[$.](repeat_no|part|nid)=\\S+", "", text, perl = TRUE)
  test <- "^(?<name>\\S+)(?<parameters>.*?)(?: /[0-9a-f]{8})?"
  site <- "(?: (?:on |@)(?<system>[^ +]+)(?:(?: using |\\+)(?<environ>\\S+))?)?"
  info <- capture(shared, paste0(test, site, "$"))
  info$host <- capture(text, " %[$.]nid=(?<host>\\S+)")$host
  info[] <- lapply(info, \(text) unless_usual(trim(text), ""))
  info
}

# Why each row is no measurement, or `NA`. A test that failed only by being slow
# is the very run to look at.
reframe_causes <- function(field, number, value, line) {
  excess <- (value - number("perf_ref")) / abs(number("perf_ref"))
  is_marked <- field("perf_result") %in% c("fail", "xpass")
  missed <- is_marked |
    is_true(excess < number("perf_lower_thres", "perf_lower")) |
    is_true(excess > number("perf_upper_thres", "perf_upper"))
  result <- field("result")
  stage <- field("fail_phase")
  judged <- stage %in% "performance" | result %in% c("xfail", "xpass")
  slow <- !is.na(value) & (judged | (missed & is.na(stage)))
  failed <- !result %in% c("pass", NA) & !line %in% line[slow]
  replace(note_if(failed, "failed"), result %in% "skip", "unfinished")
}
