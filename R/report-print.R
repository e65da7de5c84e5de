#' Print results
#'
#' A comparison or trend prints as a digest that fits the console, with its
#' notes below. Once you add or remove columns, it prints as any tibble.
#'
#' @param x A result of [compare_runs()], [compare_summaries()],
#'   [scaling_trend()], [fit_scaling()], [check_runs()] or [find_shifts()].
#' @param ... Passed to the tibble method, where that is used.
#' @param n Number, or `NULL` for 30. The most rows to show; `Inf` shows all.
#' @param width Number, or `NULL` for the console's width.
#' @returns `x`, invisibly.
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
  title <- paste("Growth of the after/before ratio per doubling of", x$along[1])
  writeLines(digest_lines(
    title,
    x,
    n,
    width,
    more = tidy_hint,
    tibble(
      growth = format_percent(x$estimate),
      interval = format_interval(x$conf.low, x$conf.high),
      p = format_p(x$p.value)
    )
  ))
  invisible(x)
}

#' @rdname print-methods
#' @export
print.perfshift_scaling <- function(x, ..., n = NULL, width = NULL) {
  model <- scaling_models[[x$model]]
  terms <- tidy(x)
  text <- format_term(terms$estimate, terms$std.error)
  figures <- tibble(
    !!!split(text, factor(terms$term, model$terms)),
    unit = dplyr::coalesce(terms$unit[terms$term == model$terms[1]], "")
  )
  title <- paste0("Time on p nodes = ", model$formula, " (standard errors)")
  more <- "tidy() has the intervals and glance() the lack of fit."
  writeLines(digest_lines(title, glance(x), n, width, figures, more))
  invisible(x)
}

#' @rdname print-methods
#' @export
print.perfshift_checks <- function(x, ..., n = NULL, width = NULL) {
  if (!is_intact(x, check_result_columns)) {
    return(NextMethod())
  }
  writeLines(sprintf("# %d of %d phases are flagged.", sum(x$flagged), nrow(x)))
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
    "as_tibble() has every column."
  )
  writeLines(paste("#", more))
  invisible(x)
}

more_hint <- function(hidden) {
  if (hidden > 0) paste(hidden, "more; print(n = Inf) shows all.")
}

tidy_hint <- "tidy() has every column."

is_intact <- function(x, columns) {
  nrow(x) > 0 && identical(utils::tail(names(x), length(columns)), columns)
}

comparison_title <- function(x) {
  paste0(
    cli::pluralize("{nrow(x)} comparison{?s}: "),
    verdict_counts(x$verdict)
  )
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

# A title, then each row of `result` with its `figures`, then numbered notes.
digest_lines <- function(title, result, n, width, figures, more = NULL) {
  n <- n %||% 30
  width <- width %||% cli::console_width()
  check_number(n, whole = TRUE, infinite = TRUE, call = caller_env())
  shown <- seq_len(min(n, nrow(result)))
  hidden <- nrow(result) - length(shown)

  note <- result$note[shown]
  notes <- unique(note[!is.na(note)])
  figures <- figures[shown, ]
  if (length(notes) > 0) {
    figures$note <- blank_missing(sprintf("[%d]", match(note, notes)), note)
  }
  comment <- function(text) {
    strwrap(printable(text), min(width, 200), prefix = "# ")
  }
  c(
    comment(c(title, shared_label(result[result_key(result)]))),
    table_lines(printable(row_labels(result)[shown]), figures, width),
    comment(c(
      more_hint(hidden),
      sprintf("[%d] %s", seq_along(notes), notes),
      more
    ))
  )
}

# Keeps a name from moving the cursor or colouring the terminal.
printable <- function(text) {
  gsub("[[:cntrl:]]", " ", text)
}

# A label that leaves no room for its figures gets lines of its own.
table_lines <- function(labels, figures, width) {
  columns <- Map(
    function(text, name) {
      left <- name %in% c("verdict", "note", "unit")
      format(printable(c(name, text)), justify = if (left) "left" else "right")
    },
    figures,
    names(figures)
  )
  figures <- do.call(paste, c(unname(columns), sep = "  "))

  labels <- c("series", labels)
  size <- nchar(labels, "width")
  room <- max(6, min(max(size), width - nchar(figures[1], "width") - 2))
  lines <- Map(
    function(label, size, figures) {
      if (size <= room) {
        return(paste0(label, strrep(" ", room - size + 2), figures))
      }
      starts <- seq(1, nchar(label), by = width)
      c(
        substring(label, starts, starts + width - 1),
        paste0(strrep(" ", room + 2), figures)
      )
    },
    labels,
    size,
    figures
  )
  trimws(unlist(lines, use.names = FALSE), "right")
}
