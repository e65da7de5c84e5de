# Chooses runs by `--where`, `--from` and `--until`. A condition is only ever
# parsed, and never run as R code.

# "nodes>=4" as its `column`, `operator` and `value`.
parse_condition <- function(text) {
  condition <- capture(
    text,
    paste0(
      "^\\h*(?<column>[^=!<>]+?)\\h*",
      "(?<operator>!=|<=|>=|==?|<|>)\\h*(?<value>.*?)\\h*$"
    )
  )
  if (is.na(condition$column)) {
    abort_usage(
      "{.code --where} needs a column, a sign and a value, as in
       {.code 'app=wrf'} or {.code 'nodes>=4'}, not {.val {text}}."
    )
  }
  c(as.list(condition), text = text)
}

choose_runs <- function(runs, conditions, given) {
  tz <- given[["tz"]] %||% "UTC"
  failed <- !is.na(failure_of(runs))
  kept <- rep(TRUE, nrow(runs))
  for (condition in conditions) {
    kept <- kept & meets_condition(runs, condition, kept, failed, tz)
  }
  bounds <- intersect(c("from", "until"), names(given))
  if (length(bounds) > 0) {
    kept <- kept & is_in_period(runs, given, kept, failed, tz)
  }
  used <- c(if (length(conditions) > 0) "where", bounds)
  if (length(used) > 0 && !all(kept)) {
    crashed <- sum(failure_of(runs)[!kept] %in% failure_causes)
    inform(
      paste0(
        "{.arg {used}} left out {sum(!kept)} of {length(kept)} run{?s}",
        if (crashed > 0) ", of which {crashed} had failed",
        "."
      ),
      "dropped"
    )
  }
  vctrs::vec_slice(runs, kept)
}

# `kept` marks the runs that met the conditions before this one.
meets_condition <- function(runs, condition, kept, failed, tz) {
  name <- c(
    intersect(condition$column, names(runs)),
    names(runs)[heading_keys(names(runs)) == heading_keys(condition$column)]
  )[1]
  if (is.na(name)) {
    abort_usage(
      "{.code --where} names {.field {condition$column}}, but the runs' columns
       are {.field {setdiff(names(runs), failure_columns)}}."
    )
  }
  column <- runs[[name]]
  if (name == "phase") {
    column <- on_distinct(column, clean_phases)
    condition$value <- tolower(condition$value)
  }
  meets <- switch(
    condition$operator,
    `=` = ,
    `==` = has_label(column, condition$value),
    `!=` = !has_label(column, condition$value),
    is_true(compare_with(column, condition, tz))
  )
  # A misspelt label after `!=` would leave in what was meant to go.
  names_nothing <- condition$operator == "!=" && all(meets)
  if (!any(meets & kept) || names_nothing) {
    report_no_match(condition, name, column[kept], names_nothing)
  }
  # A run that crashed before it printed this label may be one of those wanted.
  meets | (failed & is.na(column) & !anyNA(column[!failed]))
}

report_no_match <- function(condition, name, values, only_warns) {
  problem <- c(
    paste(
      "{.code --where {shQuote(condition$text)}}",
      if (only_warns) "leaves out no run." else "matches no run."
    ),
    i = "{.field {name}} has
         {.val {first_few(printable(label_text(sort(unique(values)))), 20)}}."
  )
  if (only_warns) warn(problem, "where") else abort_file(problem, "where")
}

# `wanted` is one label or glob, or a list of them. A label may hold commas and
# brackets of its own, as "4 threads, 8 GB" and "cn[01-02]" do.
has_label <- function(column, wanted) {
  wanted <- unique(c(wanted, trim(strsplit(wanted, ",", fixed = TRUE)[[1]])))
  numbers <- if (is.numeric(column)) suppressWarnings(as.double(wanted))
  regex <- paste0("^(?:", paste(glob_regex(wanted), collapse = "|"), ")$")
  on_distinct(column, function(labels) {
    text <- label_text(labels) %|% ""
    text %in%
      wanted |
      grepl(regex, text, perl = TRUE) |
      (!is.na(labels) & labels %in% numbers)
  })
}

compare_with <- function(column, condition, tz) {
  bound <- if (inherits(column, "POSIXt")) {
    argument_times(condition$value, tz, "where", NULL)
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

is_in_period <- function(runs, given, kept, failed, tz) {
  time <- as.double(run_times(runs, NULL))
  if (all(is.na(time[kept]))) {
    abort_usage(
      "{.code --from} and {.code --until} need runs that have a {.field time}."
    )
  }
  # A row with a mistyped year must not move the whole period.
  credible <- time[kept & !is_in_future(time)]
  newest <- max(
    if (all(is.na(credible))) time[kept] else credible,
    na.rm = TRUE
  )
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
