# Slurm's accounting, as sacct prints it. Each completed job is a run.

reader_sacct <- function() {
  new_reader("sacct", is_sacct, read_sacct, verbatim = TRUE)
}

sacct_command <- paste0(
  "sacct -aP -S 2026-01-01 -o ",
  "JobID,JobName,User,NNodes,NCPUS,NodeList,Start,Elapsed,State"
)

# A row of `sacct -nP`: a job's number, and then a time and a state.
sacct_bare_row <- paste0(
  "\\A(?=\\d[][\\w+.,-]*+\\|)(?=.*\\|(?:\\d+-)?\\d\\d:\\d\\d:\\d\\d\\b)",
  ".*\\|(?:COMPLETED|FAILED|TIMEOUT|CANCELLED|RUNNING|PENDING)\\b"
)

# Whatever its other fields, a dump that can be of use has one of these.
sacct_clues <- c("JobID", "JobName", "Elapsed", "State", "ExitCode", "|")

is_sacct <- function(file) {
  if (!holds_any(file$start_text, sacct_clues)) {
    return(FALSE)
  }
  has <- \(pattern) {
    grepl(pattern, file$start_text, perl = TRUE, useBytes = TRUE)
  }
  header <- sacct_header(file$start_text)
  if (is.null(header)) {
    return(has(sacct_bare_row))
  }
  # People borrow sacct's headings for tables of their own, where State may hold
  # the phase. A spreadsheet may have quoted the cells.
  states <- "\\b(COMPLET|FAILED|TIMEOUT|CANCEL|RUNNING|PENDING|NODE_F|OUT_OF)"
  resaved <- isTRUE(header$delimiter %in% c(",", ";", "\t")) &&
    has('(?m)(^|[,;\t])"')
  !resaved && (!"State" %in% header$names || has(states))
}

read_sacct <- function(file, options) {
  header <- sacct_header(file$start_text)
  if (is.null(header)) {
    abort_sacct("It has no header that names sacct's fields.")
  }
  jobs <- sacct_jobs(sacct_rows(file, header))
  data <- jobs$data
  place <- list(word = "line", at = jobs$line)
  check_sacct_states(data, place)
  announce_sacct(data, header)

  own <- list(
    config = sacct_config(data),
    nodes = sacct_nodes(data),
    time = sacct_time(data, place, options),
    job = sacct_job(data),
    Elapsed = sacct_elapsed(data, place, options)
  )
  own <- own[lengths(own) > 0]
  roles <- c(system = "Cluster", app = "JobName", value = "Elapsed")
  roles <- c(roles, rlang::set_names(setdiff(names(own), "Elapsed")))
  data[names(own)] <- own
  data$node_hours <- if (!is.null(own$nodes)) {
    own$nodes * as.double(own$Elapsed) / 3600
  }
  data$host <- sacct_host(data[["NodeList"]])
  names(data)[names(data) == "User"] <- "user"

  # What our own columns already say is dropped, unless `columns` asks for it.
  said <- c(
    "NNodes",
    "AllocNodes",
    "Start",
    "JobID",
    "ElapsedRaw",
    "CPUTime",
    "CPUTimeRAW"
  )
  data[said[!name_key(said) %in% name_key(options$columns)]] <- NULL
  roles <- roles[
    roles %in% names(data) & !names(roles) %in% names(options$columns)
  ]
  unused <- setdiff(run_columns, names(c(roles, options$columns)))
  options$columns <- c(options$columns, roles, rlang::rep_named(unused, NA))
  options$no_totals <- TRUE
  text_labels(standardise_runs(data, place, options))
}

abort_sacct <- function(problem, env = caller_env()) {
  abort_file(c(problem, i = "Run {.code {sacct_command}}."), "column", env)
}

# The rows that are jobs, not steps.
sacct_jobs <- function(rows) {
  data <- rows$data
  id <- data[["JobID"]] %||% data[["JobIDRaw"]]
  step <- if (is.null(id)) FALSE else grepl(".", id, fixed = TRUE)
  unclear <- if (is.null(id)) TRUE else endsWith(id, "+") & !step
  if (any(unclear)) {
    step <- step | (unclear & looks_like_step(data, length(rows$line)))
  }
  if (all(step)) {
    abort_sacct("It has no jobs{if (any(step)) ', only their steps' else ''}.")
  }
  if (any(step)) {
    if (!is.null(data[["State"]])) {
      data$State <- with_step_failures(data$State, step, id)
    }
    data <- lapply(data, `[`, which(!step))
  }
  # Without the steps, this is the highest of their exit codes.
  failed <- grepl("^[1-9]", data[["DerivedExitCode"]])
  if (any(failed) && !is.null(data[["State"]])) {
    data$State <- mark_step_failures(data$State, which(failed))
  }
  list(data = data, line = rows$line[!step])
}

