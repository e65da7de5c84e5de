# A row whose exit code or job state says that the run failed is no measurement:
# a crash is quick, and would pass for a gain.

exit_code_names <- c(
  "exitcode",
  "exitstatus",
  "exitval",
  "exitvalue",
  "returncode",
  "retcode"
)

# These names have other meanings too, so their values must also fit.
short_code_names <- c("exit", "rc")
success_names <- c("success", "succeeded", "successful", "passed", "completed")
failure_names <- c("failed", "crashed", "timedout")
state_names <- c(
  "state",
  "status",
  "jobstate",
  "jobstatus",
  "runstatus",
  "result",
  "outcome"
)

# Slurm's states (man sacct) and their short codes, and words of other tools.
# sacct cuts a long state short and ends it with "+".
state_patterns <- c(
  succeeded = "completed?|cd|ok|succe(ss|ssful|eded)|pass(ed)?|done|finished",
  failed = paste0(
    "fail(ed|ure)?|f|cancell?ed( by.*|[ by]*\\+)?|ca|time[ _-]?out|to|",
    "timed[ _-]?out|node_fail|nf|boot_fail|bf|deadline|dl|preempted|pr|",
    "out[ _]of[ _]me(mory|\\w*\\+)|oom|special_e\\w*\\+?|killed|crash(ed)?|",
    "abort(ed)?|err(or)?|segfault|step_failed|launch_fa\\w*\\+?"
  ),
  unfinished = paste0(
    "running|r|pending|pd|queued|suspended|s|requeued?\\w*\\+?|rq|resizing|rs|",
    "revoked|rv|completing|cg|configur\\w+\\+?|cf|skip(ped)?|",
    "stopped|signaling|stage_out|resv_del\\w*\\+?|expediting"
  )
)

# Removes the rows of runs that failed or have not ended, and adds them to the
# record of what was left out.
leave_out_failures <- function(runs) {
  left <- split_failures(runs)
  if (is.null(left$skipped)) {
    return(runs)
  }
  announce_failures(left$skipped)
  skipped <- bind_skipped(list(attr(runs, "skipped"), left$skipped))
  structure(left$runs, skipped = skipped)
}

# The `runs` that remain, and a record of those `skipped`, or `NULL`.
split_failures <- function(runs) {
  faults <- find_faults(runs)
  if (is.null(faults)) {
    return(list(runs = runs))
  }
  gone <- vctrs::vec_slice(plain_tibble(runs), faults$row)
  dated <- inherits(gone[["time"]], c("POSIXt", "Date"))
  skipped <- new_skipped(
    as.character(column_or(gone, "source", NA)),
    faults$reason,
    faults$cause,
    as.character(column_or(gone, "phase", NA)),
    if (dated) run_times(gone) else utc(NA),
    gone[setdiff(names(gone), c("source", "phase", "time", "value"))]
  )
  list(runs = runs[-faults$row, , drop = FALSE], skipped = skipped)
}

announce_failures <- function(skipped) {
  failed <- skipped$cause %in% failure_causes
  unfinished <- sum(skipped$cause == "unfinished")
  counts <- c(
    if (any(failed)) "{sum(failed)} measurement{?s} whose run failed",
    if (unfinished > 0) "{unfinished} that had not finished"
  )
  if (!any(failed)) {
    counts <- "{unfinished} run{?s} that had not finished"
  }
  if (any(failed) || unfinished > 0) {
    inform(
      c(
        paste0("Left out ", paste(counts, collapse = ", and "), "."),
        i = if (any(failed)) "In the first: {skipped$reason[failed][1]}"
      ),
      "failed"
    )
  }
}

