# read_runs() on a table with a column for each of thousands of metrics.

source("bench/helpers.R")

seconds_for <- function(columns) {
  values <- matrix(round(rlnorm(10 * columns, 4), 2), 10)
  colnames(values) <- sprintf("kernel %d (s)", seq_len(columns))
  path <- tempfile(fileext = ".csv")
  write.csv(values, path, row.names = FALSE)
  ours <- measure(\() suppressMessages(read_runs(path))$value, 3)
  agree(ours$value, c(values))
  ours$seconds
}

columns <- c(500, 5000)
seconds <- vapply(columns, seconds_for, 0)
show("A CSV file of 10 rows.", tibble::tibble(columns, seconds))
show(
  "Target",
  target("time for ten times the columns", seconds[2] / seconds[1], 12)
)
