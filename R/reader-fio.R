# What fio writes with --output-format=json or json+: see stat.c.
reader_fio <- function() {
  key <- "\"fio version\" *:"
  start <- \(log) fio_final_reports(json_documents(key)(log))
  log_reader("fio", "fio", key, read_fio, start)
}

# Repeats of a job that runs for a set time differ by less than this.
fio_timing_slack_ms <- 50

# What fio prints as `eta` when it has no estimate.
fio_unknown_eta <- 2^31 - 1

# With --status-interval, fio prints its totals so far again and again. Those
# reports share a start, and only the last of them is the result.
fio_final_reports <- function(reports) {
  if (length(reports) < 2) {
    return(reports)
  }
  progress <- vctrs::list_unchop(lapply(reports, fio_progress))
  earlier <- progress[-nrow(progress), ]
  later <- progress[-1, ]
  # The start is worked out from two numbers that are both whole seconds.
  together <- is_true(abs(later$start - earlier$start) <= 1) &
    later$options == earlier$options
  # Two nodes may start one job at once. Each then moves the same data or runs
  # for the same time, whereas a run that goes on changes in both.
  went_on <- later$io != earlier$io &
    abs(later$runtime - earlier$runtime) > fio_timing_slack_ms * later$timers
  has_time_left <- is_true(earlier$eta > 0 & earlier$eta < fio_unknown_eta)
  interim <- together & (went_on | has_time_left | earlier$io == 0)
  # The last interim report may come only a moment before the result.
  follows_interim <- previous(interim, FALSE)
  interim <- interim |
    (together & follows_interim & later$runtime >= earlier$runtime)
  reports[!c(interim, FALSE)]
}

# How far a run had come, as one row. It is taken from the text, since a report
# that is cut short cannot be parsed.
fio_progress <- function(report) {
  numbers <- function(key) {
    as.double(log_values(report, paste0("\"(?:", key, ")\" *: (\\d+)")))
  }
  # Apart from the time of the report, only names and options are text.
  is_text <- "\"(?!time\")[\\w ]+\" *: \"[^\"]*\""
  settings <- all_matches(paste(report, collapse = "\n"), is_text)
  vctrs::data_frame(
    start = numbers("timestamp")[1] - numbers("elapsed")[1],
    eta = numbers("eta")[1],
    io = sum(numbers("total_ios|io_bytes")),
    runtime = sum(numbers("runtime")),
    timers = sum(numbers("runtime") > 0),
    options = paste(settings, collapse = "")
  )
}

# The options in options.c that name things, order the jobs, log in to a server
# or only change what is reported.
fio_idle_options <- paste0(
  "^(name|description|comm|(unique_)?filename(_format)?|directory|opendir|",
  "randseed|stonewall|wait_for\\w*|startdelay|new_group|unlink|exec_p\\w+run|",
  "allow_file_create|allow_mounted_write|cgroup_nodelete|exitall_on_error|",
  "group_reporting|unified_rw_reporting|stats|significant_numbers|unit_base|",
  "(c|s)?lat_percentiles|block_error_percentiles|percentile_list|disk_util|",
  "write_\\w+_log|write_iolog|log_\\w+|per_job_logs|bwavgtime|iopsavgtime|",
  "error_dump|verify_dump|verify_state_save|job_start_clock_id|",
  "http_(user|pass|s3_key\\w*|\\w+_token|\\w+_customer_key|verbose))$"
)

# After these messages of backend.c, fio still prints a report without an error.
fio_failures <- paste0(
  "^(fio: (?:terminating on signal|pid=\\d+, got signal",
  "|job .* appears to be stuck).*)"
)

read_fio <- function(log, options) {
  log_refuses(preamble_value(log, options, fio_failures, "^\\}"), "fio")
  json <- parse_document(log, "fio version")
  jobs <- json[["jobs"]] %||% json[["client_stats"]]
  name <- vapply(jobs, json_text, "", "jobname")
  error <- vapply(jobs, json_number, 0, "error")
  failed <- which(error != 0)[1]
  if (!is.na(failed)) {
    problem <- "job {.val {name[failed]}} had error {error[failed]}."
    abort_file(paste("The run failed:", problem), "failed")
  }
  groupid <- vapply(jobs, json_text, "", "groupid")
  host <- vapply(jobs, json_text, "", "hostname")
  # `group_reporting` makes one entry of all the copies in a group. Before fio
  # 3.39 it is not among the printed options.
  summed <- !is.na(groupid) & !vctrs::vec_duplicate_detect(paste(groupid, host))
  # The copies that `numjobs` or --client start run together, and are added up.
  job <- paste(name, groupid)
  copies <- lapply(unique(job[!name %in% "All clients"]), \(x) which(job == x))
  total <- \(at) fio_runs(jobs[at], json, all(summed[at]))
  totals <- lapply(copies, total)
  # Each client's own bandwidth shows a slow host, which the total hides.
  shared <- Filter(\(at) length(unique(host[at])) > 1, copies)
  clients <- lapply(shared, function(at) {
    runs <- join_runs(lapply(split(at, host[at]), total))
    runs <- runs[endsWith(runs$metric, "Bandwidth"), ]
    runs$metric <- sprintf("%s of One Client", runs$metric)
    count <- paste(length(unique(host[at])), "clients")
    runs$config <- join_config(runs$config, count)
    runs$job <- sprintf("fio at %.0f", as.double(runs$time))
    runs
  })
  join_runs(c(totals, clients))
}

