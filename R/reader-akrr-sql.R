# The queries of AKRR's database.

# A function that selects `columns` where all `conditions` hold. Each condition
# is named by its SQL, whose %s stands for all its values.
akrr_select <- function(con, call) {
  ask <- function(expr) {
    rlang::try_fetch(expr, error = function(error) {
      problem <- "Cannot read AKRR's database."
      abort(problem, "database", parent = error, call = call)
    })
  }
  table <- "akrr_xdmod_instanceinfo"
  if (!isTRUE(ask(DBI::dbIsValid(con)))) {
    abort("The connection is closed.", "database", call = call)
  }
  is_there <- tryCatch(DBI::dbExistsTable(con, table), error = \(error) FALSE)
  if (!isTRUE(is_there)) {
    table <- paste0("mod_akrr.", table)
  }
  function(columns, conditions = list()) {
    conditions <- conditions[lengths(conditions) > 0]
    marks <- lapply(lengths(conditions), \(n) toString(rep("?", n)))
    where <- Map(sprintf, names(conditions), marks)
    where <- paste(c("TRUE", where), collapse = " AND ")
    sql <- sprintf("SELECT %s FROM %s WHERE %s", columns, table, where)
    values <- unlist(conditions, use.names = FALSE)
    params <- if (length(values) > 0) as.list(values)
    ask(DBI::dbGetQuery(con, sql, params = params))
  }
}

akrr_instances <- function(select, resource, app, from, to, tz, call) {
  known <- select("DISTINCT resource, reporter")
  rows <- select(
    "CAST(instance_id AS CHAR) AS id, CAST(collected AS CHAR) AS collected,
     resource, reporter, reporternickname, nnodes, status + 0 AS status",
    list(
      `resource IN (%s)` = akrr_choice(resource, known$resource, call),
      `reporter IN (%s)` = akrr_choice(app, known$reporter, call, usual_app),
      `collected >= %s` = akrr_bound(from, tz, "00:00:00", call),
      `collected <= %s` = akrr_bound(to, tz, "23:59:59", call)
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
  collected <- sub("^0000.*", "", rows$collected)
  tibble(
    id = rows$id,
    source = paste("AKRR instance", rows$id),
    system = rows$resource,
    app = usual_app(rows$reporter),
    nodes = ifelse(is_true(nodes > 0), nodes, named),
    time = parse_times(collected, place, list(tz = tz)),
    status = as.integer(rows$status)
  )
}

# Those of the database's names that were asked for.
akrr_choice <- function(wanted, known, call, usual = identity) {
  arg <- caller_arg(wanted)
  if (is.null(wanted)) {
    return(NULL)
  }
  if (!is.character(wanted) || length(wanted) == 0) {
    abort_argument(wanted, "a character vector", arg, call)
  }
  key <- function(name) tolower(usual(name))
  unknown <- wanted[!key(wanted) %in% key(known)]
  if (length(unknown) > 0) {
    problem <- "The database has no {arg} {.val {unknown}}."
    hint <- "It has {.val {first_few(usual(known), 20)}}."
    abort(c(problem, i = hint), "argument", call = call)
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
        list(`instance_id IN (%s)` = ids[i:min(i + size - 1, length(ids))])
      )
    }
    body <- chunk$body[[match(ids[i], chunk$id)]]
    if (is.raw(body)) decode_text(body) else enc2utf8(body %||% "") %|% ""
  }
}
