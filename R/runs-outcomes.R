# Finds the columns of a table that say how each run ended, such as an exit code
# or a job state.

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
# fmt: skip
state_names <- c(
  "state", "status", "jobstate", "jobstatus", "runstatus", "result", "outcome"
)

any_code_names <- c(exit_code_names, short_code_names)
outcome_names <- c(state_names, any_code_names, success_names, failure_names)

yes_words <- c("true", "t", "yes", "y")

# Slurm's states (man sacct) and their short codes, and words of other tools.
# sacct cuts a long state short and ends it with "+".
state_regexes <- c(
  succeeded = "completed?|cd|ok|succe(ss|ssful|eded)|pass(ed)?|done|finished",
  failed = paste0(
    "fail(ed|ure)?|f|time[ _-]?out|to|",
    "timed[ _-]?out|node_fail|nf|boot_fail|bf|deadline|dl|preempted|pr|",
    "out[ _]of[ _]me(mory|\\w*\\+)|oom|special_e\\w*\\+?|killed|crash(ed)?|",
    "abort(ed)?|err(or)?|segfault|step_failed|launch_fa\\w*\\+?"
  ),
  cancelled = "cancell?ed( by.*|[ by]*\\+)?|ca",
  unfinished = paste0(
    "running|r|pending|pd|queued|suspended|s|requeued?\\w*\\+?|rq|resizing|rs|",
    "revoked|rv|completing|cg|configur\\w+\\+?|cf|skip(ped)?|",
    "stopped|signaling|stage_out|resv_del\\w*\\+?|expediting"
  )
)

# The `row`, `cause` and `reason` of each row that is no measurement, or `NULL`.
# `weight` is the count of runs that each row stands for, if that is not one.
find_faults <- function(data, weight = NULL) {
  outcomes <- outcome_columns(data, weight)
  row <- which(Reduce(`|`, lapply(outcomes, \(x) !is.na(x)), FALSE))
  if (length(row) == 0) {
    return(NULL)
  }
  cause <- reason <- rep(NA_character_, length(row))
  # A job that is still running has not failed, whatever its exit code shows.
  for (outcome in c("unfinished", "failed")) {
    for (name in names(outcomes)) {
      at <- is.na(cause) & outcomes[[name]][row] %in% outcome
      cause[at] <- outcome
      explain <- \(x) sprintf("%s is %s.", name, clean_labels(x))
      reason[at] <- on_distinct(data[[name]][row[at]], explain)
    }
  }
  # When the system kills a job, Slurm writes "CANCELLED" with no "by" and the
  # signal 9. That is a crash. Any other cancelled job was stopped by someone.
  any_cell <- function(regex) {
    cells <- lapply(data[names(outcomes)], \(x) lower_ascii(trim(x[row])))
    Reduce(`|`, lapply(cells, grepl, pattern = paste0("^(", regex, ")$")))
  }
  cause[any_cell(state_regexes[["cancelled"]])] <- "cancelled"
  cause[any_cell("cancell?ed") & any_cell("\\d+:9")] <- "failed"
  list(row = row, cause = cause, reason = reason)
}

# For each column that tells how the runs ended, "failed", "unfinished" or `NA`
# in each row. A cancelled job is unfinished here. States come first, as they
# say more than codes do.
outcome_columns <- function(data, weight = NULL) {
  at <- order(match(outcome_key(names(data)), outcome_names), na.last = NA)
  if (length(at) == 0) {
    return(list())
  }
  outcomes <- Map(column_outcomes, data[at], names(data)[at], list(weight))
  outcomes <- outcomes[lengths(outcomes) > 0]
  for (name in names(outcomes)[!is.na(benchmark_of(names(outcomes)))]) {
    measured <- on_distinct(as.character(data[["metric"]]), benchmark_of)
    outcomes[[name]][which(measured != benchmark_of(name))] <- NA
  }
  outcomes
}

# SuperBench has a column for each metric of each benchmark, such as
# "gemm/tflops". Its "disk/return_code" says nothing of that one.
benchmark_of <- function(names) {
  capture(names, "^(?<benchmark>[\\w:.-]{3,})/\\w\\w")$benchmark
}

# "Exit code", "exit_code" and "ExitCode" are all "exitcode".
heading_keys <- function(names) {
  gsub("[ _.-]", "", lower_ascii(names), useBytes = TRUE)
}

# A column with more distinct values than this holds something else than states.
most_outcomes <- 1000

# A heading such as "experiment_status" or "solver_exit_code" counts as its end.
outcome_key <- function(names) {
  endings <- paste(c(exit_code_names, "status"), collapse = "|")
  regex <- paste0("^.*?(", endings, ")$")
  sub(regex, "\\1", heading_keys(names), perl = TRUE, useBytes = TRUE)
}

