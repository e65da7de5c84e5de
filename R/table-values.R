# Finds the columns of a table that hold its measurements.

# Columns of numbers that say how a run was made.
setting_words <- paste0(
  "(n|num|no|omp|ompnum|mpi|alloc)?(threads?|ranks?|procs?|process(es|ors)|",
  "cores?|cpus|gpus?|tasks|workers|clients|sockets)(count|pernode)?|",
  "np|ppn|seed|trial|repeat|replicate|round|attempt|year|pid|",
  "(run|task|node|host|build|test)id"
)

is_setting <- function(names) {
  keys <- name_key(names)
  grepl(counter_regex, keys) | grepl(sprintf("^(%s)$", setting_words), keys)
}

# Whether the name says that the column was measured.
names_measure <- function(names) {
  better <- infer_better(name_unit(names), names)
  bare_key(names) %in% time_names | !is.na(better)
}

# The columns of values, among those that are `free`: a data frame with each
# one's `position`, and the `phase`, `metric` and `unit` that its heading gives.
value_columns <- function(data, free, roles, options) {
  names <- names(data)
  chosen <- roles$value %||% named_values(data, free, roles)
  found <- chosen %||% possible_values(data, free)
  if (length(found) == 0) {
    problem <- "No column holds the measured values."
    listing <- "The columns are {.field {names}}."
    hint <- "Call it {.field value}, or name it, as in
             {mapping_hint('value', c(names[roles$time], 'seconds')[1])}."
    abort_file(c(problem, i = listing, i = hint), "column")
  }
  if (is.null(chosen)) {
    refuse_summaries(names[found])
  }
  pairs <- if (is.null(roles$phase) && length(found) > 1) {
    open <- !isTRUE(options$phased) && !"phase" %in% names(options$columns)
    phase_pairs(names[found], found, open)
  }
  if (!is.null(pairs) && all(chosen %in% pairs$position)) {
    return(pairs)
  }
  if (is.null(chosen)) {
    check_value_choice(data, found, free, roles)
  }
  names <- names[found]
  metric <- bare_name(names)
  is_neutral <- is_value_name(names) | name_key(metric) == "target"
  if (length(names) == 1 && (is_neutral || !is.null(roles$metric))) {
    metric <- NA
  }
  unit <- name_unit(names)
  vctrs::data_frame(position = found, phase = NA, metric = metric, unit = unit)
}

# The position of the column that is called "value" or the like, or `NULL`.
named_values <- function(data, free, roles) {
  keys <- bare_key(names(data))[free]
  if (sum(keys == "value") == 1) {
    return(free[keys == "value"])
  }
  named <- free[keys %in% synonyms$value]
  if (length(named) != 1) {
    return(NULL)
  }
  # "result" may be a code or an answer, where another column is the time.
  others <- setdiff(possible_values(data, free), named)
  has_rival <- any(names_measure(names(data)[others]))
  # A column of metrics or of units says what the results are.
  is_described <- (!is.null(roles$metric) || !is.null(roles$unit)) &&
    holds_measures(data[[named]]) &&
    !all(some_cells(data[[named]]) %in% c("0", "1"))
  if (!has_rival || is_described) named
}

is_value_name <- function(names) {
  bare_key(names) %in% c("value", synonyms$value)
}

# The positions of the columns that may hold values.
possible_values <- function(data, free) {
  names <- names(data)
  named <- free[is_value_name(names[free])]
  found <- number_columns(data, setdiff(free, named))
  found <- found[!is_setting(names[found])]
  # In R, a factor holds labels, even if they are "5.14" and "6.1".
  is_label <- vapply(data[found], is.factor, NA) & !names_measure(names[found])
  c(found[!is_label], named)
}

