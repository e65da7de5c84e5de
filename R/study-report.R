# The study's own report: R Markdown prose around the parts of `html_page()`.

render_study <- function(output_file, commit = NULL) {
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
    rmarkdown::pandoc_options("html", ext = ".html")
  )
  fragment <- rmarkdown::render(
    file.path(folder, "study.Rmd"),
    format,
    envir = new.env(parent = topenv()),
    quiet = TRUE
  )
  page <- html_page(
    "What the Meltdown and Spectre patches cost an HPC centre",
    HTML(paste(readLines(fragment, encoding = "UTF-8"), collapse = "\n")),
    commit = commit
  )
  write_page(page, output_file)
  invisible(output_file)
}
