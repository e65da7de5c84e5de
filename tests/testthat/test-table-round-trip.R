# What `perfshift read` writes, it reads back the same. The labels are made up.

awkward_labels <- function(n) {
  starts <- c("", "-", "=", "+", "@", "'", "''", "'-", "''=", "' -", "#", "\"")
  pieces <- c(
    c("O3", "SUM(A1)", "1", "007", "1,5", "4.10", "--", "total", "\u00e9"),
    c("'", "\"", ",", ";", "|", " ", "\\", "=", "{", "```")
  )
  rests <- replicate(n, paste(sample(pieces, sample(3, 1)), collapse = ""))
  clean_labels(paste0(sample(starts, n, TRUE), rests)) %|% "none"
}

awkward_runs <- function(n) {
  runs <- tibble(
    app = awkward_labels(n),
    config = awkward_labels(n),
    metric = awkward_labels(n),
    value = round(stats::rnorm(n, 0, 100), 4),
    flags = c("-O3", awkward_labels(n - 1))
  )
  names(runs)[5] <- sample(c("flags", "-flags", "'-flags", "'flags"), 1)
  runs
}

# Labels that differ only in a blank get a warning, which is no matter here.
read_back <- function(path, runs) {
  lookalikes <- "perfshift_warning_labels"
  c(suppressWarnings(quietly(read_runs(path)), lookalikes)[names(runs)])
}

test_that("runs that were written as CSV or JSON are read back the same", {
  withr::local_seed(33)
  for (i in 1:15) {
    runs <- awkward_runs(12)
    # JSON has no apostrophes of ours, so it gives the labels as they are.
    path <- local_file(json_lines(runs), "runs.json")
    for (format in c("csv", "csv", "json")) {
      written <- shell("read", path, "--format", format)$output
      path <- local_file(written, paste0("runs.", format))
      expect_equal(read_back(path, runs), c(runs))
      if (format == "csv") {
        cells <- as.matrix(read.csv(path, FALSE, colClasses = "character"))
        labels <- cells[, cells[1, ] != "value"]
        expect_false(any(grepl("^\\s*[-=+@]", labels)))
      }
    }
  }
})

test_that("a table that is large enough for readr is read back the same", {
  withr::local_seed(33)
  runs <- awkward_runs(200)
  runs[-4] <- lapply(runs[-4], chartr, old = "\"#", new = "qh")
  runs <- runs[rep(1:200, 200), ]
  path <- local_file(csv_lines(runs))
  expect_gt(file.size(path), large_bytes)
  expect_equal(read_back(path, runs), c(runs))
})

test_that("only an apostrophe that guards a formula is taken off", {
  cells <- c("'-O3", "''-O3", "'quoted'", "-O2", "'---")
  expect_equal(
    read_text(c("config,value", paste0(cells, ",1.5")))$config,
    c("-O3", "'-O3", "'quoted'", "-O2", "---")
  )
})
