skip_if_not_installed("xml2")
withr::local_options(cli.progress_show_after = Inf)
server <- local_mariadb()
execute <- function(sql) DBI::dbExecute(server$con, sql)
execute(
  "CREATE TABLE akrr_xdmod_instanceinfo (
    instance_id BIGINT PRIMARY KEY, collected DATETIME, resource VARCHAR(255),
    reporter VARCHAR(255), reporternickname VARCHAR(255), nnodes INT,
    status TINYINT(1), body LONGTEXT)"
)
execute("CREATE USER reader@localhost")
execute("GRANT SELECT ON mod_akrr.* TO reader@localhost")

# Simulated: more runs than one chunk holds, a failed one and a damaged one.
body <- "<performance><ID>x</ID><benchmark><ID>x</ID><statistics><statistic>
  <ID>Wall Clock Time</ID><value>%d.5</value><units>Second</units>
  </statistic></statistics></benchmark></performance>"
id <- 1:512
odd_name <- "b\u00e9ta'; DROP TABLE x; -- ?"
DBI::dbAppendTable(
  server$con,
  "akrr_xdmod_instanceinfo",
  data.frame(
    instance_id = id,
    collected = format(at_utc("2018-01-01") + 3600 * id),
    resource = ifelse(id <= 510, "alpha", odd_name),
    reporter = c("xdmod.app.md.namd", "namd", "hpcc")[id %% 3 + 1],
    reporternickname = "kernel.16",
    nnodes = ifelse(id %% 2 == 0, 4L, NA),
    status = as.integer(id != 7),
    body = replace(sprintf(body, id), c(7, 512), c("<xdtas/>", "<performance>"))
  )
)
con <- server$connect(username = "reader")
withr::defer(DBI::dbDisconnect(con))

test_that("a user who may only select reads every run", {
  all <- read_akrr(con, resource = "alpha")
  expect_equal(all$source[is.na(all$value)], "AKRR instance 7")
  expect_message(
    runs <- read_akrr(con, resource = "alpha", keep_failed = FALSE),
    "1 measurement"
  )
  kept <- setdiff(1:510, 7)
  expect_equal(runs$value, kept + 0.5)
  expect_equal(runs$time, at_utc("2018-01-01") + 3600 * kept)
  expect_equal(runs$nodes, ifelse(kept %% 2 == 0, 4, 16))
  expect_equal(runs$app, ifelse(kept %% 3 == 2, "HPCC", "NAMD"))
  expect_equal(unique(runs$better), "lower")
  expect_equal(skipped_files(all)$source, "AKRR instance 7")
})

test_that("apps, days and zones select runs", {
  day <- read_akrr(
    server$con,
    app = "NAMD",
    from = "2018-01-02",
    to = "2018-01-02"
  )
  expect_equal(day$value - 0.5, Filter(\(i) i %% 3 != 2, 24:47))
  east <- read_akrr(con, to = at_utc("2018-01-01 00:00"), tz = "Europe/Berlin")
  expect_equal(east$time, at_utc("2018-01-01 00:00"))
})

test_that("names stay text, and a damaged result can be skipped", {
  expect_refused(read_akrr(con, resource = odd_name), "instance 512.*damaged")
  expect_warning(
    runs <- read_akrr(con, resource = odd_name, on_error = "skip"),
    "1 of 2"
  )
  expect_equal(runs$system, rep(odd_name, 2))
  expect_equal(is.na(runs$failure), c(TRUE, FALSE))
})

test_that("what is not there is named", {
  expect_refused(read_akrr(con, app = "lammps"), "no app.*HPCC")
  expect_refused(read_akrr(con, from = "2030-01-01"), "No run", "empty")
  execute("CREATE USER stranger@localhost")
  stranger <- server$connect(username = "stranger")
  expect_refused(read_akrr(stranger), "Cannot read.*denied", "database")
  DBI::dbDisconnect(stranger)
  expect_refused(read_akrr(stranger), "closed", "database")
  expect_refused(read_akrr("mod_akrr"), "DBI connection", "argument")
})

test_that("a table is summarised in the database as it is in memory", {
  skip_if_not_installed("dbplyr")
  runs <- study_runs()
  runs$value[1:30] <- runs$value[1:30] * 1000
  runs$unit[1:30] <- "ms"
  runs$value[31] <- NA
  runs$value[runs$app == "IMB"] <- runs$value[runs$app == "IMB"] + 1e9
  DBI::dbWriteTable(server$con, "runs", runs)
  lazy <- dplyr::tbl(server$con, "runs")

  for (by in list(NULL, c("app", "nodes"))) {
    expect_match(
      capture_messages(there <- summarise_runs(lazy, by = by)),
      "1 value",
      all = FALSE
    )
    here <- quietly(summarise_runs(runs, by = by))
    expect_named(there, names(here))
    expect_equal(
      there[seq_len(match("mean", names(here)))],
      here[seq_len(match("mean", names(here)))]
    )
    expect_close(there$sd, here$sd, 1e-6)
  }
  expected <- quietly(compare_runs(runs, test = "welch", by = by))
  expect_close(compare_summaries(there)$statistic, expected$statistic, 1e-5)
  expect_equal(
    tidy(fit_scaling(there)),
    tidy(fit_scaling(here)),
    tolerance = 1e-5
  )

  DBI::dbWriteTable(server$con, "whole", data.frame(value = c(1L, 1L, 2L)))
  whole <- summarise_runs(dplyr::tbl(server$con, "whole"))
  expect_close(c(whole$mean, whole$sd), c(4 / 3, sqrt(1 / 3)), 1e-12)
  for (f in list(check_runs, plot_runs, fit_scaling)) {
    expect_refused(f(lazy), "collect\\(\\).*summarise_runs", "lazy")
  }
})

test_that("the summary's SQL needs only what other engines have", {
  skip_if_not_installed("dbplyr")
  for (engine in list(
    dbplyr::simulate_spark_sql(),
    dbplyr::simulate_postgres()
  )) {
    lazy <- dbplyr::lazy_frame(app = "a", value = 1, con = engine)
    sql <- dbplyr::sql_render(lazy_moments(lazy, "app"))
    calls <- regmatches(sql, gregexpr("\\w+(?=\\()", sql, perl = TRUE))[[1]]
    expect_in(
      calls,
      c("ABS", "AVG", "COUNT", "MIN", "MAX", "SUM", "STDDEV_SAMP", "CAST")
    )
  }
})
