# read_runs() on one large table and on many logs.

source("bench/helpers.R")

# The logs come first: forking is slow once the process has held a large table.
logs <- file.path(
  "tests/testthat/fixtures/logs",
  paste0(c("osu", "ior-4", "mdtest", "io500"), ".txt")
)
logs <- lapply(logs, readLines)

# Each log starts with a line of its own, or it would be a copy of another.
write_logs <- function(n) {
  folder <- tempfile()
  dir.create(folder)
  for (i in seq_len(n)) {
    writeLines(c(paste("# job", i), logs[[i %% 4 + 1]]), file.path(folder, i))
  }
  folder
}
over_read_lines <- function(folder, ...) {
  files <- dir(folder, full.names = TRUE)
  ours <- measure(\() suppressMessages(read_runs(folder, ...)), 3)
  stopifnot(length(unique(ours$value$source)) == length(files))
  # One pass over a thousand files is too quick to time well.
  passes <- 10000 / length(files)
  plain <- measure(
    \() {
      for (file in rep(files, passes)) {
        readLines(file)
      }
    },
    3
  )
  passes * ours$seconds / plain$seconds
}

first_read <- over_read_lines(write_logs(1000))
folder <- tempfile()
dir.create(folder)
for (i in 1:1000) {
  lines <- c(paste("job", i), sprintf("Total time = %.3f s", rnorm(1, 100)))
  writeLines(lines, file.path(folder, i))
}
by_pattern <- over_read_lines(folder, patterns = "Total time = {value} {unit}")
folder <- write_logs(10000)
cache <- tempfile()
uncached <- suppressMessages(read_runs(folder, cache = cache))
stopifnot(identical(
  suppressMessages(read_runs(folder, cache = cache)),
  uncached
))
cached_read <- over_read_lines(folder, cache = cache)

n <- as.double(Sys.getenv("BENCH_ROWS", "1e7"))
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
ours <- function(path) sums(suppressMessages(read_runs(path)))
theirs <- function(path, ...) {
  sums(readr::read_csv(path, ..., show_col_types = FALSE, progress = FALSE))
}

packed <- tempfile(fileext = ".csv.gz")
connection <- gzfile(packed, "wb", compression = 1)
writeLines("Nightly runs", connection)
writeBin(readBin(path, "raw", file.size(path)), connection)
close(connection)

timed <- list(
  `read_runs()` = measure(\() ours(path), 3),
  `readr::read_csv()` = measure(\() theirs(path), 3),
  `read_runs(), gzipped` = measure(\() ours(packed), 3),
  `readr::read_csv(), gzipped` = measure(\() theirs(packed, skip = 1), 3)
)
for (other in timed[-1]) {
  agree(timed[[1]]$value, other$value)
}
seconds <- vapply(timed, `[[`, 0, "seconds")
show(
  "A CSV file, clean or gzipped with a title line. The answers agree.",
  tibble::tibble(
    method = names(timed),
    rows = n,
    seconds,
    `peak MB` = vapply(timed, `[[`, 0, "megabytes")
  )
)

show(
  "Targets",
  rbind(
    target("clean table, over read_csv()", seconds[[1]] / seconds[[2]], 1.5),
    target(
      "gzipped with a title, over the same",
      seconds[[3]] / seconds[[4]],
      2.5
    ),
    target("1,000 small logs, over readLines()", first_read, 45),
    target("1,000 two-line logs by pattern, over the same", by_pattern, 40),
    target("10,000 unchanged logs from a cache, over the same", cached_read, 10)
  )
)
