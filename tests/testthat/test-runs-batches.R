runs <- awkward_history()

test_that("batches hold whole series, and no more rows than they must", {
  skip_if_not_installed("RSQLite")
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  table <- dplyr::copy_to(con, runs, "runs")
  for (limit in c(1, 100, 250)) {
    withr::local_options(perfshift.batch_rows = limit)
    plan <- plan_batches(table, by = NULL, call = NULL)
    batches <- lapply(plan$filters, function(filter) {
      dplyr::collect(dplyr::filter(table, !!!filter))
    })
    series <- lapply(batches, \(batch) unique(paste(batch$app, batch$nodes)))
    rows <- vapply(batches, nrow, 0)
    expect_equal(sum(rows), nrow(runs))
    expect_equal(anyDuplicated(unlist(series)), 0)
    expect_true(all(rows <= limit | lengths(series) == 1))
  }
})

test_that("SQLite gives the answers of memory", {
  skip_if_not_installed("RSQLite")
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  table <- dplyr::copy_to(con, runs, "runs")
  expect_as_in_memory(table, runs)
  expect_as_in_memory(table, runs, batch_rows = 1e6)
  expect_refused(compare_runs(dplyr::select(table, -phase)), "phase", "column")
  expect_refused(compare_runs(dplyr::filter(table, value < 0)), "no rows")
})

test_that("MariaDB, which folds case, gives the answers of memory", {
  con <- local_mariadb()$con
  runs$phase[runs$app %in% "IO" & runs$phase == "after"] <- "After"
  runs <- runs[order(runs$phase == "after"), ]
  table <- dplyr::copy_to(con, runs, "runs")
  expect_as_in_memory(table, runs)
})
