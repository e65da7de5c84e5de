# Makes one run of each cell in a table's columns of values.

# `runs` has the other columns, `plan` is from plan_columns(), and `stopped` has
# the rows of the runs that failed or have not ended.
add_values <- function(runs, data, plan, place, options, stopped) {
  columns <- plan$values
  wide <- nrow(columns) > 1
  # A plain data frame is far quicker than a tibble to change, once per column.
  runs <- vctrs::new_data_frame(runs, n = nrow(runs))
  by_benchmark <- names(runs)[!is.na(benchmark_of(names(runs)))]
  # The two phases of a metric are read as one column, and so in one way.
  metric <- vctrs::vec_group_id(name_key(columns$metric))
  groups <- if (anyNA(columns$phase)) seq_len(nrow(columns)) else metric
  parts <- lapply(split(columns, groups), function(columns) {
    n <- nrow(columns)
    labelled <- lapply(seq_len(n), \(i) label_values(runs, columns[i, ], wide))
    place$column <- names(data)[columns$position]
    place$at <- rep(place$at, n)
    stopped <- stopped +
      rep(nrow(runs) * (seq_len(n) - 1), each = length(stopped))
    cells <- stack_cells(data[columns$position])
    part <- bind_runs(labelled)
    own <- if (length(by_benchmark) > 0) {
      find_faults(part[names(part) %in% c(by_benchmark, "metric")])$row
    }
    cells <- replace(cells, own, NA)
    stopped <- union(stopped, own)
    part <- fill_values(part, cells, place, options, stopped)
    empty <- setdiff(which(is.na(part$value)), stopped)
    if (length(empty) == 0) {
      return(part)
    }
    notice <- "Column {.field {place$column}} has no value on
               {where_text(place$word, place$at[empty])}."
    inform(notice, "missing")
    # In a wide table, one column is often shorter than another.
    if (wide) part[-empty, ] else part
  })
  guessed <- !is.na(columns$unit) & (wide || is.null(plan$roles$unit))
  headings <- names(data)[columns$position[guessed]]
  units <- sprintf("%s in %s", headings, columns$unit[guessed])
  if (length(units) > 0) {
    # An ending, as in "time_min", need not be a unit.
    is_sure <- all(grepl("[])]$|^sec(ond)?s$", lower_ascii(headings)))
    confirm("Took the unit from the heading: {units}.", "units", is_sure)
  }
  tibble::new_tibble(bind_runs(parts))
}

# The cells of one or more columns, as one vector.
stack_cells <- function(columns) {
  if (length(columns) == 1) {
    return(columns[[1]])
  }
  if (!all(vapply(columns, is.numeric, NA))) {
    as_text <- \(x) if (inherits(x, "difftime")) x else clean_labels(x)
    columns <- lapply(columns, as_text)
  }
  vctrs::list_unchop(unname(columns))
}

label_values <- function(runs, column, wide) {
  if (!is.na(column$phase)) {
    runs$phase <- column$phase
  }
  if (!is.na(column$metric)) {
    own <- if (!is.null(runs[["metric"]])) paste0(runs[["metric"]], ", ")
    runs$metric <- paste0(own, column$metric)
  }
  if (!is.na(column$unit) && (wide || is.null(runs[["unit"]]))) {
    runs$unit <- column$unit
  }
  runs
}

# Adds `value` to the runs, and the units that its `cells` show.
fill_values <- function(runs, cells, place, options, stopped) {
  if (!is.character(cells) && !is.factor(cells)) {
    runs$value <- parse_numbers(cells, place, options, durations = TRUE)
    return(in_seconds(runs, inherits(cells, "difftime"), place))
  }
  text <- as.character(cells)
  rows <- distinct_rows(list(text))
  id <- rows$id
  distinct <- trim(text[rows$first])
  units <- split_units(distinct)
  if (!is.null(units)) {
    problem <- "is not a number with a unit, as the other cells are."
    hint <- "Correct the cell, or empty it if the run failed."
    refuse_cells(text, units$lacking[id], place, problem, hint)
    runs$unit <- units$unit[id] %|% column_or(runs, "unit", NA_character_)
  }
  numbers <- (units$number %||% distinct)[id]
  runs$value <- parse_numbers(numbers, place, options, durations = TRUE)
  key <- runs[intersect(c(series_columns, "unit"), names(runs))]
  check_forms(text, replace(runs$value, stopped, NA), key, place, options)
  in_seconds(runs, is_duration(distinct)[id], place)
}

