#' Write the study's report
#'
#' `render_study("study.html")` writes one web page that you can open in a
#' browser or send by mail. It has the findings of the Meltdown and Spectre
#' study, all its [tables][study_table] and [figures][study_figure], how much of
#' it [reproduces][audit_study], and what [other sites][study_sites] found. It
#' needs knitr and pandoc, and no network. If it fails, an existing file is left
#' as it was.
#'
#' @param output_file String. The HTML file to write, in a folder that exists.
#' @param ... Must be empty.
#' @param commit String, or `NULL`. A version to name in the footer.
#' @returns `output_file`, invisibly.
#' @family pages of the study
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
  check_installed("knitr", "to render the study's report")
  pandoc <- find_pandoc()
  if (is.na(pandoc)) {
    abort(
      c(
        "The study's report needs pandoc, which was not found.",
        i = "Install your system's {.pkg pandoc} package, or use RStudio."
      ),
      "pandoc"
    )
  }
  input <- system.file("report", "study.Rmd", package = "perfshift")
  lines <- knit_fragment(input, pandoc)
  heading <- "^<h2 id=\"(?<id>[^\"]+)\">(?<title>.*)</h2>$"
  headings <- capture(lines[startsWith(lines, "<h2")], heading)
  page <- html_page(
    "What the Meltdown and Spectre patches cost an HPC centre",
    stats::setNames(headings$title, headings$id),
    HTML(paste(lines, collapse = "\n")),
    commit = commit
  )
  write_page(page, output_file)
  invisible(output_file)
}

# RStudio brings its own.
find_pandoc <- function() {
  own <- Sys.getenv("RSTUDIO_PANDOC")
  found <- Sys.which(c(if (nzchar(own)) file.path(own, "pandoc"), "pandoc"))
  unname(found[nzchar(found)][1])
}

# The lines of HTML for an R Markdown file. rmarkdown would do the same, but the
# packages that it imports take longer to build than all the rest.
knit_fragment <- function(input, pandoc) {
  # The library may be read-only, and knitting writes beside its input.
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  files <- file.path(folder, c("page.Rmd", "page.md", "page.html"))
  file.copy(input, files[1])

  # knitr learns of the output's format from this option.
  before <- list(knit = knitr::opts_knit$get(), chunk = knitr::opts_chunk$get())
  on.exit(knitr::opts_knit$restore(before$knit), add = TRUE)
  on.exit(knitr::opts_chunk$restore(before$chunk), add = TRUE)
  knitr::opts_knit$set(rmarkdown.pandoc.to = "html", base.dir = folder)
  knitr::opts_chunk$set(error = FALSE)
  # Otherwise pandoc would read the tables' HTML as Markdown.
  rlang::local_options(htmltools.preserve.raw = TRUE)
  knitr::knit(files[1], files[2], quiet = TRUE, envir = page_environment())

  from <- "--from=markdown+autolink_bare_uris+tex_math_single_backslash"
  processx::run(pandoc, c(from, "--wrap=none", "--output", files[3], files[2]))
  readLines(files[3], encoding = "UTF-8")
}

# The report shares code with the vignettes, which attach dplyr and ggplot2.
# This gives it their functions without attaching them to the user's session.
page_environment <- function() {
  exports <- lapply(c("dplyr", "ggplot2"), function(package) {
    mget(getNamespaceExports(package), asNamespace(package), inherits = TRUE)
  })
  rlang::env(list2env(do.call(c, exports), parent = topenv()))
}
