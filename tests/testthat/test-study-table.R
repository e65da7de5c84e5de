printed_numbers <- c(
  change_pct = "diff_pct",
  different = "different",
  mean_before = "before_mean",
  sd_before = "before_sd",
  n_before = "before_n",
  mean_after = "after_mean",
  sd_after = "after_sd",
  n_after = "after_n"
)

test_that("every table has the paper's rows, in its order and digits", {
  tables <- all_study_tables()
  expect_equal(nrow(tables), 12)
  for (i in seq_len(nrow(tables))) {
    ours <- study_table(tables$table[i], source = tables$source[i])
    paper <- dplyr::semi_join(published(), tables[i, ], names(tables))
    expect_equal(paste(ours$app, ours$nodes), paste(paper$app, paper$nodes))
    expect_equal(
      printed_cells(ours)[names(printed_numbers)],
      c(paper[printed_numbers]),
      ignore_attr = TRUE
    )
    # What we recompute always admits the printed difference.
    expect_equal(ours$change_pct, as.numeric(paper$diff_pct))
    expect_true(all(ours$change_pct >= ours$change_low))
    expect_true(all(ours$change_pct <= ours$change_high))
  }
})

test_that("numbers with runs behind them are computed, not copied", {
  check <- tibble::tibble(
    printed = c("3.07E+02", "306.6", "3.8", "24", "9.59"),
    recomputed = c(311.2, 311.24, 4.25, 25, NA)
  )
  expect_equal(
    in_printed_digits(check),
    c("3.11E+02", "311.2", "4.3", "25", "9.59")
  )
})

test_that("Table I tells printed verdicts from recomputed ones", {
  table <- study_table("I")
  expect_equal(
    table$recomputed_by,
    rep(c("Wilcoxon, runs", "Welch, summaries"), c(13, 16))
  )
  differs <- table[table$different != table$different_recomputed, ]
  expect_equal(paste(differs$app, differs$nodes), c("GAMESS 2", "GAMESS 4"))
  # 40.85 / 32.25 and 40.95 / 32.15
  expect_equal(c(table$change_low[21], table$change_high[21]), c(26.7, 27.4))

  scipy <- read.csv(test_path("fixtures", "reference_tests.csv"))
  scipy <- dplyr::inner_join(
    table[1:13, ],
    scipy[scipy$selection == "workshop", ],
    c("app", "nodes")
  )
  expect_equal(scipy$different_recomputed == "Y", scipy$wilcoxon_p <= 0.05)
  expect_equal(scipy$change_recomputed, round(scipy$baseline_pct, 1))
})

test_that("a verdict that the rounding leaves open is called open", {
  imb <- study_table("III", source = "preprint")
  expect_equal(
    imb$different_recomputed[grepl("Window Creation", imb$metric)],
    "open"
  )
})

test_that("a table is named in either numerals, or refused with the list", {
  expect_identical(study_table(1), study_table("I"))
  expect_identical(
    study_table("vi", source = "supplement"),
    study_table(6, source = "supplement")
  )
  expect_error(study_table(5), "no Table 5.*supplement")
  for (bad in list(1.5, 0, NA, NULL, 1:2, "{x}")) {
    expect_error(study_table(bad), class = "perfshift_error_argument")
  }
  expect_error(study_table(), class = "perfshift_error_argument")
})

test_that("the tables hold numbers, also in some rows or columns", {
  table <- study_table("I")
  expect_equal(nrow(dplyr::filter(table, change_pct > 10)), 9)
  expect_equal(
    max(published_tables$before_n),
    max(as.integer(published()$before_n))
  )
  numbers <- tidy(table)
  expect_identical(class(numbers), class(tibble::tibble()))
  expect_equal(dplyr::slice_max(numbers, change_pct)$change_pct, 68)
  expect_identical(numbers$n_after[14], 102L)
  expect_equal(
    unlist(numbers[25, c("change_low", "change_recomputed", "change_high")]),
    c(-35.8, -35.75, -35.7),
    ignore_attr = TRUE
  )
  speed <- tidy(study_table("II", source = "preprint")[1, ])
  expect_equal(speed$mean_before * 1e10, 7.67)
  expect_equal(tidy(table[13, "sd_after"]), tibble::tibble(sd_after = 2.4))
  expect_error(tidy(table, digits = 2), class = "perfshift_error")
})

test_that("the console has each of the paper's rows whole, within 80 columns", {
  tables <- all_study_tables()
  for (i in seq_len(nrow(tables))) {
    table <- study_table(tables$table[i], source = tables$source[i])
    lines <- capture.output(print(table, width = 80))
    expect_lte(max(nchar(lines)), 80)
    expect_length(grep("Before the patches +After the patches", lines), 1)
    rows <- grep("[0-9] +[YN] +[0-9]", lines, value = TRUE)
    rows <- gsub(" +", " ", gsub(",", "", rows))
    paper <- do.call(
      paste,
      unname(printed_cells(table)[names(printed_numbers)])
    )
    expect_true(all(mapply(grepl, paper, rows, fixed = TRUE)))
  }
})

