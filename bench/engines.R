# compare_runs() on 100 million simulated runs in Parquet files, through DuckDB.

source("bench/helpers.R")

n_series <- 1e5
runs_each <- 1000
n_files <- 20
folder <- tempfile()
dir.create(folder)

# Another process writes the files, so that this one's peak is the comparison's.
writer <- processx::run(
  file.path(R.home("bin"), "Rscript"),
  c(
    "--vanilla",
    "-e",
    "con <- DBI::dbConnect(duckdb::duckdb())",
    "-e",
    "for (sql in readLines(commandArgs(TRUE))) DBI::dbExecute(con, sql)",
    local({
      # One file for each stretch of days, as a centre would add them. Every
      # hundredth series is 5% slower after the change.
      days <- runs_each / n_files
      sql <- sprintf(
        "COPY (SELECT printf('app%%06d', s) AS app,
           CASE WHEN d < %1$d / 2 THEN 'before' ELSE 'after' END AS phase,
           (97 + 2 * (random() + random() + random())) *
             CASE WHEN d >= %1$d / 2 AND s %% 100 = 0 THEN 1.05
               ELSE 1 END AS value,
           's' AS unit
         FROM range(%2$d) series(s), range(%3$d, %4$d) days(d) ORDER BY s)
         TO '%5$s/%3$d.parquet'",
        runs_each,
        n_series,
        days * (seq_len(n_files) - 1),
        days * seq_len(n_files),
        folder
      )
      script <- tempfile()
      writeLines(c("SELECT setseed(0.1)", gsub("\n", " ", sql)), script)
      script
    })
  )
)

con <- DBI::dbConnect(duckdb::duckdb())
query <- sprintf("FROM read_parquet('%s/*.parquet')", folder)
runs <- dplyr::tbl(con, dplyr::sql(query))
timed <- measure(\() compare_runs(runs), 1)
peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
peak <- as.double(gsub("\\D", "", peak)) * 1024 / 1e9

comparison <- timed$value
few <- dplyr::collect(dplyr::filter(runs, app < "app000500"))
agree(comparison$p.value[1:500], compare_runs(few)$p.value)
stopifnot(
  sum(comparison$n_before, comparison$n_after) == n_series * runs_each,
  identical(comparison$verdict == "worse", (seq_len(n_series) - 1) %% 100 == 0)
)
scan <- measure(\() summarise_runs(runs), 1)
show(
  "100 million runs. The 1,000 slower series are found, and no others.",
  data.frame(
    seconds = timed$seconds,
    `over summarise_runs() in the engine` = timed$seconds / scan$seconds,
    check.names = FALSE
  )
)
show("Targets", target("peak GB of the process, DuckDB included", peak, 2))
