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
