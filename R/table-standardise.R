# From a table's columns to runs.

# `data` is a named list of columns, and `place` says where its rows are.
# `copied` is a logical matrix of the cells that a merged cell above them
# filled, or `NULL`. The rows of runs that failed are kept, without their
# values.
standardise_runs <- function(data, place, options, copied = NULL) {
  names(data) <- clean_labels(names(data)) %|% ""
  keys <- name_key(names(data))
  twice <- names(data)[duplicated(keys) & keys != ""]
  if (length(twice) > 0) {
    abort_file("There are two columns {.field {twice}}. Rename one.", "column")
  }
  if (isTRUE(options$are_targets)) {
    # A `status` of "failed" in a sheet of targets is about some earlier run.
    data <- data[!names(data) %in% c(names(outcome_columns(data)), "failure")]
    options$columns <- target_headings(data, options$labels)
    options$no_totals <- TRUE
    # A target that is merged over several rows holds for each of them.
    copied <- NULL
  }
  ends <- run_ends(data, options)
  plan <- plan_columns(data, ends, options)
  if (isTRUE(options$are_targets)) {
    headings <- as.character(plan$values$metric)
    plan$values$metric <- target_metric(headings, options$metrics)
  }
  roles <- plan$roles
  as_written <- data[roles$value]
  data <- without_debris(data, roles, ends, copied)
  stopped <- c(ends$failed, ends$unfinished)

  # A total may have been worked out with the failed runs, or without them.
  values <- c(data[roles$value], if (length(stopped) > 0) as_written)
  totals <- if (is.null(options$no_totals)) {
    total_rows(data, values, roles, place)
  }
  if (length(totals) > 0) {
    stopped <- which(seq_along(place$at)[-totals] %in% stopped)
    data <- lapply(data, vctrs::vec_slice, -totals)
    place$at <- place$at[-totals]
  }

  # "Diff" and "%" beside "before" and "after" belong to neither phase.
  used <- unlist(roles)
  derived <- if (!anyNA(plan$values$phase)) {
    setdiff(which(is_difference(names(data))), used)
  }
  if (length(derived) > 0) {
    notice <- "Left out {.field {names(data)[derived]}}, worked out from the
               values."
    inform(notice, "columns")
  }
  ours <- role_columns(data, roles, place, options)
  others <- other_columns(data, c(used, derived), place, options)
  runs <- tibble::new_tibble(c(ours, others), nrow = length(place$at))
  warn_dittos(runs)
  runs <- add_values(runs, data, plan, place, options, stopped)
  order_columns(with_host(runs, options))
}

# As standardise_runs(), for a file's columns, which may have types already.
column_runs <- function(data, place, options) {
  runs <- standardise_runs(data, place, options)
  # readr gives labels as factors, which is quick. Runs have them as text.
  labels <- vapply(runs, is.factor, NA)
  runs[labels] <- lapply(runs[labels], on_distinct, clean_labels)
  runs
}

# What a table says of how its runs ended: the positions of the `columns` that
# say so, and those of the rows that `failed` or are `unfinished`.
run_ends <- function(data, options) {
  chosen <- chosen_roles(names(data), options$columns)
  for (role in intersect(c("state", "failed", "success"), names(chosen))) {
    column <- data[[chosen[[role]]]]
    names(data)[chosen[[role]]] <- role
    cells <- unique(clean_labels(unique(column)))
    # On a good night, a state may be the same unknown word in every row.
    may_tell <- !all(is_blank(cells)) && (role != "state" || length(cells) > 1)
    if (may_tell && is.null(column_outcomes(column, role, NULL))) {
      abort_file(
        "Cannot tell from {.val {first_few(cells)}} which runs failed. Name as
         {.field state} a column of words such as {.val FAILED}, or as
         {.field failed} one that is only true or false.",
        "column"
      )
    }
  }
  outcomes <- outcome_columns(data)
  if (has_failure_column(data)) {
    cause <- clean_labels(data$failure)
    outcome <- ifelse(cause %in% pending_causes, "unfinished", "failed")
    outcomes$failure <- replace(outcome, is.na(cause), NA)
  }
  # Those of one benchmark are weighed in `add_values()`, metric by metric.
  of_all <- unname(outcomes[is.na(benchmark_of(names(outcomes)))])
  rows <- function(outcome) {
    unique(as.integer(unlist(lapply(of_all, \(x) which(x == outcome)))))
  }
  unfinished <- rows("unfinished")
  failed <- setdiff(rows("failed"), unfinished)
  columns <- which(names(data) %in% names(outcomes))
  list(columns = columns, failed = failed, unfinished = unfinished)
}

