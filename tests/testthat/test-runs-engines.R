# `make test-engines` installs these engines and runs this file.

runs <- awkward_history()

test_that("DuckDB over Parquet files gives the answers of memory", {
  skip_if_not_installed("duckdb")
  con <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  folder <- withr::local_tempdir()
  duckdb::duckdb_register(con, "runs", runs)
  for (phase in c("before", "after")) {
    DBI::dbExecute(
      con,
      sprintf(
        "COPY (FROM runs WHERE phase = '%s') TO '%s/%s.parquet'",
        phase,
        folder,
        phase
      )
    )
  }
  query <- sprintf("FROM read_parquet('%s/*.parquet')", folder)
  expect_as_in_memory(dplyr::tbl(con, dplyr::sql(query)), runs)

  runs$app <- factor(runs$app, rev(sort(unique(runs$app))))
  expect_as_in_memory(dplyr::copy_to(con, runs, "enumerated"), runs)
})

test_that("a local Spark gives the answers of memory", {
  skip_if_not_installed("sparklyr")
  skip_if_not_installed("duckdb")
  skip_if(Sys.getenv("SPARK_HOME") == "", "Spark is absent")
  folder <- withr::local_tempdir()
  withr::local_dir(folder)
  spark <- local_spark()

  con <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  duckdb::duckdb_register(con, "runs", runs)
  DBI::dbExecute(con, sprintf("COPY runs TO '%s/runs.parquet'", folder))
  table <- sparklyr::spark_read_parquet(
    spark,
    "runs",
    file.path(folder, "runs.parquet")
  )
  expect_as_in_memory(table, runs, batch_rows = 200)
  expect_equal(
    summarise_runs(dplyr::filter(table, exit_code == 0))[c("n", "mean", "sd")],
    quietly(summarise_runs(runs))[c("n", "mean", "sd")]
  )
})
