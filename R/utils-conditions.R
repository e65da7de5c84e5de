# Every condition has the classes `perfshift_<severity>_<class>` and
# `perfshift_<severity>`. Put users' text in `{}`, never in the message itself,
# which cli evaluates.

abort <- function(
  message,
  class,
  ...,
  call = caller_env(),
  env = caller_env()
) {
  cli::cli_abort(
    message,
    ...,
    class = condition_class("error", class),
    call = call,
    .envir = env
  )
}

condition_class <- function(severity, class) {
  paste0("perfshift_", severity, c(paste0("_", class), ""))
}

# An error's own sentence, without its hints, on one line.
first_sentence <- function(error) {
  gsub("\\s+", " ", cli::ansi_strip(error$message[[1]]))
}

# Gives the errors of rlang's argument checks a class of ours.
as_argument_error <- function(expr) {
  rlang::try_fetch(expr, error = function(error) {
    class(error) <- c(condition_class("error", "argument"), class(error))
    stop(error)
  })
}

# The distinct values, shortened for a message.
first_few <- function(x, n = 5) {
  cli::cli_vec(unique(x), list("vec-trunc" = n))
}

where_text <- function(word, at) {
  at <- unique(at)
  cli::format_inline("{word}{cli::qty(length(at))}{?s} {first_few(at)}")
}

# The command line sets this option to a function that writes an argument and
# its value as a flag. Advice is then given in its terms from the start.
shell_terms <- function() {
  getOption("perfshift.shell_terms")
}

# An argument as the user would type it.
setting <- function(name, value) {
  as_flag <- shell_terms()
  if (is.null(as_flag)) {
    as_flag <- \(name, value) paste(name, "=", deparse1(value))
  }
  cli::format_inline("{.code {as_flag(name, value)}}")
}

# The user's whole command with this setting, as a line to paste. It is `NULL`
# in R, and where the shell has no such command to offer.
command_with <- function(name, value) {
  rewrite <- getOption("perfshift.command_with")
  if (!is.null(rewrite)) rewrite(name, value)
}

# As `strwrap()`, but a command to paste stays on one line, with no prefix.
wrap_lines <- function(lines, ...) {
  wrapped <- strwrap(lines, ..., simplify = FALSE)
  is_command <- grepl("^ *perfshift [a-z]+ --", lines)
  wrapped[is_command] <- paste0("  ", trimws(lines[is_command]))
  as.character(unlist(wrapped))
}

# One piece of advice for R, and one for the command line.
in_terms <- function(r, shell) {
  if (is.null(shell_terms())) r else shell
}

# For a fault in the input, to which the caller adds the file's name.
abort_file <- function(message, class = "file", env = caller_env()) {
  abort(message, class, call = NULL, env = env)
}

# A progress bar, which ends with the calling function. It is `NULL` where
# nobody watches, as when standard error goes to a file or to cron's mail.
start_progress <- function(name, total, frame = caller_env()) {
  if (total > 1 && (interactive() || isatty(stderr()))) {
    cli::cli_progress_bar(name, total = total, .envir = frame)
  }
}

advance_progress <- function(bar, by = 1) {
  if (!is.null(bar)) {
    cli::cli_progress_update(by, id = bar)
  }
}

null_if_refused <- function(expr) {
  tryCatch(expr, perfshift_error = \(error) NULL)
}

# A cli template as plain text, on one line.
plain_sentence <- function(text, env = caller_env()) {
  text <- cli::format_inline(text, .envir = env, keep_whitespace = FALSE)
  cli::ansi_strip(text)
}
