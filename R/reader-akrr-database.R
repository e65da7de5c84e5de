#' Read runs from AKRR's database
#'
#' Reads the application kernel results that AKRR keeps in MariaDB, in the table
#' `akrr_xdmod_instanceinfo` of `mod_akrr`. It only sends `SELECT` statements,
#' with bound parameters, and fetches 500 results at a time. A failed run is a
#' row with no value, as in [read_runs()].
#'
#' @inheritParams read_runs
#' @param con A DBI connection, such as one from the RMariaDB package.
#' @param resource,app Character, or `NULL` for all. An app may be named as in
#'   AKRR (`"xdmod.app.md.namd"`) or as in the result (`"NAMD"`).
#' @param from,to A date, time or text, or `NULL`. Both are included, and a date
#'   includes its whole day.
#' @param tz String. The time zone of the database's times, and of `from` and
#'   `to` if they name none.
#' @param on_error String. `"stop"` at a result that cannot be read, or `"skip"`
#'   it with a warning.
#' @returns A tibble of [runs], with the columns of [AKRR's files][formats].
#'   `job` is the instance's ID.
#' @export
#' @examplesIf rlang::is_installed(c("RSQLite", "xml2"))
#' # For AKRR's own server, with the login in the [akrr] group of ~/.my.cnf:
#' #   con <- DBI::dbConnect(RMariaDB::MariaDB(), group = "akrr")
#'
#' # A stand-in that holds one made-up run
#' con <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
#' DBI::dbWriteTable(con, "akrr_xdmod_instanceinfo", data.frame(
#'   instance_id = 1L, collected = "2018-01-31 14:30:00", resource = "alpha",
#'   reporter = "namd", reporternickname = "namd.2", nnodes = 2, status = 1,
#'   body = "<performance><benchmark><statistics><statistic>
#'     <ID>Wall Clock Time</ID><value>180</value><units>Second</units>
#'     </statistic></statistics></benchmark></performance>"
#' ))
#'
#' read_akrr(con, app = "NAMD", from = "2018-01-01")
#' DBI::dbDisconnect(con)
read_akrr <- function(
  con,
  ...,
  resource = NULL,
  app = NULL,
  from = NULL,
  to = NULL,
  tz = "UTC",
  on_error = c("stop", "skip"),
  keep_failed = TRUE
) {
  check_dots()
  check_flag(keep_failed)
  check_installed("DBI", "to read a database")
  call <- rlang::current_env()
  if (!inherits(con, "DBIConnection")) {
    abort_argument(con, "a DBI connection", "con", call)
  }
  on_error <- check_choice(on_error, c("stop", "skip"))
  check_zone(tz)
  select <- akrr_select(con, call)
  instances <- akrr_instances(select, resource, app, from, to, tz, call)

  failed <- instances[!instances$status %in% 1, ]
  instances <- instances[instances$status %in% 1, ]
  if (nrow(instances) == 0) {
    abort("All {nrow(failed)} matching run{?s} failed.", "empty")
  }
  body <- akrr_bodies(select, instances$id)
  read <- function(i) {
    runs <- akrr_runs(parse_xml(body(i)))
    for (name in c("system", "app", "time", "source")) {
      runs[[name]] <- instances[[name]][i]
    }
    runs$nodes <- instances$nodes[i] %|% runs$nodes[1]
    runs$job <- instances$id[i]
    list(runs = tibble::as_tibble(runs))
  }
  labels <- c("system", "app", "nodes", "time", "source")
  outcomes <- read_each(instances$source, "result", on_error, call, read)
  known <- \(i) as.list(instances[i, labels])
  tables <- outcome_tables(outcomes, instances$source, "result", known, call)
  marked <- if (nrow(failed) > 0) {
    failed_runs("failed", "AKRR marked the run as failed.", !!!failed[labels])
  }
  runs <- combine_runs(c(tables, list(marked)), from_logs = TRUE)
  returned_runs(runs, keep_failed)
}
