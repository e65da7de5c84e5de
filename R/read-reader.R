#' Teach perfshift a format
#'
#' A reader recognises one kind of file and turns it into [runs]. Give it to
#' [read_runs()] as `format`, which then asks it before the built-in
#' [formats]. Those are made in the same way.
#'
#' # Files
#'
#' `detect` and `read` are given the file as an environment. It is unpacked if
#' it is compressed, and each part is only read when you use it.
#'
#' | Part | Type | Is |
#' |---|---|---|
#' | `file$path`, `file$name` | string | Its path, and the last part of that |
#' | `file$start` | raw | Its first 256 KiB |
#' | `file$start_text` | string | Those as text, or `""` if they are not text |
#' | `file$bytes` | raw | All of it |
#' | `file$text` | string | All of it, as UTF-8 with `\n` for line ends |
#' | `file$utf8` | raw | The bytes of that text |
#' | `file$lines` | character | That text, line by line |
#'
#' Every reader's `detect` sees every file, so it should keep to the first four.
#'
#' @param name String. What messages call the format.
#' @param detect A function of the file that returns `TRUE` if it is of this
#'   format, and otherwise `FALSE`.
#' @param read A function of the file that returns a data frame of runs. If it
#'   has a second argument, that is given a list with the `tz`, `date_order`,
#'   `decimal_mark`, `columns`, `sheet` and `on_error` of [read_runs()]. An
#'   error in it refuses the file, with its message as the reason.
#' @param ... Must be empty.
#' @param priority Number. Of several readers that recognise a file, the highest
#'   reads it. A tie is an error.
#' @param companions A function, or `NULL`. Given the paths of all the files in
#'   a folder, it returns `TRUE` for those that only accompany a result of this
#'   format, and are to be passed over.
#' @param verbatim Logical. `TRUE` keeps the columns as `read` gives them.
#'   Otherwise those that are empty throughout are dropped, and `better` is
#'   inferred.
#' @returns A list of class `perfshift_reader`.
#' @export
#' @examples
#' reader <- new_reader(
#'   "solver",
#'   detect = function(file) startsWith(file$start_text, "Solver 2"),
#'   read = function(file) {
#'     took <- grep("^took ", file$lines, value = TRUE)
#'     seconds <- as.numeric(sub("took ", "", took))
#'     data.frame(app = "solver", value = seconds, unit = "s")
#'   }
#' )
#'
#' # A made-up log
#' path <- tempfile()
#' writeLines(c("Solver 2.1", "took 12.5"), path)
#' read_runs(path, format = reader)
new_reader <- function(
  name,
  detect,
  read,
  ...,
  priority = 0,
  companions = NULL,
  verbatim = FALSE
) {
  check_dots()
  check_string(name)
  check_function(detect)
  check_function(read)
  check_number(priority, -Inf)
  if (!is.null(companions)) {
    check_function(companions)
  }
  if (!rlang::is_bool(verbatim)) {
    abort_argument(verbatim, "TRUE or FALSE", "verbatim", environment())
  }
  structure(
    list(
      name = name,
      detect = detect,
      read = if (length(formals(read)) > 1) {
        read
      } else {
        \(file, options) read(file)
      },
      priority = priority,
      companions = companions,
      verbatim = verbatim
    ),
    class = "perfshift_reader"
  )
}

# The built-in readers. Each is a function `reader_<name>()` in a file of its
# own, and is found by that name.
readers <- function() {
  find_parts("reader_")
}

# What `format` asks for: `own`, the user's readers, and `ours`, with perhaps
# one of those `forced` on every file.
choose_readers <- function(format, patterns = NULL, call = caller_env()) {
  ours <- readers()
  if (!is.null(patterns)) {
    ours$pattern <- pattern_reader(patterns)
  }
  ours <- by_priority(ours)
  if (is.character(format)) {
    name <- check_choice(format, names(ours), "format", call)
    return(list(ours = ours, forced = ours[[name]]))
  }
  own <- if (inherits(format, "perfshift_reader")) list(format) else format
  if (
    !is.null(own) &&
      !(is.list(own) && all(vapply(own, inherits, NA, "perfshift_reader")))
  ) {
    expected <- "a format's name, or readers from {.fn new_reader}"
    abort_argument(format, expected, "format", call)
  }
  list(own = if (length(own) > 0) by_priority(own), ours = ours)
}

by_priority <- function(readers) {
  priority <- vapply(readers, `[[`, 0, "priority")
  structure(readers[order(-priority)], priority = sort(priority, TRUE))
}

find_reader <- function(file, choice) {
  choice$forced %||%
    best_reader(file, choice$own) %||%
    best_reader(file, choice$ours)
}

# Readers of a lower priority than one that knows the file are not asked.
best_reader <- function(file, readers) {
  if (is.null(readers)) {
    return(NULL)
  }
  priority <- attr(readers, "priority")
  found <- integer()
  as_reader_error(
    readers[[i]],
    for (i in seq_along(readers)) {
      if (length(found) > 0 && priority[i] < priority[found[1]]) {
        break
      }
      if (isTRUE(readers[[i]]$detect(file))) {
        found <- c(found, i)
      }
    }
  )
  if (length(found) > 1) {
    abort_rival_readers(vapply(readers[found], `[[`, "", "name"))
  }
  if (length(found) == 1) readers[[found]]
}

abort_rival_readers <- function(names) {
  abort_file(
    c(
      "It holds the output of {names}.",
      i = "Read it once for each, as in {setting('format', names[[1]])}."
    ),
    "ambiguous"
  )
}

run_reader <- function(reader, file, options) {
  runs <- as_reader_error(reader, reader$read(file, options))
  if (!is.data.frame(runs) || !holds_numbers(runs[["value"]])) {
    abort_file(
      c(
        "The reader {.val {reader$name}} gave no data frame with numbers in
         {.field value}.",
        i = "{.fn as_runs} finds and converts the columns of a table."
      ),
      "reader"
    )
  }
  if (nrow(runs) == 0 && is.null(attr(runs, "skipped"))) {
    abort_file("It holds no measurement.", "empty")
  }
  runs
}

# Any error becomes one of ours, which names the file and can be skipped.
as_reader_error <- function(reader, expr) {
  withCallingHandlers(expr, error = function(error) {
    if (!inherits(error, "perfshift_error")) {
      abort_file(
        "The reader {.val {reader$name}} stopped: {conditionMessage(error)}",
        "reader"
      )
    }
  })
}
