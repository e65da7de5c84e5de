# Holds back what each source has to say, so that it can be said once for all.

messages_of_a_kind <- 20

# A function that reads one source. It returns the runs or the error as `part`,
# the templates of the messages that were `asked` for, and the `notices` that
# were made. A message's `nth` is its place in `asked`.
new_attempt <- function(read, frame = caller_env()) {
  held <- rlang::env()
  held$counts <- integer()
  is_wanted <- function(template) {
    held$asked <- c(held$asked, template)
    held$counts[template] <- (held$counts[template] %|% 0L) + 1L
    held$counts[template] <= messages_of_a_kind
  }
  rlang::local_options(perfshift.message_filter = is_wanted, .frame = frame)
  function(i) {
    held$asked <- character()
    held$notices <- list()
    hold <- function(notice) {
      nth <- if (inherits(notice, "message")) length(held$asked) else NA
      own <- list(notice = notice, source = i, nth = nth)
      held$notices <- c(held$notices, list(own))
      rlang::cnd_muffle(notice)
    }
    part <- tryCatch(
      withCallingHandlers(
        read(i),
        perfshift_message = hold,
        perfshift_warning = hold
      ),
      perfshift_error = function(error) {
        error$trace <- NULL
        error
      }
    )
    list(part = part, asked = held$asked, notices = held$notices)
  }
}

# Says what the sources said, the same however many processes read them.
repeat_attempts <- function(attempts, failed, sources) {
  asked <- lapply(attempts, `[[`, "asked")
  before <- cumsum(lengths(asked)) - lengths(asked)
  asked <- as.character(unlist(asked))
  count <- stats::ave(seq_along(asked), asked, FUN = seq_along)
  notices <- unlist(
    lapply(attempts[!failed], `[[`, "notices"),
    recursive = FALSE
  )
  is_early <- function(held) {
    !isTRUE(count[before[held$source] + held$nth] > messages_of_a_kind)
  }
  repeat_notices(Filter(is_early, as.list(notices)), sources)
  unsaid <- sum(count > messages_of_a_kind)
  if (unsaid > 0) {
    inform("{unsaid} more message{?s} like these {?is/are} not shown.", "more")
  }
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
