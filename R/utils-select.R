# An argument that names columns, as a character vector or `NULL`. The user may
# also write them as in `dplyr::select()`: `c(app, nodes)`. Call this with the
# argument embraced, as in `select_columns({{ by }}, runs)`.
select_columns <- function(columns, data, call = caller_env()) {
  columns <- rlang::enquo(columns)
  # A variable that holds names keeps its meaning, whatever it is called.
  value <- tryCatch(rlang::eval_tidy(columns), error = identity)
  names <- colnames(data)
  is_names <- is.null(value) || (is.character(value) && all(value %in% names))
  failed <- inherits(value, "error")
  is_selection <- failed || any(all.vars(columns) %in% names)
  if (is_names || is.null(names) || !is_selection) {
    return(if (failed) stop(value) else value)
  }
  empty <- tibble::new_tibble(rlang::rep_named(names, list(logical())))
  table <- if (is.data.frame(data)) plain_tibble(data)[0, ] else empty
  rlang::try_fetch(
    names(dplyr::select(table, !!columns)),
    error = function(error) {
      abort("Cannot find the columns.", "column", parent = error, call = call)
    }
  )
}