test_that("the console names the columns that it has no room for", {
  table <- study_table("I")
  expect_output(print(table, width = 80), "No room for change_recomputed")
  wide <- capture.output(print(table, width = 120))
  expect_no_match(wide, "No room")
  expect_match(wide, "NWChem +8 .* 26.7 to 27.4 +Y +Welch", all = FALSE)
})

test_that("HTML has the paper's headings, groups and cells", {
  rows <- html_rows(repr::repr_html(study_table("I")))
  expect_length(rows, 2 + 2 + 29)
  expect_equal(rows[[1]][3:4], c("Before the patches", "After the patches"))
  expect_equal(rows[[3]], "System: test cluster")
  expect_equal(rows[[17]], "System: production cluster")
  expect_equal(
    paste(rows[[28]], collapse = "|"),
    paste0(
      "GAMESS|4|-6.7|Y|102.7|46.45|16|95.8|18.14|38|",
      "-6.8 to -6.6|N|Welch, summaries"
    )
  )
  rows <- html_rows(repr::repr_html(study_table(1, source = "supplement")))
  expect_contains(unlist(rows), c("Application: HPCC", "61,832.2", "1.22E+05"))
})

test_that("a filtered table keeps its caption; an altered one is a tibble", {
  table <- study_table("I")
  expect_output(print(dplyr::filter(table, nodes == 8)), "# Table I of the")
  sorted <- dplyr::arrange(table, -change_pct)
  expect_output(print(sorted[1, ]), "MDTest.local +1 +68 +Y +3.8 +0.62 ")
  sorted$sd_before <- 2 * sorted$sd_before
  expect_output(print(sorted[1, ]), "3.8 +1.240 ")
  expect_output(print(dplyr::select(table, app)), "A tibble: 29")
  expect_output(print(table[0, ]), "A tibble: 0")
  expect_match(knitr::kable(table)[3], "306.6", fixed = TRUE)
})

# The tables with the longest numbers, and the most columns.
widest <- 'study_table("I")
study_table("V", source = "preprint")
study_table(4, source = "supplement")'

render_tables <- function(format, env = parent.frame()) {
  skip_if_not(rmarkdown::pandoc_available(), "pandoc is absent")
  input <- file.path(withr::local_tempdir(.local_envir = env), "tables.Rmd")
  writeLines(c("```{r, echo = FALSE}", widest, "```"), input)
  rmarkdown::render(input, format, quiet = TRUE)
}

expect_whole_numbers <- function(text) {
  words <- gsub("[\u2011\u2212]", "-", unlist(strsplit(text, "[ |]+")))
  for (table in lapply(parse(text = widest), eval)) {
    numbers <- unlist(
      printed_cells(table)[names(printed_numbers)],
      use.names = FALSE
    )
    testthat::expect_contains(gsub(",", "", words), numbers)
  }
}

test_that("tables go into Word", {
  text <- withr::local_tempfile()
  rmarkdown::pandoc_convert(
    render_tables("word_document"),
    to = "plain",
    output = text,
    options = "--columns=400"
  )
  lines <- readLines(text, encoding = "UTF-8")
  expect_whole_numbers(lines)
  # Later versions of pandoc draw lines between the cells.
  lines <- chartr("|", " ", lines)
  expect_match(lines, "NAMD +1 +3.3 +Y +306.6 +1.44 +24 +316.8", all = FALSE)
})

test_that("tables go into LaTeX, and fit the page", {
  tools <- Sys.which(c("pdflatex", "pdftotext"))
  skip_if_not(all(nzchar(tools)), "LaTeX or poppler-utils is absent")
  tex <- render_tables(rmarkdown::latex_document())
  log <- withr::with_dir(
    dirname(tex),
    system2("pdflatex", c("-halt-on-error", basename(tex)), stdout = TRUE)
  )
  expect_no_match(log, "Overfull \\\\hbox")
  pdf <- shQuote(sub("tex$", "pdf", tex))
  lines <- system2("pdftotext", c("-layout", pdf, "-"), stdout = TRUE)
  expect_whole_numbers(lines)
  expect_match(lines, "^ *Table I of the workshop paper", all = FALSE)
})

test_that("other formats get a Markdown table with the caption", {
  lines <- readLines(render_tables("md_document"), encoding = "UTF-8")
  expect_match(lines, "Table I of the workshop paper", all = FALSE)
  expect_match(lines, "306.6", all = FALSE, fixed = TRUE)
})
