# Reads the fields of sacct's jobs, and makes our columns from them.

sacct_command <- paste0(
  "sacct -aP -D -S 2026-01-01 -o ",
  "JobID,JobName,User,Partition,NNodes,NCPUS,NodeList,Start,Elapsed,",
  "State,ExitCode"
)

abort_sacct <- function(problem, env = caller_env()) {
  abort_file(c(problem, i = "Run {.code {sacct_command}}."), "column", env)
}

# The first of these fields that `data` has, or `NULL`.
first_field <- function(data, ...) {
  present <- intersect(c(...), names(data))
  if (length(present) > 0) data[[present[1]]]
}

# `grepl()` for a field, which may be a factor of a million cells.
field_matches <- function(x, regex) {
  is_true(on_distinct(x, \(text) grepl(regex, trim(text), perl = TRUE)))
}

sacct_id <- function(data) {
  first_field(data, sacct_fields$id)
}

with_sacct_columns <- function(data, place, options) {
  elapsed <- sacct_elapsed(data, place, options)
  seconds <- as.double(elapsed)
  nodes <- sacct_nodes(data, place)
  start <- sacct_times(data, "Start", place, options)
  end <- sacct_times(data, "End", place, options)
  hosts <- data[["NodeList"]]
  ours <- list(
    config = sacct_config(data),
    nodes = nodes,
    time = sacct_time(start, end, data, place, options),
    job = sacct_job(data),
    node_hours = if (!is.null(nodes)) nodes * seconds / 3600,
    host = if (!is.null(hosts)) on_distinct(hosts, \(x) hosts_or_na(trim(x))),
    time_end = end
  )
  if (is.null(end) && !is.null(start)) {
    # The time for which a job was suspended is not part of Elapsed.
    paused <- sacct_seconds(data, "Suspended", place, options)
    end <- as.double(start) + seconds + paused
    running <- field_matches(data[["State"]] %||% "", "^(RUNNING|SUSPENDED)")
    ours$time_end <- utc(replace(end, which(running), NA))
  }
  # A column that the user added to the file, such as `config`, is kept.
  ours <- ours[lengths(ours) > 0 & !names(ours) %in% name_key(names(data))]
  data$Elapsed <- elapsed
  data[names(ours)] <- ours
  names(data)[names(data) == "User"] <- "user"
  # Our columns replace these fields, unless `columns` asks for one of them.
  replaced <- c("Start", "JobID", "ElapsedRaw", "CPUTime", "CPUTimeRAW")
  replaced <- c(sacct_fields$nodes, replaced)
  asked_for <- name_key(replaced) %in% name_key(options$columns)
  data[!names(data) %in% replaced[!asked_for]]
}

# A job of the same name from another user, or on more CPUs, is other work.
sacct_config <- function(data) {
  user <- first_field(data, sacct_fields$user)
  cpus <- first_field(data, sacct_fields$cpus)
  if (is.null(user) && is.null(cpus)) {
    return(NULL)
  }
  in_words <- function(user, cpus) {
    join_config(
      phrase("user %s", clean_labels(user)),
      # A job that never started has no CPUs.
      phrase("%s CPUs", unless_usual(sub("\\.0$", "", clean_labels(cpus)), "0"))
    )
  }
  for_distinct(in_words, user = user %||% NA, cpus = cpus %||% NA)
}

# The CPUs of each job or step, or `NA`.
sacct_cpus <- function(data) {
  count <- first_field(data, sacct_fields$cpus) %||%
    sub(".*\\bcpu=([^,]*).*", "\\1", data[["AllocTRES"]] %||% NA)
  sacct_count(count)
}

# Some versions write 1,536 nodes or CPUs as 1.50K.
sacct_count <- function(count) {
  on_distinct(count, function(text) {
    parts <- capture(trim(text), "^(?<n>\\d+(?:\\.\\d+)?)(?<kilo>K?)$")
    round(as.double(parts$n) * ifelse(parts$kilo == "K", 1024, 1))
  })
}

