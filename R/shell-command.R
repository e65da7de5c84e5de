# The commands. Each is a function `command_<name>()` in a file of its own, and
# is found by that name.

# `flags` is text for `flag_table()`. `run` is given the flags' values, by their
# names in R, and returns the exit status. What follows the flags is "paths",
# or "words" that are passed on untouched. `usage` shows them in the help, and
# `examples` follow the command's name there. `excludes` lists, under a flag's
# name, the flags that cannot be used with it.
new_command <- function(
  name,
  help,
  flags,
  run,
  operands = "paths",
  usage = "[PHASE=]PATH...",
  examples = character(),
  excludes = list()
) {
  flags <- flag_table(c(flags, options_flag))
  as.list(environment())
}

shell_commands <- function() {
  find_parts("command_")
}

# One command, without making the others, or `NULL`.
shell_command <- function(name) {
  make <- get0(paste0("command_", chartr("-", "_", name)), topenv(), "function")
  command <- if (!is.null(make) && is.null(formals(make))) make()
  if (identical(command[["name"]], name)) command
}

# Calls `f` with those of the flags that it takes.
with_flags <- function(f, given, ...) {
  do.call(f, c(list(...), given[names(given) %in% names(formals(f))]))
}
