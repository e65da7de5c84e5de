# The parts that every report is built from. All text passes through htmltools,
# which escapes it, and none through Markdown.

#' @importFrom htmltools tags tagList HTML
NULL

report_asset <- function(file) {
  path <- system.file("report", file, package = "perfshift", mustWork = TRUE)
  HTML(paste(readLines(path, encoding = "UTF-8"), collapse = "\n"))
}

html_page <- function(title, ..., commit = NULL) {
  head <- tagList(
    tags$meta(charset = "utf-8"),
    tags$meta(name = "viewport", content = "width=device-width"),
    tags$title(title),
    tags$style(report_asset("report.css"))
  )
  body <- tags$body(
    tags$main(tags$h1(title), ...),
    html_footer(commit),
    tags$script(report_asset("report.js"))
  )
  c(
    "<!DOCTYPE html>",
    "<html lang=\"en\">",
    "<head>",
    as.character(head),
    "</head>",
    as.character(body),
    "</html>"
  )
}

html_footer <- function(commit) {
  packages <- c("perfshift", "dplyr", "ggplot2", "vctrs")
  versions <- vapply(packages, getNamespaceVersion, "")
  tags$footer(tags$p(
    sprintf(
      "Made on %s with R %s, %s.",
      format(Sys.time(), "%Y-%m-%d %H:%M UTC", tz = "UTC"),
      getRversion(),
      paste(packages, versions, collapse = ", ")
    ),
    if (!is.null(commit)) paste0("Commit ", commit, ".")
  ))
}

# The file is replaced in one step, so a failure leaves the old one as it was.
write_page <- function(lines, path, call = caller_env()) {
  if (file.exists(path)) {
    path <- normalizePath(path)
  }
  draft <- tempfile(".perfshift-", dirname(path))
  on.exit(unlink(draft))
  fail <- function(problem) {
    abort("Cannot write {.file {path}}.", "file", parent = problem, call = call)
  }
  rlang::try_fetch(error = fail, warning = fail, {
    writeLines(enc2utf8(lines), draft, useBytes = TRUE)
    if (file.exists(path)) {
      Sys.chmod(draft, file.mode(path), use_umask = FALSE)
    }
    file.rename(draft, path)
  })
}

# `figures` is named by what each one is.
html_tiles <- function(figures) {
  tags$div(
    class = "tiles",
    unname(Map(
      function(figure, meaning) {
        tags$div(class = "tile", tags$strong(figure), meaning)
      },
      figures,
      names(figures)
    ))
  )
}

# `columns` is a named list of `result_column()`s or plain vectors. Empty ones
# are left out. Rows are pasted, since thousands of tags are slow to build.
html_table <- function(columns, sortable = TRUE) {
  columns <- lapply(columns[lengths(columns) > 0], function(x) {
    if (is.list(x)) x else result_column(x, if (is.numeric(x)) x)
  })
  columns <- Filter(function(column) any(nzchar(column$text)), columns)
  cells <- lapply(columns, function(column) {
    rank <- if (!is.null(column$sort_by)) {
      sprintf(" data-rank=\"%d\"", rank(column$sort_by, ties.method = "min"))
    }
    paste0(
      "<td class=\"",
      htmltools::htmlEscape(column$class, attribute = TRUE),
      "\"",
      rank,
      "><span>",
      htmltools::htmlEscape(printable(column$text)),
      "</span></td>"
    )
  })
  headings <- Map(
    function(name, column) {
      tags$th(
        scope = "col",
        class = if (!is.null(column$sort_by)) "number",
        name
      )
    },
    names(columns),
    columns
  )
  rows <- paste0("<tr>", do.call(paste, unname(cells)), "</tr>")
  tags$div(
    class = "scroll",
    tabindex = 0,
    tags$table(
      class = if (sortable) "sortable",
      tags$thead(tags$tr(unname(headings))),
      tags$tbody(HTML(paste(rows, collapse = "\n")))
    )
  )
}

# Sizes are in inches.
png_uri <- function(plot, width, height) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  ggplot2::ggsave(
    file,
    plot,
    width = width,
    height = height,
    dpi = 144,
    limitsize = FALSE
  )
  text <- jsonlite::base64_enc(readBin(file, "raw", file.size(file)))
  paste0("data:image/png;base64,", gsub("\n", "", text, fixed = TRUE))
}

html_image <- function(plot, height, width = 9) {
  tags$img(
    src = png_uri(plot, width, height),
    alt = ggplot2::get_alt_text(plot),
    width = width * 96
  )
}

# Draws a plot twice, for wide screens and for phones.
html_figure <- function(wide, height, narrow = wide, narrow_height = height) {
  narrow <- narrow +
    ggplot2::labs(caption = wrap_text(narrow$labels$caption %||% "", 60))
  tags$figure(tags$picture(
    tags$source(
      media = "(max-width: 40rem)",
      srcset = png_uri(narrow, 5, narrow_height)
    ),
    html_image(wide, height)
  ))
}

# For a plot that a phone cannot hold, and so scrolls sideways.
html_wide_figure <- function(plot, height) {
  tags$figure(class = "wide", tabindex = 0, html_image(plot, height))
}

# For a plot of `n` panels, each `height` inches tall. `draw` is given `ncol`.
html_panels <- function(draw, n, height, ncol = if (n == 4) 2 else 3) {
  ncol <- min(n, ncol)
  narrow <- min(n, 2)
  html_figure(
    draw(ncol),
    1 + height * ceiling(n / ncol),
    draw(narrow),
    1.2 + height * ceiling(n / narrow)
  )
}
