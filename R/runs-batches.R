#' Runs in a database
#'
#' @description
#' [compare_runs()], [find_shifts()] and [watch_runs()] take a lazy table from
#' [dplyr::tbl()], as [summarise_runs()] and [summarise_machine()] do. The
#' engine counts and filters, and R fetches whole series, a batch at a time. The
#' answer is that for the same runs in memory: p-values are adjusted over all
#' series, and labels that differ only in case stay apart, whatever the engine's
#' collation.
#'
#' For a folder of Parquet files, DuckDB needs no server:
#'
#' ```r
#' con <- DBI::dbConnect(duckdb::duckdb())
#' runs <- dplyr::tbl(con, dplyr::sql("FROM read_parquet('runs/*.parquet')"))
#' compare_runs(runs)
#' ```
#'
#' With Spark, give it the table from `sparklyr::spark_read_parquet()`. DuckDB,
#' Spark, SQLite and MariaDB are tested.
#'
#' # Limits
#'
#' * The table must have the columns of [runs], with `time` in UTC. Its
#'   rows have no order, so give it `time` or `run` where order matters.
#' * A batch has about a million rows, or `options(perfshift.batch_rows = )`.
#'   One series is never split, so the longest must fit in memory, as must the
#'   result.
#' * Each batch is a query for a range of one series column. It is quickest
#'   where the table is sorted or indexed by those columns.
#' * Where several batches give a message of the same wording, only the first
#'   is shown, with a count of the others.
#'
#' @name databases
NULL

usual_batch_rows <- 1e6

# How to fetch a lazy table: its `key`, its count of `rows`, and one list of
# `filters` for each batch.
plan_batches <- function(runs, by, call, columns = NULL, without = NULL) {
  empty <- lazy_columns(runs)
  check_table(empty, c(columns, "value"), arg = "runs", call = call)
  key <- setdiff(lazy_key(runs, by, call), without)
  limit <- getOption("perfshift.batch_rows", usual_batch_rows)
  check_number(limit, 1, arg = "perfshift.batch_rows", call = call)
  runs <- dplyr::ungroup(runs)
  # sparklyr hands over a time that names no zone as a Java object.
  first_time <- \() dplyr::pull(utils::head(dplyr::select(runs, "time"), 1))
  if ("time" %in% colnames(runs) && is.list(first_time())) {
    runs <- dplyr::mutate(runs, time = as.POSIXct(.data$time))
  }
  rows <- count_rows(runs)
  check_rows(vctrs::new_data_frame(n = as.integer(rows > 0)), "runs", call)
  filters <- if (rows > limit) split_rows(runs, key, limit) else list(list())
  list(runs = runs, key = key, rows = rows, filters = filters)
}

# dbplyr refuses a filter that has no conditions.
batch_of <- function(runs, filter) {
  if (length(filter) > 0) dplyr::filter(runs, !!!filter) else runs
}

# Cuts the first column's values into ranges, and a range that is still too
# large by the next column. The engine sorts and compares the values itself, so
# the ranges hold each row once under any collation.
split_rows <- function(runs, key, limit, outer = list()) {
  if (length(key) == 0) {
    return(list(outer))
  }
  column <- rlang::sym(key[1])
  tally <- function(column) {
    batch_of(runs, outer) |>
      dplyr::count(.label = !!column, name = ".rows") |>
      dplyr::arrange(.data$.label) |>
      fetch_rows()
  }
  counts <- tally(column)
  if (is.factor(counts$.label)) {
    # An enumeration sorts by its levels, but compares as text.
    column <- rlang::call2("as.character", column)
    counts <- tally(column)
  }
  absent <- is.na(counts$.label)
  labels <- counts$.label[!absent]
  first <- fill_batches(as.double(counts$.rows[!absent]), limit)
  filters <- lapply(seq_along(first), function(i) {
    c(
      rlang::expr(!is.na(!!column)),
      if (i > 1) rlang::expr(!!column >= !!labels[first[i]]),
      if (i < length(first)) rlang::expr(!!column < !!labels[first[i + 1]])
    )
  })
  rows <- counts$.rows[!absent][first]
  if (any(absent)) {
    filters <- c(filters, list(list(rlang::expr(is.na(!!column)))))
    rows <- c(rows, sum(counts$.rows[absent]))
  }
  parts <- lapply(seq_along(filters), function(i) {
    finer <- if (rows[i] > limit) key[-1]
    split_rows(runs, finer, limit, c(outer, filters[[i]]))
  })
  unlist(parts, recursive = FALSE)
}

# Where each batch starts. A count over the limit has a batch to itself.
fill_batches <- function(counts, limit) {
  ends <- cumsum(counts)
  last <- pmax(seq_along(ends), findInterval(ends - counts + limit, ends))
  first <- integer()
  at <- 1L
  while (at <= length(counts)) {
    first <- c(first, at)
    at <- last[at] + 1L
  }
  first
}

