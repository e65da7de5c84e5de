# Has messages name flags where in R they would name arguments. This happens as
# a message is made, so the user's own text in it is never touched.

local_shell_terms <- function(frame = caller_env()) {
  rlang::local_options(perfshift.shell_terms = as_flag, .frame = frame)
  # Classes of cli's inline markup: `{.arg}` is "span.arg".
  style <- list(before = "", after = "", transform = name_argument)
  cli::cli_div(theme = list(span.arg = style), .envir = frame)
}

# The arguments whose flags have another name.
renamed_flags <- c(format = "input-format", patterns = "pattern")

flag_name <- function(argument) {
  paste0("--", unname(renamed_flags[argument]) %|% chartr("_", "-", argument))
}

name_argument <- function(argument, ...) {
  flags <- unlist(lapply(shell_commands(), \(command) command$flags$argument))
  named <- ifelse(argument %in% flags, flag_name(argument), argument)
  ifelse(argument == "runs", "The input", paste0("`", named, "`"))
}

as_flag <- function(argument, value) {
  items <- blank_missing(value, value)
  if (!is.null(names(value))) {
    items <- paste0(names(value), "=", items)
  }
  paste(flag_name(argument), shell_words(paste(items, collapse = ",")))
}

shell_words <- function(text) {
  ifelse(grepl("^[[:alnum:]_=,./-]+$", text), text, shQuote(text))
}

# A glob may have become a thousand paths, and nobody would paste those.
longest_command <- 300

# For `command_with()`: a function that adds a flag to the `words` that were
# typed, in place of any flag of that name.
command_writer <- function(words, command) {
  function(argument, value) {
    is_flag <- sub("=.*", "", words) == flag_name(argument)
    is_its_value <- previous(words, "") == flag_name(argument)
    rest <- shell_words(words[!is_flag & !is_its_value][-1])
    line <- c("perfshift", command$name, as_flag(argument, value), rest)
    line <- paste(line, collapse = " ")
    # A pipe cannot be read a second time, and messages do not keep blanks.
    is_fit <- nchar(line, "bytes") <= longest_command &&
      !any(grepl("(^|=)(-$|/dev/|/proc/)|  |[[:cntrl:]]", words))
    if (is_fit && argument %in% command$flags$argument) line
  }
}