# Where JobID is absent or cut short. sacct leaves these fields empty in a step.
looks_like_step <- function(data, n) {
  of_jobs <- intersect(c("User", "UID", "Partition", "Timelimit"), names(data))
  blank <- \(x) is.na(x) | x == ""
  if (length(of_jobs) > 0) {
    return(blank(data[[of_jobs[1]]]))
  }
  if (!is.null(data[["NTasks"]])) {
    return(!blank(data$NTasks))
  }
  step <- (data[["JobName"]] %||% character(n)) %in% c("batch", "extern")
  if (any(step)) {
    warn(
      c(
        "Without a whole JobID, the steps of srun cannot be told from jobs.",
        i = "Give sacct the option {.code -X}, which leaves steps out."
      ),
      "pooling"
    )
  }
  step
}

# A script that goes on after srun has failed ends as COMPLETED, and early.
with_step_failures <- function(state, step, id) {
  crashed <- c("FAILED", "OUT_OF_MEMORY", "OUT_OF_ME+", "NODE_FAIL")
  failed <- which(step & on_distinct(state, \(x) x %in% crashed))
  # The step "extern" only tracks processes that the job did not start.
  failed <- setdiff(failed, failed[grep(".ext", id[failed], fixed = TRUE)])
  # A job's steps follow it.
  mark_step_failures(state, which(!step)[cumsum(!step)[failed]])
}

mark_step_failures <- function(state, job) {
  job <- job[state[job] %in% "COMPLETED"]
  if (length(job) > 0) {
    state <- replace(as.character(state), job, "STEP_FAILED")
  }
  state
}

check_sacct_states <- function(data, place) {
  if (is.null(data[["State"]])) {
    warn(
      c(
        "Without the field State, a job that timed out or still runs cannot be
         told from one that completed.",
        i = "Run {.code {sacct_command}}."
      ),
      "column"
    )
    return()
  }
  state <- on_distinct(data$State, \(x) job_states(trim(x)))
  if (anyNA(state)) {
    problem <- "is not the state of a job."
    abort_cells(data$State, is.na(state), c(place, column = "State"), problem)
  }
  if (all(state == "unfinished")) {
    abort_file("None of its jobs has finished.", "unfinished")
  }
}

announce_sacct <- function(data, header) {
  inform(
    "Jobs of one name may do different work. A change in their times need not be
     the machine's.",
    "pooling"
  )
  lacking <- c(
    if (is.null(data[["JobName"]])) "JobName",
    if (is.null(data[["User"]]) && is.null(data[["UID"]])) "User"
  )
  if (length(lacking) > 0) {
    inform(
      "Without {.field {lacking}}, unlike jobs may share a series.",
      "pooling"
    )
  }
  names <- unlist(lapply(data[names(data) %in% c("JobName", "User")], unique))
  if (!is.null(header$rule) && any(endsWith(names %||% "", "+"))) {
    warn(
      c(
        "sacct cut names short, as in {.val {names[endsWith(names, '+')][1]}},
         so unlike jobs may share a series.",
        i = "Give it the option {.code -P}."
      ),
      "pooling"
    )
  }
}

first_field <- function(data, ...) {
  data[intersect(c(...), names(data))][1][[1]]
}

# One name from two users, or on other numbers of CPUs, is other work.
sacct_config <- function(data) {
  parts <- list(
    `user %s` = first_field(data, "User", "UID"),
    `%s CPUs` = first_field(data, "NCPUS", "AllocCPUS")
  )
  parts <- parts[lengths(parts) > 0]
  if (length(parts) == 0) {
    return(NULL)
  }
  kinds <- row_kinds(parts)
  text <- Map(
    function(x, format) {
      x <- clean_labels(x[kinds$first])
      # A job that never started has no CPUs.
      replace(
        sprintf(format, x),
        is.na(x) | (x == "0" & format == "%s CPUs"),
        NA
      )
    },
    parts,
    names(parts)
  )
  full_labels(vctrs::new_data_frame(text), NA)[kinds$kind]
}

