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
#' A byte that the file's encoding lacks becomes the character U+FFFD in the
#' text. If one ends up in the runs, the file is refused.
#'
#' # Crashed runs
#'
#' If `read` stops with an error, the file is refused, with the error's message
#' as the reason. With `on_error = "skip"`, that file counts as a failed run.
#' If only some of a file's runs failed, return a row for each, with `"failed"`
#' in a column `failure`, or with its `exit_code`.
#'
#' @param name String. What messages call the format.
#' @param detect A function of the file that returns `TRUE` if it is of this
#'   format, and otherwise `FALSE`.
#' @param read A function of the file that returns a data frame of runs. If it
#'   has a second argument, that is given a list with the `tz`, `date_order`,
#'   `decimal_mark`, `columns`, `sheet` and `on_error` of [read_runs()].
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
  check_flag(verbatim)
  read <- minding_strays(read)
  reader <- tibble::lst(name, detect, read, priority, companions, verbatim)
  structure(reader, class = "perfshift_reader")
}

# A stray byte in a log does no harm, unless it is part of a run's label, or
# keeps a reader's `own` function from finding its result. Then the file has
# another encoding.
minding_strays <- function(own) {
  read <- if (length(formals(own)) > 1) own else \(file, options) own(file)
  function(file, options) {
    # A file that was never made text is binary, or is plain ASCII.
    has_strays <- function() {
      !rlang::env_binding_are_lazy(file, "text") && has_mark(file$text)
    }
    # A time in microseconds, written in Latin-1, must not count as a crash.
    reads_as_latin <- function() {
      again <- open_file(file$path, "latin1", file$copy)
      is.list(tryCatch(hold_notices(read(again, options)), error = \(e) NULL))
    }
    runs <- withCallingHandlers(
      read(file, options),
      perfshift_error = function(error) {
        is_told <- inherits(error, "perfshift_error_encoding")
        if (!is_told && has_strays() && reads_as_latin()) refuse_strays(file)
      }
    )
    if (has_strays() && has_stray_label(runs)) {
      refuse_strays(file)
    }
    runs
  }
}

has_mark <- function(x) {
  is.character(x) && any(grepl("\ufffd", x, fixed = TRUE, useBytes = TRUE))
}

has_stray_label <- function(runs) {
  any(vapply(c(runs)[names(runs) != "failure_reason"], has_mark, NA))
}

# The row that stands for a file, or a part of one, that raised `error`. `known`
# is a named list of its labels.
unread_run <- function(error, known = list()) {
  cause <- error$cause %||% sub("^perfshift_error_", "", class(error)[1])
  known <- utils::modifyList(as.list(error$facts), known)
  failed_runs(cause, first_sentence(error), !!!known)
}
