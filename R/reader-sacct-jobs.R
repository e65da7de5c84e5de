# Picks the jobs out of sacct's rows, and marks those that are COMPLETED but are
# no whole, sound run. The other states speak for themselves.

# The `data` and `line` of the rows that are jobs, and not their steps.
sacct_jobs <- function(rows, options) {
  step <- is_sacct_step(rows$data, length(rows$line))
  if (all(step)) {
    abort_sacct("It has no jobs{if (any(step)) ', only their steps' else ''}.")
  }
  at <- which(!step)
  jobs <- list(data = lapply(rows$data, `[`, at), line = rows$line[at])
  if (is.null(jobs$data[["State"]])) {
    warn(
      c(
        "Without the field State, a job that timed out or still runs cannot be
         told from one that completed.",
        i = "Run {.code {sacct_command}}."
      ),
      "column"
    )
    return(jobs)
  }
  state <- on_distinct(jobs$data$State, \(x) job_states(trim(x)))
  place <- list(word = "line", at = jobs$line, column = "State")
  problem <- "is not the state of a job."
  refuse_cells(jobs$data$State, is.na(state), place, problem)
  if (all(state == "unfinished")) {
    abort_file("None of its jobs has finished.", "unfinished")
  }
  crashed <- crashed_jobs(rows, step, options)
  # The steps of a job that someone cancelled are killed with it. So only a job
  # that seems to have succeeded is judged by its steps.
  crashed <- crashed[state[crashed$job] == "succeeded", ]
  spoilt <- spoilt_parts(jobs, crashed$job, state)
  marks <- vctrs::vec_rbind(crashed, partial_jobs(jobs$data), spoilt)
  marks <- marks[!duplicated(marks$job), ]
  if (nrow(marks) > 0) {
    none <- rep(NA_character_, length(jobs$line))
    jobs$data$failure <- replace(none, marks$job, marks$cause)
    jobs$data$failure_reason <- replace(none, marks$job, marks$reason)
  }
  jobs
}

# A step's id has a dot, as "12.batch" and "12.0" have. It may have lost that:
# sacct cuts a long id to "31415926_10+", and a spreadsheet saves 12.0 as 12.
is_sacct_step <- function(data, n) {
  id <- sacct_id(data)
  if (is.null(id)) {
    return(looks_like_step(data, seq_len(n), "-X"))
  }
  step <- grepl(".", id, fixed = TRUE)
  open <- which(!step)
  open <- open[endsWith(id[open], "+") | duplicated(id[open])]
  replace(step, open, looks_like_step(data, open, "-P"))
}

# Whether each of the `rows` is a step, by the fields that only jobs or only
# steps have. `remedy` is the option of sacct that would make this certain.
looks_like_step <- function(data, rows, remedy) {
  blank <- \(x) is.na(x[rows]) | x[rows] == ""
  of_jobs <- first_field(data, sacct_fields$user, "Partition", "Timelimit")
  if (!is.null(of_jobs)) {
    return(blank(of_jobs))
  }
  if (!is.null(data[["NTasks"]])) {
    return(!blank(data$NTasks))
  }
  step <- rows %in% which(data[["JobName"]] %in% c("batch", "extern"))
  if (any(step)) {
    warn(
      c(
        "Without a whole JobID, the steps of srun cannot be told from jobs.",
        i = "Give sacct the option {.code {remedy}}."
      ),
      "pooling"
    )
  }
  step
}

