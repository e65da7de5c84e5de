# Joins the runs of several sources.

# `measured` says that some come from a benchmark's own output.
combine_runs <- function(parts, measured) {
  has_better <- vapply(parts, function(part) "better" %in% names(part), NA)
  runs <- plain_tibble(bind_runs(parts))
  within <- bind_skipped(c(
    lapply(parts, attr, "skipped"),
    list(attr(parts, "lacking"))
  ))
  check_survivors(runs, within)
  if ((measured || any(has_better)) && !all(has_better)) {
    open <- rep(!has_better, vapply(parts, nrow, 0L))
    runs$better <- column_or(runs, "better", NA_character_)
    runs$better[open] <- infer_better(
      column_or(runs, "unit", NA_character_)[open],
      column_or(runs, "metric", NA_character_)[open]
    )
  }
  if (measured) {
    absent <- vapply(runs, function(column) all(is.na(column)), NA)
    runs <- runs[!absent | names(runs) %in% c("value", "unit", "better")]
    warn_inputs(runs)
  }
  for (name in setdiff(names(runs), run_columns)) {
    runs[[name]] <- guess_type(runs[[name]], keep_text = name == "version")
  }
  text <- vapply(runs, is.character, NA) & names(runs) %in% run_columns
  if (measured) {
    runs[text] <- lapply(runs[text], escape_controls)
  }
  warn_lookalikes(runs)
  skipped <- bind_skipped(list(attr(parts, "skipped"), within))
  structure(order_columns(runs), skipped = match_labels(skipped, runs))
}

# `skipped` records the rows that were left out of `runs`.
check_survivors <- function(runs, skipped, call = NULL) {
  if (is.null(skipped)) {
    return()
  }
  if (nrow(runs) == 0) {
    abort(
      c(
        "None of the {nrow(skipped)} run{?s} finished with success.",
        i = "In the first: {skipped$reason[1]}"
      ),
      "failed",
      call = call
    )
  }
  announce_failures(skipped)
}

# Gives the labels of what was skipped the types that they have in the runs.
match_labels <- function(skipped, runs) {
  for (name in intersect(names(skipped$labels), names(runs))) {
    label <- skipped$labels[[name]]
    if (is.numeric(runs[[name]]) && is.character(label)) {
      skipped$labels[[name]] <- guess_type(label, keep_text = FALSE)
    }
  }
  skipped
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
    warn(
      c(
        "Runs of {first_few(inputs$app[mixed])} with different inputs share a
         series.",
        i = "To keep them apart, give {setting('by', c(key, 'input'))}."
      ),
      "pooling"
    )
  }
}

# Text becomes numbers only if that loses nothing: 007 and 4.10 are names.
guess_type <- function(x, keep_text) {
  if (!is.character(x)) {
    return(x)
  }
  on_distinct(x, function(text) {
    text <- clean_labels(text)
    plain <- "^-?(0|[1-9]\\d{0,14})(\\.\\d+)?([eE][-+]?\\d+)?$"
    fits <- \(text) all(grepl(plain, text, perl = TRUE) | is.na(text))
    if (
      keep_text || all(is.na(text)) || !fits(utils::head(text)) || !fits(text)
    ) {
      return(text)
    }
    number <- as.double(text)
    if (length(unique(number)) == length(unique(text))) number else text
  })
}

order_columns <- function(runs) {
  runs[union(intersect(run_columns, names(runs)), names(runs))]
}

# "NAMD" and "namd" stay apart, since "mb" and "MB" must.
warn_lookalikes <- function(runs) {
  for (column in intersect(c(series_columns, "phase"), names(runs))) {
    if (!is.character(runs[[column]])) {
      next
    }
    labels <- runs[[column]][row_kinds(runs[column])$first]
    labels <- unique(labels[!is.na(labels)])
    plain <- utf8::utf8_normalize(labels, map_case = TRUE, map_compat = TRUE)
    plain <- gsub("\\s|\\.$", "", cli::ansi_strip(plain))
    alike <- labels[order(plain)][vctrs::vec_duplicate_detect(sort(plain))]
    if (length(alike) > 0) {
      warn(
        c(
          "In {.field {column}}, {.val {first_few(alike)}} are kept apart.",
          i = "If they mean the same, spell them the same."
        ),
        "labels"
      )
    }
  }
}
