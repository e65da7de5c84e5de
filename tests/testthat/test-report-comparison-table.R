runs <- dplyr::bind_rows(
  two_phases(c(99, 100, 101), c(119, 120, 121), system = "b", app = "slow"),
  two_phases(100, 90, system = "a", app = "once"),
  two_phases(c(9, 11), c(9, 11, 10), system = "b", app = "same", unit = "ms")
)
comparison <- compare_runs(runs, test = "welch")

test_that("a comparison is set out as Table I, with its own numbers", {
  table <- comparison_table(comparison, caption = "Mine", group = system)
  expect_equal(table$estimate, c(-10, 0, 20))
  expect_equal(dplyr::filter(table, estimate > 5)$app, "slow")
  html <- repr::repr_html(table)
  rows <- vapply(html_rows(html), paste, "", collapse = "|")
  expect_equal(
    rows[-6],
    c(
      "|Change, %||Before|After|",
      "Application|Estimate|Interval|Verdict|Mean|SD|Runs|Mean|SD|Runs|Unit",
      "System: a",
      "once|(-10.0)||untested [1]|100.0||1|90.00||1|s",
      "System: b",
      "slow|+20.0|+17.5 to +22.5|worse|100.0|1.00|3|120.0|1.00|3|s"
    )
  )
  expect_match(html, "<caption>Mine</caption>")
  expect_match(html, "ratio of the means.*95% interval.*\\[1\\] One run in")
  expect_output(
    print(table, width = 100),
    "slow +\\+20.0 +\\+17.5 to \\+22.5 +worse"
  )
  expect_lte(max(nchar(capture.output(print(table, width = 80)))), 80)
  expect_output(print(table["app"]), "A tibble: 3")
  expect_output(print(table[0, ]), "A tibble: 0")
  expect_error(
    comparison_table(comparison, group = "verdict"),
    "identify a series"
  )
  expect_error(comparison_table(runs), "not a comparison")
})

test_that("several later phases get a column, and one names its heading", {
  three <- data.frame(
    phase = rep(c("OFI", "UCX", "TCP"), each = 2),
    value = 1:6,
    unit = "s"
  )
  table <- comparison_table(compare_runs(three, baseline = "OFI", alpha = 0.1))
  rows <- html_rows(repr::repr_html(table))
  expect_contains(rows[[1]], c("OFI", "Later phase"))
  expect_equal(vapply(rows[-1], `[`, "", 1), c("Phase", "UCX", "TCP"))
  expect_output(print(table[1, ]), "UCX against OFI.*90% interval")
})

awkward <- c("[a]", "*b*", "\\input{x}", "50% & $5_#", "<i>~^|", "--fast")

table <- many_series(rep(list(list(before = 1:2, after = 3:4)), 6)) |>
  transform(app = awkward[app]) |>
  compare_runs() |>
  comparison_table(caption = "A & <b> ```")

knit_awkward <- function(format, env = parent.frame()) {
  skip_if_not(rmarkdown::pandoc_available(), "pandoc is absent")
  input <- file.path(withr::local_tempdir(.local_envir = env), "table.Rmd")
  writeLines(c("```{r, echo = FALSE}", "table", "```"), input)
  rmarkdown::render(
    input,
    format,
    quiet = TRUE,
    envir = rlang::env(table = table)
  )
}

test_that("users' text stays text in HTML, Word, LaTeX and other formats", {
  files <- list(
    html = knit_awkward("html_fragment"),
    docx = knit_awkward("word_document"),
    markdown = withr::local_tempfile(
      lines = paper_markdown(paper_parts(table))
    ),
    latex = knit_awkward(rmarkdown::latex_document())
  )
  for (format in names(files)[1:3]) {
    text <- withr::local_tempfile()
    rmarkdown::pandoc_convert(
      files[[format]],
      "plain",
      format,
      text,
      options = "--columns=400"
    )
    words <- paste(readLines(text), collapse = " ")
    for (label in c(awkward, "A & <b>")) {
      expect_match(words, label, fixed = TRUE)
    }
  }
  tools <- Sys.which(c("pdflatex", "pdftotext"))
  skip_if_not(all(nzchar(tools)), "LaTeX or poppler-utils is absent")
  withr::local_dir(dirname(files$latex))
  system2("pdflatex", c("-halt-on-error", "table.tex"), stdout = FALSE)
  words <- system2("pdftotext", c("-layout", "table.pdf", "-"), stdout = TRUE)
  for (label in c("[a]", "*b*", "\\input{x}", "50% & $5", "<i>", "--fast")) {
    expect_match(words, label, fixed = TRUE, all = FALSE)
  }
})
