# What fio writes with --output-format=json or json+: see stat.c.
reader_fio <- function() {
  key <- "\"fio version\" *:"
  log_reader(
    "fio",
    "fio",
    key,
    read_fio,
    start = \(log) fio_final(json_documents(key)(log)),
    clue = "\"fio version\""
  )
}

# --status-interval prints the totals so far, again and again. Those reports
# share their start, and only the last is the result.
fio_final <- function(documents) {
  first <- function(key) {
    pattern <- paste0("\"", key, "\" *: (\\d+)")
    vapply(documents, \(log) as.double(log_values(log, pattern)[1]), 0)
  }
  elapsed <- first("elapsed")
  together <- is_true(abs(diff(first("timestamp") - elapsed)) <= 1)
  interim <- together &
    is_true(diff(elapsed) > 0 & first("eta")[-length(elapsed)] > 0)
  # The last of them may be printed in the same second as the result.
  interim <- interim | (together & c(FALSE, interim)[seq_along(interim)])
  documents[!c(interim, FALSE)[seq_along(documents)]]
}

# Options that name things, order the jobs, or only change what is reported.
fio_idle_options <- paste0(
  "^(name|description|filename(_format)?|directory|randseed|stonewall|",
  "wait_for\\w*|startdelay|new_group|group_reporting|unified_rw_reporting|",
  "unlink|write_\\w+_log|log_\\w+|per_job_logs|\\w*percentile\\w*|",
  "significant_figures|disk_util|bwavgtime|iopsavgtime|exec_p\\w+run)$"
)

read_fio <- function(log, options) {
  json <- parse_document(log)
  jobs <- json[["jobs"]] %||% json[["client_stats"]]
  name <- vapply(jobs, json_text, "", "jobname")
  error <- vapply(jobs, json_number, 0, "error")
  failed <- is_true(error != 0)
  if (any(failed)) {
    abort_file(
      "The run failed: job {.val {name[failed][1]}} had error
       {error[failed][1]}.",
      "failed"
    )
  }
  # The copies that `numjobs` or --client start run together, and are added up.
  group <- paste(name, vapply(jobs, json_text, "", "groupid"))
  own <- !name %in% "All clients"
  groups <- split(jobs[own], factor(group[own], unique(group[own])))
  join_runs(lapply(groups, fio_runs, json))
}

fio_runs <- function(jobs, json) {
  settings <- c(jobs[[1]][["job options"]], json[["global options"]])
  settings <- vapply(settings[!duplicated(names(settings))], json_text, "")
  copies <- settings["numjobs"]
  if (log_has(copies, "^\\d+$") && !"group_reporting" %in% names(settings)) {
    if (length(jobs) %% as.double(copies) != 0) {
      abort_file(
        "It has {length(jobs)} of a job's {copies} copies.",
        "truncated"
      )
    }
  }
  work <- settings[!grepl(fio_idle_options, names(settings), perl = TRUE)]
  work <- sort(
    sub("=$", "", sprintf("%s=%s", names(work), work)),
    method = "radix"
  )
  hosts <- stats::na.omit(unique(vapply(jobs, json_text, "", "hostname")))
  ways <- c(Read = "read", Write = "write", Trim = "trim", Mixed = "mixed")
  new_runs(
    "fio",
    paste(
      rep(names(ways), each = 4),
      c("Bandwidth", "IOPS", "Latency", "99th Percentile Latency")
    ),
    positive_or_na(c(vapply(ways, fio_figures, double(4), jobs))),
    rep(c("KiB/s", "IOPS", "us", "us"), length(ways)),
    config = describe(
      json_text(jobs[[1]], "jobname"),
      if (length(work) > 0) paste(work, collapse = " ")
    ),
    nodes = unless_usual(length(hosts), 0),
    time = utc(json_number(json, "timestamp")),
    version = sub("^fio-", "", json_text(json, "fio version")),
    directory = unname(settings["directory"] %|% dirname(settings["filename"])),
    host = only_host(hosts[1], length(hosts))
  )
}

fio_figures <- function(way, jobs) {
  each <- function(...) vapply(jobs, json_number, 0, way, ...)
  # Version 3 went from microseconds to nanoseconds.
  micro <- function(kind, ...) {
    (each(paste0(kind, "_ns"), ...) / 1000) %|% each(kind, ...)
  }
  count <- if (anyNA(each("total_ios"))) each("iops") else each("total_ios")
  c(
    sum(each("bw")),
    sum(each("iops")),
    finite_or_na(sum(micro("lat", "mean") * count) / sum(count)),
    # Percentiles cannot be added up, so this is that of the slowest copy.
    max(micro("clat", "percentile", "99.000000"))
  )
}
