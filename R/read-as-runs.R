#' Turn a data frame into runs
#'
#' Finds the columns of [runs] in a table of your own, and converts their text
#' to numbers and times. [read_runs()] does the same for tables in files.
#'
#' # Columns
#'
#' Letter case, padding and underscores in names do not matter, and phase labels
#' are put in lower case. These synonyms are used, with a message, where the
#' proper name is absent:
#'
#' `r synonym_list()`
#'
#' With no `value` column, the only column of numbers is taken, and its name
#' gives the `metric` and perhaps the `unit`, as in `Wall time (s)` or
#' `mib_per_s`. Several columns that all look like measurements are taken as one
#' per metric, and columns `before` and `after` as one per phase. A column
#' `time` that holds durations is a measurement. In any other case you are asked
#' to choose. A column that has one of our names but not our meaning is kept,
#' with `_original` after its name.
#'
#' # Numbers
#'
#' Decimal points and commas are told apart from thousands separators by the
#' rest of the column. Durations become seconds: `1:02:03`, Slurm's `1-02:03:04`
#' and `02:03` (minutes and seconds), and the shell's `1m2.5s`. An empty cell,
#' `NA`, `N/A`, `NaN`, `null`, `None` or `-` is a missing value. Anything else
#' is an error that gives the line.
#'
#' # Times
#'
#' ISO 8601, dates with the month's name, the output of `date`, `20180131143000`
#' and epoch seconds or milliseconds are known. `31/01/2018` and `01/31/2018`
#' are read if some day in the column is above 12; `01.02.2018` has its day
#' first. A zone or offset in the cell overrides `tz`. Of an hour that the
#' clocks repeat, the first is taken.
#'
#' @param data A data frame.
#' @param ... Must be empty.
#' @param columns Named character, or `NULL`. Maps our columns to yours, as in
#'   `c(value = "mib_per_s", nodes = "writers")`. Name `value` several times for
#'   one column per metric. `NA` keeps a column from being found.
#' @param tz String. The time zone of times that name none.
#' @param date_order `"dmy"`, `"mdy"`, `"ymd"`, or `NULL` to tell from the data.
#' @param decimal_mark `"."`, `","`, or `NULL` to tell from the data.
#' @returns A tibble of [runs]: our columns first, then your others.
#' @export
#' @examples
#' timings <- data.frame(
#'   Application = "solver",
#'   State = c("Before", "Before", "After", "After"),
#'   Elapsed = c("1:02:03", "1:01:58", "1:04:40", "1:04:51")
#' )
#' as_runs(timings)
as_runs <- function(
  data,
  ...,
  columns = NULL,
  tz = "UTC",
  date_order = NULL,
  decimal_mark = NULL
) {
  check_dots()
  check_table(data)
  check_rows(data)
  options <- table_options(columns, tz, date_order, decimal_mark)
  place <- list(word = "row", at = seq_len(nrow(data)))
  runs <- standardise_runs(as.list(data), place, options)
  warn_lookalikes(runs)
  runs
}

synonym_list <- function() {
  listed <- synonyms[lengths(synonyms) > 0]
  theirs <- vapply(listed, paste, "", collapse = ", ")
  paste0("* `", names(listed), "`: ", theirs, collapse = "\n")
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

# `data` is a named list of columns.
standardise_runs <- function(data, place, options) {
  names(data) <- clean_labels(names(data)) %|% ""
  keys <- name_key(names(data))
  twice <- names(data)[duplicated(keys) & keys != ""]
  if (length(twice) > 0) {
    abort_file("There are two columns {.field {twice}}. Rename one.", "column")
  }
  roles <- assign_roles(data, options$columns)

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

parse_column <- function(x, role, place, options) {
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
  if (anyNA(value)) {
    inform(
      "Column {.field {name}} has no value on
       {where_text(place$word, place$at[is.na(value)])}.",
      "missing"
    )
  }
  if (wide) runs[!is.na(value), ] else runs
}

order_columns <- function(runs) {
  runs[union(intersect(run_columns, names(runs)), names(runs))]
}

# A column whose type differs between the parts becomes text.
bind_runs <- function(parts) {
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  types <- unlist(lapply(unname(parts), function(part) {
    vapply(part, function(x) if (is.numeric(x)) "numeric" else class(x)[1], "")
  }))
  kinds <- vctrs::vec_unique(data.frame(name = names(types), type = types))
  mixed <- kinds$name[duplicated(kinds$name)]
  parts <- lapply(parts, function(part) {
    for (name in intersect(mixed, names(part))) {
      part[[name]] <- clean_labels(part[[name]])
    }
    part
  })
  vctrs::vec_rbind(!!!unname(parts))
}

# "NAMD" and "namd" stay apart, since "mb" and "MB" must.
warn_lookalikes <- function(runs) {
  for (column in intersect(c(series_columns, "phase"), names(runs))) {
    if (!is.character(runs[[column]])) {
      next
    }
    labels <- stats::na.omit(vctrs::vec_unique(runs[[column]]))
    plain <- utf8::utf8_normalize(labels, map_case = TRUE, map_compat = TRUE)
    plain <- gsub("\\s|\\.$", "", cli::ansi_strip(plain))
    alike <- labels[order(plain)][vctrs::vec_duplicate_detect(sort(plain))]
    if (length(alike) > 0) {
      warn(
        c(
          "In {.field {column}}, {.val {first_few(alike)}} are kept apart.",
          i = "If they mean the same, spell them the same."
        ),
        "labels"
      )
    }
  }
}
