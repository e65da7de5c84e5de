# A connection to a MariaDB server of the test's own, which listens on a socket
# in a temporary folder and on no port.
local_mariadb <- function(env = parent.frame()) {
  testthat::skip_on_cran()
  # Without it, loading the driver asks systemd for the zone.
  withr::local_envvar(TZ = "UTC")
  testthat::skip_if_not_installed("RMariaDB")
  withr::local_path("/usr/sbin", "suffix")
  testthat::skip_if(Sys.which("mariadbd") == "", "MariaDB is absent")
  folder <- withr::local_tempdir(.local_envir = env)
  inside <- function(name) file.path(folder, name)
  user <- Sys.info()[["effective_user"]]
  flags <- c(
    "--no-defaults",
    paste0("--datadir=", inside("data")),
    paste0("--user=", user)
  )
  run <- function(program, ..., wait = TRUE) {
    system2(program, c(flags, ...), inside("log"), inside("log"), wait = wait)
  }
  run("mariadb-install-db", "--skip-test-db")
  run(
    "mariadbd",
    "--skip-networking",
    paste0("--socket=", inside("s")),
    wait = FALSE
  )

  connect <- function(...) {
    DBI::dbConnect(
      RMariaDB::MariaDB(),
      unix.socket = inside("s"),
      group = NULL,
      ...
    )
  }
  wait_until <- function(done) {
    for (attempt in 1:300) {
      if (done()) break else Sys.sleep(0.1)
    }
  }
  wait_until(function() file.exists(inside("s")))
  con <- connect(username = user)
  withr::defer(envir = env, {
    DBI::dbExecute(con, "SHUTDOWN", immediate = TRUE)
    DBI::dbDisconnect(con)
    wait_until(function() !file.exists(inside("s")))
  })
  DBI::dbExecute(con, "CREATE DATABASE mod_akrr CHARACTER SET utf8mb4")
  DBI::dbExecute(con, "USE mod_akrr", immediate = TRUE)
  list(con = con, connect = connect)
}