# A run that failed may have left anything in its cells, such as "segfault" for
# a time, or 0 for its nodes. Those cells are emptied.
without_debris <- function(data, roles, ends, copied) {
  stopped <- c(ends$failed, ends$unfinished)
  if (length(stopped) == 0 && !any(copied)) {
    return(data)
  }
  for (i in roles$nodes) {
    is_count <- grepl("^[1-9]\\d*$", data[[i]][stopped])
    data[[i]][stopped[!is_count]] <- NA
  }
  for (i in roles$value) {
    # A job that is still running keeps its time so far.
    so_far <- looks_numeric(trim(as.character(data[[i]][ends$unfinished])))
    # A measurement that is merged over several rows was still made once.
    repeats <- if (!is.null(copied)) which(copied[, i])
    data[[i]][c(ends$failed, ends$unfinished[!so_far], repeats)] <- NA
  }
  data
}

# Our columns other than `value`, in their proper types.
role_columns <- function(data, roles, place, options) {
  roles <- roles[names(roles) != "value"]
  advice <- "If the column means something else, give
             {setting('columns', c(%s = NA))}."
  parse_role <- function(role, position) {
    x <- data[[position[1]]]
    place$column <- names(data)[position[1]]
    if (length(position) == 2) {
      x <- trim(paste(x, data[[position[2]]]))
    }
    if (role == "time" && holds_day_numbers(x)) {
      x <- day_number_times(x, place, options)
    }
    hint <- sprintf(advice, role)
    if (role == "size") x else parse_column(x, role, place, options, hint)
  }
  Map(parse_role, names(roles), roles)
}

# The columns that have no role. `used` has the positions of the others.
other_columns <- function(data, used, place, options) {
  names <- names(data)
  names[names == ""] <- paste0("column_", which(names == ""))
  mapped <- names(options$columns)[!is.na(options$columns)]
  displaced <- setdiff(which(name_key(names) %in% c(run_columns, mapped)), used)
  if (length(displaced) > 0) {
    renamed <- paste0(names[displaced], "_original")
    inform("Kept {.field {names[displaced]}} as {.field {renamed}}.", "columns")
    names[displaced] <- renamed
  }
  others <- stats::setNames(data, names)[-used]

  # `perfshift read` writes these two. A user's own column of such a name may
  # hold something else, and then stays as it is.
  parsers <- list(time_end = parse_times, value_so_far = parse_numbers)
  for (name in intersect(names(parsers), names(others))) {
    place$column <- name
    parsed <- null_if_refused(parsers[[name]](others[[name]], place, options))
    others[[name]] <- parsed %||% others[[name]]
  }
  others
}

# A column `node` of names such as "cn09" is the host. It also stays under its
# own name, which `by` may use.
with_host <- function(runs, options) {
  if ("host" %in% c(names(runs), names(options$columns))) {
    return(runs)
  }
  named <- names(runs)[grepl("^(host|node)(name)?$", name_key(names(runs)))]
  holds_names <- \(name) any(grepl("[A-Za-z]", some_cells(runs[[name]])))
  named <- Filter(holds_names, named)
  if (length(named) == 1) {
    confirm("Took {.field host} from {.field {named}}.", "columns")
    runs$host <- on_distinct(runs[[named]], clean_labels)
  }
  runs
}

# A spreadsheet's merged cells, once saved as text, leave a label on the first
# row of its block only.
warn_dittos <- function(runs) {
  for (name in intersect(c(series_columns, "phase"), names(runs))) {
    x <- runs[[name]]
    filled <- if (anyNA(x) && !is.na(x[1])) which(!is.na(x))
    if (length(filled) > 1 && all(diff(c(filled, length(x) + 1)) > 1)) {
      problem <- "In {.field {name}}, each label is followed by empty cells,
                  whose rows are all taken as alike."
      hint <- "If they mean the label above them, fill it down."
      warn(c(problem, i = hint), "pooling")
    }
  }
}