sacct_nodes <- function(data) {
  count <- first_field(data, "NNodes", "AllocNodes")
  if (is.null(count) && !is.null(data[["AllocTRES"]])) {
    count <- on_distinct(data$AllocTRES, \(x) {
      capture(x, "\\bnode=(?<n>[\\d.K]+)")$n
    })
  }
  if (is.null(count)) {
    return(
      if (!is.null(data[["NodeList"]])) {
        on_distinct(data$NodeList, hostlist_size)
      }
    )
  }
  on_distinct(count, function(text) {
    # Some versions write 1,536 nodes as 1.50K.
    parts <- capture(trim(text), "^(?<n>\\d+(?:\\.\\d+)?)(?<kilo>K?)$")
    nodes <- round(as.double(parts$n) * ifelse(parts$kilo == "K", 1024, 1))
    replace(nodes, nodes %in% 0, NA)
  })
}

# Of a list such as "a[01-03,07],b2". `NA` if it is empty or cut short.
hostlist_size <- function(lists) {
  count_ranges <- function(ranges) {
    ends <- strsplit(
      strsplit(ranges, ",", fixed = TRUE)[[1]],
      "-",
      fixed = TRUE
    )
    sum(vapply(ends, \(x) diff(range(as.double(x))) + 1, 0))
  }
  whole <- grepl("^(?:[\\w.,-]|\\[\\d+(?:[-,]\\d+)*\\])+$", lists, perl = TRUE)
  counts <- ifelse(whole, 1, NA)
  several <- which(whole & grepl("[[,]", lists))
  groups <- strsplit(lists[several], ",(?![^[]*\\])", perl = TRUE)
  counts[several] <- vapply(
    groups,
    function(hosts) {
      ranges <- regmatches(hosts, gregexpr("(?<=\\[)[^]]+", hosts, perl = TRUE))
      sum(vapply(ranges, \(x) prod(vapply(x, count_ranges, 0)), 0))
    },
    0
  )
  counts
}

sacct_host <- function(lists) {
  if (!is.null(lists)) {
    on_distinct(lists, \(x) {
      replace(x, !grepl("^[\\w.-]+$", x, perl = TRUE), NA)
    })
  }
}

# The tasks of an array, and the parts of a heterogeneous job, are one job.
sacct_job <- function(data) {
  id <- first_field(data, "JobID", "JobIDRaw")
  if (!is.null(id)) {
    parts <- grepl("_", id, fixed = TRUE) | grepl("+", id, fixed = TRUE)
    replace(id, parts, sub("[_+].*", "", id[parts], perl = TRUE))
  }
}

sacct_times <- function(
  data,
  name,
  place,
  options,
  rows = seq_along(place$at)
) {
  x <- data[[name]][rows]
  if (inherits(x, "POSIXct")) {
    # readr took the clock on the wall for UTC.
    return(utc(local_seconds(as.double(x), options$tz)))
  }
  parse_times(
    x,
    list(word = "line", at = place$at[rows], column = name),
    options
  )
}

# A job that was cancelled in the queue has no start, but belongs to a phase.
sacct_time <- function(data, place, options) {
  fields <- intersect(c("Start", "End", "Submit"), names(data))
  time <- if (length(fields) > 0) sacct_times(data, fields[1], place, options)
  for (name in fields[-1]) {
    open <- which(is.na(time))
    time[open] <- sacct_times(data, name, place, options, open)
  }
  time
}

sacct_elapsed <- function(data, place, options) {
  seconds <- function(name) {
    x <- on_distinct(data[[name]], \(x) replace(x, x %in% "INVALID", NA))
    c(parse_numbers(x, c(place, column = name), options, durations = TRUE))
  }
  fields <- intersect(c("Elapsed", "ElapsedRaw"), names(data))
  elapsed <- if (length(fields) > 0) {
    seconds(fields[1])
  } else if (all(c("Start", "End") %in% names(data))) {
    times <- \(name) as.double(sacct_times(data, name, place, options))
    paused <- if (is.null(data[["Suspended"]])) 0 else seconds("Suspended")
    times("End") - times("Start") - paused
  } else if ("value" %in% names(options$columns)) {
    rep(NA_real_, length(place$at))
  } else {
    abort_sacct("It is sacct's output, but has no field Elapsed.")
  }
  as.difftime(elapsed, units = "secs")
}
