#' Write the study's report
#'
#' Writes one self-contained HTML file with the findings of the Meltdown and
#' Spectre study, all its [tables][study_table] and [figures][study_figure], and
#' how much of it [reproduces][audit_study]. It needs rmarkdown and pandoc, and
#' no network. If it fails, an existing file is left as it was.
#'
#' @param output_file String. The HTML file to write, in a folder that exists.
#' @param ... Must be empty.
#' @param commit String, or `NULL`. A version to name in the footer.
#' @returns `output_file`, invisibly.
#' @family the study's pages
#' @export
#' @examples
#' \dontrun{
#' # This takes about half a minute.
#' render_study("study.html")
#' }
render_study <- function(output_file, ..., commit = NULL) {
  check_dots()
  as_argument_error(rlang::check_required(output_file))
  check_html_output(output_file, "For PDF or Word, see {.code ?study_table}.")
  if (!is.null(commit)) {
    check_string(commit)
  }
  check_installed("rmarkdown", "to render the study's report")
  if (!rmarkdown::pandoc_available()) {
    abort(
      c(
        "The study's report needs pandoc, which was not found.",
        i = "Install your system's {.pkg pandoc} package, or use RStudio."
      ),
      "pandoc"
    )
  }
  # The library may be read-only, and knitting writes beside its input.
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  file.copy(system.file("report", "study.Rmd", package = "perfshift"), folder)
  # html_fragment() would spend minutes decoding the embedded images.
  format <- rmarkdown::output_format(
    rmarkdown::knitr_options(),
    rmarkdown::pandoc_options("html", ext = ".html", args = "--wrap=none")
  )
  fragment <- rmarkdown::render(
    file.path(folder, "study.Rmd"),
    format,
    envir = new.env(parent = topenv()),
    quiet = TRUE
  )
  lines <- readLines(fragment, encoding = "UTF-8")
  headings <- capture(
    lines[startsWith(lines, "<h2")],
    "^<h2 id=\"(?<id>[^\"]+)\">(?<title>.*)</h2>$"
  )
  page <- html_page(
    "What the Meltdown and Spectre patches cost an HPC centre",
    stats::setNames(headings$title, headings$id),
    HTML(paste(lines, collapse = "\n")),
    commit = commit
  )
  write_page(page, output_file)
  invisible(output_file)
}
