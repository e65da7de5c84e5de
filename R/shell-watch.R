command_watch <- function() {
  new_command(
    "watch",
    "Say what is new, for a nightly job; prints nothing otherwise",
    vctrs::vec_rbind(
      reading_flags(),
      flag(
        "since",
        "WHEN",
        "What is new: '1 day' up to the last run, or a date"
      ),
      tolerance_flag(),
      events_flag(),
      layout_flag(),
      output_flag(),
      flag("verbose", "", "Print even if nothing is new"),
      flag("fail-on-worse", "", "Make the exit status a gate")
    ),
    shell_watch,
    examples = "logs/ --since '1 day' --fail-on-worse"
  )
}

shell_watch <- function(given) {
  write <- alarm_writer(given)
  # Cron mails whatever is printed, on either stream. So what is said of the
  # same old files every night waits until there is news.
  routine <- hold_routine(warnings = "since" %in% names(given), {
    given$events <- shell_events(given)
    runs <- shell_runs(given)
    alarms <- with_flags(watch_runs, given, runs)
  })
  gaps <- watch_gaps(alarms, runs)
  watched <- attr(alarms, "watched")
  has_news <- nrow(alarms) > 0 ||
    length(gaps) > 0 ||
    any(watched$is_new & watched$runs <= shift_history) ||
    isTRUE(given[["verbose"]])
  if (has_news) {
    lapply(routine, rlang::cnd_signal)
    announce_still_silent(alarms)
    lapply(gaps, \(gap) inform("{gap}", "gate"))
  }
  # A file must not keep last night's alarms.
  if (nrow(alarms) > 0 || any(c("verbose", "output") %in% names(given))) {
    write(alarms)
  }
  if (isTRUE(given[["fail_on_worse"]])) watch_status(alarms, gaps) else 0L
}

# Evaluates `expr`, and returns its messages unsaid, and its `warnings` if
# asked.
hold_routine <- function(expr, warnings) {
  held <- list()
  hold <- function(condition) {
    if (warnings || !inherits(condition, "warning")) {
      held[[length(held) + 1]] <<- condition
      rlang::cnd_muffle(condition)
    }
  }
  withCallingHandlers(expr, perfshift_message = hold, perfshift_warning = hold)
  held
}

# Sentences on why no alarm need not mean that all is well.
watch_gaps <- function(alarms, runs) {
  watched <- attr(alarms, "watched")
  since <- attr(alarms, "since")
  failed <- new_failures(runs, since)
  unusable <- series_labels(watched$key)[watched$has_new_unusable]
  c(
    if (all(watched$runs <= spike_history)) {
      "No series has enough runs to be watched yet."
    },
    if (!any(watched$has_new_run)) {
      sprintf("There is no run since %s.", format_time(since, alarms$time))
    },
    if (nrow(failed) > 0) {
      cli::format_inline(
        keep_whitespace = FALSE,
        "{nrow(failed)} new run{?s} failed or could not be read, in
         {.file {first_few(failed$source)}}."
      )
    },
    if (length(unusable) > 0) {
      cli::format_inline(
        "A new run of {.val {first_few(unusable)}} has no usable value."
      )
    }
  )
}

# A run that crashed may not say when it was made. Its file's age then decides.
new_failures <- function(runs, since) {
  skipped <- skipped_record(runs)
  # A file of an unknown format is no run, and an unfinished one may yet
  # succeed.
  failed <- skipped[!skipped$cause %in% c("format", "unfinished"), ]
  if (is.null(since)) {
    return(failed)
  }
  time <- as.double(failed$time) %|% as.double(file.mtime(failed$source))
  failed[is.na(time) | time >= as.double(since), ]
}

announce_still_silent <- function(alarms) {
  watched <- attr(alarms, "watched")
  told <- vctrs::vec_in(watched$key, key_of(alarms)[alarms$kind == "silent", ])
  still <- series_labels(watched$key)[watched$is_silent & !told]
  if (length(still) > 0) {
    inform(
      "{length(still)} series {?is/are} still silent:
       {.val {first_few(still)}}.",
      "silent"
    )
  }
}

watch_status <- function(alarms, gaps) {
  if (any(alarms$verdict == "worse")) {
    1L
  } else if (length(gaps) > 0 || any(alarms$verdict != "better")) {
    3L
  } else {
    0L
  }
}

# As `shell_writer()`, but people get each incident under a heading of its own.
alarm_writer <- function(given) {
  write <- shell_writer(given)
  layout <- switch(
    given[["format"]] %||% "table",
    table = \(shown) console_lines(shown, Inf, shell_width(), FALSE),
    markdown = \(shown) {
      markdown_lines(document_table(shown)[c("title", "text")])
    }
  )
  function(alarms) {
    if (is.null(layout) || nrow(alarms) == 0) {
      return(write(alarms))
    }
    blocks <- lapply(describe_incidents(alarms), \(shown) c("", layout(shown)))
    shell_write(unlist(blocks)[-1], given[["output"]])
  }
}
