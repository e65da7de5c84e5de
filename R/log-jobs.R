# Divides a log that patterns read into jobs, and finds the jobs that failed.
# Most logs are one job. A log that cron appends to is one job for each night.

# Results that carry their own times, and lie closer together than this many
# seconds, are taken for the steps of one job.
job_gap <- 3600

# A data frame with the line that each job starts `from` and its `time`, for a
# log with no dates on lines of their own. For those, see `split_nights()`.
split_jobs <- function(runs) {
  time <- column_or(runs, "time", utc(NA))
  # A job may print its first metric hours before its second.
  known <- which(!is.na(time) & runs$metric %in% runs$metric[1])
  later <- known[-1][abs(diff(as.double(time[known]))) > job_gap]
  vctrs::data_frame(from = c(1L, runs$.line[later]), time = time[c(1, later)])
}

# Turns the runs of each job that failed into failed rows. If the log is one
# job, its failure is an error, as it is for any other file. `required` has the
# patterns without fields.
fail_jobs <- function(runs, jobs, log, killed, required) {
  job <- findInterval(runs$.line, jobs$from)
  reason <- job_failures(runs, jobs, log, killed, required)
  runs$failure_reason <- NULL
  if (nrow(jobs) == 1 && !is.na(reason)) {
    abort_file("{reason}", "failed")
  }
  if (all(is.na(reason))) {
    return(runs)
  }
  # A job without a result failed in every series of the log.
  series <- vctrs::vec_unique(runs[intersect(series_columns, names(runs))])
  empty <- setdiff(seq_len(nrow(jobs)), job)
  lost_job <- rep(empty, each = nrow(series))
  lost <- vctrs::vec_rep(series, length(empty))
  lost$time <- jobs$time[lost_job]
  lost$.line <- jobs$from[lost_job]
  runs <- as_failed(vctrs::vec_rbind(runs, lost), reason[c(job, lost_job)])
  runs[order(runs$.line), ]
}

# For each job, the sentence that says why it failed, or `NA`.
job_failures <- function(runs, jobs, log, killed, required) {
  first_in_job <- function(line, text) {
    text[match(seq_len(nrow(jobs)), findInterval(line, jobs$from))]
  }
  lacks <- function(line, what) {
    where <- if (nrow(jobs) > 1) sprintf(" of the job from line %d", jobs$from)
    note_if(!has_any(jobs$from, line), paste0("No line", where, " ", what, "."))
  }
  unprinted <- !is.na(runs$failure_reason)
  unfinished <- lapply(required, function(pattern) {
    what <- sprintf("matches \"%s\", so the run failed", pattern$template)
    lacks(matching_lines(log, pattern), what)
  })
  first_known(
    first_in_job(killed, failure_sentence(log[killed])),
    first_in_job(runs$.line[unprinted], runs$failure_reason[unprinted]),
    lacks(runs$.line, "holds a result"),
    Reduce(first_known, unfinished, NA_character_)
  )
}

# Marks the runs that have a `reason` as failed.
as_failed <- function(runs, reason) {
  runs$value <- replace(column_or(runs, "value", NA_real_), !is.na(reason), NA)
  runs$failure <- note_if(!is.na(reason), "failed")
  runs$failure_reason <- unname(reason)
  runs
}

# A job that has only some of the metrics of another was cut off between them.
# `tables` has the runs of each file that patterns read. Returns one failed row
# for each metric that a job lacks, or `NULL`.
lacking_metrics <- function(tables) {
  runs <- plain_tibble(bind_runs(tables))
  warn_fewer_matches(runs)
  warn_extra_matches(runs)
  job <- intersect(c("source", "job", "host"), names(runs))
  job <- vctrs::vec_group_id(runs[job])
  as_set <- \(x) sort(unique(x), method = "radix")
  metrics <- lapply(split(runs$metric, job), as_set)
  sets <- unique(metrics)
  # A job without a result has a row for every metric, so it is no example.
  whole <- unique(metrics[unique(job[!is.na(runs$value)])])
  lacking <- lapply(sets, function(set) {
    larger <- Filter(\(other) length(set) > 0 && all(set %in% other), whole)
    setdiff(unlist(larger), set)
  })
  lacking <- lacking[vctrs::vec_match(unname(metrics), sets)]
  if (all(lengths(lacking) == 0)) {
    return(NULL)
  }
  first <- rep(match(seq_along(lacking), job), lengths(lacking))
  lost <- runs[first, setdiff(names(runs), c("unit", "better", "matches"))]
  lost$metric <- unlist(lacking)
  as_failed(lost, sprintf("No line gives %s.", lost$metric))
}
