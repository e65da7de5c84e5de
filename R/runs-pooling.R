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
        x = "They are not independent, so the results are too sure.",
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
  ours <- setdiff(run_columns, series_columns)
  columns <- setdiff(names(index$runs), c(names(index$key), ours, ignore))
  columns <- columns[vapply(index$runs[columns], rlang::is_atomic, NA)]
  n <- nrow(index$key)
  notes <- lapply(columns, function(column) {
    alpha <- 0.01 / (n * length(columns))
    once(index, paste("pooling", column), warn_split(index, column, alpha))
  })
  rlang::inject(join_notes(rep(NA_character_, n), !!!notes))
}

warn_split <- function(index, column, alpha) {
  residual <- index$value - sort_samples(index)$mean[index$sample]
  split <- splits_series(index$runs[[column]], residual, index, alpha)
  if (any(split)) {
    warn(
      c(
        "Column {.field {column}} seems to split
         {.val {first_few(series_labels(index$key)[split])}}.",
        i = "To keep its values apart, give
             {setting('by', c(names(index$key), column))}.",
        i = in_terms(
          "If it names the job, use {.fn collapse_runs}.",
          "If it names the job, use {.code --collapse}."
        )
      ),
      "pooling"
    )
  }
  note_if(split, paste0("Runs that differ in ", column, " are pooled."))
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
