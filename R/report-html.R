# The parts that every report is built from. All text passes through htmltools,
# which escapes it, and none through Markdown.

#' @importFrom htmltools tags tagList HTML
NULL

# Large `numbers` with a line of text each, which is their name.
html_tiles <- function(numbers, alert = FALSE) {
  tile <- function(number, meaning, class) {
    tags$div(class = class, tags$strong(number), meaning)
  }
  class <- ifelse(alert, "tile alert", "tile")
  tags$div(class = "tiles", unname(Map(tile, numbers, names(numbers), class)))
}

# Sentences, in a column that is given room to wrap them.
prose_column <- function(text) {
  result_column(text, class = "prose")
}

# Remarks on a row. On paper they leave their column (see print.js).
note_column <- function(text) {
  result_column(text, class = "prose note")
}

doubt_column <- function(text) {
  result_column(text, class = "prose note doubted")
}

# `columns` is a named list of `result_column()`s or plain vectors. Empty ones
# are left out. A `sortable` table is known to the script by its `title`.
# `marks` has each row's data attributes. With `headed_cells`, each cell carries
# its heading, for a phone to show beside it.
#
# Rows are pasted, since thousands of tags are slow to build.
html_table <- function(
  columns,
  title = NULL,
  marks = list(),
  sortable = !is.null(title),
  headed_cells = FALSE
) {
  columns <- lapply(columns[lengths(columns) > 0], function(x) {
    if (is.list(x)) x else result_column(x, if (is.numeric(x)) x)
  })
  columns <- Filter(function(column) any(nzchar(column$text)), columns)
  headings <- Map(html_heading, columns, printable(names(columns)))
  marks <- Map(html_attribute, sprintf("data-%s", names(marks)), marks)
  cell_headings <- if (headed_cells) names(columns) else ""
  cells <- Map(html_cells, columns, sortable, cell_headings)
  rows <- do.call(paste0, unname(c("<tr", marks, ">", cells, "</tr>")))
  tags$div(
    class = "scroll",
    tabindex = 0,
    tags$table(
      class = if (sortable) "sortable",
      `aria-label` = title,
      tags$thead(tags$tr(unname(headings))),
      tags$tbody(HTML(paste(rows, collapse = "\n")))
    )
  )
}

html_heading <- function(column, name) {
  class <- if (isTRUE(column$is_cost)) {
    "number cost"
  } else if (!is.null(column$sort_by)) {
    "number"
  } else if (any(startsWith(column$class, "prose note"), na.rm = TRUE)) {
    "note"
  }
  tags$th(scope = "col", class = class, name)
}

html_cells <- function(column, sortable, heading) {
  rank <- if (sortable && !is.null(column$sort_by)) {
    sprintf(" data-rank=\"%d\"", rank(column$sort_by, ties.method = "min"))
  }
  text <- on_distinct(column$text, \(x) htmltools::htmlEscape(printable(x)))
  if (any(startsWith(column$class, "prose"), na.rm = TRUE)) {
    text <- on_distinct(text, code_spans)
  }
  class <- html_attribute("class", column$class)
  heading <- html_attribute("data-heading", heading)
  paste0("<td", class, rank, heading, ">", text, "</td>")
}

# Sentences are worded for the console too, where `noise = 2` is marked as code
# by its backticks. `html` is text that has been escaped.
code_spans <- function(html) {
  span <- "(?<![^\\s(])`([^`\\s][^`]*)`(?![^\\s.,;:)])"
  gsub(span, "<code>\\1</code>", html, perl = TRUE)
}

# Sets the code in every sentence below `node`. A table's names stay as given.
with_code_spans <- function(node) {
  if (inherits(node, "shiny.tag")) {
    if (!node$name %in% c("h1", "table")) {
      node$children <- with_code_spans(node$children)
    }
  } else if (is.list(node)) {
    node[] <- lapply(node, with_code_spans)
  } else if (!inherits(node, "html") && any(grepl("`", node, fixed = TRUE))) {
    node <- HTML(code_spans(htmltools::htmlEscape(node)))
  }
  node
}

# Text for within a tag. An empty value gives none.
html_attribute <- function(name, value) {
  on_distinct(as.character(value), function(value) {
    escaped <- htmltools::htmlEscape(value, attribute = TRUE)
    ifelse(is_true(value != ""), paste0(" ", name, "=\"", escaped, "\""), "")
  })
}

# More rows than this would push the rest off a laptop's screen.
most_rows_first <- 8

# A table for the first screen, whose later rows are folded away. `worse` counts
# each row's series that are worse, so that none is folded away in silence.
html_short_table <- function(columns, worse, ...) {
  total <- length(worse)
  part <- function(rows) {
    shown <- lapply(columns, function(column) {
      column$text <- column$text[rows]
      column$class <- rep_len(column$class, total)[rows]
      column
    })
    html_table(shown, headed_cells = TRUE)
  }
  first <- seq_len(min(total, most_rows_first))
  tags$div(
    class = "costs",
    part(first),
    if (total > most_rows_first) {
      tags$details(
        tags$summary(sprintf(
          "The other %s, with %s found worse",
          format_count(total - most_rows_first),
          count_of(sum(worse[-first]), "series", "series")
        )),
        part(-first)
      )
    },
    ...
  )
}

# A place for the script to draw the first rows of the table with this `title`.
# `chart` is one of the types in figures.js.
html_chart <- function(chart, title, ...) {
  caption <- tags$figcaption(...)
  tags$figure(hidden = NA, `data-chart` = chart, `data-table` = title, caption)
}

# Sentences above a table whose rows open their series.
html_table_hint <- function(...) {
  hint <- "Click a row, or press Enter on it, to open its series."
  tags$p(class = "small", sentences(...), tags$span(class = "on-screen", hint))
}

html_filter <- function() {
  lacking <- "The charts and the filter need JavaScript."
  tagList(
    tags$form(class = "filter", role = "search", hidden = NA),
    tags$noscript(tags$p(class = "small", lacking))
  )
}
