test_that("results print as digests", {
  production <- study_summaries(cluster = "production")
  expect_snapshot({
    print(compare_runs(study_runs(), test = "wilcoxon"), n = 4)
    scaling_trend(compare_summaries(production))
    print(fit_scaling(production), n = 2)
  })
})

test_that("long names are kept whole and within the width", {
  metrics <- compare_summaries(study_summaries("supplement", table = 3))
  lines <- capture.output(print(metrics, n = Inf, width = 72))
  expect_lte(max(nchar(lines)), 72)
  expect_match(paste(lines, collapse = ""), metrics$metric[1], fixed = TRUE)
})

test_that("formatting rounds, and ignores options", {
  withr::local_options(OutDec = ",", scipen = -5, digits = 3)
  text <- format_comparison(compare_runs(study_runs()))
  namd <- text[text$app == "NAMD" & text$nodes == 1, ]
  expect_equal(namd$before, "306.6 \u00b1 1.44 (n = 24)")
  expect_equal(
    c(namd$change_pct, namd$interval, namd$p.adjusted),
    c("+3.3%", "+2.9 to +3.6%", "<0.001")
  )
  expect_equal(
    format_number(c(7.67e-10, 0, 999.96, 61832.2, NA)),
    c("7.670e-10", "0", "1000", "61832", "")
  )
})

test_that("what the rows on show share moves up, and no name is cut", {
  runs <- expand.grid(
    run = 1:6,
    phase = c("before", "after"),
    metric = c("Communication Time", "Boundary Conditions Time"),
    system = c("production cluster", "test cluster"),
    stringsAsFactors = FALSE
  )
  is_slow <- runs$phase == "after" & runs$system == "production cluster"
  runs$value <- 100 + runs$run %% 3 + 30 * is_slow
  comparison <- compare_runs(tibble(runs, unit = "s"))
  lines <- capture.output(print(comparison, n = 2, width = 80))
  expect_contains(lines, "# In the rows below, system: production cluster")
  expect_length(grep("^(Communication|Boundary Conditions) Time ", lines), 2)

  lines <- capture.output(print(comparison, width = 60))
  names <- paste0(comparison$system, ", ", comparison$metric)
  expect_contains(sub("  .*", "", lines), names)
  expect_no_match(lines, "In the rows below|~")
})

test_that("a knitted result does not explain R's columns", {
  knitted <- knitr::knit_print(compare_runs(study_runs()))
  expect_match(knitted, "| NAMD, 2 nodes | worse | +7.0% |", fixed = TRUE)
  expect_no_match(knitted, "Columns|estimate")
})

test_that("a list of hosts keeps its brackets in Markdown, and is no link", {
  text <- c("cn[41-42]", "[a](b)", "[a][b]", "[a]{.b}", "[a]: b")
  lines <- markdown_lines(list(title = "Hosts", text = tibble(host = text)))
  expect_equal(
    gsub("^[|] | [|]$", "", lines[-(1:4)]),
    c("cn[41-42]", "[a\\](b)", "[a\\][b]", "[a\\]{.b}", "[a\\]: b")
  )
})

test_that("a result prints in the order that arrange() gave it", {
  withr::local_seed(1)
  runs <- expand.grid(
    time = as.Date("2026-01-01") + 0:39,
    app = c("a", "b", "c"),
    unit = "s",
    stringsAsFactors = FALSE
  )
  runs$phase <- ifelse(runs$time > "2026-01-25", "after", "before")
  loss <- c(a = 20, b = 60, c = 40)[runs$app] * (runs$phase == "after")
  runs$value <- rnorm(120, 100 + loss, 1 + loss / 10)
  sweep <- tibble(
    host = letters[1:26],
    value = c(140, 180, 160, rnorm(23, 100)),
    unit = "s"
  )
  results <- suppressMessages(list(
    compare_runs(runs),
    compare_spread(runs),
    current_status(runs),
    find_shifts(runs),
    compare_targets(runs[runs$phase == "after", ], tibble(value = 100)),
    find_slow_nodes(sweep)
  ))
  names <- function(result) {
    lines <- capture.output(print(result))
    rows <- sub("^all runs +", "", lines)
    rle(substr(grep("^[abc] ", rows, value = TRUE), 1, 1))$values
  }
  expect_equal(names(results[[1]]), c("b", "c", "a"))
  for (result in results) {
    by <- rlang::sym(intersect(c("app", "host"), colnames(result)))
    expect_equal(names(dplyr::arrange(result, !!by)), c("a", "b", "c"))
    reversed <- dplyr::arrange(result, dplyr::desc(!!by))
    expect_equal(names(dplyr::filter(reversed, TRUE)), c("c", "b", "a"))
  }
})
