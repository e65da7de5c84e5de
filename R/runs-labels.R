# Names for series, in messages, tables and plots.

# A label as text. A host numbered 100000 must not become 1e+05.
label_text <- function(column) {
  is_plain_number <- is.double(column) && !is.object(column)
  text <- if (is_plain_number) sprintf("%.15g", column) else column
  replace(as.character(text), is.na(column), NA)
}

key_text <- function(column, name) {
  if (!is.numeric(column)) {
    x <- as.character(column)
    # Only the label is mended: saved runs are matched by "1 bytes".
    return(if (name == "config") sub("(^|, )1 bytes", "\\11 byte", x) else x)
  }
  value <- label_text(column)
  text <- if (name == "nodes") {
    paste(value, ifelse(column == 1, "node", "nodes"))
  } else {
    paste(name, value)
  }
  replace(text, is.na(column), NA)
}

# One label per row of `key`, from all its columns.
full_labels <- function(key, empty = "all runs") {
  labels <- rep(NA_character_, nrow(key))
  for (more in Map(key_text, key, names(key))) {
    labels <- join_notes(labels, more, sep = ", ")
  }
  replace(as.character(labels), is.na(labels), empty)
}

varying_columns <- function(key) {
  varies <- vapply(key, vctrs::vec_unique_count, 0L) > 1
  varies | !any(varies)
}

# Leaves out what all series share. Different series never share a label.
series_labels <- function(key) {
  key <- plain_tibble(key)
  series <- as.vector(vctrs::vec_group_id(key))
  key <- group_rows(key[varying_columns(key)], series)
  make.unique(full_labels(key), sep = " #")[series]
}

# What `series_labels()` leaves out, or `NULL`.
shared_label <- function(key, is_shared = !varying_columns(key)) {
  shared <- utils::head(key[is_shared], 1)
  text <- vapply(shared, function(column) as.character(column)[1], "")
  text <- text[!is.na(text)]
  if (length(text) > 0) paste0(names(text), ": ", text, collapse = "; ")
}

# Labels for rows with these keys. They name the phase if there are several.
row_labels <- function(key, phase, labels = series_labels(key)) {
  if (length(unique(phase)) > 1) paste0(labels, ": ", phase) else labels
}

# "before" leads and a missing label trails. Others keep their order.
phase_levels <- function(phase) {
  labels <- as.character(unique(phase))
  if (is.factor(phase)) {
    labels <- labels[order(match(labels, levels(phase)))]
  }
  labels[order(!labels %in% "before", is.na(labels))]
}

# Labels are compared as text, since one table may have 4 and the other "4".
filled_text <- function(x) {
  text <- label_text(x)
  replace(text, which(text == ""), NA)
}