# The positions of the `free` columns that hold numbers. The headings are judged
# all at once, since a table may have thousands.
number_columns <- function(data, free) {
  names <- names(data)[free]
  keys <- bare_key(names)
  is_measure <- names_measure(names)
  # One bad cell must not hide the column, nor many where its name is clear.
  # They are reported later.
  found <- keys %in% time_names | vapply(data[free], holds_measures, NA)
  at <- which(!found & is_measure)
  found[at] <- vapply(data[free[at]], has_some_number, NA)
  # 5.14 may be a version. A column `kernel` may also be the time that a GPU
  # kernel took, but then its numbers seldom repeat.
  is_version <- has_word(names, version_words)
  at <- which(has_word(names, software_words) & !is_version)
  repeats <- \(cells) 2 * length(unique(cells)) <= length(cells)
  is_version[at] <- vapply(data[free[at]], \(x) repeats(some_cells(x)), NA)
  # A solver's tolerance, or that of a target, is never a result.
  is_tolerance <- grepl("^tol(erance)?(pct|percent|%)?$", keys)
  free[found & (is_measure | !is_version) & !is_tolerance]
}

# Refuses the columns that were `found`, unless it is clear that each of them is
# a measurement.
check_value_choice <- function(data, found, free, roles) {
  names <- names(data)
  keys <- bare_key(names)
  time <- names[found][name_key(names[found]) == "time"]
  is_one_of_several <- length(found) > 1 && length(time) == 1
  if (is_one_of_several && holds_day_numbers(data[[time]], rising = TRUE)) {
    problem <- "In column {.field {time}}, {.val {some_cells(data[[time]])[1]}}
                may be a duration, or a date that a spreadsheet shows as a count
                of days."
    if_dates <- "For dates, give {mapping_hint('time', time)}."
    if_durations <- "For durations, give {mapping_hint('value', names[found])}."
    abort_file(c(problem, i = if_dates, i = if_durations), "ambiguous")
  }
  measured <- names_measure(names[found]) |
    vapply(data[found], \(x) any(grepl("[.,:]", some_cells(x))), NA)
  is_wide <- is.null(roles$metric) &&
    all(measured) &&
    !any(is_value_name(names[found])) &&
    sum(keys[found] %in% time_names) < 2
  # Beside `threads`, a column `score` of whole numbers may be a setting too.
  settings <- free[is_setting(names[free]) & !grepl(counter_regex, keys[free])]
  settings <- number_columns(data, settings)
  is_alone <- length(found) == 1 && (measured || length(settings) == 0)
  if (!is_alone && !is_wide) {
    abort_rivals("value", c(names[found][order(!measured)], names[settings]))
  }
}

# Whether any cell starts as a number does, in a column that holds no dates.
has_some_number <- function(x) {
  cells <- some_cells(x)
  dated <- inherits(x, c("POSIXt", "Date")) ||
    any(grepl("^\\d{1,4}([-/.])\\w{1,3}\\1\\d{2,4}", cells))
  any(grepl("^[-+]?\\d", cells)) && !dated
}

version_words <- "version|ver|release|revision|firmware|bios|microcode"

software_words <- paste0(
  "kernel|linux|os|driver|compiler|gcc|clang|intel|cuda|rocm|python|glibc|",
  "(open|i)?mpi|mpich|ucx|ofed|slurm|lustre"
)

refuse_summaries <- function(names) {
  keys <- bare_key(names)
  centre <- names[keys %in% c("mean", "avg", "average", "median")]
  spreads <- c("sd", "std", "stddev", "stdev", "stderr", "se", "variance")
  spread <- names[keys %in% spreads]
  if (length(centre) > 0 && length(spread) > 0) {
    problem <- "Its rows are summaries, not runs: it has {.field {centre[1]}}
                and {.field {spread[1]}}."
    in_r <- "Read the single runs, or give {.field n}, {.field mean} and
             {.field sd} to {.fn compare_summaries}."
    best <- in_terms(in_r, "Give the single runs if you have them.")
    hint <- "To take each row for one run, give
             {mapping_hint('value', centre[1])}."
    abort_file(c(problem, i = best, i = hint), "summary")
  }
}

mapping_hint <- function(role, names) {
  setting("columns", stats::setNames(names, rep(role, length(names))))
}

abort_rivals <- function(role, names) {
  problem <- "Any of the columns {.field {names}} could be the {.field {role}}."
  one <- "Choose one, as in {mapping_hint(role, names[1])}."
  each <- "For one column per metric, give {mapping_hint(role, names[1:2])}."
  abort_file(c(problem, i = one, i = if (role == "value") each), "ambiguous")
}
