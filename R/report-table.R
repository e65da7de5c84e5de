# A result's description as a table in a document.

# The `title`, and the first `n` rows' `text` as a data frame.
document_table <- function(description, n = Inf) {
  columns <- c(
    list(Series = result_column(description$labels)),
    description$columns,
    list(Note = result_column(description$notes))
  )
  columns <- Filter(\(x) !x$report_only && length(x$text) > 0, columns)
  text <- vctrs::new_data_frame(lapply(columns, `[[`, "text"))
  left_out <- left_out_caption(min(n, nrow(text)), nrow(text), "first")
  title <- c(description$title, description$shared, left_out)
  list(title = paste(title, collapse = " \u2014 "), text = utils::head(text, n))
}
