# The series of a report, under one name and number throughout its page.

# `name` is in full. `label` leaves out what all the series share. `better` is
# each series' direction, and `whole_machine` marks those that stand for one.
new_catalogue <- function(key, better = NULL, whole_machine = NULL) {
  rows <- list(whole_machine = whole_machine)
  name <- make.unique(printable(full_labels(scoped_key(rows, key))), sep = " #")
  label <- printable(series_labels(shown_key(rows, key)))
  list(key = key, better = better, name = name, label = label)
}

# The number of each row's series.
find_series <- function(catalogue, rows) {
  if (ncol(catalogue$key) == 0) {
    return(rep(1L, nrow(rows)))
  }
  vctrs::vec_match(plain_tibble(rows)[names(catalogue$key)], catalogue$key)
}

# Labels for a result's rows. They name the phase if there are several.
series_row_labels <- function(catalogue, rows, phases = rows[["phase"]]) {
  labels <- catalogue$label[find_series(catalogue, rows)]
  if (length(unique(phases)) > 1) paste0(labels, ": ", rows$phase) else labels
}

# Text as long as a span of two dates is kept on one line.
most_unbroken <- 24

# The columns of a result's description, with its notes.
report_columns <- function(result) {
  description <- describe_result(result)
  columns <- lapply(description$columns, function(column) {
    is_short <- all(nchar(column$text) <= most_unbroken)
    if (identical(column$class, "") && is_short) {
      column$class <- "unbroken"
    }
    column
  })
  c(columns, list(Note = note_column(description$notes)))
}

# A result's own answer, which the console prints above its table.
title_sentence <- function(result) {
  sub("([^.])$", "\\1.", sentences(describe_result(result)$title))
}

# The headings of columns that hold a change of the measured value, in percent.
change_headings <- c(
  "Change",
  "Interval",
  "Change of means",
  "Worst change",
  "Growth per doubling",
  "Difference"
)

# Makes those columns sort by what the change costs, so that a halved rate
# (-50%) ranks beside a doubled time (+100%). A change of unknown direction
# counts as a loss.
sort_by_cost <- function(columns, better) {
  for (heading in intersect(change_headings, names(columns))) {
    ln_ratio <- ln_from_percent(columns[[heading]]$sort_by)
    columns[[heading]]$sort_by <- measured_loss(ln_ratio, better)
    columns[[heading]]$is_cost <- TRUE
  }
  columns
}

# A table whose rows follow the filter, and open their series.
html_series_table <- function(
  rows,
  title,
  catalogue,
  columns = report_columns(rows),
  verdict = rows[["verdict"]],
  labels = series_row_labels(catalogue, rows)
) {
  series <- find_series(catalogue, rows)
  marks <- list(series = series - 1L)
  marks$verdict <- verdict
  better <- rows[["better"]] %||% catalogue$better[series]
  columns <- sort_by_cost(columns, better)
  html_table(c(list(Series = labels), columns), title, marks)
}
