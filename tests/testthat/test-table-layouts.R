# The same made-up runs, in each layout that tables come in.
runs <- tibble(
  app = c("my solver", "my solver", "b"),
  phase = c("before", "after", "after"),
  value = c(100.25, 150.5, 7),
  unit = "s"
)
plain <- replace(runs, "app", list(c("a", "a", "b")))
cells <- cbind(runs$app, runs$phase, runs$value, runs$unit)
rows <- function(format) {
  do.call(sprintf, c(format, asplit(rbind(names(runs), cells), 2)))
}

test_that("tables that are drawn with rules are read", {
  bars <- rows("| %s | %s | %s | %s |")
  rule <- "+-----+----+----+---+"
  drawn <- list(
    markdown = append(bars, "|:--|:-:|--:|-|", 1),
    bare = append(rows("%s | %s | %s | %s"), "--- | --- | --- | ---", 1),
    prose = c(
      "# Runs",
      "a, b | c",
      "",
      append(bars, "|-|-|-|-|", 1),
      "",
      "Ok."
    ),
    bold = append(sub("| b ", "| **b** ", bars, fixed = TRUE), "|--|--|", 1),
    mysql = c(rule, bars[1], rule, bars[-1], rule, "3 rows in set"),
    psql = c(append(rows(" %s | %s | %s | %s"), "--+--+--+--", 1), "(3 rows)"),
    boxes = chartr("|+-", "\u2502\u253c\u2500", append(bars, rule, 1))
  )
  for (name in names(drawn)) {
    expect_equal(read_text(drawn[[name]]), runs, label = name)
  }
  escaped <- sub("| b ", "| b\\|c ", drawn$markdown, fixed = TRUE)
  expect_equal(read_text(escaped)$app[3], "b|c")
  jube <- c("result:", "nnodes | a_pat | b_pat", "---+---+---", "1 | 1.5 | 4")
  expect_refused(
    read_text(jube),
    "a_pat and b_pat could be the value",
    "ambiguous"
  )
  expect_refused(read_text(c(drawn$markdown, "| b | after | 1")), "Line 6")
  expect_refused(read_text(c(drawn$markdown, "", drawn$markdown)), "2 tables")
})

test_that("tables that are aligned with blanks are read", {
  aligned <- rows("%-10s  %-7s %7s  %s")
  expect_equal(read_text(aligned), runs)
  pasted <- c(gsub("  ", " \u00a0", aligned[1]), aligned[-1])
  expect_equal(read_text(pasted), runs)
  expect_equal(
    read_text(c("Last night", "", append(aligned, "--- ---", 1))),
    runs
  )
  expect_equal(
    read_text(c(paste("#", aligned[1]), paste(" ", aligned[-1]))),
    runs
  )
  expect_equal(
    read_text(capture.output(as.data.frame(runs)))[names(runs)],
    runs
  )
  expect_equal(read_text(capture.output(write.table(runs)))[names(runs)], runs)
  expect_equal(read_text(readr::format_delim(plain, " ")), plain)

  read <- read_text(c(
    "date                 config  Wall time (s)",
    "2026-03-01 14:30:00                    1,5",
    "2026-03-02 14:30:00  big               2,5"
  ))
  expect_equal(read$time, at_utc("2026-03-01 14:30:00") + c(0, 86400))
  expect_equal(read$config, c(NA, "big"))
  expect_equal(read$value, c(1.5, 2.5))
  expect_equal(read$metric, rep("Wall time", 2))
  expect_equal(read_text(c("Wall time (s)", "1.5"))$metric, "Wall time")
  ragged <- c("app phase value", "a before 1", "a after 2", "a after 3", "a 4")
  expect_refused(read_text(ragged), "Line 5 has 2 cells")
})

test_that("row names are told from a decimal comma", {
  for (sep in c("\t", ",", ";")) {
    lines <- capture.output(write.table(runs, sep = sep))
    expect_equal(read_text(lines)[names(runs)], runs)
  }
  expect_equal(read_text(c("app\tvalue", "1\ta\t5", "2\ta\t6"))$value, 5:6)
  pandas <- c("time,value,unit", "0,2026-01-01,10,s", "1,2026-01-02,11,s")
  expect_equal(read_text(pandas)$value, 10:11)
  expect_refused(read_text(c("app,value", "a,x,1", "b,y,2")), "header is short")
  expect_refused(read_text(c("app,value", "1,12,5", "2,13,1")), "has 3 cells")
  expect_refused(read_text(c("run,value", "1,12,5", "2,13,1")), "has 3 cells")
  expect_refused(read_text(c("run\tvalue", "1\t12\t5", "2\t13\t1")), "3 cells")
})

