# Extracted from test-read-table.R:212

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "perfshift", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
clean <- c(
  "app,phase,value",
  "caf\u00e9,before,1234.5",
  "caf\u00e9,after,12.25",
  "b,after,7"
)
expected <- tibble::tibble(
  app = c("caf\u00e9", "caf\u00e9", "b"),
  phase = c("before", "after", "after"),
  value = c(1234.5, 12.25, 7)
)
encode <- function(lines, to = "UTF-8", end = "\n") {
  iconv(paste0(lines, end, collapse = ""), "UTF-8", to, toRaw = TRUE)[[1]]
}

# test -------------------------------------------------------------------------
withr::local_seed(1)
n <- 700
lines <- c(
  "Application,nodes,State,date,version,seconds",
  paste(
    sample(c("a", " b", "\"c,d\""), n, TRUE),
    sample(1:4, n, TRUE),
    sample(c("Before", "after"), n, TRUE),
    format(at_utc("2018-01-01") + 1e4 * 1:n, "%Y-%m-%dT%H:%M:%SZ"),
    sample(c("4.1", "4.10"), n, TRUE),
    round(rlnorm(n), 5),
    sep = ","
  )
)
outcome <- function(path) {
  tryCatch(
    evaluate_promise(read_runs(path)),
    perfshift_error = conditionMessage
  )
}
start <- "a,1,after,2018-01-01,4.1,"
late_rows <- c(
  paste0(
    start,
    c(
      "1",
      "",
      "n/a",
      "12s",
      "1d2",
      "1e",
      "0x10",
      "1:02",
      "\"1,234\"",
      "1,2",
      "\"1"
    )
  ),
  "a,1,after,31/01/2018,4.1,1",
  "a,1,after,2018-02-30,4.1,1",
  "a,1.5,after,2018-01-01,4.1,1",
  "caf\xe9,1,after,2018-01-01,4.1,1",
  "a,1,after",
  "",
  ",,,,,",
  "# note",
  "Total,,,,,9",
  lines[1]
)
for (row in late_rows) {
  for (after in c(600, n + 1)) {
    path <- local_file(append(lines, row, after))
    quick <- with_mocked_bindings(outcome(path), large_bytes = 0)
    expect_equal(quick, outcome(path), label = encodeString(row))
  }
}