# A script that goes on after srun has failed ends as COMPLETED, and early.
# For each step that ended badly, returns its `job`'s position among the jobs,
# a `cause` and a `reason`.
crashed_jobs <- function(rows, step, options) {
  data <- rows$data
  # A job's steps follow it.
  job <- cumsum(!step)
  code <- data[["ExitCode"]] %||% factor(character(length(step)))
  bad_state <- "^(FAILED|OUT_OF_ME|NODE_FAIL|TIMEOUT|DEADLINE|CANCELLED)"
  is_bad <- field_matches(data$State, bad_state) | field_matches(code, "[1-9]")
  suspect <- which(step & is_bad)
  # The step "extern" only tracks processes that the job did not start.
  name <- paste(sacct_id(data)[suspect], data[["JobName"]][suspect])
  is_extern <- grepl("\\.ext| extern$", name)
  suspect <- suspect[job[suspect] > 0 & !is_extern]

  # Slurm records any step that a signal killed as CANCELLED, with an ExitCode
  # such as 0:11: see as_mysql_job.c. With 0:0, no signal reached the program.
  cancelled <- suspect[field_matches(data$State[suspect], "^CANCELLED")]
  unharmed <- cancelled[field_matches(code[cancelled], "^0+:0+$")]
  # SIGHUP, SIGINT and SIGTERM ask a program to stop. When scancel or srun asks
  # for SIGKILL, Slurm notes who did, as in "CANCELLED by 1001": see stepmgr.c.
  # Any other SIGKILL is a crash, such as one for lack of memory.
  is_asked <- field_matches(code[cancelled], "^(0+:(0?[12]|15))?$")
  is_killed <- field_matches(code[cancelled], "^0+:0?9$")
  is_bare <- field_matches(data$State[cancelled], "^CANCELLED$")
  stopped <- cancelled[is_asked | (is_killed & !is_bare)]
  monitors <- stopped_monitors(rows, step, stopped, options)

  bad <- setdiff(suspect, c(unharmed, monitors))
  ending <- join_config(
    paste("State", data$State[bad], recycle0 = TRUE),
    phrase("ExitCode %s", unless_usual(as.character(code[bad]), ""))
  )
  reason <- sprintf("Its step on line %d has %s.", rows$line[bad], ending)
  vctrs::data_frame(job = job[bad], cause = "failed", reason = reason)
}

# Times are whole seconds, so two of them may add up to this much more than they
# took.
sacct_rounding_seconds <- 2

# A script may leave a monitor such as vmstat in the background, and stopping
# that is no crash. Returns those of the `stopped` steps that got SIGTERM as
# their job ended, or ran beside a completed step with at least as many CPUs.
# A large step that is stopped beside a small one is the application.
stopped_monitors <- function(rows, step, stopped, options) {
  if (length(stopped) == 0 || is.null(sacct_id(rows$data))) {
    return(integer())
  }
  job <- cumsum(!step)
  whole <- whole_jobs(lapply(rows$data, `[`, which(!step)))
  at <- which(job %in% which(whole %in% whole[job[stopped]]))
  data <- lapply(rows$data, `[`, at)
  place <- list(word = "line", at = rows$line[at])
  seconds <- as.double(sacct_elapsed(data, place, options))
  cpus <- sacct_cpus(data)
  # The row of each step's job, whose time is that of its script.
  own <- match(job[at], job[at])
  # Without the field Start, a step may have begun at any time that lets it fit
  # in its job, and only what holds for all those times counts.
  start <- as.double(sacct_times(data, "Start", place, options) %||% NA)
  start <- start - start[own]
  latest_start <- start %|% (seconds[own] - seconds)
  earliest_end <- (start %|% 0) + seconds

  at_end <- field_matches(data[["ExitCode"]] %||% "", ":15$") &
    earliest_end >= seconds[own] - sacct_rounding_seconds
  stopped <- match(stopped, at)
  is_done <- field_matches(data$State, "^COMPL")
  is_work <- is_done & grepl("\\.\\d", sacct_id(data))
  work <- which(is_work)
  work <- split(work, whole[job[at[work]]])
  work <- work[as.character(whole[job[at[stopped]]])]
  # Each stopped step `a` is set against each completed step `b` of its job.
  a <- rep(stopped, lengths(work))
  b <- unlist(work, use.names = FALSE)
  reach <- \(a, b) pmin(seconds[a], earliest_end[a] - latest_start[b])
  overlap <- pmin(reach(a, b), reach(b, a))
  beside <- a[which(overlap > sacct_rounding_seconds & cpus[b] >= cpus[a])]
  # A script may end at once when its application is killed, as in "srun ./app;
  # echo done". The job's largest step is taken for that, if someone cancelled
  # it or no other step did the work. On one node, the script has as many CPUs.
  largest <- \(steps) group_max(cpus * steps, own, length(own))[own]
  script <- largest(is_done & grepl(".bat", sacct_id(data), fixed = TRUE))
  is_app <- ifelse(
    field_matches(data$State, " by "),
    cpus >= pmax(script, 2, largest(is_work)),
    cpus > script & !seq_along(at) %in% a
  )
  at[intersect(stopped, c(which(at_end & !is_true(is_app)), beside))]
}

