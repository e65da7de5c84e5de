#' Read runs from AKRR's database
#'
#' Reads the application kernel results that AKRR keeps in MariaDB, in the table
#' `akrr_xdmod_instanceinfo` of `mod_akrr`. It only sends `SELECT` statements,
#' with bound parameters, and fetches 500 results at a time. Failed runs are left
#' out and counted; [skipped_files()] lists them.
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
#' @examples
#' \dontrun{
#' con <- DBI::dbConnect(RMariaDB::MariaDB(), group = "akrr", dbname = "mod_akrr")
#' runs <- read_akrr(con, app = "NAMD", from = "2017-12-01", to = "2018-01-31")
#' DBI::dbDisconnect(con)
#' }
read_akrr <- function(
  con,
  ...,
  resource = NULL,
  app = NULL,
  from = NULL,
  to = NULL,
  tz = "UTC",
  on_error = c("stop", "skip")
) {
  check_dots()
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
  parts <- read_each(instances$source, "result", on_error, call, function(i) {
    runs <- akrr_runs(body(i))
    for (name in c("system", "app", "time", "source")) {
      runs[[name]] <- instances[[name]][i]
    }
    runs$nodes <- instances$nodes[i] %|% runs$nodes[1]
    runs$job <- instances$id[i]
    structure(tibble::as_tibble(runs), id = NULL)
  })
  if (nrow(failed) > 0) {
    inform("Left out {nrow(failed)} failed run{?s}.", "skipped")
    failures <- tibble(
      source = failed$source,
      reason = "AKRR marked the run as failed."
    )
    attr(parts, "skipped") <- vctrs::vec_rbind(attr(parts, "skipped"), failures)
  }
  combine_runs(parts, measured = TRUE)
}

# A function that selects `columns` where all `conditions` hold. Each condition
# is named by its SQL, whose one ? stands for all its values.
akrr_select <- function(con, call) {
  ask <- function(expr) {
    rlang::try_fetch(expr, error = function(error) {
      abort(
        "Cannot read AKRR's database.",
        "database",
        parent = error,
        call = call
      )
    })
  }
  table <- "akrr_xdmod_instanceinfo"
  if (!isTRUE(ask(DBI::dbIsValid(con)))) {
    abort("The connection is closed.", "database", call = call)
  }
  if (
    !isTRUE(tryCatch(DBI::dbExistsTable(con, table), error = \(error) FALSE))
  ) {
    table <- paste0("mod_akrr.", table)
  }
  function(columns, conditions = list()) {
    conditions <- conditions[lengths(conditions) > 0]
    where <- Map(
      function(sql, values) {
        sub("?", toString(rep("?", length(values))), sql, fixed = TRUE)
      },
      names(conditions),
      conditions
    )
    sql <- paste(
      "SELECT",
      columns,
      "FROM",
      table,
      "WHERE",
      paste(c("TRUE", where), collapse = " AND ")
    )
    params <- if (length(conditions) > 0) {
      as.list(unlist(conditions, use.names = FALSE))
    }
    ask(DBI::dbGetQuery(con, sql, params = params))
  }
}

akrr_instances <- function(select, resource, app, from, to, tz, call) {
  known <- select("DISTINCT resource, reporter")
  rows <- select(
    "CAST(instance_id AS CHAR) AS id, CAST(collected AS CHAR) AS collected,
     resource, reporter, reporternickname, nnodes, status + 0 AS status",
    list(
      `resource IN (?)` = akrr_choice(resource, known$resource, identity, call),
      `reporter IN (?)` = akrr_choice(app, known$reporter, usual_app, call),
      `collected >= ?` = akrr_bound(from, tz, "00:00:00", call),
      `collected <= ?` = akrr_bound(to, tz, "23:59:59", call)
    )
  )
  if (nrow(rows) == 0) {
    abort("No run in the database matches.", "empty", call = call)
  }
  if (anyDuplicated(rows$id)) {
    abort("Column {.field instance_id} has repeats.", "database", call = call)
  }
  rows <- rows[order(rows$collected, natural_key(rows$id), method = "radix"), ]
  place <- list(word = "instance", at = rows$id, column = "collected")
  named <- as.integer(capture(rows$reporternickname, "\\.(?<n>\\d{1,7})$")$n)
  nodes <- as.integer(rows$nnodes)
  tibble(
    id = rows$id,
    source = paste("AKRR instance", rows$id),
    system = rows$resource,
    app = usual_app(rows$reporter),
    nodes = ifelse(is_true(nodes > 0), nodes, named),
    time = parse_times(
      sub("^0000.*", "", rows$collected),
      place,
      list(tz = tz)
    ),
    status = as.integer(rows$status)
  )
}

# Those of the database's names that were asked for.
akrr_choice <- function(wanted, known, usual, call, arg = caller_arg(wanted)) {
  if (is.null(wanted)) {
    return(NULL)
  }
  if (!is.character(wanted) || length(wanted) == 0) {
    abort_argument(wanted, "a character vector", arg, call)
  }
  key <- function(name) tolower(usual(name))
  unknown <- wanted[!key(wanted) %in% key(known)]
  if (length(unknown) > 0) {
    abort(
      c(
        "The database has no {arg} {.val {unknown}}.",
        i = "It has {.val {first_few(usual(known), 20)}}."
      ),
      "argument",
      call = call
    )
  }
  unique(known[key(known) %in% key(wanted)])
}

# As the database's own text. `clock` completes a bare date.
akrr_bound <- function(x, tz, clock, call, arg = caller_arg(x)) {
  if (is.null(x)) {
    return(NULL)
  }
  time <- argument_times(x, tz, arg, call)
  if (length(time) != 1 || is.na(time)) {
    abort_argument(x, "one date or time", arg, call)
  }
  is_day <- inherits(x, "Date") || (is.character(x) && !grepl(":|\\d{9}", x))
  format(time, paste("%Y-%m-%d", if (is_day) clock else "%H:%M:%S"), tz = tz)
}

# A function that gives the i-th instance's XML, for i in rising order.
akrr_bodies <- function(select, ids, size = 500) {
  chunk <- NULL
  function(i) {
    if (!ids[i] %in% chunk$id) {
      chunk <<- select(
        "CAST(instance_id AS CHAR) AS id, body",
        list(`instance_id IN (?)` = ids[i:min(i + size - 1, length(ids))])
      )
    }
    body <- chunk$body[[match(ids[i], chunk$id)]]
    if (is.raw(body)) decode_text(body) else enc2utf8(body %||% "") %|% ""
  }
}
