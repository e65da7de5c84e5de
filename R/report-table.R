# A result's description as a table in a document.

# The `title`, and the first `n` rows' `text` as a data frame.
document_table <- function(description, n = Inf) {
  columns <- Filter(
    \(column) !column$report_only && length(column$text) > 0,
    c(
      list(Series = result_column(description$labels)),
      description$columns,
      list(Note = result_column(description$notes))
    )
  )
  text <- vctrs::new_data_frame(lapply(columns, `[[`, "text"))
  title <- c(
    description$title,
    description$shared,
    left_out_caption(min(n, nrow(text)), nrow(text), "first")
  )
  list(title = paste(title, collapse = " \u2014 "), text = utils::head(text, n))
}
