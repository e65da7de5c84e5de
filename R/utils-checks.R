# Argument checks for the public boundary.

check_dots <- function(env = caller_env()) {
  as_argument_error(rlang::check_dots_empty(env, call = env))
}

check_choice <- function(x, choices, arg = caller_arg(x), call = caller_env()) {
  as_argument_error(
    rlang::arg_match0(x, choices, arg_nm = arg, error_call = call)
  )
}

abort_argument <- function(x, expected, arg, call) {
  is_short <- rlang::is_scalar_atomic(x)
  found <- if (is_short) "{.val {x}}" else "{.obj_type_friendly {x}}"
  problem <- paste0("{.arg {arg}} must be ", expected, ", not ", found, ".")
  abort(problem, "argument", call = call)
}

check_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x)) {
    abort_argument(x, "a single string", arg, call)
  }
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) {
    abort_argument(x, "TRUE or FALSE", arg, call)
  }
}

check_function <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.function(x)) {
    abort_argument(x, "a function", arg, call)
  }
}

is_lazy <- function(x) {
  inherits(x, "tbl_lazy")
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && !is.na(x)
}

check_number <- function(
  x,
  min = 0,
  whole = FALSE,
  infinite = FALSE,
  arg = caller_arg(x),
  call = caller_env()
) {
  valid <- is_number(x) && x >= min && (infinite || is.finite(x))
  if (!valid || (whole && x != round(x))) {
    expected <- paste("a", if (whole) "whole", "number of at least", min)
    abort_argument(x, expected, arg, call)
  }
}

check_probability <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || x <= 0 || x >= 1) {
    abort_argument(x, "a number between 0 and 1", arg, call)
  }
}

check_zone <- function(tz, call = caller_env()) {
  check_string(tz, call = call)
  # The variable TZ may hold a rule such as "PST8PDT,M3.2.0,M11.1.0".
  is_known <- nzchar(tz) && tz %in% c("UTC", Sys.getenv("TZ"))
  if (!is_known && !tz %in% OlsonNames()) {
    abort_argument(tz, "a time zone such as \"Europe/London\"", "tz", call)
  }
}

# `numeric` names the required columns that must hold numbers.
check_table <- function(
  x,
  columns = NULL,
  numeric = NULL,
  hint = NULL,
  arg = caller_arg(x),
  call = caller_env()
) {
  if (is_lazy(x)) {
    problem <- c(
      "{.arg {arg}} is a table in a database, and this needs its rows.",
      i = "Fetch single runs with {.fn dplyr::collect}.",
      i = "If they are too many, {.fn summarise_runs} works in the database.
           See {.code ?databases} for what else does."
    )
    abort(problem, "lazy", call = call)
  }
  if (!is.data.frame(x)) {
    abort_argument(x, "a data frame", arg, call)
  }
  absent <- setdiff(c(columns, numeric), names(x))
  if (length(absent) > 0) {
    problem <- "{.arg {arg}} has no {cli::qty(absent)}column{?s}
      {.field {absent}}."
    found <- "Its columns are {.field {names(x)}}."
    abort(c(problem, i = found, i = hint), "column", call = call)
  }
  for (column in numeric[!vapply(x[numeric], holds_numbers, NA)]) {
    problem <- "Column {.field {column}} of {.arg {arg}} must hold numbers, not
      {.obj_type_friendly {x[[column]]}}."
    abort(c(problem, i = hint), "column", call = call)
  }
}

# A column of nothing but `NA` is logical in R.
holds_numbers <- function(x) {
  is.numeric(x) || (is.logical(x) && all(is.na(x)))
}

check_rows <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (nrow(x) == 0) {
    hint <- "Did a filter remove them all?"
    abort(c("{.arg {arg}} has no rows.", i = hint), "empty", call = call)
  }
}

# For packages that perfshift only suggests.
check_installed <- function(package, purpose) {
  if (!rlang::is_installed(package)) {
    problem <- "The R package {.pkg {package}} is needed {purpose}."
    hint <- "In R, run {.code install.packages(\"{package}\")}."
    abort(c(problem, i = hint), "package", call = NULL)
  }
}

check_output <- function(path, arg = caller_arg(path), call = caller_env()) {
  check_string(path, arg, call)
  problem <- if (dir.exists(path) || !nzchar(path)) {
    "It is a folder."
  } else if (!dir.exists(dirname(path))) {
    "Its folder does not exist."
  }
  if (!is.null(problem)) {
    abort(c("Cannot write {.file {path}}.", x = problem), "file", call = call)
  }
}

# Node counts, or whatever stands in for them, enter on a log scale.
check_positive_column <- function(
  data,
  column,
  arg = caller_arg(data),
  call = caller_env()
) {
  check_table(data, numeric = column, arg = arg, call = call)
  invalid <- which(data[[column]] <= 0 | is.infinite(data[[column]]))
  if (length(invalid) > 0) {
    problem <- "Column {.field {column}} must be positive and finite."
    found <- "Row {invalid[1]} has {data[[column]][invalid[1]]}."
    abort(c(problem, x = found), "column", call = call)
  }
}
