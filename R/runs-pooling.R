# Warnings for runs that are taken as alike and independent, but seem not to be.
# Each function returns, for each series, a note or `NA`.

warn_dependence <- function(index, ignore = NULL) {
  repetitions <- once(index, "repetitions", warn_repetitions(index))
  join_notes(repetitions, warn_pooling(index, ignore))
}

warn_repetitions <- function(index) {
  n <- nrow(index$key)
  job <- index$runs[["job"]]
  if (is.null(job)) {
    return(rep(NA_character_, n))
  }
  shared <- !is.na(job) &
    vctrs::vec_duplicate_detect(data.frame(index$sample, job))
  repeated <- tabulate(series_of(index)[shared], n) > 0
  if (any(repeated)) {
    warn(
      c(
        "In {sum(repeated)} series, several runs share a {.field job}.",
        x = "They are not independent. The default comparison allows for that,
             but other results are too sure.",
        i = in_terms(
          "Keep one value per job with {.code collapse_runs(runs, \"job\")}.",
          "Keep one value per job with {.code --collapse job}."
        )
      ),
      "repetitions"
    )
  }
  note_if(repeated, "Repetitions within a job are counted as runs.")
}

warn_pooling <- function(index, ignore = NULL) {
  splits <- find_splits(index, ignore)
  notes <- Map(
    \(split, column) {
      note_if(split, paste0("Runs that differ in ", column, " are pooled."))
    },
    splits,
    names(splits)
  )
  rlang::inject(join_notes(
    rep(NA_character_, nrow(index$key)),
    !!!unname(notes)
  ))
}

# For each column outside the key, by name, the series that it splits.
find_splits <- function(index, ignore = NULL) {
  ours <- c(
    setdiff(run_columns, series_columns),
    "node_hours",
    if (is_measured(index$runs)) measured_columns
  )
  columns <- setdiff(names(index$runs), c(names(index$key), ours, ignore))
  columns <- columns[vapply(index$runs[columns], rlang::is_atomic, NA)]
  lapply(rlang::set_names(columns), function(column) {
    alpha <- 0.01 / (index$n_series * length(columns))
    once(index, paste("pooling", column), warn_split(index, column, alpha))
  })
}

warn_split <- function(index, column, alpha) {
  split <- splits_series(split_candidates(index, column), index, alpha)
  if (any(split)) {
    warn(
      c(
        "Column {.field {column}} seems to split
         {.val {first_few(series_labels(index$key)[split])}}.",
        i = "To keep its values apart, give
             {setting('by', c(names(index$key), column))}.",
        i = in_terms(
          "If they were measured in both phases, name it in {.arg block}. If it
           names the job, use {.fn collapse_runs}.",
          "If they were measured in both phases, name it in {.code --block}. If
           it names the job, use {.code --collapse}."
        )
      ),
      "pooling"
    )
  }
  split
}

# Each finite run's `series`, its `x` in the column and its `residual` from its
# phase's mean. Where the column describes whole jobs, as a host does, each job
# counts once, or its luck would be put down to the column.
split_candidates <- function(index, column) {
  residual <- index$value - sort_samples(index)$mean[index$sample]
  finite <- is.finite(residual)
  rows <- vctrs::data_frame(
    series = series_of(index),
    x = index$runs[[column]],
    residual = residual
  )
  rows <- vctrs::vec_slice(rows, finite)
  if (is.null(index$runs[["job"]])) {
    return(rows)
  }
  job <- once(index, "jobs", number_jobs(index))[finite]
  job <- vctrs::vec_group_id(job)
  n <- attr(job, "n")
  jobs <- group_rows(rows, job, n)
  same <- vctrs::vec_equal(
    rows$x,
    vctrs::vec_slice(jobs$x, job),
    na_equal = TRUE
  )
  if (!all(same)) {
    return(rows)
  }
  jobs$residual <- group_sum(rows$residual, job, n) / tabulate(job, n)
  jobs
}

# One number for the runs of one job in one sample. A run without a job is
# alone.
number_jobs <- function(index) {
  job <- index$runs[["job"]]
  alone <- seq_along(job) * is.na(job)
  vctrs::vec_group_id(vctrs::data_frame(
    sample = index$sample,
    job = job,
    alone = alone
  ))
}

# A column splits a series if it explains a fifth of the variance within phases,
# and an F test rules out chance. Levels with one run explain nothing.
splits_series <- function(rows, index, alpha) {
  n <- nrow(index$key)
  series <- rows$series
  residual <- rows$residual
  level <- vctrs::vec_group_id(rows[c("series", "x")])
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
