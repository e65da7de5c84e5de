command_watch <- function() {
  new_command(
    "watch",
    "Say what is new, for a nightly job; prints nothing otherwise",
    c(
      reading_flags,
      "--state FILE: Remember what was reported, and say it only once",
      "--since WHEN: What is new: '1 day' up to the last run, or a date",
      monitor_flags,
      events_flag,
      layout_flags,
      output_flag,
      "--verbose: Print everything, even if nothing is new",
      gate_flag
    ),
    shell_watch,
    usage = "PATH...",
    examples = c(
      "logs/ --state ~/watch.json --on-error skip --fail-on-worse",
      "logs/ --since '7 days'"
    )
  )
}

shell_watch <- function(given) {
  write <- alarm_writer(given)
  path <- given[["state"]]
  if (!is.null(path)) {
    unlock <- lock_state(path, given[["output"]])
    on.exit(unlock())
  }
  reported <- if (!is.null(path)) read_state(path, given$tz)
  given$machine <- !isTRUE(given[["no_machine"]])
  # Cron mails whatever is printed, on either stream. So what is said of the
  # same old files every night waits until there is news.
  held <- hold_notices(tonights_alarms(given, reported))
  alarms <- held$value$new
  gaps <- watch_gaps(alarms)
  watched <- result_part(alarms, "watched")
  labels <- series_labels(watched$key)
  begun <- labels[watched$is_new & watched$runs <= shift_history]
  shows_alarms <- nrow(alarms) > 0 || isTRUE(given[["verbose"]])
  # A file must not keep last night's alarms.
  if (shows_alarms || !is.null(given[["output"]])) {
    write(alarms)
  }
  lapply(gaps, \(gap) inform("{gap}", "gate"))
  # In sacct's record some jobs fail and some series begin on every night. That
  # is no reason to repeat all that was said of the files before.
  if (!is.null(reported) && !shows_alarms) {
    if (length(begun) > 0) {
      inform(
        "Cannot tell yet whether {length(begun)} new series {?has/have} small
         shifts, which takes {shift_history + 1} runs:
         {.val {first_few(begun)}}.",
        "young"
      )
    }
  } else if (shows_alarms || length(gaps) > 0 || length(begun) > 0) {
    told <- key_of(alarms)[alarms$kind == "silent", ]
    still <- labels[watched$is_silent & !vctrs::vec_in(watched$key, told)]
    if (length(still) > 0) {
      text <- "{length(still)} series {?is/are} still silent:"
      inform(paste(text, "{.val {first_few(still)}}."), "silent")
    }
    say_notices(held$notices)
  } else if (!is_nightly(given)) {
    say_notices(Filter(\(notice) notice$severity == "warning", held$notices))
  }
  # Last, so that what could not be printed is not remembered as reported.
  if (!is.null(path)) {
    write_state(held$value$reported, path, given$tz)
  }
  is_open <- length(gaps) > 0 || is_unwatched(watched)
  shell_gate(c(alarms$gate_status, if (is_open) 3L), given)
}

is_nightly <- function(given) {
  any(c("since", "state") %in% names(given))
}

# The alarms that are `new`, and with --state all that has then been `reported`.
# There --since only says where to begin, on the first night. Later it would
# hide a run that arrives late.
tonights_alarms <- function(given, reported) {
  given$events <- shell_events(given)
  runs <- shell_history(given)
  since <- check_since(given[["since"]], given$tz)
  if (is.null(given[["state"]])) {
    return(list(new = keep_since(with_flags(find_alarms, given, runs), since)))
  }
  alarms <- with_flags(find_alarms, given, runs, now = clock_time())
  tonight <- set_against_state(alarms, reported)
  if (is.null(reported)) {
    tonight$new <- keep_since(alarms, since)
  }
  tonight
}

# The runs, for a command that follows them over time. A log that crashed may
# not say when, and then it ended when its file was last written.
shell_history <- function(given) {
  runs <- shell_runs(given)
  source <- as.character(column_or(runs, "source", NA))
  failed <- !is.na(failure_of(runs))
  undated <- failed & is.na(end_times(runs)) & !source %in% source[!failed]
  if (any(undated)) {
    runs$time_end <- column_or(runs, "time_end", utc(NA))
    runs$time_end[undated] <- file.mtime(source[undated])
  }
  runs
}

# As `shell_writer()`, but people get each incident under a heading of its own.
# A nightly job prints an alarm only once, so it leaves none out. Otherwise the
# console has the latest alarms, and counts the rest.
alarm_writer <- function(given) {
  write <- shell_writer(given)
  all <- isTRUE(given[["all"]])
  format <- output_format(given)
  layout <- switch(
    format,
    table = if (all || is_nightly(given)) {
      \(shown) console_lines(shown, Inf, shell_width(), for_r = FALSE, all)
    },
    markdown = \(shown) markdown_lines(document_table(shown))
  )
  function(alarms) {
    if (is.null(layout) || nrow(alarms) == 0) {
      first <- order(!alarms$whole_machine, -xtfrm(alarms$time), -alarms$index)
      return(write(alarms, alarms[first, ]))
    }
    folded <- fold_alarms(alarms, result_part(alarms, "machine")$alarms[!all, ])
    describe <- function(x) {
      if (format == "table") describe_on_console(x, all) else describe_result(x)
    }
    incidents <- describe_incidents(folded$alarms, describe)
    blocks <- lapply(incidents, \(shown) c("", layout(shown)))
    lines <- c(printable(folded$told), unlist(blocks))
    lines <- lines[cumsum(nzchar(lines)) > 0]
    if (length(blocks) > 1) {
      counts <- alarm_counts(folded$alarms)
      lead <- sprintf("%s, in %d incidents.", counts, length(blocks))
      lines <- c(lead, "", lines)
    }
    shell_write(lines, given[["output"]])
  }
}
