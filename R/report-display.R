# Results as tables in knitr, Jupyter and Markdown.

# A `title` and named `columns` of text, or `NULL` for an altered result.
display_table <- function(x) {
  labelled <- function(title, rows, figures) {
    names(figures) <- sub(
      "^(\\w)(?=\\w)",
      "\\U\\1",
      names(figures),
      perl = TRUE
    )
    list(
      title = paste(
        c(title, shared_label(rows[result_key(rows)])),
        collapse = " \u2014 "
      ),
      columns = c(
        list(Series = row_labels(rows)),
        figures,
        list(Note = rows$note)
      )
    )
  }
  if (inherits(x, "perfshift_scaling")) {
    labelled(fit_title(x), glance(x), fit_figures(x))
  } else if (is_intact(x, comparison_columns)) {
    text <- format_comparison(x)
    figures <- text[c(
      "verdict",
      "estimate",
      "interval",
      "p.adjusted",
      "change_pct"
    )]
    names(figures)[-c(1, 3)] <- c("Change", "Adjusted p", "Change of means")
    labelled(comparison_title(x), x, figures)
  } else if (is_intact(x, trend_columns)) {
    labelled(trend_title(x), x, trend_figures(x))
  } else if (is_intact(x, check_result_columns)) {
    labelled(checks_title(x), x, list(runs = x$n))
  } else if (has_own(x, shift_columns)) {
    list(title = shift_title(x), columns = format_shifts(x))
  } else if (
    inherits(x, c("perfshift_needs", "perfshift_impact")) && nrow(x) > 0
  ) {
    rounded <- function(column) {
      if (is.double(column) && !is.object(column)) signif(column, 3) else column
    }
    list(columns = lapply(x, rounded))
  }
}

first_rows <- function(display, n = 100) {
  total <- length(display$columns[[1]])
  display$title <- paste(
    c(display$title, left_out_caption(n, total, "first")),
    collapse = " \u2014 "
  )
  display$columns <- lapply(display$columns, function(column) {
    blank_missing(utils::head(column, n), utils::head(column, n))
  })
  display
}

#' @exportS3Method knitr::knit_print
knit_print.perfshift_result <- function(x, ...) {
  display <- display_table(x)
  if (is.null(display)) {
    return(NextMethod())
  }
  lines <- markdown_lines(first_rows(display))
  knitr::asis_output(paste(c("", "", lines, "", ""), collapse = "\n"))
}

#' @exportS3Method repr::repr_html
repr_html.perfshift_result <- function(obj, ...) {
  display <- display_table(obj)
  if (is.null(display)) {
    return(NextMethod())
  }
  display <- first_rows(display)
  table <- if (length(display$columns[[1]]) > 0) {
    html_table(display$columns, FALSE)
  }
  as.character(tagList(tags$p(display$title), table))
}

#' @exportS3Method knitr::knit_print
knit_print.perfshift_scaling <- knit_print.perfshift_result

#' @exportS3Method repr::repr_html
repr_html.perfshift_scaling <- repr_html.perfshift_result
