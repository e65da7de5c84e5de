# Chooses runs by `--where`, `--from` and `--until`. A condition is only ever
# parsed, and never run as R code.

# "nodes>=4" as its `column`, `operator` and `value`.
parse_condition <- function(text) {
  regex <- "^\\h*(?<column>[^=!<>]+?)\\h*(?<operator>[!<>=]?=|<|>)\\h*"
  condition <- capture(text, paste0(regex, "(?<value>.*?)\\h*$"))
  if (is.na(condition$column)) {
    abort_usage(
      "{.code --where} needs a column, a sign and a value, as in
       {.code 'app=wrf'} or {.code 'nodes>=4'}, not {.val {text}}."
    )
  }
  c(as.list(condition), text = text)
}

choose_runs <- function(runs, conditions, given) {
  failed <- !is.na(failure_of(runs))
  kept <- rep(TRUE, nrow(runs))
  for (condition in conditions) {
    kept <- kept & meets_condition(runs, condition, kept, failed, given)
  }
  bounds <- intersect(c("from", "until"), names(given))
  if (length(bounds) > 0) {
    kept <- kept & is_in_period(runs, given, kept, failed)
  }
  used <- c(if (length(conditions) > 0) "where", bounds)
  if (length(used) > 0 && !all(kept)) {
    crashed <- sum(failure_of(runs)[!kept] %in% failure_causes)
    notice <- "{.arg {used}} left out {sum(!kept)} of {length(kept)} run{?s}"
    of_which <- if (crashed > 0) ", of which {crashed} had failed"
    inform(paste0(notice, of_which, "."), "dropped")
  }
  vctrs::vec_slice(runs, kept)
}

# The name of the column that was `typed` after a `flag`.
typed_column <- function(typed, runs, flag) {
  similar <- names(runs)[heading_keys(names(runs)) == heading_keys(typed)]
  name <- c(intersect(typed, names(runs)), similar)[1]
  if (is.na(name)) {
    abort_usage(
      "{.code --{flag}} names {.field {typed}}, but the runs' columns are
       {.field {setdiff(names(runs), failure_columns)}}."
    )
  }
  name
}

# `kept` marks the runs that met the conditions before this one.
meets_condition <- function(runs, condition, kept, failed, given) {
  name <- typed_column(condition$column, runs, "where")
  column <- runs[[name]]
  if (name == "phase") {
    column <- on_distinct(column, clean_phases)
    condition$value <- tolower(condition$value)
  }
  is_negated <- condition$operator == "!="
  typed <- "{.code --where {shQuote(condition$text)}}"
  if (is_negated || condition$operator %in% c("=", "==")) {
    labels <- unique(column)
    items <- list_items(condition$value, labels)
    fits <- lapply(items, has_label, labels = labels)
    meets <- xor(column %in% labels[Reduce(`|`, fits)], is_negated)
    # A misspelt item would drop runs that were wanted, or keep those that were
    # meant to go.
    unknown <- items[!vapply(fits, any, NA)]
  } else {
    meets <- is_true(compare_with(column, condition, given))
    unknown <- NULL
  }
  has <- "{.field {name}} has
          {.val {first_few(printable(label_text(sort(unique(column[kept])))),
          20)}}."
  if (!any(meets & kept)) {
    abort_file(c(paste(typed, "matches no run."), i = has), "where")
  }
  if (length(unknown) > 0) {
    problem <- c(
      paste0("In ", typed, ", no run has {.val {unknown}}."),
      i = has
    )
    if (is_negated) warn(problem, "where") else abort_file(problem, "where")
  }
  # A run that crashed before it printed this label may be one of those wanted.
  meets | (failed & is.na(column) & !anyNA(column[!failed]))
}

# `wanted` is one label or glob, or a list of them. A label may hold commas of
# its own, as "4 threads, 8 GB" and "cn[01,03]" do.
list_items <- function(wanted, labels) {
  if (!nzchar(wanted) || any(has_label(wanted, labels))) {
    return(wanted)
  }
  trim(strsplit(wanted, ",(?![^[]*])", perl = TRUE)[[1]])
}

has_label <- function(item, labels) {
  number <- if (is.numeric(labels)) suppressWarnings(as.double(item))
  text <- label_text(labels) %|% ""
  text == item |
    grepl(paste0("^(?:", glob_regex(item), ")$"), text, perl = TRUE) |
    (!is.na(labels) & labels %in% number)
}

compare_with <- function(column, condition, given) {
  bound <- if (inherits(column, "POSIXt")) {
    ordered_dates(condition$value, given, "where") |>
      argument_times(given$tz, "where", NULL)
  } else if (is.numeric(column)) {
    suppressWarnings(as.double(condition$value))
  } else {
    abort_usage(
      "{.code {condition$operator}} compares numbers or times, but
       {.field {condition$column}} holds text."
    )
  }
  if (is.na(bound)) {
    abort_usage("In {.code --where}, {.val {condition$value}} is not a number.")
  }
  match.fun(condition$operator)(as.double(column), as.double(bound))
}

is_in_period <- function(runs, given, kept, failed) {
  tz <- given$tz
  time <- as.double(run_times(runs, NULL))
  if (all(is.na(time[kept]))) {
    abort_usage(
      "{.code --from} and {.code --until} need runs that have a {.field time}."
    )
  }
  # A row with a mistyped year must not move the whole period.
  credible <- kept & !is_in_future(time) & !is.na(time)
  newest <- max(time[if (any(credible)) credible else kept], na.rm = TRUE)
  from <- period_bound(given[["from"]], "from", newest, tz) %||% -Inf
  until <- period_bound(given[["until"]], "until", newest, tz) %||% Inf
  within <- is_true(time >= from & time <= until)
  if (!any(within & kept)) {
    span <- format(utc(range(time[kept], na.rm = TRUE)), "%F %R", tz = tz)
    span <- paste(span, collapse = " to ")
    abort_usage("No run is in that period. The runs are from {span}.")
  }
  # A crash that printed no time is kept, unless its file is older than `from`.
  undated <- which(failed & is.na(time))
  written <- file.mtime(as.character(column_or(runs, "source", NA))[undated])
  replace(within, undated, !is_true(as.double(written) < from))
}

# In seconds, or `NULL`. A duration counts back from the `newest` run.
period_bound <- function(text, name, newest, tz) {
  if (is.null(text)) {
    return(NULL)
  }
  duration <- span_seconds(text)
  if (!is.na(duration)) {
    return(newest - duration)
  }
  time <- as.double(argument_times(text, tz, name, NULL))
  if (name == "from" || !is_day(text)) {
    return(time)
  }
  next_day <- format(as.Date(utc(time), tz) + 1)
  as.double(argument_times(next_day, tz, name, NULL)) - 0.001
}