test_that("JSON Lines and arrays of objects are read", {
  lines <- rows('{"app": "%s", "phase": "%s", "value": %s, "unit": "%s"}')[-1]
  expect_equal(read_text(c(lines, "")), runs)
  expect_equal(read_text(c("```json", paste0(lines, ","), "```")), runs)
  python <- c('{"app": "Infinity", "value": NaN}', '{"value": 1.5}')
  expect_equal(read_text(python)$value, c(NA, 1.5))
  expect_equal(read_text(python)$app, c("Infinity", NA))
  expect_equal(read_text(jsonlite::toJSON(runs, pretty = TRUE)), runs)
  read <- read_text(c(
    '{"value": 0.1234567890123456, "env": {"host": "a"}, "tags": [1, 2]}',
    '{"value": null, "nodes": 2}'
  ))
  expect_identical(read$value, c(0.1234567890123456, NA))
  expect_named(read, c("nodes", "value", "env.host"))
  expect_refused(
    read_text(c(lines, "", '{"app": "b", "val')),
    "Line 5",
    "table"
  )
  expect_refused(read_text(c(lines, '{"value": "x"}')), "line 4", "cell")
  expect_refused(read_text('{"value": [1, 2], "app": "a"}'), "lists", "column")
})

test_that("Parquet is read, unless it is cut short", {
  skip_if_not_installed("nanoparquet")
  dated <- tibble(runs, time = at_utc("2026-03-01 14:30:00") + 1:3)
  path <- local_file(raw(), "part-0.parquet")
  local_file(raw(), "_SUCCESS", dirname(path))
  nanoparquet::write_parquet(transform(dated, app = factor(app)), path)
  expect_equal(quietly(read_runs(dirname(path)))[names(dated)], dated)
  expect_equal(read_runs(path, tz = "Asia/Tokyo")$time, dated$time)
  bytes <- readBin(path, "raw", file.size(path))
  expect_refused(read_text(utils::head(bytes, -1)), "cut short", "truncated")

  clock <- list("TIMESTAMP", is_adjusted_utc = FALSE, unit = "MICROS")
  nanoparquet::write_parquet(
    dated,
    path,
    nanoparquet::parquet_schema(time = clock)
  )
  expect_equal(read_runs(path, tz = "Asia/Tokyo")$time, dated$time - 9 * 3600)
})

test_that("a workbook's merged labels fill down, and a far cell is refused", {
  skip_if_not_installed("readxl")
  read <- read_runs(test_path("fixtures", "tables", "merged-cells.xlsx"))
  expect_equal(read$app, rep(c("slow", "b", "c", "d"), each = 12))
  far <- test_path("fixtures", "tables", "far-cell.xlsx")
  expect_refused(read_runs(far), "XFD1048576", "size")

  grid <- fill_merged(
    cbind(c("before", "1", ""), c("after", "2", "3")),
    '<mergeCell ref="A2:A3"/>'
  )
  read <- quietly(grid_runs(
    c(grid, list(line = 1:3, width = 2)),
    table_options()
  ))
  expect_equal(read$value, 1:3)
  expect_warning(read_text(c("app,value", "a,1", ",2", "b,3", ",4")), "fill it")
})

test_that("headings mean the same in a Turkish locale", {
  suppressWarnings(withr::local_locale(LC_CTYPE = "tr_TR.UTF-8"))
  skip_if_not(startsWith(Sys.getlocale("LC_CTYPE"), "tr"), "No such locale")
  read <- read_text(c("METRIC,VALUE,UNIT,TIME", "A,1,KIOPS,1 APRIL 2026"))
  expect_named(read, c("metric", "value", "unit", "time"))
  expect_equal(read$time, at_utc("2026-04-01"))
  units <- c("KIOPS", "MIB/S", "MIN", NA)
  expect_equal(
    infer_better(units, c(NA, NA, NA, "BANDWIDTH")),
    c("higher", "higher", "lower", "higher")
  )
})

test_that("a row of units, colours and wide brackets change nothing", {
  clean <- read_text(c("app,Time (ms)", "a,1.5", "b,2.5"))
  saved <- list(
    c("app,Time", ",ms", "a,1.5", "b,2.5"),
    c("app,Time (ms)", "-,[ms]", "a,1.5", "b,2.5"),
    c("app,Time \uff08ms\uff09", "a,1.5", "b,2.5"),
    c("\033[1mapp  Time (ms)\033[0m", "a    \033[32m1.5\033[0m", "b    2.5"),
    c(
      "```json",
      '[{"app": "a", "Time (ms)": 1.5},',
      '{"app": "b", "Time (ms)": 2.5}]',
      "```"
    )
  )
  for (lines in saved) {
    expect_equal(read_text(lines), clean, label = lines[1])
  }
  # "h" is an app here, and its run has no value.
  expect_equal(read_text(c("app,value", "h,", "a,1"))$value, c(NA, 1))
  expect_equal(read_text('[{"value": NaN}, {"value": 1}]')$value, c(NA, 1))
  expect_refused(read_text('[{"value": 1},]'), "parser says", "table")
})
