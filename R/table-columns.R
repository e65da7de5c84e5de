# Decides which of a table's columns are ours.

# As a named character vector, in which `value` may repeat.
check_columns <- function(columns, call = caller_env()) {
  if (length(columns) == 0) {
    return(character())
  }
  flat <- unlist(columns, use.names = FALSE)
  if (!rlang::is_named(columns) || !(is.character(flat) || all(is.na(flat)))) {
    expected <- "named text, such as {.code c(value = \"seconds\")}"
    abort_argument(columns, expected, "columns", call)
  }
  ours <- rep(names(columns), lengths(columns))
  twice <- ours[duplicated(ours) & ours != "value"]
  roles <- c(run_columns, "host", "size", "state", "failed", "success")
  wrong <- c(setdiff(ours, roles), twice)
  if (length(wrong) > 0) {
    problem <- "{.arg columns} cannot set {.field {wrong}} like this."
    hint <- "Its names are perfshift's columns, once each: {.field {roles}}."
    abort(c(problem, i = hint), "argument", call = call)
  }
  stats::setNames(as.character(flat), ours)
}

# Decides what each column of `data` is. `ends` is from run_ends(). Returns
#
# * `roles`: the position of each of our columns. `value` may have several, and
#   `time` two: a date and a time of day.
# * `values`: see value_columns().
plan_columns <- function(data, ends, options) {
  roles <- chosen_roles(names(data), options$columns)
  open <- setdiff(run_columns, names(options$columns))
  # A column is judged by the runs that succeeded, if there are any.
  stopped <- c(ends$failed, ends$unfinished)
  if (length(open) > 0 && !length(stopped) %in% c(0, length(data[[1]]))) {
    data <- lapply(data, vctrs::vec_slice, -stopped)
  }
  # `perfshift read` writes these beside the runs. None is ever a value.
  written <- c("failure", "failure_reason", "time_end", "value_so_far")
  reserved <- c(ends$columns, which(names(data) %in% written))
  free <- \() setdiff(seq_along(data), c(unlist(roles), reserved))
  for (role in setdiff(open, "value")) {
    roles[[role]] <- find_role(role, data, free())
  }
  values <- value_columns(data, free(), roles, options)
  roles$value <- values$position
  # Two columns show what they are only once the values are found elsewhere.
  late <- setdiff(open, names(roles))
  called <- \(key) intersect(which(name_key(names(data)) == key), free())
  if ("time" %in% late) {
    are_days <- \(i) holds_day_numbers(data[[i]], rising = TRUE)
    roles$time <- Find(are_days, called("time"))
  }
  # Google Benchmark's "time_unit" is the unit of "real_time" and "cpu_time".
  if ("unit" %in% late && all(has_word(names(data)[roles$value], time_words))) {
    roles$unit <- if (length(called("timeunit")) == 1) called("timeunit")
  }
  announce_roles(roles[names(roles) %in% open], values, names(data))
  list(roles = roles, values = values)
}

# The positions of the columns that the user chose with `columns`.
chosen_roles <- function(names, columns) {
  chosen <- columns[!is.na(columns)]
  position <- match(name_key(chosen), name_key(names))
  if (anyNA(position)) {
    problem <- "There is no column {.field {chosen[is.na(position)]}}, which
                {.arg columns} names."
    abort_file(c(problem, i = "The columns are {.field {names}}."), "column")
  }
  split(position, names(chosen))
}

# The position of the column for `role` among those that are `free`, or `NULL`.
find_role <- function(role, data, free) {
  keys <- bare_key(names(data))[free]
  exact <- free[keys == role]
  similar <- free[keys %in% synonyms[[role]]]
  is_time <- role == "time" && length(exact) == 1
  if (is_time && !holds_dates(data[[exact]], names(data)[exact])) {
    # Beside a date and a measurement, "14:30:00" is the time of day.
    has_measure <- any(vapply(data[setdiff(free, exact)], holds_measures, NA))
    cells <- some_cells(data[[exact]])
    is_clock <- all(grepl("^([01]?\\d|2[0-3]):\\d\\d", cells))
    if (length(similar) == 1 && is_clock && has_measure) {
      return(c(similar, exact))
    }
    exact <- NULL
  }
  found <- if (length(exact) > 0) exact else similar
  if (length(found) > 1) {
    abort_rivals(role, names(data)[found])
  }
  if (length(found) == 1) found
}

announce_roles <- function(roles, values, names) {
  pairs <- values[!is.na(values$phase), ]
  if (nrow(pairs) > 0) {
    roles$value <- NULL
  }
  theirs <- vapply(roles, \(i) paste(names[i], collapse = " + "), "")
  renamed <- names(roles)[name_key(theirs) != names(roles)]
  readings <- c(
    sprintf("%s as %s", theirs[renamed], renamed),
    sprintf("%s as phase %s", names[pairs$position], pairs$phase)
  )
  if (length(readings) > 0) {
    # These are guesses: "State" may be no phase, "JobName" may differ in every
    # run, and the only column of numbers may be no measurement.
    loose <- c("state", "jobname", "resource", "machine", "measure", "result")
    plain <- c(time_names, setdiff(unlist(synonyms), loose))
    headings <- bare_key(names[unlist(roles[renamed])])
    is_sure <- nrow(pairs) == 0 && all(headings %in% c(plain, names(roles)))
    confirm("Read {readings}.", "columns", is_sure)
  }
}

table_options <- function(
  columns = NULL,
  tz = "UTC",
  date_order = NULL,
  decimal_mark = NULL,
  call = caller_env()
) {
  check_zone(tz, call)
  list(
    columns = check_columns(columns, call),
    tz = tz,
    date_order = if (!is.null(date_order)) {
      check_choice(date_order, c("dmy", "mdy", "ymd"), call = call)
    },
    decimal_mark = if (!is.null(decimal_mark)) {
      check_choice(decimal_mark, c(".", ","), call = call)
    }
  )
}
