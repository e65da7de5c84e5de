# Readers, methods and commands are each one function in one file, and are found
# by their names' prefix. So adding one changes no list.

# Calls those functions. Returns their values by `name`, the highest `priority`
# first.
find_parts <- function(prefix) {
  defined <- names(topenv())
  makers <- mget(defined[startsWith(defined, prefix)], topenv())
  # A helper may happen to share the prefix.
  makers <- Filter(\(make) is.function(make) && is.null(formals(make)), makers)
  parts <- lapply(makers, function(make) make())
  names(parts) <- vapply(parts, `[[`, "", "name")
  priority <- vapply(parts, function(part) part$priority %||% 0, 0)
  parts[order(-priority, names(parts), method = "radix")]
}

# Evaluates `value` the first time that `name` is asked of this index.
# The answer lives as long as the index, which is one call.
once <- function(index, name, value) {
  if (!exists(name, index$known, inherits = FALSE)) {
    assign(name, value, index$known)
  }
  index$known[[name]]
}
