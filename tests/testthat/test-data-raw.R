rebuild <- function(script, ..., env = parent.frame()) {
  skip_if_not(nzchar(Sys.which("pdftocairo")), "poppler-utils is absent")
  folder <- withr::local_tempdir(.local_envir = env)
  arguments <- shQuote(c(checkout_path("data-raw", script), ..., folder))
  output <- withr::with_dir(
    checkout_path("."),
    suppressWarnings(system2(
      file.path(R.home("bin"), "Rscript"),
      arguments,
      stdout = TRUE,
      stderr = TRUE
    ))
  )
  list(folder = folder, output = output)
}

test_that("the figures are recovered from the PDF", {
  built <- rebuild("figures.R", shared_path("sources", "ccr-workshop.pdf"))
  runs <- read.csv(file.path(built$folder, "figure2_runs.csv"))
  bundled <- read.csv(perfshift_example("figure2_runs.csv"))
  expect_identical(runs[-5], bundled[-5])
  expect_lte(max(round(abs(runs$seconds - bundled$seconds), 6)), 0.01)

  boxes <- read.csv(file.path(built$folder, "figure3_boxes.csv"))
  bundled <- read.csv(perfshift_example("figure3_boxes.csv"))
  expect_identical(boxes[1:3], bundled[1:3])
  last_digit <- ifelse(boxes$app == "ENZO", 1, 0.1)
  expect_lte(
    max(round(abs(boxes[-(1:3)] - bundled[-(1:3)]) / last_digit, 6)),
    1
  )
})

test_that("Figure 1 is traced from the screenshot", {
  built <- rebuild("screenshot.R", shared_path("sources", "ccr-workshop.pdf"))
  points <- tibble::as_tibble(
    read.csv(file.path(built$folder, "figure1_points.csv"))
  )
  expect_equal(points[-2], figure1_points[-2])
  expect_lte(max(round(abs(points$seconds - figure1_points$seconds), 6)), 0.1)
})

test_that("the tables are rebuilt from the sources", {
  sources <- c("ccr-preprint.txt", "ccr-workshop.pdf", "ccr-supplement.pdf")
  built <- rebuild("tables.R", file.path(shared_path("sources"), sources))
  for (file in c("published_tables.csv", "production_summaries.csv")) {
    expect_identical(
      readLines(file.path(built$folder, file)),
      readLines(perfshift_example(file))
    )
  }
})

test_that("another file is refused by its checksum", {
  built <- rebuild("figures.R", perfshift_example("README.md"))
  expect_match(built$output, "SHA-256", all = FALSE)
  expect_length(dir(built$folder), 0)
})
