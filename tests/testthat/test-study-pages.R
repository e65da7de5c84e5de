# Runs a script that the report and a vignette share, and returns its variables.
run_part <- function(file) {
  variables <- page_environment()
  sys.source(system.file("report", file, package = "perfshift"), variables)
  variables
}

test_that("the study's report is one self-contained page", {
  skip_if_not(!is.na(find_pandoc()), "pandoc is absent")
  file <- withr::local_tempfile(fileext = ".html")
  attached <- .packages()
  render_study(file, commit = "abc123")
  expect_identical(.packages(), attached)
  page <- xml2::read_html(file, options = "HUGE")
  find <- function(path) xml2::xml_text(xml2::xml_find_all(page, path))

  expect_contains(
    find("//*[@class='tile']/strong"),
    c("1 to 4%", "15 to 28%", "3 of 4", "130 of 130")
  )
  expect_setequal(
    sub("\\. .*", "", find("//*[@class='study-table']//caption")),
    with(all_study_tables(), mapply(table_name, source, table))
  )
  expect_length(find("//*[@class='study-table']//tr[td]"), 454)
  expect_match(find("//main"), "248 printed\\s+values")
  expect_match(find("//main"), "Sandia.s production codes took 3 to 30%")
  expect_match(find("//blockquote"), "arXiv:1801.04329", fixed = TRUE)
  expect_match(find("//main"), "time axis that are model-labelled")
  expect_contains(find("//td"), "Not shown: it rose")
  # Each section is followed by a link to a vignette.
  after_headings <- "//main/h2/following-sibling::*[1][.//a[@class='vignette']]"
  expect_length(find(after_headings), length(find("//main/h2")))
  expect_match(find("//@src"), "^data:image/png")
  expect_length(find("//link"), 0)
  expect_match(find("//footer"), "Commit abc123")

  in_captioned_figure <- "ancestor::figure/figcaption"
  expect_length(find(sprintf("//img[not(%s)]", in_captioned_figure)), 0)
  expect_length(
    find(sprintf("//table[not(caption|%s)]", in_captioned_figure)),
    0
  )
  expect_length(find("//img[string-length(@alt) < 20]"), 0)

  # Each term of each fit has one row, which is saved with its own numbers.
  fits <- titled_table(list(page = page), "Fits")
  shown <- paste(fits$Application, fits$Part)
  expect_length(unique(shown), 8)
  noted <- browse(
    'noted.csv = (await visit(report)).save("Fits").text;',
    report = list(path = file)
  )
  saved <- read.csv(text = noted$csv)
  expect_equal(paste(saved$Application, saved$Part), shown)
  expect_equal(saved$Change, as.numeric(fits$Change))
})

test_that("the study's report refuses a name of another format", {
  file <- withr::local_tempfile(fileext = ".pdf")
  expect_error(render_study(file), "HTML", class = "perfshift_error_file")
  expect_false(file.exists(file))
})

test_that("ENZO's parts add up, and its steps fit in what contains them", {
  enzo <- run_part("study-enzo.R")
  eight <- subset(enzo$enzo_seconds, nodes == 8)
  lost <- stats::setNames(eight$lost, eight$timer)
  expect_equal(
    lost[c("Whole run", "Grid level 2", "Communication")],
    c(2419.2 - 1893.6, 1925.3 - 1528.2, 35.3 - 16.7),
    ignore_attr = TRUE
  )
  expect_equal(sum(lost[eight$group == "Parts of the run"]), 525.6)

  total <- function(names) {
    rows <- enzo$timers[enzo$timers$timer %in% names, ]
    rowsum(cbind(rows$mean_before, rows$mean_after), rows$nodes)
  }
  expect_true(all(total(enzo$parts) < total("Whole run")))
  expect_true(all(total(enzo$steps) < total(paste("Grid level", 0:2))))
  expect_true(all(total("Communication") < total("Gravity")))
  expect_true(all(total("Gravity") < total("Grid level 0")))
})

test_that("the analyst's choices start from the paper's own analysis", {
  choices <- run_part("study-choices.R")
  row <- function(name) subset(choices$single_changes, choice == name)
  paper <- dplyr::inner_join(
    row("As in the paper"),
    subset(published_tables, source == "workshop" & cluster == "test"),
    c("app", "nodes")
  )
  expect_equal(nrow(paper), 13)
  expect_equal(paper$significant, paper$different == "Y")
  expect_equal(nrow(choices$single_changes), 13 * (length(choices$choices) - 1))

  local <- choices$analyses |>
    subset(app == "MDTest.local" & test == "Welch's test") |>
    subset(outliers == "kept" & adjust == "none")
  expect_equal(round(local$estimate), c(68, 20, 23, 28, 79, 113))
})

test_that("no vignette of the study reaches into the package", {
  pages <- c("test-cluster", "production-cluster", "audit", "other-sites")
  folder <- checkout_path("vignettes")
  files <- c(
    file.path(folder, paste0(pages, ".Rmd")),
    dir(file.path(folder, "parts"), full.names = TRUE)
  )
  expect_no_match(unlist(lapply(files, readLines)), ":::", fixed = TRUE)
})

test_that("the notebook is stored with its outputs, and cites the study", {
  path <- test_path("..", "..", "inst", "notebooks", "study.ipynb")
  skip_if_not(file.exists(path), "Needs the package's sources")
  cells <- jsonlite::read_json(path)$cells
  expect_match(unlist(cells[[1]]$source), "zenodo.3552963", all = FALSE)

  code <- Filter(\(cell) cell$cell_type == "code", cells)
  outputs <- lapply(code[-1], \(cell) cell$outputs)
  expect_true(all(lengths(outputs) == 1))
  data <- lapply(outputs, \(output) output[[1]]$data)
  expect_equal(sum(vapply(data, hasName, NA, "image/png")), 5)
  expect_equal(
    paste(unlist(data[[1]]$`text/html`), collapse = ""),
    repr::repr_html(study_table("I"))
  )
})
