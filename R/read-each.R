# Reads many sources with a progress bar. Errors name their source, and what
# several sources have to say is said once.

# Returns an outcome for each source: the `notices` that it raised, and either
# its `error` or the `value` of `read()`, which is given the source's position.
# `known` has the outcomes that need no reading, and `NULL` for the others. With
# `forks`, `read` may be called in other processes. `prepare()` is given several
# positions at a time, and returns a second argument for `read` for each.
read_each <- function(
  sources,
  noun,
  on_error,
  call,
  read,
  forks = FALSE,
  known = NULL,
  prepare = NULL
) {
  fatal <- c("perfshift_error_package", "perfshift_error_database")
  ends_all <- function(outcome) {
    error <- outcome$error
    stops <- on_error == "stop" && is.null(error$harmless)
    !is.null(error) && (stops || inherits(error, fatal))
  }
  read_until_fatal <- function(at) {
    done <- vector("list", length(at))
    prepared <- if (!is.null(prepare)) prepare(at)
    for (i in seq_along(at)) {
      done[[i]] <- attempt_source(
        if (is.null(prepare)) read(at[i]) else read(at[i], prepared[[i]])
      )
      if (ends_all(done[[i]])) break
    }
    done
  }

  outcomes <- known %||% vector("list", length(sources))
  pending <- which(lengths(outcomes) == 0)
  n <- length(pending)
  cores <- if (forks) reading_cores(n) else 1
  turn <- if (cores > 1) cores * most_in_a_turn else 50 + n %/% 100
  bar <- start_progress(paste0("Reading ", noun, "s"), n)
  for (at in split(pending, (seq_along(pending) - 1) %/% turn)) {
    outcomes[at] <- in_parts(at, cores, read_until_fatal)
    if (any(vapply(outcomes[at], ends_all, NA))) {
      break
    }
    advance_progress(bar, length(at))
  }
  first <- Position(ends_all, outcomes)
  if (!is.na(first)) {
    several <- length(sources) > 1
    abort_source(outcomes[[first]]$error, sources[first], noun, several, call)
  }
  outcomes
}

attempt_source <- function(expr) {
  tryCatch(hold_notices(expr), perfshift_error = function(error) {
    error$trace <- NULL
    list(error = error)
  })
}

# Says what the sources had to say, and returns a table of runs for each. A
# source that could not be read is one row, with the labels that `known()` gives
# for its position.
outcome_tables <- function(outcomes, sources, noun, known, call) {
  sources <- escape_controls(sources)
  notices <- lapply(outcomes, `[[`, "notices")
  say_notices(
    unlist(notices, recursive = FALSE),
    if (length(sources) > 1) rep(sources, lengths(notices))
  )
  tables <- lapply(outcomes, \(outcome) outcome$value$runs)
  errors <- lapply(outcomes, `[[`, "error")
  unread <- which(lengths(errors) > 0)
  if (length(sources) == 1 && !is.null(errors[[1]]$harmless)) {
    abort_source(errors[[1]], sources, call = call)
  }
  tables[unread] <- lapply(unread, function(i) {
    labels <- utils::modifyList(known(i), list(source = sources[i]))
    unread_run(errors[[i]], labels)
  })
  announce_unread(errors[unread], sources[unread], length(sources), noun, call)
  tables
}

# An error of the same class, under a heading that names the source.
abort_source <- function(error, source, noun, several = FALSE, call) {
  hint <- "To read the other {noun}s, give {setting('on_error', 'skip')}."
  hint <- if (several) cli::format_inline(hint)
  title <- cli::format_inline("Cannot read {.file {escape_controls(source)}}.")
  class <- grep("^perfshift_", class(error), value = TRUE)
  body <- c(x = error$message[[1]], error$body, i = hint)
  rlang::abort(title, class, body = body, call = call, use_cli_format = TRUE)
}

announce_unread <- function(errors, sources, total, noun, call) {
  reasons <- vapply(errors, first_sentence, "")
  harmless <- !vapply(errors, \(error) is.null(error$harmless), NA)
  all_unread <- length(errors) == total
  skipped <- which(!harmless | (all_unread && all(harmless)))
  advice <- unlist(lapply(errors, `[[`, "advice"))[1]
  shown <- utils::head(skipped, 3)
  examples <- sprintf("{.file {sources[%1$d]}}: {reasons[%1$d]}", shown)
  examples <- rlang::set_names(examples, "x")
  examples <- c(examples, i = if (!is.null(advice)) "{advice}")
  if (all_unread) {
    abort(c("No {noun} could be read.", examples), "empty", call = call)
  }
  for (same in split(which(harmless), reasons[harmless])) {
    notice <- "Passed over {first_and_others(sources[same])}.
               {cli::qty(length(same))}{?It/Each} is
               {errors[[same[1]]]$harmless}."
    inform(notice, "skipped")
  }
  if (length(skipped) > 0) {
    problem <- "Skipped {length(skipped)} of {total} {noun}s."
    hint <- in_terms("{.fn skipped_files} lists them.", "A report lists them.")
    warn(c(problem, examples, i = hint), "skipped")
  }
}
