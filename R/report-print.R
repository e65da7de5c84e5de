#' Print results
#'
#' A result prints as a digest that fits the console, with its notes below. In
#' knitr and Jupyter it is a table, of up to 100 rows. Once you add or remove
#' columns, it prints as any tibble. `tidy()` gives the plain tibble.
#'
#' @param x A result of [compare_runs()], [compare_summaries()],
#'   [scaling_trend()], [fit_scaling()], [check_runs()] or [find_shifts()].
#' @param ... Passed to the tibble method, where that is used.
#' @param n Number, or `NULL` for 30. The most rows to show; `Inf` shows all.
#' @param width Number, or `NULL` for the console's width.
#' @returns `print()` returns `x`, invisibly, and `tidy()` a tibble.
#' @name print-methods
#' @examples
#' comparison <- compare_runs(study_runs())
#' print(comparison, n = 5)
#'
#' # Every column
#' tidy(comparison)
NULL

#' @rdname print-methods
#' @export
tidy.perfshift_result <- function(x, ...) {
  plain_tibble(x)
}

#' @rdname print-methods
#' @export
print.perfshift_comparison <- function(x, ..., n = NULL, width = NULL) {
  if (!is_intact(x, comparison_columns)) {
    return(NextMethod())
  }
  writeLines(comparison_lines(x, n, width, more = tidy_hint))
  invisible(x)
}

#' @rdname print-methods
#' @export
print.perfshift_trend <- function(x, ..., n = NULL, width = NULL) {
  if (!is_intact(x, trend_columns)) {
    return(NextMethod())
  }
  writeLines(digest_lines(
    trend_title(x),
    x,
    n,
    width,
    trend_figures(x),
    tidy_hint
  ))
  invisible(x)
}

#' @rdname print-methods
#' @export
print.perfshift_scaling <- function(x, ..., n = NULL, width = NULL) {
  more <- "tidy() has the intervals and glance() the lack of fit."
  writeLines(digest_lines(
    fit_title(x),
    glance(x),
    n,
    width,
    fit_figures(x),
    more
  ))
  invisible(x)
}

#' @rdname print-methods
#' @export
print.perfshift_checks <- function(x, ..., n = NULL, width = NULL) {
  if (!is_intact(x, check_result_columns)) {
    return(NextMethod())
  }
  writeLines(paste("#", checks_title(x)))
  noted <- which(!is.na(x$note))
  shown <- utils::head(noted, n %||% 30)
  lines <- sprintf("%s: %s", row_labels(x)[shown], x$note[shown])
  writeLines(strwrap(
    printable(lines),
    width %||% cli::console_width(),
    exdent = 2
  ))
  more <- c(
    more_hint(length(noted) - length(shown)),
    tidy_hint
  )
  writeLines(paste("#", more))
  invisible(x)
}

tidy_hint <- "tidy() has every column."

is_intact <- function(x, columns) {
  nrow(x) > 0 && has_own(x, columns)
}

has_own <- function(x, columns) {
  identical(utils::tail(names(x), length(columns)), columns)
}

comparison_lines <- function(x, n, width, more = NULL) {
  text <- format_comparison(x)
  # A series that cannot be tested still shows the difference of its means.
  rough <- is.na(x$estimate) & !is.na(x$change_pct)
  more <- c(if (any(rough)) "(...) is the bare difference of means.", more)
  digest_lines(
    comparison_title(x),
    x,
    n,
    width,
    more = more,
    tibble(
      change = ifelse(rough, paste0("(", text$change_pct, ")"), text$estimate),
      interval = text$interval,
      p.adj = text$p.adjusted,
      verdict = text$verdict
    )
  )
}

#' @rdname print-methods
#' @export
print.perfshift_shifts <- function(x, ..., n = NULL, width = NULL) {
  if (!has_own(x, shift_columns)) {
    return(NextMethod())
  }
  writeLines(shift_lines(x, n, width, more = tidy_hint))
  invisible(x)
}

shift_lines <- function(shifts, n, width, more = NULL) {
  if (nrow(shifts) == 0) {
    return(paste0("# ", shift_title(shifts), "."))
  }
  text <- format_shifts(shifts)
  digest_lines(
    shift_title(shifts),
    tibble(shifts[result_key(shifts, "index")], phase = NA, note = shifts$note),
    n,
    width,
    more = more,
    tibble(
      when = text$When,
      shape = text$Shape,
      change = text$Change,
      interval = text$Interval,
      verdict = text$Verdict
    )
  )
}
