# Reads many sources with a progress bar. Errors name their source, and what
# several sources have to say is said once.

messages_of_a_kind <- 20

# Moving the bar takes a tenth of the time of reading a small log.
progress_step <- 20

# `read` is given a position in `sources`, as is `describe`, which lists the
# `phase`, `time` and labels of one that failed. Its error may list more, as
# `facts`. Returns the list of what was read, with
# the attribute `skipped`.
read_each <- function(sources, noun, on_error, call, read, describe) {
  sources <- escape_controls(sources)
  fatal <- c("perfshift_error_package", "perfshift_error_database")
  held <- rlang::env(notices = list(), counts = integer())
  hold <- function(notice) {
    held$notices[[length(held$notices) + 1]] <- list(
      notice = notice,
      source = i
    )
    rlang::cnd_muffle(notice)
  }
  rlang::local_options(perfshift.message_filter = function(template) {
    held$counts[template] <- (held$counts[template] %|% 0L) + 1L
    held$counts[template] <= messages_of_a_kind
  })
  parts <- vector("list", length(sources))
  skipped <- vector("list", length(sources))
  cli::cli_progress_bar(paste0("Reading ", noun, "s"), total = length(sources))
  for (i in seq_along(sources)) {
    said <- length(held$notices)
    part <- tryCatch(
      withCallingHandlers(
        read(i),
        perfshift_message = hold,
        perfshift_warning = hold
      ),
      perfshift_error = identity
    )
    if (is.data.frame(part)) {
      parts[[i]] <- part
    } else if (on_error == "stop" || inherits(part, fatal)) {
      abort_source(part, sources[i], noun, length(sources) > 1, call)
    } else {
      cause <- sub("^perfshift_error_", "", class(part)[1])
      skipped[[i]] <- new_skipped(sources[i], first_sentence(part), cause) |>
        with_facts(c(part$facts, describe(i)))
      held$notices <- held$notices[seq_len(said)]
      held$advice <- held$advice %||% part$advice
    }
    if (i %% progress_step == 0 || length(sources) < 10 * progress_step) {
      cli::cli_progress_update(set = i)
    }
  }
  cli::cli_progress_done()
  repeat_notices(held$notices, sources)
  unsaid <- sum(pmax(held$counts - messages_of_a_kind, 0))
  if (unsaid > 0) {
    inform("{unsaid} more message{?s} like these {?is/are} not shown.", "more")
  }

  failed <- lengths(skipped) > 0
  skipped <- bind_skipped(skipped) %||% new_skipped()
  announce_skipped(skipped, length(sources), noun, held$advice, call)
  structure(parts[!failed], skipped = if (any(failed)) skipped)
}

first_sentence <- function(condition) {
  gsub("\\s+", " ", cli::ansi_strip(condition$message[[1]]))
}

# An error of the same class, under a heading that names the source.
abort_source <- function(error, source, noun, several, call) {
  hint <- "To read the other {noun}s, give {setting('on_error', 'skip')}."
  rlang::abort(
    cli::format_inline("Cannot read {.file {source}}."),
    grep("^perfshift_", class(error), value = TRUE),
    body = c(
      x = error$message[[1]],
      error$body,
      i = if (several) cli::format_inline(hint)
    ),
    call = call,
    use_cli_format = TRUE
  )
}

repeat_notices <- function(notices, sources) {
  text <- vapply(notices, function(held) held$notice$message[[1]], "")
  for (same in split(notices, factor(text, unique(text)))) {
    notice <- same[[1]]$notice
    if (length(sources) > 1) {
      from <- sources[unique(vapply(same, `[[`, 0L, "source"))]
      where <- cli::format_inline("{.file {from[1]}}")
      more <- if (length(from) > 1) paste(" and", length(from) - 1, "more")
      notice$message[[1]] <- paste0(where, more, ": ", notice$message[[1]])
    }
    signal <- if (inherits(notice, "warning")) rlang::warn else rlang::inform
    signal(
      notice$message,
      class(notice)[1:2],
      body = notice$body,
      use_cli_format = TRUE
    )
  }
}

announce_skipped <- function(skipped, total, noun, advice, call) {
  if (nrow(skipped) == 0) {
    return()
  }
  shown <- seq_len(min(nrow(skipped), 3))
  examples <- rlang::set_names(
    sprintf("{.file {skipped$source[%1$d]}}: {skipped$reason[%1$d]}", shown),
    "x"
  )
  examples <- c(examples, i = if (!is.null(advice)) "{advice}")
  if (nrow(skipped) == total) {
    abort(c("No {noun} could be read.", examples), "empty", call = call)
  }
  warn(
    c(
      "Skipped {nrow(skipped)} of {total} {noun}s.",
      examples,
      i = in_terms("{.fn skipped_files} lists them.", "A report lists them.")
    ),
    "skipped"
  )
}
