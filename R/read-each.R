# Reads many sources with a progress bar. Errors name their source, and what
# several sources have to say is said once.

# `read` is given a position in `sources`, as is `describe`, which lists the
# `phase`, `time` and labels of one that failed. Its error may list more, as
# `facts`. With `forks`, `read` may be called in other processes. Returns the
# list of what was read, with the attribute `skipped`.
read_each <- function(
  sources,
  noun,
  on_error,
  call,
  read,
  describe,
  forks = FALSE
) {
  sources <- escape_controls(sources)
  fatal <- c("perfshift_error_package", "perfshift_error_database")
  ends_all <- function(part) {
    inherits(part, "condition") && (on_error == "stop" || inherits(part, fatal))
  }
  attempt <- new_attempt(read)
  cores <- if (forks) reading_cores(length(sources)) else 1
  turn <- if (cores > 1) cores * most_in_a_turn else 1 + length(sources) %/% 100
  attempts <- vector("list", length(sources))
  cli::cli_progress_bar(paste0("Reading ", noun, "s"), total = length(sources))
  for (at in split(seq_along(sources), (seq_along(sources) - 1) %/% turn)) {
    attempts[at] <- in_parts(at, cores, function(at) {
      done <- vector("list", length(at))
      for (i in seq_along(at)) {
        done[[i]] <- attempt(at[i])
        if (ends_all(done[[i]]$part)) break
      }
      done
    })
    first <- Find(\(i) ends_all(attempts[[i]]$part), at)
    if (!is.null(first)) {
      part <- attempts[[first]]$part
      abort_source(part, sources[first], noun, length(sources) > 1, call)
    }
    cli::cli_progress_update(set = max(at))
  }
  cli::cli_progress_done()

  parts <- lapply(attempts, `[[`, "part")
  failed <- !vapply(parts, is.data.frame, NA)
  repeat_attempts(attempts, failed, sources)
  skipped <- lapply(which(failed), function(i) {
    cause <- sub("^perfshift_error_", "", class(parts[[i]])[1])
    new_skipped(sources[i], first_sentence(parts[[i]]), cause) |>
      with_facts(c(parts[[i]]$facts, describe(i)))
  })
  skipped <- bind_skipped(skipped) %||% new_skipped()
  advice <- Find(Negate(is.null), lapply(parts[failed], `[[`, "advice"))
  announce_skipped(skipped, length(sources), noun, advice, call)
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