fetch_runs <- function(plan, filter, call) {
  runs <- fetch_rows(batch_of(plan$runs, filter))
  check_table(runs, numeric = "value", call = call)
  # SQLite has no type for times.
  for (name in intersect(c("time", "time_end"), names(runs))) {
    time <- runs[[name]]
    is_count <- is.numeric(time) && all(is_epoch(time) | is.na(time))
    if (is.character(time) || is_count) {
      runs[[name]] <- argument_times(time, "UTC", name, call)
    }
  }
  runs
}

# Calls `f` on the index of each batch, and returns a list of its values.
# `among` and `tolerance` are as for `new_index()`.
for_batches <- function(plan, f, among, call, tolerance) {
  unlabelled <- if (length(plan$filters) > 1) unlabelled_failures(plan, call)
  key <- plan$key
  batches <- vector("list", length(plan$filters))
  fetched <- 0
  bar <- start_progress("Fetching runs", length(batches))
  for (i in seq_along(batches)) {
    runs <- fetch_runs(plan, plan$filters[[i]], call)
    fetched <- fetched + nrow(runs)
    if (!is.null(unlabelled)) {
      runs <- runs[!vctrs::vec_in(runs[key], unlabelled[key]), ]
      here <- belongs_somewhere(unlabelled[key], vctrs::vec_unique(runs[key]))
      runs <- vctrs::vec_rbind(runs, unlabelled[here, ])
    }
    batches[[i]] <- hold_notices({
      index <- if (nrow(runs) > 0) new_index(runs, key, call, among, tolerance)
      if (NROW(index$key) > 0) list(f(index), used = nrow(index$runs))
    })
    advance_progress(bar)
  }
  if (fetched != plan$rows) {
    problem <- "The table had {format_count(plan$rows)} rows, but its batches
      had {format_count(fetched)}."
    hint <- "Did it change meanwhile? Filter it to runs that have ended."
    abort(c(problem, i = hint), "lazy", call = call)
  }
  check_any_used(sum(unlist(lapply(batches, \(batch) batch$value$used))), call)
  notices <- unlist(lapply(batches, `[[`, "notices"), recursive = FALSE)
  say_notices(notices, most = 1)
  lapply(batches, \(batch) batch$value[[1]])
}

# A run that crashed before it printed its labels may belong to series in any
# batch, and not only in the one that holds its row. Returns such rows, or
# `NULL`.
unlabelled_failures <- function(plan, call) {
  outcomes <- lazy_outcomes(plan$runs)
  if (length(outcomes) == 0) {
    return(NULL)
  }
  labels <- fetch_rows(lazy_distinct(plan$runs, union(plan$key, outcomes)))
  is_good <- is.na(failure_of(mark_failures(labels)))
  good <- labels[is_good, plan$key]
  failed <- vctrs::vec_unique(labels[!is_good, plan$key])
  loose <- failed[!vctrs::vec_in(failed, good), ]
  loose <- loose[belongs_somewhere(loose, good), ]
  if (nrow(loose) == 0) {
    return(NULL)
  }
  # Any such row lacks one of the labels that these lack.
  lacking <- rlang::syms(plan$key[vapply(loose, anyNA, NA)])
  tests <- lapply(lacking, \(column) rlang::expr(is.na(!!column)))
  filter <- Reduce(\(x, y) rlang::expr(!!x | !!y), tests)
  rows <- fetch_runs(plan, list(filter), call)
  rows[vctrs::vec_in(rows[plan$key], loose), ]
}

warn_unordered <- function(plan) {
  if (!any(c("time", "run") %in% colnames(plan$runs))) {
    problem <- "The runs are taken in whatever order the database returns them."
    hint <- "Give the table a column {.field time} or {.field run}."
    warn(c(problem, i = hint), "order")
  }
}

# `f(index)` for runs in memory or in a database, for work that follows the
# runs' order. `f` returns a list, of tables that have a table `key` and of sets
# of values. The batches' lists are joined into one.
over_series <- function(
  runs,
  by,
  f,
  call = caller_env(),
  tolerance = usual_tolerance
) {
  # The report has made one index for all its analyses.
  if (inherits(runs, "perfshift_index")) {
    return(f(runs))
  }
  if (!is_lazy(runs)) {
    check_runs_table(runs, call = call)
    return(f(index_runs(runs, by, call, tolerance = tolerance)))
  }
  plan <- plan_batches(runs, by, call)
  warn_unordered(plan)
  among <- if (length(plan$filters) > 1) {
    list(n_series = count_rows(lazy_distinct(plan$runs, plan$key)))
  }
  if (!is.null(names(tolerance))) {
    keys <- fetch_rows(lazy_distinct(plan$runs, plan$key))
    check_tolerance_names(keys, tolerance, call)
  }
  batches <- for_batches(plan, f, among, call, tolerance)
  batches <- batches[lengths(batches) > 0]
  lapply(rlang::set_names(names(batches[[1]])), function(name) {
    whole <- vctrs::list_unchop(lapply(batches, `[[`, name))
    if (is.data.frame(whole)) {
      vctrs::vec_slice(whole, order(rank_rows(whole$key)))
    } else {
      unique(whole)
    }
  })
}