# A number for each job, which the parts of a heterogeneous job share, such as
# "12+0" and "12+1".
whole_jobs <- function(data) {
  id <- as.character(sacct_id(data))
  parts <- grep("^\\d+\\+\\d+$", id, perl = TRUE)
  name <- paste(sub("\\+.*", "", id[parts]), data[["Cluster"]][parts])
  replace(seq_along(id), parts, parts[match(name, name)])
}

# The parts of a heterogeneous job work together, so a crash in one ends the
# others early. Returns those others, in the form that `crashed_jobs()` gives.
spoilt_parts <- function(jobs, crashed, state) {
  whole <- whole_jobs(jobs$data)
  parts <- which(vctrs::vec_duplicate_detect(whole))
  faults <- find_faults(lapply(jobs$data, `[`, parts))
  faults$row <- parts[faults$row]
  failed <- c(crashed, faults$row[faults$cause == "failed"])
  ended <- c(failed, faults$row[faults$cause == "cancelled"])
  first <- ended[match(whole[parts], whole[ended])]
  spoilt <- !is.na(first) & !parts %in% failed & state[parts] == "succeeded"
  first <- first[spoilt]
  cause <- as.character(ifelse(first %in% failed, "failed", "cancelled"))
  reason <- sprintf("Its part on line %d ended early.", jobs$line[first])
  vctrs::data_frame(job = parts[spoilt], cause = cause, reason = reason)
}

# A job that was requeued or resized has a row for each part, and its last part
# may look like a very quick run. sacct lists the earlier parts with -D, and
# counts them in the field Restarts. Returns the parts that did not fail, in the
# form that `crashed_jobs()` gives.
partial_jobs <- function(data) {
  has_state <- \(regex, at) field_matches(data$State[at], regex)
  interrupted <- "^(REQUEUE|RESIZ|PREEMPT|NODE_F)"
  id <- sacct_id(data) %||% character()
  open <- id[field_matches(data$State, paste0(interrupted, "|^RUNNING"))]
  # Ids that sacct cut short may belong to different jobs.
  open <- open[which(!endsWith(open, "+"))]
  at <- if (length(open) > 0) which(id %in% open) else integer()
  # Two clusters may use the same id.
  job <- paste(id[at], data[["Cluster"]][at])
  goes_on <- duplicated(job, fromLast = TRUE)
  in_parts <- job %in% job[goes_on & has_state(interrupted, at)]
  restarted <- which(field_matches(data[["Restarts"]] %||% "", "^[1-9]"))
  parts <- c(at[in_parts], restarted)
  earlier <- at[goes_on & has_state("^(REQUEUE|RESIZ|PREEMPT)", at)]
  parts <- c(parts[has_state("^COMPLETED", parts)], earlier)
  # In dumps that were joined, a job may be running in one and over in the next.
  outdated <- at[goes_on & has_state("^RUNNING", at)]
  reasons <- c(
    "The job was requeued or resized, so this is only a part of its time.",
    "The job was still running, and a later line has more of its time."
  )
  reason <- rep(reasons, c(length(parts), length(outdated)))
  parts <- c(parts, outdated)
  vctrs::data_frame(job = parts, cause = "partial", reason = reason)
}
