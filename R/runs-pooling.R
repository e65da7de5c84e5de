# Warnings for runs that are taken as alike and independent, but seem not to be.
# Each function returns, for each series, a note or `NA`.

warn_dependence <- function(runs, index, ignore = NULL) {
  join_notes(warn_repetitions(runs, index), warn_pooling(runs, index, ignore))
}

warn_repetitions <- function(runs, index) {
  n <- nrow(index$key)
  job <- runs[["job"]]
  if (is.null(job)) {
    return(rep(NA_character_, n))
  }
  shared <- !is.na(job) &
    vctrs::vec_duplicate_detect(data.frame(index$cell, job))
  repeated <- tabulate(series_of(index)[shared], n) > 0
  if (any(repeated)) {
    warn(
      c(
        "In {sum(repeated)} series, several runs share a {.field job}.",
        x = "They are not independent, so the results are too sure.",
        i = "Keep one value per job with {.code collapse_runs(runs, \"job\")}."
      ),
      "repetitions"
    )
  }
  note_if(repeated, "Repetitions within a job are counted as runs.")
}

warn_pooling <- function(runs, index, ignore = NULL) {
  ours <- setdiff(run_columns, series_columns)
  columns <- setdiff(names(runs), c(names(index$key), ours, ignore))
  columns <- columns[vapply(runs[columns], rlang::is_atomic, NA)]
  notes <- rep(NA_character_, nrow(index$key))
  if (length(columns) == 0) {
    return(notes)
  }
  residual <- index$value - sort_cells(index)$mean[index$cell]
  alpha <- 0.01 / (length(notes) * length(columns))
  for (column in columns) {
    split <- splits_series(runs[[column]], residual, index, alpha)
    if (any(split)) {
      warn(
        c(
          "Column {.field {column}} seems to split
           {.val {first_few(series_labels(index$key)[split])}}.",
          i = "To keep its values apart, give
               {setting('by', c(names(index$key), column))}.",
          i = "If it names the job, use {.fn collapse_runs}."
        ),
        "pooling"
      )
    }
    note <- paste0("Runs that differ in ", column, " are pooled.")
    notes <- join_notes(notes, note_if(split, note))
  }
  notes
}

# A column splits a series if it explains a fifth of the variance within phases,
# and an F test rules out chance. Levels with one run explain nothing.
splits_series <- function(x, residual, index, alpha) {
  n <- nrow(index$key)
  finite <- is.finite(residual)
  series <- series_of(index)[finite]
  residual <- residual[finite]
  level <- vctrs::vec_group_id(tibble(series, x = vctrs::vec_slice(x, finite)))
  size <- tabulate(level, attr(level, "n"))
  owner <- group_rows(series, level)
  repeated <- size > 1
  levels <- tabulate(owner[repeated], n)
  if (all(levels < 2)) {
    return(rep(FALSE, n))
  }
  explained <- group_sum(residual, level, length(size))^2 / size
  between <- group_sum(explained * repeated, owner, n)
  total <- group_sum(residual^2 * repeated[level], series, n)
  df <- group_sum((size - 1), owner, n) - (length(index$phases) - 1)
  share <- pmin(1, between / total)
  p <- stats::pbeta(
    share,
    pmax(levels - 1, 1) / 2,
    pmax(df, 1) / 2,
    lower.tail = FALSE
  )
  is_true(levels > 1 & df > 0 & share > 0.2 & p < alpha)
}
