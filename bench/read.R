# read_runs() on one large table and on many logs.

source("bench/helpers.R")

n <- 1e7
path <- tempfile(fileext = ".csv")
readr::write_csv(
  tibble::tibble(
    app = sample(sprintf("app%03d", 1:200), n, TRUE),
    nodes = sample(2^(0:5), n, TRUE),
    phase = sample(c("before", "after"), n, TRUE),
    value = round(rlnorm(n, 4), 4),
    unit = "s",
    time = .POSIXct(1.2e9 + 30 * seq_len(n), "UTC")
  ),
  path,
  progress = FALSE
)
sums <- function(runs) {
  c(nrow(runs), sum(runs$value), sum(runs$nodes), mean(runs$time))
}
timed <- list(
  `read_runs()` = measure(\() sums(read_runs(path)), 3),
  `readr::read_csv()` = measure(
    \() sums(readr::read_csv(path, show_col_types = FALSE, progress = FALSE)),
    3
  )
)
agree(timed[[1]]$value, timed[[2]]$value)
seconds <- vapply(timed, `[[`, 0, "seconds")
show(
  "A CSV file of ten million rows. The answers agree.",
  tibble::tibble(
    method = names(timed),
    seconds,
    `peak MB` = vapply(timed, `[[`, 0, "megabytes")
  )
)

folder <- tempfile()
dir.create(folder)
logs <- dir("tests/testthat/fixtures/logs", "txt$", full.names = TRUE)
stopifnot(file.copy(rep_len(logs, 5000), file.path(folder, 1:5000)))
many <- measure(\() suppressMessages(read_runs(folder)), 1)
stopifnot(length(unique(many$value$source)) == 5000)

show(
  "Targets",
  rbind(
    target("time over read_csv()", seconds[[1]] / seconds[[2]], 1.5),
    target("5,000 logs of every format, seconds", many$seconds, 60)
  )
)
