# Every condition has the classes `perfshift_<level>_<kind>` and
# `perfshift_<level>`. Put users' text in `{}`, never in the message itself,
# which cli evaluates.

abort <- function(message, kind, ..., call = caller_env(), env = caller_env()) {
  cli::cli_abort(
    message,
    ...,
    class = condition_class("error", kind),
    call = call,
    .envir = env
  )
}

warn <- function(message, kind, env = caller_env()) {
  cli::cli_warn(message, class = condition_class("warning", kind), .envir = env)
}

# Formatting a message takes milliseconds, so a caller that expects thousands
# can set a function that says which are wanted.
inform <- function(message, kind, env = caller_env()) {
  wanted <- getOption("perfshift.message_filter")
  if (!is.null(wanted) && !wanted(message[[1]])) {
    return(invisible())
  }
  cli::cli_inform(
    message,
    class = condition_class("message", kind),
    .envir = env
  )
}

condition_class <- function(level, kind) {
  paste0("perfshift_", level, c(paste0("_", kind), ""))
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
  as_code(
    if (is.null(as_flag)) {
      paste(name, "=", deparse1(value))
    } else {
      as_flag(name, value)
    }
  )
}

as_code <- function(text) {
  cli::format_inline("{.code {text}}")
}

# One piece of advice for R, and one for the command line.
in_terms <- function(r, shell) {
  if (is.null(shell_terms())) r else shell
}

# For a fault in the input, to which the caller adds the file's name.
abort_file <- function(message, kind = "file", env = caller_env()) {
  abort(message, kind, call = NULL, env = env)
}
