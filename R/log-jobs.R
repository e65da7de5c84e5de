# Divides a log that patterns read into jobs, and finds the jobs that failed.
# Most logs are one job. A log that cron appends to is one job for each night.

# Results that carry their own times, and lie closer together than this many
# seconds, are taken for the steps of one job.
job_gap <- 3600

# A data frame with the line that each job starts `from` and its `time`.
# `context` has the rows of the patterns without `{value}`. `killed` has the
# lines that say a job was killed, and `ranks` may have each line's MPI rank.
split_jobs <- function(runs, context, killed, ranks = NULL) {
  dated <- Find(\(rows) !is.null(rows[["time"]]), context)
  if (!is.null(dated)) {
    lines <- runs$.line
    # The ranks of one job print slightly different times, so one has the say.
    rank <- intersect(ranks[lines], ranks[dated$.line])
    if (length(rank) > 1) {
      own <- dated$time[ranks[dated$.line] %in% rank[1]]
      dated$time <- nearest_times(dated$time, ranks[dated$.line], own)
      lines <- lines[ranks[lines] %in% rank[1]]
    }
    return(jobs_between_dates(dated, lines, killed))
  }
  time <- column_or(runs, "time", utc(NA))
  # A job may print its first metric hours before its second.
  known <- which(!is.na(time) & runs$metric %in% runs$metric[1])
  later <- known[-1][abs(diff(as.double(time[known]))) > job_gap]
  vctrs::data_frame(from = c(1L, runs$.line[later]), time = time[c(1, later)])
}

# Replaces each `time` by the nearest of `others`, if that may be its job's. Of
# one `rank`'s times only the closest may, since jobs can be minutes apart.
nearest_times <- function(time, rank, others) {
  others <- sort(as.double(others))
  between <- others[-1] - diff(others) / 2
  nearest <- others[findInterval(as.double(time), between) + 1]
  gap <- abs(nearest - as.double(time))
  is_closest <- rank_within(group_ids(rank, nearest), gap) == 1
  at <- which(gap <= job_gap & is_closest)
  replace(time, at, utc(nearest[at]))
}

# Each new time in lines such as "Date: {time}" starts a job, or ends one.
jobs_between_dates <- function(dated, run_lines, killed_lines) {
  closes <- closes_runs(dated$.line, run_lines)
  dated <- dated[!duplicated(dated$time, fromLast = closes), ]
  starts <- if (closes) utils::head(dated$.line, -1) + 1L else dated$.line[-1]
  jobs <- vctrs::data_frame(from = c(1L, starts), time = dated$time)
  has_runs <- seq_len(nrow(jobs)) %in% findInterval(run_lines, jobs$from)
  has_crash <- seq_len(nrow(jobs)) %in% findInterval(killed_lines, jobs$from)
  # A script that prints the date before and after each run leaves every other
  # part empty. An empty part is a lost run only where most parts have one.
  if (mean(has_runs) <= 0.5 || !any(has_runs & following(has_runs, FALSE))) {
    if (sum(has_runs) > 1 && sum(!has_runs) > sum(has_runs) + 1) {
      inform(
        "No result follows {sum(!has_runs)} of the {nrow(jobs)} times in the
         log. They are not counted as failed runs.",
        "missing"
      )
    }
    # A crash is a job of its own, unless it stands just after a run's closing
    # date. Where all the other parts have runs, there are no closing dates.
    has_no_closing <- sum(has_runs) > 1 && all(has_runs | has_crash)
    is_lost <- has_crash & (has_no_closing | !previous(has_runs, FALSE))
    jobs <- jobs[has_runs | is_lost, ]
  }
  jobs$from[1] <- 1L
  jobs
}

# Whether lines such as "Finished at {time}" follow the runs that they describe.
# They do if the log has a run above the first of them and none below the last.
closes_runs <- function(context_lines, run_lines) {
  min(run_lines) < min(context_lines) && max(run_lines) < max(context_lines)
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
    found <- seq_len(nrow(jobs)) %in% findInterval(line, jobs$from)
    where <- if (nrow(jobs) > 1) sprintf(" of the job from line %d", jobs$from)
    note_if(!found, "%s", paste0("No line", where, " ", what, "."))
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
  metrics <- lapply(split(runs$metric, job), \(x) {
    sort(unique(x), method = "radix")
  })
  sets <- unique(metrics)
  lacking <- lapply(sets, function(set) {
    larger <- Filter(\(other) length(set) > 0 && all(set %in% other), sets)
    setdiff(unlist(larger), set)
  })
  lacking <- lacking[vctrs::vec_match(unname(metrics), sets)]
  if (all(lengths(lacking) == 0)) {
    return(NULL)
  }
  first <- rep(match(seq_along(lacking), job), lengths(lacking))
  of_job <- setdiff(names(runs), c("unit", "better", "matches"))
  lost <- runs[first, of_job]
  lost$metric <- unlist(lacking)
  as_failed(lost, sprintf("No line gives %s.", lost$metric))
}
