# Simulated runs with what trips engines up: labels that differ only in case or
# are missing, quotes, untestable series, a failed run and a change part-way.
awkward_history <- function() {
  withr::local_seed(1)
  apps <- c("io", "IO", "it's", "back\\slash", "solver", NA)
  runs <- vctrs::vec_expand_grid(app = apps, nodes = c(1L, 2L, NA), day = 1:80)
  later <- runs$day > 60
  runs$phase <- ifelse(later, "after", "before")
  runs$time <- at_utc("2026-01-01") + 86400 * runs$day
  runs$value <- rnorm(nrow(runs), 100 + 20 * (later & runs$app %in% "IO"), 2)
  runs$unit <- "s"
  runs$exit_code <- as.integer(runs$app %in% "io" & runs$day == 70)
  # 5 + 5 runs are ranked among 6 tests, but not among the 24 series.
  few <- runs$app %in% "solver" & !runs$day %in% 56:65
  once <- runs$app %in% c("it's", "back\\slash", NA) & runs$day > 1
  runs <- runs[!few & !once & !(runs$app %in% "io" & runs$nodes %in% 1:2), ]
  runs <- runs[!(runs$app %in% "solver" & runs$nodes %in% 2), ]
  tibble::as_tibble(runs[sample(nrow(runs)), names(runs) != "day"])
}

# `table` holds `runs` in some engine.
expect_as_in_memory <- function(table, runs, batch_rows = 100) {
  withr::local_options(
    perfshift.batch_rows = batch_rows,
    cli.progress_show_after = Inf
  )
  same <- function(f, ...) {
    testthat::expect_equal(quietly(f(table, ...)), quietly(f(runs, ...)))
  }
  same(compare_runs)
  same(compare_runs, block = "nodes")
  same(find_shifts)
  same(watch_runs)
}

# A Spark of the test's own, which listens on the loopback address only.
local_spark <- function(env = parent.frame()) {
  withr::local_envvar(
    SPARK_LOCAL_IP = "127.0.0.1",
    TZ = "UTC",
    .local_envir = env
  )
  config <- utils::modifyList(
    sparklyr::spark_config(),
    list(
      spark.driver.bindAddress = "127.0.0.1",
      spark.driver.host = "127.0.0.1",
      spark.sql.shuffle.partitions = 1,
      spark.ui.enabled = "false",
      spark.sql.catalogImplementation = "in-memory",
      spark.sql.session.timeZone = "UTC",
      sparklyr.connect.enablehivesupport = FALSE,
      sparklyr.gateway.address = "127.0.0.1",
      sparklyr.gateway.wait = 3
    )
  )
  # It warns that it cannot find the web interface, which is switched off.
  connect <- function() {
    config$sparklyr.gateway.port <- 20000L + sample.int(10000, 1)
    home <- Sys.getenv("SPARK_HOME")
    suppressWarnings(sparklyr::spark_connect("local", home, config = config))
  }
  # The gateway opens and closes its port once before it serves, and a client
  # that calls just then is cut off. So call seldom, and try a second time.
  spark <- tryCatch(connect(), error = function(error) connect())
  withr::defer(sparklyr::spark_disconnect(spark), envir = env)
  spark
}
