# From a table's columns to runs.

# `data` is a named list of columns.
standardise_runs <- function(data, place, options) {
  names(data) <- clean_labels(names(data)) %|% ""
  keys <- name_key(names(data))
  twice <- names(data)[duplicated(keys) & keys != ""]
  if (length(twice) > 0) {
    abort_file("There are two columns {.field {twice}}. Rename one.", "column")
  }
  # What a failed run left in its cells need not make sense.
  place$failed <- find_faults(data)$row
  roles <- assign_roles(without_rows(data, place$failed), options$columns)
  numbers <- unlist(roles[c("value", "nodes")])
  data[numbers] <- Map(
    blank_failures,
    data[numbers],
    list(place$failed),
    keep = ifelse(numbers %in% roles$nodes, "^[1-9]\\d*$", "^$")
  )

  labels <- roles[names(roles) != "value"]
  runs <- Map(
    function(role, position) {
      x <- data[[position[1]]]
      if (length(position) == 2) {
        x <- trim(paste(x, data[[position[2]]]))
      }
      parse_column(
        x,
        role,
        c(place, column = names(data)[position[1]]),
        options
      )
    },
    names(labels),
    labels
  )
  runs <- tibble::new_tibble(
    c(runs, other_columns(data, unlist(roles))),
    nrow = length(place$at)
  )
  parts <- lapply(roles$value, function(position) {
    place$column <- names(data)[position]
    add_values(runs, data[[position]], place, roles, names(data), options)
  })
  order_columns(bind_runs(parts))
}

without_rows <- function(data, rows) {
  if (length(rows) %in% c(0, length(data[[1]]))) {
    return(data)
  }
  # These still show what they are by the rows that go.
  others <- setdiff(
    seq_along(data),
    match(names(outcome_columns(data)), names(data))
  )
  data[others] <- lapply(data[others], vctrs::vec_slice, -rows)
  data
}

blank_failures <- function(x, rows, keep) {
  rows <- rows[!grepl(keep, x[rows])]
  if (length(rows) > 0) replace(x, rows, NA) else x
}

parse_column <- function(x, role, place, options) {
  if (!is.null(place$at) && is.null(place$hint)) {
    place$hint <- paste0(
      "If the column means something else, give {setting('columns', c(",
      role,
      " = NA))}."
    )
  }
  switch(
    role,
    nodes = parse_nodes(x, place, options),
    run = parse_numbers(x, place, options),
    time = parse_times(x, place, options),
    better = parse_better(x, place),
    phase = on_distinct(x, clean_phases),
    on_distinct(x, clean_labels)
  )
}

parse_better <- function(x, place) {
  better <- on_distinct(x, clean_phases)
  bad <- !better %in% c("lower", "higher", NA)
  if (any(bad)) {
    abort_cells(x, bad, place, "is neither {.val lower} nor {.val higher}.")
  }
  better
}

other_columns <- function(data, used) {
  names <- names(data)
  names[names == ""] <- paste0("column_", which(names == ""))
  displaced <- setdiff(which(name_key(names) %in% run_columns), used)
  if (length(displaced) > 0) {
    renamed <- paste0(names[displaced], "_original")
    inform("Kept {.field {names[displaced]}} as {.field {renamed}}.", "columns")
    names[displaced] <- renamed
  }
  stats::setNames(data, names)[-used]
}

# The runs of one column of values.
add_values <- function(runs, x, place, roles, names, options) {
  name <- place$column
  value <- parse_numbers(x, place, options, durations = TRUE)
  seconds <- attr(value, "seconds")
  attributes(value) <- NULL
  runs$value <- value
  wide <- length(roles$value) > 1

  if (by_phase(names[roles$value], roles)) {
    runs$phase <- clean_phases(bare_name(name))
  } else if (wide && !is.null(roles$metric)) {
    runs$metric <- paste(runs$metric, bare_name(name), sep = ", ")
  } else if (is.null(roles$metric)) {
    neutral <- name_key(bare_name(name)) %in% c("value", synonyms$value)
    runs$metric <- if (wide || !neutral) bare_name(name)
  }
  if (!is.na(name_unit(name)) && (wide || is.null(roles$unit))) {
    runs$unit <- name_unit(name)
  }
  if (!is.null(seconds)) {
    inform("Read the durations in {.field {name}} as seconds.", "units")
    runs$unit <- replace(column_or(runs, "unit", NA_character_), seconds, "s")
  }
  missing <- setdiff(which(is.na(value)), place$failed)
  if (length(missing) > 0) {
    inform(
      "Column {.field {name}} has no value on
       {where_text(place$word, place$at[missing])}.",
      "missing"
    )
  }
  if (wide && length(missing) > 0) runs[-missing, ] else runs
}