sacct_nodes <- function(data, place) {
  count <- first_field(data, sacct_fields$nodes)
  if (is.null(count) && !is.null(data[["AllocTRES"]])) {
    in_tres <- \(x) capture(x, "\\bnode=(?<n>[\\d.K]+)")$n
    count <- on_distinct(data$AllocTRES, in_tres)
  }
  if (!is.null(count)) {
    nodes <- sacct_count(count)
    # A count that sacct cut short ends in "+", and has had its warning.
    bad <- is.na(nodes) & field_matches(count, "^(?!Unknown|None|NA$).*[^+]$")
    place$column <- "NNodes"
    refuse_cells(count, bad, place, "is not a count of nodes.")
    replace(nodes, which(nodes == 0), NA)
  } else if (!is.null(data[["NodeList"]])) {
    on_distinct(data$NodeList, \(x) count_hosts(trim(x)))
  }
}

# The tasks of an array ("12_3"), and the parts of a heterogeneous job ("12+1"),
# are one job. An id that was cut within its number ("3141+") names none.
sacct_job <- function(data) {
  id <- sacct_id(data)
  if (!is.null(id)) {
    parts <- which(grepl("_", id, fixed = TRUE) | grepl("+", id, fixed = TRUE))
    replace(id, parts, capture(id[parts], "^(?<n>\\d+)(?:_|\\+.)")$n)
  }
}

# What SLURM_TIME_FORMAT=relative prints for a recent time, such as "Ystday
# 14:30", "25 Apr 14:30" or "09:10:11": see parse_time.c.
sacct_recent_time <- "^([A-Za-z]+ |\\d\\d? [A-Za-z]{3} )?\\d\\d(:\\d\\d){1,2}$"

# The times in the field `name`, or `NULL` if there is no such field.
sacct_times <- function(data, name, place, options) {
  x <- data[[name]]
  if (is.null(x)) {
    return(NULL)
  }
  if (inherits(x, "POSIXct")) {
    # readr read these local times as if they were UTC.
    return(utc(local_seconds(as.double(x), options$tz)))
  }
  place$column <- name
  relative <- grepl(sacct_recent_time, x, perl = TRUE)
  hint <- "Run {.code unset SLURM_TIME_FORMAT}, and then sacct again."
  refuse_cells(x, relative, place, "does not say which day it was.", hint)
  parse_times(x, place, options)
}

# A job that was cancelled in the queue has no start, but belongs to a phase.
sacct_time <- function(start, end, data, place, options) {
  if (is.null(start) && is.null(end)) {
    return(sacct_times(data, "Submit", place, options))
  }
  time <- first_known(start %||% end, end %||% start)
  open <- which(is.na(time))
  if (length(open) > 0 && !is.null(data[["Submit"]])) {
    place$at <- place$at[open]
    submitted <- list(Submit = data$Submit[open])
    time[open] <- sacct_times(submitted, "Submit", place, options)
  }
  time
}

# The duration in the field `name`, or 0 if there is no such field.
sacct_seconds <- function(data, name, place, options) {
  if (is.null(data[[name]])) {
    return(0)
  }
  x <- on_distinct(data[[name]], \(x) replace(x, x %in% "INVALID", NA))
  parse_numbers(x, c(place, column = name), options, durations = TRUE)
}

sacct_elapsed <- function(data, place, options) {
  fields <- intersect(sacct_fields$elapsed, names(data))
  elapsed <- if (length(fields) > 0) {
    sacct_seconds(data, fields[1], place, options)
  } else if (all(c("Start", "End") %in% names(data))) {
    times <- \(name) as.double(sacct_times(data, name, place, options))
    span <- times("End") - times("Start")
    span - sacct_seconds(data, "Suspended", place, options)
  } else if ("value" %in% c(names(options$columns), name_key(names(data)))) {
    rep(NA_real_, length(place$at))
  } else {
    abort_sacct("It is sacct's output, but has no field Elapsed.")
  }
  as.difftime(elapsed, units = "secs")
}
