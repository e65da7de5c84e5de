# How a result is shown to people. The console, Markdown, knitr, Jupyter and the
# report all draw on one description.

# A `new_description()`, or `NULL` to show `x` as any tibble.
describe_result <- function(x) {
  UseMethod("describe_result")
}

#' @export
describe_result.default <- function(x) {
  NULL
}

# The same for the console, which may put the rows in another order, and unless
# `all` are asked for, merge some. It may add `details` to go under some rows.
describe_on_console <- function(x, all) {
  UseMethod("describe_on_console")
}

#' @export
describe_on_console.default <- function(x, all) {
  describe_result(x)
}

machine_label <- "whole machine"
machine_unit <- "% of usual"

# A result's key. If it has rows for the whole machine, whose labels are
# missing, a last column `scope` names those.
scoped_key <- function(x, key = key_of(x)) {
  if (any(x[["whole_machine"]])) {
    name <- utils::tail(make.unique(c(names(key), "scope")), 1)
    key[[name]] <- note_if(x$whole_machine, machine_label)
  }
  key
}

# The same for people. A label that several series all share, such as their
# metric, is given to the machine too, so that it need not be in every name.
shown_key <- function(x, key = key_of(x)) {
  is_machine <- x[["whole_machine"]]
  series <- if (any(is_machine)) vctrs::vec_unique(key[!is_machine, ])
  if (NROW(series) > 1) {
    shared <- setdiff(names(key)[!varying_columns(series)], "system")
    key[is_machine, shared] <- series[1, shared]
  }
  scoped_key(x, key)
}

# `key` has the key's columns for each row, and `phase` may tell rows apart too.
# `columns` is a list of `result_column()`s, named by their headings. `hint`
# tells an R user where the rest is. With `as_list`, the console gives only the
# rows that have notes, as sentences.
new_description <- function(
  title,
  key,
  columns,
  notes,
  phase = NULL,
  footnotes = NULL,
  hint = "tidy() has every column.",
  as_list = FALSE
) {
  c(
    as.list(environment()),
    list(shared = shared_label(key), labels = row_labels(key, phase))
  )
}

# * `text` is what is shown. With `sort_by`, it is set as numbers.
# * `from` says which of the result's columns that is, where the heading does
#   not.
# * `short` is the heading on the console, which shows only columns that have
#   one, with `brief` as their text.
# * Where the console is too narrow, the columns with a `drop_order` go, the
#   lowest first. One numbered 1 goes before any series' name is wrapped.
# * A column that is `report_only` would make a document's table too wide.
result_column <- function(
  text,
  sort_by = NULL,
  ...,
  from = NULL,
  short = NULL,
  brief = text,
  class = "",
  report_only = FALSE,
  drop_order = NA
) {
  text <- blank_missing(text, text)
  class <- if (is.null(sort_by)) class else "number"
  as.list(environment())
}

number_column <- function(x, ...) {
  result_column(format_number(x), x, ...)
}

adjusted_p_column <- function(x) {
  text <- format_p(x$p.adjusted)
  result_column(text, x$p.adjusted, from = "p.adjusted", short = "p.adj")
}

estimate_column <- function(x, short = "change", ...) {
  text <- format_percent(x$estimate)
  result_column(text, x$estimate, from = "estimate", short = short, ...)
}

# `text` is for an interval that is not a change in percent.
interval_column <- function(x, text = NULL) {
  text <- text %||% format_interval(x$conf.low, x$conf.high)
  from <- "conf.low to conf.high"
  result_column(text, x$conf.low, from = from, short = "interval")
}

verdict_column <- function(x) {
  result_column(x$verdict, short = "verdict", class = x$verdict)
}

# For a result whose own column names serve as headings.
describe_plainly <- function(x) {
  columns <- lapply(plain_tibble(x), function(column) {
    if (is.double(column) && !is.object(column)) {
      result_column(signif(column, 3), column)
    } else {
      result_column(column, if (is.numeric(column)) column)
    }
  })
  list(columns = columns)
}
