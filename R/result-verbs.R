# The methods through which base R and dplyr change a result.

#' @export
`[.perfshift_result` <- function(x, ...) {
  restore_result(NextMethod(), x)
}

#' @export
`[<-.perfshift_result` <- function(x, ..., value) {
  restore_result(NextMethod(), x)
}

#' @export
`[[<-.perfshift_result` <- `[<-.perfshift_result`

#' @export
`$<-.perfshift_result` <- function(x, name, value) {
  restore_result(NextMethod(), x)
}

#' @export
`names<-.perfshift_result` <- function(x, value) {
  key <- result_key(x)
  renamed <- if (!is.null(key)) value[match(key, names(x))]
  restore_result(`names<-`(unclassed(x), value), x, renamed)
}

#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.perfshift_result <- function(data, template) {
  restore_result(dplyr::dplyr_reconstruct(data, unclassed(template)), template)
}

#' @exportS3Method dplyr::dplyr_row_slice
dplyr_row_slice.perfshift_result <- function(data, i, ...) {
  restore_result(NextMethod(), data)
}

# A result prints its worst rows first, unless the user has chosen an order.
#' @exportS3Method dplyr::arrange
arrange.perfshift_result <- function(.data, ...) {
  attr(.data, "parts")$is_arranged <- TRUE
  restore_result(NextMethod(), .data)
}

#' @exportS3Method dplyr::dplyr_col_modify
dplyr_col_modify.perfshift_result <- function(data, cols) {
  restore_result(NextMethod(), data)
}

# A condition on the key alone, such as `app == "B"`, also narrows the parts.
# This is the method of `dplyr::filter()`. `.onLoad()` registers it, because the
# check of R 4.2 would take it for a method of `stats::filter()`.
filter_result <- function(.data, ..., .by = NULL, .preserve = FALSE) {
  conditions <- rlang::enquos(...)
  result <- unclassed(.data) |>
    dplyr::filter(!!!conditions, .by = {{ .by }}, .preserve = .preserve) |>
    restore_result(.data)
  is_on_key <- function(condition) {
    columns <- intersect(all.vars(condition), names(.data))
    length(columns) > 0 && all(columns %in% result_key(.data))
  }
  on_key <- Filter(is_on_key, conditions)
  narrow <- function(part) {
    key <- if (is.data.frame(part)) part[["key"]]
    if (is.null(key) || !identical(names(key), result_key(.data))) {
      return(part)
    }
    kept <- dplyr::filter(plain_tibble(part$key), !!!on_key)
    vctrs::vec_slice(part, vctrs::vec_in(plain_tibble(part$key), kept))
  }
  if (length(on_key) > 0 && !is.null(attr(result, "parts"))) {
    attr(result, "parts") <- lapply(attr(result, "parts"), narrow)
  }
  result
}

#' @exportS3Method dplyr::group_by
group_by.perfshift_result <- function(.data, ...) {
  restore_result(NextMethod(), .data)
}

#' @exportS3Method dplyr::ungroup
ungroup.perfshift_result <- function(x, ...) {
  restore_result(NextMethod(), x)
}

#' @exportS3Method dplyr::rowwise
rowwise.perfshift_result <- function(data, ...) {
  restore_result(NextMethod(), data)
}

#' @rdname print-methods
#' @export
tidy.perfshift_result <- function(x, ..., conf.level = NULL) {
  if (!is.null(conf.level) && "conf.low" %in% names(x)) {
    check_probability(conf.level)
    level <- attr(x, "level") %||% 0.95
    if (!isTRUE(all.equal(conf.level, level))) {
      problem <- "These are {100 * level}% intervals, and cannot be changed
        now."
      hint <- "Give {setting('alpha', signif(1 - conf.level, 12))} to
        {.or {.fn {result_shape(result_type(x))$made_by}}}."
      abort(c(problem, i = hint), "argument")
    }
  }
  plain_tibble(x)
}

# `glance_one` sums up a result. With groups, it does so for each, and the
# groups' columns go in front.
glance_groups <- function(x, type, glance_one, call = caller_env()) {
  result <- as_result(x, type, "x", call)
  if (length(group_columns(x)) == 0 || nrow(x) == 0) {
    return(glance_one(result))
  }
  groups <- dplyr::group_keys(x)
  parts <- lapply(dplyr::group_rows(x), \(rows) glance_one(result[rows, ]))
  own <- vctrs::list_unchop(parts)
  groups <- groups[setdiff(names(groups), names(own))]
  tibble(vctrs::vec_rep_each(groups, vctrs::list_sizes(parts)), own)
}
