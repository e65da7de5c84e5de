# What is asked of a table that stays in its database: its key, and summaries.

# A table with no rows, for checks that need only the columns and groups.
lazy_columns <- function(runs) {
  columns <- rlang::rep_named(colnames(runs), list(logical()))
  dplyr::grouped_df(tibble::new_tibble(columns), dplyr::group_vars(runs))
}

count_rows <- function(runs) {
  as.double(dplyr::pull(dplyr::count(runs, name = ".rows")))
}

fetch_rows <- function(table) {
  rows <- dplyr::collect(table)
  wide <- vapply(rows, inherits, NA, "integer64")
  rows[wide] <- lapply(rows[wide], as.double)
  rows
}

# As `series_key()`, with the engine's counts in place of the rows.
lazy_key <- function(runs, by, call) {
  key <- series_key(lazy_columns(runs), by, call)
  if (!is.null(by) || !"size" %in% setdiff(colnames(runs), key)) {
    return(key)
  }
  sized <- dplyr::filter(dplyr::ungroup(runs), !is.na(.data$size))
  count <- function(columns) {
    if (length(columns) == 0) 1 else count_rows(lazy_distinct(sized, columns))
  }
  has_sweep <- is.numeric(fetch_rows(utils::head(sized, 1))$size) &&
    is_sweep(count, key, colnames(runs), count_rows(sized))
  c(key, if (has_sweep) "size")
}

# The names of the columns that may say how the runs ended. `mark_failures()`
# decides whether they do, as it does in memory.
lazy_outcomes <- function(runs) {
  runs <- dplyr::ungroup(runs)
  first <- fetch_rows(utils::head(runs, 1))
  may_tell <- function(name) {
    is_named <- outcome_key(name) %in% outcome_names
    if (!is_named && !may_mark_failure(first[[name]], name)) {
      return(FALSE)
    }
    values <- lazy_distinct(runs, name)
    values <- fetch_rows(utils::head(values, most_outcomes + 1))[[1]]
    length(values) <= most_outcomes &&
      (is_named || any(marks_failure(values, name)))
  }
  c(
    Filter(may_tell, setdiff(names(first), our_columns)),
    intersect(failure_columns, names(first))
  )
}

# The moments of the runs that agree in the columns `labels`, fetched.
lazy_parts <- function(runs, labels) {
  parts <- fetch_rows(lazy_moments(runs, labels))
  parts <- parts[as.double(parts$.rows) > 0, ]
  # Whether a cancelled job failed depends on its own time, so those are split.
  faults <- find_faults(parts, as.double(parts$.rows))
  cancelled <- faults$row[faults$cause == "cancelled"]
  if (length(cancelled) == 0) {
    return(parts)
  }
  tests <- lapply(names(outcome_columns(parts)), function(name) {
    cells <- unique(as.character(parts[[name]][cancelled]))
    cells <- cells[job_states(trim(cells)) %in% "cancelled"]
    if (length(cells) > 0) rlang::expr(!!rlang::sym(name) %in% !!cells)
  })
  test <- Reduce(\(x, y) rlang::expr(!!x | !!y), tests[lengths(tests) > 0])
  runs <- dplyr::mutate(runs, .own = ifelse(!!test, .data$value, NA))
  fetch_rows(lazy_moments(runs, c(labels, ".own")))
}

# Only what every engine has: COUNT, SUM, MIN, MAX, AVG, STDDEV_SAMP, ABS and
# CASE.
lazy_moments <- function(runs, labels) {
  # 1e0 is a double in SQL, so that whole numbers get means with every digit.
  # Written out in full, 1e308 would be too long a decimal for Spark.
  # NaN and infinity, where the engine has them, sort above the limit.
  dplyr::ungroup(runs) |>
    dplyr::mutate(
      value = ifelse(
        abs(.data$value) < dplyr::sql("1e308"),
        .data$value * dplyr::sql("1e0"),
        NA
      )
    ) |>
    dplyr::mutate(
      .sign = ifelse(.data$value > 0, 1L, ifelse(.data$value < 0, -1L, 0L))
    ) |>
    dplyr::summarise(
      .rows = dplyr::n(),
      .n = sum(ifelse(is.na(.data$value), 0L, 1L), na.rm = TRUE),
      .mean = mean(.data$value, na.rm = TRUE),
      .sd = sd(.data$value, na.rm = TRUE),
      .min = min(.data$value, na.rm = TRUE),
      .max = max(.data$value, na.rm = TRUE),
      .by = dplyr::all_of(c(labels, ".sign"))
    ) |>
    dplyr::rename(value = ".min")
}

lazy_distinct <- function(runs, columns) {
  dplyr::distinct(dplyr::select(runs, dplyr::all_of(columns)))
}
