#' Format a comparison for people
#'
#' Turns a comparison's numbers into rounded text, ready for [knitr::kable()] or
#' any other table package.
#'
#' @inheritParams scaling_trend
#' @returns A tibble with the series columns unchanged, and the character
#'   columns `phase`, `unit`, `before` and `after` (mean, standard deviation and
#'   count), `change_pct`, `estimate`, `interval`, `method`, `p.adjusted`,
#'   `verdict` and `note`. What is missing is an empty string.
#' @export
#' @examples
#' format_comparison(compare_runs(study_runs()))
format_comparison <- function(comparison) {
  check_comparison(comparison)
  x <- comparison
  text <- function(column) blank_missing(column, column)
  methods <- c(welch = "Welch", wilcoxon = "Wilcoxon")
  with_key(
    x[result_key(x)],
    tibble(
      phase = x$phase,
      unit = text(x$unit),
      before = format_sample(x$n_before, x$mean_before, x$sd_before),
      after = format_sample(x$n_after, x$mean_after, x$sd_after),
      change_pct = format_percent(x$change_pct),
      estimate = format_percent(x$estimate),
      interval = format_interval(x$conf.low, x$conf.high),
      method = text(methods[x$method]),
      p.adjusted = format_p(x$p.adjusted),
      verdict = x$verdict,
      note = text(x$note)
    )
  )
}

format_sample <- function(n, mean, sd) {
  spread <- blank_missing(sprintf(" \u00b1 %s", format_number(sd, 3)), sd)
  blank_missing(sprintf("%s%s (n = %d)", format_number(mean), spread, n), mean)
}

format_term <- function(estimate, std_error) {
  error <- sprintf(" (%s)", format_number(std_error, 2))
  paste0(format_number(estimate), blank_missing(error, std_error))
}

# "10 worse, 3 inconclusive"
verdict_counts <- function(verdict) {
  counts <- tabulate(match(verdict, verdicts), length(verdicts))
  paste(paste(format_count(counts), verdicts)[counts > 0], collapse = ", ")
}

shift_title <- function(shifts) {
  if (nrow(shifts) == 0) {
    return("No lasting shift was found")
  }
  paste0(
    cli::pluralize("{nrow(shifts)} shift{?s}: "),
    verdict_counts(shifts$verdict)
  )
}

# A named list of text.
format_shifts <- function(shifts) {
  when <- function(suffix) {
    day <- format(shifts[[paste0("time", suffix)]], "%Y-%m-%d", tz = "UTC")
    ifelse(is.na(day), paste("run", shifts[[paste0("index", suffix)]]), day)
  }
  list(
    Series = series_labels(shifts[result_key(shifts, "index")]),
    When = when(""),
    Within = ifelse(
      when("_low") == when("_high"),
      when("_low"),
      paste(when("_low"), "to", sub("run ", "", when("_high")))
    ),
    Shape = shifts$shape,
    Change = format_percent(shifts$estimate),
    Interval = format_interval(shifts$conf.low, shifts$conf.high),
    Verdict = shifts$verdict,
    Note = shifts$note
  )
}

comparison_title <- function(x) {
  paste0(
    cli::pluralize("{nrow(x)} comparison{?s}: "),
    verdict_counts(x$verdict)
  )
}

trend_title <- function(trend) {
  paste("Growth of the after/before ratio per doubling of", trend$along[1])
}

trend_figures <- function(trend) {
  tibble(
    growth = format_percent(trend$estimate),
    interval = format_interval(trend$conf.low, trend$conf.high),
    p = format_p(trend$p.value)
  )
}

fit_title <- function(fit) {
  formula <- scaling_models[[fit$model]]$formula
  paste0("Time on p nodes = ", formula, " (standard errors)")
}

fit_figures <- function(fit) {
  names <- scaling_models[[fit$model]]$terms
  terms <- tidy(fit)
  text <- format_term(terms$estimate, terms$std.error)
  tibble(
    !!!split(text, factor(terms$term, names)),
    unit = dplyr::coalesce(terms$unit[terms$term == names[1]], "")
  )
}

checks_title <- function(checks) {
  sprintf("%d of %d phases are flagged", sum(checks$flagged), nrow(checks))
}
