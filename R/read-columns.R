# Decides which of a table's columns are ours.

synonyms <- list(
  system = c("cluster", "machine", "resource"),
  app = c("application", "benchmark", "appkernel", "program", "jobname"),
  config = "configuration",
  nodes = c("nnodes", "numnodes", "nodecount"),
  metric = c("statistic", "measure", "metricname"),
  phase = "state",
  value = c("result", "measurement", "val", "values"),
  unit = "units",
  better = character(),
  time = c("date", "datetime", "timestamp", "timeutc", "start", "starttime"),
  run = c("runnumber", "runno"),
  job = c("jobid", "slurmjobid"),
  source = character()
)

# Two of these in one table are rivals for the value, not two metrics.
time_names <- c(
  "seconds",
  "secs",
  "elapsed",
  "runtime",
  "walltime",
  "wallclock",
  "duration"
)

# Columns of numbers that count something, and measure nothing.
counter_names <- c(
  "",
  "id",
  "index",
  "rep",
  "repetition",
  "iter",
  "iteration",
  "version"
)

name_key <- function(name) {
  gsub("[\\h_.#-]", "", tolower(clean_labels(name)) %|% "", perl = TRUE)
}

is_known_name <- function(name, columns) {
  ours <- c(run_columns, unlist(synonyms), time_names, "before", "after")
  name_key(bare_name(name)) %in%
    ours |
    name_key(name) %in% setdiff(name_key(columns), "")
}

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
  unknown <- setdiff(ours, run_columns)
  if (length(c(unknown, twice)) > 0) {
    abort(
      c(
        "{.arg columns} cannot set {.field {c(unknown, twice)}} like this.",
        i = "Its names are perfshift's columns, once each:
             {.field {run_columns}}."
      ),
      "argument",
      call = call
    )
  }
  stats::setNames(as.character(flat), ours)
}

# For each of our columns that `data` has, its position. `value` may have
# several, and `time` two: a date and a time of day.
assign_roles <- function(data, columns) {
  keys <- name_key(bare_name(names(data)))
  chosen <- columns[!is.na(columns)]
  position <- match(name_key(chosen), name_key(names(data)))
  if (anyNA(position)) {
    abort_file(
      c(
        "There is no column {.field {chosen[is.na(position)]}}, which
         {.arg columns} names.",
        i = "The columns are {.field {names(data)}}."
      ),
      "column"
    )
  }
  roles <- split(position, names(chosen))
  outcomes <- which(names(data) %in% names(outcome_columns(data)))
  free <- function() setdiff(seq_along(data), c(unlist(roles), outcomes))
  for (role in setdiff(run_columns, c(names(columns), "value"))) {
    exact <- free()[keys[free()] == role]
    similar <- free()[keys[free()] %in% synonyms[[role]]]
    if (role == "time" && length(exact) == 1 && !holds_dates(data[[exact]])) {
      others <- Filter(\(i) holds_measures(data[[i]]), setdiff(free(), exact))
      if (length(similar) == 1 && is_clock(data[[exact]]) && any(others)) {
        roles$time <- c(similar, exact)
        next
      }
      exact <- NULL
    }
    found <- if (length(exact) > 0) exact else similar
    if (length(found) > 1) {
      abort_rivals(role, names(data)[found])
    }
    roles[[role]] <- if (length(found) == 1) found
  }
  roles$value <- roles$value %||% find_values(data, free(), roles)
  announce_roles(roles[setdiff(names(roles), names(columns))], names(data))
  roles
}

# Enough cells to judge a column by.
some_cells <- function(x) {
  x <- x[unique(round(seq(1, length(x), length.out = min(length(x), 2000))))]
  text <- clean_labels(x)
  text[!is_blank(text)]
}

# One bad cell must not hide the column: it is reported later.
holds_measures <- function(x) {
  inherits(x, "difftime") || isTRUE(mean(looks_numeric(some_cells(x))) >= 0.5)
}

# A column called "time" often holds how long a run took.
holds_dates <- function(x) {
  long <- grepl("^\\d{8,}(\\.\\d+)?$", some_cells(x))
  !holds_measures(x) || mean(long) >= 0.5
}

is_clock <- function(x) {
  all(grepl("^([01]?\\d|2[0-3]):\\d\\d", some_cells(x)))
}

find_values <- function(data, free, roles) {
  names <- names(data)
  keys <- name_key(bare_name(names))
  named <- free[keys[free] == "value"]
  if (length(named) == 0) {
    named <- free[keys[free] %in% synonyms$value]
  }
  if (length(named) == 1) {
    return(named)
  }
  found <- Filter(
    function(i) keys[i] %in% time_names || holds_measures(data[[i]]),
    free[!keys[free] %in% counter_names]
  )
  found <- union(named, found)
  if (length(found) == 0) {
    abort_file(
      c(
        "No column holds the measured values.",
        i = "The columns are {.field {names}}.",
        i = "Call it {.field value}, or name it, as in
             {setting('columns', c(value = 'seconds'))}."
      ),
      "column"
    )
  }
  measured <- !is.na(infer_better(name_unit(names[found]), names[found])) |
    vapply(data[found], function(x) any(grepl("[.,:]", some_cells(x))), NA)
  is_wide <- is.null(roles$metric) &&
    all(measured) &&
    length(named) == 0 &&
    sum(keys[found] %in% time_names) < 2
  if (length(found) > 1 && !is_wide && !by_phase(names[found], roles)) {
    abort_rivals("value", names[found][order(!measured)])
  }
  found
}

# One column for "before" and one for "after".
by_phase <- function(names, roles) {
  keys <- name_key(bare_name(names))
  is.null(roles$phase) &&
    all(c("before", "after") %in% keys) &&
    length(keys) == 2
}

mapping_hint <- function(role, names) {
  setting("columns", stats::setNames(names, rep(role, length(names))))
}

abort_rivals <- function(role, names) {
  abort_file(
    c(
      "Any of the columns {.field {names}} could be the {.field {role}}.",
      i = "Choose one, as in {mapping_hint(role, names[1])}.",
      i = if (role == "value") {
        "For one column per metric, give {mapping_hint(role, names[1:2])}."
      }
    ),
    "ambiguous"
  )
}

announce_roles <- function(roles, names) {
  theirs <- vapply(roles, \(i) paste(names[i], collapse = " + "), "")
  renamed <- name_key(theirs) != names(roles)
  if (any(renamed)) {
    inform("Read {paste(theirs, 'as', names(roles))[renamed]}.", "columns")
  }
}
