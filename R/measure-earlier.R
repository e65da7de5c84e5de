# What a call makes of the runs that its file already holds. `task` is the
# call's, and `earlier` has the file's rows as text, from open_store(). `own`
# has those of them with this call's labels and phases.

# The wall times of the earlier runs that have this call's labels, such as
# `app`.
same_benchmark <- function(earlier, set) {
  earlier <- earlier[earlier$metric %in% wall_metric, ]
  for (name in setdiff(series_columns, "metric")) {
    label <- if (!is.null(set[[name]])) stored_text(label_text(set[[name]]))
    earlier <- earlier[earlier[[name]] %in% (label %||% NA), ]
  }
  earlier
}

# An id ends with a digest of the call's `plan`, so that a later call can tell
# whether it was asked to do the same.
invocation_id <- function(plan) {
  start <- format(Sys.time(), "%Y%m%dT%H%M%SZ", tz = "UTC")
  # Unlike sample(), tempfile() differs between calls whatever the seed.
  unique <- substr(rlang::hash(list(Sys.info(), tempfile())), 1, 8)
  paste(start, unique, substr(rlang::hash(deparse(plan)), 1, 8), sep = "-")
}

plan_digest <- function(id) {
  sub(".*-", "", id)
}

# If the last call that measured these phases had the same plan and was cut
# short, this call takes over its id and the rounds that it has `done`.
continue_earlier <- function(task, own) {
  # The run that a kill cut off stays a failure, but completes no round.
  own <- own[!never_ended(own), ]
  last <- own[own$invocation %in% own$invocation[nrow(own)], ]
  # With a budget, a call may have ended early and still have given its answer.
  # After a failed run, the user has probably mended something.
  may_continue <- length(task$commands) > 1 &&
    nrow(last) > 0 &&
    identical(plan_digest(last$invocation[1]), plan_digest(task$id)) &&
    is.infinite(task$deadline) &&
    last$state[nrow(last)] %in% "COMPLETED"
  if (!may_continue) {
    return()
  }
  done <- sum(table(last$round) == length(task$commands))
  former <- rlang::env_clone(task)
  former$id <- last$invocation[1]
  is_look <- done < task$rounds && done %in% task$looks
  settled <- if (is_look) is_settled(rounds_so_far(former))
  if (done < task$rounds && (length(settled) == 0 || !all(settled))) {
    task$id <- former$id
    task$done <- done
    completed <- last$phase[last$state %in% "COMPLETED"]
    phases <- stored_text(names(task$commands))
    task$successes <- c(table(factor(completed, phases)))
    inform(
      "Continuing the last call into {.file {task$path}}, which was cut short
       after {done} round{?s}.",
      "output"
    )
  }
}

announce_earlier <- function(task, earlier, own) {
  count <- sum(earlier$metric %in% wall_metric)
  if (count == 0) {
    return()
  }
  own <- own[!own$invocation %in% task$id, ]
  replaces <- length(task$commands) > 1 && nrow(own) > 0
  inform(
    c(
      "Adding to the {count} run{?s} in {.file {task$path}}.",
      i = if (replaces) {
        "Only this call's rounds decide between {.val {names(task$commands)}}."
      }
    ),
    "output"
  )
  if (!replaces && any(own$command != stored_text(task$commands[[1]]))) {
    problem <- "{.file {task$path}} has runs of {.val {names(task$commands)}}
      from another command, and these will be pooled with them."
    hint <- "To keep them apart, name a new file, or give
      {setting('set', c(app = 'name'))}."
    warn(c(problem, i = hint), "pooling")
  }
}

# The comparison of the series and phases that this call measures, so far. The
# runs are read from the file, so that measuring stops on the very verdict that
# the call then gives.
rounds_so_far <- function(task) {
  hushed <- \(expr) hold_notices(expr)$value
  runs <- hushed(deciding_runs(task))
  own <- runs[runs$invocation %in% task$id, ]
  # Beside a phase that was not interleaved, the rounds would not be paired, and
  # the interval would not allow for the looks.
  if (is.null(measured_block(runs))) {
    runs <- own
  }
  comparison <- hushed(compare_runs(
    runs,
    baseline = task$baseline,
    alpha = task$alpha,
    tolerance = task$tolerance
  ))
  rows <- plain_tibble(comparison)[c(result_key(comparison), "phase")]
  comparison[vctrs::vec_in(rows, plain_tibble(own)[names(rows)]), ]
}

# The file's runs, failed ones included, that this call's answer rests on. Old
# rounds of the phases that it measures against each other would drown a fresh
# loss. One phase alone adds to its old runs, as in a series of batch jobs.
deciding_runs <- function(task) {
  runs <- read_runs(task$path)
  if (length(task$commands) == 1) {
    return(runs)
  }
  old <- runs$invocation %in% setdiff(task$earlier_calls, task$id)
  replaced <- old & runs$phase %in% names(task$commands)
  # After `before=a after=b` and `before=a later=c`, the phase `after` still
  # needs the runs of `before` that it was paired with. They pair with nothing
  # else.
  staying <- runs$invocation[old & !replaced]
  partners <- runs$phase %in% task$baseline & runs$invocation %in% staying
  with_partners <- runs[!replaced | partners, ]
  is_paired <- !is.null(measured_block(with_partners))
  if (is_paired) with_partners else runs[!replaced, ]
}