# `NULL` unless the column says how the runs ended. `name` is its heading.
column_outcomes <- function(x, name, weight) {
  distinct <- if (is.atomic(x) && is.null(dim(x))) distinct_rows(list(x))
  if (is.null(distinct) || length(distinct$first) > most_outcomes) {
    return(NULL)
  }
  text <- lower_ascii(clean_labels(x[distinct$first]))
  given <- !is_blank(text)
  if (!any(given)) {
    return(NULL)
  }
  key <- outcome_key(name)
  outcome <- if (key %in% c(success_names, failure_names)) {
    # SQLite and some spreadsheets save TRUE as 1. Larger numbers show that the
    # column is a count, such as that of the tests that passed.
    yes <- text[given] %in% c(yes_words, "1", "1.0")
    no <- text[given] %in% c("false", "f", "no", "n", "0", "0.0")
    if (all(yes | no)) note_if(yes != (key %in% success_names), "failed")
  } else {
    rows <- group_sum(weight %||% rep(1, length(x)), distinct$id, length(text))
    # In `status`, one "failed" shows that a word that we do not know, such as
    # "valid", is a success. In `cache_status`, it does not.
    is_bad <- says_failed(text) | (key == "state" & spells_failure(text))
    is_state <- heading_keys(name) %in% state_names && any(is_bad)
    code_outcomes(text[given], key) %||%
      state_outcomes(text[given], rows[given], is_state)
  }
  if (!is.null(outcome)) {
    replace(rep(NA_character_, length(text)), given, outcome)[distinct$id]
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
  fits <- (key %in% exit_code_names) ||
    (key %in% short_code_names && any(zero)) ||
    (key == "status" && any(zero) && any(signal))
  if (fits) note_if(!zero, "failed")
}

# `rows` counts the rows that hold each text.
state_outcomes <- function(text, rows, is_state) {
  state <- job_states(text)
  # Alone, "CA" and "PR" are places.
  is_word <- nchar(text) > 2 | text %in% c("ok", "cd")
  ended <- any(is_word & state %in% c("succeeded", "failed", "cancelled"))
  if (is_state || (ended && sum(rows[!is.na(state)]) >= sum(rows) / 2)) {
    state[state %in% "cancelled"] <- "unfinished"
    replace(state, state %in% "succeeded", NA)
  }
}

# "succeeded", "failed", "cancelled", "unfinished" or `NA`.
job_states <- function(text) {
  text <- lower_ascii(text)
  state <- rep(NA_character_, length(text))
  for (name in names(state_regexes)) {
    regex <- paste0("^(?:", state_regexes[[name]], ")$")
    state[grepl(regex, text, perl = TRUE)] <- name
  }
  state
}

says_failed <- function(text) {
  nchar(text) > 2 & job_states(text) %in% "failed"
}

# Which of a column's distinct cells, in lower case, spell out that a run did
# not succeed. Words of one or two letters, such as "F", could mean anything.
# "error" is also a level of logging and "deadline" a scheduler, so such words
# count only beside "ok", or where every cell is a state. A word that every run
# has, such as "skip", is more likely a setting.
spells_failure <- function(text) {
  state <- job_states(text)
  is_vague <- (text %in% c("err", "error", "deadline")) |
    (state %in% "unfinished" & !startsWith(text, "skip"))
  are_states <- "succeeded" %in% state || all(!is.na(state) | is_blank(text))
  is_true(state != "succeeded" & nchar(text) > 2) &
    (are_states | !is_vague) &
    (length(text) > 1 | grepl("^(fail|crash)", text))
}

failure_heading_regex <- paste0(
  "^(is|has|had)?(err(or)?|errored|fail(ed|ure)?|crash(ed)?|timed?out|killed|",
  "aborted|skipped|invalid|oom)(original)?$"
)

may_mark_failure <- function(x, name) {
  is_flag <- grepl(failure_heading_regex, heading_keys(name))
  is_text <- is.character(x) || is.factor(x) || heading_keys(name) == "status"
  is.atomic(x) && is.null(dim(x)) && (is_flag || is_text)
}

# Which cells of the column `x` hint at a run that failed, where nothing says
# for sure that the column is about that. `name` is its heading. The attribute
# `role` has the heading under which they would count as failed.
marks_failure <- function(x, name) {
  if (!may_mark_failure(x, name)) {
    return(FALSE)
  }
  distinct <- distinct_rows(list(x))
  # Ids and checksums are many, and slow to read, so they count as one word.
  cells <- as.character(x[distinct$first])
  cells[grepl("^\\S*\\d\\S+$", cells, perl = TRUE, useBytes = TRUE)] <- "id"
  text <- lower_ascii(clean_labels(unique(cells)))
  is_flag <- grepl(failure_heading_regex, heading_keys(name))
  # An `error` of 1 beside one of 0.3 is a measurement.
  is_binary <- all(text %in% c("0", "1", NA))
  # Programs differ in whether 0 or 1 is success, so the rarer one is marked.
  side <- c(true = "1", false = "0")[text] %|% text
  if (heading_keys(name) == "status" && setequal(side[!is.na(side)], 0:1)) {
    is_one <- (side %in% "1")[match(cells, unique(cells))][distinct$id]
    is_rare <- is_one == (2 * sum(is_one) <= sum(!is.na(x)))
    return(structure(is_rare & !is.na(x), role = c("failed", "success")))
  }
  is_yes <- is_flag & text %in% c(yes_words, if (is_binary) "1")
  is_bad <- outcome_key(name) == "status" & says_failed(text)
  marks <- (is_yes | is_bad | spells_failure(text))[match(cells, unique(cells))]
  structure(marks[distinct$id], role = if (any(is_yes)) "failed" else "state")
}
