# From a command's flags to its runs.

# The runs that the flags for reading, for phases and for choosing runs
# describe. Failed runs are rows.
shell_runs <- function(given) {
  check_not_input(given)
  conditions <- lapply(given[["where"]], parse_condition)
  reading <- given
  reading$format <- given[["input_format"]]
  if (!is.null(given[["columns"]])) {
    reading$columns[given$columns == ""] <- NA
  }
  runs <- with_flags(read_runs, reading)
  if (!is.null(given[["at"]])) {
    if (all(grepl("^\\d{1,7}$", given$at))) {
      storage.mode(given$at) <- "double"
    }
    if (!is.null(given[["settle"]])) {
      given$settle <- utils::type.convert(given$settle, as.is = TRUE)
    }
    runs <- with_flags(label_phases, given, runs)
    # A cut that is some hours early hides a loss, so the user must see it.
    if (is.character(given$at)) {
      cuts <- sort(argument_times(given$at, given$tz))
      cuts <- format(cuts, "%Y-%m-%d %H:%M %Z", tz = given$tz)
      inform("Split the runs into phases at {cuts}.", "phase")
    }
  } else if (!is.null(given[["settle"]])) {
    abort_usage("{.code --settle} needs {.code --at}.")
  }
  # A site's file may leave out what these runs do not have in the first place.
  is_absent <- function(column, flag) {
    is_known <- heading_keys(column) %in% heading_keys(names(runs))
    flag %in% given[["from_file"]] && !is_known
  }
  is_met <- \(x) x$operator == "!=" && is_absent(x$column, "where")
  runs <- choose_runs(runs, Filter(Negate(is_met), conditions), given)
  for (typed in Filter(\(x) !is_absent(x, "ignore"), given[["ignore"]])) {
    name <- typed_column(typed, runs, "ignore")
    if (name %in% c("value", "unit", failure_columns)) {
      abort_usage("{.code --ignore} cannot drop the column {.field {name}}.")
    }
    runs[[name]] <- NULL
  }
  if (!is.null(given[["collapse"]])) {
    runs <- with_flags(collapse_runs, given, runs, given$collapse)
  }
  shown_in_zone(runs, given$tz)
}

# Last night's result may lie among the inputs, and is there to be replaced.
check_not_input <- function(given) {
  output <- given[["output"]]
  if (is.null(output) || output %in% standard_output || is_stream(output)) {
    return()
  }
  check_output(output)
  if (!file.exists(output) || file.size(output) == 0) {
    return()
  }
  files <- suppressMessages(
    find_files(given$path, readers(), exclude = given[["exclude"]])
  )
  is_input <- normalizePath(output) %in% normalizePath(files$path, "/", FALSE)
  if (is_input && !is_own_output(open_file(output))) {
    abort_usage("{.code --output} would overwrite the input {.file {output}}.")
  }
}
