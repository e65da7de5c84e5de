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
  keys %in% counter_names | grepl(sprintf("^(%s)$", setting_words), keys)
}

# Whether the name says that the column was measured.
names_measure <- function(names) {
  name_key(bare_name(names)) %in%
    time_names |
    !is.na(infer_better(name_unit(names), names))
}

# The columns of values, among those that are `free`: a data frame with each
# one's `position`, and the `phase`, `metric` and `unit` that its heading gives.
value_columns <- function(data, free, roles, options) {
  names <- names(data)
  chosen <- roles$value %||% named_values(data, free, roles)
  found <- chosen %||% possible_values(data, free)
  if (length(found) == 0) {
    abort_file(
      c(
        "No column holds the measured values.",
        i = "The columns are {.field {names}}.",
        i = "Call it {.field value}, or name it, as in
             {mapping_hint('value', c(names[roles$time], 'seconds')[1])}."
      ),
      "column"
    )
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
  keys <- name_key(bare_name(names(data)))[free]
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
  name_key(bare_name(names)) %in% c("value", synonyms$value)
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
  keys <- name_key(bare_name(names))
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
  is_version[at] <- vapply(data[free[at]], mostly_repeats, NA)
  # A solver's tolerance, or that of a target, is never a result.
  is_tolerance <- grepl("^tol(erance)?(pct|percent|%)?$", keys)
  free[found & (is_measure | !is_version) & !is_tolerance]
}

# Refuses the columns that were `found`, unless it is clear that each of them is
# a measurement.
check_value_choice <- function(data, found, free, roles) {
  names <- names(data)
  keys <- name_key(bare_name(names))
  refuse_day_numbers(data, found)
  measured <- names_measure(names[found]) |
    vapply(data[found], \(x) any(grepl("[.,:]", some_cells(x))), NA)
  is_wide <- is.null(roles$metric) &&
    all(measured) &&
    !any(is_value_name(names[found])) &&
    sum(keys[found] %in% time_names) < 2
  # Beside `threads`, a column `score` of whole numbers may be a setting too.
  settings <- free[is_setting(names[free]) & !keys[free] %in% counter_names]
  settings <- number_columns(data, settings)
  is_clear <- if (length(found) > 1) {
    is_wide
  } else {
    measured || length(settings) == 0
  }
  if (!is_clear) {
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

mostly_repeats <- function(x) {
  cells <- some_cells(x)
  2 * length(unique(cells)) <= length(cells)
}

refuse_summaries <- function(names) {
  keys <- name_key(bare_name(names))
  centre <- names[keys %in% c("mean", "avg", "average", "median")]
  spread <- keys %in%
    c("sd", "std", "stddev", "stdev", "stderr", "se", "variance")
  if (length(centre) > 0 && any(spread)) {
    abort_file(
      c(
        "Its rows are summaries, not runs: it has {.field {centre[1]}} and
         {.field {names[spread][1]}}.",
        i = in_terms(
          "Read the single runs, or give {.field n}, {.field mean} and
           {.field sd} to {.fn compare_summaries}.",
          "Give the single runs if you have them."
        ),
        i = "To take each row for one run, give
             {mapping_hint('value', centre[1])}."
      ),
      "summary"
    )
  }
}

# Refuses to take such a `time` for one of several columns of `values`.
refuse_day_numbers <- function(data, values) {
  name <- names(data)[values][name_key(names(data)[values]) == "time"]
  is_one_of_several <- length(values) > 1 && length(name) == 1
  if (is_one_of_several && holds_day_numbers(data[[name]], rising = TRUE)) {
    abort_file(
      c(
        "In column {.field {name}}, {.val {some_cells(data[[name]])[1]}} may be
         a duration, or a date that a spreadsheet shows as a count of days.",
        i = "For dates, give {mapping_hint('time', name)}.",
        i = "For durations, give {mapping_hint('value', names(data)[values])}."
      ),
      "ambiguous"
    )
  }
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