# Gives the unit "s" to the runs whose cell was a duration.
in_seconds <- function(runs, was_duration, place) {
  if (any(was_duration)) {
    inform("Read the durations in {.field {place$column}} as seconds.", "units")
    unit <- column_or(runs, "unit", NA_character_)
    runs$unit <- replace(unit, was_duration, "s")
  }
  runs
}

# Runs of one series are seldom further apart than this factor.
plausible_ratio <- 3

# Some forms can each be read alone, but not side by side in one series. "990"
# beside "1.012" may be 1012. "0:59:10" beside "1:32" may be 92 minutes.
# `text` holds the cells, `value` what they were read as, and `key` the series.
check_forms <- function(text, value, key, place, options) {
  has_form <- \(regex) on_distinct(text, \(x) grepl(regex, x, perl = TRUE))
  grouped <- has_form("^\\s*[1-9]\\d{0,2}\\.\\d{3}\\b")
  whole <- has_form("^\\s*\\d{1,3}($|\\s)")
  # Any other number shows that the point is a decimal one.
  if (is.null(options$decimal_mark) && all(grouped | whole | is.na(value))) {
    rival <- list(factor = 1000, problem = "may have a thousands separator")
    rival$hint <- "Give {setting('decimal_mark', ',')} if so, or else
                   {setting('decimal_mark', '.')}."
    check_rival(text, value, key, place, grouped, whole, rival)
  }
  long <- has_form(":\\d+:")
  if (any(long)) {
    rival <- list(factor = 60, problem = "may be hours and minutes")
    rival$hint <- "Write every duration as hours:minutes:seconds."
    short <- has_form("^\\s*\\d+:\\d+\\s*$")
    check_rival(text, value, key, place, short, long, rival)
  }
}

# Looks for a series whose `odd` cells, times the `rival` reading's factor,
# would be nearer to its `usual` cells than they are. That is an error if the
# rival reading is likely, and otherwise a warning.
check_rival <- function(text, value, key, place, odd, usual, rival) {
  odd <- odd & is_true(value > 0)
  usual <- usual & is_true(value > 0)
  if (!any(odd) || !any(usual)) {
    return()
  }
  series <- rank_rows(key)
  n <- max(series)
  count <- \(at) tabulate(series[at], n)
  mean_ln <- \(at) group_sum(log(value[at]), series[at], n) / count(at)
  gap <- mean_ln(usual) - mean_ln(odd)
  suspect <- is_true(gap > log(rival$factor) / 2)
  # A few runs that all took 600, among runs of 1.234, hit a time limit.
  are_timeouts <- count(usual) < count(odd) &
    group_distinct(value[usual], series[usual], n) == 1
  likely <- suspect &
    abs(gap - log(rival$factor)) < log(plausible_ratio) &
    !are_timeouts
  worst <- c(which(likely), which(suspect))[1]
  if (is.na(worst)) {
    return()
  }
  odd <- odd & series == worst
  beside <- ": it stands beside {.val {text[usual & series == worst][1]}}."
  problem <- paste0(rival$problem, beside)
  if (likely[worst]) {
    abort_cells(text, odd, place, problem, rival$hint, "ambiguous")
  }
  cell <- "In column {.field {place$column}},
           {where_text(place$word, place$at[odd][1])}, {.val {text[odd][1]}}"
  problem <- paste(cell, problem, "It was read as {value[odd][1]}.")
  warn(c(problem, i = rival$hint), "ambiguous")
}