# The `row`, `cause` and `reason` of each row that is no measurement, or `NULL`.
find_faults <- function(data) {
  outcomes <- outcome_columns(data)
  if (length(outcomes) == 0) {
    return(NULL)
  }
  row <- which(Reduce(`|`, lapply(outcomes, \(x) !is.na(x))))
  if (length(row) == 0) {
    return(NULL)
  }
  cause <- reason <- rep(NA_character_, length(row))
  # A job that is still running has not failed, whatever its exit code shows.
  for (kind in c("unfinished", "failed")) {
    for (name in names(outcomes)) {
      at <- is.na(cause) & outcomes[[name]][row] %in% kind
      cause[at] <- kind
      reason[at] <- on_distinct(data[[name]][row[at]], function(x) {
        sprintf("%s is %s.", name, clean_labels(x))
      })
    }
  }
  list(row = row, cause = cause, reason = reason)
}

# For each column that tells how the runs ended, "failed", "unfinished" or `NA`
# in each row. States come first, as they say more than codes do.
outcome_columns <- function(data) {
  keys <- gsub("[ _.-]", "", lower_ascii(names(data)), useBytes = TRUE)
  named <- c(
    state_names,
    exit_code_names,
    short_code_names,
    success_names,
    failure_names
  )
  at <- order(match(keys, named), na.last = NA)
  outcomes <- lapply(at, \(i) column_outcomes(data[[i]], keys[i]))
  names(outcomes) <- names(data)[at]
  outcomes[lengths(outcomes) > 0]
}

# `NULL` if the values are not what the column's name suggests.
column_outcomes <- function(x, key) {
  if (!is.atomic(x) || !is.null(dim(x))) {
    return(NULL)
  }
  kinds <- row_kinds(list(x))
  text <- lower_ascii(clean_labels(x[kinds$first]))
  given <- !is_blank(text)
  if (!any(given)) {
    return(NULL)
  }
  outcome <- if (key %in% c(success_names, failure_names)) {
    flag_outcomes(text[given], key %in% success_names)
  } else {
    rows <- tabulate(kinds$kind, length(text))[given]
    code_outcomes(text[given], key) %||% state_outcomes(text[given], rows)
  }
  if (!is.null(outcome)) {
    replace(rep(NA_character_, length(text)), given, outcome)[kinds$kind]
  }
}

# A column of 0 and 1 under such a name may be a count, as of tests passed.
flag_outcomes <- function(text, means_success) {
  yes <- text %in% c("true", "yes")
  if (all(yes | text %in% c("false", "no"))) {
    note_if(yes != means_success, "failed")
  }
}

# Slurm writes the exit code and the signal, as in "0:9".
code_outcomes <- function(text, key) {
  if (!all(grepl("^-?\\d{1,10}(:\\d{1,3}|\\.0+)?$", text))) {
    return(NULL)
  }
  zero <- grepl("^[0:.]+$", text)
  # A status of 1 is success to some programs, but 137 is a signal to all.
  signal <- grepl("^(12[4-9]|1[3-9]\\d|25[45]|-\\d+|\\d+:\\d+)$", text)
  fits <- key %in%
    exit_code_names ||
    (key %in% short_code_names && any(zero)) ||
    (key == "status" && any(zero) && any(signal))
  if (fits) note_if(!zero, "failed")
}

# `rows` counts the rows that hold each text.
state_outcomes <- function(text, rows) {
  state <- job_states(text)
  # Alone, "CA" and "PR" are places.
  is_word <- nchar(text) > 2 | text %in% c("ok", "cd")
  ended <- any(is_word & state %in% c("succeeded", "failed"))
  if (ended && sum(rows[!is.na(state)]) >= sum(rows) / 2) {
    replace(state, state %in% "succeeded", NA)
  }
}

# "succeeded", "failed", "unfinished" or `NA`.
job_states <- function(text) {
  text <- lower_ascii(text)
  state <- rep(NA_character_, length(text))
  for (name in names(state_patterns)) {
    pattern <- paste0("^(?:", state_patterns[[name]], ")$")
    state[grepl(pattern, text, perl = TRUE)] <- name
  }
  state
}
