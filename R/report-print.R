#' Print a result, and work on it with dplyr
#'
#' Every analysis returns a tibble, which you can filter, sort and join like any
#' other. Printed, it gives the answer first, then one line for each series, and
#' notes below. `tidy()` gives the plain tibble, with every column. `plot()`
#' draws whatever `autoplot()` does. The worst series come first, unless you
#' have sorted the result with [dplyr::arrange()].
#'
#' In knitr and Jupyter, a result is a table of up to 100 rows. Once you add,
#' move or remove columns, it prints as any tibble does.
#'
#' # With dplyr
#'
#' A result remembers which columns identify its series, such as `app` and
#' `nodes`. It becomes a plain tibble when you remove one of its own columns, or
#' one that told its series apart. If two rows come to describe the same series,
#' as after `bind_rows(.id = "site")`, the column that tells them apart (here
#' `site`) identifies the series too.
#'
#' A plain table with a result's columns, such as one read back from a CSV file,
#' is accepted in place of that result. Its series are then identified by the
#' [series columns][runs], and any other columns in front of the result's own.
#'
#' @param x A result, such as that of [compare_runs()] or [current_status()].
#' @param ... Passed to the tibble method, where that is used, or by `plot()` to
#'   `autoplot()`.
#' @param n Number, or `NULL` for 20. The most rows to show; `Inf` shows all,
#'   and lists each size of a sweep.
#' @param width Number, or `NULL` for the console's width.
#' @param conf.level Number, or `NULL`. An error unless the intervals have this
#'   level: it is set by `alpha`, when the result is made.
#' @returns `print()` returns `x` and `plot()` a ggplot, both invisibly.
#'   `tidy()` returns a tibble.
#' @name print-methods
#' @examples
#' comparison <- compare_runs(study_runs())
#' print(comparison, n = 5)
#'
#' # Every column
#' tidy(comparison)
NULL

# The description of `x`, unless the user has made it a table of their own.
own_description <- function(x, describe = describe_result) {
  if (is.data.frame(x)) {
    shape <- result_shape(result_type(x))
    if (!all(required_columns(shape) %in% names(x))) {
      return(NULL)
    }
    x <- as_result(x, result_type(x))
    if (!is_intact(x) || (nrow(x) == 0 && !isTRUE(shape$may_be_empty))) {
      return(NULL)
    }
  }
  describe(x)
}

#' @rdname print-methods
#' @export
print.perfshift_result <- function(x, ..., n = NULL, width = NULL) {
  n <- n %||% 20
  check_number(n, whole = TRUE, infinite = TRUE)
  description <- own_description(x, \(x) describe_on_console(x, n == Inf))
  # A description without a title has only columns, for a document's table.
  if (is.null(description$title)) {
    # A column that the user added comes last, past tibble's usual seven lines.
    lines <- getOption("pillar.max_footer_lines", 20L)
    rlang::local_options(pillar.max_footer_lines = lines)
    return(NextMethod())
  }
  groups <- group_columns(x)
  groups <- if (length(groups) > 0) paste("Groups:", toString(groups))
  description$shared <- c(description$shared, groups)
  writeLines(console_lines(description, n, width %||% cli::console_width()))
  invisible(x)
}

#' @rdname print-methods
#' @export
print.perfshift_scaling <- function(x, ..., n = NULL, width = NULL) {
  check_dots()
  print.perfshift_result(x, n = n, width = width)
}

#' @exportS3Method knitr::knit_print
knit_print.perfshift_result <- function(x, ...) {
  description <- own_description(x)
  if (is.null(description)) {
    return(NextMethod())
  }
  lines <- markdown_lines(document_table(description, 100))
  knitr::asis_output(paste(c("", "", lines, "", ""), collapse = "\n"))
}

#' @exportS3Method repr::repr_html
repr_html.perfshift_result <- function(obj, ...) {
  description <- own_description(obj)
  if (is.null(description)) {
    return(NextMethod())
  }
  table <- document_table(description, 100)
  as.character(tagList(
    tags$p(table$title),
    if (nrow(table$text) > 0) html_table(table$text, sortable = FALSE)
  ))
}

#' @exportS3Method knitr::knit_print
knit_print.perfshift_scaling <- knit_print.perfshift_result

#' @exportS3Method repr::repr_html
repr_html.perfshift_scaling <- repr_html.perfshift_result
