# The page around a report: its head, contents, footer and script.

# In the order in which they need each other: the basics, the tables, and
# the charts.
report_scripts <- c(
  c("dom", "data", "state"),
  c("export", "sort", "tables", "print", "search", "filter"),
  c("axes", "chart-changes", "chart-scaling", "chart-runs", "series", "figures")
)

report_asset <- function(file) {
  path <- system.file("report", file, package = "perfshift", mustWork = TRUE)
  lines <- lapply(path, readLines, encoding = "UTF-8")
  HTML(paste(unlist(lines), collapse = "\n"))
}

check_html_output <- function(path, hint, call = caller_env()) {
  check_output(path, "output_file", call)
  if (!lower_ascii(tools::file_ext(path)) %in% c("html", "htm", "")) {
    abort(
      c(
        "The report is HTML, and cannot be saved as {.file {path}}.",
        i = "End the name in {.file .html}.",
        i = hint
      ),
      "file",
      call = call
    )
  }
}

# `contents` has the sections' titles, named by their ids.
html_page <- function(title, contents, ..., commit = NULL) {
  packages <- c("perfshift", "dplyr", "ggplot2", "vctrs")
  versions <- vapply(packages, \(name) format(utils::packageVersion(name)), "")
  head <- tagList(
    tags$meta(charset = "utf-8"),
    # By this, read_runs() knows a report that lies among the runs' files.
    tags$meta(name = "generator", content = paste("perfshift", versions[[1]])),
    tags$meta(name = "viewport", content = "width=device-width"),
    tags$title(title),
    tags$style(report_asset("report.css"))
  )
  links <- Map(tags$a, unname(contents), href = paste0("#", names(contents)))
  script <- report_asset(paste0("js/", report_scripts, ".js"))
  made <- sprintf(
    "Made on %s with R %s, %s.",
    format(Sys.time(), "%Y-%m-%d %H:%M UTC", tz = "UTC"),
    getRversion(),
    paste(packages, versions, collapse = ", ")
  )
  body <- tags$body(
    tags$main(
      tags$h1(title),
      tags$nav(class = "contents", `aria-label` = "Contents", unname(links)),
      ...
    ),
    tags$footer(tags$p(made, sprintf("Commit %s.", commit))),
    tags$script(type = "module", script)
  )
  head <- c("<head>", as.character(head), "</head>")
  body <- as.character(with_code_spans(body))
  c("<!DOCTYPE html>", "<html lang=\"en\">", head, body, "</html>")
}

# `sections` is a list of their contents, named by their titles.
section_titles <- function(sections) {
  ids <- chartr(" ", "-", lower_ascii(names(sections)))
  stats::setNames(names(sections), ids)
}

html_sections <- function(sections) {
  titles <- section_titles(sections)
  section <- \(id, title, parts) tags$section(tags$h2(id = id, title), parts)
  unname(Map(section, names(titles), titles, sections))
}
