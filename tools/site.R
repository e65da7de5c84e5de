# Builds the site in out/site: the manual and vignettes, with the report and the
# notebook's page, whose files are the arguments.

pages <- stats::setNames(
  commandArgs(trailingOnly = TRUE),
  c("report.html", "notebook.html")
)

# pkgdown downloads the scripts for its search box and tables of contents.
failure <- tryCatch(suppressWarnings(pkgdown::init_site()), error = identity)
if (inherits(failure, "error")) {
  message("The site gets no search box, because: ", conditionMessage(failure))
  utils::assignInNamespace("external_dependencies", \(...) list(), "pkgdown")
}
# downlit would take `{value}` for the name of a package, and look it up.
utils::assignInNamespace("autolink_curly", \(text) NA_character_, "downlit")
unlink("out/site", recursive = TRUE)
pkgdown::build_site(
  override = if (inherits(failure, "error")) {
    list(navbar = list(structure = list(right = "source")))
  },
  install = FALSE,
  new_process = FALSE,
  preview = FALSE
)
if (inherits(failure, "error")) {
  # pkgdown's own script needs those that could not be downloaded.
  file.copy("tools/site-offline.js", "out/site/pkgdown.js", overwrite = TRUE)
}

# The site links to its own copies of the source and of the notebook.
file.copy("inst/notebooks/study.ipynb", "out/site")
archive <- c("--prefix=perfshift/", "-o", "out/site/perfshift.tar.gz", "HEAD")
stopifnot(system2("git", c("archive", archive)) == 0)

links <- c(
  perfshift = "index.html",
  `Command line` = "articles/administrators.html",
  Report = "report.html",
  `Test cluster` = "articles/test-cluster.html",
  `Production cluster` = "articles/production-cluster.html",
  Audit = "articles/audit.html",
  `Other sites` = "articles/other-sites.html",
  Notebook = "notebook.html",
  `The notebook's file` = "study.ipynb",
  Reference = "reference/index.html"
)
menu <- htmltools::tags$nav(
  class = "site-menu",
  unname(Map(htmltools::tags$a, names(links), href = links))
)
style <- c("<style>", readLines("pkgdown/own-pages.css"), "</style>")
for (name in names(pages)) {
  lines <- readLines(pages[[name]], encoding = "UTF-8", warn = FALSE)
  body <- grep("^<body", lines)
  stopifnot(length(body) == 1)
  lines <- append(lines, c(style, as.character(menu)), body)
  writeLines(lines, file.path("out/site", name), useBytes = TRUE)
}

# Every link within the site must lead somewhere.
for (page in dir("out/site", "\\.html$", full.names = TRUE, recursive = TRUE)) {
  targets <- xml2::read_html(page, options = "HUGE") |>
    xml2::xml_find_all("//a/@href") |>
    xml2::xml_text() |>
    sub(pattern = "#.*", replacement = "")
  targets <- targets[!grepl(":|^$", targets)]
  broken <- targets[!file.exists(file.path(dirname(page), targets))]
  if (length(broken) > 0) {
    stop(page, " has broken links: ", toString(broken), call. = FALSE)
  }
}
message("Wrote out/site/index.html")
