# read_runs() on Slurm's accounting of a million jobs.

source("bench/helpers.R")

n <- as.double(Sys.getenv("BENCH_ROWS", "1e6"))
seconds <- pmin(ceiling(rlnorm(n, 7)), 86399)
nodes <- sample(2^(0:3), n, TRUE)
first <- sample(900, n, TRUE)
user <- sample(300, n, TRUE)
jobs <- tibble::tibble(
  JobID = as.character(1000000L + seq_len(n)),
  JobName = paste0("job", sample(20, n, TRUE)),
  User = paste0("user", user),
  NNodes = nodes,
  NodeList = ifelse(
    nodes == 1,
    sprintf("cn%03d", first),
    sprintf("cn[%03d-%03d]", first, first + nodes - 1)
  ),
  Start = format(.POSIXct(1.7e9 + 30 * seq_len(n), "UTC"), "%Y-%m-%dT%H:%M:%S"),
  Elapsed = format(.POSIXct(seconds, "UTC"), "%H:%M:%S"),
  State = sample(c("COMPLETED", "FAILED", "TIMEOUT"), n, TRUE, c(18, 1, 1))
)
steps <- transform(
  jobs,
  JobID = paste0(JobID, ".batch"),
  JobName = "batch",
  User = ""
)
path <- tempfile()
readr::write_delim(
  vctrs::vec_interleave(jobs, tibble::as_tibble(steps)),
  path,
  "|",
  progress = FALSE
)
rm(jobs, steps)

total <- \() sum(suppressMessages(read_runs(path))$value, na.rm = TRUE)
ours <- measure(total, 3)
theirs <- measure(
  function() {
    rows <- readr::read_delim(
      path,
      "|",
      show_col_types = FALSE,
      progress = FALSE
    )
    sum(as.double(rows$Elapsed[!is.na(rows$User) & rows$State == "COMPLETED"]))
  },
  3
)
agree(ours$value, theirs$value)
show(
  "sacct -P, with a step for each job. The answers agree.",
  tibble::tibble(
    method = c("read_runs()", "readr::read_delim()"),
    jobs = n,
    seconds = c(ours$seconds, theirs$seconds),
    `peak MB` = c(ours$megabytes, theirs$megabytes)
  )
)
show(
  "Target",
  target("time over read_delim()", ours$seconds / theirs$seconds, 1.5)
)