fio_runs <- function(jobs, json, summed) {
  settings <- fio_settings(jobs[[1]], json)
  copies <- settings["numjobs"]
  summed <- summed || "group_reporting" %in% names(settings)
  is_counted <- !summed && log_has(copies, "^[1-9]\\d*$")
  if (is_counted && length(jobs) %% as.double(copies) != 0) {
    abort_file("It has {length(jobs)} of a job's {copies} copies.", "truncated")
  }
  work <- settings[!grepl(fio_idle_options, names(settings), perl = TRUE)]
  # Options without a value, such as `time_based`, are only printed since fio
  # 3.39. In `config` they would split each series on the day of an upgrade.
  bare <- work %in% ""
  listed <- function(words) {
    unless_usual(paste(sort(words, method = "radix"), collapse = " "), "")
  }
  finished <- utc(json_number(json, "timestamp"))
  hosts <- stats::na.omit(unique(vapply(jobs, json_text, "", "hostname")))
  ways <- c(Read = "read", Write = "write", Trim = "trim", Mixed = "mixed")
  tails <- paste("99th Percentile", c("Latency", "Total Latency"))
  new_runs(
    "fio",
    paste(rep(names(ways), each = 5), c("Bandwidth", "IOPS", "Latency", tails)),
    positive_or_na(c(vapply(ways, fio_numbers, double(5), jobs))),
    c("KiB/s", "IOPS", "us", "us", "us"),
    config = join_config(
      json_text(jobs[[1]], "jobname"),
      listed(sprintf("%s=%s", names(work), work)[!bare])
    ),
    nodes = unless_usual(length(hosts), 0),
    time = finished,
    version = sub("^fio-", "", json_text(json, "fio version")),
    directory = unname(settings["directory"] %|% dirname(settings["filename"])),
    host = only_host(hosts[1], length(hosts)),
    time_end = finished,
    switches = listed(as.character(names(work)[bare]))
  )
}

# The options that held for a job, as named text. fio prints an option as often
# as it was given, and uses the last.
fio_settings <- function(job, json) {
  global <- json[["global options"]]
  # With several clients there is a list for each, which also has its address.
  if (length(global) > 0 && is.null(names(global))) {
    hosts <- vapply(global, json_text, "", "hostname")
    global <- global[[match(json_text(job, "hostname"), hosts, 1)]]
    global <- global[!names(global) %in% c("hostname", "port")]
  }
  global <- vapply(global, json_text, "")
  # A second [global] section holds only for the jobs below it, and the report
  # does not say which those are. So "bs=4k then 1m" keeps both values.
  if (length(unique(vapply(json[["jobs"]], json_text, "", "jobname"))) > 1) {
    in_turn <- \(values) paste(rle(values)$values, collapse = " then ")
    global <- vapply(split(global, names(global) %||% character()), in_turn, "")
  }
  settings <- c(global, vapply(job[["job options"]], json_text, ""))
  settings[!duplicated(names(settings), fromLast = TRUE)]
}

fio_numbers <- function(way, jobs) {
  each <- function(...) vapply(jobs, json_number, 0, way, ...)
  # Version 3 went from microseconds to nanoseconds.
  micro <- function(latency, ...) {
    (each(paste0(latency, "_ns"), ...) / 1000) %|% each(latency, ...)
  }
  count <- if (anyNA(each("total_ios"))) each("iops") else each("total_ios")
  c(
    sum(each("bw")),
    sum(each("iops")),
    finite_or_na(sum(micro("lat", "mean") * count) / sum(count)),
    # Percentiles cannot be added up, so this is that of the slowest copy.
    max(micro("clat", "percentile", "99.000000")),
    # With lat_percentiles=1. It includes the time that submitting takes.
    max(micro("lat", "percentile", "99.000000"))
  )
}
