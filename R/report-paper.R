# A table as a paper sets it: with a caption, headings that span columns, groups
# of rows and notes. The study's tables and `comparison_table()` are such
# tables.

# A `new_paper()`, or `NULL` to show `x` as any tibble.
paper_parts <- function(x) {
  UseMethod("paper_parts")
}

# * `cells` is a named list with the text of each column.
# * `columns` has a row for each of them: its `heading`, the `spanner` that it
#   shares with its neighbours, its `align`ment, the characters of `room` that
#   it needs on paper beyond its longest word, and for the console its `short`
#   heading and `short_spanner`.
# * `groups` has the heading that each row stands under.
# * `labels` has each row's name. On a narrow console, it takes the place of the
#   columns in `naming`. Then those in `may_hide` go, in their order.
new_paper <- function(
  cells,
  columns,
  caption,
  notes,
  groups = NULL,
  naming = NULL,
  labels = NULL,
  may_hide = NULL
) {
  groups <- groups %||% rep(NA_character_, length(cells[[1]]))
  groups[is_true(groups == c(NA, utils::head(groups, -1)))] <- NA
  as.list(environment())
}

sample_headings <- c(
  mean_before = "Mean",
  sd_before = "SD",
  n_before = "Runs",
  mean_after = "Mean",
  sd_after = "SD",
  n_after = "Runs"
)

sample_columns <- names(sample_headings)

# A list of:
# * `caption` and `notes`;
# * `head` and `body`, lists of rows. A row has its cells' `text`, the columns
#   that each will `span`, its `align`ment, and whether the row is `strong`. A
#   row of numbers has a `label`, which says what the first `n_naming` cells do;
# * `ems`, each column's width on paper, as a multiple of the type's size.
paper_layout <- function(paper) {
  columns <- paper$columns
  spanners <- rle(columns$spanner)
  n_naming <- sum(dplyr::cumall(columns$spanner == ""))
  labels <- if (n_naming > 0) paper$labels else rep("", length(paper$groups))
  body <- lapply(seq_along(paper$groups), function(i) {
    group <- paper$groups[i]
    text <- vapply(paper$cells, `[`, "", i)
    c(
      if (!is.na(group)) list(layout_row(group, "left", nrow(columns))),
      list(layout_row(text, columns$align, label = labels[i]))
    )
  })
  list(
    caption = paper$caption,
    notes = paper$notes,
    head = list(
      layout_row(spanners$values, "center", spanners$lengths),
      layout_row(columns$heading, columns$align)
    ),
    body = do.call(c, body),
    n_naming = n_naming,
    ems = column_ems(paper$cells, columns)
  )
}

layout_row <- function(text, align, span = 1L, label = NA) {
  list(
    text = unname(text),
    align = rep_len(align, length(text)),
    span = rep_len(span, length(text)),
    strong = is.na(label),
    label = label
  )
}

# On paper each column gets room for its longest word, so none has to break.
# A character of a sans-serif number, such as 8.55E+03, takes under 0.58 em.
column_ems <- function(cells, columns) {
  longest_word <- function(text) max(0, nchar(unlist(strsplit(text, " "))))
  characters <- pmax(
    vapply(cells, longest_word, 0),
    vapply(columns$heading, longest_word, 0) + 0.5, # Bold type is wider.
    columns$room
  )
  unname(0.58 * characters + 2 * cell_margin_ems)
}

cell_margin_ems <- 0.25
