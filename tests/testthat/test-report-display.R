name <- "<b>*x*</b> | `r 1`"
runs <- dplyr::mutate(study_runs("all"), app = sub("NAMD", name, app))
comparison <- compare_runs(runs)
results <- list(
  comparison,
  scaling_trend(comparison),
  fit_scaling(runs),
  check_runs(runs),
  find_shifts(runs),
  runs_needed(runs, 2),
  project_impact(data.frame(activity = name, share_pct = 5, loss_pct = 40))
)
cells <- function(html) {
  xml2::xml_text(xml2::xml_find_all(xml2::read_html(html), "//table//td"))
}

test_that("results are tables in Jupyter, with names as text", {
  skip_if_not_installed("repr")
  skip_if_not_installed("xml2")
  for (result in results) {
    expect_match(
      cells(repr::repr_html(result)),
      name,
      fixed = TRUE,
      all = FALSE
    )
  }
  expect_match(repr::repr_html(comparison["verdict"]), "13 . 1")
  expect_match(repr::repr_html(results[[5]][0, ]), "No lasting shift")
  many <- compare_runs(simulate_runs(101, 2))
  expect_match(repr::repr_html(many), "first 100 of 101")
})

test_that("results are tables in knitr, with names as text", {
  skip_if_not(rlang::is_installed("rmarkdown") && rmarkdown::pandoc_available())
  skip_if_not_installed("xml2")
  for (result in results) {
    path <- local_file(enc2utf8(knitr::knit_print(result)), "table.md")
    rmarkdown::pandoc_convert(path, "html", output = "table.html")
    expect_match(
      cells(sub("md$", "html", path)),
      name,
      fixed = TRUE,
      all = FALSE
    )
  }
  expect_output(knitr::knit_print(comparison["verdict"]), "13 . 1")
})

test_that("a missing package is named, with the way to install it", {
  expect_refused(
    check_installed("absent.package", "to test"),
    "install.packages\\(\"absent.package\"\\)",
    "package"
  )
})

test_that("missing pandoc is named", {
  withr::local_envvar(PATH = withr::local_tempdir(), RSTUDIO_PANDOC = "")
  expect_refused(render_study(tempfile()), "Install.*pandoc", "pandoc")
})
