# What the analyses need to know of runs that measure_runs() made.

# The version of the stored table, in its column `perfshift_format`.
measured_format <- 1L

context_columns <- c("host", "kernel", "mitigations", "modules")
round_columns <- c("perfshift_format", "invocation", "round")
command_columns <- c("command", "baseline", "exit_code", "state")

# These say how a run was made, and never tell series apart.
measured_columns <- c(context_columns, round_columns, command_columns)

# What stands between the items of a column that holds a list.
item_separators <- c(mitigations = " | ", modules = ":")

is_measured <- function(runs) {
  has_columns <- all(c(round_columns, "phase") %in% names(runs))
  has_columns && !anyNA(runs$perfshift_format)
}

# The columns that pair the runs, or `NULL` unless every phase of every series
# was interleaved with another. Separate files each count their rounds from 1,
# and `invocation` then keeps them apart.
measured_block <- function(runs) {
  if (!is_measured(runs)) {
    return(NULL)
  }
  runs <- plain_tibble(runs)
  key <- intersect(series_columns, names(runs))
  made <- vctrs::vec_unique(runs[c(key, "phase", "invocation", "round")])
  shared <- vctrs::vec_duplicate_detect(made[c(key, "invocation", "round")])
  samples <- vctrs::vec_unique(made[c(key, "phase")])
  compared <- vctrs::vec_duplicate_detect(samples[key])
  paired <- vctrs::vec_in(samples, made[shared, c(key, "phase")])
  if (!any(shared) || any(compared & !paired)) {
    return(NULL)
  }
  rounds <- vctrs::vec_unique(made[c("invocation", "round")])
  c(if (anyDuplicated(rounds$round)) "invocation", "round")
}

# The phase that the runs were measured against, or `NULL`. The order of the
# rows cannot tell, since it is random.
measured_baseline <- function(runs) {
  baseline <- if (is_measured(runs)) unique(as.character(runs[["baseline"]]))
  if (length(baseline) == 1 && baseline %in% runs$phase) baseline
}

# A quarter of alpha is enough for each of five looks, since each reuses the
# rounds before it. bench/measure.R shows how often the last interval errs.
looks_factor <- 4

# The t interval, in percent, from the count, mean and standard deviation of the
# rounds' log ratios. `p.value` allows for the looks. `p.adjusted` and the
# interval also allow for all the comparisons, by Bonferroni's rule.
rounds_interval <- function(n, mean, sd, alpha, comparisons = sum(n >= 2)) {
  allowance <- looks_factor * max(1, comparisons)
  df <- replace(n - 1, n < 2, NA)
  se <- sd / sqrt(n)
  reach <- se * stats::qt(alpha / allowance / 2, df, lower.tail = FALSE)
  statistic <- ifelse(mean == 0, 0, mean / se)
  p <- 2 * stats::pt(-abs(statistic), df)
  tibble(
    estimate = percent_from_ln(mean),
    conf.low = percent_from_ln(mean - reach),
    conf.high = percent_from_ln(mean + reach),
    statistic = finite_or_na(statistic),
    p.value = pmin(1, looks_factor * p),
    p.adjusted = pmin(1, allowance * p)
  )
}

# Where each interval lies: +1 wholly above the tolerance, -1 wholly below it, 0
# wholly within it, and `NA` while that is open. An interval of no width comes
# from rounded values, which can hide a small change.
rounds_outcome <- function(interval, tolerance) {
  limit <- tolerance + slack
  low <- interval$conf.low
  high <- interval$conf.high
  side <- (low > limit) - (high < -limit)
  within <- low >= -limit & high <= limit & high > low
  as.double(replace(side, !is_true(side != 0 | within), NA))
}

# One row for each `value` of a `column`, such as one module, that a `phase` has
# and another phase lacks.
context_differences <- function(runs) {
  none <- tibble(column = character(), phase = character(), value = character())
  if (!is_measured(runs)) {
    return(none)
  }
  # Interleaved commands differ by design.
  columns <- c(context_columns, "job")
  columns <- c(columns, if (is.null(measured_block(runs))) "command")
  phases <- setdiff(phase_levels(runs$phase), NA)
  found <- lapply(intersect(columns, names(runs)), function(column) {
    items <- lapply(phases, function(phase) {
      x <- runs[[column]][runs$phase %in% phase]
      x <- as.character(unique(x[!is.na(x)]))
      if (column %in% names(item_separators)) {
        x <- strsplit(x, item_separators[[column]], fixed = TRUE)
      }
      unique(as.character(unlist(x)))
    })
    items <- lapply(items, setdiff, Reduce(intersect, items))
    tibble(column, phase = rep(phases, lengths(items)), value = unlist(items))
  })
  vctrs::vec_rbind(none, !!!found)
}

# A sentence for each column and phase of `context_differences()`.
context_lines <- function(differences) {
  groups <- vctrs::vec_split(differences$value, differences[1:2])
  in_words <- \(x) cli::format_inline("{.val {first_few(printable(x))}}")
  values <- vapply(groups$val, in_words, "")
  sprintf("%s, in %s: %s", groups$key$column, groups$key$phase, values)
}

announce_context <- function(runs) {
  if (!is_measured(runs) || length(unique(runs$phase)) < 2) {
    return(invisible())
  }
  differences <- context_differences(runs)
  lines <- context_lines(differences)
  # The most calls that measured any one phase of a series, baselines aside.
  labels <- c(intersect(series_columns, names(runs)), "phase")
  later <- !runs$phase %in% runs[["baseline"]]
  calls <- vctrs::vec_unique(plain_tibble(runs)[later, c(labels, "invocation")])
  calls <- max(0, vctrs::vec_count(calls[labels])$count)
  bullets <- sprintf("{lines[%d]}", seq_along(lines))
  message <- c(
    if (length(lines) > 0) {
      "The phases differ in {.field {unique(differences$column)}}:"
    },
    rlang::set_names(bullets, "*"),
    if (is.null(measured_block(runs))) {
      "The phases were not interleaved, so whatever else changed between them
       counts too."
    } else if (calls > 1) {
      "The rounds of {calls} calls are pooled, so old rounds can hide a new
       change. The column {.field invocation} tells the calls apart."
    }
  )
  if (length(message) > 0) {
    inform(message, "context")
  }
}
