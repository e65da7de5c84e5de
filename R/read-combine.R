# Joins the runs of several sources.

# `tables` have their failed runs as rows. `from_logs` says that some come from
# a benchmark's own output, and not from a table that people made.
combine_runs <- function(tables, from_logs) {
  tables <- tables[lengths(tables) > 0]
  has_better <- vapply(tables, \(table) !is.null(table[["better"]]), NA)
  open <- rep(!has_better, vapply(tables, nrow, 0L))
  runs <- plain_tibble(bind_with_failures(tables))
  good <- is.na(failure_of(runs))
  check_survivors(runs)
  if ((from_logs || any(has_better)) && any(open)) {
    column <- \(name) column_or(runs, name, NA_character_)
    inferred <- infer_better(column("unit")[open], column("metric")[open])
    runs$better <- replace(column("better"), open, inferred)
  }
  if (from_logs) {
    absent <- vapply(runs, \(column) all(is.na(column)), NA)
    kept <- c("value", "unit", "better", if (!all(good)) "failure")
    runs <- runs[!absent | names(runs) %in% kept]
    warn_inputs(runs)
    text <- vapply(runs, is.character, NA) & names(runs) %in% run_columns
    runs[text] <- lapply(runs[text], escape_controls)
  }
  for (name in setdiff(names(runs), c(run_columns, failure_columns))) {
    runs[[name]] <- guess_type(runs[[name]], name == "version", good)
  }
  warn_lookalikes(runs)
  order_columns(runs)
}

check_survivors <- function(runs, call = NULL) {
  if (!anyNA(failure_of(runs))) {
    problem <- "None of the {nrow(runs)} run{?s} finished with success."
    reason <- "In the first: {runs$failure_reason[1]}"
    abort(c(problem, i = reason), "failed", call = call)
  }
}

# An input's name may change from run to run, or its size with the node count,
# so it is no part of the key.
warn_inputs <- function(runs) {
  if (is.null(runs[["input"]])) {
    return()
  }
  key <- series_key(runs, NULL)
  inputs <- vctrs::vec_unique(runs[!is.na(runs$input), c(key, "input")])
  mixed <- vctrs::vec_duplicate_detect(inputs[key])
  if (any(mixed)) {
    problem <- "Runs of
                {first_few(column_or(inputs, 'app', 'one program')[mixed])}
                with different inputs share a series."
    hint <- "To keep them apart, give {setting('by', c(key, 'input'))}."
    warn(c(problem, i = hint), "pooling")
  }
}

# Text becomes numbers only if that loses nothing: 007 and 4.10 are names. The
# `good` rows decide, since a failed run's cells need not make sense.
guess_type <- function(x, keep_text, good = TRUE) {
  if (!is.character(x)) {
    return(x)
  }
  if (!all(good)) {
    is_numeric <- is.numeric(guess_type(x[good], keep_text))
    return(if (is_numeric) suppressWarnings(as.double(x)) else clean_labels(x))
  }
  on_distinct(x, function(text) {
    text <- clean_labels(text)
    plain <- "^-?(0|[1-9]\\d{0,14})(\\.\\d+)?([eE][-+]?\\d+)?$"
    fits <- \(text) all(grepl(plain, text, perl = TRUE) | is.na(text))
    is_text <- keep_text || all(is.na(text)) || !fits(utils::head(text))
    if (is_text || !fits(text)) {
      return(text)
    }
    number <- as.double(text)
    if (length(unique(number)) == length(unique(text))) number else text
  })
}

# "NAMD" and "namd" stay apart, since "mb" and "MB" must.
warn_lookalikes <- function(runs) {
  text <- names(Filter(is.character, runs))
  for (column in intersect(c(series_columns, "phase"), text)) {
    labels <- runs[[column]][distinct_rows(runs[column])$first]
    labels <- unique(labels[!is.na(labels)])
    plain <- utf8::utf8_normalize(labels, map_case = TRUE, map_compat = TRUE)
    plain <- gsub("\\s|\\.$", "", cli::ansi_strip(plain))
    alike <- labels[order(plain)][vctrs::vec_duplicate_detect(sort(plain))]
    if (length(alike) > 0) {
      problem <- "In {.field {column}}, {.val {first_few(alike)}} are kept
                  apart."
      hint <- "If they mean the same, spell them the same."
      warn(c(problem, i = hint), "labels")
    }
  }
}
