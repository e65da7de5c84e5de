#' Summarise each series and phase
#'
#' Reduces runs to what a paper would print, and to what a box plot draws.
#' Values that are not finite are left out, with a message that counts them.
#'
#' # In a database
#'
#' Given a lazy table from [dplyr::tbl()], it computes counts, means and
#' standard deviations in the database, and fetches only those. Quartiles and
#' whiskers are then `NA`, and no other column is checked for splitting a
#' series. The database's collation decides which labels are equal: MariaDB's
#' default ignores letter case.
#'
#' @param runs A data frame of [runs].
#' @param ... Must be empty.
#' @param by The columns that identify a series, as a character vector or as in
#'   `c(app, nodes)`. `NULL` takes those of `system`, `app`, `config`, `nodes`
#'   and `metric` that are present, and the `size` of a sweep.
#' @returns A tibble with one row per series and phase: the series columns,
#'   `phase`, `unit` and `better` (character), `n` (integer), and the doubles
#'   `mean`, `sd`, `whisker_low`, `q1`, `median`, `q3` and `whisker_high`.
#'   Quartiles are those of [stats::quantile()]. A whisker ends at the furthest
#'   run within 1.5 interquartile ranges of the box. Where any run failed, there
#'   is also `n_failed` (integer). Where a [doubt][runs] would leave a series
#'   with no verdict, there is `doubt` (character). [compare_summaries()] heeds
#'   both.
#' @seealso [compare_summaries()] and [fit_scaling()] take the result.
#' @export
#' @examples
#' summarise_runs(study_runs())
summarise_runs <- function(runs, ..., by = NULL) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  if (is_lazy(runs)) {
    return(summarise_lazy(runs, by))
  }
  check_runs_table(runs)
  index <- index_runs(runs, by)
  keep_groups(summarise_index(index, rlang::current_env()), runs)
}

summarise_index <- function(index, call = caller_env()) {
  samples <- sort_samples(index)
  summary_table(index, samples, sample_boxes(samples), find_doubts(index), call)
}

summarise_lazy <- function(runs, by, call = caller_env()) {
  check_table(lazy_columns(runs), "value", arg = "runs", call = call)
  key <- lazy_key(runs, by, call)
  labels <- c(key, "phase", "metric", "unit", "better", lazy_outcomes(runs))
  parts <- lazy_parts(runs, intersect(labels, colnames(runs)))
  check_rows(parts, "runs", call)

  # A sample has several parts where its units, metrics or signs differ. Each
  # part goes into the index as one run, whose value is the part's smallest.
  index <- new_index(parts, key, call, weight = as.double(parts$.rows))
  parts <- index$runs
  check_any_used(nrow(parts), call)
  sample <- index$sample
  total <- function(x) group_sum(x %|% 0, sample, sample_count(index))
  mean <- convert_values(parts$.mean, index$factor)
  sd <- convert_values(parts$.sd, index$factor)
  n <- as.double(parts$.n) * !is.na(mean)
  samples <- list(n = total(n), dropped = total(parts$.rows - n))
  samples$mean <- finite_or_na(total(n * mean) / samples$n)
  squares <- total((n - 1) * sd^2) + total(n * (mean - samples$mean[sample])^2)
  samples$sd <- finite_or_na(sqrt(squares / pmax(samples$n - 1, 0)))
  samples$n <- as.integer(samples$n)
  boxes <- tibble(!!!rlang::rep_named(box_columns, list(NA_real_)))
  summary_table(index, samples, boxes, run_doubts(index, NULL), call)
}

box_columns <- c("whisker_low", "q1", "median", "q3", "whisker_high")

summary_table <- function(index, samples, boxes, doubts, call = caller_env()) {
  grid <- sample_grid(index)
  announce_dropped(index, samples)
  own <- tibble(
    phase = index$phases[grid$phase],
    unit = index$unit[grid$series],
    better = index$better[grid$series],
    !!!samples[c("n", "mean", "sd")],
    boxes
  )
  summary <- with_key(vctrs::vec_slice(index$key, grid$series), own, call)
  # From a database, one failed row may count for several runs.
  lost <- lost_runs(index)
  lost <- lost[lost$cause != "missing" & !is.na(lost$phase), ]
  sample <- sample_number(index, lost$series, lost$phase)
  rows <- as.double(column_or(lost$run, ".rows", 1))
  failed <- as.integer(group_sum(rows, sample, sample_count(index)))
  if (any(failed > 0)) {
    summary$n_failed <- failed
  }
  # The runs that could settle such a doubt are not in the summary.
  overrules <- doubts$overrules > overruling[["nothing"]]
  if (any(overrules)) {
    summary$doubt <- replace(doubts$note, !overrules, NA)[grid$series]
  }
  summary[samples$n + samples$dropped + failed > 0, ]
}

# Series with clashing units have had a warning of their own.
announce_dropped <- function(index, samples) {
  clean <- is.na(index$note[sample_grid(index)$series])
  once(index, "dropped", announce_unusable(sum(samples$dropped[clean])))
}

announce_unusable <- function(dropped) {
  if (dropped > 0) {
    inform("Left out {dropped} value{?s} that {?is/are} not finite.", "dropped")
  }
}

check_summaries <- function(
  summaries,
  columns = NULL,
  arg = caller_arg(summaries),
  call = caller_env()
) {
  hint <- "A summary has {.field n}, {.field mean} and {.field sd} for each
    series and phase, as {.fn summarise_runs} gives them."
  check_table(summaries, columns, c("n", "mean", "sd"), hint, arg, call)
  check_rows(summaries, arg, call)
  n <- summaries$n
  invalid <- which(n < 0 | n != round(n) | n >= 2^31 | summaries$sd < 0)
  if (length(invalid) > 0) {
    problem <- "In {.arg {arg}}, {.field n} must be a count and {.field sd}
      cannot be negative."
    where <- "See row {first_few(invalid)}."
    abort(c(problem, x = where), "column", call = call)
  }
}

# What an index of summaries says of each of its samples.
sample_summaries <- function(index) {
  check_one_row_each(index, call = NULL)
  row <- match(seq_len(sample_count(index)), index$sample)
  statistic <- function(name) {
    values <- convert_values(column_or(index$runs, name, NA), index$factor)
    finite_or_na(values)[row]
  }
  tibble(
    n = replace(as.integer(index$runs$n)[row], is.na(row), 0L),
    dropped = 0L,
    mean = statistic("mean"),
    sd = statistic("sd"),
    median = statistic("median")
  )
}

# Two summaries of one series and phase cannot be told apart, so are refused.
check_one_row_each <- function(index, call = caller_env()) {
  repeated <- series_of(index)[duplicated(index$sample)]
  if (length(repeated) > 0) {
    problem <- "There are several summaries for one phase of
      {.val {first_few(series_labels(index$key)[repeated])}}."
    hint <- "Keep one, or name in {.arg by} the column that tells them apart."
    abort(c(problem, i = hint), "duplicate", call = call)
  }
}
